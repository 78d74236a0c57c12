//! Where results and notes go.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::destination::{Destination, cannot_write};
use crate::support::files::{has_extension, is_standard};

/// Streams results to standard output, or to a file that appears whole or not at all, gzipped if its name says so.
pub fn stream<T>(path: Option<&Path>, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(path) = path.filter(|path| !is_standard(path)) else {
        return buffered(Labelled(io::stdout().lock(), "cannot write to standard output".to_owned()), produce);
    };
    let destination = Destination::new(path).with_context(|| cannot_write(path))?;
    let sink = Labelled(destination.open().with_context(|| cannot_write(path))?, cannot_write(path));
    let value = if has_extension(path, &["gz"]) { gzipped(sink, produce)? } else { buffered(sink, produce)? };
    destination.commit().with_context(|| cannot_write(path))?;
    Ok(value)
}

pub fn gzipped<T>(sink: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut packer = GzEncoder::new(sink, Compression::default());
    let value = buffered(&mut packer, produce)?;
    packer.finish()?;
    Ok(value)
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

/// The value of `--plot`. No viewer opens an SVG under another format's name.
pub fn svg(text: &str) -> Result<PathBuf, String> {
    match has_extension(Path::new(text), &["png", "pdf", "jpg", "jpeg", "eps"]) {
        true => Err("a plot is SVG; name it .svg, and convert that with a tool such as rsvg-convert".to_owned()),
        false => Ok(text.into()),
    }
}
