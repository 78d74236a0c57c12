//! Follows directions from a hit back to where its alignment starts.

use crate::kernels::sw::golden::{DIAGONAL, LEFT, LEFT_GAP_CONTINUES, STOP, UP, UP_GAP_CONTINUES};
use crate::kernels::sw::scoring::Mode;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// A letter of each.
    Pair,
    /// A letter of the query alone.
    Insert,
    /// A letter of the target alone.
    Delete,
}

/// The steps, first to last, that end after `rows` target letters and `columns` query letters.
/// `direction` takes a row and a column from 0, and is never asked for a later row than before.
/// The walk ends whatever it gives.
pub fn walk(
    mode: Mode,
    mut rows: usize,
    mut columns: usize,
    mut direction: impl FnMut(usize, usize) -> u8,
) -> Vec<Step> {
    let mut steps = Vec::new();
    while rows > 0 && columns > 0 {
        let cell = direction(rows - 1, columns - 1);
        let step = match (steps.last(), cell & 3) {
            (Some(Step::Delete), _) if cell & UP_GAP_CONTINUES != 0 => Step::Delete,
            (Some(Step::Insert), _) if cell & LEFT_GAP_CONTINUES != 0 => Step::Insert,
            (_, UP) => Step::Delete,
            (_, LEFT) => Step::Insert,
            (_, DIAGONAL) => Step::Pair,
            (_, STOP | 4..) => break,
        };
        rows -= usize::from(step != Step::Insert);
        columns -= usize::from(step != Step::Delete);
        steps.push(step);
    }
    // What is left along a border is one gap, unless that border is free.
    if mode != Mode::Local {
        steps.resize(steps.len() + columns, Step::Insert);
    }
    if mode == Mode::Global {
        steps.resize(steps.len() + rows, Step::Delete);
    }
    steps.reverse();
    steps
}
