//! Local hits by the quickest way: targets side by side in 8-bit lanes, with long ones in tiles, or else pair by pair.

use std::ops::Range;

use anyhow::Result;
use rayon::prelude::*;

use super::AlignCpu;
use super::abreast::Abreast;
use super::vectors::Vectors;
use crate::engines::sw::letters;
use crate::engines::sw::pieces::better_hit;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::window::Ceiling;

/// With fewer lanes at useful work than one in so many, they would gain little, and lose where scores are high.
const IDLEST_LANES: usize = 3;
/// Queries share a pass over the lanes' targets, about so many letters of them: their scores stay in a core's own cache.
const SHARED_COLUMNS: usize = 2048;
/// A thread copies about so many letters of the targets into its lanes at a time.
const PART_LETTERS: usize = 1 << 21;

/// Runs of queries that share a pass, and enough of them for every thread if the queries allow.
pub fn shared_passes<'a, 'q>(queries: &'a [&'q [u8]]) -> Vec<&'a [&'q [u8]]> {
    let threads = rayon::current_num_threads();
    let most = SHARED_COLUMNS.min(letters(queries) / if threads > 1 { 4 * threads } else { 1 });
    let mut columns = 0;
    let goes_on = |last: &&[u8], _: &&[u8]| {
        columns = if columns + last.len() < most { columns + last.len() } else { 0 };
        columns > 0
    };
    queries.chunk_by(goes_on).collect()
}

/// The targets in parts for so many threads, each of which fills the lanes. None if even one would not.
/// Only `useful` of the letters count.
pub fn parts<'a, 't>(targets: &'a [&'t [u8]], useful: usize, threads: usize) -> Option<Vec<&'a [&'t [u8]]>> {
    let longest = targets.iter().map(|target| target.len()).max()?.max(1);
    let most = useful * IDLEST_LANES / (longest * Vectors::widest().bytes());
    let wanted = threads.max(useful / PART_LETTERS);
    (most > 0 && letters(targets) <= useful * IDLEST_LANES)
        .then(|| targets.chunks(targets.len().div_ceil(wanted.min(most))).collect())
}

impl AlignCpu<'_> {
    pub(super) fn local_hits(&self, queries: &[&[u8]], targets: &[&[u8]]) -> Result<Vec<Vec<Hit>>> {
        let passes = shared_passes(queries);
        let threads = rayon::current_num_threads().div_ceil(passes.len().max(1));
        let hits: Result<Vec<_>> = passes.par_iter().map(|queries| self.pass(queries, targets, threads)).collect();
        Ok(hits?.into_iter().flatten().collect())
    }

    fn pass(&self, queries: &[&[u8]], targets: &[&[u8]], threads: usize) -> Result<Vec<Vec<Hit>>> {
        let (useful, tiles) = (letters(targets), self.tiles(queries, targets, threads));
        let codes: Vec<_> = tiles.iter().map(|(target, letters)| &targets[*target][letters.clone()]).collect();
        let Some(parts) = parts(&codes, useful, threads) else {
            return queries.par_iter().map(|query| self.pair_hits(query, targets)).collect();
        };
        let useful_share = useful as f64 / letters(&codes) as f64;
        let done = &|cells| self.observer.advance((cells as f64 * useful_share) as u64);
        let part = |part: &&[&[u8]]| Abreast::new(self.scoring, Vectors::widest(), part).hits(queries, done);
        let narrow: Vec<_> = parts.par_iter().map(part).collect();
        let of_query = |(index, query): (usize, &&[u8])| {
            let mut hits = vec![Hit::default(); targets.len()];
            let found = self.widen(query, &codes, narrow.iter().flat_map(|part| &part[index]).copied().collect())?;
            for ((target, letters), hit) in tiles.iter().zip(found) {
                hits[*target] = better_hit(hits[*target], hit, letters.start);
            }
            Ok(hits)
        };
        queries.iter().enumerate().map(of_query).collect()
    }

    /// A target that is longer than a lane's share is cut evenly. Its tiles overlap by the most that an alignment spans.
    fn tiles(&self, queries: &[&[u8]], targets: &[&[u8]], threads: usize) -> Vec<(usize, Range<usize>)> {
        let (all, longest) = (letters(targets), targets.iter().map(|target| target.len()).max().unwrap_or(0));
        let share = all.div_ceil(Vectors::widest().bytes() * threads.max(all / PART_LETTERS)).max(1);
        let span = |query: &&[u8]| Ceiling::new(self.scoring, query).longest_span(self.mode, longest);
        let overlap = if longest < 2 * share { 0 } else { queries.iter().map(span).max().unwrap_or(0) };
        let cut = |(index, target): (usize, &&[u8])| {
            let length = target.len();
            let count = if length > 2 * overlap { (length / share).max(1) } else { 1 };
            let start = move |tile| length.saturating_sub(overlap) * tile / count;
            (0..count).map(move |tile| (index, start(tile)..length.min(start(tile + 1) + overlap)))
        };
        targets.iter().enumerate().flat_map(cut).collect()
    }

    /// Fills in the hits that did not fit 8 bits. Their cells have been reported.
    fn widen(&self, query: &[u8], targets: &[&[u8]], narrow: Vec<Option<Hit>>) -> Result<Vec<Hit>> {
        let again: Vec<_> = targets.iter().zip(&narrow).filter(|(_, hit)| hit.is_none()).map(|(it, _)| *it).collect();
        let mut wide = AlignCpu { observer: &(), ..*self }.pair_hits(query, &again)?.into_iter();
        Ok(narrow.into_iter().filter_map(|hit| hit.or_else(|| wide.next())).collect())
    }
}
