//! `design.toml`: a design's parameters, board and clock, so that nobody retypes the flags of a bitstream.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::{Core, Kernel};
use crate::boards::{Board, Clock, Target, USUAL_BOARD};
use crate::support::text;
use crate::support::toml_file::{Kind, LIMIT_MIB, TomlFile};

const FORMAT: u32 = 1;
const KIND: Kind = Kind {
    words: &["kernel", "core", "mode", "family", "kind"],
    way_out: "`hdlgen export` writes a valid design.toml",
};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Keys<Design> {
    format: u32,
    kernel: String,
    core: Option<String>,
    /// A built-in board.
    board: Option<String>,
    clock_mhz: Option<Clock>,
    design: Design,
    /// Any other board is copied whole, so that the file can be moved.
    own_board: Option<Board>,
}

/// What every format has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

pub fn to_toml(design: &dyn Core, Target { board, clock }: &Target) -> Result<String> {
    let is_built_in = board.is_built_in();
    let keys = Keys {
        format: FORMAT,
        kernel: design.kernel().name.to_owned(),
        core: Some(design.wording().name.to_owned()),
        board: is_built_in.then(|| board.name.clone()),
        clock_mhz: Some(*clock),
        design: design.stored()?,
        own_board: (!is_built_in).then(|| board.clone()),
    };
    let body = toml::to_string(&keys)?;
    Ok(format!("# A design by hdlgen. Pass this file to --design in place of the design flags.\n{body}"))
}

/// A file that has been read but for its `[design]` table, which only its core understands.
pub struct DesignFile {
    /// What messages call it.
    pub name: String,
    pub kernel: String,
    /// A file that names none is of its kernel's first core.
    pub core: Option<String>,
    pub board: Option<Board>,
    pub clock: Option<Clock>,
    text: String,
}

impl DesignFile {
    pub fn read(path: &Path) -> Result<Self> {
        Self::new(text::read(path, LIMIT_MIB)?, text::name(path))
    }

    fn new(text: String, name: String) -> Result<Self> {
        let Version { format } = deserialise(&text, &name)?;
        ensure!(
            format == FORMAT,
            "{name} has format {format}, but this hdlgen reads format {FORMAT}; use the hdlgen that wrote it"
        );
        let Keys { kernel, core, board, own_board, clock_mhz, design: IgnoredAny, .. } = deserialise(&text, &name)?;
        let board = match (board, own_board) {
            (Some(_), Some(_)) => bail!("{name}: it has both `board` and `own_board`; remove one"),
            (Some(board), None) => {
                let known = Board::names().collect::<Vec<_>>().join(", ");
                ensure!(Board::file(&board).is_none(), "{name}: `board` is {board:?}, and must be one of {known}");
                Some(Board::load(&board)?)
            }
            (None, own) => own.map(Board::checked).transpose().with_context(|| format!("{name}: `own_board`"))?,
        };
        Ok(Self { name, kernel, core, board, clock: clock_mhz, text })
    }

    pub fn check_kernel(&self, needed: &Kernel) -> Result<()> {
        let (Self { name, kernel, .. }, needed) = (self, needed.name);
        ensure!(kernel == needed, "{name} holds a design of the kernel {kernel:?}, but this command needs {needed:?}");
        Ok(())
    }

    /// The file's text with the board and the clock added, if it lacks one that is not the default. All else stays.
    pub fn completed(&self, board: &Board, clock: Clock) -> Result<Option<String>> {
        let (mut keys, mut own_board) = (String::new(), String::new());
        match self.board {
            None if !board.is_built_in() => {
                own_board = format!("\n{}", toml::to_string(&BTreeMap::from([("own_board", board)]))?);
            }
            None if board.name != USUAL_BOARD => keys += &format!("board = {:?}\n", board.name),
            _ => {}
        }
        if self.clock.is_none() && clock != Clock::USUAL {
            keys += &format!("clock_mhz = {:?}\n", clock.mhz);
        }
        // Keys of the file itself stand above its tables.
        let lines: Vec<&str> = self.text.split_inclusive('\n').collect();
        let tables = lines.iter().position(|line| line.trim_start().starts_with('[')).unwrap_or(lines.len());
        let text = [lines[..tables].concat(), keys, lines[tables..].concat(), own_board].concat();
        Ok((text != self.text).then_some(text))
    }

    /// The `[design]` table, which `check` holds to the core's limits.
    pub fn design<C: DeserializeOwned>(&self, check: fn(C) -> Result<C>) -> Result<C> {
        check(deserialise::<Keys<C>>(&self.text, &self.name)?.design).with_context(|| self.name.clone())
    }
}

fn deserialise<T: DeserializeOwned>(text: &str, name: &str) -> Result<T> {
    TomlFile::new(text, name, &KIND)?.parse()
}

#[cfg(test)]
mod tests {
    use std::fmt::Debug;

    use super::*;
    use crate::kernels::pp::rows::RowsDesign;
    use crate::kernels::sw::matrix::Matrix;
    use crate::kernels::sw::scan::ScanDesign;
    use crate::kernels::sw::scoring::Substitution;
    use crate::support::toml_file::tests::damaged;

    fn parse<C: DeserializeOwned>(text: &str, check: fn(C) -> Result<C>) -> Result<(C, Option<Board>, Option<Clock>)> {
        let file = DesignFile::new(text.to_owned(), "f".to_owned())?;
        Ok((file.design(check)?, file.board, file.clock))
    }

    /// A file that is accepted must give a design that can be used, and written and read again.
    fn survives<C: Core + DeserializeOwned + PartialEq + Debug>(design: &C, board: &Board, check: fn(C) -> Result<C>) {
        let target = Target { board: board.clone(), clock: Clock { mhz: 180.0 } };
        let valid = to_toml(design, &target).unwrap();
        let retyped = format!("My design\n{}", valid.replace("axi_width", "AXI_Width").replace("local", "Local"));
        let (read, board, clock) = parse(&retyped, check).unwrap();
        assert_eq!((&read, board.as_ref(), clock), (design, Some(&target.board), Some(target.clock)));
        for text in damaged(&valid, 1000) {
            match parse(&text, check) {
                Ok((design, ..)) => {
                    assert!(design.interface().ports > 0);
                    assert_eq!(parse(&to_toml(&design, &target).unwrap(), check).unwrap().0, design);
                }
                Err(error) => assert!(error.to_string().starts_with('f'), "{error}"),
            }
        }
    }

    #[test]
    fn no_damage_makes_the_reader_panic() {
        let mut board = Board::load("u200").unwrap();
        survives(&RowsDesign::default(), &board, RowsDesign::checked);
        board.resources.dsp += 1;
        let mut design = ScanDesign::new(&Default::default()).unwrap();
        survives(&design, &board, ScanDesign::checked);
        design.scoring.substitution = Substitution::Matrix(Matrix::parse("m", "A C\nA 2 -1\nC -1 3").unwrap());
        survives(&design, &board, ScanDesign::checked);
    }
}
