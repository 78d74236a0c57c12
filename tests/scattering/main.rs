//! `hdlgen histogram`, `spectrum` and `sphere`, through the binary.

#[path = "../common/mod.rs"]
pub mod common;

mod answers;
mod assemblies;
mod curves;
mod ensembles;
mod functions;
mod gpu;
mod hardware;
mod histograms;
mod pitfalls;
mod spectra;
mod structures;
mod tiled;

use serde_json::Value;

/// What a run printed.
struct Printed {
    stdout: String,
    stderr: String,
}

impl Printed {
    fn of(output: &std::process::Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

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
    Printed::of(common::hdlgen().args(arguments).write_stdin(input).assert().code(code).get_output())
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

/// A PDB record in residue 1 of chain A, unless `place` says otherwise, as in `B   2`.
#[derive(Clone, Copy)]
struct Atom<'a> {
    name: &'a str,
    alternate: char,
    residue: &'a str,
    place: &'a str,
    at: [f64; 3],
    occupancy: f64,
    element: &'a str,
}

/// An alanine's alpha carbon at the origin.
const CARBON: Atom =
    Atom { name: " CA", alternate: ' ', residue: "ALA", place: "A   1", at: [0.0; 3], occupancy: 1.0, element: "C" };

impl std::fmt::Display for Atom<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Atom { name, alternate, residue, place, at: [x, y, z], occupancy, element } = self;
        writeln!(
            out,
            "ATOM      1 {name:4}{alternate}{residue:4}{place}    {x:8.3}{y:8.3}{z:8.3}{occupancy:6.2}  0.00{element:>12}"
        )
    }
}

/// The report of `spectrum --vacuum`, which leaves the atoms as they are.
#[track_caller]
fn in_vacuum(flags: &str, structure: impl Into<Vec<u8>>) -> Printed {
    piped(&format!("spectrum --vacuum --json --points 2 {flags}"), structure)
}

impl Printed {
    /// The electrons that scatter forwards, to the nearest one.
    fn electrons(&self) -> f64 {
        self.json()["i"][0].as_f64().unwrap().sqrt().round()
    }
}

fn data<const N: usize>(names: [&str; N]) -> [String; N] {
    names.map(|name| common::real_data("data/scattering").join(name).to_str().unwrap().to_owned())
}

/// A `design.toml` of two lanes.
fn design_file(folder: &common::Folder, bins: u32, coord_bits: u32, moments: bool) -> String {
    let sizes = format!("lanes = 2\nbins = {bins}\ncoord_bits = {coord_bits}\nweight_bits = 8\nmoments = {moments}");
    let text = format!("format = 1\nkernel = 'pp'\n[design]\n{sizes}\naxi_width = 64\nname = 'hdlgen_pp'\n");
    folder.file("design.toml", text)
}
