//! `--heuristic`: a long pair as overlapping tiles, after Darwin's GACT (Turakhia, Bejerano and Dally, 2018).
//!
//! From a cell that the path is known to pass, a tile is walked back. The part of its path near the tile's far side is
//! dropped, for it was chosen without a view of what follows, and the next tile starts there. Letters beyond that
//! cell are aligned in the same way, reversed. Where a tile finds no way on, as in a very noisy stretch, a larger one is tried.

use std::ops::Range;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::Listed;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::pairs::PairsDesign;
use crate::kernels::sw::path::{Pair, Path};
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::kernels::sw::traceback::{Step, earnings};

/// The query's letters in a tile, if the design has so many PEs. Fewer lose a noisy read's path more often.
pub const TILE_PES: u32 = 256;
/// The letters that two tiles share: enough to earn back a gap of 30 in a noisy read.
const MOST_OVERLAP: usize = 64;
/// A tile that is stuck grows so many times, up to so many times in all.
const GROWTH: usize = 4;
const MOST_GROWTH: usize = 16;
/// A path may cover less than its seed by the overlap, or by one letter in so many.
const SEED_SLACK: usize = 20;
/// Smaller tiles would have no overlap to speak of.
const SMALLEST_TILE: u32 = 8;

/// The letters of each sequence that a mapper found alike. The path passes the cell at their ends.
#[derive(Debug, Clone)]
pub struct Seed {
    pub query: Range<usize>,
    pub target: Range<usize>,
}

#[derive(Debug, Clone, Copy, serde::Serialize)]
pub struct Tiling {
    mode: Mode,
    /// The longest query and target that need no tiles.
    whole: [u32; 2],
    pub columns: usize,
    /// More than the columns, which leaves room for deletions.
    pub rows: usize,
    overlap: usize,
}

/// A path on its way back from the end of two sequences.
struct Extension<'a> {
    /// What is left of them.
    query: &'a [u8],
    target: &'a [u8],
    /// Last first.
    steps: Vec<Step>,
    /// A local path is expected to go on while more of the query is left than this.
    unseeded: usize,
    /// How many times as long as usual the next tile is.
    growth: usize,
    is_done: bool,
    is_lost: bool,
}

impl Tiling {
    pub fn new(&PairsDesign { pes, max_target, mode, .. }: &PairsDesign) -> Result<Self> {
        ensure!(
            pes.min(max_target) >= SMALLEST_TILE,
            "--heuristic needs --pes and --max-target of {SMALLEST_TILE} or more"
        );
        let rows = max_target.min(pes.min(TILE_PES) * 5 / 4) as usize;
        let columns = rows - rows / 5;
        Ok(Self { mode, whole: [pes, max_target], columns, rows, overlap: MOST_OVERLAP.min(columns * 3 / 8) })
    }

    /// Whether a path through a pair has a known cell.
    pub fn is_anchored(&self, has_seed: bool) -> bool {
        has_seed || self.mode == Mode::Global
    }

    /// About how many tiles a query of this length takes, one after the other.
    pub fn rounds(&self, length: usize) -> usize {
        length.saturating_sub(self.columns).div_ceil(self.columns - self.overlap) + 1
    }

    /// None for a pair without a known cell, or whose tiles lose the path. `walk` gives the paths of a round of tiles.
    pub fn align(
        &self,
        scoring: &Scoring,
        listed: &[&Listed],
        walk: impl Fn(&[Pair]) -> Result<Vec<Path>>,
    ) -> Result<Vec<Option<Path>>> {
        let anchor = |it: &&Listed| match (&it.seed, self.mode) {
            _ if it.pair.cells() == 0 => None,
            (_, Mode::Global) => Some([it.pair.query.len(), it.pair.target.len()]),
            (seed, _) => seed.as_ref().map(|seed| [seed.query.end, seed.target.end]),
        };
        let anchored: Vec<_> = listed.iter().filter_map(|it| Some((*it, anchor(it)?))).collect();
        let reverse = |codes: &[u8]| Vec::from_iter(codes.iter().rev().copied());
        let beyond = |&(it, [column, row]): &(&Listed, [usize; 2])| {
            [reverse(&it.pair.query[column..]), reverse(&it.pair.target[row..])]
        };
        let beyond: Vec<_> = anchored.iter().map(beyond).collect();
        let mut extensions = Vec::new();
        for (&(it, [column, row]), [query, target]) in anchored.iter().zip(&beyond) {
            let unseeded = it.seed.as_ref().map_or(0, |seed| seed.query.start);
            extensions.extend([
                Extension::new(&it.pair.query[..column], &it.pair.target[..row], unseeded),
                Extension::new(query, target, query.len()),
            ]);
        }
        loop {
            let mut open: Vec<_> = extensions.iter_mut().filter_map(|it| Some((self.next_tile(it)?, it))).collect();
            if open.is_empty() {
                break;
            }
            let paths = walk(&Vec::from_iter(open.iter().map(|(tile, _)| *tile)))?;
            rayon::scope(|_| open.iter_mut().zip(paths).for_each(|((tile, it), path)| self.follow(it, tile, &path)));
        }
        let join = |(&(it, _), halves): (&(&Listed, _), &[Extension])| self.join(scoring, it, halves);
        let joined: Vec<_> = rayon::scope(|_| anchored.par_iter().zip(extensions.par_chunks(2)).map(join).collect());
        let mut joined = joined.into_iter();
        Ok(listed.iter().map(|it| anchor(it).and_then(|_| joined.next().flatten())).collect())
    }

    /// None once the extension is done. Where one sequence has run out, the rest of the other is a gap or is free.
    fn next_tile<'a>(&self, extension: &mut Extension<'a>) -> Option<Pair<'a>> {
        let &mut Extension { query, target, is_done: false, .. } = extension else { return None };
        if query.is_empty() || target.is_empty() {
            extension.is_done = true;
            extension.keep(if self.mode == Mode::Local { 0 } else { query.len() }, Step::Insert);
            extension.keep(if self.mode == Mode::Global { target.len() } else { 0 }, Step::Delete);
            return None;
        }
        let [columns, rows] = [self.columns, self.rows].map(|length| length * extension.growth);
        let is_whole = query.len() <= columns && target.len() <= rows;
        let (query, target) =
            (&query[query.len().saturating_sub(columns)..], &target[target.len().saturating_sub(rows)..]);
        Some(Pair { query, target, is_tile: !(is_whole && self.mode == Mode::Global) })
    }

    /// Keeps a tile's path up to its last pair before the overlap. There is none on a side where a sequence starts.
    fn follow(&self, extension: &mut Extension, tile: &Pair, path: &Path) {
        let sides = [(tile.query, extension.query), (tile.target, extension.target)];
        let [mut columns, mut rows] =
            sides.map(|(part, all)| if part.len() < all.len() { part.len() - self.overlap } else { usize::MAX });
        let is_last = [columns, rows] == [usize::MAX; 2];
        let (mut kept, mut sure) = (Vec::new(), 0);
        for &(length, step) in path.runs.iter().rev() {
            let (across, down) = (step != Step::Delete, step != Step::Insert);
            let room = [(across, columns), (down, rows)].into_iter().filter_map(|(takes, room)| takes.then_some(room));
            let taken = room.fold(length as usize, usize::min);
            (columns, rows) = (columns - taken * usize::from(across), rows - taken * usize::from(down));
            kept.push((taken, step));
            if is_last || (step == Step::Pair && taken > 0) {
                sure = kept.len();
            }
            if taken < length as usize {
                break;
            }
        }
        kept[..sure].iter().for_each(|&(length, step)| extension.keep(length, step));
        // Beyond the seed, a local path gets one larger tile before it is taken to have ended.
        let is_spent = extension.query.len() <= extension.unseeded && (extension.growth > 1 || columns == usize::MAX);
        let has_ended = self.mode == Mode::Local && path.runs.is_empty() && is_spent;
        let is_stuck = sure == 0 && !is_last && !has_ended;
        extension.growth = if is_stuck { extension.growth * GROWTH } else { 1 };
        extension.is_lost = extension.growth > MOST_GROWTH;
        extension.is_done = is_last || has_ended || extension.is_lost;
    }

    /// The path of a pair's two extensions, or None if it cannot be trusted.
    fn join(&self, scoring: &Scoring, listed: &Listed, halves: &[Extension]) -> Option<Path> {
        let ([back, forth], Pair { query, target, .. }) = (halves.first_chunk()?, listed.pair);
        let steps: Vec<_> = back.steps.iter().rev().chain(&forth.steps).copied().collect();
        let (columns, rows) = (query.len() - forth.query.len(), target.len() - forth.target.len());
        let Earned { sum, best, stretch, deepest_fall } =
            Earned::by(steps.len(), earnings(scoring, &query[..columns], &target[..rows], &steps));
        let (score, stretch) = if self.mode == Mode::Local { (best, stretch) } else { (sum, 0..steps.len()) };
        let letters = |without| steps[stretch.end..].iter().filter(|&&step| step != without).count();
        let (query_end, target_end) = ((columns - letters(Step::Delete)) as u32, (rows - letters(Step::Insert)) as u32);
        let path = Path::of_steps(Hit { score: score.try_into().ok()?, query_end, target_end }, &steps[stretch]);

        // Tiles cannot see across a gap that is longer than they are.
        let tile_gap = i64::from(scoring.gap_open) + self.columns as i64 * i64::from(scoring.gap_extend.max(1));
        let seeded = listed.seed.as_ref().map_or(0, |seed| seed.query.len());
        let falls_short = query_end as usize - path.start()[0] + self.overlap.max(seeded / SEED_SLACK) < seeded;
        (!(back.is_lost || forth.is_lost || deepest_fall > tile_gap || falls_short || score == 0)).then_some(path)
    }
}

/// What the steps of a path earn.
struct Earned {
    sum: i64,
    /// The most that any stretch of them does, and that stretch.
    best: i64,
    stretch: Range<usize>,
    /// The most that any stretch loses.
    deepest_fall: i64,
}

impl Earned {
    fn by(steps: usize, last_first: impl Iterator<Item = i32>) -> Self {
        // The running sum, and its lowest and highest so far.
        let (mut sum, mut low, mut low_at, mut high) = (0, 0, steps, 0);
        let (mut best, mut stretch, mut deepest_fall) = (0, 0..0, 0);
        for (at, earned) in (0..steps).rev().zip(last_first) {
            sum += i64::from(earned);
            if sum <= low {
                (low, low_at) = (sum, at);
            } else if sum - low > best {
                (best, stretch) = (sum - low, at..low_at);
            }
            high = high.max(sum);
            deepest_fall = deepest_fall.max(high - sum);
        }
        Self { sum, best, stretch, deepest_fall }
    }
}

impl<'a> Extension<'a> {
    fn new(query: &'a [u8], target: &'a [u8], unseeded: usize) -> Self {
        Self { query, target, steps: Vec::new(), unseeded, growth: 1, is_done: false, is_lost: false }
    }

    fn keep(&mut self, length: usize, step: Step) {
        self.steps.resize(self.steps.len() + length, step);
        self.query = &self.query[..self.query.len() - if step == Step::Delete { 0 } else { length }];
        self.target = &self.target[..self.target.len() - if step == Step::Insert { 0 } else { length }];
    }
}
