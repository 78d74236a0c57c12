//! Groups of queries on their way over the targets. One thread reads and marks a batch while the last is scored.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use super::store::Offset;
use super::work::{Query, Work};
use crate::contract::job::BufferKey;
use crate::engines::sw::SwEngine;
use crate::engines::sw::design::SwCore;
use crate::engines::sw::grouping::MOST_HITS;
use crate::engines::sw::marks::{Marker, Marks, Wanted};
use crate::kernels::sw::golden::Hit;
use crate::support::overlap::overlap;

/// A tile is this many overlaps long: enough to make the overlap cheap, and a small part of a genome.
const OVERLAPS_A_TILE: usize = 24;

pub struct Pass<Extra> {
    pub queries: Vec<Query>,
    /// The targets are scanned in tiles that overlap by so many letters, or else whole.
    pub overlap: Option<usize>,
    pub extra: Extra,
}

pub struct Tile {
    pub target: Offset,
    pub letters: Range<usize>,
    /// The target's place in its batch.
    index: usize,
}

/// Some of the targets, in one pass.
pub struct Batch<Extra> {
    pub pass: Arc<Pass<Extra>>,
    pub tiles: Vec<Tile>,
    pub ends_pass: bool,
    codes: Vec<Vec<u8>>,
    /// It lets a device keep the batch for the next pass.
    key: BufferKey,
    /// For each strand of each query.
    marks: Marks,
}

/// A strand's hits that reach its least score, with their tiles, in order.
pub type Hits = Vec<(usize, Hit)>;

/// The tiles of a target, for alignments that span at most `overlap` letters.
fn tiles(length: usize, overlap: usize) -> impl Iterator<Item = Range<usize>> {
    let stride = overlap.max(1) * (OVERLAPS_A_TILE - 1);
    (0..length.saturating_sub(overlap).max(1))
        .step_by(stride)
        .map(move |start| start..length.min(start + stride + overlap))
}

impl<Extra> Batch<Extra> {
    fn tile_codes(&self) -> Vec<&[u8]> {
        self.tiles.iter().map(|tile| &self.codes[tile.index][tile.letters.clone()]).collect()
    }

    fn wanted(&self) -> Vec<Wanted<'_>> {
        let queries = self.pass.queries.iter();
        queries
            .flat_map(|query| query.strands.iter().map(|it| Wanted { codes: &it.codes, least: query.least }))
            .collect()
    }
}

impl Work<'_> {
    pub fn each_batch<Extra: Send + Sync>(
        &self,
        passes: impl Iterator<Item = Result<Pass<Extra>>> + Send,
        mut marker: Option<&mut (dyn Marker + '_)>,
        take: impl FnMut(Batch<Extra>) -> Result<()>,
    ) -> Result<()> {
        let encoded =
            || self.targets.sequences().map(|found| found.map(|(at, it)| (at, self.alphabet.encode(&it.letters))));
        overlap(
            |hand| {
                for pass in passes {
                    let (pass, mut left) = (Arc::new(pass?), self.targets.count);
                    let batches = self.grouping(0).batch_size().batches(encoded(), |(_, codes)| codes.len());
                    for (number, targets) in batches.enumerate() {
                        let mut batch = self.batch(&pass, number, targets?);
                        left -= batch.codes.len();
                        batch.ends_pass = left == 0;
                        if let Some(marker) = &mut marker {
                            batch.marks = marker.mark(&batch.wanted(), &batch.tile_codes(), Some(batch.key))?;
                        }
                        hand(batch)?;
                    }
                }
                Ok(())
            },
            take,
        )
    }

    fn batch<Extra>(&self, pass: &Arc<Pass<Extra>>, number: usize, targets: Vec<(Offset, Vec<u8>)>) -> Batch<Extra> {
        let cut = |(index, &(target, ref codes)): (usize, &(Offset, Vec<u8>))| {
            tiles(codes.len(), pass.overlap.unwrap_or(codes.len())).map(move |letters| Tile { target, letters, index })
        };
        let (tiles, overlap): (Vec<_>, _) =
            (targets.iter().enumerate().flat_map(cut).collect(), pass.overlap.unwrap_or(0));
        let columns: usize = pass.queries.iter().map(|query| query.sequence.length * self.strands.len()).sum();
        self.observer.expect(columns as u64 * ((tiles.len() - targets.len()) * overlap) as u64);
        Batch {
            pass: pass.clone(),
            tiles,
            ends_pass: false,
            codes: targets.into_iter().map(|(_, codes)| codes).collect(),
            key: BufferKey { whole: self.targets.key, part: [number, overlap] },
            marks: vec![None; pass.queries.len() * self.strands.len()],
        }
    }

    /// Gives `take` each query's place in its group, and the hits of its strands. The host scores the pairs that were
    /// marked, and `engine` all those of a query that has no marks.
    pub fn score<Extra>(
        &self,
        batch: &Batch<Extra>,
        engine: &mut dyn SwEngine,
        mut take: impl FnMut(usize, &[Hits]) -> Result<()>,
    ) -> Result<()> {
        let (wanted, tiles, strands) = (batch.wanted(), batch.tile_codes(), self.strands.len());
        let at_once = match self.design.core {
            SwCore::Scan(_) => wanted.len(),
            SwCore::Filter(_) => MOST_HITS / tiles.len(),
        };
        let at_once = at_once.max(1).next_multiple_of(strands);
        for (number, (wanted, marks)) in wanted.chunks(at_once).zip(batch.marks.chunks(at_once)).enumerate() {
            let unmarked: Vec<_> =
                wanted.iter().zip(marks).filter(|(_, it)| it.is_none()).map(|(it, _)| it.codes).collect();
            let mut scanned = self.scan(engine, &unmarked, &tiles, Some(batch.key))?.into_iter();
            let scored = wanted.par_iter().zip(marks).map(|(wanted, marks)| {
                marks.as_ref().map(|marked| self.score_marked(wanted.codes, marked, &tiles)).transpose()
            });
            let mut hits = scored.collect::<Result<Vec<_>>>()?.into_iter().zip(wanted).map(|(scored, wanted)| {
                let all = scored.unwrap_or_else(|| scanned.next().into_iter().flatten().enumerate().collect());
                all.into_iter().filter(|(_, hit)| hit.score >= wanted.least).collect::<Hits>()
            });
            for query in 0..wanted.len() / strands {
                take(number * at_once / strands + query, &hits.by_ref().take(strands).collect::<Vec<_>>())?;
            }
        }
        Ok(())
    }

    /// The marker has reported their cells.
    fn score_marked(&self, query: &[u8], marked: &[u32], tiles: &[&[u8]]) -> Result<Hits> {
        let host = &mut self.quiet_host();
        let marked = marked.iter().map(|&tile| tile as usize);
        let hits = self.scan(host, &[query], &marked.clone().map(|tile| tiles[tile]).collect::<Vec<_>>(), None)?;
        Ok(marked.zip(hits.into_iter().flatten()).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_span_lies_whole_in_a_tile() {
        for (length, overlap) in (0..200).flat_map(|length| (1..5).map(move |overlap| (length, overlap))) {
            for start in 0..length {
                let end = length.min(start + overlap);
                assert!(
                    tiles(length, overlap).any(|tile| tile.start <= start && end <= tile.end && tile.end <= length)
                );
            }
        }
    }
}
