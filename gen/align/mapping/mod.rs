//! Where each read belongs: its best place, whether chance would give as much, and how sure that place is.

mod chance;
mod composition;
mod path;
mod places;

use std::iter::repeat;
use std::ops::Range;

use anyhow::Result;

pub use self::chance::Chance;
use self::chance::{BEST_QUALITY, Level};
use self::path::TracedPath;
pub use self::path::best_stretch;
use self::places::{Places, TileHit};
use super::alignment::Alignment;
use super::formats::PlaceSink;
use super::passes::{Pass, Tile};
use super::run::WantedPlaces;
use super::sequence::Sequence;
use super::work::{Query, Work};
use crate::engines::sw::SwEngine;
use crate::engines::sw::marks::Marker;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::path::Path;
use crate::kernels::sw::scoring::Mode;
use crate::kernels::sw::traceback::Step;
use crate::support::overlap::{Hand, overlap};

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

impl ReadPlace {
    pub fn is_reverse(&self) -> bool {
        self.alignment.is_reverse()
    }
}

pub struct Mapping<'a> {
    pub work: &'a Work<'a>,
    pub engine: &'a mut dyn SwEngine,
    pub wanted: WantedPlaces,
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
    /// Reports every read in input order. A threshold takes the place of chance in deciding whether one is mapped.
    pub fn run(mut self, marker: Option<&mut (dyn Marker + '_)>, sink: &mut dyn PlaceSink) -> Result<()> {
        // The quality needs a rival beyond the places that are reported, and beyond the read's other parts.
        let (work, wanted) =
            (self.work, self.wanted.most.max(self.wanted.most_ties).saturating_add(1 + MOST_OTHER_PARTS));
        let (passes, mut places) = (passes(work, wanted)?, Vec::new());
        let place_all = |hand: Hand<(Sequence, Vec<ReadPlace>)>| {
            work.each_batch(passes, marker, |batch| {
                places.resize_with(batch.pass.queries.len(), || Places::new(wanted));
                work.score(&batch, self.engine, |read, strands| {
                    for (strand, &(tile, hit)) in (0..).zip(strands).flat_map(|(it, hits)| repeat(it).zip(hits)) {
                        let Tile { target, letters, .. } = &batch.tiles[tile];
                        places[read].offer(TileHit { target: *target, letters: letters.clone(), strand, hit });
                    }
                    Ok(())
                })?;
                let (Pass { queries, extra: levels, .. }, ends_pass) = (&*batch.pass.clone(), batch.ends_pass);
                drop(batch);
                let done = if ends_pass { std::mem::take(&mut places) } else { Vec::new() };
                let mut reads = done.into_iter().zip(queries).zip(levels);
                reads.try_for_each(|((places, read), &level)| {
                    hand((read.sequence.clone(), self.place(read, places, level)?))
                })
            })
        };
        overlap(place_all, |(read, places)| sink.read(&read, places))
    }

    fn place(&mut self, read: &Query, mut places: Places, level: Level) -> Result<Vec<ReadPlace>> {
        let Some(best) = places.best(self.work, self.engine, read)? else { return Ok(Vec::new()) };
        let Some(first) = self.trace(read, &best, level, !self.work.threshold.is_given())? else {
            return Ok(Vec::new());
        };
        places.mask(best.target, first.letters);
        let is_partial = 10 * read_letters(&first.placement.alignment).len() < 9 * read.sequence.letters.len();
        let (mut placements, mut rival) = (vec![first.placement], None);
        while let Some(found) = places.best(self.work, self.engine, read)? {
            // Across a breakpoint the rest of the read lies elsewhere, which casts no doubt on this part.
            let may_be_rest = rival.is_none() && is_partial && placements.len() <= MOST_OTHER_PARTS;
            let is_wanted = may_be_rest || self.wanted.keeps(placements.len(), found.hit.score == best.hit.score);
            let other = if is_wanted { self.trace(read, &found, level, true)? } else { None };
            let is_apart = |other: &Traced| are_apart(&placements[0].alignment, &other.placement.alignment);
            if !(may_be_rest && other.as_ref().is_some_and(is_apart)) {
                rival = rival.or(Some(found.hit.score));
            }
            let Some(other) = other else { break };
            placements.push(other.placement);
            places.mask(found.target, other.letters);
        }
        placements[0].quality = level.quality(best.hit.score, first.best_shifted.max(rival), first.best_stretch);
        let is_kept =
            |(earlier, it): &(usize, &ReadPlace)| self.wanted.keeps(*earlier, it.alignment.score == best.hit.score);
        placements.truncate(placements.iter().enumerate().take_while(is_kept).count());
        Ok(placements)
    }

    /// None if it aligns nothing, misses the threshold, or must beat chance and does not.
    fn trace(&mut self, read: &Query, found: &TileHit, level: Level, must_beat_chance: bool) -> Result<Option<Traced>> {
        let (work, score, strand) = (self.work, found.hit.score, &read.strands[found.strand]);
        let (window, mode) = (found.window(work, read), work.design.mode);
        let is_chance = |score| must_beat_chance && !level.is_significant(score);
        if window.is_empty() || (mode == Mode::Local && is_chance(score)) {
            return Ok(None);
        }
        let reach = window.target.len();
        let from = window.target.start.saturating_sub(reach);
        let around = work.targets.part(found.target, from..window.target.end + reach)?;
        if !work.threshold.accepts(score, read.sequence.length, around.length) {
            return Ok(None);
        }
        let (surroundings, end) = (&work.alphabet.encode(&around.letters), window.target.end - from);
        let (query, rows) = (&strand.codes[window.query], &surroundings[end - reach..end]);
        let steps = &work.trace(self.engine, query, &[rows], &[query.len()])?.concat();
        work.confirm(score, [query, rows], steps, [&read.sequence.name, &around.name])?;

        let path = TracedPath { scoring: &work.design.scoring, query, surroundings, end, steps };
        let best_stretch = best_stretch(path.earnings());
        if !steps.contains(&Step::Pair) || is_chance(best_stretch) {
            return Ok(None);
        }
        let best_shifted = path.best_shifted(mode, (2.0 * BEST_QUALITY / level.decibels(1.0)) as i32);
        let hit = Hit { target_end: end as u32, ..found.hit };
        let mut alignment = Alignment::traced(
            &work.alphabet,
            &Path::of_steps(hit, steps),
            strand.strand,
            &strand.letters,
            &around.letters,
        );
        let start = end - alignment.cigar.count("=XD");
        (alignment.target.start, alignment.target.end) = (Some(from + start + 1), Some(from + end));
        let target = Sequence { letters: around.letters[start..end].to_vec(), ..around };
        let placement = ReadPlace { target, alignment, quality: 0 };
        Ok(Some(Traced { placement, letters: from + start..from + end, best_stretch, best_shifted }))
    }
}

/// The groups of reads, with what chance gives each read.
fn passes<'a>(work: &'a Work, wanted: usize) -> Result<impl Iterator<Item = Result<Pass<Vec<Level>>>> + Send + 'a> {
    let (chance, mut least) =
        (Chance::new(&work.design.scoring, work.targets, work.strands.len())?, work.threshold.least_scores());
    // Until its level is known, a read only has to count as one that a filter takes.
    let groups = work.groups(Places::capacity(wanted), |_| 1);
    Ok(groups.map(move |group| {
        let mut queries = group?;
        let levels = queries
            .iter()
            .map(|read| chance.level(read.strands.iter().map(|it| &it.codes[..])))
            .collect::<Result<Vec<_>>>()?;
        for (read, level) in queries.iter_mut().zip(&levels) {
            // A local place that scores less than chance usually does is no rival, for chance itself is one.
            let rival = if work.design.mode == Mode::Local { level.typical as i32 } else { i32::MIN };
            read.least = if work.threshold.is_given() { rival.min(least(read.sequence.length)) } else { rival };
        }
        let strands = queries.iter().flat_map(|read| &read.strands);
        let spans = strands.map(|strand| strand.ceiling.longest_span(work.design.mode, work.targets.longest.length));
        // In coarse steps, so that most groups have the same tiles, and those stay on the device.
        let overlap = Some(spans.max().unwrap_or(0).next_power_of_two());
        Ok(Pass { queries, overlap, extra: levels })
    }))
}

fn read_letters(alignment: &Alignment) -> Range<usize> {
    alignment.query.start.unwrap_or(0)..alignment.query.end.map_or(0, |end| end + 1)
}

/// They share under half of the shorter one's letters of the read.
pub fn are_apart(one: &Alignment, other: &Alignment) -> bool {
    let [one, other] = [one, other].map(read_letters);
    2 * (one.start.max(other.start)..one.end.min(other.end)).len() < one.len().min(other.len())
}
