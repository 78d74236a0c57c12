//! A board at a clock.

use anyhow::Result;

use super::{Board, Clock};

/// The card and the clock that a design is timed for, or runs on.
#[derive(Debug, Clone)]
pub struct Target {
    pub(crate) board: Board,
    pub(crate) clock: Clock,
}

impl Target {
    /// `board` is a name that `hdlgen boards` lists, or the path of a board file.
    pub fn new(board: &str, clock_mhz: f64) -> Result<Self> {
        Self::of(Board::load(board)?, clock_mhz.try_into()?)
    }

    pub(crate) fn of(board: Board, clock: Clock) -> Result<Self> {
        board.check_clock(clock)?;
        Ok(Self { board, clock })
    }
}
