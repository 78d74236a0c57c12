//! Reads particles and measured curves. What the user should hear about a file is added to `notes`.

mod cif;
mod curve;
mod fields;
mod lines;
mod mmcif;
mod models;
mod pdb;
mod table;
#[cfg(test)]
mod tests;
mod units;
mod xyz;

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::curve::Curve;
use super::sample::{Matter, Point, Sample};
use super::structure::Structure;
pub use super::structure::assembly::AssemblyChoice;
use lines::Lines;
use models::Models;

pub const PARTICLE_LIMIT: usize = crate::kernels::pp::JOB_PARTICLES as usize;
/// The format is told from this many lines, whatever the file's name.
const HEAD_LINES: usize = 500;

/// Which atoms of a file count.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Selection {
    /// The model or frame of a file that has several. The default is the first.
    pub model: Option<u32>,
    /// The default is the first.
    pub assembly: Option<AssemblyChoice>,
    /// Free ions are kept with them.
    pub keep_waters: bool,
}

/// Points and weights that a program has made, held to the limits of a table's.
pub fn weighted(points: Vec<Point>, weights: Vec<f64>) -> Result<Sample> {
    let are_within = |values: &[f64], limit: f64| values.iter().all(|value| value.abs() <= limit);
    ensure!(!points.is_empty(), "there are no particles");
    ensure!(are_within(points.as_flattened(), fields::COORDINATE_LIMIT), "a coordinate is no number, or too large");
    ensure!(are_within(&weights, table::WEIGHT_LIMIT), "a weight is no number, or too large");
    check_count(points.len()).map(|()| Sample::new(points, Matter::Weights(weights)))
}

impl Selection {
    fn check_model(&self, file: &str, models: &[u32], notes: &mut Vec<String>) -> Result<()> {
        match (self.model, models) {
            (Some(wanted), [only]) if wanted != *only => bail!("{file}: no model {wanted}; it has only model {only}"),
            (Some(wanted), [first, .., last]) => match models.iter().filter(|model| **model == wanted).count() {
                0 => bail!("{file}: no model {wanted}; it has models {first} to {last}"),
                1 => {}
                _ => bail!("{file}: several models have the number {wanted}; number them in order"),
            },
            (None, [_, _, ..]) => {
                notes.push(format!("{file}: read the first of {} models; --model picks another", models.len()));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Reads PDB, mmCIF, XYZ or a table.
pub fn particles(path: &Path, selection: Selection, notes: &mut Vec<String>) -> Result<Sample> {
    particles_from(&mut Lines::open(path)?, selection, notes)
}

/// Reads a curve, with q as it was written.
pub fn curve(path: &Path, notes: &mut Vec<String>) -> Result<Curve> {
    curve::read(&mut Lines::open(path)?, notes)
}

fn particles_from(lines: &mut Lines, selection: Selection, notes: &mut Vec<String>) -> Result<Sample> {
    let format = Format::of(&lines.peek(HEAD_LINES)?);
    let has_assemblies = matches!(format, Format::Pdb | Format::Mmcif);
    let wants_one = matches!(selection.assembly, Some(AssemblyChoice::Number(_)));
    ensure!(has_assemblies || !wants_one, "{}: --assembly is for PDB and mmCIF files", lines.name());
    let (sample, expected) = match format {
        Format::Pdb => (structure(lines, pdb::read, selection, notes)?, "ATOM or HETATM record"),
        Format::Mmcif => (structure(lines, mmcif::read, selection, notes)?, "_atom_site row"),
        Format::Xyz { title_lines } => {
            (0..title_lines).try_for_each(|_| lines.next().map(drop))?;
            (xyz::read(lines, selection, notes)?, "atom in the XYZ frame")
        }
        Format::Table => {
            selection.check_model(lines.name(), &[1], notes)?;
            (table::read(lines, notes)?, "row of x y z [weight], and it is not PDB, mmCIF or XYZ")
        }
    };
    ensure!(!sample.points.is_empty(), "{}: no particles: there is no {expected}", lines.name());
    Ok(sample)
}

type StructureReader = fn(&mut Lines, &mut Models, bool) -> Result<Structure>;

fn structure(
    lines: &mut Lines,
    read: StructureReader,
    selection: Selection,
    notes: &mut Vec<String>,
) -> Result<Sample> {
    let (mut models, mut choice) = (Models::new(selection.model), selection.assembly);
    let structure = read(lines, &mut models, choice != Some(AssemblyChoice::AsListed))?;
    models.decide();
    selection.check_model(lines.name(), &models.numbers, notes)?;
    if models.was_joined && choice.is_none() && !structure.assemblies.is_empty() {
        notes.push(format!("{}: it was joined from several files, so the atoms are taken as listed", lines.name()));
        choice = Some(AssemblyChoice::AsListed);
    }
    Structure { sites: models.sites, ..structure }.particle(choice, selection.keep_waters, lines.name(), notes)
}

enum Format {
    Pdb,
    Mmcif,
    Xyz { title_lines: usize },
    Table,
}

impl Format {
    fn of(head: &[&str]) -> Format {
        let opens = |words: &[&str]| {
            let starts =
                |line: &str, word: &str| line.get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word));
            head.iter().any(|line| words.iter().any(|word| starts(line.trim_start(), word)))
        };
        if opens(&["_atom_site"]) || opens(&["data_"]) && opens(&["_"]) {
            Format::Mmcif
        } else if head.iter().any(|line| pdb::is_atom_with_coordinates(line.trim_start())) {
            Format::Pdb
        } else if let Some(title_lines) = xyz::find_start(head) {
            Format::Xyz { title_lines }
        } else if opens(&["HEADER  ", "REMARK  ", "CRYST1", "ATOM   ", "HETATM"]) {
            Format::Pdb
        } else {
            Format::Table
        }
    }
}

fn check_count(particles: usize) -> Result<()> {
    ensure!(particles <= PARTICLE_LIMIT, "more than the limit of {PARTICLE_LIMIT} particles");
    Ok(())
}
