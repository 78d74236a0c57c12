//! The Smith-Waterman array.

mod buffers;
mod cases;
mod cells;
mod cost;
pub mod datapath;
mod expected;
pub mod golden;
pub mod matrix;
mod params;
mod registers;
mod rtl;
pub mod scoring;
mod tables;

use std::path::Path;

use anyhow::Result;
pub use buffers::Batch;
pub use params::{DEFAULT_PES, Design, Flags, MAX_ARRAYS, MAX_PES, MAX_PORTS, MAX_QUERY, Size};

use crate::interface::Interface;
use crate::job::Case;
use crate::kernel::Kernel;

impl Kernel for Design {
    const NAME: &'static str = params::NAME;

    type Flags = Flags;
    type Size = Size;

    fn from_flags(flags: &Flags) -> Result<Self> {
        Self::new(flags)
    }

    fn files(flags: &Flags) -> Vec<(&'static str, &Path)> {
        flags.scoring.matrix.iter().filter_map(|matrix| Some(("--matrix", matrix.file()?))).collect()
    }

    fn flags(&self) -> Vec<String> {
        self.arguments()
    }

    fn interface(&self) -> Interface {
        registers::interface(self)
    }

    fn core_verilog(&self) -> Result<String> {
        rtl::modules(self)
    }

    fn suite(&self, seed: u64) -> Result<Vec<Case>> {
        cases::suite(self, seed)
    }

    fn sized_cases(&self, size: &Size, seed: u64) -> Result<Vec<Case>> {
        cases::sized(self, size, seed)
    }

    fn example_sizes(&self) -> Vec<Size> {
        let size = |query_length: u32, queries: u32, target_length, targets| Size {
            query_length: Some(query_length.min(self.max_query).into()),
            queries: Some(queries.into()),
            target_length: Some(target_length),
            targets: Some(targets),
        };
        vec![size(self.pes + 3, self.arrays, 70, 2), size(1, 1, 20, 1), size(9, self.arrays, 3, 7)]
    }
}
