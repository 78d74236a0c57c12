//! What a spectrum is asked for with, and which of those options go together.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::curve::QUnit;
use super::element::Q_LIMIT;
use super::grid::{GridOptions, LENGTHS};
use super::sample::{Matter, Sample};
use crate::support::errors::Usage;

pub const Q_MAX_RANGE: RangeInclusive<f64> = 1e-6..=Q_LIMIT;
pub const Q_MIN_RANGE: RangeInclusive<f64> = 0.0..=Q_LIMIT;
pub const Q_DAMP_RANGE: RangeInclusive<f64> = 0.0..=10.0;
pub const B_ISO_RANGE: RangeInclusive<f64> = 0.0..=1000.0;
pub const C1_RANGE: RangeInclusive<f64> = 0.5..=1.5;
pub const C2_RANGE: RangeInclusive<f64> = -20.0..=20.0;
pub const POINTS_RANGE: RangeInclusive<u32> = 2..=100_000;

/// Which curve to compute.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Function {
    /// The intensity I(q).
    #[default]
    Iq,
    /// The pair-distance distribution P(r), weighted by contrast.
    Pr,
    /// The structure function S(Q).
    Sq,
    /// The reduced structure function F(Q) = Q (S(Q) - 1).
    Fq,
    /// The reduced pair distribution function G(r).
    Gr,
}

/// How much every atom moves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BIso {
    /// B in Å².
    Given(f64),
    /// The B that suits the measured curve best.
    Fitted,
}

/// What a spectrum is computed and fitted with. What is left out takes the default of `hdlgen spectrum`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SpectrumOptions {
    /// The lowest q, in 1/Å.
    pub q_min: Option<f64>,
    /// The highest q, in 1/Å.
    pub q_max: Option<f64>,
    /// How many values of q there are, where no curve gives them.
    pub points: Option<u32>,
    /// The file of a measured curve to fit.
    pub fit: Option<PathBuf>,
    /// The unit of that curve's q.
    pub q_unit: Option<QUnit>,
    /// Also fit a constant background.
    pub offset: bool,
    /// Fixes the scale of the excluded solvent's radius.
    pub c1: Option<f64>,
    /// Fixes the hydration layer's density.
    pub c2: Option<f64>,
    /// Thermal motion. Without it the atoms stand still.
    pub b_iso: Option<BIso>,
    /// Take a structure's atoms as they are, with no solvent and no added hydrogens.
    pub vacuum: bool,
    /// How finely distances are told apart.
    pub grid: GridOptions,
    pub(crate) function: Function,
    pub(crate) q_damp: Option<f64>,
    pub(crate) r_max: Option<f64>,
    pub(crate) r_step: Option<f64>,
}

impl Function {
    /// Whether it is one of total scattering's.
    pub fn is_total(self) -> bool {
        matches!(self, Function::Sq | Function::Fq | Function::Gr)
    }

    pub fn is_of_distance(self) -> bool {
        matches!(self, Function::Pr | Function::Gr)
    }

    /// Its letter, and its name with its argument.
    pub fn names(self) -> [&'static str; 2] {
        match self {
            Function::Iq => ["I", "I(q)"],
            Function::Pr => ["P", "P(r)"],
            Function::Sq => ["S", "S(Q)"],
            Function::Fq => ["F", "F(Q)"],
            Function::Gr => ["G", "G(r)"],
        }
    }
}

impl SpectrumOptions {
    /// Where no curve gives it. Total scattering leaves out the small angles.
    pub(crate) fn q_range(&self) -> RangeInclusive<f64> {
        let (least, most) = if self.function.is_total() { (1.0, 25.0) } else { (0.0, 0.5) };
        self.q_min.unwrap_or(least)..=self.q_max.unwrap_or(most)
    }

    /// B, unless it is to be fitted.
    pub(super) fn given_b(&self) -> Option<f64> {
        self.b_iso.and_then(|b_iso| if let BIso::Given(value) = b_iso { Some(value) } else { None })
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { q_min, q_max, c1, c2, points, offset, q_unit, b_iso, function, q_damp, r_max, r_step, .. } = *self;
        for (name, value, range) in [
            ("q_min", q_min, Q_MIN_RANGE),
            ("q_max", q_max, Q_MAX_RANGE),
            ("c1", c1, C1_RANGE),
            ("c2", c2, C2_RANGE),
            ("b_iso", self.given_b(), B_ISO_RANGE),
            ("r_max", r_max, LENGTHS),
        ] {
            ensure!(value.is_none_or(|value| range.contains(&value)), "{name} must be within {range:?}");
        }
        ensure!(points.is_none_or(|it| POINTS_RANGE.contains(&it)), "points must be within {POINTS_RANGE:?}");
        let is_fitted = self.fit.is_some();
        let is_misplaced = if is_fitted { points.is_some() } else { offset || q_unit.is_some() };
        ensure!(!is_misplaced, "offset and q_unit go only with a curve to fit, and points only without");

        let ([_, name], is_pr) = (function.names(), function == Function::Pr);
        let (least, most) = self.q_range().into_inner();
        for (is_wrong, why) in [
            (
                is_fitted && function != Function::Iq,
                format!("--fit takes a measured I(q), so it cannot go with {name}"),
            ),
            (
                b_iso == Some(BIso::Fitted) && !is_fitted,
                "--b-iso fit needs a measured curve; give it with --fit".into(),
            ),
            (
                is_pr && q_min.or(q_max).is_some(),
                "P(r) comes from the distances, so it has no --q-min or --q-max".into(),
            ),
            (is_pr && b_iso.is_some(), "P(r) is of the atoms where they are listed, so it has no --b-iso".into()),
            (q_damp.is_some() && function != Function::Gr, format!("--q-damp damps G(r), not {name}")),
            (r_max.or(r_step).is_some() && !function.is_of_distance(), format!("{name} has no --r-max or --r-step")),
            (points.is_some() && function.is_of_distance(), format!("{name} takes --r-step in place of --points")),
            (
                least >= most && (!is_fitted || q_max.is_some()),
                format!("--q-min, {least}, must be below --q-max, {most}"),
            ),
        ] {
            ensure!(!is_wrong, Usage(why));
        }
        Ok(())
    }

    /// Refuses what makes no sense for these particles, which messages call `file`.
    pub(super) fn check_for(&self, sample: &Sample, file: &str) -> Result<()> {
        let has_solvent = self.c1.or(self.c2).is_some();
        ensure!(
            sample.is_solute() || !has_solvent,
            "{file}: --c1 and --c2 belong to the solvent, which only PDB and mmCIF files get"
        );
        let why = match sample.matter {
            Matter::Weights(_) => {
                "a table of weights has no elements and no density of atoms; --function pr gives its P(r)"
            }
            Matter::Solute(_) => "a solute's contrast passes through zero; pass --vacuum, or take --function pr",
            Matter::Atoms(_) => return Ok(()),
        };
        let [_, name] = self.function.names();
        ensure!(!self.function.is_total(), "{file}: {name} divides by the atoms' mean form factor, but {why}");
        Ok(())
    }
}
