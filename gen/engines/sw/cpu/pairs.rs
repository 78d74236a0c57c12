//! One query against targets, a pair at a time: in 16 bits, and again in 32 if its scores do not fit.

use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use wide::{i16x16, i32x8};

use super::AlignCpu;
use super::checkpoints::Checkpoints;
#[cfg(target_arch = "x86_64")]
use super::lanes;
use super::lanes::Lanes;
use super::striped::Profile;
use super::vectors::Vectors;
use crate::engines::Observer;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::Mode;
use crate::kernels::sw::traceback::{self, Step};

/// Short targets report together, so that threads seldom meet at the progress bar.
const REPORT_CELLS: u64 = 1 << 22;
/// Every thread has a block of directions, and a larger one would gain little.
const MOST_BLOCK_BYTES: u64 = 32 << 20;

/// What is asked about each target.
trait Question: Sync {
    type Answer: Send;

    /// None if the scores may not fit these lanes. `done` hears of the cells.
    fn answer<V: Lanes>(&self, profile: &Profile<V>, index: usize, done: &mut dyn FnMut(u64)) -> Option<Self::Answer>;
}

struct BestCells<'a>(&'a [&'a [u8]]);

impl Question for BestCells<'_> {
    type Answer = Hit;

    fn answer<V: Lanes>(&self, profile: &Profile<V>, index: usize, done: &mut dyn FnMut(u64)) -> Option<Hit> {
        profile.hit(self.0[index], done)
    }
}

struct Paths<'a> {
    mode: Mode,
    targets: &'a [&'a [u8]],
    query_ends: &'a [usize],
    block_bytes: usize,
}

impl Question for Paths<'_> {
    type Answer = Vec<Step>;

    fn answer<V: Lanes>(&self, profile: &Profile<V>, index: usize, done: &mut dyn FnMut(u64)) -> Option<Vec<Step>> {
        let (target, end) = (self.targets[index], self.query_ends[index]);
        profile.surely_fits(target.len()).then(|| {
            let mut found = Checkpoints::new(profile, target, self.block_bytes);
            let steps = traceback::walk(self.mode, target.len(), end, |row, column| found.get(row, column));
            done(target.len() as u64 * profile.columns as u64);
            steps
        })
    }
}

impl AlignCpu<'_> {
    pub(super) fn pair_hits(&self, query: &[u8], targets: &[&[u8]]) -> Result<Vec<Hit>> {
        self.ask(query, targets.len(), BestCells(targets))
    }

    pub(super) fn paths(&self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
        let block_bytes = self.traceback_bytes.min(MOST_BLOCK_BYTES) as usize;
        self.ask(query, targets.len(), Paths { mode: self.mode, targets, query_ends, block_bytes })
    }

    fn ask<Q: Question>(&self, query: &[u8], targets: usize, question: Q) -> Result<Vec<Q::Answer>> {
        match Vectors::widest() {
            _ if targets == 0 => Ok(Vec::new()),
            Vectors::Portable => self.ask_in::<i16x16, i32x8, Q>(query, targets, question),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => self.ask_in::<lanes::Avx2Words, lanes::Avx2Longs, Q>(query, targets, question),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => self.ask_in::<lanes::Avx512Words, lanes::Avx512Longs, Q>(query, targets, question),
        }
    }

    fn ask_in<Narrow: Lanes, Wide: Lanes, Q: Question>(
        &self,
        query: &[u8],
        targets: usize,
        question: Q,
    ) -> Result<Vec<Q::Answer>> {
        let (narrow, wide) = (Profile::<Narrow>::new(self.scoring, self.mode, query), OnceLock::new());
        let one = |unreported: &mut Unreported, index| {
            let mut counted = 0;
            let found = question.answer(&narrow, index, &mut |cells| {
                counted += cells;
                unreported.add(cells);
            });
            let again = || {
                let profile = wide.get_or_init(|| Profile::<Wide>::new(self.scoring, self.mode, query));
                question.answer(profile, index, &mut |cells| {
                    unreported.add(cells.saturating_sub(counted));
                    counted = counted.saturating_sub(cells);
                })
            };
            found.or_else(again).context("the scores do not fit in 32 bits")
        };
        (0..targets).into_par_iter().map_init(|| Unreported { cells: 0, observer: self.observer }, one).collect()
    }
}

/// Cells that have not been reported yet.
struct Unreported<'a> {
    cells: u64,
    observer: &'a dyn Observer,
}

impl Unreported<'_> {
    fn add(&mut self, cells: u64) {
        self.cells += cells;
        if self.cells >= REPORT_CELLS {
            self.observer.advance(std::mem::take(&mut self.cells));
        }
    }
}

impl Drop for Unreported<'_> {
    fn drop(&mut self) {
        self.observer.advance(self.cells);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::random::sequence;
    use crate::kernels::sw::scoring::Scoring;
    use crate::kernels::sw::scoring::tests::assorted;

    fn check<V: Lanes>(scoring: &Scoring, mode: Mode, query: &[u8], target: &[u8]) {
        let case = format!("{scoring:?} {mode} {query:?} {target:?}");
        let profile = Profile::<V>::new(scoring, mode, query);
        assert_eq!(profile.hit(target, &mut |_| ()), Some(golden::hit(scoring, mode, query, target)), "{case}");
        let last_first = Vec::from_iter(golden::directions(scoring, mode, query, target).into_iter().rev());
        // A row at a time, a few rows, and all at once.
        for bytes in [0, 500, 1 << 20] {
            let mut found = Checkpoints::new(&profile, target, bytes);
            let cells = (0..last_first.len()).rev().map(|cell| found.get(cell / query.len(), cell % query.len()));
            assert_eq!(cells.collect::<Vec<_>>(), last_first, "{case}");
        }
    }

    #[test]
    fn every_hit_and_direction_is_the_golden_one_in_vectors_of_every_width() {
        let mut random = fastrand::Rng::with_seed(3);
        for scoring in assorted() {
            for mode in [Mode::Local, Mode::Global, Mode::SemiGlobal].repeat(60) {
                let letters = random.u8(1..=scoring.letters() as u8);
                let [query, target] = [(); 2].map(|()| sequence(random.usize(1..90), letters, &mut random));
                for vectors in Vectors::available() {
                    let checks = match vectors {
                        Vectors::Portable => [check::<i16x16>, check::<i32x8>],
                        #[cfg(target_arch = "x86_64")]
                        Vectors::Avx2 => [check::<lanes::Avx2Words>, check::<lanes::Avx2Longs>],
                        #[cfg(target_arch = "x86_64")]
                        Vectors::Avx512 => [check::<lanes::Avx512Words>, check::<lanes::Avx512Longs>],
                    };
                    checks.iter().for_each(|check| check(&scoring, mode, &query, &target));
                }
            }
        }
    }
}
