//! Whether a design fits a board, and what would if it does not.

use anyhow::{Result, bail};

use super::demand::{Demand, Needs};
use super::floorplan::{Floorplan, Slrs};
use crate::boards::{Board, Capacity};
use crate::contract::cost::Resources;
use crate::contract::{Core, Wording};
use crate::support::units::counted;

/// The share of an FPGA that a kernel can count on. PCIe, the DRAM controllers and routing need the rest.
pub const USUAL_FILL_PERCENT: u32 = 70;
/// Carry chains and the LUT sites that feed them need no routing between them, so they may be fuller.
const CARRY_FILL_PERCENT: u32 = 85;

/// What a design may take of a board.
#[derive(Debug, Clone)]
pub struct Room {
    /// Such as `70% of ku3`.
    name: String,
    resources: Resources,
    channels: usize,
    slrs: Option<Slrs>,
}

impl Room {
    /// The whole FPGA, less what PCIe and the memory controllers take.
    pub fn whole(board: &Board) -> Self {
        Self::share(board, 100)
    }

    /// That share of the FPGA, or what PCIe and the memory controllers leave if that is less.
    pub fn share(board: &Board, percent: u32) -> Self {
        let name = match (percent, &board.vitis) {
            (100, Some(_)) => format!("what the Vitis platform leaves of {}", board.name),
            (100, None) => format!("what PCIe and the memory controllers leave of {}", board.name),
            _ if board.slrs.is_some() => format!("{percent}% of {} and of each SLR", board.name),
            _ => format!("{percent}% of {}", board.name),
        };
        let slrs = board.slrs.as_ref().map(|slrs| {
            let dies = slrs.percent.len() as u64;
            Slrs { limits: slrs.percent.iter().map(|&share| limits(board, percent, dies, share)).collect() }
        });
        Self { name, resources: limits(board, percent, 1, 100), channels: board.memory.channels, slrs }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn demands(&self, needed: Resources) -> [Demand; 6] {
        Demand::each(needed, self.resources)
    }

    /// Those on the FPGA, and a DRAM channel for each port.
    pub fn all_demands(&self, needs: &Needs) -> impl Iterator<Item = Demand> + use<> {
        let channels = Demand { resource: "DRAM channel", needed: needs.ports as f64, available: self.channels as f64 };
        self.demands(needs.whole).into_iter().chain([channels])
    }

    pub fn scarcest(&self, needed: Resources) -> Demand {
        Demand::scarcest(needed, self.resources)
    }

    pub fn holds(&self, design: &dyn Core) -> bool {
        self.meets(&Needs::of(design))
    }

    pub fn meets(&self, needs: &Needs) -> bool {
        self.short_of(needs).next().is_none() && self.slrs.as_ref().is_none_or(|slrs| slrs.hold(needs))
    }

    /// Where the design's parts go, if the FPGA has several SLRs and they hold it.
    pub fn floorplan(&self, needs: &Needs) -> Option<Floorplan> {
        self.slrs.as_ref()?.plan(needs)
    }

    /// The resources of which more is needed than there is.
    fn short_of(&self, needs: &Needs) -> impl Iterator<Item = Demand> + use<> {
        self.all_demands(needs).filter(Demand::is_short)
    }

    /// The error says which resources run out, and what would fit.
    pub fn check(&self, design: &dyn Core) -> Result<()> {
        let needs = Needs::of(design);
        let shortage = match (Demand::describe(self.short_of(&needs)), &self.slrs) {
            (Some(shortages), _) => format!("it needs {shortages}"),
            (None, Some(slrs)) if !slrs.hold(&needs) => slrs.shortage(&needs),
            (None, _) => return Ok(()),
        };
        let Wording { unit, smaller, .. } = design.wording();
        let way_out = match design.shrunk(&|smaller| self.holds(smaller)) {
            Some(fewer) => format!(
                "{} would fit: {}",
                counted(fewer.units(), unit),
                shlex::try_join(fewer.flags().iter().map(String::as_str))?
            ),
            None => format!("it would not fit with fewer {unit}s either; try {smaller}"),
        };
        bail!("the design does not fit {}: {shortage} (predicted); {way_out}", self.name)
    }
}

/// For one of so many dies: `percent` of it, or its `share` in percent of the whole FPGA's limit if that is less.
fn limits(board: &Board, percent: u32, dies: u64, share: u32) -> Resources {
    let (chip, Capacity { lut, ff, bram36, dsp }) = (board.resources, board.left_for_kernel());
    let part = |percent: u32, whole: u32, left: u32| {
        let allowed = u64::from(whole) * u64::from(percent) / 100;
        (allowed / dies).min(allowed.min(left.into()) * u64::from(share) / 100)
    };
    let lut_sites = part(percent.max(CARRY_FILL_PERCENT), chip.lut, lut);
    Resources {
        lut: part(percent, chip.lut, lut),
        ff: part(percent, chip.ff, ff),
        bram36: part(percent, chip.bram36, bram36) as f64,
        dsp: part(percent, chip.dsp, dsp),
        carry4: lut_sites / 4,
        lut_sites,
    }
}
