//! `--board` and `--clock`.

use std::path::PathBuf;

use anyhow::Result;

use crate::boards::{Board, Clock, Target, USUAL_BOARD};
use crate::estimate::roofline::Roof;
use crate::support::files::Files;

#[derive(clap::Args, Debug, Clone)]
pub struct BoardFlags {
    /// The card: 7v3, ku3, 8k5, 9v3, 9h7, u200, u250, u280, or a TOML file [default: that of --design, or ku3]
    #[arg(long)]
    board: Option<String>,
    /// The kernel's clock [default: that of --design, or 250]
    #[arg(long, value_name = "MHZ", value_parser = parse_clock)]
    clock: Option<Clock>,
}

/// `--clock` alone, for a command that takes no design.
#[derive(clap::Args, Debug, Clone, Copy)]
pub struct ClockFlag {
    /// The kernel's clock
    #[arg(long, value_name = "MHZ", default_value_t = Clock::USUAL, value_parser = parse_clock)]
    pub clock: Clock,
}

/// The board and the clock that a command works to.
pub struct NamedTarget {
    pub target: Target,
    pub origin: Origin,
}

/// How another command line can name the board.
pub enum Origin {
    BoardFlag(String),
    /// A user's own board, which this design file holds.
    DesignFile(PathBuf),
}

impl BoardFlags {
    pub fn files(&self) -> Files {
        files(&self.board)
    }

    /// The flags win over what a design file remembers, and that wins over the defaults.
    pub fn target(&self, board: Option<(&Board, Origin)>, clock: Option<Clock>) -> Result<NamedTarget> {
        let (board, origin) = match (self.board.as_deref(), board) {
            (None, Some((board, origin))) => (board.clone(), origin),
            (name, _) => {
                let name = name.unwrap_or(USUAL_BOARD);
                (Board::load(name)?, Origin::BoardFlag(name.to_owned()))
            }
        };
        Ok(NamedTarget { target: Target::of(board, self.clock.or(clock).unwrap_or(Clock::USUAL))?, origin })
    }
}

/// Those values of `--board` that are files.
pub fn files<'a>(boards: impl IntoIterator<Item = &'a String>) -> Files {
    Files::default().reads("--board", boards.into_iter().filter_map(|name| Board::file(name)))
}

/// The roofline of each of these values of `--board`.
pub fn roofs(boards: &[String], clock: Clock, channels: usize) -> Result<Vec<Roof>> {
    boards.iter().map(|name| Roof::new(&Board::load(name)?, clock, channels)).collect()
}

fn parse_clock(text: &str) -> Result<Clock> {
    Clock::try_from(text.parse().unwrap_or(f64::NAN))
}
