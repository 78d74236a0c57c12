//! What every kernel offers to the rest of the program.

use std::path::Path;

use anyhow::Result;
use serde::{Serialize, de::DeserializeOwned};

use crate::interface::Interface;
use crate::job::Case;

/// A validated design. Its serialised form is the body of `design.toml`, and is validated when read.
pub trait Kernel: Clone + PartialEq + Serialize + DeserializeOwned {
    /// The subcommand.
    const NAME: &'static str;

    /// The DESIGN flags as typed: every one optional, so that a command can size the rest.
    type Flags: clap::Args + Clone + Default + PartialEq + std::fmt::Debug;
    /// The SIZE flags as typed; the default value means that none was given.
    type Size: clap::Args + Clone + Default + PartialEq + std::fmt::Debug;

    fn from_flags(flags: &Self::Flags) -> Result<Self>;

    /// The files that `from_flags` reads, each with its flag.
    fn files(_flags: &Self::Flags) -> Vec<(&'static str, &Path)> {
        Vec::new()
    }

    /// The arguments that make this design again, without the subcommand.
    fn flags(&self) -> Vec<String>;

    fn interface(&self) -> Interface;

    /// The core's modules, ending with `<name>_core`. The shell supplies the rest of the file.
    fn core_verilog(&self) -> Result<String>;

    /// The boundary cases for this design, impossible jobs included.
    fn suite(&self, seed: u64) -> Result<Vec<Case>>;

    /// Seeded work of the given size: one job, or as many as the design needs for it.
    fn sized_cases(&self, size: &Self::Size, seed: u64) -> Result<Vec<Case>>;

    /// A few jobs that are small enough to export as vectors, however large the design. The first uses all of it.
    fn example_sizes(&self) -> Vec<Self::Size>;
}
