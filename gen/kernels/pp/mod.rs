//! The pair-distance kernel: a weighted histogram of all distances between particles.

pub mod golden;
mod params;
mod pass;

pub use params::{BINS, COORD_BITS, Design, Flags, LANES, MAX_BIN_SHIFT, MAX_PARTICLES, Size, WEIGHT_BITS};
pub use pass::{Histogram, Particle, Pass, Sets};
