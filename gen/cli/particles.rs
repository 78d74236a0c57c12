//! The flags that say which particles count, and what their spectrum is made with.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::progress::with_notes;
use crate::api::pp::{GridOptions, Particles, QUnit, SpectrumOptions};
use crate::scattering::grid::LENGTHS;
use crate::scattering::options::{C1_RANGE, C2_RANGE, Q_MAX_RANGE};
use crate::scattering::read::{AssemblyChoice, Selection};
use crate::support::errors::Usage;

#[derive(Default, PartialEq, clap::Args)]
pub struct ParticleFlags {
    /// The model, or XYZ frame, to read from a file that has several; `spectrum` averages over all [default: the first]
    #[arg(long, value_name = "N|all", value_parser = model)]
    model: Option<ModelChoice>,
    /// Take only these chains of a PDB or mmCIF file, as they are listed
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    chains: Vec<String>,
    /// The biological assembly to build from a PDB or mmCIF file; none takes the atoms as listed [default: the first]
    #[arg(long, value_name = "N|none")]
    assembly: Option<AssemblyChoice>,
    /// Keep the waters and the free ions of a PDB or mmCIF file
    #[arg(long)]
    keep_waters: bool,
    /// The step that coordinates are rounded to, in angstroms [default: from the input]
    #[arg(long, value_name = "A", value_parser = length)]
    grid: Option<f64>,
    /// The width of a bin in angstroms: the grid times a power of two [default: from the input]
    #[arg(long, value_name = "A", value_parser = length)]
    bin_width: Option<f64>,
}

#[derive(Clone, Copy, PartialEq)]
enum ModelChoice {
    Number(u32),
    All,
}

fn model(text: &str) -> Result<ModelChoice, &'static str> {
    let all = text.eq_ignore_ascii_case("all").then_some(ModelChoice::All);
    text.parse().ok().map(ModelChoice::Number).or(all).ok_or("expected a model's number, or all")
}

impl ParticleFlags {
    pub fn read(&self, path: &Path) -> Result<Particles> {
        let one_only =
            || Usage("--model all goes only with `spectrum`, which averages the models; give a number".to_owned());
        ensure!(self.model != Some(ModelChoice::All), one_only());
        with_notes(|notes| Particles::select(path, &self.selection(), notes))
    }

    pub fn selection(&self) -> Selection {
        Selection {
            model: if let Some(ModelChoice::Number(number)) = self.model { Some(number) } else { None },
            all_models: self.model == Some(ModelChoice::All),
            chains: self.chains.iter().map(|chain| chain.trim().to_owned()).collect(),
            assembly: self.assembly,
            keep_waters: self.keep_waters,
        }
    }

    pub fn grid(&self) -> GridOptions {
        GridOptions { grid: self.grid, bin_width: self.bin_width }
    }
}

#[derive(Default, PartialEq, clap::Args)]
pub struct SpectrumFlags {
    /// The highest q, in 1/A [default: 0.5; 25 for sq, fq and gr; or where the curve ends]
    #[arg(long, value_name = "Q", value_parser = |text: &str| within(text, Q_MAX_RANGE))]
    q_max: Option<f64>,
    /// Fit this measured curve: rows of q, I and sigma
    #[arg(long, value_name = "CURVE")]
    pub fit: Option<PathBuf>,
    /// The unit of the curve's q [default: from its header, or else the one that fits clearly better]
    #[arg(long, value_enum, value_name = "UNIT", requires = "fit", ignore_case = true)]
    q_unit: Option<QUnit>,
    /// Fix the scale of the excluded solvent's radius [default: 1, or fitted in 0.95 to 1.05]
    #[arg(long, value_parser = |text: &str| within(text, C1_RANGE), conflicts_with = "vacuum")]
    c1: Option<f64>,
    /// Fix the hydration layer's density; 0 leaves it out [default: 1, or fitted in -2 to 4]
    #[arg(long, value_parser = |text: &str| within(text, C2_RANGE), conflicts_with = "vacuum")]
    #[arg(allow_negative_numbers = true)]
    c2: Option<f64>,
    /// Take the atoms of a PDB or mmCIF file as they are, with no solvent and no added hydrogens
    #[arg(long)]
    vacuum: bool,
    #[command(flatten)]
    pub particle_flags: ParticleFlags,
}

impl SpectrumFlags {
    pub fn options(&self) -> SpectrumOptions {
        let Self { q_max, q_unit, c1, c2, vacuum, .. } = *self;
        let (fit, grid) = (self.fit.clone(), self.particle_flags.grid());
        SpectrumOptions { q_max, fit, q_unit, c1, c2, vacuum, grid, ..SpectrumOptions::default() }
    }
}

impl ValueEnum for QUnit {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Angstrom, Self::Nanometre]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(match self {
            Self::Angstrom => PossibleValue::new("A").aliases(["1/A", "angstrom"]).help("q is in 1/A"),
            Self::Nanometre => PossibleValue::new("nm").alias("1/nm").help("q is in 1/nm"),
        })
    }
}

pub fn within(text: &str, range: RangeInclusive<f64>) -> Result<f64, String> {
    let value = text.parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

/// A length as a number or a fraction, such as `1/64`.
pub fn length(text: &str) -> Result<f64, String> {
    let (over, under) = text.split_once('/').unwrap_or((text, "1"));
    let value = over.trim().parse::<f64>().and_then(|over| Ok(over / under.trim().parse::<f64>()?));
    let sound = value.ok().filter(|value| LENGTHS.contains(value));
    sound.ok_or_else(|| "expected a length from 1e-9 to 1e9, such as 0.125 or 1/8".to_owned())
}
