//! `--engine model`: the kernel's answers from the CPU's vector units. It is tested against the golden model.

mod checkpoints;
mod lanes;
mod striped;

use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use wide::{i16x16, i32x8};

use self::checkpoints::Checkpoints;
use self::lanes::Lanes;
use self::striped::Profile;
use super::SwEngine;
use crate::contract::job::BufferKey;
use crate::engines::Observer;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::kernels::sw::traceback::{self, Step};

/// Short targets report together, so that threads seldom meet at the progress bar.
const REPORT_CELLS: u64 = 1 << 22;
/// Every thread has a block of directions, and a larger one would gain little.
const MOST_BLOCK_BYTES: u64 = 32 << 20;

pub struct AlignCpu<'a> {
    pub scoring: &'a Scoring,
    pub mode: Mode,
    /// The most that one traceback's directions may take at a time.
    pub traceback_bytes: u64,
    pub observer: &'a dyn Observer,
}

impl SwEngine for AlignCpu<'_> {
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]], _: Option<BufferKey>) -> Result<Vec<Vec<Hit>>> {
        let scan = |query| {
            let narrow =
                |profile: &Profile<i16x16>, index, done: &mut dyn FnMut(u64)| profile.hit(targets[index], done);
            self.each_target(query, targets, narrow, |profile, index, done| profile.hit(targets[index], done))
        };
        queries.par_iter().copied().map(scan).collect()
    }

    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
        self.each_target(
            query,
            targets,
            |profile, index, done| self.steps(profile, targets[index], query_ends[index], done),
            |profile, index, done| self.steps(profile, targets[index], query_ends[index], done),
        )
    }
}

impl AlignCpu<'_> {
    /// None if the scores may not fit these lanes.
    fn steps<V: Lanes>(
        &self,
        profile: &Profile<V>,
        target: &[u8],
        end: usize,
        done: &mut dyn FnMut(u64),
    ) -> Option<Vec<Step>> {
        profile.surely_fits(target.len()).then(|| {
            let mut found = Checkpoints::new(profile, target, self.traceback_bytes.min(MOST_BLOCK_BYTES) as usize);
            let steps = traceback::walk(self.mode, target.len(), end, |row, column| found.get(row, column));
            done(target.len() as u64 * profile.columns as u64);
            steps
        })
    }

    /// Tries each target in 16 bits, and again in 32 if its scores do not fit.
    fn each_target<T: Send>(
        &self,
        query: &[u8],
        targets: &[&[u8]],
        narrow: impl Fn(&Profile<i16x16>, usize, &mut dyn FnMut(u64)) -> Option<T> + Sync,
        wide: impl Fn(&Profile<i32x8>, usize, &mut dyn FnMut(u64)) -> Option<T> + Sync,
    ) -> Result<Vec<T>> {
        let (narrow_profile, wide_profile) = (Profile::new(self.scoring, self.mode, query), OnceLock::new());
        let one = |unreported: &mut Unreported, index| {
            let mut counted = 0;
            let found = narrow(&narrow_profile, index, &mut |cells| {
                counted += cells;
                unreported.add(cells);
            });
            let again = || {
                let profile = wide_profile.get_or_init(|| Profile::new(self.scoring, self.mode, query));
                wide(profile, index, &mut |cells| {
                    unreported.add(cells.saturating_sub(counted));
                    counted = counted.saturating_sub(cells);
                })
            };
            found.or_else(again).context("the scores do not fit in 32 bits")
        };
        (0..targets.len()).into_par_iter().map_init(|| Unreported { cells: 0, observer: self.observer }, one).collect()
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
    use crate::kernels::sw::scoring::tests::{assorted, scoring};

    const MODES: [Mode; 3] = [Mode::Local, Mode::Global, Mode::SemiGlobal];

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
    fn every_hit_and_direction_is_the_golden_one() {
        let mut random = fastrand::Rng::with_seed(3);
        for scoring in assorted() {
            for mode in MODES.repeat(100) {
                let letters = random.u8(1..=scoring.letters() as u8);
                let [query, target]: [Vec<u8>; 2] =
                    [(); 2].map(|()| (0..random.usize(1..90)).map(|_| random.u8(..letters)).collect());
                check::<i16x16>(&scoring, mode, &query, &target);
                check::<i32x8>(&scoring, mode, &query, &target);
            }
        }
    }

    #[test]
    fn scores_on_either_side_of_16_bits_are_the_golden_ones() {
        let scoring = scoring("--match 127 --mismatch 127 --gap-open 127 --gap-extend 126");
        for mode in MODES {
            let mut model = AlignCpu { scoring: &scoring, mode, traceback_bytes: 1 << 10, observer: &() };
            for length in (120..132).chain(236..262) {
                let (query, unlike) = (vec![0; length], vec![1; length]);
                let targets: [&[u8]; 4] = [&query, &unlike, &unlike[..1], &unlike[..12]];
                let golden = targets.map(|target| golden::hit(&scoring, mode, &query, target));
                assert_eq!(model.scan(&[&query], &targets, None).unwrap(), [golden], "{mode} {length}");
                assert_eq!(model.trace(&query, &[&query], &[length]).unwrap(), [vec![Step::Pair; length]]);
            }
        }
    }
}
