//! What the search asks of the hardware, or of the model that stands in for it.

use anyhow::Result;

use super::traceback::Step;
use crate::kernels::sw::golden::Hit;

/// Sequences are codes, and none is empty.
pub trait Engine {
    /// The best cell of every pair, by query and then by target.
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]]) -> Result<Vec<Vec<Hit>>>;

    /// For each target, the steps that end at its last letter and at that many letters of the query.
    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>>;
}
