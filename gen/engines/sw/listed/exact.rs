//! Paths from an engine that only scans and traces back, and from the host.

use anyhow::Result;
use rayon::prelude::*;

use super::ListAligner;
use crate::engines::sw::SwEngine;
use crate::kernels::sw::golden;
use crate::kernels::sw::path::{Pair, Path};
use crate::kernels::sw::traceback;
use crate::kernels::sw::window::{Ceiling, Window};
use crate::support::errors::require;

impl ListAligner<'_> {
    pub(super) fn on_host(&self, pairs: &[Pair]) -> Result<Vec<Path>> {
        let mode = self.design.mode();
        let small = self.host(mode).small_paths(pairs);
        self.observer
            .advance(pairs.iter().zip(&small).filter(|(_, path)| path.is_some()).map(|(it, _)| it.cells()).sum());
        let whole = |(pair, path): (&Pair, Option<Path>)| {
            path.map_or_else(|| self.exact(&mut self.host(pair.mode(mode)), pair), Ok)
        };
        rayon::scope(|_| pairs.par_iter().zip(small).map(whole).collect())
    }

    /// A scan, and a traceback of the window that its hit leaves.
    pub(super) fn exact(&self, engine: &mut dyn SwEngine, pair: &Pair) -> Result<Path> {
        let (&Pair { query, target, is_tile }, scoring, mode) = (pair, self.design.scoring(), self.design.mode());
        let (hit, window) = if is_tile {
            (pair.corner(), Window { query: 0..query.len(), target: 0..target.len() })
        } else {
            let hit = match pair.cells() {
                0 => golden::hit(scoring, mode, query, target),
                _ => engine.scan(&[query], &[target], None)?[0][0],
            };
            let is_inside = hit.query_end as usize <= query.len() && hit.target_end as usize <= target.len();
            require!(is_inside, "the kernel reported a best cell outside the matrix");
            (hit, Ceiling::new(scoring, query).window(mode, hit))
        };
        let (rows, columns) = (window.target.len(), window.query.len());
        let steps = match window.is_empty() {
            _ if self.options.score_only && !is_tile => Vec::new(),
            true => traceback::walk(mode, rows, columns, |_, _| 0),
            false => engine.trace(&query[window.query], &[&target[window.target]], &[columns])?.concat(),
        };
        self.observer.advance(pair.cells());
        Ok(Path::of_steps(hit, &steps))
    }
}
