//! `hdlgen export`: a folder for Vivado and Vitis.

use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::board::{BoardFlags, Target};
use super::design::{self, DesignArgs};
use super::files::Files;
use super::kernels::per_kernel;
use super::{Command, Usage, destination, output};
use crate::boards::Board;
use crate::cost::Cost;
use crate::estimate::fit::{Room, USUAL_FILL_PERCENT};
use crate::export::{DESIGN_FILE, File, Project};

/// Write a folder that takes a design to Vivado and to a card
///
/// It holds the Verilog, design.toml, Tcl scripts, a testbench, a C host program, a Makefile and a README, and can be
/// moved to a machine without hdlgen.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen export sw --pes 256 --board ku3 -o sw-project")]
pub struct Args {
    #[command(subcommand)]
    pub kernel: Kernels,
}

per_kernel!(Kernels, KernelArgs, "hdlgen export {kernel} {design} --board ku3 -o {kernel}-project");

#[derive(clap::Args)]
#[group(skip)]
pub struct KernelArgs<K: Cost> {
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

impl<K: Cost> Command for KernelArgs<K> {
    fn files(&self) -> Files {
        self.design.files().and(self.board.files()).prints()
    }

    fn run(self) -> Result<()> {
        let (design, target, folder) = (self.design.design()?, self.design.target(&self.board)?, &self.output);
        let board = &target.board;
        let fits = self.check_fit(&design, board)?;
        ensure!(
            is_empty(folder)? || self.force,
            "{} is not empty; choose another folder, or pass --force",
            folder.display()
        );

        let oversize = if fits { "" } else { " --allow-oversize" };
        let command = design::export_command(&design, &target) + oversize;
        let project = Project { interface: design.interface(), board, clock: target.clock, command };
        let files = project.files(&design)?;
        let mut placed: Vec<_> = files.iter().map(|file| (folder.join(&file.path), file.text.as_str())).collect();
        if self.is_from_its_own_file(&target)? {
            placed.retain(|(path, _)| !path.ends_with(DESIGN_FILE));
        }
        self.files().writes("-o", placed.iter().map(|(path, _)| path)).check_apart()?;
        note_changed_target(folder, &files);
        output::write_all(&placed, project.card().ok().map(|_| folder.join("board")).as_slice())?;
        if let (Err(reason), None) = (project.card(), &board.vitis) {
            output::note(format_args!("note: {reason}"));
        }
        for stale in ["reports", "build"].into_iter().filter(|name| folder.join(name).exists()) {
            output::note(format_args!("note: {stale}/ is from an earlier export, until Vivado runs again"));
        }

        if self.json {
            let paths: Vec<_> = files.iter().map(|file| &file.path).collect();
            let report = json!({
                "flags": design.flags(), "board": board.name, "clock_mhz": project.clock.mhz, "fits": fits,
                "files": paths,
            });
            return output::json(None, &report);
        }
        let summary = format!(
            "{}\nis in {}, for the {} at {} MHz. Start with its README.md, or with `make ooc` there.\n",
            design::command(&design),
            folder.display(),
            board.title,
            project.clock.mhz
        );
        output::write(None, summary)
    }
}

impl<K: Cost> KernelArgs<K> {
    /// Whether the folder is being written again from its own design file, which then stays as it is.
    fn is_from_its_own_file(&self, target: &Target) -> Result<bool> {
        let Some((stored, path)) = self.design.stored()?.zip(self.design.path()) else { return Ok(false) };
        if destination::identity(path) != destination::identity(&self.output.join(DESIGN_FILE)) {
            return Ok(false);
        }
        let same_board = stored.board.as_ref().is_none_or(|board| *board == target.board);
        ensure!(
            same_board && stored.clock.is_none_or(|clock| clock == target.clock),
            Usage(format!(
                "-o would replace {}, the file of --design; change the board or the clock there, or name another folder",
                path.display()
            ))
        );
        Ok(true)
    }

    fn check_fit(&self, design: &K, board: &Board) -> Result<bool> {
        if let Err(shortage) = Room::whole(board).check(design) {
            ensure!(self.allow_oversize, "{shortage}\nTo export it all the same, pass --allow-oversize");
            output::note(format_args!("note: {shortage}"));
            return Ok(false);
        }
        let usual = Room::share(board, USUAL_FILL_PERCENT);
        if !usual.holds(design) {
            let room = usual.name();
            output::note(format_args!(
                "note: the design takes over {room}; it may not route beside PCIe and the memory"
            ));
        }
        Ok(true)
    }
}

/// Without `--board` and `--clock`, or a design file that has them, exporting again can change them unasked.
fn note_changed_target(folder: &Path, files: &[File]) {
    let Some(file) = files.iter().find(|file| file.path == "vivado/common.tcl") else { return };
    let earlier = fs::read_to_string(folder.join(&file.path)).unwrap_or_default();
    for (start, flag) in [("set part ", "--board"), ("set clock_mhz ", "--clock")] {
        let [before, now] = [&earlier, &file.text].map(|text| text.lines().find_map(|line| line.strip_prefix(start)));
        if let Some((before, now)) = before.zip(now).filter(|(before, now)| before != now) {
            output::note(format_args!("note: {flag} changes this folder from {before} to {now}"));
        }
    }
}

fn is_empty(folder: &Path) -> Result<bool> {
    match fs::read_dir(folder) {
        Ok(mut entries) => Ok(entries.next().is_none()),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(true),
        Err(error) => Err(anyhow!("cannot use {} as a folder: {error}", folder.display())),
    }
}
