//! From a design to a card: the folder for Vivado and Vitis, and the reports that come back.

mod card;
pub mod folder;
mod host;
pub mod reports;
mod scripts;
mod testbench;

use anyhow::{Result, ensure};

use self::card::BlockDesign;
pub use self::host::header;
use crate::boards::{Board, Clock, MemoryKind, Target};
use crate::contract::interface::Interface;
use crate::contract::{Core, design_file};
use crate::estimate::demand::Needs;
use crate::estimate::fit::{Room, USUAL_FILL_PERCENT};
use crate::estimate::floorplan::Floorplan;
use crate::shell;

pub const DESIGN_FILE: &str = "design.toml";

/// One file of the folder. Its path is relative.
pub struct File {
    pub path: String,
    pub text: String,
}

impl File {
    fn new(path: impl Into<String>, text: String) -> Self {
        Self { path: path.into(), text: text.trim_end().to_owned() + "\n" }
    }
}

/// Whether the design is predicted to fit. That it does not is an error, unless it is allowed to be oversize.
pub fn check_fit(design: &dyn Core, board: &Board, allow_oversize: bool, notes: &mut Vec<String>) -> Result<bool> {
    if let Err(shortage) = Room::whole(board).check(design) {
        ensure!(allow_oversize, "{shortage}\nTo export it all the same, pass --allow-oversize");
        notes.push(shortage.to_string());
        return Ok(false);
    }
    let usual = Room::share(board, USUAL_FILL_PERCENT);
    if !usual.holds(design) {
        notes.push(format!("the design takes over {}; it may not route beside PCIe and the memory", usual.name()));
    }
    Ok(true)
}

/// One design on one board.
///
/// Of a user's text, only names that were validated as words reach Tcl, Make, XML and C. Paths reach none of them.
pub struct Project<'a> {
    design: &'a dyn Core,
    interface: Interface,
    board: &'a Board,
    clock: Clock,
    /// What writes this folder again, for its README.
    command: String,
    /// The whole card's block design, or why there is none.
    card: Result<BlockDesign, &'static str>,
    floorplan: Option<Floorplan>,
}

impl<'a> Project<'a> {
    /// Of the packaged IP. The vendor is Vivado's default for a user's own.
    const VENDOR: &'static str = "user.org";
    const LIBRARY: &'static str = "hdlgen";

    pub fn new(design: &'a dyn Core, Target { board, clock }: &'a Target, command: String) -> Self {
        let interface = design.interface();
        let card = card::find(board, interface.ports);
        let floorplan = Room::whole(board).floorplan(&Needs::new(design, &interface));
        Self { design, interface, board, clock: *clock, command, card, floorplan }
    }

    pub fn files(&self) -> Result<Vec<File>> {
        let design = self.design;
        let (cases, target) = (design.examples()?, Target { board: self.board.clone(), clock: self.clock });
        let mut files = vec![
            File::new(DESIGN_FILE, design_file::to_toml(design, &target)?),
            File::new(format!("rtl/{}.v", self.name()), shell::verilog(design)?),
        ];
        files.extend(scripts::files(self)?);
        files.extend(testbench::files(self, &cases)?);
        files.extend(host::files(self, &cases[0])?);
        Ok(files)
    }

    /// The instance of each array that has an SLR of its own in the floorplan, and that SLR.
    fn placed_arrays(&self) -> Vec<(String, usize)> {
        let Some((arrays, plan)) = self.design.arrays().zip(self.floorplan.as_ref()) else { return Vec::new() };
        (0..).map(arrays.instance).zip(plan.arrays.iter().copied()).collect()
    }

    /// Whether the arrays lie apart from the shell.
    fn is_spread(&self) -> bool {
        self.floorplan.as_ref().is_some_and(|plan| !plan.arrays.is_empty())
    }

    fn name(&self) -> &str {
        &self.interface.name
    }

    fn masters(&self) -> Vec<String> {
        (0..self.interface.ports).map(shell::master_name).collect()
    }

    /// The SLR that Vitis may hold all of the kernel to. It fails a kernel that outgrows it, so there must be room to spare.
    fn vitis_slr(&self) -> Option<usize> {
        self.floorplan.as_ref().filter(|plan| plan.is_roomy()).map(|plan| plan.shell)
    }

    /// The memory that Vitis gives a master: the channels nearest to the shell come first.
    /// Only an oversize design has more masters than there are channels.
    fn vitis_bank(&self, port: usize) -> String {
        let kind = if self.board.memory.kind == MemoryKind::Hbm2 { "HBM" } else { "DDR" };
        let mut channels: Vec<_> = (0..self.board.memory.channels).collect();
        let slrs = self.board.slrs.as_ref().and_then(|slrs| slrs.channels.as_ref());
        if let Some((slrs, plan)) = slrs.zip(self.floorplan.as_ref()) {
            channels.sort_by_key(|&channel| slrs[channel].abs_diff(plan.shell));
        }
        format!("{kind}[{}]", channels[port % channels.len()])
    }
}
