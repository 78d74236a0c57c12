//! `--core filter`: one chain of narrow PEs, which only marks the pairs that may reach a threshold.

mod buffers;
mod cases;
pub mod chain;
pub mod cost;
mod expected;
mod params;
mod registers;
mod rtl;
mod shape;

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
pub use buffers::Batch;
pub use cost::work::TargetLoad;
pub use params::{FilterDesign, FilterOptions, SCORE_BITS};
pub use registers::TARGETS;

use super::scoring::Mode;
use super::{KERNEL, SwSize};
use crate::contract::cost::{Area, Launch};
use crate::contract::interface::{Interface, Stream};
use crate::contract::job::Case;
use crate::contract::{Arrays, Core, Fits, SizedJobs, Timed, TimedDesigns, Wording, timed};
use crate::support::errors::Usage;

pub const WORDING: Wording = Wording {
    kernel: &KERNEL,
    name: "filter",
    unit: "PE",
    idleness: "each pass loads and drains the chain, and few queries leave PEs empty",
    smaller: "a narrower --axi-width, or fewer --score-bits",
};

pub fn check_mode(mode: Option<Mode>) -> Result<()> {
    let mode = mode.unwrap_or_default();
    ensure!(mode == Mode::Local, Usage(format!("--core filter aligns locally; for --mode {mode} use --core scan")));
    Ok(())
}

impl Core for FilterDesign {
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
        let sizes = [[self.pes, 1, 150, 4], [shape::SEGMENT_PES, self.pes / shape::SEGMENT_PES, 20, 7]];
        let mut cases = Vec::new();
        for (seed, size) in (1..).zip(sizes) {
            cases.extend(cases::sized(self, &SwSize::given(size), seed)?);
        }
        Ok(cases)
    }

    fn units(&self) -> u64 {
        self.pes.into()
    }

    fn area(&self) -> Area {
        cost::area::core(self)
    }

    fn live_bits(&self, stream: &Stream) -> Vec<Range<u32>> {
        cost::area::live_bits(self, stream)
    }

    fn arrays(&self) -> Option<Arrays> {
        // Only registers face each other between two sections, so the chain needs no crossings.
        let count = shape::Shape::of(self).sections;
        (count > 1).then_some(Arrays { count, is_chain: true, instance: |index| format!("g_section[{index}].section") })
    }

    fn shrunk(&self, fits: Fits) -> Option<Arc<dyn Core>> {
        Some(Arc::new(cost::search::longest(self, self.pes, fits)?))
    }
}

impl Timed<SwSize> for FilterDesign {
    fn launches(&self, size: &SwSize, channel_bytes: u64) -> Result<Vec<Launch>> {
        Ok(cost::work::EvenJob::new(self, size)?.launches(self, channel_bytes))
    }

    fn alternatives(&self, _: &SwSize, fits: Fits) -> TimedDesigns<SwSize> {
        timed(cost::search::alternatives(self, fits))
    }

    fn assumption(&self, _: &SwSize) -> Option<&'static str> {
        Some("--core filter only marks pairs, and this leaves out scoring them. Give the two files to count that too")
    }
}

impl SizedJobs<SwSize> for FilterDesign {
    fn cases(&self, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
        cases::sized(self, size, seed)
    }
}
