//! What every layer may use, and what knows nothing of kernels.

pub mod cache;
pub mod cells;
pub mod cursor;
pub mod destination;
pub mod digest;
pub mod errors;
pub mod files;
pub mod json;
pub mod ordered;
pub mod overlap;
pub mod parts;
pub mod plot;
pub mod shard;
pub mod sorter;
pub mod text;
pub mod toml_file;
pub mod tools;
pub mod units;
pub mod verilog;

/// Is called with the cells or pairs that were done since the last call.
pub type Progress<'a> = &'a (dyn Fn(u64) + Sync);
