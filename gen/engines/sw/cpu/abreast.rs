//! Local scores against many targets at once: a target in each 8-bit lane, so that lanes never wait for each other.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use seq_macro::seq;

use super::bytes::{Bytes, MOST_LANES, Row};
use super::sweep::{Bound, Exact, ROWS, Sweep, ZERO};
use super::vectors::Vectors;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::matrix::MAX_LETTERS;
use crate::kernels::sw::scoring::Scoring;

/// The code after a target's end, which pairs with nothing.
const PAST_THE_END: i8 = MAX_LETTERS as i8;
/// Steps between two reports of progress.
const REPORT_STEPS: usize = 1 << 10;

const _: () = assert!(PAST_THE_END < 32, "a table has 32 codes");

/// The targets end to end in the lanes, the longest first so that all lanes end together.
pub struct Abreast<'a> {
    scoring: &'a Scoring,
    vectors: Vectors,
    steps: Vec<[Row; ROWS]>,
    /// Sorted by their ends.
    stays: Vec<Stay>,
}

/// A target's stay in a lane.
struct Stay {
    target: usize,
    length: usize,
    lane: usize,
    first_step: usize,
    end_step: usize,
}

/// Runs `Abreast::scan` with a kind of sweep, in the vectors that the targets were dealt for.
macro_rules! in_its_vectors {
    ($abreast:ident, $sweep:ident -> $found:ty, $queries:ident, $done:ident) => {{
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2")]
        fn avx2(abreast: &Abreast, queries: &[&[u8]], done: &dyn Fn(u64)) -> Vec<Vec<$found>> {
            abreast.scan::<_, $sweep<_>>(unsafe { super::bytes::Avx2::zeros() }, queries, done)
        }
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512bw")]
        fn avx512(abreast: &Abreast, queries: &[&[u8]], done: &dyn Fn(u64)) -> Vec<Vec<$found>> {
            abreast.scan::<_, $sweep<_>>(unsafe { super::bytes::Avx512::zeros() }, queries, done)
        }
        // SAFETY: `Vectors` has asked the processor.
        match $abreast.vectors {
            Vectors::Portable => $abreast.scan::<_, $sweep<_>>(wide::i8x16::ZERO, $queries, $done),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => unsafe { avx2($abreast, $queries, $done) },
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => unsafe { avx512($abreast, $queries, $done) },
        }
    }};
}

impl<'a> Abreast<'a> {
    pub fn new(scoring: &'a Scoring, vectors: Vectors, targets: &[&[u8]]) -> Self {
        let mut order: Vec<usize> = (0..targets.len()).collect();
        order.sort_by_key(|&target| Reverse(targets[target].len()));
        let mut free: BinaryHeap<_> = (0..vectors.bytes()).map(|lane| Reverse((0, lane))).collect();
        let place = |target: usize| {
            let (Reverse((first_step, lane)), length) = (free.pop().unwrap_or_default(), targets[target].len());
            let end_step = first_step + length.div_ceil(ROWS).max(1);
            free.push(Reverse((end_step, lane)));
            Stay { target, length, lane, first_step, end_step }
        };
        let mut stays: Vec<Stay> = order.into_iter().map(place).collect();
        stays.sort_by_key(|stay| stay.end_step);
        let mut steps = vec![[[PAST_THE_END; MOST_LANES]; ROWS]; stays.last().map_or(0, |stay| stay.end_step)];
        for stay in &stays {
            let rows = &mut steps.as_flattened_mut()[stay.first_step * ROWS..];
            rows.iter_mut().zip(targets[stay.target]).for_each(|(row, &code)| row[stay.lane] = code as i8);
        }
        Self { scoring, vectors, steps, stays }
    }

    /// The best cell of each query on each target, or None where the score is 255 or more. `done` hears of the cells.
    pub fn hits(&self, queries: &[&[u8]], done: &dyn Fn(u64)) -> Vec<Vec<Option<Hit>>> {
        in_its_vectors!(self, Exact -> Option<Hit>, queries, done)
    }

    /// For each query and target, a score that is no lower than their best, or 255.
    pub fn bounds(&self, queries: &[&[u8]], done: &dyn Fn(u64)) -> Vec<Vec<u8>> {
        in_its_vectors!(self, Bound -> u8, queries, done)
    }

    #[inline(always)]
    fn scan<'q, V: Bytes, S: Sweep<'q, V>>(
        &self,
        vector: V,
        queries: &[&'q [u8]],
        done: &dyn Fn(u64),
    ) -> Vec<Vec<S::Found>> {
        let Self { scoring, steps, stays, .. } = self;
        let mut tables = vec![[i8::MIN; 32]; scoring.letters()];
        for (query, table) in (0..).zip(&mut tables) {
            (0..).zip(&mut table[..scoring.letters()]).for_each(|(code, it)| *it = scoring.score(query, code) as i8);
        }
        let gaps = [vector.all(scoring.gap_open as i8), vector.all(scoring.gap_extend as i8)];
        let (zero, columns) = (vector.all(ZERO), queries.iter().map(|query| query.len() as u64).sum::<u64>());
        let mut sweeps: Vec<_> = queries.iter().map(|query| S::new(query, zero)).collect();
        let (mut found, mut stays) =
            (vec![vec![S::Found::default(); stays.len()]; queries.len()], stays.iter().peekable());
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
                unreported += columns * stay.length as u64;
            }
            if step % REPORT_STEPS == 0 {
                done(std::mem::take(&mut unreported));
            }
        }
        done(unreported);
        found
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::super::sweep::BLOCK;
    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::scoring::Mode;
    use crate::kernels::sw::scoring::tests::{assorted, scoring};

    fn check(scoring: &Scoring, queries: &[Vec<u8>], targets: &[Vec<u8>]) {
        let [queries, targets]: [Vec<&[u8]>; 2] = [queries, targets].map(|all| all.iter().map(Vec::as_slice).collect());
        let hit = |query, target| Some(golden::hit(scoring, Mode::Local, query, target)).filter(|hit| hit.score < 255);
        let golden: Vec<Vec<_>> =
            queries.iter().map(|query| targets.iter().map(|it| hit(query, it)).collect()).collect();
        for vectors in Vectors::available() {
            let (abreast, cells) = (Abreast::new(scoring, vectors, &targets), Cell::new(0));
            assert_eq!(abreast.hits(&queries, &|more| cells.set(cells.get() + more)), golden, "{scoring:?}");
            assert_eq!(cells.get() as usize, queries.concat().len() * targets.concat().len());
            let scores = golden.iter().flatten().map(|hit| hit.map_or(255, |hit| hit.score as u8));
            let orders: Vec<_> = abreast.bounds(&queries, &|_| ()).concat().into_iter().zip(scores).collect();
            assert!(orders.iter().all(|(bound, score)| bound >= score), "{scoring:?}");
            assert!(orders.iter().any(|(bound, score)| bound == score && *score > 0), "{scoring:?}");
        }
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
