//! The Smith-Waterman kernel: scores, the golden model, and the cores that compute it.

pub mod filter;
pub mod golden;
pub mod matrix;
pub mod pairs;
pub mod path;
mod pe;
pub mod random;
pub mod scan;
pub mod scoring;
#[cfg(test)]
pub mod serial;
pub mod targets;
pub mod traceback;
pub mod window;

use std::cmp::Reverse;

use anyhow::{Context, Result, ensure};

use crate::contract::Kernel;

/// Keeps operations within 64 bits. It is weeks of work for the largest board.
const MOST_CELLS: u64 = 500_000_000_000_000_000;

pub const KERNEL: Kernel = Kernel {
    name: "sw",
    update: "cell",
    // The best case of the naive loop, whatever the scoring.
    operations: 19,
    host_work: "the host's reading and encoding of sequences, and its traceback",
};

/// The order in which queries take a core's arrays or chains. Empty ones are left out.
pub fn longest_first(lengths: &[usize]) -> Vec<usize> {
    let mut order: Vec<_> = (0..lengths.len()).filter(|&query| lengths[query] > 0).collect();
    order.sort_by_key(|&query| Reverse(lengths[query]));
    order
}

/// So many things in batches of at most `most`: how many batches there are of each size, and that size.
fn batch_sizes(count: u64, most: u64) -> impl Iterator<Item = (u64, u64)> {
    [(count / most, most), (1, count % most)].into_iter().filter(|&(batches, size)| batches > 0 && size > 0)
}

/// The size of a job.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SwSize {
    /// Letters in each query. The default is the design's longest.
    pub query_length: Option<u64>,
    /// How many queries. The default is 1.
    pub queries: Option<u64>,
    /// Letters in each target. It must be given.
    pub target_length: Option<u64>,
    /// How many targets. The default is 1.
    pub targets: Option<u64>,
    /// Each query meets a target of its own, and not every target.
    pub pairwise: bool,
}

impl SwSize {
    /// Every query against every target. The sizes are in the order of the fields below.
    fn given(sizes: [u32; 4]) -> Self {
        let [query_length, queries, target_length, targets] = sizes.map(|size| Some(size.into()));
        Self { query_length, queries, target_length, targets, pairwise: false }
    }

    /// How many pairs there are, and their two lengths.
    pub(crate) fn pairs(&self, longest_query: u64) -> Result<[u64; 3]> {
        let mut all = Self { pairwise: false, ..self.clone() };
        if self.pairwise {
            let is_even = self.queries.zip(self.targets).is_none_or(|(queries, targets)| queries == targets);
            ensure!(is_even, "--pairwise has as many --targets as --queries; leave one of them out");
            (all.queries, all.targets) = (self.queries.or(self.targets), None);
        }
        let [query_length, queries, target_length, targets] = all.resolve(longest_query)?;
        Ok([queries * targets, query_length, target_length])
    }

    fn check_all_against_all(&self) -> Result<()> {
        ensure!(!self.pairwise, "this core scans every query against every target; --pairwise needs --core pairs");
        Ok(())
    }

    /// A query's length, the queries, a target's length and the targets, with their defaults.
    pub(crate) fn resolve(&self, longest_query: u64) -> Result<[u64; 4]> {
        self.check_all_against_all()?;
        let sizes = [
            ("--query-length", self.query_length.unwrap_or(longest_query)),
            ("--queries", self.queries.unwrap_or(1)),
            ("--target-length", self.target_length.context("a job's size needs --target-length")?),
            ("--targets", self.targets.unwrap_or(1)),
        ];
        for (flag, value) in sizes {
            ensure!(value > 0, "{flag} must be at least 1");
        }
        let cells = sizes.iter().try_fold(1u64, |cells, (_, value)| cells.checked_mul(*value));
        ensure!(
            cells.is_some_and(|cells| cells <= MOST_CELLS),
            "the job is above the limit of {MOST_CELLS:e} cells; estimate a part of it"
        );
        Ok(sizes.map(|(_, value)| value))
    }
}
