//! Every width in a PE, and the codes that its values travel in.
//!
//! With `open` the cost of a gap's first letter and `highest` the best score of a pair, two neighbouring cells differ
//! by `-open..=highest + open` (Suzuki and Kasahara, 2018), and a cell lies above its diagonal by at most `highest`.

use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::support::verilog::{self, bits_for, signed_bits_for};

/// The PEs between two that keep a whole score (anchors). The others know a score only up to 6, and it falls by one a column.
const TABLED_SEGMENT: u32 = 7;
/// The least and the most PEs for each anchor with other scores. Fewer cost more anchors, and more slow their shared enable.
const SUMMED_SEGMENTS: (u32, u32) = (8, 16);

/// What a core asks of its PEs.
pub struct PeSpec<'a> {
    pub scoring: &'a Scoring,
    pub mode: Mode,
    /// In one array.
    pub pes: u32,
    pub max_query: u32,
    pub max_target: u64,
    pub directions: bool,
    /// A matrix is broadcast to them after each query.
    pub sweeps: bool,
}

#[derive(Debug, Clone)]
pub struct PeWidths {
    pub local: bool,
    pub global: bool,
    pub affine: bool,
    pub matrix: bool,
    pub directions: bool,
    /// Each PE keeps its letter's line of the matrix.
    pub swept: bool,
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
    pub max_query: u32,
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
}

impl PeWidths {
    pub fn new(spec: &PeSpec) -> Self {
        let scoring = spec.scoring;
        let (open, extend) = (scoring.gap_open, scoring.gap_extend);
        let (highest_pair, lowest_pair) = (scoring.best_score(), scoring.worst_score().clamp(-2 * open - 1, 0));
        let (local, affine, matrix) = (spec.mode == Mode::Local, scoring.is_affine(), scoring.matrix().is_some());
        let tabled = !matrix && !affine && open == 1 && highest_pair <= 2 && lowest_pair >= -1;
        let signed = |least: i32, most: i32| signed_bits_for(least.into(), most.into());
        let gap_of = |letters: u64| i64::from(open) + (letters as i64 - 1) * i64::from(extend);

        let difference = if tabled { 3 } else { signed(-open - 1, highest_pair + open).max(2) };
        let (height, segment) = match (local, tabled) {
            (false, _) => (0, SUMMED_SEGMENTS.0),
            (true, true) => (4, TABLED_SEGMENT),
            (true, false) => summed_height(difference, |columns| gap_of(columns.into()) - i64::from(lowest_pair)),
        };

        let query = u64::from(spec.max_query);
        let highest = i64::from(highest_pair) * query as i64;
        let lowest = match spec.mode {
            Mode::Local => 0,
            Mode::SemiGlobal => -gap_of(query),
            Mode::Global => -gap_of(query) - gap_of(spec.max_target),
        };
        let score = if local { bits_for(highest as u64) } else { signed_bits_for(lowest, highest) };
        let score = score.max(difference).max(height);

        let letters = scoring.letters() as u32;
        let letter = bits_for(letters.into());
        let gap = if affine { difference } else { 0 };
        Self {
            local,
            global: spec.mode == Mode::Global,
            affine,
            matrix,
            directions: spec.directions,
            swept: matrix && spec.sweeps,
            tabled,
            open,
            extend,
            highest_pair,
            lowest_pair,
            letters,
            segment,
            lookahead: if tabled { 1 } else { 2 },
            max_query: spec.max_query,
            scores: (lowest, highest),
            letter_bits: letter,
            pair_bits: if matrix { difference } else { 1 },
            difference_bits: difference,
            gap_bits: gap,
            height_bits: height,
            lead_bits: bits_for(gap_of(spec.pes.into()) as u64).clamp(difference, score),
            column_bits: bits_for(u64::from(spec.pes) - 1),
            score_bits: score,
            length_bits: bits_for(spec.max_query.max(spec.pes).into()),
            row_bits: bits_for(spec.max_target),
            direction_bits: if affine { 4 } else { 2 },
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
