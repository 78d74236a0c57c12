//! The pair-distance kernel: a weighted histogram of all distances between particles.

mod blocks;
pub mod golden;
mod limits;
pub mod order;
mod pass;
mod root;
pub mod rows;
pub mod sphere;
pub mod tiled;

pub use limits::{BINS, COORD_BITS, JOB_PARTICLES, Limits, MAX_BIN_SHIFT, MAX_PARTICLES, PpSize, WEIGHT_BITS};
pub use pass::{Histogram, Particle, Pass, Sets};

use crate::contract::Kernel;

pub const KERNEL: Kernel = Kernel {
    name: "pp",
    update: "pair",
    // The inner loop of the published kernel.
    operations: 20,
    host_work: "reading the particles, the form factors, the Debye sum and the fit",
};
