//! Pairs into a job's lists, and paths out of its records.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use anyhow::Result;

use super::PairsDesign;
use super::cost::work::{TURN_CYCLES, WALK_CYCLES};
use super::registers::{LIST_BYTES, LISTS, RECORD_WORDS, RESULT_BYTES, RESULTS};
use super::shape::{FEWEST_RECORD_WORDS, HEADER_WORDS, Shape};
use crate::contract::interface::BUFFER_ALIGNMENT;
use crate::contract::job::{Buffer, Job, Outcome};
use crate::kernels::sw::golden::{DIAGONAL, Hit, LEFT, UP};
use crate::kernels::sw::path::{Pair, Path};
use crate::kernels::sw::traceback::Step;
use crate::support::errors::HardwareFault;

/// Each byte of a step without letters, which ends a pair.
const NOTHING: u8 = 0xff;
const LENGTH_BITS: u32 = 14;

/// The words of a record that few paths outgrow, where queries are up to this long. Tiles come from noisy reads.
pub fn usual_record_words(query: usize, has_tiles: bool) -> usize {
    (16 + query / if has_tiles { 4 } else { 12 }).min(most_record_words(query))
}

/// The words of a record that no path outgrows: each letter of the query as a run, with a deletion on either side.
pub fn most_record_words(query: usize) -> usize {
    FEWEST_RECORD_WORDS + 2 * query + 1
}

/// One run's pairs, which the design takes, as they are dealt to its arrays.
pub struct Lists<'a> {
    design: &'a PairsDesign,
    pairs: &'a [Pair<'a>],
    record_words: usize,
    /// For each pair.
    places: Vec<Place>,
    /// Of the longest list.
    steps: usize,
    /// Of each array's two buffers.
    list_bytes: usize,
    result_bytes: usize,
}

/// A place in an array's list, by what comes before it. Places are ordered by their steps, and then by their array.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    steps: u32,
    array: u32,
    pairs: u32,
}

impl<'a> Lists<'a> {
    /// Each pair goes to the list that is shortest so far.
    pub fn new(design: &'a PairsDesign, pairs: &'a [Pair<'a>], record_words: usize) -> Self {
        let mut ends: BinaryHeap<_> =
            (0..design.arrays).map(|array| Reverse(Place { steps: 0, array, pairs: 0 })).collect();
        let place = |pair: &Pair| {
            let mut shortest = ends.peek_mut()?;
            let place = shortest.0;
            shortest.0.steps += pair.query.len().max(pair.target.len()) as u32 + 1;
            shortest.0.pairs += 1;
            Some(place)
        };
        let places = pairs.iter().filter_map(place).collect();
        let steps = ends.iter().map(|end| end.0.steps as usize).fold(0, usize::max);
        let count = ends.iter().map(|end| end.0.pairs as usize).fold(0, usize::max);
        let result_bytes = (2 * record_words * count).next_multiple_of(BUFFER_ALIGNMENT);
        let list_bytes = (steps * Shape::of(design).step_bytes()).next_multiple_of(BUFFER_ALIGNMENT);
        Self { design, pairs, record_words, places, steps, list_bytes, result_bytes }
    }

    /// Of all the job's buffers.
    pub fn bytes(&self) -> u64 {
        (self.list_bytes + self.result_bytes) as u64 * u64::from(self.design.arrays)
    }

    pub fn job(&self) -> Job {
        let (step_bytes, arrays) = (Shape::of(self.design).step_bytes(), self.design.arrays as usize);
        let list_bytes = self.list_bytes;
        let mut lists = vec![NOTHING; arrays * list_bytes];
        for (pair, place) in self.pairs.iter().zip(&self.places) {
            let list = &mut lists[place.array as usize * list_bytes + place.steps as usize * step_bytes..];
            if step_bytes == 1 {
                pack_bases(pair, list)
            } else {
                pack_letters(pair, list)
            }
            // The step after a pair is its end mark. A tile's is one less.
            list[pair.query.len().max(pair.target.len()) * step_bytes] -= u8::from(pair.is_tile);
        }
        let buffers = [(LISTS, Buffer::Input(lists)), (RESULTS, Buffer::Output(arrays * self.result_bytes))];
        let scalars = [(LIST_BYTES, list_bytes), (RESULT_BYTES, self.result_bytes), (RECORD_WORDS, self.record_words)];
        let (steps, words, pes) = (self.steps as u64, self.result_bytes as u64 / 2, u64::from(self.design.pes));
        Job {
            buffers: buffers.map(|(name, buffer)| (name.to_owned(), buffer)).into(),
            scalars: scalars.map(|(name, value)| (name.to_owned(), value as u32)).into(),
            lasting: Vec::new(),
            updates: self.pairs.iter().map(Pair::cells).sum(),
            ideal_cycles: steps.max(words) + 3 * pes,
            // A turn at every step, and rings that hold one pair at a time.
            unlucky_cycles: 2 * steps * (1 + TURN_CYCLES) + words / self.record_words as u64 * (pes + 4 * WALK_CYCLES),
        }
    }

    /// Where a pair's record lies among the results.
    pub fn record(&self, index: usize) -> std::ops::Range<usize> {
        let Place { array, pairs, .. } = self.places[index];
        let start = array as usize * self.result_bytes + 2 * self.record_words * pairs as usize;
        start..start + 2 * self.record_words
    }

    /// Appends each pair's path, or None where its record was too short.
    pub fn paths(&self, outcome: &Outcome, paths: &mut Vec<Option<Path>>) -> Result<()> {
        let results = outcome.output(RESULTS)?;
        let outside = || HardwareFault::new("the kernel reported a path outside its matrix");
        for (index, pair) in self.pairs.iter().enumerate() {
            let words = results[self.record(index)].as_chunks().0;
            let is_whole = words.last() == Some(&[0; 2]);
            paths.push(if is_whole { Some(self.path(pair, words).ok_or_else(outside)?) } else { None });
        }
        Ok(())
    }

    fn path(&self, pair: &Pair, words: &[[u8; 2]]) -> Option<Path> {
        let [low, high, query_end, target_end] = std::array::from_fn(|at| u32::from(u16::from_le_bytes(words[at])));
        let (hit, corner) = (Hit { score: (high << 16 | low) as i32, query_end, target_end }, pair.corner());
        let run = |word: u16| {
            let step = match (word >> LENGTH_BITS) as u8 {
                UP => Step::Delete,
                DIAGONAL => Step::Pair,
                LEFT => Step::Insert,
                _ => return None,
            };
            Some((u32::from(word) % (1 << LENGTH_BITS), step))
        };
        let runs = words[HEADER_WORDS..].iter().map_while(|&word| run(u16::from_le_bytes(word))).collect();
        let is_inside = query_end <= corner.query_end && target_end <= corner.target_end;
        Path::walked(pair.mode(self.design.mode), if pair.is_tile { corner } else { hit }, runs).filter(|_| is_inside)
    }
}

/// Four bits for each letter, the target's lowest. `list` must be all `NOTHING` so far.
fn pack_bases(Pair { query, target, .. }: &Pair, list: &mut [u8]) {
    list.iter_mut().zip(*target).for_each(|(step, code)| *step = 0xf0 | code);
    list.iter_mut().zip(*query).for_each(|(step, code)| *step &= code << 4 | 0x0f);
}

/// A byte for each letter, the target's first.
fn pack_letters(Pair { query, target, .. }: &Pair, list: &mut [u8]) {
    let steps = list.as_chunks_mut::<2>().0;
    steps.iter_mut().zip(*target).for_each(|(step, code)| step[0] = *code);
    steps.iter_mut().zip(*query).for_each(|(step, code)| step[1] = *code);
}
