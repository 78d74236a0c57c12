//! How the cores' products and bins map to an FPGA's DSPs and block RAMs.

use crate::contract::cost::Area;

/// Adds signed multipliers, and gives the DSPs of each. A DSP takes 25 x 18 bits, and a longer operand sheds 17 at
/// a time. Yosys leaves a product of under 9 bits to the LUTs.
pub fn multipliers(area: &mut Area, copies: u32, a_bits: u32, b_bits: u32, product_bits: u32) -> u32 {
    if product_bits < 9 {
        area.logic("small multipliers", copies, 2 * a_bits * b_bits, 2 * product_bits);
        return 0;
    }
    let pieces = |bits: u32, port: u32| 1 + bits.saturating_sub(port).div_ceil(17);
    let dsps = pieces(a_bits.max(b_bits), 25) * pieces(a_bits.min(b_bits), 18);
    area.dsps(copies * dsps);
    if dsps > 1 {
        area.logic("split multipliers", copies, product_bits, 2 * product_bits);
    }
    dsps
}

/// The width of a 36 Kb block RAM that is as deep as there are bins.
pub fn slice_bits(bins: u32) -> u32 {
    // Only ports of 9 bits and up reach the parity bits.
    if bins <= 4096 { 36864 / bins.max(512) } else { 32768 / bins }
}

/// Adds copies of rtl-templates/pp/bin_ram.v.
pub fn bin_ram(area: &mut Area, bins: u32, copies: u32, bits: u32) {
    for low in (0..bits).step_by(slice_bits(bins) as usize) {
        area.block_ram(copies, slice_bits(bins).min(bits - low), bins);
    }
}
