//! The scan core as an engine, in the simulator or on a card.

use anyhow::Result;

use super::SwEngine;
use super::cpu::AlignCpu;
use super::pieces::Scan;
use crate::contract::job::{BufferKey, Outcome};
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scan::{Batch, ScanDesign, TARGETS};
use crate::kernels::sw::traceback::{self, Step};
use crate::runtime::Device;

pub struct ScanEngine<'a> {
    pub design: &'a ScanDesign,
    pub device: &'a mut Device,
    /// Traces back what is too large for the kernel.
    pub host: AlignCpu<'a>,
    /// How often it has.
    pub host_pairs: u64,
}

impl ScanEngine<'_> {
    /// Gives `None` for a job that does not fit the memory.
    fn run(&mut self, batch: &Batch) -> Result<Option<Outcome>> {
        let (job, progress) = (batch.job(self.design)?, |cells| self.host.observer.advance(cells));
        (job.bytes() <= self.device.memory_bytes()).then(|| self.device.run(job, &progress)).transpose()
    }

    /// For targets that the memory does not hold at once.
    fn scan_in_pieces(&mut self, queries: &[&[u8]], targets: &[&[u8]]) -> Result<Vec<Vec<Hit>>> {
        let design = self.design;
        Scan { scoring: &design.scoring, mode: design.mode, queries }.run(targets, &mut |targets| {
            let batch = Batch { queries, targets, directions: false };
            self.run(&batch)?.map(|outcome| batch.hits(design, &outcome)).transpose()
        })
    }
}

impl SwEngine for ScanEngine<'_> {
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Vec<Vec<Hit>>> {
        let (design, room) = (self.design, self.device.memory_bytes());
        let rounds = || queries.chunks(design.arrays as usize);
        // Targets without a key stay only through this scan's rounds.
        let own_key = BufferKey { whole: BufferKey::new_whole(), part: [0; 2] };
        let job = |(round, queries)| {
            let batch = Batch { queries, targets, directions: false };
            let mut job = batch.job(design)?;
            job.lasting.push((TARGETS.to_owned(), key.unwrap_or(own_key)));
            Ok((job.bytes() <= room).then_some(((round, batch), job)))
        };
        let (jobs, mut hits) =
            (rounds().enumerate().map(job).filter_map(Result::transpose), vec![None; rounds().len()]);
        self.device.run_all(jobs, &|cells| self.host.observer.advance(cells), |(round, batch), outcome| {
            batch.hits(design, &outcome).map(|found| hits[round] = Some(found))
        })?;
        self.device.forget(own_key);
        let whole =
            rounds().zip(hits).map(|(queries, hits)| hits.map_or_else(|| self.scan_in_pieces(queries, targets), Ok));
        Ok(whole.collect::<Result<Vec<_>>>()?.concat())
    }

    fn host_pairs(&self) -> Option<u64> {
        Some(self.host_pairs)
    }

    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
        let batch = Batch { queries: &[query], targets, directions: true };
        let direction_bytes = self.design.direction_sizer();
        let bytes = direction_bytes(query.len() as u64, batch.target_bytes() as u64);
        let outcome = if bytes <= self.host.traceback_bytes { self.run(&batch)? } else { None };
        let Some(outcome) = outcome else {
            if targets.len() == 1 {
                self.host_pairs += 1;
                return self.host.trace(query, targets, query_ends);
            }
            let half = targets.len() / 2;
            let first = self.trace(query, &targets[..half], &query_ends[..half])?;
            return Ok([first, self.trace(query, &targets[half..], &query_ends[half..])?].concat());
        };
        let directions = batch.directions(self.design, &outcome)?;
        let walk = |index: usize| {
            let direction = |row, column| directions.get(0, index, row, column);
            traceback::walk(self.design.mode, targets[index].len(), query_ends[index], direction)
        };
        Ok((0..targets.len()).map(walk).collect())
    }
}
