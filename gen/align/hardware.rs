//! The kernel as an engine, in the simulator or on a card.

use anyhow::Result;

use super::engine::Engine;
use super::model::Model;
use super::pieces::Scan;
use super::traceback::{self, Step};
use crate::device::Session;
use crate::job::Outcome;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::{Batch, Design};

pub struct Hardware<'a> {
    pub design: &'a Design,
    pub session: &'a mut Session,
    /// Traces back what is too large for the kernel.
    pub host: Model<'a>,
    /// How often it has.
    pub host_pairs: u64,
}

impl Hardware<'_> {
    /// Gives `None` for a job that does not fit the memory.
    fn run(&mut self, batch: &Batch) -> Result<Option<Outcome>> {
        let job = batch.job(self.design)?;
        (job.bytes() <= self.session.memory_bytes()).then(|| self.session.run(&job)).transpose()
    }
}

impl Engine for Hardware<'_> {
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]]) -> Result<Vec<Vec<Hit>>> {
        let (design, mut hits) = (self.design, Vec::new());
        for queries in queries.chunks(design.arrays as usize) {
            hits.extend(Scan { scoring: &design.scoring, mode: design.mode, queries }.run(
                targets,
                &mut |targets| {
                    let batch = Batch { queries, targets, directions: false };
                    self.run(&batch)?.map(|outcome| batch.hits(design, &outcome)).transpose()
                },
            )?);
        }
        Ok(hits)
    }

    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
        let batch = Batch { queries: &[query], targets, directions: true };
        let bytes = self.design.all_direction_bytes(query.len() as u64, batch.target_bytes() as u64);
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
