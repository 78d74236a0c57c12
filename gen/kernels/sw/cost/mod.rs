//! What the array costs, and which designs are worth trying.

mod area;
mod replay;
mod run;
mod search;
mod stripe;
mod work;

use std::ops::Range;

use anyhow::Result;

use super::{Design, Flags, Size};
use crate::boards::Board;
use crate::cost::{Area, Cost, Fits, Launch};
use crate::interface::Stream;

impl Cost for Design {
    const UPDATE: &'static str = "cell";
    const UNIT: &'static str = "PE";
    /// The best case of the naive loop, whatever the scoring.
    const OPERATIONS: u32 = 19;
    const HOST_WORK: &'static str = "the host's reading and encoding of sequences, and its traceback";
    const IDLENESS: &'static str = "each pass fills and drains the arrays, and short or few queries leave PEs empty";
    const SMALLER: &'static str = "a narrower --axi-width, or --score-only";

    fn units(&self) -> u64 {
        self.total_pes().into()
    }

    fn area(&self) -> Area {
        area::core(self)
    }

    fn live_bits(&self, stream: &Stream) -> Vec<Range<u32>> {
        area::live_bits(self, stream)
    }

    fn launches(&self, size: &Size, channel_bytes: u64) -> Result<Vec<Launch>> {
        work::launches(self, size, channel_bytes)
    }

    fn candidates(flags: &Flags, size: &Size, board: &Board, fits: Fits<Self>) -> Result<Vec<Self>> {
        search::candidates(flags, size, board, fits)
    }

    fn shrunk(&self, fits: Fits<Self>) -> Option<Self> {
        search::shrunk(self, fits)
    }

    fn alternatives(&self, size: &Size, fits: Fits<Self>) -> Vec<Self> {
        search::alternatives(self, size, fits)
    }

    fn sacrifice(&self, other: &Self) -> Option<&'static str> {
        (other.score_only && !self.score_only).then_some("no alignments")
    }
}
