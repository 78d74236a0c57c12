//! The widths, depths and delays that follow from a design.

use super::command::COUNT_BITS;
use super::params::TiledDesign;
use crate::kernels::pp::{blocks, root};
use crate::support::verilog::bits_for;

pub const COUNTER_BITS: u32 = 9;
pub const TOTAL_BITS: u32 = 32;
pub const HEAD_LATENCY: u32 = 3;
pub const DISTANCE_LATENCY: u32 = 4;
/// The registers on a half-full counter's way from the array's end back to the sequencer.
pub const RETURN_CYCLES: u32 = 4;
/// The commands whose particles may be on their way. They hide the DRAM's latency.
pub const ORDERS: u32 = 32;

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub coord_bits: u32,
    pub twins: u32,
    pub bin_bits: u32,
    /// Only the bits of a distance that number its bin are worked out.
    pub root_bits: u32,
    pub ring_bits: u32,
    /// Holds one counter of each lane, added up.
    pub count_bits: u32,
    /// The width of a 36 Kb block RAM that is as deep as there are bins.
    pub slice_bits: u32,
}

impl Shape {
    pub fn of(design: &TiledDesign) -> Self {
        let bin_bits = design.bins.ilog2();
        Self {
            coord_bits: design.coord_bits,
            twins: design.lanes / 2,
            bin_bits,
            root_bits: bin_bits,
            ring_bits: design.window.ilog2(),
            count_bits: bits_for(u64::from(design.lanes) * ((1 << COUNTER_BITS) - 1)),
            slice_bits: blocks::slice_bits(design.bins),
        }
    }

    pub fn root_latency(&self) -> u32 {
        root::latency(self.root_bits)
    }

    /// Cycles from a particle's entering a twin until its bin is known, which is when a drain in its place must enter.
    pub fn drain_cycle(&self) -> u32 {
        DISTANCE_LATENCY + self.root_latency()
    }

    /// Cycles from a particle's entering the gauge until its distance from the centre is known.
    pub fn gauge_latency(&self) -> u32 {
        4 + root::latency(self.bin_bits + 1)
    }

    /// Cycles from a drain's leaving the sequencer until the totals must look up its bin.
    pub fn totals_cycle(&self) -> u32 {
        HEAD_LATENCY + self.drain_cycle() + self.twins + 2
    }

    /// Cycles until a turn has left the array: it is in the totals, or its half-full counter is known.
    pub fn latency(&self) -> u32 {
        self.totals_cycle() + RETURN_CYCLES + 3
    }

    /// Of an order that feeds particles: its first and last item, and its window.
    pub fn run_bits(&self) -> u32 {
        3 + COUNT_BITS + 1 + 2 * self.bin_bits
    }

    /// Holds such a run, or a centre.
    pub fn payload_bits(&self) -> u32 {
        self.run_bits().max(3 * self.coord_bits)
    }

    pub fn order_bits(&self) -> u32 {
        self.payload_bits() + 6
    }
}

#[cfg(test)]
mod tests {
    use super::super::params::tests::design;
    use super::super::params::{BINS, LANES};
    use super::*;

    /// The bound in sequencer.v.
    #[test]
    fn no_counter_can_wrap_in_the_longest_array() {
        let shape = Shape::of(&design(&format!("--lanes {} --bins {}", LANES.end(), BINS.end())));
        assert!(shape.latency() + 4 < 1 << (COUNTER_BITS - 1));
    }
}
