//! The Smith-Waterman kernel: scores, the golden model, and the cores that compute it.

pub mod filter;
pub mod golden;
pub mod matrix;
mod pe;
pub mod scan;
pub mod scoring;
#[cfg(test)]
pub mod serial;
pub mod targets;
pub mod traceback;
pub mod window;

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

/// The size of a job in which every query meets every target.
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
}

impl SwSize {
    /// The fields in their order, with their defaults.
    pub(crate) fn resolve(&self, longest_query: u64) -> Result<[u64; 4]> {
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
