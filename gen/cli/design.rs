//! The DESIGN flags, or `--design FILE` in their place.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::board_flags::{BoardFlags, NamedTarget, Origin};
use super::kernels::KernelFlags;
use crate::api::Design;
use crate::contract::design_file::DesignFile;
use crate::contract::{Core, Wording};
use crate::support::errors::Usage;
use crate::support::files::Files;
use crate::support::text::pasteable;

#[derive(clap::Args)]
#[group(skip)]
pub struct DesignArgs<K: KernelFlags> {
    #[command(flatten)]
    pub flags: K,
    /// Take the whole design from a design.toml, as `hdlgen export` writes it
    #[arg(long = "design", value_name = "FILE")]
    design_file: Option<PathBuf>,
    /// The file may be a pipe, so it is read once.
    #[arg(skip)]
    read: OnceCell<DesignFile>,
}

impl<K: KernelFlags> DesignArgs<K> {
    pub fn files(&self) -> Files {
        Files::default().reads("--design", &self.design_file).and(self.flags.files())
    }

    /// The file of `--design`, if one was given.
    pub fn file(&self) -> Result<Option<(&Path, &DesignFile)>> {
        if let (Some(path), None) = (&self.design_file, self.read.get()) {
            ensure!(self.flags == K::default(), conflict());
            let file = DesignFile::read(path)?;
            self.read.get_or_init(|| file);
        }
        Ok(self.design_file.as_deref().zip(self.read.get()))
    }

    /// The design that `--design` fixes, if it was given.
    pub fn fixed(&self) -> Result<Option<Design<K::Size>>> {
        self.file()?.map(|(_, file)| K::stored(file)).transpose()
    }

    /// The board and the clock: those of the flags, or else those that the design was exported for.
    pub fn target(&self, flags: &BoardFlags) -> Result<NamedTarget> {
        let Some((path, file)) = self.file()? else { return flags.target(None, None) };
        let board = file.board.as_ref().map(|board| match board.is_built_in() {
            true => (board, Origin::BoardFlag(board.name.clone())),
            false => (board, Origin::DesignFile(path.to_owned())),
        });
        flags.target(board, file.clock)
    }

    /// Whether the flags allow each of these cores.
    pub fn allows<const N: usize>(&self, cores: [&Wording; N]) -> Result<[bool; N]> {
        let open = self.flags.open_cores()?;
        Ok(cores.map(|wanted| open.iter().any(|core| core.name() == wanted.name)))
    }

    /// The design, with defaults for the flags that were not given.
    pub fn design(&self) -> Result<Design<K::Size>> {
        self.fixed()?.map_or_else(|| self.flags.open_cores()?[0].design(self.flags.common().1), Ok)
    }
}

pub fn conflict() -> Usage {
    Usage("--design fixes the whole design; drop it, or drop the other design flags".to_owned())
}

/// The command that makes this design's project for a board.
pub fn export_command(design: &dyn Core, NamedTarget { target, origin }: &NamedTarget) -> String {
    let what = match origin {
        Origin::BoardFlag(board) => [design.flags(), vec!["--board".to_owned(), board.clone()]].concat(),
        Origin::DesignFile(path) => vec!["--design".to_owned(), path.display().to_string()],
    };
    let kernel = design.kernel().name;
    let (folder, clock) = (format!("{kernel}-project"), target.clock.to_string());
    let what = what.iter().map(String::as_str);
    pasteable(["export", kernel].into_iter().chain(what).chain(["-o", &folder, "--clock", &clock]))
}
