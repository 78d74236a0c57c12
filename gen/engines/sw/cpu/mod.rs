//! `--engine model`: the kernel's answers from the CPU's vector units. It is tested against the golden model.

mod abreast;
mod bytes;
mod checkpoints;
mod lanes;
mod striped;

use std::sync::OnceLock;

use anyhow::{Context, Result};
use rayon::prelude::*;
use wide::{i16x16, i32x8};

use self::abreast::Abreast;
use self::bytes::MOST_LANES;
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
/// With fewer lanes at work than one in so many, a target in each lane would gain little, and lose where scores are high.
const IDLEST_LANES: usize = 4;
/// It is worth so many threads of the striped scan, at the least.
const ABREAST_GAIN: usize = 8;
/// Queries share a pass over the lanes' targets, about so many letters of them: their scores stay in a core's own cache.
const SHARED_COLUMNS: usize = 2048;

pub struct AlignCpu<'a> {
    pub scoring: &'a Scoring,
    pub mode: Mode,
    /// The most that one traceback's directions may take at a time.
    pub traceback_bytes: u64,
    pub observer: &'a dyn Observer,
}

impl SwEngine for AlignCpu<'_> {
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]], _: Option<BufferKey>) -> Result<Vec<Vec<Hit>>> {
        let longest = targets.iter().map(|target| target.len()).max().unwrap_or(0);
        let letters: usize = targets.iter().map(|target| target.len()).sum();
        // Shorter parts of the targets would leave lanes waiting for the longest.
        let most_parts = letters * IDLEST_LANES / (longest * MOST_LANES).max(1);
        if self.mode == Mode::Local && ABREAST_GAIN * most_parts * queries.len() >= rayon::current_num_threads() {
            self.scan_abreast(queries, targets, most_parts)
        } else {
            queries.par_iter().map(|query| self.scan_striped(query, targets)).collect()
        }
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
    fn scan_striped(&self, query: &[u8], targets: &[&[u8]]) -> Result<Vec<Hit>> {
        let narrow = |profile: &Profile<i16x16>, index, done: &mut dyn FnMut(u64)| profile.hit(targets[index], done);
        self.each_target(query, targets, narrow, |profile, index, done| profile.hit(targets[index], done))
    }

    /// Threads share out the queries, and where those are too few, up to `most_parts` of the targets.
    fn scan_abreast(&self, queries: &[&[u8]], targets: &[&[u8]], most_parts: usize) -> Result<Vec<Vec<Hit>>> {
        let (threads, columns) = (rayon::current_num_threads(), queries.iter().map(|it| it.len()).sum::<usize>());
        let groups = columns.div_ceil(SHARED_COLUMNS).max(if threads > 1 { 4 * threads } else { 1 });
        let parts = groups.div_ceil(queries.len().max(1)).min(most_parts).clamp(1, threads);
        let group = |queries: &[&[u8]]| {
            let done = &|cells| self.observer.advance(cells);
            let part = |targets| Abreast { scoring: self.scoring, queries, targets, done }.hits();
            let parts: Vec<_> = targets.par_chunks(targets.len().div_ceil(parts).max(1)).map(part).collect();
            let of_query = |index: usize| parts.iter().flat_map(|part| &part[index]).copied().collect();
            (0..queries.len()).map(|index| self.widen(queries[index], targets, of_query(index))).collect::<Vec<_>>()
        };
        queries.par_chunks(queries.len().div_ceil(groups).max(1)).flat_map_iter(group).collect()
    }

    /// Fills in the hits that did not fit 8 bits. Their cells have been reported.
    fn widen(&self, query: &[u8], targets: &[&[u8]], narrow: Vec<Option<Hit>>) -> Result<Vec<Hit>> {
        let again: Vec<_> = targets.iter().zip(&narrow).filter(|(_, hit)| hit.is_none()).map(|(it, _)| *it).collect();
        let quiet = AlignCpu { observer: &(), ..*self };
        let mut wide = if again.is_empty() { Vec::new() } else { quiet.scan_striped(query, &again)? }.into_iter();
        Ok(narrow.into_iter().filter_map(|hit| hit.or_else(|| wide.next())).collect())
    }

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
    fn many_targets_get_their_golden_hits_in_order_whether_or_not_they_fit_8_bits() {
        let (scoring, mut random) = (scoring("--preset dna"), fastrand::Rng::with_seed(4));
        let genome: Vec<u8> = (0..400).map(|_| random.u8(..4)).collect();
        let mut cut = |_| &genome[random.usize(..200)..][..random.usize(1..200)];
        let (queries, targets): (Vec<_>, Vec<_>) = ((0..3).map(&mut cut).collect(), (0..400).map(&mut cut).collect());
        let queries = [&queries[..], &[&genome[..]]].concat();
        let hits = |query| targets.iter().map(|target| golden::hit(&scoring, Mode::Local, query, target)).collect();
        let golden: Vec<Vec<Hit>> = queries.iter().copied().map(hits).collect();
        assert!(golden[3].iter().any(|hit| hit.score > 255) && golden[3].iter().any(|hit| hit.score < 255));
        let mut model = AlignCpu { scoring: &scoring, mode: Mode::Local, traceback_bytes: 0, observer: &() };
        assert_eq!(model.scan(&queries, &targets, None).unwrap(), golden);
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
