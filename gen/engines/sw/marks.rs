//! A first look at pairs, which leaves only a few of them to be scored.

use anyhow::Result;

use crate::contract::job::BufferKey;

/// A query's codes, and the least score that is of interest.
#[derive(Clone, Copy)]
pub struct Wanted<'a> {
    pub codes: &'a [u8],
    pub least: i32,
}

/// For each query, the targets that may reach its least score, in their order. None where it was not looked at.
pub type Marks = Vec<Option<Vec<u32>>>;

/// For local alignment. Sequences may be empty.
pub trait Marker: Send {
    /// Targets that will come again have a key.
    fn mark(&mut self, wanted: &[Wanted], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Marks>;
}
