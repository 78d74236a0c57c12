//! The pair-distance kernel: a weighted histogram of all distances between particles.

mod buffers;
mod cases;
pub mod cost;
pub mod golden;
pub mod model;
mod params;
mod pass;
mod root;
mod rtl;
mod shape;

use anyhow::Result;

use crate::interface::Interface;
use crate::job::Case;
use crate::kernel::Kernel;

pub use params::{
    BINS, COORD_BITS, Design, Flags, JOB_PARTICLES, LANES, MAX_BIN_SHIFT, MAX_PARTICLES, Size, WEIGHT_BITS,
};
pub use pass::{Histogram, Particle, Pass, Sets};

impl Kernel for Design {
    const NAME: &'static str = "pp";

    type Flags = Flags;
    type Size = Size;

    fn from_flags(flags: &Flags) -> Result<Self> {
        Self::new(flags)
    }

    fn flags(&self) -> Vec<String> {
        self.arguments()
    }

    fn interface(&self) -> Interface {
        buffers::interface(self)
    }

    fn core_verilog(&self) -> Result<String> {
        rtl::core(self)
    }

    fn suite(&self, seed: u64) -> Result<Vec<Case>> {
        Ok(cases::suite(self, seed))
    }

    fn sized_cases(&self, size: &Size, seed: u64) -> Result<Vec<Case>> {
        Ok(vec![cases::sized(self, size, seed)?])
    }

    fn example_sizes(&self) -> Vec<Size> {
        [2 * self.lanes + 21, 3].map(|count| Size { particles: Some(count) }).into()
    }
}
