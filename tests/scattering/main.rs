//! `hdlgen histogram`, `spectrum` and `sphere`, through the binary.

#[path = "../common/mod.rs"]
pub mod common;

mod answers;
mod hardware;
mod histograms;
mod pitfalls;
mod spectra;

use serde_json::Value;

/// What a run printed.
struct Printed {
    stdout: String,
    stderr: String,
}

impl Printed {
    /// The table's numbers, without its comments.
    fn rows(&self) -> Vec<Vec<f64>> {
        let rows = self.stdout.lines().filter(|line| !line.starts_with('#'));
        rows.map(|row| row.split(' ').map(|field| field.parse().unwrap()).collect()).collect()
    }

    /// The lower edge and the sum of each bin that holds anything.
    fn filled(&self) -> Vec<(f64, f64)> {
        self.rows().into_iter().filter(|row| row[2] != 0.0).map(|row| (row[0], row[2])).collect()
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn number(&self, key: &str) -> f64 {
        self.json()[key].as_f64().unwrap()
    }

    #[track_caller]
    fn notes(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "no {words:?} in:\n{}", self.stderr);
        self
    }
}

/// Runs `line`, with each `{}` replaced by the next of `paths`, and `input` on standard input.
#[track_caller]
fn exits(code: i32, line: &str, paths: &[&str], input: impl Into<Vec<u8>>) -> Printed {
    let mut paths = paths.iter();
    let arguments = line.split_whitespace().map(|word| if word == "{}" { paths.next().unwrap() } else { word });
    let run = common::hdlgen().args(arguments).write_stdin(input).assert().code(code);
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Printed { stdout: text(&run.get_output().stdout), stderr: text(&run.get_output().stderr) }
}

/// A run of the model engine on files.
#[track_caller]
fn model(line: &str, paths: &[&str]) -> Printed {
    exits(0, &format!("{line} --engine model"), paths, "")
}

/// A run of the model engine on particles from standard input.
#[track_caller]
fn piped(line: &str, particles: impl Into<Vec<u8>>) -> Printed {
    exits(0, &format!("{line} - --engine model"), &[], particles)
}

/// Files of real data, or `None` if the test is to be skipped.
fn data<const N: usize>(names: [&str; N]) -> Option<[String; N]> {
    let folder = common::shared("data/scattering")?;
    Some(names.map(|name| folder.join(name).to_str().unwrap().to_owned()))
}

/// A `design.toml` of two lanes.
fn design_file(folder: &common::Folder, bins: u32, coord_bits: u32, moments: bool) -> String {
    let sizes = format!("lanes = 2\nbins = {bins}\ncoord_bits = {coord_bits}\nweight_bits = 8\nmoments = {moments}");
    let text = format!("format = 1\nkernel = 'pp'\n[design]\n{sizes}\naxi_width = 64\nname = 'hdlgen_pp'\n");
    folder.file("design.toml", text)
}
