//! From particles to a pair-distance histogram, an X-ray spectrum and its fit to a measured curve.
//!
//! `read` gives a `Sample`, for PDB and mmCIF by way of `structure`, which finds the particle among the listed atoms.
//! `histogram` and `spectrum` sort it into groups, from which a `Plan` chooses the grid, the
//! design and the passes. An engine runs the passes, and `debye`, `functions` and `fit` work on the sums that come back.
//! `job` does that for each model of a file, and averages.
//! `parts` stores one shard's sums, and can stand in for the engine once it has those of all shards.

pub mod curve;
mod debye;
mod diameter;
mod element;
mod ensemble;
pub mod fit;
mod functions;
pub mod grid;
pub mod histogram;
pub mod intensity;
pub mod job;
mod neighbours;
pub mod options;
pub mod parts;
mod periodic;
pub mod plan;
pub mod plot;
mod q_unit;
pub mod read;
pub mod sample;
mod scatterer;
pub mod sizing;
pub mod solution;
pub mod source;
pub mod spectrum;
mod structure;
pub mod summary;
mod surface;
mod weights;
