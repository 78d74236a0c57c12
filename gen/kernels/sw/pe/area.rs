//! The area that is the same for every PE of an array, counted from the widths.

use super::PeWidths;
use crate::contract::cost::Area;

/// Adds so many PEs. `ends` counts the arrays with nothing beyond their first and last PE, which makes those smaller.
pub fn add_area(area: &mut Area, w: &PeWidths, pes: u32, ends: u32) {
    area.logic("PE letters", pes, if w.matrix { 2 } else { 1 }, 2 * w.letter_bits + w.pair_bits + 1);
    if w.swept {
        area.lut_ram(pes, w.pair_bits, w.codes());
    }
    if w.tabled {
        area.logic("PE tables", pes, 8, 6);
        area.logic("PE height tables", pes, 2 * u32::from(w.local), u32::from(w.local));
    } else {
        // Three margins, the choice, the raised neighbours and two differences.
        area.logic("PE comparators", 3 * pes - 2 * ends, w.difference_bits, 0);
        // The bits below the lowest 1 of `open` skip the raising, and synthesis then repeats the choice for them.
        let raising = w.open.count_ones() + 2 * w.open.trailing_zeros().min(2);
        area.logic("PE sums", pes, 3 * w.difference_bits + raising + 1, 3 * w.difference_bits);
    }
    if w.affine {
        area.logic("PE gaps", 2 * pes - 2 * ends, 2 * w.gap_bits + 1, w.gap_bits);
    }
    if w.local && !w.tabled {
        // The pair's score is compared with each height from which it can fall below zero.
        let heights = w.lowest_pair.unsigned_abs().min(8);
        area.logic("PE floor", pes, w.difference_bits + if w.matrix { 2 * heights } else { heights }, 0);
    }
    if !w.local {
        area.logic("PE last column", pes, w.difference_bits + 1, w.difference_bits);
    }
    if w.directions {
        area.logic("PE directions", pes, 2 + u32::from(w.affine), if w.tabled { 3 } else { 2 * w.direction_bits });
    }
    if !w.tabled {
        add_adders(area, w, pes);
    }
}

/// A PE is so full of short adders that a chip's slices can run out before its LUTs do.
fn add_adders(area: &mut Area, w: &PeWidths, pes: u32) {
    let bits = w.difference_bits;
    // A constant's lowest zeros are left out of the chain, and its other zeros need no logic.
    let mut add_constant = |copies: u32, constant: i32| {
        let used = bits.saturating_sub(constant.trailing_zeros());
        area.adders(copies, used, used.saturating_sub(constant.count_ones()));
    };
    add_constant(2 * pes, w.open);
    if w.affine {
        add_constant(2 * pes, w.open - w.extend);
        area.adders(2 * pes, bits, 0);
    }
    area.adders(3 * pes, bits + 1, 1);
    area.adders(2 * pes, bits, 0);
}

/// The zero floor, where so many of the PEs keep a whole score.
pub fn add_heights(area: &mut Area, w: &PeWidths, pes: u32, anchors: u32) {
    area.logic("PE anchors", anchors, w.score_bits + 1, w.score_bits);
    area.adders(anchors, w.score_bits, 0);
    area.adders(if w.tabled { 0 } else { pes - anchors }, w.height_bits, 0);
    let (part, stored) = if w.tabled { ("PE height tables", 3) } else { ("PE heights", w.height_bits) };
    area.logic(part, pes - anchors, w.height_bits, stored);
}
