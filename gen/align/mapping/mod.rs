//! Where each read belongs: its best place, whether chance would give as much, and how sure that place is.

mod chance;
mod composition;
mod path;
mod places;

use std::ops::Range;

use anyhow::Result;

use self::chance::{Chance, Level};
use self::path::TracedPath;
use self::places::{Places, TileHit};
use super::alignment::Alignment;
use super::formats::PlaceSink;
use super::sequence::Sequence;
use super::work::{Query, Work};
use crate::engines::sw::SwEngine;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::Mode;
use crate::kernels::sw::traceback::Step;
use crate::support::overlap::{Hand, overlap};

const BEST_QUALITY: f64 = 60.0;
/// The places of a split read's other parts that are passed over in the search for a rival.
const MOST_OTHER_PARTS: usize = 2;

/// One place of a read.
pub struct ReadPlace {
    /// The target's name, and its letters in the alignment.
    pub target: Sequence,
    pub alignment: Alignment,
    /// SAM's MAPQ: the chance that the read belongs elsewhere, in decibels.
    pub quality: u8,
}

pub struct Mapping<'a> {
    pub work: &'a Work<'a>,
    pub engine: &'a mut dyn SwEngine,
    /// The most places that are reported for a read.
    pub most_places: usize,
    /// Takes the place of what chance gives in deciding whether a read is mapped.
    pub min_score: Option<i32>,
}

/// A hit that has been traced back.
struct Traced {
    placement: ReadPlace,
    /// The target's letters that it covers, from 0.
    letters: Range<usize>,
    best_stretch: i32,
    best_shifted: Option<i32>,
}

impl Mapping<'_> {
    /// Reports every read in input order.
    pub fn run(mut self, sink: &mut dyn PlaceSink) -> Result<()> {
        let mut chance = Chance::new(self.work)?;
        // One place more gives the quality.
        let wanted = self.most_places.saturating_add(1 + MOST_OTHER_PARTS);
        let place_all = |hand: Hand<(Sequence, Vec<ReadPlace>)>| {
            for group in self.work.groups(Places::capacity(wanted)) {
                let group = group?;
                for (places, read) in self.scan(&group, wanted)?.into_iter().zip(group) {
                    let level = chance.level(&read)?;
                    let placed = self.place(&read, places, level)?;
                    hand((read.sequence, placed))?;
                }
            }
            Ok(())
        };
        overlap(place_all, |(read, places)| sink.read(&read, &places))
    }

    /// One pass over the targets for a group of reads.
    fn scan(&mut self, group: &[Query], wanted: usize) -> Result<Vec<Places>> {
        let (work, strands) = (self.work, || group.iter().flat_map(|read| &read.strands));
        let queries: Vec<&[u8]> = strands().map(|strand| &strand.codes[..]).collect();
        let spans = strands().map(|strand| strand.ceiling.longest_span(work.design.mode, work.targets.longest.length));
        // In coarse steps, so that most groups have the same tiles, and those stay on the device.
        let overlap = spans.max().unwrap_or(0).next_power_of_two();
        let mut places: Vec<_> = group.iter().map(|_| Places::new(wanted)).collect();
        work.each_batch(overlap, |batch, key| {
            let (mut tiles, mut codes) = (Vec::new(), Vec::new());
            for (target, whole) in &batch {
                for tile in places::tiles(whole.len(), overlap) {
                    codes.push(&whole[tile.clone()]);
                    tiles.push((*target, tile));
                }
            }
            let repeated = (tiles.len() - batch.len()) * overlap;
            work.observer.expect(queries.iter().map(|query| query.len() as u64 * repeated as u64).sum());
            for (index, hits) in work.scan(self.engine, &queries, &codes, Some(key))?.into_iter().enumerate() {
                let (places, strand) = (&mut places[index / work.strands.len()], index % work.strands.len());
                for ((target, letters), hit) in tiles.iter().cloned().zip(hits) {
                    places.offer(TileHit { target, letters, strand, hit });
                }
            }
            Ok(())
        })?;
        Ok(places)
    }

    fn place(&mut self, read: &Query, mut places: Places, level: Level) -> Result<Vec<ReadPlace>> {
        let Some(best) = places.best(self.work, self.engine, read)? else { return Ok(Vec::new()) };
        let Some(first) = self.trace(read, &best, level, self.min_score.is_none())? else { return Ok(Vec::new()) };
        places.mask(best.target, first.letters);
        let own = read_letters(&first.placement.alignment);
        let is_partial = 10 * own.len() < 9 * read.sequence.letters.len();
        let (mut placements, mut rival) = (vec![first.placement], None);
        while let Some(found) = places.best(self.work, self.engine, read)? {
            // Across a breakpoint the rest of the read lies elsewhere, which casts no doubt on this part.
            let may_be_rest = rival.is_none() && is_partial && placements.len() <= MOST_OTHER_PARTS;
            let is_wanted = may_be_rest || placements.len() < self.most_places;
            let other = if is_wanted { self.trace(read, &found, level, true)? } else { None };
            let is_apart = |other: &Traced| are_apart(&own, &read_letters(&other.placement.alignment));
            if !(may_be_rest && other.as_ref().is_some_and(is_apart)) {
                rival = rival.or(Some(found.hit.score));
            }
            let Some(other) = other else { break };
            placements.push(other.placement);
            places.mask(found.target, other.letters);
        }
        let rival = first.best_shifted.max(rival);
        let over_rival = rival.map_or(f64::INFINITY, |rival| f64::from(best.hit.score) - f64::from(rival));
        let lead = over_rival.min(f64::from(first.best_stretch) - level.typical);
        placements[0].quality = level.decibels(lead).clamp(0.0, BEST_QUALITY) as u8;
        placements.truncate(self.most_places);
        Ok(placements)
    }

    /// None if it aligns nothing, scores under `min_score`, or must beat chance and does not.
    fn trace(&mut self, read: &Query, found: &TileHit, level: Level, beats_chance: bool) -> Result<Option<Traced>> {
        let (work, score, strand) = (self.work, found.hit.score, &read.strands[found.strand]);
        let (window, mode) = (found.window(work, read), work.design.mode);
        let is_chance = |score| beats_chance && !level.is_significant(score);
        if window.is_empty()
            || self.min_score.is_some_and(|least| score < least)
            || (mode == Mode::Local && is_chance(score))
        {
            return Ok(None);
        }
        let reach = window.target.len();
        let from = window.target.start.saturating_sub(reach);
        let around = work.targets.part(found.target, from..window.target.end + reach)?;
        let (surroundings, end) = (&work.alphabet.encode(&around.letters), window.target.end - from);
        let (query, rows) = (&strand.codes[window.query], &surroundings[end - reach..end]);
        let steps = &work.trace(self.engine, query, &[rows], &[query.len()])?.concat();
        work.confirm(score, [query, rows], steps, [&read.sequence.name, &around.name])?;

        let path = TracedPath { scoring: &work.design.scoring, query, surroundings, end, steps };
        let best_stretch = path.best_stretch();
        if !steps.contains(&Step::Pair) || is_chance(best_stretch) {
            return Ok(None);
        }
        let best_shifted = path.best_shifted(mode, (2.0 * BEST_QUALITY / level.decibels(1.0)) as i32);
        let hit = Hit { target_end: end as u32, ..found.hit };
        let mut alignment =
            Alignment::traced(&work.alphabet, hit, strand.strand, &strand.letters, &around.letters, steps);
        let start = end - alignment.cigar.count("=XD");
        (alignment.target.start, alignment.target.end) = (Some(from + start + 1), Some(from + end));
        let target = Sequence { letters: around.letters[start..end].to_vec(), ..around };
        let placement = ReadPlace { target, alignment, quality: 0 };
        Ok(Some(Traced { placement, letters: from + start..from + end, best_stretch, best_shifted }))
    }
}

fn read_letters(alignment: &Alignment) -> Range<usize> {
    alignment.query.start.unwrap_or(0)..alignment.query.end.map_or(0, |end| end + 1)
}

/// They share under half of the shorter one.
fn are_apart(one: &Range<usize>, other: &Range<usize>) -> bool {
    2 * (one.start.max(other.start)..one.end.min(other.end)).len() < one.len().min(other.len())
}
