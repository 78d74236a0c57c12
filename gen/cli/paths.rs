//! Slips in the files that a command line names.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Usage, destination};

/// An argument's name, and its file if it was given.
pub type Named<'a> = (&'a str, Option<&'a Path>);

/// Refuses an output that would replace an input or another output, and `-` for two inputs or two outputs.
pub fn check_apart(inputs: &[Named], outputs: &[Named]) -> Result<()> {
    for (files, stream) in [(inputs, "input"), (outputs, "output")] {
        let piped: Vec<_> = files.iter().filter(|(_, path)| *path == Some(Path::new("-"))).map(|it| it.0).collect();
        ensure!(piped.len() < 2, Usage(format!("only one of {} can be - (standard {stream})", piped.join(" and "))));
    }
    // Devices and pipes are not replaced, so they may be shared.
    let place = |path: Option<&Path>| {
        destination::identity(path.filter(|path| *path != Path::new("-") && (path.is_file() || !path.exists()))?)
    };
    for (index, &(output, path)) in outputs.iter().enumerate() {
        let Some(target) = place(path) else { continue };
        let existing = inputs.iter().filter(|(_, path)| path.is_some_and(Path::exists));
        for &(other, path) in existing.chain(&outputs[..index]) {
            ensure!(
                place(path).as_ref() != Some(&target),
                Usage(format!("{output} would replace {}, the file of {other}; name another", target.display()))
            );
        }
    }
    Ok(())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|it| found.eq_ignore_ascii_case(it)))
}

/// The value of `--plot`. No viewer opens an SVG under another format's name.
pub fn svg(text: &str) -> Result<PathBuf, String> {
    match has_extension(Path::new(text), &["png", "pdf", "jpg", "jpeg", "eps"]) {
        true => Err("a plot is SVG; name it .svg, and convert that with a tool such as rsvg-convert".to_owned()),
        false => Ok(text.into()),
    }
}
