//! The Smith-Waterman kernel: scores, the golden model, and the cores that compute it.

pub mod golden;
pub mod matrix;
pub mod scan;
pub mod scoring;
#[cfg(test)]
pub mod serial;
pub mod traceback;
pub mod window;

use crate::contract::Kernel;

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
