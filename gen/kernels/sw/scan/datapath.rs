//! Every width in the core, derived from the design, and the codes that its values travel in.
//!
//! With `open` the cost of a gap's first letter and `highest` the best score of a pair, two neighbouring cells differ
//! by `-open..=highest + open` (Suzuki and Kasahara, 2018), and a cell lies above its diagonal by at most `highest`.

use super::params::ScanDesign;
use crate::kernels::sw::scoring::Mode;
use crate::support::verilog::{self, bits_for, signed_bits_for};

/// After an output stream last showed room, the core may still push items for this many cycles.
pub const SLACK: u32 = 5;
/// Steps after the last row has left the PEs. They bring its result into the queue before the feeder goes idle.
pub const DRAIN_STEPS: u32 = 16;
/// The PEs between two that keep a whole score (anchors). The others know a score only up to 6, and it falls by one a column.
const TABLED_SEGMENT: u32 = 7;
/// The least and the most PEs for each anchor with other scores. Fewer cost more anchors, and more slow their shared enable.
const SUMMED_SEGMENTS: (u32, u32) = (8, 16);

#[derive(Debug, Clone)]
pub struct Datapath {
    pub local: bool,
    pub global: bool,
    pub affine: bool,
    pub matrix: bool,
    pub directions: bool,
    pub striped: bool,
    /// The scores are so small that the recurrence is three look-up tables, with no adder.
    pub tabled: bool,

    pub open: i32,
    pub extend: i32,
    /// The best score of a pair of letters.
    pub highest_pair: i32,
    /// The worst, or 0 if that is less: what the PEs past the query's end score. A pair that is worse than two new gaps
    /// is never chosen, so this is at most one below them.
    pub lowest_pair: i32,
    /// How many letters the alphabet has.
    pub letters: u32,
    /// PEs that share an enable and an anchor.
    pub segment: u32,
    /// Steps by which a row's letter leads the row.
    pub lookahead: u32,
    /// Results for each target, and query bytes for each column: the arrays, padded to a power of two.
    pub slots: u32,
    /// The range of the absolute scores.
    pub scores: (i64, i64),

    pub letter_bits: u32,
    /// What a PE looks up for two letters: whether they match, or their candidate.
    pub pair_bits: u32,
    /// A cell less its neighbour, and a candidate: a way to a cell, less the diagonal, plus `open`.
    pub difference_bits: u32,
    /// A gap's candidate; 0 when gaps are linear.
    pub gap_bits: u32,
    /// What the zero floor needs of a cell's score; 0 without a floor.
    pub height_bits: u32,
    /// A row's peak less its current cell.
    pub lead_bits: u32,
    pub column_bits: u32,
    pub score_bits: u32,
    pub length_bits: u32,
    pub row_bits: u32,
    pub direction_bits: u32,
    /// One port's directions for one step.
    pub word_bits: u32,
    /// All the arrays' links for one row.
    pub border_bits: u32,
    /// The feeder's signed counters.
    pub steps_bits: u32,
}

impl Datapath {
    pub fn new(design: &ScanDesign) -> Self {
        let scoring = &design.scoring;
        let (open, extend) = (scoring.gap_open, scoring.gap_extend);
        let (highest_pair, lowest_pair) = (scoring.best_score(), scoring.worst_score().clamp(-2 * open - 1, 0));
        let (local, affine, matrix) = (design.mode == Mode::Local, scoring.is_affine(), scoring.matrix().is_some());
        let tabled = !matrix && !affine && open == 1 && highest_pair <= 2 && lowest_pair >= -1;
        let signed = |least: i32, most: i32| signed_bits_for(least.into(), most.into());
        let gap_of = |letters: u64| i64::from(open) + (letters as i64 - 1) * i64::from(extend);

        let difference = if tabled { 3 } else { signed(-open - 1, highest_pair + open).max(2) };
        let (height, segment) = match (local, tabled) {
            (false, _) => (0, SUMMED_SEGMENTS.0),
            (true, true) => (4, TABLED_SEGMENT),
            (true, false) => summed_height(difference, |columns| gap_of(columns.into()) - i64::from(lowest_pair)),
        };

        let query = u64::from(design.max_query);
        let highest = i64::from(highest_pair) * query as i64;
        let lowest = match design.mode {
            Mode::Local => 0,
            Mode::SemiGlobal => -gap_of(query),
            Mode::Global => -gap_of(query) - gap_of(design.max_target_bytes()),
        };
        let score = if local { bits_for(highest as u64) } else { signed_bits_for(lowest, highest) };
        let score = score.max(difference).max(height);

        let letters = scoring.letters() as u32;
        let letter = bits_for(letters.into());
        let gap = if affine { difference } else { 0 };
        let longest_phase = design.pes.max(DRAIN_STEPS).max(if matrix { 1 << (2 * letter) } else { 0 });
        Self {
            local,
            global: design.mode == Mode::Global,
            affine,
            matrix,
            directions: !design.score_only,
            striped: design.is_striped(),
            tabled,
            open,
            extend,
            highest_pair,
            lowest_pair,
            letters,
            segment,
            lookahead: if tabled { 1 } else { 2 },
            slots: design.arrays.next_power_of_two(),
            scores: (lowest, highest),
            letter_bits: letter,
            pair_bits: if matrix { difference } else { 1 },
            difference_bits: difference,
            gap_bits: gap,
            height_bits: height,
            lead_bits: bits_for(gap_of(design.pes.into()) as u64).clamp(difference, score),
            column_bits: bits_for(u64::from(design.pes) - 1),
            score_bits: score,
            length_bits: bits_for(design.max_query.max(design.pes).into()),
            row_bits: bits_for(design.max_target_bytes()),
            direction_bits: design.direction_bits(),
            word_bits: item_bits(design.pes_per_port() * design.direction_bits()),
            border_bits: item_bits(design.arrays * (difference + gap + height)),
            steps_bits: signed(-1, longest_phase as i32 - 1),
        }
    }

    /// What the recurrence passes to the right.
    pub fn side_bits(&self) -> u32 {
        self.difference_bits + self.gap_bits
    }

    /// All that a column needs of the one on its left, and so a stripe of the one before.
    pub fn link_bits(&self) -> u32 {
        self.side_bits() + self.height_bits
    }

    /// What a row carries towards a result: its peak, or the difference in the query's last column.
    pub fn summary_bits(&self) -> u32 {
        if self.local { self.column_bits + self.lead_bits } else { self.difference_bits }
    }

    /// The column in an array's result: the PE's, or outside local mode the query's length.
    pub fn best_column(&self) -> u32 {
        if self.local { self.column_bits } else { self.length_bits }
    }

    /// An array's result for one target.
    pub fn best_bits(&self) -> u32 {
        self.score_bits + self.best_column() + self.row_bits + u32::from(!self.local)
    }

    /// How many codes a letter's bits can hold. The highest stands for no letter.
    pub fn codes(&self) -> u32 {
        1 << self.letter_bits
    }

    /// Steps that broadcasting the matrix adds to each pass.
    pub fn sweep_steps(&self) -> u32 {
        if self.matrix { self.codes() * self.codes() } else { 0 }
    }

    /// One broadcast entry of the matrix.
    pub fn entry_bits(&self) -> u32 {
        2 * self.letter_bits + self.pair_bits
    }

    /// Whether the top border's first step differs from the rest.
    pub fn has_corner(&self) -> bool {
        self.affine && !self.local
    }

    /// The difference between neighbours on the top border, past its first column.
    pub fn top_step(&self) -> i32 {
        if self.local { 0 } else { -self.extend }
    }

    /// Words of directions in 64 bytes, or 1 if a word is longer.
    pub fn words_in_unit(&self) -> u32 {
        (512 / self.word_bits).max(1)
    }

    /// The bits of a difference.
    pub fn encode(&self, difference: i32) -> u32 {
        match difference {
            -1 if self.tabled => 0b100,
            _ => difference as u32 & ((1 << self.difference_bits) - 1),
        }
    }

    /// Verilog for the difference `signal` in two's complement of `bits`, which are no fewer than its own.
    pub fn decode(&self, signal: &str, bits: u32) -> String {
        match self.tabled {
            true => format!("{{{{{}{{{signal}[2]}}}}, {signal}[1:0] | {{2{{{signal}[2]}}}}}}", bits - 2),
            false => verilog::sign_resize(signal, self.difference_bits, bits),
        }
    }
}

/// The width of a height with its far bit, and the PEs between anchors. `reach` gives how far a score must be from zero
/// for the floor not to matter so many columns on.
fn summed_height(difference: u32, reach: impl Fn(u32) -> i64) -> (u32, u32) {
    let (fewest, most) = SUMMED_SEGMENTS;
    let low = bits_for(reach(fewest - 1) as u64).max(difference - 1);
    let segment = (fewest..=most).rfind(|pes| reach(pes - 1) < 1 << low).unwrap_or(fewest);
    (low + 1, segment)
}

/// A stream's items are a power of two of whole bytes.
fn item_bits(bits: u32) -> u32 {
    bits.next_power_of_two().max(8)
}

#[cfg(test)]
mod tests {
    use super::super::params::tests::design;
    use super::*;

    fn datapath(flags: &str) -> Datapath {
        Datapath::new(&design(flags))
    }

    #[test]
    fn the_score_is_as_wide_as_its_extremes() {
        // 255 x 2 = 510, 256 x 2 = 512, and the human mitochondrion against itself is 33138.
        assert_eq!(
            ["--pes 255", "--pes 256", "--max-query 16569"].map(|flags| datapath(flags).score_bits),
            [9, 10, 16]
        );
        assert_eq!(datapath("--pes 100 --mode semi-global --gap-open 30 --gap-extend 10").scores, (-1020, 200));
    }

    #[test]
    fn no_score_outgrows_a_result() {
        for extend in 0..=127 {
            let flags = format!("--max-query 8388608 --mode global --match 127 --gap-open 127 --gap-extend {extend}");
            assert!(datapath(&flags).score_bits <= 32, "{flags}");
        }
    }

    #[test]
    fn a_far_height_stays_off_the_floor_until_the_next_anchor() {
        // BLOSUM62 at 11/1: 32 - (11 + 14) = 7 is above the worst pair's 4. DNA at 5/2: 32 - (5 + 11 x 2) = 5 is above 3.
        let protein = datapath("--matrix blosum62 --gap-open 11 --gap-extend 1");
        assert_eq!((protein.height_bits, protein.segment), (6, 16));
        let dna = datapath("--mismatch 3 --gap-open 5 --gap-extend 2");
        assert_eq!((dna.height_bits, dna.segment), (6, 13));
    }
}
