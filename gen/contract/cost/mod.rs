//! The terms in which a core states its area and its work, from which `estimate` predicts the rest.

mod area;
mod ram;
mod work;

use std::ops::RangeInclusive;

pub use area::{Area, Coefficients, Resources, multiplexer};
pub use work::{Feeding, HostWork, Launch, ReadWaits, Step, Transfers};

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
