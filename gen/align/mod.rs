//! Sequence alignment on the Smith-Waterman kernel: sequences in, alignments out.
//!
//! `reader` fills a `store`. `search` has an `engine` scan it without directions, keeps the hits that were asked
//! for, and has the engine trace each one back within its `window`. `mapping` does the same for each read's place on a
//! reference. `formats` writes the result.

mod alignment;
pub mod engine;
pub mod formats;
pub mod hardware;
pub mod letters;
pub mod mapping;
pub mod model;
mod pieces;
mod reader;
pub mod search;
mod sequence;
pub mod sizing;
pub mod store;
mod title;
mod traceback;
mod window;
pub mod work;
