//! The area of rtl-templates/rows, counted from the shape's widths.

use crate::contract::cost::{Area, Coefficients};
use crate::kernels::pp::blocks::{bin_ram, multipliers};
use crate::kernels::pp::root;
use crate::kernels::pp::rows::RowsDesign;
use crate::kernels::pp::rows::shape::{
    BinSum, COUNT_BITS, LANES_A_GROUP, LEVEL_BITS, MOMENT_LATENCY, PAIR_BITS, Shape,
};

static COEFFICIENTS: Coefficients = Coefficients::new(include_str!("coefficients.toml"));

pub fn core(design: &RowsDesign) -> Area {
    let shape = Shape::of(design);
    let mut area = Area::default().scaled_by(&COEFFICIENTS);
    design.distance_area(&shape, &mut area);
    let (lut, ff) = root::area(shape.root_bits);
    area.logic("lane root", design.lanes, lut, ff);
    root::add_adders(&mut area, design.lanes, shape.root_bits);
    design.bins_area(&shape, &mut area);
    if shape.spills {
        design.spill_area(&shape, &mut area);
    }
    design.shared_area(&shape, &mut area);
    area
}

impl RowsDesign {
    fn distance_area(&self, shape: &Shape, area: &mut Area) {
        let (bits, norm) = (self.coord_bits, shape.norm_bits());
        // The particle that passes and the one held. The DSPs hold the rest, but for one sum and the norms' adder.
        area.logic("lane distance", self.lanes, bits + norm - 3, 4 * bits + 2 * norm);
        area.adders(self.lanes + 1, bits + 1, 0);
        area.adders(self.lanes + 1, norm, 0);
        // The lanes' two products, and the two of the norm that they share.
        for operand in [bits + 1, bits] {
            multipliers(area, self.lanes + 1, operand, operand, norm.min(2 * operand));
        }
    }

    fn bins_area(&self, shape: &Shape, area: &mut Area) {
        let (lanes, address, weight) = (self.lanes, shape.bin_bits, self.weight_bits);
        let window = shape.root_bits.saturating_sub(address);
        let (lut, ff) = forwarding(shape);
        area.logic(
            "lane address",
            lanes,
            lut + address + 2 * window + 8,
            ff + address + weight + shape.missed_bits + 9,
        );
        area.logic("lane address", lanes.div_ceil(LANES_A_GROUP), 0, shape.root_bits + window + 1);

        area.adders(lanes, shape.root_bits + 1, 1);
        area.counters(lanes, shape.missed_bits);

        let dsps = multipliers(area, lanes, weight, weight, 2 * weight);
        for tally in shape.tallies() {
            area.logic("lane bins", lanes, 2 * tally.lane_bits, 3 * tally.lane_bits + tally.drain_bits);
            // A DSP's 48-bit adder does the accumulating when nothing else needs its product.
            if dsps == 0 || self.moments || tally.lane_bits > 48 {
                area.logic("lane adder", lanes, tally.lane_bits, 2 * tally.lane_bits);
                area.adders(lanes, tally.lane_bits, 0);
            }
            area.adders(lanes, tally.drain_bits, 0);
            bin_ram(area, self.bins, lanes, tally.lane_bits);
        }
        if let Some(moment) = shape.moment {
            let square = 2 * shape.root_bits;
            multipliers(area, lanes, square + 1, 2 * weight, moment.increment_bits);
            area.logic(
                "lane moment",
                lanes,
                square + moment.increment_bits,
                MOMENT_LATENCY * (address + 2 * weight + 1),
            );
        }
    }

    fn spill_area(&self, shape: &Shape, area: &mut Area) {
        let (address, BinSum { lane_bits, drain_bits, .. }) = (shape.bin_bits, shape.sum);
        let tracker = address.div_ceil(3) + LEVEL_BITS;
        // The choice of address, the bin taken, and the chain's second register.
        area.logic("lane spill", self.lanes, address + tracker + 10, 4 * address + tracker + lane_bits + drain_bits);
        let (bits, (lut, ff)) = (shape.reservoir_bits(), forwarding(shape));
        area.logic("reservoirs", shape.reservoirs(), 4 * bits + address + lut, 5 * bits + drain_bits + ff);
        bin_ram(area, self.bins, shape.reservoirs(), bits);
        area.adders(2 * shape.reservoirs(), bits, 0);
    }

    fn shared_area(&self, shape: &Shape, area: &mut Area) {
        let (particle, address) = (shape.particle_bits(), shape.bin_bits);
        let lut = particle + 5 * self.coord_bits + 2 * self.weight_bits + 2 * address + 135;
        area.logic("pp control", 1, lut, particle + 6 * self.coord_bits + COUNT_BITS + shape.period_bits + 50);
        area.logic("pp totals", 1, PAIR_BITS + 10, PAIR_BITS + 2 * address + 10);
        for bits in [PAIR_BITS + 1, shape.period_bits, COUNT_BITS, address, address, address] {
            area.counters(1, bits);
        }
        for tally in shape.tallies() {
            area.logic("pp totals", 1, 3 * tally.total_bits, 2 * tally.total_bits);
            area.adders(3, tally.total_bits.div_ceil(2), 0);
            bin_ram(area, self.bins, 1, tally.total_bits);
        }
    }
}

/// The LUTs and FFs with which an accumulator compares an address with the four ahead of it.
fn forwarding(shape: &Shape) -> (u32, u32) {
    let triples = 4 * shape.bin_bits.div_ceil(3);
    (triples + 5, triples + 4 * shape.bin_bits + 4)
}
