//! Where results and notes go.

use std::fmt::Display;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use super::destination::{Destination, Staged};
use super::files;

/// Streams results to standard output, or to a file that appears whole or not at all, gzipped if its name says so.
pub fn stream<T>(path: Option<&Path>, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(path) = file(path) else {
        return buffered(Labelled(io::stdout().lock(), "cannot write to standard output".to_owned()), produce);
    };
    let (value, staged) = stage(path, produce)?;
    staged.put_in_place().with_context(|| cannot_write(path))?;
    Ok(value)
}

fn stage<T>(path: &Path, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<(T, Staged)> {
    let destination = Destination::new(path).with_context(|| cannot_write(path))?;
    let sink = Labelled(destination.open().with_context(|| cannot_write(path))?, cannot_write(path));
    let value = if files::has_extension(path, &["gz"]) {
        let mut packer = GzEncoder::new(sink, Compression::default());
        let value = buffered(&mut packer, produce)?;
        packer.finish()?;
        value
    } else {
        buffered(sink, produce)?
    };
    Ok((value, destination.stage().with_context(|| cannot_write(path))?))
}

/// Writes all of these files, the folders that they lie in and some `empty` ones, or else leaves the disk as it was.
pub fn write_all(files: &[(PathBuf, &str)], empty: &[PathBuf]) -> Result<()> {
    let mut made = Vec::new();
    let mut attempt = || {
        let folders = files.iter().filter_map(|(path, _)| path.parent()).chain(empty.iter().map(PathBuf::as_path));
        folders.into_iter().try_for_each(|folder| make_folder(folder, &mut made))?;
        let staged =
            files.iter().map(|(path, text)| Ok((path, stage(path, |sink| Ok(sink.write_all(text.as_bytes())?))?.1)));
        let staged = staged.collect::<Result<Vec<_>>>()?;
        staged.into_iter().try_for_each(|(path, staged)| staged.put_in_place().with_context(|| cannot_write(path)))
    };
    // The first error is the one to report.
    attempt().inspect_err(|_| made.iter().rev().for_each(|folder| drop(fs::remove_dir(folder))))
}

/// Adds to `made` each folder that was not there.
fn make_folder(folder: &Path, made: &mut Vec<PathBuf>) -> Result<()> {
    for folder in Vec::from_iter(folder.ancestors()).into_iter().rev().filter(|it| !it.as_os_str().is_empty()) {
        if !folder.is_dir() {
            fs::create_dir(folder).with_context(|| format!("cannot create {}", folder.display()))?;
            made.push(folder.to_owned());
        }
    }
    Ok(())
}

pub fn check_writable(path: &Path) -> Result<()> {
    file(Some(path)).map_or(Ok(()), |path| Destination::new(path).map(drop).with_context(|| cannot_write(path)))
}

fn file(path: Option<&Path>) -> Option<&Path> {
    path.filter(|path| *path != Path::new("-"))
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

fn buffered<T>(sink: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut sink = BufWriter::new(sink);
    let value = produce(&mut sink)?;
    sink.flush()?;
    Ok(value)
}

/// A sink whose errors open with a label. They keep their kind, by which a closed pipe is known.
struct Labelled<W>(W, String);

impl<W> Labelled<W> {
    fn label(&self, error: io::Error) -> io::Error {
        io::Error::new(error.kind(), format!("{}: {error}", self.1))
    }
}

impl<W: Write> Write for Labelled<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).map_err(|error| self.label(error))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().map_err(|error| self.label(error))
    }
}

/// Writes a finished result, as `stream` does.
pub fn write(path: Option<&Path>, contents: impl AsRef<[u8]>) -> Result<()> {
    stream(path, |sink| Ok(sink.write_all(contents.as_ref())?))
}

/// Prints a report for `--json`, or writes it for `--stats`.
pub fn json(path: Option<&Path>, report: &impl serde::Serialize) -> Result<()> {
    write(path, serde_json::to_string_pretty(report)? + "\n")
}

/// One line on standard error. If that is closed there is nobody to tell.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
