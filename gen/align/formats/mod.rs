//! The forms that alignments are written in.

mod blast;
mod pretty;
mod sam;
mod table;

use anyhow::Result;

pub use self::blast::Blast;
pub use self::pretty::Pretty;
pub use self::sam::Sam;
pub use self::table::{AlignmentRecord, Json, Tsv};
use super::alignment::Alignment;
use super::mapping::ReadPlace;
use super::sequence::Sequence;

/// Takes each query's alignments, in the targets' order. Of a target it gets the letters that the CIGAR covers.
pub trait AlignmentSink {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()>;
}

/// Takes each read with its places: the best first, and none if it is unmapped.
pub trait PlaceSink {
    fn read(&mut self, read: &Sequence, places: &[ReadPlace]) -> Result<()>;
}

/// What is unknown or empty is written `*`.
fn or_star(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).filter(|text| !text.is_empty()).unwrap_or_else(|| "*".into())
}
