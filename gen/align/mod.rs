//! Sequence alignment on the Smith-Waterman kernel: sequences in, alignments out.
//!
//! `reader` fills a `store`. `search` has an `engine` scan it without directions, keeps the hits that were asked
//! for, and has the engine trace each one back within its `window`. `formats` writes the result.

mod alignment;
pub mod engine;
pub mod formats;
pub mod hardware;
pub mod model;
mod pieces;
mod reader;
pub mod search;
mod sequence;
pub mod sizing;
pub mod store;
mod traceback;
mod window;
