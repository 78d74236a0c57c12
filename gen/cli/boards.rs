//! `hdlgen boards`.

use anyhow::Result;
use serde_json::json;

use super::command::Command;
use super::output;
use super::table::{row, table};
use crate::boards::Board;
use crate::support::files::Files;
use crate::support::units::{figure, grouped};

const FOOTNOTE: &str = "* unconfirmed. Memory figures are one channel's.";

/// List the boards, or show one with the source of each figure
#[derive(clap::Args)]
#[command(after_help = "Example:\n  hdlgen boards ku3 --toml > my-board.toml")]
pub struct BoardsArgs {
    /// A board's name, or a TOML file
    board: Option<String>,
    /// Print the board's file, to start your own from
    #[arg(long, requires = "board", conflicts_with = "json")]
    toml: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Command for BoardsArgs {
    fn files(&self) -> Files {
        Files::default().reads("BOARD", self.board.as_deref().and_then(Board::file)).prints()
    }

    fn run(self) -> Result<()> {
        if let Some(name) = self.board.as_deref().filter(|_| self.toml) {
            let text = Board::toml(name)?;
            return Board::parse(&text, name).and_then(|_| output::write(None, text));
        }
        let names = self.board.as_deref().map_or_else(|| Board::names().collect(), |name| vec![name]);
        let boards = names.iter().map(|name| Board::load(name)).collect::<Result<Vec<_>>>()?;
        match &boards[..] {
            _ if self.json => output::json(None, &json!({ "boards": boards })),
            [board] => output::write(None, details(board)),
            _ => output::write(None, overview(&boards)),
        }
    }
}

fn marked(board: &Board, key: &str, value: impl std::fmt::Display) -> String {
    format!("{value}{}", if board.is_unconfirmed(key) { '*' } else { ' ' })
}

fn overview(boards: &[Board]) -> String {
    let mut rows = vec![
        row![
            "board", "part", "LUT ", "FF ", "BRAM36 ", "DSP ", "memory ", "peak ", "read ", "write ", "latency ",
            "PCIe"
        ],
        row!["", "", "", "", "", "", "", "GB/s ", "GB/s ", "GB/s ", "ns "],
    ];
    for board in boards {
        let Board { resources, memory, pcie, .. } = board;
        let gib = figure(f64::from(memory.channel_mib) / 1024.0);
        let channels = format!("{} x {gib} GiB {}", memory.channels, format!("{:?}", memory.kind).to_uppercase());
        rows.push(row![
            board.name,
            board.part,
            marked(board, "resources.lut", grouped(resources.lut)),
            marked(board, "resources.ff", grouped(resources.ff)),
            marked(board, "resources.bram36", grouped(resources.bram36)),
            marked(board, "resources.dsp", grouped(resources.dsp)),
            marked(board, "memory.channels", channels),
            marked(board, "memory.peak_gb_per_s", memory.peak_gb_per_s),
            marked(board, "memory.read_gb_per_s", memory.read_gb_per_s),
            marked(board, "memory.write_gb_per_s", memory.write_gb_per_s),
            marked(board, "memory.latency_ns", memory.latency_ns),
            marked(board, "pcie.lanes", format!("Gen{} x{}", pcie.generation, pcie.lanes)),
        ]);
    }
    format!("{}\n{FOOTNOTE} `hdlgen boards NAME` gives the sources.\n", table("llrrrrrrrrrl", &rows))
}

fn details(board: &Board) -> String {
    let describe = |(key, value): (String, String)| {
        row![key, marked(board, &key, value), board.source(&key).unwrap_or("no source given")]
    };
    let rows: Vec<_> = board.figures().into_iter().map(describe).collect();
    format!("{}: {}\n\n{}\n{FOOTNOTE}\n", board.name, board.title, table("lll", &rows))
}
