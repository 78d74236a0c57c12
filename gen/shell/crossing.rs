//! The registers between the shell and an array, which let the array lie in another SLR.
//!
//! Every design of several arrays has them, so the Verilog is the same for all boards.

use crate::contract::Arrays;
use crate::contract::cost::Area;

/// The registers on the way to an array, or back. With the register that sends, that is one on either side of two SLR borders.
pub const CROSSING_CYCLES: u32 = 3;
/// The depth of the queue at the far end of a stream. Half of it is for the items that are on their way.
pub(super) const QUEUED_ITEMS: u32 = 32;

/// Whether a design of so many arrays has crossings.
pub fn are_far(arrays: u32) -> bool {
    arrays > 1
}

/// `instance` names the array itself, behind its crossings.
pub fn far_arrays(count: u32, instance: fn(u32) -> String) -> Option<Arrays> {
    are_far(count).then_some(Arrays { count, is_chain: false, instance })
}

/// The cycles that the way to an array and back adds.
pub fn round_trip(arrays: u32) -> u32 {
    if are_far(arrays) { 2 * CROSSING_CYCLES } else { 0 }
}

/// Adds each array's crossings: for so many plain `bits`, and for `streams` of these widths.
pub fn add_area(area: &mut Area, arrays: u32, bits: u32, streams: &[u32]) {
    if !are_far(arrays) {
        return;
    }
    area.logic("crossings", arrays, 0, CROSSING_CYCLES * bits);
    for &width in streams {
        area.logic("crossings", arrays, 22, CROSSING_CYCLES * (width + 2) + width + 20);
        area.lut_ram(arrays, width, QUEUED_ITEMS);
        area.fifo_pointers(arrays, QUEUED_ITEMS);
    }
}
