//! The chain's fixed sizes, and those that follow from a design.

use super::FilterDesign;
use crate::support::verilog::bits_for;

/// A query takes whole segments.
pub const SEGMENT_PES: u32 = 16;
/// A row's way through one: two cycles in each PE, and one at the cut before them.
pub const SEGMENT_CYCLES: u32 = 2 * SEGMENT_PES + 1;
/// A section's marks make one word. They are gathered a bit a cycle, so a target takes at least this many cycles.
pub const SECTION_SEGMENTS: u32 = 16;
/// A section's queue is half a block RAM. A chain of one section is crossed so soon that distributed RAM will do.
const LONG_QUEUE: u32 = 1024;
const SHORT_QUEUE: u32 = 32;
/// The places of a queue that are never promised to a target.
pub const QUEUE_MARGIN: u32 = 2;
/// Of a pair of letters, signed. Four LUTs hold 32 such costs.
pub const COST_BITS: u32 = 6;
/// A segment's part of the profile has a line for each target code, and this last one for its settings.
pub const SETTINGS_LINE: u32 = 31;
pub const SEGMENT_LINES: u32 = SETTINGS_LINE + 1;
/// From the feeder to the first segment, and from the last to the collector, with some to spare.
const CYCLES_AROUND_CHAIN: u32 = 8;

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    pub segments: u32,
    pub sections: u32,
    /// Of marks, for each target: one for each section, and zeros up to a power of two.
    pub words: u32,
    pub score_bits: u32,
}

impl Shape {
    pub fn of(design: &FilterDesign) -> Self {
        let segments = design.pes / SEGMENT_PES;
        let sections = segments.div_ceil(SECTION_SEGMENTS);
        Self { segments, sections, words: sections.next_power_of_two(), score_bits: design.score_bits }
    }

    pub fn has_block_queues(&self) -> bool {
        self.sections > 1
    }

    /// The places in a section's queue of marks. All but `QUEUE_MARGIN` of them may be for targets in the chain.
    pub fn queue_targets(&self) -> u32 {
        if self.has_block_queues() { LONG_QUEUE } else { SHORT_QUEUE }
    }

    /// Of the profile.
    pub fn lines(&self) -> u32 {
        self.segments * SEGMENT_LINES
    }

    pub fn line_count_bits(&self) -> u32 {
        bits_for(self.lines().into())
    }

    /// A line on its way along the chain: its number, and a field for each PE.
    pub fn line_bits(&self) -> u32 {
        SEGMENT_LINES.ilog2() + SEGMENT_PES * self.score_bits
    }

    /// A letter, three flags, one unsigned score and two signed.
    pub fn row_bits(&self) -> u32 {
        5 + 3 + 3 * self.score_bits + 2
    }

    /// By then a row has crossed the chain.
    pub fn flush_cycles(&self) -> u32 {
        self.segments * SEGMENT_CYCLES + CYCLES_AROUND_CHAIN
    }

    pub fn flush_bits(&self) -> u32 {
        bits_for(self.flush_cycles().into())
    }

    pub fn word_index_bits(&self) -> u32 {
        bits_for(u64::from(self.words) - 1)
    }

    /// From the collector's call for a target's marks until the last is pushed.
    pub fn collecting_cycles(&self) -> u32 {
        self.words + self.sections + 1
    }

    pub fn mark_bytes(&self) -> usize {
        (self.words * SECTION_SEGMENTS / 8) as usize
    }
}
