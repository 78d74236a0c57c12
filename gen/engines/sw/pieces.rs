//! Halves a scan until its jobs fit a card's memory: first the list of targets, then a single target.
//!
//! A target's halves overlap by the most letters that a best alignment can span, so one of them holds it whole. No
//! alignment in a half is better than the whole target's best, so the better of their hits is that one, ties included.

use std::cmp::Reverse;

use anyhow::{Result, ensure};

use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::kernels::sw::window::Ceiling;

/// By query, then by target.
type Hits = Vec<Vec<Hit>>;
/// Scans these targets in one job, or gives `None` if that would not fit.
type Attempt<'a> = &'a mut dyn FnMut(&[&[u8]]) -> Result<Option<Hits>>;

pub struct Scan<'a> {
    pub scoring: &'a Scoring,
    pub mode: Mode,
    pub queries: &'a [&'a [u8]],
}

impl Scan<'_> {
    pub fn run(&self, targets: &[&[u8]], attempt: Attempt) -> Result<Hits> {
        if let Some(hits) = attempt(targets)? {
            return Ok(hits);
        }
        let [target] = targets else {
            let (first, second) = targets.split_at(targets.len() / 2);
            let halves = self.run(first, attempt)?.into_iter().zip(self.run(second, attempt)?);
            return Ok(halves.map(|(first, second)| [first, second].concat()).collect());
        };
        let overlap = self.queries.iter().map(|query| self.longest_span(query, target.len())).max().unwrap_or(0);
        ensure!(
            target.len() > 2 * overlap,
            "{} letters of a target do not fit the card's memory, and cannot be split, as an alignment may span \
             {overlap} of them; use --engine model",
            target.len()
        );
        let cut = (target.len() - overlap) / 2;
        let (first, second) = (self.run(&[&target[..cut + overlap]], attempt)?, self.run(&[&target[cut..]], attempt)?);
        let better = |(first, second): (Vec<Hit>, Vec<Hit>)| vec![better_hit(first[0], second[0], cut)];
        Ok(first.into_iter().zip(second).map(better).collect())
    }

    fn longest_span(&self, query: &[u8], target_length: usize) -> usize {
        Ceiling::new(self.scoring, query).longest_span(self.mode, target_length)
    }
}

/// Of two hits on one target, where `later`'s rows count from the letter `start`.
pub fn better_hit(first: Hit, later: Hit, start: usize) -> Hit {
    let later = Hit { target_end: later.target_end.saturating_add(start as u32), ..later };
    std::cmp::min_by_key(first, later, |hit| (Reverse(hit.score), hit.target_end, hit.query_end))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::scoring::tests::{assorted, scoring};

    /// The hits in jobs of at most `room` letters, and in one.
    fn split_and_whole(scan: &Scan, targets: &[&[u8]], room: usize) -> (Result<Hits>, Hits) {
        let whole = |targets: &[&[u8]]| -> Hits {
            let of = |query| targets.iter().map(|target| golden::hit(scan.scoring, scan.mode, query, target)).collect();
            scan.queries.iter().copied().map(of).collect()
        };
        let mut attempt = |targets: &[&[u8]]| Ok((targets.concat().len() <= room).then(|| whole(targets)));
        (scan.run(targets, &mut attempt), whole(targets))
    }

    #[test]
    fn pieces_give_the_whole_targets_hits() {
        let mut random = fastrand::Rng::with_seed(4);
        for scoring in assorted().iter().filter(|scoring| scoring.gap_extend > 0) {
            for mode in [Mode::Local, Mode::SemiGlobal].repeat(30) {
                // Few letters, for many ties.
                let letters = random.u8(2..5);
                let mut sequence = |length| (0..length).map(|_| random.u8(..letters)).collect::<Vec<u8>>();
                let queries = [sequence(3), sequence(6)];
                let scan = Scan { scoring, mode, queries: &[&queries[0], &queries[1]] };
                let room = 2 * queries.iter().map(|query| scan.longest_span(query, 1 << 20)).max().unwrap() + 1;
                let (split, whole) = split_and_whole(&scan, &[&sequence(2), &sequence(4 * room), &sequence(5)], room);
                assert_eq!(split.unwrap(), whole);
            }
        }
    }

    #[test]
    fn an_alignment_with_a_long_gap_is_found_wherever_the_cuts_fall() {
        let (scoring, query) = (&scoring("--match 5 --mismatch 9 --gap 1"), [0, 0, 1, 1]);
        let scan = Scan { scoring, mode: Mode::Local, queries: &[&query] };
        for start in 0..187 {
            let mut target = vec![2; 200];
            target.splice(start..start + 13, [&[0; 2][..], &[2; 9], &[1; 2]].concat());
            let hit = Hit { score: 4 * 5 - 9, query_end: 4, target_end: start as u32 + 13 };
            assert_eq!(split_and_whole(&scan, &[&target], 60).0.unwrap(), [[hit]]);
        }
    }

    #[test]
    fn a_global_alignment_cannot_be_split() {
        let scan = Scan { scoring: &scoring(""), mode: Mode::Global, queries: &[&[0, 1]] };
        assert!(split_and_whole(&scan, &[&[0; 100]], 99).0.unwrap_err().to_string().contains("cannot be split"));
    }
}
