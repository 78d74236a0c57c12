//! `--board` and `--clock`.

use anyhow::Result;

use crate::boards::{Board, Clock};

#[derive(clap::Args, Debug, Clone)]
pub struct BoardFlags {
    /// The card: 7v3, ku3, 8k5, 9v3, 9h7, u200, u250, u280, or a TOML file
    #[arg(long, default_value = "ku3")]
    pub board: String,
    #[command(flatten)]
    clock: ClockFlag,
}

/// `--clock` alone, for a command whose `--board` is optional or repeated.
#[derive(clap::Args, Debug, Clone, Copy)]
pub struct ClockFlag {
    /// The kernel's clock
    #[arg(long, value_name = "MHZ", default_value = "250", value_parser = parse_clock)]
    pub clock: Clock,
}

impl BoardFlags {
    pub fn load(&self) -> Result<Board> {
        Board::load(&self.board)
    }

    pub fn clock(&self) -> Clock {
        self.clock.clock
    }
}

fn parse_clock(text: &str) -> Result<Clock, String> {
    let mhz = text.parse().ok().filter(|mhz| (1.0..=1000.0).contains(mhz));
    mhz.map(|mhz| Clock { mhz }).ok_or_else(|| "a clock is a number of megahertz from 1 to 1000".to_owned())
}
