//! `--core rows`: lanes that hold a particle each and a whole histogram, while the other particles stream past.

mod buffers;
mod cases;
pub mod cost;
pub mod params;
mod registers;
mod rtl;
mod shape;

use std::sync::Arc;

use anyhow::Result;
pub use params::{RowsDesign, RowsOptions};
pub use registers::SETS;

use super::{KERNEL, PpSize};
use crate::contract::cost::{Area, Launch};
use crate::contract::interface::Interface;
use crate::contract::job::Case;
use crate::contract::{Core, Fits, SizedJobs, Timed, TimedDesigns, Wording, timed};

pub const WORDING: Wording = Wording {
    kernel: &KERNEL,
    name: "rows",
    unit: "lane",
    idleness: "each pass sweeps and reports every bin, and small sets leave lanes empty",
    smaller: "fewer --bins, --coord-bits or --weight-bits, or a narrower --axi-width",
};

impl Core for RowsDesign {
    fn wording(&self) -> &'static Wording {
        &WORDING
    }

    fn flags(&self) -> Vec<String> {
        self.arguments()
    }

    fn stored(&self) -> Result<toml::Table> {
        Ok(toml::Table::try_from(self)?)
    }

    fn interface(&self) -> Interface {
        registers::interface(self)
    }

    fn modules(&self) -> Result<String> {
        rtl::core(self)
    }

    fn suite(&self, seed: u64) -> Result<Vec<Case>> {
        Ok(cases::suite(self, seed))
    }

    fn examples(&self) -> Result<Vec<Case>> {
        (1..).zip([2 * self.lanes + 21, 3]).map(|(seed, count)| cases::sized(self, count, seed)).collect()
    }

    fn units(&self) -> u64 {
        self.lanes.into()
    }

    fn area(&self) -> Area {
        cost::area::core(self)
    }

    fn shrunk(&self, fits: Fits) -> Option<Arc<dyn Core>> {
        Some(Arc::new(cost::search::shrunk(self, fits)?))
    }
}

impl Timed<PpSize> for RowsDesign {
    fn launches(&self, size: &PpSize, channel_bytes: u64) -> Result<Vec<Launch>> {
        Ok(cost::work::in_blocks(self, size.count()?.into(), self.block(channel_bytes)? as u64, channel_bytes))
    }

    fn alternatives(&self, _: &PpSize, fits: Fits) -> TimedDesigns<PpSize> {
        timed(cost::search::alternatives(self, fits))
    }
}

impl SizedJobs<PpSize> for RowsDesign {
    fn cases(&self, size: &PpSize, seed: u64) -> Result<Vec<Case>> {
        Ok(vec![cases::sized(self, size.count()?, seed)?])
    }
}
