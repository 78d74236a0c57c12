//! Sequence alignment on the Smith-Waterman kernel: sequences in, alignments out.
//!
//! `reader` fills a `store`, and `sizing` finds a design for it. `search` has an engine scan it in `passes`, keeps the
//! hits that reach the `threshold`, and has each one traced back. `mapping` does the same for each read's place on a
//! reference. `run` starts either, and `formats` writes the result. `parts` stands between the two where shards share
//! a job, and `plan` says what a search would take. `listed` aligns only given pairs, and `mates` joins paired-end reads.

mod alignment;
mod designs;
pub mod formats;
pub mod letters;
pub mod listed;
mod mapping;
pub mod mates;
pub mod parts;
mod passes;
mod plan;
mod reader;
pub mod run;
mod search;
mod sequence;
pub mod sizing;
pub mod statistics;
pub mod store;
mod threshold;
mod title;
mod work;

pub use search::AlignOptions;
