//! What a design takes of an FPGA, what a job takes of it, and which designs are worth trying.

mod area;
mod replay;
mod search;
mod work;

use anyhow::Result;

use super::{BINS, Design, Flags, LANES, Size};
use crate::boards::Board;
use crate::cost::{Area, Cost, Fits, Launch, largest};
use crate::interface::AxiWidth;

pub use search::windowed_candidates;
pub use work::{launch, launches};

impl Cost for Design {
    const UPDATE: &'static str = "pair";
    const UNIT: &'static str = "lane";
    /// The inner loop of the published kernel.
    const OPERATIONS: u32 = 20;
    const HOST_WORK: &'static str = "reading the particles, the form factors, the Debye sum and the fit";
    const IDLENESS: &'static str = "each pass sweeps and reports every bin, and small sets leave lanes empty";
    const SMALLER: &'static str = "fewer --bins, --coord-bits or --weight-bits, or a narrower --axi-width";

    fn units(&self) -> u64 {
        self.lanes.into()
    }

    fn area(&self) -> Area {
        area::core(self)
    }

    fn launches(&self, size: &Size, channel_bytes: u64) -> Result<Vec<Launch>> {
        Ok(work::in_blocks(self, size.count()?.into(), self.block(channel_bytes)? as u64))
    }

    fn candidates(flags: &Flags, size: &Size, _: &Board, fits: Fits<Self>) -> Result<Vec<Self>> {
        let particles = size.count()?.into();
        // The other flags change the answer, so they are the user's.
        search::lanes_and_buses(&Self::new(flags)?, flags, &[particles], fits)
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
