//! Where results, notes and progress go.

use std::fmt::Display;
use std::fs::{self, File, Permissions};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Streams results to standard output, or to a file that appears whole or not at all.
pub fn stream<T>(path: Option<&Path>, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let Some(path) = path.filter(|path| *path != Path::new("-")) else {
        return buffered(io::stdout().lock(), produce);
    };
    let cannot_write = || format!("cannot write {}", path.display());
    // A link is written through, and a device or a pipe in place: renaming would replace them.
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|found| !found.is_file()) {
        return buffered(File::create(&target).with_context(cannot_write)?, produce);
    }
    let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty());
    let permissions = existing.map_or(Permissions::from_mode(0o666), |found| found.permissions());
    let draft = tempfile::Builder::new()
        .prefix(".hdlgen")
        .permissions(permissions)
        .tempfile_in(folder.unwrap_or(Path::new(".")))
        .map_err(|error| io::Error::from(error.kind()))
        .with_context(cannot_write)?;
    let value = buffered(draft.as_file(), produce)?;
    draft.persist(&target).with_context(cannot_write)?;
    Ok(value)
}

fn buffered<T>(sink: impl Write, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut sink = BufWriter::new(sink);
    let value = produce(&mut sink)?;
    sink.flush()?;
    Ok(value)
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
