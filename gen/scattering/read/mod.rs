//! Reads particles and measured curves. What the user should hear about a file is added to `notes`.

mod cif;
mod curve;
mod curve_header;
mod fields;
mod format;
mod frames;
mod lines;
mod mmcif;
mod models;
mod pdb;
mod table;
#[cfg(test)]
mod tests;
mod units;
mod xyz;

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::curve::Curve;
use super::periodic::Lattice;
use super::sample::{Matter, Point, Sample};
pub use super::structure::assembly::AssemblyChoice;
use super::structure::{Site, Structure};
use format::{Format, HEAD_LINES};
pub use frames::Frames;
use frames::TakeModel;
use lines::Lines;
use models::Models;

pub const PARTICLE_LIMIT: usize = crate::kernels::pp::JOB_PARTICLES as usize;

/// Which atoms of a file count.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    /// The model or frame of a file that has several. The default is the first.
    pub model: Option<u32>,
    /// Take every model, in place of `model`. Only `Frames` can.
    pub all_models: bool,
    /// By their authors' names. If it is empty, all are taken.
    pub chains: Vec<String>,
    /// The default is the first.
    pub assembly: Option<AssemblyChoice>,
    /// Free ions are kept with them.
    pub keep_waters: bool,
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
            (None, [_, _, ..]) if !self.all_models => {
                notes.push(format!("{file}: read the first of {} models; --model picks another", models.len()));
            }
            _ => {}
        }
        Ok(())
    }
}

/// Reads PDB, mmCIF, XYZ or a table.
pub fn particles(path: &Path, selection: &Selection, notes: &mut Vec<String>) -> Result<Sample> {
    survey(&mut Lines::open(path)?, selection, notes).map(|(sample, _)| sample)
}

/// Points and weights that a program has made, held to the limits of a table's.
pub fn weighted(points: Vec<Point>, weights: Vec<f64>) -> Result<Sample> {
    let are_within = |values: &[f64], limit: f64| values.iter().all(|value| value.abs() <= limit);
    ensure!(!points.is_empty(), "there are no particles");
    ensure!(are_within(points.as_flattened(), fields::COORDINATE_LIMIT), "a coordinate is no number, or too large");
    ensure!(are_within(&weights, table::WEIGHT_LIMIT), "a weight is no number, or too large");
    check_count(points.len()).map(|()| Sample::new(points, Matter::Weights(weights)))
}

/// Reads a curve, with q as it was written.
pub fn curve(path: &Path, notes: &mut Vec<String>) -> Result<Curve> {
    curve::read(&mut Lines::open(path)?, notes)
}

/// What a whole file tells of each of its models.
struct Survey {
    format: Format,
    /// Each model's number, as `--model` takes it.
    numbers: Vec<u32>,
    /// Without any atoms.
    structure: Structure,
    assembly: Option<AssemblyChoice>,
}

impl Survey {
    /// What messages call a model: by its number, and by its place too where that differs.
    fn model_name(&self, index: usize) -> String {
        let place = format!("{} of {}", index + 1, self.numbers.len());
        match self.numbers.get(index) {
            Some(&number) if number as usize != index + 1 => format!("model {number} ({place})"),
            _ => format!("model {place}"),
        }
    }

    fn particle(
        &self,
        sites: Vec<Site>,
        cell: Option<Lattice>,
        selection: &Selection,
        file: &str,
        notes: &mut Vec<String>,
    ) -> Result<Sample> {
        let Structure { assemblies, lattice, .. } = self.structure.clone();
        let structure = Structure { sites, assemblies, lattice: cell.or(lattice) }.cut_to(&selection.chains, file)?;
        structure.particle(self.assembly, selection.keep_waters, file, notes)
    }

    fn check(&self, sample: &Sample, file: &str) -> Result<()> {
        let expected = match self.format {
            Format::Pdb => "ATOM or HETATM record",
            Format::Mmcif => "_atom_site row",
            Format::Xyz { .. } => "atom in the XYZ frame",
            Format::Table => "row of x y z [weight], and it is not PDB, mmCIF or XYZ",
        };
        ensure!(!sample.points.is_empty(), "{file}: no particles: there is no {expected}");
        Ok(())
    }
}

/// Reads the whole file, and gives the one model that is wanted.
fn survey(lines: &mut Lines, selection: &Selection, notes: &mut Vec<String>) -> Result<(Sample, Survey)> {
    let (format, file) = (Format::of(&lines.peek(HEAD_LINES)?), lines.name().to_owned());
    let is_structure = matches!(format, Format::Pdb | Format::Mmcif);
    let wants_one = matches!(selection.assembly, Some(AssemblyChoice::Number(_)));
    ensure!(is_structure || !wants_one, "{file}: --assembly is for PDB and mmCIF files");
    ensure!(is_structure || selection.chains.is_empty(), "{file}: only PDB and mmCIF files have chains for --chains");
    let mut survey = Survey { format, numbers: vec![1], structure: Structure::default(), assembly: selection.assembly };
    let sample = match format {
        Format::Pdb | Format::Mmcif => {
            let mut models = Models::new(selection.model);
            survey.structure =
                format.read_structure(lines, &mut models, survey.assembly != Some(AssemblyChoice::AsListed))?;
            survey.numbers = models.numbers;
            selection.check_model(&file, &survey.numbers, notes)?;
            let reasons = [
                (models.was_joined, "it was joined from several files"),
                (!selection.chains.is_empty(), "--chains names a part of it"),
            ];
            let is_open = survey.assembly.is_none() && !survey.structure.assemblies.is_empty();
            if let Some((_, reason)) = reasons.into_iter().find(|(holds, _)| *holds && is_open) {
                notes.push(format!("{file}: {reason}, so the atoms are taken as listed; --assembly N builds one"));
                survey.assembly = Some(AssemblyChoice::AsListed);
            }
            survey.particle(models.sites, models.lattice, selection, &file, notes)?
        }
        Format::Xyz { title_lines } => {
            let (number, mut found) =
                (selection.model.unwrap_or(1) as usize, Sample::new(Vec::new(), Matter::Atoms(Vec::new())));
            let frames = xyz::read(lines, title_lines, number.saturating_sub(1)..number, &mut |_, sample, heard| {
                found = sample;
                notes.extend(heard);
                Ok(())
            })?;
            survey.numbers = (1..=frames as u32).collect();
            selection.check_model(&file, &survey.numbers, notes).map(|()| found)?
        }
        Format::Table => selection.check_model(&file, &[1], notes).and_then(|()| table::read(lines, notes))?,
    };
    survey.check(&sample, &file).map(|()| (sample, survey))
}

/// Reads a file of several models again, and hands on those that are `wanted`. Gives how many there are.
fn each_model(
    lines: &mut Lines,
    selection: &Selection,
    survey: &Survey,
    wanted: Range<usize>,
    take: TakeModel,
) -> Result<usize> {
    let (file, mut count) = (lines.name().to_owned(), 0);
    let name = |index: usize| format!("{file}, {}", survey.model_name(index));
    let mut take = |index, sample: Sample| survey.check(&sample, &name(index)).and_then(|()| take(index, &sample));
    if let Format::Xyz { title_lines } = survey.format {
        return xyz::read(lines, title_lines, wanted, &mut |index, sample, _| take(index, sample));
    }
    let mut build = |sites, cell| {
        let index = count;
        count += 1;
        match wanted.contains(&index) {
            true => take(index, survey.particle(sites, cell, selection, &name(index), &mut Vec::new())?),
            false => Ok(()),
        }
    };
    survey.format.read_structure(lines, &mut Models::all(&mut build), false)?;
    Ok(count)
}

fn check_count(particles: usize) -> Result<()> {
    ensure!(particles <= PARTICLE_LIMIT, "more than the limit of {PARTICLE_LIMIT} particles");
    Ok(())
}
