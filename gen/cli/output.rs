//! Where results, notes and progress go.

use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::write::GzEncoder;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::destination::Destination;
use super::paths;

/// Streams results to standard output, or to a file that appears whole or not at all, gzipped if its name says so.
pub fn stream<T>(path: Option<&Path>, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(path) = file(path) else {
        return buffered(Labelled(io::stdout().lock(), "cannot write to standard output".to_owned()), produce);
    };
    let destination = Destination::new(path).with_context(|| cannot_write(path))?;
    let sink = Labelled(destination.open().with_context(|| cannot_write(path))?, cannot_write(path));
    let value = if paths::has_extension(path, &["gz"]) {
        let mut packer = GzEncoder::new(sink, Compression::default());
        let value = buffered(&mut packer, produce)?;
        packer.finish()?;
        value
    } else {
        buffered(sink, produce)?
    };
    destination.finish().with_context(|| cannot_write(path))?;
    Ok(value)
}

/// For a file that is written last: a mistyped path should not come to light only after hours of simulation.
pub fn check_writable(path: Option<&Path>) -> Result<()> {
    file(path).map_or(Ok(()), |path| Destination::new(path).map(drop).with_context(|| cannot_write(path)))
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

/// A bar on a terminal's standard error, or a spinner when the total is unknown. It clears itself when dropped.
pub fn progress(label: &'static str, total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "{msg} {wide_bar} {percent}% ({eta} left)"),
        None => (ProgressBar::no_length(), "{msg} {spinner} {human_pos} ({elapsed})"),
    };
    let style = ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    bar.with_style(style).with_message(label).with_finish(ProgressFinish::AndClear)
}
