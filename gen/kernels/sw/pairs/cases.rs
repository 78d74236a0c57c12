//! The jobs that check a design: its boundaries, and seeded ones of any size.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::PairsDesign;
use super::buffers::{Lists, most_record_words, usual_record_words};
use super::cost::work::{BATCH_PAIRS, even_pairs};
use super::expected::record;
use super::registers::{
    BAD_LETTER, BAD_PAIR, BAD_SIZES, LIST_BYTES, LISTS, PAIR_TOO_LONG, RECORD_WORDS, RESULT_BYTES, RESULTS,
    TOO_MANY_PAIRS,
};
use super::shape::{FEWEST_RECORD_WORDS, QUEUED, SEGMENT_PES, Shape};
use crate::contract::job::{Buffer, Case, Expected};
use crate::kernels::sw::SwSize;
use crate::kernels::sw::path::Pair;
use crate::kernels::sw::random::{mutated, sequence};

/// A query, a target, and whether they are a tile.
type OwnedPair = (Vec<u8>, Vec<u8>, bool);

/// A size's jobs are all made, with their answers, before the first one runs.
const MOST_HELD_LETTERS: u64 = 1 << 30;

/// Reads from the middle of their targets, each with a substitution, and every other one with a deletion.
pub fn sized(design: &PairsDesign, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
    let [count, columns, rows] = even_pairs(design, size)?;
    ensure!(
        count * (columns + rows + 64) < MOST_HELD_LETTERS,
        "the sequences and records of this size take over a GiB, too much to check; use `estimate`"
    );
    let (random, columns, rows) = (&mut Rng::with_seed(seed), columns as usize, rows as usize);
    let letters = design.scoring.letters().min(4) as u8;
    let pair = |index: u64| {
        let mut source = sequence(columns.max(rows) + 1, letters, random);
        let target = source[..rows].to_vec();
        source.remove(if index.is_multiple_of(2) { source.len() / 2 } else { source.len() - 1 });
        let mut query = source[rows.saturating_sub(columns) / 2..][..columns].to_vec();
        query[columns / 4] = random.u8(..letters);
        (query, target, false)
    };
    let pairs: Vec<_> = (0..count).map(pair).collect();
    let job = |(number, pairs)| case(design, &format!("job {number}"), pairs, usual_record_words(columns, false));
    Ok((1..).zip(pairs.chunks(BATCH_PAIRS)).map(job).collect())
}

pub fn suite(design: &PairsDesign, seed: u64) -> Vec<Case> {
    let mut maker = Maker { design, random: Rng::with_seed(seed) };
    [maker.lengths(), maker.scores(), maker.records(), maker.broken_lists(), maker.bad_sizes()]
        .into_iter()
        .flatten()
        .collect()
}

fn case(design: &PairsDesign, name: &str, pairs: &[OwnedPair], record_words: usize) -> Case {
    let pairs = &Vec::from_iter(pairs.iter().map(|(query, target, is_tile)| Pair { query, target, is_tile: *is_tile }));
    let lists = Lists::new(design, pairs, record_words);
    let (job, places) = (lists.job(), Vec::from_iter((0..pairs.len()).map(|index| lists.record(index))));
    let mut bytes = vec![0; job.scalar(RESULT_BYTES) as usize * design.arrays as usize];
    for (pair, place) in pairs.iter().zip(&places) {
        let words = record(&design.scoring, design.mode, pair).into_iter().flat_map(u16::to_le_bytes);
        bytes[place.clone()].iter_mut().zip(words).for_each(|(byte, golden)| *byte = golden);
    }
    let explain = Box::new(move |bit: usize, golden: &[u8], found: &[u8]| {
        let Some(pair) = places.iter().position(|place| place.contains(&(bit / 8))) else {
            return format!("byte {} of the results is in no record, and should be 0", bit / 8);
        };
        let word = (bit / 8 - places[pair].start) / 2;
        let field = ["the score", "the score's high word", "the query's end", "the target's end"].get(word);
        let [golden, found] = [golden, found].map(|all| u16::from_le_bytes(all.as_chunks().0[bit / 16]));
        format!("pair {pair}: word {word}, {}, is {found:#x} and should be {golden:#x}", field.unwrap_or(&"a run"))
    });
    let outputs = vec![Expected { argument: RESULTS.to_owned(), bytes, mask: None, explain }];
    Case { name: name.to_owned(), job, errors: Vec::new(), outputs }
}

struct Maker<'a> {
    design: &'a PairsDesign,
    random: Rng,
}

impl Maker<'_> {
    /// The longest query and target.
    fn most(&self) -> [usize; 2] {
        [self.design.pes, self.design.max_target].map(|most| most as usize)
    }

    /// At the limits, around a segment's end, and more at once than the rings and the queues hold.
    fn lengths(&mut self) -> Vec<Case> {
        let ([pes, longest], arrays, segment) = (self.most(), self.design.arrays as usize, SEGMENT_PES as usize);
        let half_ring = Shape::of(self.design).ring as usize / 2 - segment;
        let limits = [[1, 1], [pes, 1], [1, longest], [pes, longest], [pes - 1, longest - 1], [1, 1]];
        let segments = (0..16).map(|at| [segment - 1 + at % 4, segment - 2 + at / 4]).collect();
        let halves = [0, 0, 0, 1, 0, 1, 1].repeat(arrays).into_iter().map(|more| [pes, half_ring + more]).collect();
        let mut drawn = |count: usize, most: [usize; 2]| {
            Vec::from_iter((0..count * arrays).map(|_| most.map(|most| self.random.usize(1..=most))))
        };
        let whole = most_record_words(pes);
        let kinds = [
            ("no pairs", Vec::new(), whole),
            ("one pair", vec![[pes, pes]], whole),
            ("the shortest and longest pairs", limits.to_vec(), whole),
            ("lengths around a segment's", segments, whole),
            ("pairs that fill half a ring", halves, whole),
            ("mixed lengths", drawn(16, [pes, 2 * pes + segment]), whole),
            ("more tiny pairs than the queues hold", drawn(5 * QUEUED as usize, [2, 2]), 16),
            ("more steps than their queue holds", drawn(8, [pes, longest]), whole),
        ];
        let of_kind = |(name, lengths, words)| case(self.design, name, &self.pairs(lengths, u8::MAX), words);
        kinds.into_iter().map(of_kind).collect()
    }

    /// The highest and lowest scores, long gaps, and the many ties of few letters.
    fn scores(&mut self) -> Vec<Case> {
        let ([pes, longest], scoring) = (self.most(), &self.design.scoring);
        let codes = || 0..scoring.letters() as u8;
        let mut extremes: Vec<_> = codes().flat_map(|query| codes().map(move |target| (query, target))).collect();
        let every = extremes.iter().map(|&(query, target)| (vec![query], vec![target], false)).collect();
        extremes.sort_by_key(|&(query, target)| scoring.score(query, target));
        let uniform = |(query, target), rows: usize| (vec![query; pes], vec![target; rows.min(longest)], false);
        let ends = [extremes[0], extremes[extremes.len() - 1]];
        let extreme = ends.into_iter().flat_map(|it| [uniform(it, pes), uniform(it, longest)]).collect();
        let gapped = |index: usize| {
            let whole = sequence(2 * pes, scoring.letters().min(4) as u8, &mut self.random);
            let (gap, kept) =
                (self.random.usize(1..=pes.div_ceil(4)), if index.is_multiple_of(2) { pes } else { pes * 3 / 4 });
            let (mut short, mut long) = ([&whole[..kept / 2], &whole[kept / 2 + gap..kept + gap]].concat(), whole);
            long.truncate(kept + gap);
            if index % 2 == 1 {
                std::mem::swap(&mut short, &mut long);
            }
            short.resize(short.len().clamp(1, pes), 0);
            long.resize(long.len().clamp(1, longest), 0);
            (short, long, index.is_multiple_of(3))
        };
        let gapped = (0..12).map(gapped).collect();
        let whole = most_record_words(pes);
        let kinds: [(_, Vec<_>, _); 4] = [
            ("every two letters", every, most_record_words(1)),
            ("the highest and lowest scores", extreme, whole),
            ("long gaps", gapped, whole),
            ("ties", self.pairs(vec![[pes, pes + 3]; 12], 2), whole),
        ];
        kinds.into_iter().map(|(name, pairs, words)| case(self.design, name, &pairs, words)).collect()
    }

    /// Records that cut paths short, and that take far longer than their pairs.
    fn records(&mut self) -> Vec<Case> {
        let [pes, _] = self.most();
        let sizes = [(FEWEST_RECORD_WORDS, 8), (FEWEST_RECORD_WORDS + 2, 8), (257, 24), (0x8000 + 3, 1)];
        let sizes = &sizes[..sizes.len() - usize::from(pes > 4 * SEGMENT_PES as usize)];
        let of_size = |&(words, count): &(usize, usize)| {
            case(
                self.design,
                &format!("records of {words} words"),
                &self.pairs(vec![[pes, pes]; count], u8::MAX),
                words,
            )
        };
        sizes.iter().map(of_size).collect()
    }

    /// The last array's list holds a good pair, the fault, and where that allows it a good pair again.
    fn broken_lists(&mut self) -> Vec<Case> {
        let ([pes, longest], shape) = (self.most(), Shape::of(self.design));
        let (none, letters) = ((1 << shape.field_bits) - 1, self.design.scoring.letters() as u16);
        let (end, step) = ([none, none], [0, 0]);
        let rest = [vec![end], vec![step; 2], vec![end]].concat();
        let mut faults = vec![
            ("an empty query".to_owned(), BAD_PAIR, vec![[none, 0]]),
            ("an empty target".to_owned(), BAD_PAIR, vec![[0, none]]),
            ("a query too long".to_owned(), PAIR_TOO_LONG, [vec![step], vec![[0, none]; pes]].concat()),
            ("a target too long".to_owned(), PAIR_TOO_LONG, [vec![step], vec![[none, 0]; 3 * longest + 64]].concat()),
        ];
        if pes > 1 && longest > 1 {
            faults.push(("a query that goes on".to_owned(), BAD_PAIR, vec![step, [none, 0], [0, none]]));
            faults.push(("a target that goes on".to_owned(), BAD_PAIR, vec![step, [0, none], [none, 0]]));
        }
        for code in [letters, none / 2 + 1, none - 1] {
            faults.push((format!("the query letter {code}"), BAD_LETTER, vec![[code, 0]]));
            faults.push((format!("the target letter {code}"), BAD_LETTER, vec![[0, code]]));
        }
        let broken = |name: &str, error: &str, steps: &[[u16; 2]]| {
            let bytes = |&[query, target]: &[u16; 2]| (query << shape.field_bits | target).to_le_bytes();
            let list: Vec<_> = steps.iter().flat_map(|step| bytes(step).into_iter().take(shape.step_bytes())).collect();
            let list_bytes = list.len().next_multiple_of(64);
            let lists = [vec![0xff; list_bytes * self.design.arrays as usize - list.len()], list].concat();
            let mut case = self.refusal(name, error, LIST_BYTES, list_bytes as u32);
            case.job.buffers.retain(|(buffer, _)| buffer != LISTS);
            case.job.buffers.push((LISTS.to_owned(), Buffer::Input(lists)));
            case.job.unlucky_cycles += list_bytes as u64;
            case
        };
        let rest = if pes > 1 && longest > 1 { &rest[..] } else { &rest[..1] };
        let mut cases: Vec<_> = faults
            .iter()
            .map(|(name, error, fault)| broken(name, error, &[&[step, end], &fault[..], rest].concat()))
            .collect();
        cases.push(broken("a list without its last end mark", BAD_PAIR, &[step, end, step]));
        cases.push(broken("a pair more than the results hold", TOO_MANY_PAIRS, &[step, end].repeat(5)));
        cases.push(broken("far more pairs than the results hold", TOO_MANY_PAIRS, &[step, end].repeat(100)));
        cases
    }

    fn bad_sizes(&self) -> Vec<Case> {
        let sizes = [(LIST_BYTES, 1), (LIST_BYTES, 32), (RESULT_BYTES, 32), (RESULT_BYTES, 65), (RECORD_WORDS, 4)];
        let refused =
            sizes.map(|(scalar, value)| self.refusal(&format!("{scalar} of {value}"), BAD_SIZES, scalar, value));
        refused.into_iter().chain([self.refusal("no room for results", TOO_MANY_PAIRS, RESULT_BYTES, 0)]).collect()
    }

    /// A job with room for four records in each array, and one scalar changed.
    fn refusal(&self, name: &str, error: &str, scalar: &str, value: u32) -> Case {
        let mut job = case(self.design, name, &[(vec![0], vec![0], false)], 8).job;
        job.set_scalar(scalar, value);
        Case { name: name.to_owned(), job, errors: vec![error.to_owned()], outputs: Vec::new() }
    }

    /// Of these lengths, as far as the design takes them. Most are related, and some are tiles.
    fn pairs(&mut self, lengths: Vec<[usize; 2]>, letters: u8) -> Vec<OwnedPair> {
        let (most, letters, random) = (self.most(), letters.min(self.design.scoring.letters() as u8), &mut self.random);
        let pair = |lengths: [usize; 2]| {
            let [columns, rows] = [0, 1].map(|side| lengths[side].clamp(1, most[side]));
            let (query, mut target) = (sequence(columns, letters, random), sequence(rows, letters, random));
            let is_tile = random.u8(..4) == 0;
            let relative = if random.u8(..5) > 0 { mutated(&query, letters, random) } else { Vec::new() };
            let room = rows.saturating_sub(relative.len());
            let start = if is_tile { room } else { [0, room, random.usize(..=room)][random.usize(..3)] };
            target[start..].iter_mut().zip(relative).for_each(|(letter, related)| *letter = related);
            (query, target, is_tile)
        };
        lengths.into_iter().map(pair).collect()
    }
}
