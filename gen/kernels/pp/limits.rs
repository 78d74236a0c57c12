//! How large a job and one pass of it may be.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};

use crate::kernels::flags::within;

/// Powers of two only. The most is the depth of one block RAM.
pub const BINS: RangeInclusive<u32> = 16..=32768;
pub const COORD_BITS: RangeInclusive<u32> = 2..=20;
pub const WEIGHT_BITS: RangeInclusive<u32> = 2..=16;
/// The most particles in one set of one pass. The totals are wide enough for two such sets.
pub const MAX_PARTICLES: u32 = 1 << 24;
/// The most in a whole job, which runs in blocks.
pub const JOB_PARTICLES: u32 = 100_000_000;
pub const MAX_BIN_SHIFT: u32 = 31;

/// The size of a job in which each particle is paired with every other.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct PpSize {
    /// How many particles. It must be given.
    pub particles: Option<u32>,
}

impl PpSize {
    pub(crate) fn count(&self) -> Result<u32> {
        within("--particles", self.particles.context("give the job's size with --particles N")?, 0..=JOB_PARTICLES)
    }
}

/// What one pass takes and gives.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Limits {
    /// Those of one window.
    pub bins: u32,
    pub coord_bits: u32,
    pub weight_bits: u32,
    pub moments: bool,
}

impl Limits {
    pub fn max_coordinate(&self) -> u32 {
        (1 << self.coord_bits) - 1
    }

    pub fn weights(&self) -> RangeInclusive<i32> {
        let half = 1 << (self.weight_bits - 1);
        -half..=half - 1
    }
}
