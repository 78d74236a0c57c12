//! `hdlgen sw`, `hdlgen pp`: a kernel's Verilog.

use std::path::PathBuf;

use anyhow::Result;

use super::design::DesignArgs;
use super::files::Files;
use super::kernels::per_kernel;
use super::{Command, output};
use crate::kernel::Kernel;
use crate::shell;

per_kernel!(Kernels, KernelArgs, "hdlgen {kernel} {design} -o {kernel}.v");

#[derive(clap::Args)]
#[group(skip)]
pub struct KernelArgs<K: Kernel> {
    #[command(flatten)]
    design: DesignArgs<K>,
    /// Write the Verilog here, not to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl<K: Kernel> Command for KernelArgs<K> {
    fn files(&self) -> Files {
        self.design.files().prints_or_writes(&self.output)
    }

    fn run(self) -> Result<()> {
        output::write(self.output.as_deref(), shell::verilog(&self.design.design()?)?)
    }
}
