//! One query on its way down targets that lie side by side in 8-bit lanes.

use seq_macro::seq;

use super::bytes::{Bytes, MOST_LANES, Row};
use crate::kernels::sw::golden::Hit;

/// A lane holds its score less 128, so that saturation is the floor of a local alignment.
pub const ZERO: i8 = i8::MIN;
/// A step takes so many rows of every target, whose scores stay in registers.
pub const ROWS: usize = 4;
/// A query is taken in blocks of so many columns, which is as many as a lane can number.
pub const BLOCK: usize = 256;

const _: () = assert!(ROWS == 4, "`seq!` spells the rows out");

pub trait Sweep<'a, V: Bytes> {
    type Found: Clone + Default;

    fn new(query: &'a [u8], zero: V) -> Self;

    /// The rows below `above`, with `profile` by query code. The `ceiling` clears lanes whose target starts here.
    fn step(&mut self, profile: &[[V; ROWS]; 32], open_and_extend: [V; 2], ceiling: V, above: u32);

    /// For a target that started below `above`. The lane is then ready for the next.
    fn take(&mut self, lane: usize, above: u32) -> Self::Found;
}

/// Finds a score that is no lower than the best, or 255, in two thirds of the time.
/// As in the filter core, one gap serves both directions.
pub struct Bound<'a, V> {
    query: &'a [u8],
    /// For each column, the last row's score, and that of a gap that goes on from there, less its opening.
    front: Vec<[V; 2]>,
    peak: V,
}

impl<'a, V: Bytes> Sweep<'a, V> for Bound<'a, V> {
    type Found = u8;

    fn new(query: &'a [u8], zero: V) -> Self {
        Self { query, front: vec![[zero; 2]; query.len()], peak: zero }
    }

    #[inline(always)]
    fn step(&mut self, profile: &[[V; ROWS]; 32], [open, extend]: [V; 2], ceiling: V, _: u32) {
        let (zero, opening) = (open.all(ZERO), open.minus(extend));
        let (mut diagonals, mut left_gaps, mut peak) = ([zero; ROWS], [zero; ROWS], self.peak.min(ceiling));
        for (front, &code) in self.front.iter_mut().zip(self.query) {
            let (mut up, mut gap) = (front[0].min(ceiling), front[1].min(ceiling));
            let (pairs, mut highest) = (&profile[usize::from(code) % 32], zero);
            seq!(ROW in 0..4 {
                let pair = diagonals[ROW].plus(pairs[ROW]);
                let best = pair.max(left_gaps[ROW]).max(gap);
                gap = best.minus(extend);
                (left_gaps[ROW], highest) = (gap, highest.max(pair));
                (diagonals[ROW], up) = (up, pair.max(best.minus(opening)));
            });
            (*front, peak) = ([up, gap], peak.max(highest));
        }
        self.peak = peak;
    }

    #[inline(always)]
    fn take(&mut self, lane: usize, _: u32) -> u8 {
        self.peak.row()[lane].abs_diff(ZERO)
    }
}

/// Finds the best cell. None where the score is 255 or more.
pub struct Exact<'a, V> {
    query: &'a [u8],
    /// For each column, the last row's score, and that of a gap that goes on from there.
    front: Vec<[V; 2]>,
    best: Row,
    /// Of the best cell, from 1.
    rows: [u32; MOST_LANES],
    columns: [u32; MOST_LANES],
}

impl<'a, V: Bytes> Sweep<'a, V> for Exact<'a, V> {
    type Found = Option<Hit>;

    fn new(query: &'a [u8], zero: V) -> Self {
        let none = [0; MOST_LANES];
        Self { query, front: vec![[zero; 2]; query.len()], best: [ZERO; MOST_LANES], rows: none, columns: none }
    }

    #[inline(always)]
    fn step(&mut self, profile: &[[V; ROWS]; 32], [open, extend]: [V; 2], ceiling: V, above: u32) {
        let (zero, one) = (open.all(ZERO), open.all(1));
        let (mut diagonals, mut left_gaps) = ([zero; ROWS], [zero; ROWS]);
        for (block, query) in self.query.chunks(BLOCK).enumerate() {
            // Places count from `ZERO` too.
            let (mut peaks, mut places, mut place) = ([zero; ROWS], [zero; ROWS], zero);
            for (front, &code) in self.front[block * BLOCK..].iter_mut().zip(query) {
                let (mut up, mut up_gap) = (front[0].min(ceiling), front[1].min(ceiling));
                let pairs = &profile[usize::from(code) % 32];
                seq!(ROW in 0..4 {
                    let score = diagonals[ROW].plus(pairs[ROW]).max(left_gaps[ROW]).max(up_gap);
                    places[ROW] = score.if_above(peaks[ROW], place, places[ROW]);
                    peaks[ROW] = peaks[ROW].max(score);
                    let opened = score.minus(open);
                    left_gaps[ROW] = left_gaps[ROW].minus(extend).max(opened);
                    up_gap = up_gap.minus(extend).max(opened);
                    (diagonals[ROW], up) = (up, score);
                });
                *front = [up, up_gap];
                place = place.plus(one);
            }
            let (first_column, mut row) = ((block * BLOCK) as u32 + 1, above);
            seq!(ROW in 0..4 {
                row += 1;
                self.offer(peaks[ROW].row(), row, places[ROW].row(), first_column);
            });
        }
    }

    fn take(&mut self, lane: usize, above: u32) -> Option<Hit> {
        let best = std::mem::replace(&mut self.best[lane], ZERO);
        let (row, query_end) = (std::mem::take(&mut self.rows[lane]), std::mem::take(&mut self.columns[lane]));
        (best < i8::MAX).then_some(Hit {
            score: best.abs_diff(ZERO).into(),
            query_end,
            target_end: row.saturating_sub(above),
        })
    }
}

impl<V: Bytes> Exact<'_, V> {
    /// Among equal scores the smallest row wins, and then the smallest column.
    #[inline(always)]
    fn offer(&mut self, peaks: Row, row: u32, places: Row, first_column: u32) {
        for lane in 0..V::LANES {
            let (peak, best, old) = (peaks[lane], self.best[lane], (self.rows[lane], self.columns[lane]));
            let is_better = (peak > best) | ((peak == best) & (row < old.0));
            let new = (row, first_column + u32::from(places[lane].abs_diff(ZERO)));
            (self.rows[lane], self.columns[lane]) = if is_better { new } else { old };
            self.best[lane] = Ord::max(best, peak);
        }
    }
}
