//! Local scores against many targets at once: a target in each 8-bit lane, so that lanes never wait for each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seq_macro::seq;

use super::bytes::{Bytes, MOST_LANES, Row};
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::matrix::MAX_LETTERS;
use crate::kernels::sw::scoring::Scoring;

/// A lane holds its score less 128, so that saturation is the floor of a local alignment.
const ZERO: i8 = i8::MIN;
/// The code after a target's end, which pairs with nothing.
const PAST_THE_END: i8 = MAX_LETTERS as i8;
/// A step takes so many rows of every target, whose scores stay in registers.
const ROWS: usize = 4;
/// A lane numbers so many columns.
const BLOCK: usize = 256;
/// Steps between two reports of progress.
const REPORT_STEPS: usize = 1 << 10;

const _: () = assert!(ROWS == 4 && PAST_THE_END < 32, "`seq!` spells the rows out, and a table has 32 codes");

/// The best cell of each query on each target. None where the score is 255 or more.
pub type Hits = Vec<Vec<Option<Hit>>>;

/// Every query against every target. `done` hears of the cells.
pub struct Abreast<'a> {
    pub scoring: &'a Scoring,
    pub queries: &'a [&'a [u8]],
    pub targets: &'a [&'a [u8]],
    pub done: &'a dyn Fn(u64),
}

impl Abreast<'_> {
    /// In the widest vectors that the processor has.
    pub fn hits(&self) -> Hits {
        self.avx512().or_else(|| self.avx2()).unwrap_or_else(|| self.portable())
    }

    fn portable(&self) -> Hits {
        self.scan(wide::i8x16::ZERO)
    }

    fn avx2(&self) -> Option<Hits> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            #[target_feature(enable = "avx2")]
            unsafe fn scan(job: &Abreast) -> Hits {
                job.scan(unsafe { super::bytes::Avx2::zeros() })
            }
            // SAFETY: the processor has just been asked.
            return Some(unsafe { scan(self) });
        }
        None
    }

    fn avx512(&self) -> Option<Hits> {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512bw") {
            #[target_feature(enable = "avx512bw")]
            unsafe fn scan(job: &Abreast) -> Hits {
                job.scan(unsafe { super::bytes::Avx512::zeros() })
            }
            // SAFETY: the processor has just been asked.
            return Some(unsafe { scan(self) });
        }
        None
    }

    #[inline(always)]
    fn scan<V: Bytes>(&self, vector: V) -> Hits {
        let Self { scoring, queries, targets, done } = *self;
        let (steps, stays) = deal(targets, V::LANES);
        let mut tables = vec![[i8::MIN; 32]; scoring.letters()];
        for (query, table) in (0..).zip(&mut tables) {
            (0..).zip(&mut table[..scoring.letters()]).for_each(|(code, it)| *it = scoring.score(query, code) as i8);
        }
        let gaps = [vector.all(scoring.gap_open as i8), vector.all(scoring.gap_extend as i8)];
        let (zero, columns) = (vector.all(ZERO), queries.iter().map(|query| query.len() as u64).sum::<u64>());
        let mut sweeps: Vec<_> = queries.iter().map(|query| Sweep::new(query, zero)).collect();
        let (mut found, mut stays) = (vec![vec![None; targets.len()]; queries.len()], stays.iter().peekable());
        let (mut profile, mut ceiling, mut unreported) = ([[zero; ROWS]; 32], [i8::MAX; MOST_LANES], 0);
        for (step, rows) in steps.iter().enumerate() {
            for (pairs, table) in profile.iter_mut().zip(&tables) {
                seq!(ROW in 0..4 { pairs[ROW] = vector.load(&rows[ROW]).look_up(table); });
            }
            for sweep in &mut sweeps {
                sweep.step(&profile, gaps, vector.load(&ceiling), (step * ROWS) as u32);
            }
            ceiling.fill(i8::MAX);
            while let Some(stay) = stays.next_if(|stay| stay.end_step == step + 1) {
                for (sweep, found) in sweeps.iter_mut().zip(&mut found) {
                    found[stay.target] = sweep.take(stay.lane, (stay.first_step * ROWS) as u32);
                }
                ceiling[stay.lane] = ZERO;
                unreported += columns * targets[stay.target].len() as u64;
            }
            if step % REPORT_STEPS == 0 {
                done(std::mem::take(&mut unreported));
            }
        }
        done(unreported);
        found
    }
}

/// A target's stay in a lane.
struct Stay {
    target: usize,
    lane: usize,
    first_step: usize,
    end_step: usize,
}

/// The targets end to end in the lanes, the longest first so that all lanes end together. Stays are sorted by their ends.
fn deal(targets: &[&[u8]], lanes: usize) -> (Vec<[Row; ROWS]>, Vec<Stay>) {
    let mut order: Vec<usize> = (0..targets.len()).collect();
    order.sort_by_key(|&target| Reverse(targets[target].len()));
    let mut free: BinaryHeap<_> = (0..lanes).map(|lane| Reverse((0, lane))).collect();
    let place = |target: usize| {
        let Reverse((first_step, lane)) = free.pop().unwrap_or_default();
        let end_step = first_step + targets[target].len().div_ceil(ROWS);
        free.push(Reverse((end_step, lane)));
        Stay { target, lane, first_step, end_step }
    };
    let mut stays: Vec<Stay> = order.into_iter().map(place).collect();
    stays.sort_by_key(|stay| stay.end_step);
    let mut steps = vec![[[PAST_THE_END; MOST_LANES]; ROWS]; stays.last().map_or(0, |stay| stay.end_step)];
    for stay in &stays {
        let rows = &mut steps.as_flattened_mut()[stay.first_step * ROWS..];
        rows.iter_mut().zip(targets[stay.target]).for_each(|(row, &code)| row[stay.lane] = code as i8);
    }
    (steps, stays)
}

/// One query on its way down the lanes' targets.
struct Sweep<'a, V> {
    query: &'a [u8],
    /// For each column, the last row's score, and that of a gap that goes on from there.
    front: Vec<[V; 2]>,
    best: Row,
    /// Of the best cell, from 1.
    rows: [u32; MOST_LANES],
    columns: [u32; MOST_LANES],
}

impl<'a, V: Bytes> Sweep<'a, V> {
    fn new(query: &'a [u8], zero: V) -> Self {
        let none = [0; MOST_LANES];
        Self { query, front: vec![[zero; 2]; query.len()], best: [ZERO; MOST_LANES], rows: none, columns: none }
    }

    /// The rows below `above`. The `ceiling` clears the front in lanes whose target starts here.
    #[inline(always)]
    fn step(&mut self, profile: &[[V; ROWS]; 32], [open, extend]: [V; 2], ceiling: V, above: u32) {
        let (zero, one) = (open.all(ZERO), open.all(1));
        let (mut diagonals, mut left_gaps) = ([zero; ROWS], [zero; ROWS]);
        for (block, query) in self.query.chunks(BLOCK).enumerate() {
            // Places count from `ZERO` too.
            let (mut peaks, mut places, mut place) = ([zero; ROWS], [zero; ROWS], zero);
            for (front, &code) in self.front[block * BLOCK..].iter_mut().zip(query) {
                let (mut up, mut up_gap) = (front[0].min(ceiling), front[1].min(ceiling));
                let pairs = &profile[usize::from(code) % 32];
                seq!(ROW in 0..4 {
                    let score = diagonals[ROW].plus(pairs[ROW]).max(left_gaps[ROW]).max(up_gap);
                    places[ROW] = score.if_above(peaks[ROW], place, places[ROW]);
                    peaks[ROW] = peaks[ROW].max(score);
                    let opened = score.minus(open);
                    left_gaps[ROW] = left_gaps[ROW].minus(extend).max(opened);
                    up_gap = up_gap.minus(extend).max(opened);
                    (diagonals[ROW], up) = (up, score);
                });
                *front = [up, up_gap];
                place = place.plus(one);
            }
            let (first_column, mut row) = ((block * BLOCK) as u32 + 1, above);
            seq!(ROW in 0..4 {
                row += 1;
                self.offer(peaks[ROW].row(), row, places[ROW].row(), first_column);
            });
        }
    }

    /// Among equal scores the smallest row wins, and then the smallest column.
    #[inline(always)]
    fn offer(&mut self, peaks: Row, row: u32, places: Row, first_column: u32) {
        for lane in 0..V::LANES {
            let (peak, best, old) = (peaks[lane], self.best[lane], (self.rows[lane], self.columns[lane]));
            let is_better = (peak > best) | ((peak == best) & (row < old.0));
            let new = (row, first_column + u32::from(places[lane].abs_diff(ZERO)));
            (self.rows[lane], self.columns[lane]) = if is_better { new } else { old };
            self.best[lane] = Ord::max(best, peak);
        }
    }

    /// The hit on a target that started below `above`. The lane is then ready for the next.
    fn take(&mut self, lane: usize, above: u32) -> Option<Hit> {
        let best = std::mem::replace(&mut self.best[lane], ZERO);
        let (row, query_end) = (std::mem::take(&mut self.rows[lane]), std::mem::take(&mut self.columns[lane]));
        (best < i8::MAX).then_some(Hit {
            score: best.abs_diff(ZERO).into(),
            query_end,
            target_end: row.saturating_sub(above),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::scoring::Mode;
    use crate::kernels::sw::scoring::tests::{assorted, scoring};

    fn check(scoring: &Scoring, queries: &[Vec<u8>], targets: &[Vec<u8>]) {
        let [queries, targets]: [Vec<&[u8]>; 2] = [queries, targets].map(|all| all.iter().map(Vec::as_slice).collect());
        let hit = |query, target| Some(golden::hit(scoring, Mode::Local, query, target)).filter(|hit| hit.score < 255);
        let golden: Hits = queries.iter().map(|query| targets.iter().map(|it| hit(query, it)).collect()).collect();
        let cells = Cell::new(0);
        let job =
            Abreast { scoring, queries: &queries, targets: &targets, done: &|more| cells.set(cells.get() + more) };
        assert_eq!(job.portable(), golden, "{scoring:?}");
        assert_eq!(cells.get() as usize, queries.concat().len() * targets.concat().len());
        [job.avx2(), job.avx512()].into_iter().flatten().for_each(|found| assert_eq!(found, golden, "{scoring:?}"));
    }

    #[test]
    fn every_hit_is_the_golden_one_in_vectors_of_every_width() {
        let mut random = fastrand::Rng::with_seed(5);
        for scoring in assorted() {
            // Few letters make many ties.
            for letters in [2, scoring.letters() as u8] {
                let mut sequence = |length| (0..length).map(|_| random.u8(..letters)).collect::<Vec<_>>();
                let queries = [1, 37, BLOCK, 2 * BLOCK + 3].map(&mut sequence);
                let targets: Vec<_> = (0..150).map(|index| sequence(1 + index * 7 % 41)).collect();
                check(&scoring, &queries, &targets);
            }
        }
    }

    #[test]
    fn a_score_of_254_is_exact_and_a_higher_one_is_left_to_wider_lanes() {
        let targets: Vec<_> = (250..260).map(|length| vec![0; length]).collect();
        check(&scoring("--match 1 --mismatch 127 --gap 127"), &[vec![0; 300]], &targets);
    }
}
