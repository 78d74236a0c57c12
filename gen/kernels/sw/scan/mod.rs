//! `--core scan`: systolic arrays that hold a query each, while the targets stream through them.

mod buffers;
mod cases;
mod cost;
mod datapath;
mod directions;
mod expected;
mod params;
mod registers;
mod rtl;

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
pub use buffers::Batch;
pub use cost::run::ScanRun;
pub use cost::search::{alternatives, candidates};
pub use params::{MAX_QUERY, ScanDesign, ScanOptions};
pub use registers::TARGETS;

use super::{KERNEL, SwSize};
use crate::contract::cost::{Area, Launch};
use crate::contract::interface::{Interface, Stream};
use crate::contract::job::Case;
use crate::contract::{Arrays, Core, Fits, SizedJobs, Timed, TimedDesigns, Wording, timed};
use crate::shell::crossing;

pub const WORDING: Wording = Wording {
    kernel: &KERNEL,
    name: "scan",
    unit: "PE",
    idleness: "each pass fills and drains the arrays, and short or few queries leave PEs empty",
    smaller: "a narrower --axi-width, or --score-only",
};

impl Core for ScanDesign {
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
        cases::suite(self, seed)
    }

    fn examples(&self) -> Result<Vec<Case>> {
        let mut cases = Vec::new();
        let sizes = [(self.pes + 3, self.arrays, 70, 2), (1, 1, 20, 1), (9, self.arrays, 3, 7)];
        for (seed, (query_length, queries, target_length, targets)) in (1..).zip(sizes) {
            let size = SwSize::given([query_length.min(self.max_query), queries, target_length, targets]);
            cases.extend(cases::sized(self, &size, seed)?);
        }
        Ok(cases)
    }

    fn units(&self) -> u64 {
        self.total_pes().into()
    }

    fn area(&self) -> Area {
        cost::area::core(self)
    }

    fn live_bits(&self, stream: &Stream) -> Vec<Range<u32>> {
        cost::area::live_bits(self, stream)
    }

    fn arrays(&self) -> Option<Arrays> {
        crossing::far_arrays(self.arrays, |index| format!("g_array[{index}].pes/far"))
    }

    fn shrunk(&self, fits: Fits) -> Option<Arc<dyn Core>> {
        Some(Arc::new(cost::search::shrunk(self, fits)?))
    }

    fn fewer_bytes(&self) -> Option<&'static str> {
        (!self.score_only).then_some(
            "this job returns every direction; `align` scans as --score-only does, and fetches only its hits'",
        )
    }

    fn lacks(&self) -> Option<&'static str> {
        self.score_only.then_some("alignments")
    }
}

impl Timed<SwSize> for ScanDesign {
    fn launches(&self, size: &SwSize, channel_bytes: u64) -> Result<Vec<Launch>> {
        cost::work::launches(self, size, channel_bytes)
    }

    fn alternatives(&self, size: &SwSize, fits: Fits) -> TimedDesigns<SwSize> {
        timed(cost::search::alternatives(self, size, fits))
    }
}

impl SizedJobs<SwSize> for ScanDesign {
    fn cases(&self, size: &SwSize, seed: u64) -> Result<Vec<Case>> {
        cases::sized(self, size, seed)
    }
}
