//! The DESIGN flags, or `--design FILE` in their place.

use std::borrow::Cow;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::board::BoardFlags;
use super::paths::Named;
use super::{Usage, output};
use crate::design_file;
use crate::kernel::Kernel;

#[derive(clap::Args)]
#[group(skip)]
pub struct DesignArgs<K: Kernel> {
    #[command(flatten)]
    pub flags: K::Flags,
    /// Take the whole design from a design.toml, as `hdlgen export` writes it
    #[arg(long = "design", value_name = "FILE")]
    design_file: Option<PathBuf>,
}

impl<K: Kernel> DesignArgs<K> {
    pub fn file(&self) -> Named<'_> {
        ("--design", self.design_file.as_deref())
    }

    /// The design that `--design` fixes, if it was given.
    pub fn fixed(&self) -> Result<Option<K>> {
        let Some(path) = &self.design_file else { return Ok(None) };
        ensure!(
            self.flags == K::Flags::default(),
            Usage("--design fixes the whole design; drop it, or drop the other design flags".to_owned())
        );
        design_file::read(path).map(Some)
    }

    /// The design, with defaults for the flags that were not given.
    pub fn design(&self) -> Result<K> {
        self.fixed()?.map_or_else(|| K::from_flags(&self.flags), Ok)
    }
}

/// The command that generates this design's Verilog.
pub fn command<K: Kernel>(design: &K) -> String {
    pasteable([K::NAME.to_owned()].into_iter().chain(design.flags()))
}

/// Tells of a design that was sized from the input.
pub fn announce<K: Kernel>(design: &K, board: &BoardFlags) {
    output::note(format_args!("design: {}", command(design)));
    output::note(format_args!("for a card: {}", export_command(design, board)));
}

/// The command that makes this design's project for a board.
pub fn export_command<K: Kernel>(design: &K, board: &BoardFlags) -> String {
    let (flags, folder, clock) = (design.flags(), format!("{}-project", K::NAME), board.clock().mhz.to_string());
    let flags = flags.iter().map(String::as_str);
    pasteable(["export", K::NAME].into_iter().chain(flags).chain([
        "--board",
        &board.board,
        "-o",
        &folder,
        "--clock",
        &clock,
    ]))
}

/// `hdlgen` with these arguments, quoted for a shell.
pub fn pasteable(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().fold("hdlgen".to_owned(), |line, argument| {
        let argument = argument.as_ref();
        line + " " + &shlex::try_quote(argument).unwrap_or(Cow::Borrowed(argument))
    })
}
