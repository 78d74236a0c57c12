//! Whether a design fits a board, and what would if it does not.

use anyhow::{Result, bail};

use crate::boards::{Board, Capacity};
use crate::contract::cost::Resources;
use crate::contract::{Core, Wording};
use crate::shell;
use crate::support::units::{counted, figure};

/// The share of an FPGA that a kernel can count on. PCIe, the DRAM controllers and routing need the rest.
pub const USUAL_FILL_PERCENT: u32 = 70;

/// What a design may take of a board.
#[derive(Debug, Clone)]
pub struct Room {
    /// Such as `70% of ku3`.
    name: String,
    resources: Resources,
    channels: usize,
}

/// One resource: what a design needs of it, and what there is.
#[derive(Debug, Clone, Copy)]
pub struct Demand {
    pub resource: &'static str,
    pub needed: f64,
    pub available: f64,
}

impl Demand {
    pub fn share(&self) -> f64 {
        if self.needed == 0.0 { 0.0 } else { self.needed / self.available }
    }
}

impl Room {
    /// The whole FPGA, less what PCIe and the memory controllers take.
    pub fn whole(board: &Board) -> Self {
        Self::share(board, 100)
    }

    /// That share of the FPGA, or what PCIe and the memory controllers leave if that is less.
    pub fn share(board: &Board, percent: u32) -> Self {
        let chip = board.resources;
        let Capacity { lut, ff, bram36, dsp } = board.left_for_kernel();
        let part = |whole: u32, left: u32| (u64::from(whole) * u64::from(percent) / 100).min(left.into());
        let name = match (percent, &board.vitis) {
            (100, Some(_)) => format!("what the Vitis platform leaves of {}", board.name),
            (100, None) => format!("what PCIe and the memory controllers leave of {}", board.name),
            _ => format!("{percent}% of {}", board.name),
        };
        let resources = Resources {
            lut: part(chip.lut, lut),
            ff: part(chip.ff, ff),
            bram36: part(chip.bram36, bram36) as f64,
            dsp: part(chip.dsp, dsp),
            carry4: part(chip.lut, lut) / 4,
        };
        Self { name, resources, channels: board.memory.channels }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn demands(&self, needed: Resources) -> [Demand; 4] {
        let (needed, available) = (needed.named(), self.resources.named());
        std::array::from_fn(|at| Demand { resource: needed[at].0, needed: needed[at].1, available: available[at].1 })
    }

    /// Those, and the carry chains of a design that counts them.
    pub fn demands_with_carry(&self, needed: Resources) -> impl Iterator<Item = Demand> + use<> {
        let carry =
            Demand { resource: "CARRY4", needed: needed.carry4 as f64, available: self.resources.carry4 as f64 };
        self.demands(needed).into_iter().chain((needed.carry4 > 0).then_some(carry))
    }

    /// Each port needs a channel of its own.
    pub fn channel_demand(&self, ports: usize) -> Demand {
        Demand { resource: "DRAM channel", needed: ports as f64, available: self.channels as f64 }
    }

    /// The resource of which the largest share is taken.
    pub fn scarcest(&self, needed: Resources) -> Demand {
        let [first, ..] = self.demands(needed);
        self.demands_with_carry(needed).fold(first, |most, it| if it.share() > most.share() { it } else { most })
    }

    pub fn holds(&self, design: &dyn Core) -> bool {
        self.shortages(design).next().is_none()
    }

    fn shortages(&self, design: &dyn Core) -> impl Iterator<Item = Demand> {
        let interface = design.interface();
        self.short_of(shell::area_within(design, &interface).total(), interface.ports)
    }

    /// The resources of which more is needed than there is.
    pub fn short_of(&self, needed: Resources, ports: usize) -> impl Iterator<Item = Demand> + use<> {
        self.demands_with_carry(needed).chain([self.channel_demand(ports)]).filter(|it| it.needed > it.available)
    }

    /// The error says which resources run out, and what would fit.
    pub fn check(&self, design: &dyn Core) -> Result<()> {
        let describe =
            |Demand { resource, needed, available }| format!("{} {resource}s of {}", amount(needed), amount(available));
        let shortages: Vec<String> = self.shortages(design).map(describe).collect();
        if shortages.is_empty() {
            return Ok(());
        }
        let Wording { unit, smaller, .. } = design.wording();
        let way_out = match design.shrunk(&|smaller| self.holds(smaller)) {
            Some(fewer) => format!(
                "{} would fit: {}",
                counted(fewer.units(), unit),
                shlex::try_join(fewer.flags().iter().map(String::as_str))?
            ),
            None => format!("it would not fit with fewer {unit}s either; try {smaller}"),
        };
        bail!("the design does not fit {}: it needs {} (predicted); {way_out}", self.name, shortages.join(" and "))
    }
}

/// A count of resources, which may end in half a BRAM36.
pub fn amount(count: f64) -> String {
    figure(count.floor()) + if count.fract() == 0.0 { "" } else { ".5" }
}
