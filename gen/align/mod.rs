//! Sequence alignment on the Smith-Waterman kernel: sequences in, alignments out.
//!
//! `reader` fills a `store`, and `sizing` finds a design for it. `search` has an engine scan it without directions,
//! keeps the hits that were asked for, and has the engine trace each one back. `mapping` does the same for each read's
//! place on a reference. `run` starts either, and `formats` writes the result. `parts` stands between the two
//! where shards share a job.

mod alignment;
pub mod formats;
mod letters;
mod mapping;
pub mod parts;
mod reader;
pub mod run;
mod search;
mod sequence;
pub mod sizing;
pub mod store;
mod title;
mod work;

pub use search::AlignOptions;
