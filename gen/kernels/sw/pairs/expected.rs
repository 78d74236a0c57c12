//! A pair's record by its definition in the manual, from the golden model.

use crate::kernels::sw::golden::{self, Hit};
use crate::kernels::sw::path::Pair;
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::kernels::sw::traceback::{self, Step};

/// All its words, before it is cut or padded.
pub fn record(scoring: &Scoring, mode: Mode, pair: &Pair) -> Vec<u16> {
    let (Pair { query, target, is_tile }, borders) = (*pair, pair.mode(mode));
    let directions = golden::directions(scoring, borders, query, target);
    let walk = |mode, end: Hit| {
        let direction = |row, column| directions[row * query.len() + column];
        traceback::walk(mode, end.target_end as usize, end.query_end as usize, direction)
    };
    let best = golden::hit(scoring, mode, query, target);
    let end = if is_tile { pair.corner() } else { best };
    // A global tile's score is its last cell's, under the free border.
    let score = if borders == mode { best.score } else { earned(scoring, pair, &walk(borders, end)) };
    let mut words = vec![score as u16, (score >> 16) as u16, end.query_end as u16, end.target_end as u16];
    // A local walk is one that adds nothing along a border.
    let run = |run: &[Step]| {
        let kind = [Step::Delete, Step::Pair, Step::Insert].iter().position(|step| *step == run[0]).unwrap_or(0);
        (0x4000 * (kind + 1) + run.len()) as u16
    };
    words.extend(walk(Mode::Local, end).chunk_by(Step::eq).rev().map(run));
    words
}

fn earned(scoring: &Scoring, pair: &Pair, steps: &[Step]) -> i32 {
    traceback::earnings(scoring, pair.query, pair.target, steps).sum()
}
