//! One pair of sequences, and its alignment as runs of steps.

use super::golden::Hit;
use super::scoring::Mode;
use super::traceback::Step;

/// Two sequences of codes.
#[derive(Debug, Clone, Copy)]
pub struct Pair<'a> {
    pub query: &'a [u8],
    pub target: &'a [u8],
    /// A piece of a longer pair: its path ends in the last cell, and may start at any letter of the target.
    pub is_tile: bool,
}

/// So many steps of one kind.
pub type Run = (u32, Step);
/// Most reads have at most one gap, and then need no allocation.
pub type Runs = smallvec::SmallVec<[Run; 3]>;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Path {
    /// A tile's score means nothing.
    pub hit: Hit,
    /// First to last. None is empty, and no two neighbours are alike.
    pub runs: Runs,
}

impl Pair<'_> {
    pub fn cells(&self) -> u64 {
        self.query.len() as u64 * self.target.len() as u64
    }

    /// The mode whose borders it has, in a design of this one.
    pub fn mode(&self, mode: Mode) -> Mode {
        if self.is_tile && mode == Mode::Global { Mode::SemiGlobal } else { mode }
    }

    /// The end of a tile's path.
    pub fn corner(&self) -> Hit {
        Hit { score: 0, query_end: self.query.len() as u32, target_end: self.target.len() as u32 }
    }
}

impl Path {
    /// From the runs of a walk, last first. What is left along a border is one gap, unless that border is free.
    /// None if the runs take more letters than there are.
    pub fn walked(mode: Mode, hit: Hit, mut runs: Runs) -> Option<Self> {
        let [columns, rows] = letters(&runs);
        let (columns, rows) = (hit.query_end.checked_sub(columns)?, hit.target_end.checked_sub(rows)?);
        if mode != Mode::Local {
            append(&mut runs, (columns, Step::Insert));
        }
        if mode == Mode::Global {
            append(&mut runs, (rows, Step::Delete));
        }
        runs.reverse();
        Some(Self { hit, runs })
    }

    pub fn of_steps(hit: Hit, steps: &[Step]) -> Self {
        Self { hit, runs: steps.chunk_by(Step::eq).map(|run| (run.len() as u32, run[0])).collect() }
    }

    /// The letters of the query and of the target before it.
    pub fn start(&self) -> [usize; 2] {
        let [columns, rows] = letters(&self.runs);
        [(self.hit.query_end - columns) as usize, (self.hit.target_end - rows) as usize]
    }
}

/// How many letters of the query, and how many of the target, these runs take.
pub fn letters(runs: &[Run]) -> [u32; 2] {
    [Step::Delete, Step::Insert].map(|without| runs.iter().filter(|run| run.1 != without).map(|run| run.0).sum())
}

/// Joins it to the last run if they are alike.
pub fn append(runs: &mut Runs, (length, step): Run) {
    match runs.last_mut() {
        _ if length == 0 => {}
        Some(last) if last.1 == step => last.0 += length,
        _ => runs.push((length, step)),
    }
}
