//! The widths, depths and delays that follow from a design.

use super::params::RowsDesign;
use crate::kernels::pp::{MAX_BIN_SHIFT, MAX_PARTICLES, blocks, root};
use crate::support::verilog::bits_for;

/// Holds `MAX_PARTICLES` itself.
pub const COUNT_BITS: u32 = MAX_PARTICLES.ilog2() + 1;
/// Two full sets make 2^48 pairs.
pub const PAIR_BITS: u32 = 2 * MAX_PARTICLES.ilog2();
pub const NORM_LATENCY: u32 = 3;
pub const DISTANCE_LATENCY: u32 = 3;
pub const MOMENT_LATENCY: u32 = 2;
/// Lanes that share one registered copy of the window.
pub const LANES_A_GROUP: u32 = 8;
/// A lane empties (spills) its fullest bin into a wider reservoir once in so many cycles. One reservoir serves as many lanes.
pub const SPILL_TURNS: u32 = 256;
/// The bits by which a lane that spills compares its bins.
pub const LEVEL_BITS: u32 = 5;
/// A bin of such a lane holds 2^12 of the largest product. fullest.v shows that to be enough.
pub const HEADROOM_BITS: u32 = 12;

/// That proof holds for sweeps up to 2^22 cycles apart.
const LONGEST_SPILLING_PERIOD_BITS: u32 = 22;
/// A sweep reads out and clears every bin. Sweeps may take 1 cycle in 2^7; wider bins than for 1 in 2^9 would gain nothing.
const SWEEP_RARITY: (u32, u32) = (7, 9);

/// One of the sums that a bin keeps, on its way from a pair to the totals. All of them are signed.
#[derive(Debug, Clone, Copy)]
pub struct BinSum {
    pub name: &'static str,
    pub increment_bits: u32,
    /// In a lane's own bins.
    pub lane_bits: u32,
    /// Summed over the lanes.
    pub drain_bits: u32,
    pub total_bits: u32,
}

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub lanes: u32,
    pub bin_bits: u32,
    pub root_bits: u32,
    /// Holds the number of lanes, and so the count of one cycle's pairs that miss the window.
    pub missed_bits: u32,
    /// Of each of a particle's four numbers in memory.
    pub field_bits: u32,
    /// The width of a 36 Kb block RAM that is as deep as there are bins.
    pub slice_bits: u32,
    /// A sweep begins every 2^`period_bits` cycles.
    pub period_bits: u32,
    /// Each lane keeps emptying its fullest bin into a reservoir, so that its bins need not last a whole period.
    pub spills: bool,
    pub sum: BinSum,
    pub moment: Option<BinSum>,
}

impl Shape {
    pub fn of(design: &RowsDesign) -> Self {
        let bin_bits = design.bins.ilog2();
        let root_bits = design.coord_bits + 1;
        let product_bits = 2 * design.weight_bits;
        let slice_bits = blocks::slice_bits(design.bins);

        // A sweep must also cross the array before the next begins, which takes longer than its bins in a very long one.
        let sweep_bits = bin_bits.max((design.lanes.next_power_of_two().ilog2() + 1).saturating_sub(SWEEP_RARITY.0));
        // Fewer than 2^period products of at most 2^(product_bits - 2) fit period + product_bits - 1 signed bits.
        let [least, most] = [SWEEP_RARITY.0, SWEEP_RARITY.1].map(|rarity| sweep_bits + rarity + product_bits - 1);
        let lasting_bits = half_blocks_width(least, slice_bits).min(most);
        let spilling_bits = product_bits - 1 + HEADROOM_BITS;
        // A bin's moment may be large while its sum is small, so one choice of bin cannot serve both.
        let spills = !design.moments && half_blocks_width(spilling_bits, slice_bits) < least;
        let (lane_bits, period_bits) = match spills {
            true => (spilling_bits, (sweep_bits + SWEEP_RARITY.1).min(LONGEST_SPILLING_PERIOD_BITS)),
            false => (lasting_bits, lasting_bits + 1 - product_bits),
        };

        let tally = |name, more: u32| BinSum {
            name,
            increment_bits: product_bits + more,
            lane_bits: lane_bits + more,
            drain_bits: period_sum_bits(product_bits + more, period_bits, design.lanes),
            total_bits: product_bits + more + PAIR_BITS,
        };
        Self {
            lanes: design.lanes,
            bin_bits,
            root_bits,
            missed_bits: bits_for(design.lanes.into()),
            field_bits: if design.coord_bits <= 16 { 16 } else { 32 },
            slice_bits,
            period_bits,
            spills,
            sum: tally("sum", 0),
            moment: design.moments.then(|| tally("moment", 2 * root_bits)),
        }
    }

    pub fn tallies(&self) -> Vec<BinSum> {
        [self.sum].into_iter().chain(self.moment).collect()
    }

    pub fn norm_bits(&self) -> u32 {
        2 * self.root_bits - 1
    }

    pub fn particle_bits(&self) -> u32 {
        4 * self.field_bits
    }

    pub fn particle_bytes(&self) -> u64 {
        (self.particle_bits() / 8).into()
    }

    /// Of each number in the histogram buffer.
    pub fn word_bits(&self) -> u32 {
        if self.moment.unwrap_or(self.sum).total_bits <= 64 { 64 } else { 128 }
    }

    /// All the bins, and the count of pairs outside them.
    pub fn histogram_bytes(&self) -> usize {
        ((1 << self.bin_bits) + 1) * self.entry_bits() as usize / 8
    }

    /// Of one bin in the histogram buffer.
    pub fn entry_bits(&self) -> u32 {
        self.word_bits() * self.tallies().len() as u32
    }

    /// For each bin shift, a hexadecimal digit: how far a bin's number is rotated to give its address.
    pub fn rotations(&self) -> u128 {
        (0..=MAX_BIN_SHIFT).map(|shift| u128::from(shift % self.bin_bits) << (4 * shift)).sum()
    }

    pub fn root_latency(&self) -> u32 {
        root::latency(self.root_bits)
    }

    /// Cycles from a particle's entering a lane until its distance is there.
    pub fn address_cycle(&self) -> u32 {
        1 + DISTANCE_LATENCY + self.root_latency()
    }

    /// Cycles from a particle's entering a lane until a sweep or a spill that takes its cycle must enter.
    pub fn sweep_cycle(&self) -> u32 {
        self.address_cycle() - u32::from(self.spills)
    }

    /// Cycles from a particle's entering a lane until its weight must enter.
    pub fn weight_cycle(&self) -> u32 {
        self.address_cycle() + 2
    }

    /// Cycles from a sweep's place among the particles until its bin is read out.
    pub fn drain_cycle(&self) -> u32 {
        self.address_cycle() + 4 + u32::from(self.spills) + self.moment.map_or(0, |_| MOMENT_LATENCY)
    }

    pub fn reservoirs(&self) -> u32 {
        if self.spills { self.lanes.div_ceil(SPILL_TURNS) } else { 0 }
    }

    pub fn reservoir_bits(&self) -> u32 {
        period_sum_bits(self.sum.increment_bits, self.period_bits, self.lanes.min(SPILL_TURNS))
    }

    /// The cycles that a sweep takes longer than a particle to cross the array.
    pub fn sweep_lag(&self) -> u32 {
        if self.spills { self.lanes + self.reservoirs() } else { 0 }
    }

    /// The cycles for which a sweep holds up the particles.
    pub fn pause_cycles(&self) -> u32 {
        1 + (1 << self.bin_bits) + self.sweep_lag()
    }

    /// Cycles from a sweep's entering the array until the sums over all lanes leave it.
    pub fn array_latency(&self) -> u32 {
        NORM_LATENCY + self.drain_cycle() + self.lanes + self.sweep_lag()
    }

    /// Cycles from the decision to sweep until the report may be asked for.
    pub fn settle_cycles(&self) -> u32 {
        (1 << self.bin_bits) + self.array_latency()
    }
}

/// Holds all that these lanes add from one sweep to the next.
fn period_sum_bits(increment_bits: u32, period_bits: u32, lanes: u32) -> u32 {
    increment_bits - 1 + period_bits + lanes.next_power_of_two().ilog2()
}

/// The most bits that fit the block RAMs which `bits` need.
fn half_blocks_width(bits: u32, slice_bits: u32) -> u32 {
    let whole = bits.next_multiple_of(slice_bits);
    let with_a_half = whole - slice_bits + slice_bits / 2;
    if bits <= with_a_half { with_a_half } else { whole }
}

#[cfg(test)]
mod tests {
    use super::super::params::LANES;
    use super::super::params::tests::design;
    use super::*;
    use crate::kernels::pp::{BINS, COORD_BITS, WEIGHT_BITS};

    #[test]
    fn the_default_lane_fills_three_block_rams() {
        let shape = Shape::of(&RowsDesign::default());
        assert_eq!((shape.sum.lane_bits, shape.slice_bits, shape.period_bits), (27, 9, 21));
        assert_eq!((shape.sum.total_bits, shape.entry_bits()), (64, 64));
    }

    /// The bound in fullest.v, with its premise checked.
    fn most_products_despite_spills(shape: &Shape) -> u128 {
        let (pairs, level, scale) = (f64::from(SPILL_TURNS - 2), f64::from(1 << (HEADROOM_BITS - LEVEL_BITS)), 363.0);
        assert!(pairs / scale <= (-level / scale).exp(), "naming a bin must undo what the pairs added");
        let spills = f64::from((1 << shape.period_bits) / SPILL_TURNS);
        (scale * spills.ln_1p() + 2.0 * pairs).ceil() as u128
    }

    #[test]
    fn no_sum_can_wrap_in_any_design() {
        let holds = |bits: u32, value: u128| value < 1 << (bits - 1);
        let all_bin_bits = BINS.start().ilog2()..=BINS.end().ilog2();
        for (bin_bits, lanes) in all_bin_bits.flat_map(|bits| [1024, 2048, *LANES.end()].map(|lanes| (bits, lanes))) {
            for (coord_bits, weight_bits) in COORD_BITS.flat_map(|c| WEIGHT_BITS.map(move |w| (c, w))) {
                let most = design("--moments");
                let design = RowsDesign { lanes, bins: 1 << bin_bits, coord_bits, weight_bits, ..most };
                let shape = Shape::of(&design);
                let product = u128::from(design.limits().weights().start().unsigned_abs()).pow(2);
                let moment = product * 3 * u128::from(design.limits().max_coordinate()).pow(2);
                for (tally, step) in shape.tallies().into_iter().zip([product, moment]) {
                    let in_a_lane = step * ((1 << shape.period_bits) - u128::from(design.bins));
                    let in_a_bin = if shape.spills { step * most_products_despite_spills(&shape) } else { in_a_lane };
                    assert!(holds(tally.increment_bits, step) && holds(tally.lane_bits, in_a_bin));
                    assert!(!shape.spills || holds(shape.reservoir_bits(), u128::from(SPILL_TURNS) * in_a_lane));
                    assert!(holds(tally.drain_bits, u128::from(lanes) * in_a_lane));
                    assert!(holds(tally.total_bits, step * u128::from(MAX_PARTICLES).pow(2)));
                    assert!(tally.total_bits <= shape.word_bits());
                }
                assert!(shape.settle_cycles() + 2 < 1 << shape.period_bits, "the timer must reach the report");
            }
        }
    }
}
