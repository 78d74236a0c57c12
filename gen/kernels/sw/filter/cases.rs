//! The jobs that check a design: its boundaries, and seeded ones of any size.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::buffers::Batch;
use super::chain::{Segment, segments_for};
use super::cost::work::EvenJob;
use super::registers::{BAD_LETTER, MARKS, TARGET_BYTES, TARGET_COUNT, TARGETS, WRONG_TARGET_COUNT};
use super::shape::{SECTION_SEGMENTS, SEGMENT_PES, SETTINGS_LINE, Shape};
use super::{FilterDesign, expected};
use crate::contract::job::{Buffer, Case, Expected};
use crate::kernels::sw::SwSize;
use crate::kernels::sw::random::{mutated, sequence};
use crate::kernels::sw::scoring::{Preset, Scoring, ScoringOptions};

type Codes = Vec<u8>;

const PAGE_BYTES: usize = 4096;
/// A size's jobs are all made, with their answers, before the first one runs.
const MOST_HELD_BYTES: u64 = 1 << 32;
/// The codes that a target may have.
const CODES: u8 = SETTINGS_LINE as u8;
const AMINO_ACIDS: u8 = 20;

/// Proteins under BLOSUM62, marked from the highest threshold on. Every other target is a relative of some query.
pub fn sized(design: &FilterDesign, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
    let EvenJob { query_length, queries, target_length, targets, in_chain } = EvenJob::new(design, size)?;
    let job_bytes = (target_length + 1 + Shape::of(design).mark_bytes() as u64).saturating_mul(targets);
    ensure!(
        job_bytes.saturating_add(u64::from(32 * design.pes)).saturating_mul(queries.div_ceil(in_chain))
            < MOST_HELD_BYTES,
        "the sequences and marks of this size take over {} GiB, too much to check; use `estimate`",
        MOST_HELD_BYTES >> 30
    );
    let scoring = &Scoring::new(&ScoringOptions { preset: Some(Preset::Protein), ..Default::default() })?;
    let (narrow, random) = (design.narrow(scoring), &mut Rng::with_seed(seed));
    let queries: Vec<_> = (0..queries).map(|_| sequence(query_length as usize, AMINO_ACIDS, random)).collect();
    let target = |index| {
        let mut target = sequence(target_length as usize, AMINO_ACIDS, random);
        if index % 2 == 0 {
            let relative = mutated(&queries[random.usize(..queries.len())], AMINO_ACIDS, random);
            target.iter_mut().zip(relative).for_each(|(letter, related)| *letter = related);
        }
        target
    };
    let targets: Vec<_> = (0..targets).map(target).collect();
    let job = |(number, queries): (u64, &[Codes])| {
        let chain: Vec<_> = queries.iter().flat_map(|query| narrow.segments(query, i32::MAX)).collect();
        case(design, &format!("job {number}"), &chain, &targets, queries.len() as u64 * query_length)
    };
    Ok((1..).zip(queries.chunks(in_chain as usize)).map(job).collect())
}

pub fn suite(design: &FilterDesign, seed: u64) -> Vec<Case> {
    let mut maker = Maker { design, random: Rng::with_seed(seed) };
    [maker.scores(), maker.lengths(), maker.impossible()].into_iter().flatten().collect()
}

fn case(design: &FilterDesign, name: &str, chain: &[Segment], targets: &[Codes], query_letters: u64) -> Case {
    let (shape, targets) = (Shape::of(design), &Vec::from_iter(targets.iter().map(Vec::as_slice)));
    let (job, target_bits) = (Batch { chain, targets, query_letters }.job(design), 8 * shape.mark_bytes());
    let mut bytes = vec![0; targets.len() * shape.mark_bytes()];
    for (marks, target) in bytes.chunks_mut(shape.mark_bytes()).zip(targets) {
        for (segment, is_marked) in expected::marks(chain, target).into_iter().enumerate() {
            marks[segment / 8] |= u8::from(is_marked) << (segment % 8);
        }
    }
    let explain = Box::new(move |bit: usize, golden: &[u8], _: &[u8]| {
        let wrong = if golden[bit / 8] >> (bit % 8) & 1 == 1 { "did not mark" } else { "wrongly marked" };
        format!("segment {} {wrong} target {}", bit % target_bits, bit / target_bits)
    });
    let outputs = vec![Expected { argument: MARKS.to_owned(), bytes, mask: None, explain }];
    Case { name: name.to_owned(), job, errors: Vec::new(), outputs }
}

struct Maker<'a> {
    design: &'a FilterDesign,
    random: Rng,
}

/// The ranges that a chain's costs are drawn from.
#[derive(Clone, Copy)]
struct Costs {
    least_pair: i8,
    most_pair: i8,
    most_open: u8,
    most_extend: u8,
}

impl Maker<'_> {
    const USUAL: Costs = Costs { least_pair: -8, most_pair: 12, most_open: 12, most_extend: 3 };

    /// Marks that turn on a single point, under mild costs, under free gaps, and under the widest that a PE holds.
    fn scores(&mut self) -> Vec<Case> {
        let highest = self.design.highest_score() as u8;
        let steep = Costs { least_pair: -32, most_pair: 31, ..Self::USUAL };
        let kinds = [
            ("usual costs", Self::USUAL),
            ("free gaps", Costs { least_pair: -3, most_open: 0, most_extend: 0, ..steep }),
            ("steep costs", steep),
            ("dear openings", Costs { most_open: highest, ..steep }),
            ("dear gaps", Costs { most_open: 1, most_extend: highest, ..steep }),
        ];
        let mut cases = Vec::new();
        for (name, costs) in kinds {
            for (layout, longest) in [("short queries", 3), ("long queries", usize::MAX)] {
                let (chain, query) = self.chain(costs, longest);
                let targets: Vec<_> = (0..100).map(|_| self.relative(&query)).collect();
                cases.push(self.case(&format!("{name}, {layout}"), &chain, &targets));
            }
        }
        cases
    }

    /// Targets on either side of a beat and a page, and of the pause between ends. More than the queues hold.
    fn lengths(&mut self) -> Vec<Case> {
        let (beat, pause) = (self.design.axi_width.bits() as usize / 8, SECTION_SEGMENTS as usize);
        let (chain, query) = self.chain(Self::USUAL, 2);
        let mut cases = vec![self.case("no targets", &chain, &[])];
        for bytes in [1, 2, beat - 1, beat, beat + 1, PAGE_BYTES - 1, PAGE_BYTES, PAGE_BYTES + 1] {
            // Only its last letters are like the query's.
            let mut target = [vec![CODES - 1; bytes], self.relative(&query)].concat();
            let target = target.split_off(target.len() + 1 - bytes);
            cases.push(self.case(&format!("a target of {bytes} bytes"), &chain, &[target]));
        }
        for (name, count, longest) in [
            ("targets about as long as the pause", 100, pause + 2),
            ("more targets than a queue holds", 3 * Shape::of(self.design).queue_targets() + 2000, 6),
        ] {
            let short = |_| self.relative(&query).into_iter().take(self.random.usize(..=longest)).collect();
            let targets: Vec<_> = (0..count).map(short).collect();
            cases.push(self.case(name, &chain, &targets));
        }
        cases
    }

    fn impossible(&mut self) -> Vec<Case> {
        let (chain, _) = self.chain(Self::USUAL, 2);
        let spoilt = |name: &str, error: &str, targets: &[u8], count| {
            let mut job = self.case(name, &chain, &vec![Vec::new(); count]).job;
            job.buffers.retain(|(buffer, _)| buffer != TARGETS);
            job.buffers.push((TARGETS.to_owned(), Buffer::Input(targets.to_vec())));
            job.set_scalar(TARGET_BYTES, targets.len() as u32);
            Case { name: name.to_owned(), job, errors: vec![error.to_owned()], outputs: Vec::new() }
        };
        let mut cases = vec![
            spoilt("one end too many", WRONG_TARGET_COUNT, &[1, 0xff, 2, 0xff], 1),
            spoilt("ends where none should be", WRONG_TARGET_COUNT, &[0xff; 40], 0),
            spoilt("too few ends", WRONG_TARGET_COUNT, &[1, 2, 3, 0xff], 3),
            spoilt("a letter after the last end", WRONG_TARGET_COUNT, &[1, 0xff, 2], 1),
            spoilt("more targets than bytes", WRONG_TARGET_COUNT, &[0xff], 1),
        ];
        cases.last_mut().into_iter().for_each(|refused| refused.job.set_scalar(TARGET_COUNT, u32::MAX));
        let bad = [CODES, 0x20, 0x40, 0x7f, 0x80, 0xfe];
        cases.extend(bad.map(|byte| spoilt(&format!("the letter {byte:#x}"), BAD_LETTER, &[0, byte, 0xff], 1)));
        cases
    }

    fn case(&self, name: &str, chain: &[Segment], targets: &[Codes]) -> Case {
        case(self.design, name, chain, targets, self.design.pes.into())
    }

    /// Every segment has its own settings, and every PE one code that earns. Those codes come with the chain.
    fn chain(&mut self, costs: Costs, longest_query: usize) -> (Vec<Segment>, Codes) {
        let (random, highest) = (&mut self.random, self.design.highest_score() as u8);
        let query = sequence(self.design.pes as usize, CODES - 1, random);
        let mut left = 0;
        let segment = |letters: &[u8]| {
            let mut cost = |code, pe: usize| match usize::from(letters[pe]) == code {
                true => random.i8(costs.least_pair..0),
                false => random.i8(0..=costs.most_pair),
            };
            let lines = std::array::from_fn(|code| std::array::from_fn(|pe| cost(code, pe)));
            let starts_query = left == 0;
            left =
                if starts_query { random.usize(..longest_query.min(segments_for(query.len()) + 1)) } else { left - 1 };
            let limit = [random.u8(..=highest), random.u8(highest / 2..=highest), highest][random.usize(..3)];
            let [open, extend] = [costs.most_open, costs.most_extend].map(|most| random.u8(..=most));
            Segment { costs: lines, open, extend, limit, starts_query }
        };
        (query.chunks(SEGMENT_PES as usize).map(segment).collect(), query)
    }

    /// A changed copy of some of the query, often across a segment's end.
    fn relative(&mut self, query: &[u8]) -> Codes {
        let longest = 8 << self.random.usize(..4);
        let start = self.random.usize(..query.len());
        mutated(&query[start..query.len().min(start + self.random.usize(1..longest))], CODES, &mut self.random)
    }
}
