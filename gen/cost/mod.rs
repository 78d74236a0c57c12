//! What a kernel says about its area and its work, from which `estimate` predicts the rest.

mod area;
mod ram;
mod work;

use std::ops::{Range, RangeInclusive};

use anyhow::Result;

pub use area::{Area, Resources, multiplexer};
pub use work::{Channel, Launch, ReadWaits, Step, Transfers};

use crate::boards::Board;
use crate::interface::Stream;
use crate::kernel::Kernel;

/// Whether a design fits the room that there is.
pub type Fits<'a, K> = &'a dyn Fn(&K) -> bool;

pub trait Cost: Kernel {
    /// What the kernel computes many of: `cell`, `pair`.
    const UPDATE: &'static str;
    /// What computes one of them a cycle: `PE`, `lane`.
    const UNIT: &'static str;
    /// The operations of the plain C that one update replaces.
    const OPERATIONS: u32;
    /// The host's work, which no estimate includes.
    const HOST_WORK: &'static str;
    /// Why units stand idle although memory keeps up.
    const IDLENESS: &'static str;
    /// The flags that make a design smaller when fewer units will not.
    const SMALLER: &'static str;

    /// All its PEs or lanes.
    fn units(&self) -> u64;

    /// The core's area, counted from its structure. The shell's is added from the interface.
    fn area(&self) -> Area;

    /// The bits of a stream's items that the core reads, or that it writes as anything but 0. Synthesis drops the rest.
    fn live_bits(&self, stream: &Stream) -> Vec<Range<u32>> {
        std::iter::once(0..stream.item_bits).collect()
    }

    /// The runs that do a job of this size, where a run's buffers may take `channel_bytes` of each channel.
    /// An error names the SIZE flag that is missing or too large.
    fn launches(&self, size: &Self::Size, channel_bytes: u64) -> Result<Vec<Launch>>;

    /// The designs worth ranking for a job, with every flag that was given unchanged. They need not all fit.
    fn candidates(flags: &Self::Flags, size: &Self::Size, board: &Board, fits: Fits<Self>) -> Result<Vec<Self>>;

    /// The same design with as many units as fit, if any number does.
    fn shrunk(&self, fits: Fits<Self>) -> Option<Self>;

    /// Designs one change away that may be faster. `estimate` predicts each, and suggests those that are.
    fn alternatives(&self, size: &Self::Size, fits: Fits<Self>) -> Vec<Self>;

    /// What the user gives up by changing to one of those.
    fn sacrifice(&self, _other: &Self) -> Option<&'static str> {
        None
    }
}

/// The largest value that passes, where all below it pass too.
pub fn largest(range: RangeInclusive<u32>, passes: impl Fn(u32) -> bool) -> Option<u32> {
    let (mut low, mut high) = range.into_inner();
    if low > high || !passes(low) {
        return None;
    }
    while low < high {
        let middle = low + (high - low).div_ceil(2);
        match passes(middle) {
            true => low = middle,
            false => high = middle - 1,
        }
    }
    Some(low)
}

/// The fewest units that take the items in as few rounds as these do.
pub fn evened(items: u64, units: u32) -> u32 {
    items.div_ceil(items.div_ceil(units.into()).max(1)).max(1) as u32
}
