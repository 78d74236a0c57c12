//! The textbook recurrence (Gotoh's), which the hardware and the fast model are checked against.
//!
//! Rows are target positions and columns query positions. Sequences are codes.

use super::scoring::{Mode, Scoring};

/// Bits 1:0 of a direction: where the cell's score came from.
pub const STOP: u8 = 0;
pub const UP: u8 = 1;
pub const DIAGONAL: u8 = 2;
pub const LEFT: u8 = 3;
/// Affine only: the up gap of the cell below continues this cell's.
pub const UP_GAP_CONTINUES: u8 = 4;
/// Affine only: the left gap of the cell to the right continues this cell's.
pub const LEFT_GAP_CONTINUES: u8 = 8;

/// A best score and its cell, 1-based; 0 for none.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Hit {
    pub score: i32,
    pub query_end: u32,
    pub target_end: u32,
}

/// The best cell that the mode allows: among equals the smallest row, then the smallest column.
pub fn hit(scoring: &Scoring, mode: Mode, query: &[u8], target: &[u8]) -> Hit {
    let (rows, columns) = (target.len(), query.len());
    let at = |row: usize, column: usize, score| Hit { score, query_end: column as u32, target_end: row as u32 };
    let mut best = None;
    fill(scoring, mode, query, target, |row, column, score, _| {
        let may_end = match mode {
            Mode::Local => score > 0,
            Mode::Global => (row, column) == (rows, columns),
            Mode::SemiGlobal => column == columns,
        };
        if may_end && best.is_none_or(|best: Hit| score > best.score) {
            best = Some(at(row, column, score));
        }
    });
    // With an empty sequence, all that has to be aligned is one gap.
    best.unwrap_or(match mode {
        Mode::Local => Hit::default(),
        Mode::Global => at(rows, columns, gap(scoring, rows + columns)),
        Mode::SemiGlobal => at(0, columns, gap(scoring, columns)),
    })
}

/// Every cell's direction, row by row, without the border.
pub fn directions(scoring: &Scoring, mode: Mode, query: &[u8], target: &[u8]) -> Vec<u8> {
    let mut directions = Vec::with_capacity(query.len() * target.len());
    fill(scoring, mode, query, target, |_, _, _, direction| directions.push(direction));
    directions
}

fn gap(scoring: &Scoring, length: usize) -> i32 {
    if length == 0 { 0 } else { -scoring.gap_open - (length as i32 - 1) * scoring.gap_extend }
}

/// Shows `visit` each cell's row and column (1-based), score and direction.
fn fill(scoring: &Scoring, mode: Mode, query: &[u8], target: &[u8], mut visit: impl FnMut(usize, usize, i32, u8)) {
    let (open, extend) = (scoring.gap_open, scoring.gap_extend);
    let top_border = |column| if mode == Mode::Local { 0 } else { gap(scoring, column) };
    let left_border = |row| if mode == Mode::Global { gap(scoring, row) } else { 0 };
    let mut above: Vec<i32> = (1..=query.len()).map(top_border).collect();
    let mut up_gaps: Vec<i32> = above.iter().map(|score| score - open).collect();
    for (i, &target_code) in target.iter().enumerate() {
        let mut corner = left_border(i);
        let mut left = left_border(i + 1) - open;
        for (j, &query_code) in query.iter().enumerate() {
            let (diagonal, up) = (corner + scoring.score(query_code, target_code), up_gaps[j]);
            let best = diagonal.max(up).max(left);
            let (score, mut direction) = match best {
                ..=0 if mode == Mode::Local => (0, STOP),
                _ if best == diagonal => (best, DIAGONAL),
                _ if best == up => (best, UP),
                _ => (best, LEFT),
            };
            if up - extend > score - open {
                direction |= UP_GAP_CONTINUES;
            }
            if left - extend > score - open {
                direction |= LEFT_GAP_CONTINUES;
            }
            visit(i + 1, j + 1, score, direction);
            up_gaps[j] = (up - extend).max(score - open);
            left = (left - extend).max(score - open);
            corner = std::mem::replace(&mut above[j], score);
        }
    }
}

#[cfg(test)]
mod tests {
    use bio::alignment::pairwise::Aligner;

    use super::super::random::sequence;
    use super::super::scoring::tests::{assorted, scoring};
    use super::*;

    fn codes(letters: &str) -> Vec<u8> {
        letters.bytes().map(|letter| Scoring::default().encode(letter).unwrap()).collect()
    }

    #[test]
    fn scores_agree_with_rust_bio_in_every_mode() {
        let mut random = fastrand::Rng::with_seed(1);
        for scoring in assorted() {
            let mut bio = Aligner::new(-scoring.gap_open, -scoring.gap_extend, |a, b| scoring.score(a, b));
            for _ in 0..300 {
                let letters = random.u8(2..=scoring.letters() as u8);
                let [query, target] = [(); 2].map(|()| sequence(random.usize(..30), letters, &mut random));
                let ours =
                    [Mode::Local, Mode::Global, Mode::SemiGlobal].map(|mode| hit(&scoring, mode, &query, &target));
                let theirs = [bio.local(&query, &target), bio.global(&query, &target), bio.semiglobal(&query, &target)];
                assert_eq!(
                    ours.map(|hit| hit.score),
                    theirs.map(|found| found.score),
                    "{scoring:?} {query:?} {target:?}"
                );
            }
        }
    }

    #[test]
    fn a_tie_goes_to_the_smallest_target_position() {
        let found = hit(&Scoring::default(), Mode::Local, &codes("CGGA"), &codes("AC"));
        assert_eq!(found, Hit { score: 2, query_end: 4, target_end: 1 });
    }

    #[test]
    fn directions_are_those_worked_by_hand() {
        // Scores: 2 1 0 / 1 1 3 / 0 0 2.
        let linear = directions(&Scoring::default(), Mode::Local, &codes("ACG"), &codes("AGT"));
        assert_eq!(linear, [DIAGONAL, LEFT, STOP, UP, DIAGONAL, DIAGONAL, STOP, STOP, UP]);
        // Scores: 5 2 1, and a gap that goes on from the second and third cells.
        let affine = scoring("--match 5 --gap-open 3 --gap-extend 1");
        let row = directions(&affine, Mode::Global, &codes("ACC"), &codes("A"));
        assert_eq!(row, [DIAGONAL, LEFT | LEFT_GAP_CONTINUES, LEFT | LEFT_GAP_CONTINUES]);
        let column = directions(&affine, Mode::Global, &codes("A"), &codes("ACC"));
        assert_eq!(column, [DIAGONAL, UP | UP_GAP_CONTINUES, UP | UP_GAP_CONTINUES]);
    }
}
