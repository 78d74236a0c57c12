//! `design.toml`: a design's parameters, board and clock, so that nobody retypes the flags of a bitstream.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::boards::{Board, Clock};
use crate::kernel::Kernel;
use crate::text;
use crate::toml_file::{Kind, LIMIT_MIB, TomlFile};

const FORMAT: u32 = 1;
const KIND: Kind =
    Kind { words: &["kernel", "mode", "family", "kind"], way_out: "`hdlgen export` writes a valid design.toml" };

/// What a file holds. It need not name a board or a clock.
#[derive(Debug, PartialEq)]
pub struct Stored<K> {
    pub design: K,
    pub board: Option<Board>,
    pub clock: Option<Clock>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys<K> {
    format: u32,
    kernel: String,
    /// A built-in board.
    board: Option<String>,
    clock_mhz: Option<Clock>,
    design: K,
    /// Any other board is copied whole, so that the file can be moved.
    own_board: Option<Board>,
}

/// What every format has.
#[derive(Deserialize)]
struct Header {
    format: u32,
    kernel: String,
}

pub fn to_toml<K: Kernel>(design: &K, board: &Board, clock: Clock) -> Result<String> {
    let (board, own_board) =
        if board.is_built_in() { (Some(board.name.clone()), None) } else { (None, Some(board.clone())) };
    let keys = Keys { format: FORMAT, kernel: K::NAME.to_owned(), board, clock_mhz: Some(clock), design, own_board };
    let body = toml::to_string(&keys)?;
    Ok(format!("# A design by hdlgen. Pass this file to --design in place of the design flags.\n{body}"))
}

/// A file that has been read as far as its kernel.
pub struct DesignFile {
    /// What messages call it.
    pub name: String,
    /// The subcommand whose design it holds.
    pub kernel: String,
    text: String,
}

impl DesignFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(text::read(path, LIMIT_MIB)?, text::name(path))
    }

    fn new(text: String, name: String) -> Result<Self> {
        let Header { format, kernel } = deserialise(&text, &name)?;
        ensure!(
            format == FORMAT,
            "{name} has format {format}, but this hdlgen reads format {FORMAT}; use the hdlgen that wrote it"
        );
        Ok(Self { name, kernel, text })
    }

    pub fn contents<K: Kernel>(&self) -> Result<Stored<K>> {
        let Self { name, kernel, text } = self;
        ensure!(
            kernel == K::NAME,
            "{name} holds a design of the kernel {kernel:?}, but this command needs {:?}",
            K::NAME
        );
        let Keys { design, board, own_board, clock_mhz, .. } = deserialise(text, name)?;
        let board = match (board, own_board) {
            (Some(_), Some(_)) => bail!("{name}: it has both `board` and `own_board`; remove one"),
            (Some(board), None) => {
                let known = Board::names().collect::<Vec<_>>().join(", ");
                ensure!(Board::file(&board).is_none(), "{name}: `board` is {board:?}, and must be one of {known}");
                Some(Board::load(&board)?)
            }
            (None, own) => own.map(Board::checked).transpose().with_context(|| format!("{name}: `own_board`"))?,
        };
        Ok(Stored { design, board, clock: clock_mhz })
    }
}

fn deserialise<T: DeserializeOwned>(text: &str, name: &str) -> Result<T> {
    TomlFile::new(text, name, &KIND)?.parse()
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;
    use crate::kernels::sw::matrix::Matrix;
    use crate::kernels::sw::scoring::Substitution;
    use crate::kernels::{pp, sw};
    use crate::toml_file::tests::damaged;

    fn parse<K: Kernel>(text: &str) -> Result<Stored<K>> {
        DesignFile::new(text.to_owned(), "f".to_owned())?.contents()
    }

    /// A file that is accepted must give a design that can be used, and written and read again.
    fn survives<K: Kernel + PartialEq + Debug>(design: &K, board: &Board) {
        let valid = to_toml(design, board, Clock { mhz: 180.0 }).unwrap();
        let retyped = format!("My design\n{}", valid.replace("axi_width", "AXI_Width").replace("local", "Local"));
        let expected = Stored { design: design.clone(), board: Some(board.clone()), clock: Some(Clock { mhz: 180.0 }) };
        assert_eq!(parse::<K>(&retyped).unwrap(), expected);
        for text in damaged(&valid, 1000) {
            match parse::<K>(&text) {
                Ok(Stored { design, .. }) => {
                    assert!(design.interface().ports > 0);
                    assert_eq!(parse::<K>(&to_toml(&design, board, Clock::USUAL).unwrap()).unwrap().design, design);
                }
                Err(error) => assert!(error.to_string().starts_with('f'), "{error}"),
            }
        }
    }

    #[test]
    fn no_damage_makes_the_reader_panic() {
        let mut board = Board::load("u200").unwrap();
        survives(&pp::Design::default(), &board);
        board.resources.dsp += 1;
        let mut design = sw::Design::from_flags(&Default::default()).unwrap();
        survives(&design, &board);
        design.scoring.substitution = Substitution::Matrix(Matrix::parse("m", "A C\nA 2 -1\nC -1 3").unwrap());
        survives(&design, &board);
    }
}
