//! `hdlgen sw`, `hdlgen pp`: a kernel's Verilog.

use std::path::PathBuf;

use anyhow::Result;

use super::command::Command;
use super::design::DesignArgs;
use super::kernels::{KernelFlags, Kernels, PpFlags, SwFlags};
use super::output;
use crate::support::files::Files;

pub type GenerateArgs = Kernels<GenerateKernel<SwFlags>, GenerateKernel<PpFlags>>;

#[derive(clap::Args)]
#[group(skip)]
pub struct GenerateKernel<K: KernelFlags> {
    #[command(flatten)]
    design: DesignArgs<K>,
    /// Write the Verilog here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<K: KernelFlags> Command for GenerateKernel<K> {
    const EXAMPLE: &str = "hdlgen {kernel} {design} -o {kernel}.v";

    fn files(&self) -> Files {
        self.design.files().prints_or_writes(&self.output)
    }

    fn run(self) -> Result<()> {
        output::write(self.output.as_deref(), self.design.design()?.verilog()?)
    }
}
