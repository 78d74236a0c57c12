//! A read's places on the reference, best first.
//!
//! The kernel gives one cell for each target, so a long target is scanned in tiles. They overlap by the most that an
//! alignment can span, so one of them holds it whole. Once a place is taken its letters are masked, and only the tiles
//! whose own hit may touch them are scanned again, on either side of the mask.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::Result;

use crate::align::store::Offset;
use crate::align::work::{Query, Work};
use crate::engines::sw::SwEngine;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::window::Window;

/// A mask can void the hits of two tiles on each of two strands.
const HITS_A_PLACE: usize = 4;

/// The best cell in some letters of a target.
#[derive(Debug, Clone)]
pub struct TileHit {
    pub target: Offset,
    pub letters: Range<usize>,
    /// An index into the read's strands.
    pub strand: usize,
    /// Its end counts from the first of those letters.
    pub hit: Hit,
}

impl TileHit {
    /// Among equal scores the earlier target wins, then the forward strand, then the earlier cell.
    fn rank(&self) -> impl Ord + use<> {
        let Hit { score, query_end, target_end } = self.hit;
        (
            score,
            Reverse((
                self.target,
                self.strand,
                self.letters.start + target_end as usize,
                query_end,
                self.letters.start,
            )),
        )
    }

    /// With the rows counted from the target's start.
    pub fn window(&self, work: &Work, read: &Query) -> Window {
        let Window { query, target } = read.strands[self.strand].ceiling.window(work.design.mode, self.hit);
        Window { query, target: self.letters.start + target.start..self.letters.start + target.end }
    }
}

pub struct Places {
    /// How many will be asked for, at most.
    wanted: usize,
    found: Vec<TileHit>,
    masks: Vec<(Offset, Range<usize>)>,
}

impl Places {
    pub fn new(wanted: usize) -> Self {
        Self { wanted, found: Vec::new(), masks: Vec::new() }
    }

    /// How many hits may wait in one.
    pub fn capacity(wanted: usize) -> usize {
        wanted.saturating_mul(2 * HITS_A_PLACE)
    }

    pub fn offer(&mut self, found: TileHit) {
        self.found.push(found);
        if self.found.len() >= Self::capacity(self.wanted) {
            self.found.select_nth_unstable_by_key(HITS_A_PLACE * self.wanted, |found| Reverse(found.rank()));
            self.found.truncate(HITS_A_PLACE * self.wanted);
        }
    }

    /// No later place may share a letter with these.
    pub fn mask(&mut self, target: Offset, letters: Range<usize>) {
        self.masks.push((target, letters));
    }

    /// The best hit beside the masks. It stays the best until it is masked.
    pub fn best(&mut self, work: &Work, engine: &mut dyn SwEngine, read: &Query) -> Result<Option<TileHit>> {
        while let Some(index) = (0..self.found.len()).max_by_key(|&index| self.found[index].rank()) {
            let found = &self.found[index];
            if self.masks_within(found.target, &found.window(work, read).target).next().is_none() {
                return Ok(Some(found.clone()));
            }
            let TileHit { target, letters, strand, .. } = self.found.swap_remove(index);
            let (rest, query) = (self.beside_masks(target, &letters), &read.strands[strand].codes[..]);
            let codes = work.alphabet.encode(&work.targets.part(target, letters.clone())?.letters);
            let parts: Vec<_> = rest.iter().map(|part| &codes[part.start - letters.start..][..part.len()]).collect();
            work.observer.expect(parts.iter().map(|part| part.len() as u64 * query.len() as u64).sum());
            let hits = work.scan(engine, &[query], &parts, None)?.concat();
            self.found.extend(rest.into_iter().zip(hits).map(|(letters, hit)| TileHit {
                target,
                letters,
                strand,
                hit,
            }));
        }
        Ok(None)
    }

    fn masks_within(&self, target: Offset, letters: &Range<usize>) -> impl Iterator<Item = &Range<usize>> {
        let overlaps = |mask: &&Range<usize>| mask.start < letters.end && letters.start < mask.end;
        self.masks.iter().filter(move |(masked, _)| *masked == target).map(|(_, mask)| mask).filter(overlaps)
    }

    fn beside_masks(&self, target: Offset, letters: &Range<usize>) -> Vec<Range<usize>> {
        let mut masks: Vec<_> = self.masks_within(target, letters).collect();
        masks.sort_by_key(|mask| mask.start);
        let starts = [letters.start].into_iter().chain(masks.iter().map(|mask| mask.end));
        let ends = masks.iter().map(|mask| mask.start).chain([letters.end]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|part| !part.is_empty()).collect()
    }
}
