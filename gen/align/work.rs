//! What every way of aligning starts from, and the steps that they share.

use std::iter::Peekable;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};

use super::alignment;
use super::sequence::{Alphabet, Sequence, Strand};
use super::store::{Offset, Sequences};
use crate::contract::job::BufferKey;
use crate::engines::Observer;
use crate::engines::sw::SwEngine;
use crate::kernels::sw::golden::{self, Hit};
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::traceback::Step;
use crate::kernels::sw::window::Ceiling;
use crate::support::errors::HardwareFault;
use crate::support::overlap::overlap;

/// A batch of targets stays within both of these, unless it is one long target.
const BATCH_LETTERS: usize = 1 << 21;
const BATCH_TARGETS: usize = 1 << 12;
/// Queries share a pass over the targets, as many as keep the hits that wait their turn under this count.
const WAITING_HITS: usize = 1 << 18;
const MOST_ROUNDS_A_PASS: usize = 32;

/// Every query against every target.
pub struct Work<'a> {
    /// The model works to the same design, so that both engines refuse the same input.
    pub design: &'a ScanDesign,
    pub queries: &'a Sequences,
    pub targets: &'a Sequences,
    pub strands: &'static [Strand],
    pub alphabet: Alphabet,
    pub observer: &'a dyn Observer,
    traced_cells: AtomicU64,
}

pub struct Query {
    pub sequence: Sequence,
    /// The forward strand, then the reverse if it is searched.
    pub strands: Vec<Oriented>,
}

pub struct Oriented {
    pub strand: Strand,
    pub letters: Vec<u8>,
    pub codes: Vec<u8>,
    pub ceiling: Ceiling,
}

impl<'a> Work<'a> {
    pub fn new(
        design: &'a ScanDesign,
        [queries, targets]: [&'a Sequences; 2],
        both_strands: bool,
        observer: &'a dyn Observer,
    ) -> Self {
        let strands: &[Strand] = if both_strands { &[Strand::Forward, Strand::Reverse] } else { &[Strand::Forward] };
        let alphabet = Alphabet::new(&design.scoring);
        Self { design, queries, targets, strands, alphabet, observer, traced_cells: AtomicU64::new(0) }
    }

    pub fn scan_cells(&self) -> u64 {
        (self.queries.letters * self.strands.len() as u64).saturating_mul(self.targets.letters)
    }

    /// The cells of the scan, and of the windows so far.
    pub fn updates(&self) -> u64 {
        self.scan_cells().saturating_add(self.traced_cells.load(Ordering::Relaxed))
    }

    /// About how many cycles the kernel takes for the scan and for this many tracebacks.
    pub fn cycles(&self, tracebacks: f64) -> f64 {
        const MEMORY_LATENCIES: f64 = 200.0;
        let (pes, arrays) = (f64::from(self.design.pes), f64::from(self.design.arrays));
        let (queries, letters) = (self.queries.count.max(1) as f64, self.queries.letters as f64);
        let stripes = if self.design.is_striped() { letters / pes / queries + 0.5 } else { 1.0 }.max(1.0);
        let passes = (queries * self.strands.len() as f64 / arrays).ceil() * stripes;
        let window_rows = (2.0 * letters / queries).min(self.targets.letters as f64 / self.targets.count as f64);
        let scan = passes * (self.targets.letters as f64 + self.targets.count as f64 + 2.0 * pes + MEMORY_LATENCIES);
        scan + tracebacks * stripes * window_rows
    }

    /// The queries in the groups that share a pass, where each may keep this many hits waiting.
    pub fn groups(&self, hits_a_query: usize) -> impl Iterator<Item = Result<Vec<Query>>> {
        let arrays = self.design.arrays as usize;
        let rounds = WAITING_HITS / hits_a_query.saturating_mul(arrays).max(1);
        let rounds = rounds.min(BATCH_LETTERS / (self.queries.longest.length * arrays).max(1));
        let size = arrays * rounds.clamp(1, MOST_ROUNDS_A_PASS);
        let mut queries = self.queries.sequences().map(|found| Ok(self.prepare(found?.1))).peekable();
        std::iter::from_fn(move || queries.peek().is_some().then(|| queries.by_ref().take(size).collect()))
    }

    fn prepare(&self, sequence: Sequence) -> Query {
        let orient = |&strand| {
            let letters = sequence.on(strand);
            let codes = self.alphabet.encode(&letters);
            Oriented { strand, ceiling: Ceiling::new(&self.design.scoring, &codes), letters, codes }
        };
        Query { strands: self.strands.iter().map(orient).collect(), sequence }
    }

    /// Gives `scan` the targets and their codes, a batch at a time, and meanwhile reads the next batch. The key lets a
    /// device keep a batch for the next pass: `cut` is the overlap of the tiles that the batch is scanned in, or 0.
    pub fn each_batch(
        &self,
        cut: usize,
        mut scan: impl FnMut(Vec<(Offset, Vec<u8>)>, BufferKey) -> Result<()>,
    ) -> Result<()> {
        let encoded =
            self.targets.sequences().map(|found| found.map(|(at, it)| (at, self.alphabet.encode(&it.letters))));
        overlap(
            |hand| {
                batches(encoded, |(_, codes)| codes.len()).enumerate().try_for_each(|(index, it)| hand((index, it?)))
            },
            |(index, batch)| scan(batch, BufferKey { whole: self.targets.key, part: [index, cut] }),
        )
    }

    /// Each query's hit on each target. An empty sequence has no cells, so the engine never sees one.
    pub fn scan(
        &self,
        engine: &mut dyn SwEngine,
        queries: &[&[u8]],
        targets: &[&[u8]],
        key: Option<BufferKey>,
    ) -> Result<Vec<Vec<Hit>>> {
        let ScanDesign { scoring, mode, .. } = self.design;
        let [real_queries, real_targets]: [Vec<&[u8]>; 2] =
            [queries, targets].map(|all| all.iter().copied().filter(|codes| !codes.is_empty()).collect());
        let no_cells = real_queries.is_empty() || real_targets.is_empty();
        let found = if no_cells { Vec::new() } else { engine.scan(&real_queries, &real_targets, key)? };
        let mut found = found.into_iter().flatten();
        let mut hit = |query: &[u8], target: &[u8]| {
            if query.is_empty() || target.is_empty() {
                return Ok(golden::hit(scoring, *mode, query, target));
            }
            let inside = |hit: &Hit| hit.query_end as usize <= query.len() && hit.target_end as usize <= target.len();
            let outside = || HardwareFault::new("the kernel reported a best cell outside the matrix").into();
            found.next().filter(inside).ok_or_else(outside)
        };
        queries.iter().map(|query| targets.iter().map(|target| hit(query, target)).collect()).collect()
    }

    /// `SwEngine::trace`, with its cells counted.
    pub fn trace(
        &self,
        engine: &mut dyn SwEngine,
        query: &[u8],
        targets: &[&[u8]],
        ends: &[usize],
    ) -> Result<Vec<Vec<Step>>> {
        let cells = targets.iter().map(|target| target.len() as u64 * query.len() as u64).sum();
        self.traced_cells.fetch_add(cells, Ordering::Relaxed);
        self.observer.expect(cells);
        engine.trace(query, targets, ends)
    }

    /// The steps, which end where the two sequences of codes do, must earn what the scan scored.
    pub fn confirm(&self, score: i32, [query, target]: [&[u8]; 2], steps: &[Step], names: [&str; 2]) -> Result<()> {
        let earned: i64 = alignment::earnings(&self.design.scoring, query, target, steps).map(i64::from).sum();
        let [query, target] = names;
        let fault = || {
            HardwareFault::new(format!("'{query}' against '{target}' scored {score}, but its directions earn {earned}"))
        };
        ensure!(earned == i64::from(score), fault());
        Ok(())
    }
}

/// Sequences of these lengths, in batches.
pub fn batches<T>(
    items: impl Iterator<Item = Result<T>>,
    length: impl Fn(&T) -> usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    let mut items = items.peekable();
    std::iter::from_fn(move || items.peek().is_some().then(|| next_batch(&mut items, &length)))
}

fn next_batch<T>(
    items: &mut Peekable<impl Iterator<Item = Result<T>>>,
    length: impl Fn(&T) -> usize,
) -> Result<Vec<T>> {
    let (mut batch, mut letters) = (Vec::new(), 0);
    // A batch that is full does not look at the next sequence, which may be long.
    while letters < BATCH_LETTERS
        && let Some(item) = items.next_if(|item| {
            letters += item.as_ref().map_or(0, &length);
            batch.is_empty() || (letters <= BATCH_LETTERS && batch.len() < BATCH_TARGETS)
        })
    {
        batch.push(item?);
    }
    Ok(batch)
}
