//! What a design takes of an FPGA, what a job takes of it, and which designs are worth trying.

mod area;
mod replay;
mod work;

use std::collections::BTreeSet;

use anyhow::Result;

use super::shape::Shape;
use super::{BINS, Design, Flags, LANES, Size};
use crate::boards::Board;
use crate::cost::{Area, Cost, Fits, Launch, largest};
use crate::interface::AxiWidth;

pub use work::{launch, launches};

/// Beyond the fewest rows that fit, so many more are tried one by one.
const NEAR_ROWS: u64 = 8;

impl Cost for Design {
    const UPDATE: &'static str = "pair";
    const UNIT: &'static str = "lane";
    /// The inner loop of the published kernel.
    const OPERATIONS: u32 = 20;
    const HOST_WORK: &'static str = "reading the particles, the form factors, the Debye sum and the fit";
    const SMALLER: &'static str = "fewer --bins or --weight-bits, or a narrower --axi-width";

    fn units(&self) -> u64 {
        self.lanes.into()
    }

    fn area(&self) -> Area {
        area::core(self)
    }

    fn launches(&self, size: &Size, _: u64) -> Result<Vec<Launch>> {
        Ok(vec![launch(self, size.count()?.into(), None)])
    }

    fn candidates(flags: &Flags, size: &Size, _: &Board, fits: Fits<Self>) -> Result<Vec<Self>> {
        let particles = u64::from(size.count()?);
        let asked = Self::new(flags)?;
        // The other flags change the answer, so they are the user's. A bus that carries a particle a cycle is enough.
        let narrow = AxiWidth::try_from(Shape::of(&asked).particle_bits())?;
        let widths =
            if flags.shell.axi_width.is_some() { vec![asked.axi_width] } else { vec![asked.axi_width, narrow] };
        let mut designs = Vec::new();
        for axi_width in widths {
            let design = Self { axi_width, ..asked.clone() };
            if flags.lanes.is_some() {
                designs.push(design);
                continue;
            }
            let most = design.shrunk(fits).map_or(1, |most| most.lanes);
            let fewer = (0..).map(|power| 1 << power).take_while(|&lanes| lanes < most);
            // A small job's last row should be full too, and each lane lengthens its sweeps.
            let rows = particles.div_ceil(most.into()).max(1);
            let even = (rows..rows + NEAR_ROWS).map(|rows| particles.div_ceil(rows).max(1) as u32);
            designs.extend(
                BTreeSet::from_iter(fewer.chain(even).chain([most])).into_iter().map(|lanes| design.with_lanes(lanes)),
            );
        }
        Ok(designs)
    }

    fn shrunk(&self, fits: Fits<Self>) -> Option<Self> {
        largest(LANES, |lanes| fits(&self.with_lanes(lanes))).map(|lanes| self.with_lanes(lanes))
    }

    fn alternatives(&self, _: &Size, fits: Fits<Self>) -> Vec<Self> {
        let up_to_twice = self.lanes..=(2 * self.lanes).min(*LANES.end());
        let more_lanes =
            self.with_lanes(largest(up_to_twice, |lanes| fits(&self.with_lanes(lanes))).unwrap_or(self.lanes));
        let widest_bus = Self { axi_width: AxiWidth::default(), ..self.clone() };
        let fewer_windows = Self { bins: (2 * self.bins).min(*BINS.end()), ..self.clone() };
        [more_lanes, widest_bus, fewer_windows].into_iter().filter(|other| other != self).collect()
    }
}

impl Design {
    fn with_lanes(&self, lanes: u32) -> Self {
        Self { lanes, ..self.clone() }
    }
}
