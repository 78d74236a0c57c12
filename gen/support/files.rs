//! The files that a command reads and writes, and the guard that keeps them apart.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::destination::{self, Destination, cannot_write};
use super::errors::Usage;

const STANDARD_STREAM: &str = "-";
const THE_RESULT: &str = "the result";

/// Each file with the argument that names it.
#[derive(Default)]
pub struct Files {
    inputs: Vec<(&'static str, PathBuf)>,
    outputs: Vec<(&'static str, PathBuf)>,
}

impl Files {
    pub fn reads(mut self, argument: &'static str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.inputs.extend(paths.into_iter().map(|path| (argument, path.as_ref().to_owned())));
        self
    }

    pub fn writes(mut self, argument: &'static str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        self.outputs.extend(paths.into_iter().map(|path| (argument, path.as_ref().to_owned())));
        self
    }

    /// The command prints its result.
    pub fn prints(self) -> Self {
        self.writes(THE_RESULT, [STANDARD_STREAM])
    }

    /// The command prints its result, unless `-o` names a file for it.
    pub fn prints_or_writes(self, output: &Option<PathBuf>) -> Self {
        self.writes("-o", [output.as_deref().unwrap_or(Path::new(STANDARD_STREAM))])
    }

    pub fn and(mut self, other: Files) -> Self {
        self.inputs.extend(other.inputs);
        self.outputs.extend(other.outputs);
        self
    }

    /// A mistyped path should not come to light only after hours of simulation.
    pub fn check_writable(&self) -> Result<()> {
        let mut paths = self.outputs.iter().map(|(_, path)| path).filter(|path| !is_standard(path));
        paths.try_for_each(|path| Destination::new(path).map(drop).with_context(|| cannot_write(path)))
    }

    /// Refuses an output that would damage an input or another output, and a stream that two arguments would share.
    pub fn check_apart(&self) -> Result<()> {
        check_one_standard(&self.inputs, "input")?;
        check_one_standard(&self.outputs, "output")?;
        let inputs = self.inputs.iter().filter_map(|(name, path)| NamedFile::new(name, path, io::stdin()));
        let inputs: Vec<_> = inputs.filter(|input| !matches!(input.place, Location::Vacant(_))).collect();
        check_pipes_read_once(&inputs)?;
        let outputs = self.outputs.iter().filter_map(|(name, path)| NamedFile::new(name, path, io::stdout()));
        let outputs: Vec<_> = outputs.filter(|output| !matches!(output.place, Location::Pipe(_))).collect();
        check_nothing_replaced(&inputs, &outputs)
    }
}

fn check_one_standard(files: &[(&str, PathBuf)], stream: &str) -> Result<()> {
    // A report may follow its plot.
    let piped = files.iter().filter(|(name, path)| is_standard(path) && *name != THE_RESULT);
    let piped: Vec<_> = piped.map(|(name, _)| *name).collect();
    ensure!(piped.len() < 2, Usage(format!("only one of {} can be - (standard {stream})", piped.join(" and "))));
    Ok(())
}

fn check_pipes_read_once(inputs: &[NamedFile]) -> Result<()> {
    for (index, input) in inputs.iter().enumerate().filter(|(_, input)| matches!(input.place, Location::Pipe(_))) {
        if let Some(other) = inputs[..index].iter().find(|other| other.place == input.place) {
            let (first, second) = (other.argument, input.argument);
            bail!(Usage(format!("{first} and {second} name one pipe, which can be read only once")));
        }
    }
    Ok(())
}

fn check_nothing_replaced<'a>(inputs: &[NamedFile<'a>], outputs: &[NamedFile<'a>]) -> Result<()> {
    for (index, output) in outputs.iter().enumerate() {
        // Open descriptors are written in turn, as when the result and the notes go to one log.
        let rivals = outputs[..index].iter().filter(|other| !(other.is_open() && output.is_open()));
        if let Some(other) = inputs.iter().chain(rivals).find(|other| other.place == output.place) {
            let file = if is_standard(other.path) { output.path } else { other.path }.display();
            let writer = if is_standard(output.path) { THE_RESULT } else { output.argument };
            bail!(Usage(format!("{writer} would replace {file}, the file of {}; name another", other.argument)));
        }
    }
    Ok(())
}

struct NamedFile<'a> {
    argument: &'a str,
    path: &'a Path,
    place: Location,
}

/// What a path leads to, however it is spelt. What exists is known by its device and inode.
#[derive(PartialEq)]
enum Location {
    File([u64; 2]),
    Pipe([u64; 2]),
    Vacant(PathBuf),
}

impl<'a> NamedFile<'a> {
    /// `standard` is what `-` stands for. A terminal or another device has no place: it can be shared.
    fn new(argument: &'a str, path: &'a Path, standard: impl AsFd) -> Option<Self> {
        let found = match is_standard(path) {
            true => File::from(standard.as_fd().try_clone_to_owned().ok()?).metadata(),
            false => fs::metadata(path),
        };
        let node = |found: &Metadata| [found.dev(), found.ino()];
        let place = match found {
            Ok(found) if found.is_file() => Location::File(node(&found)),
            Ok(found) if found.file_type().is_fifo() => Location::Pipe(node(&found)),
            Ok(_) => return None,
            Err(_) => Location::Vacant(destination::identity(path)?),
        };
        Some(Self { argument, path, place })
    }

    fn is_open(&self) -> bool {
        is_standard(self.path) || destination::is_descriptor(self.path)
    }
}

/// Whether this is `-`, which stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path == Path::new(STANDARD_STREAM)
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}
