//! The part of the matrix that a hit's alignment must lie in.
//!
//! Its pairs earn at most a known ceiling, so its gaps cost at most the ceiling less the hit's score. That bounds
//! the letters in gaps, and so how far from its end the alignment can start.
//!
//! Computing only a window that holds the alignment gives the same alignment, ties included. The window's borders are
//! no higher than the full matrix there, so no cell in it is higher. Cells on the alignment keep their scores, as the
//! alignment itself earns them. So at each of them the full matrix's choice scores the same and no rival scores more.

use std::ops::Range;

use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::{Mode, Scoring};

/// Positions from 0. Both ranges end at the hit.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Window {
    pub query: Range<usize>,
    pub target: Range<usize>,
}

impl Window {
    pub fn is_empty(&self) -> bool {
        self.query.is_empty() || self.target.is_empty()
    }
}

/// The most that one query's letters can earn.
pub struct Ceiling {
    /// By the number of leading letters.
    prefixes: Vec<i64>,
    best_pair: i64,
    gap_open: i64,
    gap_extend: i64,
}

impl Ceiling {
    pub fn new(scoring: &Scoring, query: &[u8]) -> Self {
        let codes = 0..scoring.letters() as u8;
        let best_of = |code| codes.clone().map(|other| scoring.score(code, other)).fold(0, i32::max);
        let best: Vec<i64> = codes.clone().map(|code| best_of(code).into()).collect();
        let mut prefixes = vec![0];
        for (index, &code) in query.iter().enumerate() {
            prefixes.push(prefixes[index] + best[usize::from(code)]);
        }
        let best_pair = best.into_iter().fold(0, i64::max);
        Self { prefixes, best_pair, gap_open: scoring.gap_open.into(), gap_extend: scoring.gap_extend.into() }
    }

    /// The most letters of a target of this length that a best alignment can span.
    pub fn longest_span(&self, mode: Mode, target_length: usize) -> usize {
        // The poorer a hit, the more it can have spent on gaps. None is poorer than leaving the whole query out.
        let columns = self.prefixes.len() - 1;
        let left_out = self.gap_open + (columns as i64 - 1) * self.gap_extend;
        let score = if mode == Mode::Local { 0 } else { -left_out as i32 };
        self.window(mode, Hit { score, query_end: columns as u32, target_end: target_length as u32 }).target.len()
    }

    pub fn window(&self, mode: Mode, hit: Hit) -> Window {
        let (columns, rows) = (hit.query_end as usize, hit.target_end as usize);
        let spare = self.prefixes[columns].min(self.best_pair * rows as i64) - i64::from(hit.score);
        // One gap is the cheapest home for any number of letters.
        let gap_letters = match spare - self.gap_open {
            ..0 => 0,
            rest => rest.checked_div(self.gap_extend).map_or(rows + columns, |further| further as usize + 1),
        };
        let start = |end: usize, pairs: usize| end.saturating_sub(pairs + gap_letters);
        Window {
            query: if mode == Mode::Local { start(columns, rows) } else { 0 }..columns,
            target: if mode == Mode::Global { 0 } else { start(rows, columns) }..rows,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::traceback::walk;
    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::random::sequence;
    use crate::kernels::sw::scoring::tests::assorted;

    #[test]
    fn a_window_gives_the_full_matrixs_alignment() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut narrowed = 0;
        for scoring in assorted() {
            for mode in [Mode::Local, Mode::SemiGlobal].repeat(400) {
                // Few letters, for many ties; and one sequence holds the other, split by a gap.
                let letters = random.u8(2..5);
                let [short, mut long] = [12, 60].map(|most| sequence(random.usize(1..most), letters, &mut random));
                let (split, at) = (random.usize(..short.len()), random.usize(..long.len()));
                let resume = random.usize(at..=long.len().min(at + 6));
                long.splice(resume..resume, short[split..].iter().copied());
                long.splice(at..at, short[..split].iter().copied().filter(|_| random.u8(..10) > 0));
                let (query, target) = if random.bool() { (short, long) } else { (long, short) };

                let hit = golden::hit(&scoring, mode, &query, &target);
                let steps = |query: &[u8], target: &[u8], rows, columns| {
                    let directions = golden::directions(&scoring, mode, query, target);
                    walk(mode, rows, columns, |row, column| directions[row * query.len() + column])
                };
                let Window { query: columns, target: rows } = Ceiling::new(&scoring, &query).window(mode, hit);
                narrowed += usize::from(rows.start + columns.start > 0);
                assert_eq!(
                    steps(&query[columns.clone()], &target[rows.clone()], rows.len(), columns.len()),
                    steps(&query, &target, rows.end, columns.end),
                    "{scoring:?} {mode} {query:?} {target:?}"
                );
            }
        }
        assert!(narrowed > 1000, "only {narrowed} windows left anything out");
    }

    #[test]
    fn a_good_read_needs_a_window_little_longer_than_itself() {
        // One mismatch in 100 leaves 3 points for gaps.
        let hit = Hit { score: 197, query_end: 100, target_end: 5_000_000 };
        let window = Ceiling::new(&Scoring::default(), &[0; 100]).window(Mode::Local, hit);
        assert_eq!(window, Window { query: 0..100, target: 4_999_897..5_000_000 });
    }
}
