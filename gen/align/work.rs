//! What every way of aligning starts from, and the steps that they share.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;

use super::sequence::{Alphabet, Sequence, Strand};
use super::store::Sequences;
use super::threshold::Threshold;
use crate::contract::job::BufferKey;
use crate::engines::Observer;
use crate::engines::sw::SwEngine;
use crate::engines::sw::cpu::AlignCpu;
use crate::engines::sw::design::{SwCore, SwDesign};
use crate::engines::sw::grouping::Grouping;
use crate::kernels::sw::golden::{self, Hit};
use crate::kernels::sw::longest_first;
use crate::kernels::sw::traceback::{Step, earnings};
use crate::kernels::sw::window::Ceiling;
use crate::support::errors::{HardwareFault, require};

/// Every query against every target.
pub struct Work<'a> {
    /// The model works to the same design, so that both engines refuse the same input.
    pub design: &'a SwDesign,
    pub queries: &'a Sequences,
    pub targets: &'a Sequences,
    pub strands: &'static [Strand],
    pub alphabet: Alphabet,
    pub observer: &'a dyn Observer,
    pub threshold: Threshold,
    devices: usize,
    traced_cells: AtomicU64,
    scanned_pairs: AtomicU64,
}

pub struct Query {
    pub sequence: Sequence,
    /// The forward strand, then the reverse if it is searched.
    pub strands: Vec<Oriented>,
    /// No lower score is of interest.
    pub least: i32,
}

pub struct Oriented {
    pub strand: Strand,
    pub letters: Vec<u8>,
    pub codes: Vec<u8>,
    pub ceiling: Ceiling,
}

impl<'a> Work<'a> {
    pub fn new(
        design: &'a SwDesign,
        [queries, targets]: [&'a Sequences; 2],
        both_strands: bool,
        threshold: Threshold,
        devices: usize,
        observer: &'a dyn Observer,
    ) -> Self {
        let strands: &[Strand] = if both_strands { &[Strand::Forward, Strand::Reverse] } else { &[Strand::Forward] };
        let alphabet = Alphabet::new(&design.scoring);
        let [traced_cells, scanned_pairs] = [0, 0].map(AtomicU64::new);
        Self { design, queries, targets, strands, alphabet, observer, threshold, devices, traced_cells, scanned_pairs }
    }

    pub fn scan_cells(&self) -> u64 {
        (self.queries.letters * self.strands.len() as u64).saturating_mul(self.targets.letters)
    }

    /// The cells of the scan, and of the windows so far.
    pub fn updates(&self) -> u64 {
        self.scan_cells().saturating_add(self.traced_cells.load(Ordering::Relaxed))
    }

    /// Those that have been given to an engine so far.
    pub fn scanned_pairs(&self) -> u64 {
        self.scanned_pairs.load(Ordering::Relaxed)
    }

    /// About how many cycles the kernel takes for the scan and for this many tracebacks.
    pub fn cycles(&self, tracebacks: f64) -> f64 {
        const MEMORY_LATENCIES: f64 = 200.0;
        let design = match &self.design.core {
            SwCore::Scan(design) => design,
            SwCore::Filter(design) => {
                let chains = (self.queries.letters * self.strands.len() as u64).div_ceil(design.pes.into());
                return chains as f64 * self.targets.letters as f64;
            }
        };
        let (pes, arrays) = (f64::from(design.pes), f64::from(design.arrays));
        let (queries, letters) = (self.queries.count.max(1) as f64, self.queries.letters as f64);
        let stripes = if design.is_striped() { letters / pes / queries + 0.5 } else { 1.0 }.max(1.0);
        let passes = (queries * self.strands.len() as f64 / arrays).ceil() * stripes;
        let window_rows = (2.0 * letters / queries).min(self.targets.letters as f64 / self.targets.count as f64);
        let scan = passes * (self.targets.letters as f64 + self.targets.count as f64 + 2.0 * pes + MEMORY_LATENCIES);
        scan + tracebacks * stripes * window_rows
    }

    pub fn grouping(&self, hits_a_query: usize) -> Grouping<'a> {
        let (strands, targets) = (self.strands.len(), self.targets.count);
        Grouping { core: &self.design.core, strands, devices: self.devices, hits_a_query, targets }
    }

    /// The queries in the groups that share a pass, where each keeps this many hits in memory.
    /// `least` is as for `prepare`.
    pub fn groups(
        &self,
        hits_a_query: usize,
        mut least: impl FnMut(usize) -> i32,
    ) -> impl Iterator<Item = Result<Vec<Query>>> {
        let queries =
            self.queries.sequences().map(move |found| found.map(|(_, query)| self.prepare(query, &mut least)));
        self.grouping(hits_a_query).groups(queries, |query| (query.sequence.length, query.least))
    }

    /// `least` gives the least score from the query's length.
    pub fn prepare(&self, sequence: Sequence, least: impl FnOnce(usize) -> i32) -> Query {
        let orient = |&strand| {
            let letters = sequence.on(strand).into_owned();
            let codes = self.alphabet.encode(&letters);
            Oriented { strand, ceiling: Ceiling::new(&self.design.scoring, &codes), letters, codes }
        };
        Query { strands: self.strands.iter().map(orient).collect(), least: least(sequence.length), sequence }
    }

    /// For scores whose cells are reported elsewhere, or not at all.
    pub fn quiet_host(&self) -> AlignCpu<'a> {
        AlignCpu { scoring: &self.design.scoring, mode: self.design.mode, traceback_bytes: 0, observer: &() }
    }

    /// Each query's hit on each target. An empty sequence has no cells, so the engine never sees one.
    pub fn scan(
        &self,
        engine: &mut dyn SwEngine,
        queries: &[&[u8]],
        targets: &[&[u8]],
        key: Option<BufferKey>,
    ) -> Result<Vec<Vec<Hit>>> {
        let SwDesign { scoring, mode, .. } = self.design;
        // A round of the arrays lasts as long as its longest query.
        let order = longest_first(&queries.iter().map(|query| query.len()).collect::<Vec<_>>());
        let real_queries: Vec<_> = order.iter().map(|&query| queries[query]).collect();
        let real_targets: Vec<_> = targets.iter().copied().filter(|codes| !codes.is_empty()).collect();
        let mut found = vec![Vec::new(); queries.len()];
        if !real_queries.is_empty() && !real_targets.is_empty() {
            self.scanned_pairs.fetch_add((real_queries.len() * real_targets.len()) as u64, Ordering::Relaxed);
            order
                .into_iter()
                .zip(engine.scan(&real_queries, &real_targets, key)?)
                .for_each(|(query, hits)| found[query] = hits);
        }
        let of_query = |(query, found): (&&[u8], Vec<Hit>)| {
            let mut found = found.into_iter();
            let hit = |target: &&[u8]| {
                if query.is_empty() || target.is_empty() {
                    return Ok(golden::hit(scoring, *mode, query, target));
                }
                let inside =
                    |hit: &Hit| hit.query_end as usize <= query.len() && hit.target_end as usize <= target.len();
                let outside = || HardwareFault::new("the kernel reported a best cell outside the matrix").into();
                found.next().filter(inside).ok_or_else(outside)
            };
            targets.iter().map(hit).collect()
        };
        queries.iter().zip(found).map(of_query).collect()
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
        let earned: i64 = earnings(&self.design.scoring, query, target, steps).map(i64::from).sum();
        let [query, target] = names;
        require!(
            earned == i64::from(score),
            "'{query}' against '{target}' scored {score}, but its directions earn {earned}"
        );
        Ok(())
    }
}
