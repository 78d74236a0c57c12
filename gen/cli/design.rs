//! The DESIGN flags, or `--design FILE` in their place.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::board::{BoardFlags, Origin, Target};
use super::files::Files;
use super::{Usage, output};
use crate::design_file::{DesignFile, Stored};
use crate::kernel::Kernel;

#[derive(clap::Args)]
#[group(skip)]
pub struct DesignArgs<K: Kernel> {
    #[command(flatten)]
    pub flags: K::Flags,
    /// Take the whole design from a design.toml, as `hdlgen export` writes it
    #[arg(long = "design", value_name = "FILE")]
    design_file: Option<PathBuf>,
    /// The file may be a pipe, so it is read once.
    #[arg(skip)]
    stored: OnceCell<Stored<K>>,
}

impl<K: Kernel> DesignArgs<K> {
    pub fn files(&self) -> Files {
        let files = Files::default().reads("--design", &self.design_file);
        K::files(&self.flags).into_iter().fold(files, |files, (flag, path)| files.reads(flag, [path]))
    }

    pub fn path(&self) -> Option<&Path> {
        self.design_file.as_deref()
    }

    /// What the file of `--design` holds, if one was given.
    pub fn stored(&self) -> Result<Option<&Stored<K>>> {
        if let (Some(path), None) = (&self.design_file, self.stored.get()) {
            ensure!(
                self.flags == K::Flags::default(),
                Usage("--design fixes the whole design; drop it, or drop the other design flags".to_owned())
            );
            let stored = DesignFile::read(path)?.contents()?;
            self.stored.get_or_init(|| stored);
        }
        Ok(self.stored.get())
    }

    /// The design that `--design` fixes, if it was given.
    pub fn fixed(&self) -> Result<Option<K>> {
        Ok(self.stored()?.map(|stored| stored.design.clone()))
    }

    /// The board and the clock: those of the flags, or else those that the design was exported for.
    pub fn target(&self, flags: &BoardFlags) -> Result<Target> {
        let Some((stored, path)) = self.stored()?.zip(self.path()) else { return flags.target(None, None) };
        let board = stored.board.as_ref().map(|board| match board.is_built_in() {
            true => (board, Origin::BoardFlag(board.name.clone())),
            false => (board, Origin::DesignFile(path.to_owned())),
        });
        flags.target(board, stored.clock)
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
pub fn announce<K: Kernel>(design: &K, target: &Target) {
    output::note(format_args!("design: {}", command(design)));
    output::note(format_args!("for a card: {}", export_command(design, target)));
}

/// The command that makes this design's project for a board.
pub fn export_command<K: Kernel>(design: &K, target: &Target) -> String {
    let what = match &target.origin {
        Origin::BoardFlag(board) => [design.flags(), vec!["--board".to_owned(), board.clone()]].concat(),
        Origin::DesignFile(path) => vec!["--design".to_owned(), path.display().to_string()],
    };
    let (folder, clock) = (format!("{}-project", K::NAME), target.clock.to_string());
    let what = what.iter().map(String::as_str);
    pasteable(["export", K::NAME].into_iter().chain(what).chain(["-o", &folder, "--clock", &clock]))
}

/// `hdlgen` with these arguments, quoted for a shell.
pub fn pasteable(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    arguments.into_iter().fold("hdlgen".to_owned(), |line, argument| {
        let argument = argument.as_ref();
        line + " " + &shlex::try_quote(argument).unwrap_or(Cow::Borrowed(argument))
    })
}
