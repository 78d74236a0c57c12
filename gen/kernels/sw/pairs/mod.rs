//! `--core pairs`: arrays that each take a list of small pairs back to back, and walk their paths on the chip.

mod buffers;
mod cases;
pub mod cost;
mod expected;
mod params;
mod registers;
mod rtl;
mod shape;

use std::sync::Arc;

use anyhow::Result;
pub use buffers::{Lists, most_record_words, usual_record_words};
pub use params::{MOST_PES, MOST_TARGET, PairsDesign, PairsOptions, USUAL_PES, max_target_for};

use super::{KERNEL, SwSize};
use crate::contract::cost::{Area, Launch};
use crate::contract::interface::Interface;
use crate::contract::job::Case;
use crate::contract::{Arrays, Core, Fits, SizedJobs, Timed, TimedDesigns, Wording, timed};
use crate::shell::crossing;

pub const WORDING: Wording = Wording {
    kernel: &KERNEL,
    name: "pairs",
    unit: "PE",
    idleness: "short queries leave PEs empty, and the arrays wait for a walker that has many gaps to follow",
    smaller: "a narrower --axi-width, or a shorter --max-target",
};

impl Core for PairsDesign {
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
        rtl::modules(self)
    }

    fn suite(&self, seed: u64) -> Result<Vec<Case>> {
        Ok(cases::suite(self, seed))
    }

    fn examples(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        for (seed, (columns, count, rows)) in (1..).zip([(self.pes, 2 * self.arrays, self.pes + 9), (5, 7, 3)]) {
            let size = SwSize::given([columns.min(self.pes), count, rows.min(self.max_target), 1]);
            cases.extend(cases::sized(self, &size, seed)?);
        }
        Ok(cases)
    }

    fn units(&self) -> u64 {
        (self.pes * self.arrays).into()
    }

    fn area(&self) -> Area {
        cost::area::core(self)
    }

    fn arrays(&self) -> Option<Arrays> {
        crossing::far_arrays(self.arrays, |index| format!("g_array[{index}].aligner/far"))
    }

    fn shrunk(&self, fits: Fits) -> Option<Arc<dyn Core>> {
        Some(Arc::new(cost::search::fullest(self, self.arrays, fits)?))
    }
}

impl Timed<SwSize> for PairsDesign {
    fn launches(&self, size: &SwSize, _: u64) -> Result<Vec<Launch>> {
        cost::work::even_launches(self, size)
    }

    fn alternatives(&self, _: &SwSize, fits: Fits) -> TimedDesigns<SwSize> {
        timed(cost::search::alternatives(self, fits))
    }
}

impl SizedJobs<SwSize> for PairsDesign {
    fn cases(&self, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
        cases::sized(self, size, seed)
    }
}
