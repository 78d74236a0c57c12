//! The core's fixed sizes, and those that follow from a design.

use super::PairsDesign;
use crate::kernels::sw::pe::{PeSpec, PeWidths};
use crate::support::verilog::bits_for;

/// Their directions make one word of a ring, which with affine gaps is as wide as a block RAM.
pub const SEGMENT_PES: u32 = 8;
/// The places in each queue of pairs, and in that of a record's words.
pub const QUEUED: u32 = 32;
/// The score's two words, and the two ends.
pub const HEADER_WORDS: usize = 4;
/// With one for the 0 that ends the runs.
pub const FEWEST_RECORD_WORDS: usize = HEADER_WORDS + 1;
/// What the queue of steps needs beside the longest pair: its margin, and the steps that show a pair to be too long.
const SPARE_STEPS: u32 = 16;
/// From the feeder to the first PE, and from the last to the best cell, with some to spare.
const CYCLES_AROUND_ARRAY: u32 = 16;

#[derive(Debug, Clone)]
pub struct Shape {
    pub pe: PeWidths,
    pub segments: u32,
    /// One PE in so many keeps a whole score.
    pub anchored_pes: u32,
    /// Words of directions in each segment.
    pub ring: u32,
    pub queued_steps: u32,
    /// Cycles between two pairs, beside the end mark.
    pub pause: u32,
    pub flush_cycles: u32,

    /// Of a letter in the list.
    pub field_bits: u32,
    /// A column from 0, with at least the bits that number a segment's PEs, and then with a sign as the walker has it.
    pub column_bits: u32,
    pub probe_bits: u32,
    pub run_bits: u32,
    pub flush_bits: u32,
    /// What goes from segment to segment.
    pub flow_bits: u32,
    /// What the intake finds out about a pair, and what the array does.
    pub pair_bits: u32,
    pub best_bits: u32,
}

impl Shape {
    pub fn of(design: &PairsDesign) -> Self {
        let &PairsDesign { ref scoring, mode, pes, max_target, .. } = design;
        let ring = (max_target + SEGMENT_PES).next_power_of_two();
        let (max_query, longest) = (pes, u64::from(ring) - 1);
        let spec = PeSpec { scoring, mode, pes, max_query, max_target: longest, directions: true, sweeps: false };
        let mut pe = PeWidths::new(&spec);
        // Outside local mode a score counts from the top border, and so has the whole range to itself.
        pe.score_bits += u32::from(!pe.local);
        let (column_bits, flush_cycles) = (pe.column_bits.max(SEGMENT_PES.ilog2()), pes + CYCLES_AROUND_ARRAY);
        Self {
            segments: pes.div_ceil(SEGMENT_PES),
            anchored_pes: if pe.segment < SEGMENT_PES { SEGMENT_PES / 2 } else { SEGMENT_PES },
            ring,
            queued_steps: (pes.max(max_target) + SPARE_STEPS).next_power_of_two(),
            pause: if pe.local { 0 } else { pe.lookahead },
            flush_cycles,
            field_bits: if pe.matrix { 8 } else { 4 },
            column_bits,
            probe_bits: column_bits.max(pe.length_bits) + 1,
            run_bits: pe.row_bits.max(pe.length_bits),
            flush_bits: bits_for(flush_cycles.into()),
            flow_bits: 5 + pe.letter_bits + pe.link_bits() + pe.summary_bits(),
            pair_bits: 1 + pe.length_bits + pe.row_bits + if pe.local { 0 } else { pe.score_bits },
            best_bits: pe.row_bits + pe.score_bits + if pe.local { pe.column_bits } else { 0 },
            pe,
        }
    }

    /// A letter of each sequence.
    pub fn step_bytes(&self) -> usize {
        self.field_bits as usize / 4
    }
}
