//! The jobs that check a design: its boundaries, and seeded ones of any size.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;

use super::buffers::Batch;
use super::expected;
use super::params::ScanDesign;
use super::registers::{
    BAD_LETTER, NO_DIRECTIONS, QUERIES, QUERY_LENGTH, QUERY_TOO_LONG, RESULT_BYTES, TARGET_BYTES, TARGET_COUNT,
    TARGETS, TARGETS_TOO_LONG, WRITE_DIRECTIONS, WRONG_TARGET_COUNT,
};
use crate::contract::job::{Buffer, Case};
use crate::kernels::sw::SwSize;
use crate::kernels::sw::random::sequence;
use crate::kernels::sw::targets::END;

type Codes = Vec<u8>;

const PAGE_BYTES: usize = 4096;
/// A case whose length follows `--max-query` is cut to about this many steps.
const MOST_STEPS: usize = 200_000;
/// The golden model keeps a byte for each cell of a size's directions.
const MOST_DIRECTION_CELLS: u64 = 1 << 31;
/// A size's jobs are all made, with their answers, before the first one runs.
const MOST_JOBS: u64 = 100_000;
const MOST_HELD_BYTES: u64 = 1 << 32;

/// A job for each batch of queries that fills the arrays, against each batch of targets that one job can take.
pub fn sized(design: &ScanDesign, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
    // Unlike `SwSize::resolve`, this allows sizes of 0: the hardware must get those right too.
    size.check_all_against_all()?;
    let query_length = size.query_length.unwrap_or(design.max_query.into());
    let target_length = size.target_length.context("a job's size needs --target-length")?;
    let (queries, targets) = (size.queries.unwrap_or(1), size.targets.unwrap_or(1));
    design.check_sizes(query_length, target_length.saturating_add(1))?;
    let (arrays, most_targets) = (u64::from(design.arrays), design.max_target_bytes() / (target_length + 1));
    let query_batches = queries.div_ceil(arrays).max(1);
    let jobs = query_batches.saturating_mul(targets.div_ceil(most_targets).max(1));
    ensure!(jobs <= MOST_JOBS, "this size takes {jobs} jobs, and at most {MOST_JOBS} are checked; use `estimate`");
    let (rows, result_bytes) = ((target_length + 1).saturating_mul(targets), RESULT_BYTES as u64);
    let bytes = targets.saturating_mul(result_bytes).saturating_add(query_length).saturating_mul(arrays);
    ensure!(
        bytes.saturating_add(rows).saturating_mul(query_batches) <= MOST_HELD_BYTES,
        "the sequences and results of this size take over {} GiB, too much to check; use `estimate`",
        MOST_HELD_BYTES >> 30
    );
    let cells = design.stripes(query_length) * u64::from(design.total_pes()) * rows * query_batches;
    ensure!(
        design.score_only || cells <= MOST_DIRECTION_CELLS,
        "the directions of {cells} cells are too many to check, above {MOST_DIRECTION_CELLS}; pass --score-only"
    );

    let mut maker = Maker::new(design, seed);
    let queries: Vec<_> = (0..queries).map(|_| maker.random(query_length as usize)).collect();
    let targets: Vec<_> = (0..targets).map(|_| maker.related(&queries, target_length as usize)).collect();
    let mut cases = Vec::new();
    for targets in batches(&targets, most_targets) {
        for queries in batches(&queries, arrays) {
            cases.push(maker.case(&format!("job {} of {jobs}", cases.len() + 1), queries, targets, true)?);
        }
    }
    Ok(cases)
}

/// No sequences still make one batch.
fn batches(sequences: &[Codes], most: u64) -> impl Iterator<Item = &[Codes]> {
    sequences.chunks(most as usize).chain(sequences.is_empty().then_some(sequences))
}

pub fn suite(design: &ScanDesign, seed: u64) -> Result<Vec<Case>> {
    let mut maker = Maker::new(design, seed);
    let mut cases = maker.lengths()?;
    cases.extend(maker.extremes()?);
    cases.extend(maker.impossible()?);
    Ok(cases)
}

struct Maker<'a> {
    design: &'a ScanDesign,
    random: Rng,
}

impl<'a> Maker<'a> {
    fn new(design: &'a ScanDesign, seed: u64) -> Self {
        Self { design, random: Rng::with_seed(seed) }
    }

    /// Queries on either side of a stripe and a beat, and targets on either side of a beat and a page.
    fn lengths(&mut self) -> Result<Vec<Case>> {
        let (pes, beat) = (self.design.pes as usize, self.design.axi_width.bits() as usize / 8);
        let mut lengths = vec![0, 1, beat - 1, beat, beat + 1, pes - 1, pes, pes + 1, 2 * pes, 2 * pes + 1];
        lengths.retain(|&length| length <= self.design.max_query as usize);
        lengths.sort_unstable();
        lengths.dedup();
        let mut cases = Vec::new();
        for length in lengths.into_iter().rev() {
            let queries = self.queries(length);
            let targets = [length + 9, 0, 1, 2, 30].map(|length| self.related(&queries, length));
            cases.push(self.case(&format!("a query of {length}"), &queries, &targets, true)?);
        }
        let queries = self.queries(self.two_stripes());
        cases.push(self.case("no targets", &queries, &[], true)?);
        for bytes in [1, 2, beat - 1, beat, beat + 1, PAGE_BYTES - 1, PAGE_BYTES, PAGE_BYTES + 1] {
            let target = self.related(&queries, bytes - 1);
            cases.push(self.case(&format!("a target of {bytes} bytes"), &queries, &[target], bytes != PAGE_BYTES)?);
        }
        // With no directions to wait for, only the borders' own writes hold a stripe back from the next.
        // This border just fits its reader's buffer, so all of it is fetched at once.
        let long_queries = self.queries((self.design.max_query as usize).min(2 * pes + 1));
        let target = self.related(&long_queries, 480);
        cases.push(self.case("stripes without directions", &long_queries, &[target], false)?);
        let short: Vec<_> = (0..300).map(|index| self.related(&queries, index % 7 / 2)).collect();
        cases.push(self.case("more short targets than the queue holds", &queries, &short, true)?);
        Ok(cases)
    }

    /// The ends of every range: the score's, the differences', the lead's and the height's.
    fn extremes(&mut self) -> Result<Vec<Case>> {
        let design = self.design;
        let codes = || 0..design.scoring.letters() as u8;
        let pairs = || codes().flat_map(|query| codes().map(move |target| (query, target)));
        let score = |&(query, target): &(u8, u8)| design.scoring.score(query, target);
        let (rich, partner) = pairs().max_by_key(score).unwrap_or_default();
        let (poor, foe) = pairs().min_by_key(score).unwrap_or_default();
        let stranger = codes().min_by_key(|&query| score(&(query, partner))).unwrap_or_default();
        let longest = (design.max_query as usize).min((MOST_STEPS * design.pes as usize).isqrt());
        let (length, arrays) = (self.two_stripes(), design.arrays as usize);

        let mut cases = Vec::new();
        let mut add = |name: &str, query: Codes, targets: &[Codes], directions| {
            self.case(name, &vec![query; arrays], targets, directions).map(|case| cases.push(case))
        };
        add("the highest score", vec![rich; longest], &[vec![partner; longest + 2], vec![foe; 3]], false)?;
        add("the lowest score", vec![poor; longest], &[vec![foe; 3], vec![foe; length + 40]], false)?;
        add("ties everywhere", vec![rich; length], &[vec![partner; 1], vec![partner; 5], vec![foe; 5]], true)?;
        let mut falling = vec![rich; length / 3 + 1];
        falling.resize(length, stranger);
        let long_gap = [vec![partner; length / 3 + 1], vec![foe; length + 20], vec![partner; 3]].concat();
        add("a score that climbs and falls back", falling, &[long_gap], true)?;
        let all_letters: Codes = codes().cycle().take(length).collect();
        add("all the letters", all_letters, &[codes().chain(codes()).collect()], true)?;

        // A peak at the first column has the longest lead of all.
        for column in BTreeSet::from([0, length / 2, length - 1]) {
            let mut query = vec![stranger; length];
            query[column] = rich;
            add(&format!("a lone match in column {}", column + 1), query, &[vec![foe, partner, foe]], false)?;
        }
        // Between two of the best pair, each entry of the matrix shows in a score, even a negative one.
        let framed = |frame, letter| if design.max_query < 3 { vec![letter] } else { vec![frame, letter, frame] };
        let queries: Vec<_> = codes().map(|letter| framed(rich, letter)).collect();
        let targets: Vec<_> = codes().map(|letter| framed(partner, letter)).collect();
        for (index, queries) in queries.chunks(arrays).enumerate() {
            cases.push(self.case(&format!("the scores from letter {}", index * arrays), queries, &targets, false)?);
        }
        let two_letters: Vec<_> = (0..arrays + 12)
            .map(|index| sequence(if index < arrays { length } else { 9 }, 2, &mut self.random))
            .collect();
        cases.push(self.case("near ties among two letters", &two_letters[..arrays], &two_letters[arrays..], true)?);
        let queries = self.queries(longest.min(3 * design.pes as usize + 2));
        let targets: Vec<_> = (0..16).map(|index| self.related(&queries, 5 + 7 * index)).collect();
        cases.push(self.case("a batch of relatives", &queries, &targets, true)?);
        cases.push(self.case("one query alone", &queries[queries.len() - 1..], &targets[..3], true)?);
        Ok(cases)
    }

    fn impossible(&mut self) -> Result<Vec<Case>> {
        let design = self.design;
        let queries = vec![self.random(self.two_stripes())];
        let targets = [3, 4, 5].map(|length| self.random(length));
        let spoiled = |name: &str, error: &str, spoil: &dyn Fn(&mut Case)| {
            let mut case = self.case(name, &queries, &targets, true)?;
            (case.errors, case.outputs) = (vec![error.to_owned()], Vec::new());
            spoil(&mut case);
            Ok(case)
        };
        let with_scalar =
            |name, error, scalar, value: u64| spoiled(name, error, &|case| case.job.set_scalar(scalar, value as u32));
        let with_byte =
            |name, error, buffer, at, value| spoiled(name, error, &|case| set_byte(case, buffer, at, value));
        let letters = design.scoring.letters() as u8;
        let too_long = u64::from(design.max_query) + 1;
        let mut cases = vec![
            with_scalar("a query one too long", QUERY_TOO_LONG, QUERY_LENGTH, too_long),
            with_scalar("a query far too long", QUERY_TOO_LONG, QUERY_LENGTH, 1 << 31),
            with_scalar("too many bytes", TARGETS_TOO_LONG, TARGET_BYTES, design.max_target_bytes() + 1),
            with_scalar("more targets than bytes", WRONG_TARGET_COUNT, TARGET_COUNT, 16),
            with_scalar("more end marks than targets", WRONG_TARGET_COUNT, TARGET_COUNT, 1),
            with_byte("fewer end marks than targets", WRONG_TARGET_COUNT, TARGETS, 3, 0),
            spoiled("letters after the last end mark", WRONG_TARGET_COUNT, &|case| {
                set_byte(case, TARGETS, 13, END);
                set_byte(case, TARGETS, 14, 0);
            }),
            with_byte("a target letter past the alphabet", BAD_LETTER, TARGETS, 1, letters),
            with_byte("a query letter past the alphabet", BAD_LETTER, QUERIES, 0, letters),
        ];
        if queries[0].len() > 1 {
            cases.push(with_byte("a query that goes on after its end", BAD_LETTER, QUERIES, 0, END));
        }
        if design.score_only {
            cases.push(with_scalar("directions from a design without", NO_DIRECTIONS, WRITE_DIRECTIONS, 1));
        }
        cases.into_iter().collect()
    }

    /// A query length that reaches into a second stripe, if the design has one.
    fn two_stripes(&self) -> usize {
        self.design.max_query.min(self.design.pes * 3 / 2 + 1) as usize
    }

    fn case(&self, name: &str, queries: &[Codes], targets: &[Codes], directions: bool) -> Result<Case> {
        let [queries, targets] = [queries, targets].map(|all| all.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let directions = directions && !self.design.score_only;
        expected::case(name, self.design, &Batch { queries: &queries, targets: &targets, directions })
    }

    /// A query for each array: the last of this length, the others no longer.
    fn queries(&mut self, length: usize) -> Vec<Codes> {
        let mut lengths: Vec<_> = (1..self.design.arrays).map(|_| self.random.usize(..=length)).collect();
        lengths.push(length);
        lengths.into_iter().map(|length| self.random(length)).collect()
    }

    fn random(&mut self, length: usize) -> Codes {
        sequence(length, self.design.scoring.letters() as u8, &mut self.random)
    }

    /// Pieces of the queries with noise and gaps between them, so that scores rise far and fall back.
    fn related(&mut self, queries: &[Codes], length: usize) -> Codes {
        let mut target = Vec::with_capacity(length);
        while target.len() < length {
            let query = self.random.choice(queries).map_or(&[][..], Vec::as_slice);
            let mut at = self.random.usize(..=query.len());
            while at < query.len() && target.len() < length {
                let (letters, skipped) = match self.random.u8(..24) {
                    0 => (self.random(1), 0),
                    1 => (self.random(4), 0),
                    2 => (Vec::new(), self.random.usize(1..6)),
                    3 => (self.random(1), 1),
                    _ => (vec![query[at]], 1),
                };
                target.extend(letters);
                at += skipped;
            }
            let noise = self.random.usize(1..12);
            target.extend(self.random(noise));
        }
        target.truncate(length);
        target
    }
}

fn set_byte(case: &mut Case, name: &str, at: usize, value: u8) {
    for (known, buffer) in &mut case.job.buffers {
        if let (true, Buffer::Input(bytes)) = (known == name, buffer) {
            bytes[at] = value;
        }
    }
}
