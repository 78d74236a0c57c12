//! What a design needs of an FPGA, resource by resource.

use crate::contract::cost::{Area, Resources};
use crate::contract::interface::Interface;
use crate::contract::{Arrays, Core};
use crate::shell;
use crate::support::units::figure;

pub struct Needs {
    /// The core and the shell, part by part.
    pub area: Area,
    /// The sum of those parts.
    pub whole: Resources,
    /// The whole without the shell.
    pub core: Resources,
    pub ports: usize,
    pub arrays: Option<Arrays>,
}

impl Needs {
    pub fn of(design: &dyn Core) -> Self {
        Self::new(design, &design.interface())
    }

    /// For a caller that has the design's interface already.
    pub fn new(design: &dyn Core, interface: &Interface) -> Self {
        let core_area = design.area();
        let core = core_area.total();
        let area = shell::area_around(core_area, design, interface);
        Self { whole: area.total(), area, core, ports: interface.ports, arrays: design.arrays() }
    }
}

/// One resource: what a design needs of it, and what there is.
#[derive(Debug, Clone, Copy)]
pub struct Demand {
    pub resource: &'static str,
    pub needed: f64,
    pub available: f64,
}

impl Demand {
    pub fn each(needed: Resources, available: Resources) -> [Self; 6] {
        let (needed, available) = (needed.named(), available.named());
        std::array::from_fn(|at| Self { resource: needed[at].0, needed: needed[at].1, available: available[at].1 })
    }

    /// The resource of which the largest share is taken.
    pub fn scarcest(needed: Resources, available: Resources) -> Self {
        let [first, others @ ..] = Self::each(needed, available);
        others.into_iter().fold(first, |most, it| if it.share() > most.share() { it } else { most })
    }

    pub fn share(&self) -> f64 {
        if self.needed == 0.0 { 0.0 } else { self.needed / self.available }
    }

    pub fn is_short(&self) -> bool {
        self.needed > self.available
    }

    /// Such as `900 LUTs of 800 and 9 DSPs of 8`, if there are any.
    pub fn describe(demands: impl Iterator<Item = Self>) -> Option<String> {
        let describe = |it: Self| format!("{} {}s of {}", amount(it.needed), it.resource, amount(it.available));
        demands.map(describe).reduce(|all, next| format!("{all} and {next}"))
    }
}

/// A count of resources, which may end in half a BRAM36.
pub fn amount(count: f64) -> String {
    figure(count.floor()) + if count.fract() == 0.0 { "" } else { ".5" }
}
