//! `hdlgen export`: a folder for Vivado and Vitis.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::json;

use super::board_flags::BoardFlags;
use super::command::Command;
use super::design::{self, DesignArgs};
use super::kernels::{KernelFlags, Kernels, PpFlags, SwFlags};
use super::output;
use super::progress::with_notes;
use crate::export::{Project, check_fit, folder};
use crate::support::files::Files;

/// Write a folder that takes a design to Vivado and to a card
///
/// It holds the Verilog, design.toml, Tcl scripts, a testbench, a C host program, a Makefile and a README, and can be
/// moved to a machine without hdlgen.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen export sw --pes 256 --board ku3 -o sw-project")]
pub struct ExportArgs {
    #[command(subcommand)]
    pub kernel: Kernels<ExportKernel<SwFlags>, ExportKernel<PpFlags>>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct ExportKernel<K: KernelFlags> {
    #[command(flatten)]
    design: DesignArgs<K>,
    #[command(flatten)]
    board: BoardFlags,
    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Export a design that is predicted not to fit the board
    #[arg(long)]
    allow_oversize: bool,
    /// Write into a folder that is not empty. Files of the same names are replaced, and no others are touched
    #[arg(long)]
    force: bool,
    /// Print what was written as JSON
    #[arg(long)]
    json: bool,
}

impl<K: KernelFlags> Command for ExportKernel<K> {
    const EXAMPLE: &str = "hdlgen export {kernel} {design} --board ku3 -o {kernel}-project";

    fn files(&self) -> Files {
        self.design.files().and(self.board.files()).prints()
    }

    fn run(self) -> Result<()> {
        let (design, named, path) = (self.design.design()?, self.design.target(&self.board)?, &self.output);
        let (design, board, source) = (design.core(), &named.target.board, self.design.file()?);
        let fits = with_notes(|notes| check_fit(design, board, self.allow_oversize, notes))?;
        ensure!(
            folder::is_empty(path)? || self.force,
            "{} is not empty; choose another folder, or pass --force",
            path.display()
        );
        let command = design::export_command(design, &named) + if fits { "" } else { " --allow-oversize" };
        let project = Project::new(design, &named.target, command);
        let files = project.files()?;
        with_notes(|notes| project.write(&files, path, source, self.files(), notes))?;
        if self.json {
            let paths: Vec<_> = files.iter().map(|file| &file.path).collect();
            let report = json!({
                "flags": design.flags(), "board": board.name, "clock_mhz": named.target.clock.mhz, "fits": fits,
                "files": paths,
            });
            return output::json(None, &report);
        }
        let summary = format!(
            "{}\nis in {}, for the {} at {} MHz. Start with its README.md, or with `make ooc` there.\n",
            design.command(),
            path.display(),
            board.title,
            named.target.clock.mhz
        );
        output::write(None, summary)
    }
}
