//! Follows directions from a hit back to where its alignment starts.

use crate::kernels::sw::golden::{DIAGONAL, LEFT, LEFT_GAP_CONTINUES, STOP, UP, UP_GAP_CONTINUES};
use crate::kernels::sw::scoring::{Mode, Scoring};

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
pub fn walk(mode: Mode, rows: usize, columns: usize, direction: impl FnMut(usize, usize) -> u8) -> Vec<Step> {
    let mut steps = Vec::new();
    let [rows, columns] = walk_back(rows, columns, direction, |step| steps.push(step));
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

/// Gives `take` those steps, last first, up to a border or a stop. The rows and columns that are left come back.
pub fn walk_back(
    mut rows: usize,
    mut columns: usize,
    mut direction: impl FnMut(usize, usize) -> u8,
    mut take: impl FnMut(Step),
) -> [usize; 2] {
    let mut step = Step::Pair;
    while rows > 0 && columns > 0 {
        let cell = direction(rows - 1, columns - 1);
        step = match (step, cell & 3) {
            (Step::Delete, _) if cell & UP_GAP_CONTINUES != 0 => Step::Delete,
            (Step::Insert, _) if cell & LEFT_GAP_CONTINUES != 0 => Step::Insert,
            (_, UP) => Step::Delete,
            (_, LEFT) => Step::Insert,
            (_, DIAGONAL) => Step::Pair,
            (_, STOP | 4..) => break,
        };
        rows -= usize::from(step != Step::Insert);
        columns -= usize::from(step != Step::Delete);
        take(step);
    }
    [rows, columns]
}

/// What each step earns, last first, if the steps end where the two sequences of codes do.
pub fn earnings(scoring: &Scoring, query: &[u8], target: &[u8], steps: &[Step]) -> impl Iterator<Item = i32> {
    let (mut column, mut row, mut later) = (query.len(), target.len(), Step::Pair);
    steps.iter().rev().map(move |&step| {
        column -= usize::from(step != Step::Delete);
        row -= usize::from(step != Step::Insert);
        match (step, std::mem::replace(&mut later, step)) {
            (Step::Pair, _) => scoring.score(query[column], target[row]),
            (step, later) if step == later => -scoring.gap_extend,
            _ => -scoring.gap_open,
        }
    })
}
