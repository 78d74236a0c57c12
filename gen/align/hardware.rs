//! The kernel as an engine, in the simulator or on a card.

use anyhow::Result;

use super::engine::Engine;
use super::traceback::{self, Step};
use crate::device::Session;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::{Batch, Design};

pub struct Hardware<'a> {
    pub design: &'a Design,
    pub session: &'a mut Session,
}

impl Engine for Hardware<'_> {
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]]) -> Result<Vec<Vec<Hit>>> {
        let mut hits = Vec::new();
        for queries in queries.chunks(self.design.arrays as usize) {
            let batch = Batch { queries, targets, directions: false };
            let outcome = self.session.run(&batch.job(self.design)?)?;
            hits.extend(batch.hits(self.design, &outcome)?);
        }
        Ok(hits)
    }

    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
        let batch = Batch { queries: &[query], targets, directions: true };
        let outcome = self.session.run(&batch.job(self.design)?)?;
        let directions = batch.directions(self.design, &outcome)?;
        let walk = |index: usize| {
            let direction = |row, column| directions.get(0, index, row, column);
            traceback::walk(self.design.mode, targets[index].len(), query_ends[index], direction)
        };
        Ok((0..targets.len()).map(walk).collect())
    }
}
