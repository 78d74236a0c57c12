//! The unit of a curve's q, where its file does not state it.

use anyhow::Result;

use super::curve::{Curve, QUnit};
use super::element::Q_LIMIT;
use super::fit::{Fit, Freedom};
use super::intensity::Intensity;
use super::spectrum::PlannedSpectrum;
use crate::support::units::figure;

/// A unit of q is the curve's if the other gives at least this many times its chi2.
const CLEARLY_WORSE: f64 = 2.0;
const FAR_WORSE: f64 = 100.0;

#[derive(Debug, thiserror::Error)]
#[error("{0}: the unit of q is not stated, and the fit does not tell: chi2 is {1}; pass --q-unit A or --q-unit nm")]
pub struct UnitUnclear(String, String);

/// The same rows in the unit that was guessed and in the other. The same histograms serve both: they may be too coarse
/// to fit the other well, but not to tell which of the two is meant.
pub struct Trials {
    guess: QUnit,
    pub curves: [Curve; 2],
}

impl Trials {
    /// None unless the unit is a guess that the fit has yet to bear out.
    pub fn of(spectrum: &PlannedSpectrum) -> Option<Trials> {
        let (job, guess) = (spectrum.subject.job, spectrum.unit);
        let curve = job.curve.as_ref().filter(|_| spectrum.is_guess)?;
        let most = job.options.q_max.map_or(f64::INFINITY, |q_max| 10.0 * q_max).min(Q_LIMIT);
        let rows = curve.clone().within(job.options.q_min.unwrap_or(f64::NEG_INFINITY)..=most);
        // Nothing is measured in 1/Å from beyond the form factors' end.
        let is_open = 2 * rows.points.len() >= curve.points.len() || curve.q_max() <= Q_LIMIT;
        is_open.then(|| Trials { guess, curves: [guess, guess.other()].map(|unit| rows.converted(unit)) })
    }

    /// `model` has the points of both curves. Gives the unit, and a note on why.
    pub fn settle(&self, model: &[Intensity], freedom: &Freedom, offset: bool) -> Result<(QUnit, String)> {
        let Trials { guess, curves: [first, second] } = self;
        let (ours, theirs) = model.split_at(first.points.len());
        let chi2 = |offset| -> Result<_> {
            let of = |curve, model| Fit::best(curve, model, freedom, offset).map(|fit| fit.chi2);
            Ok([(*guess, of(first, ours)?), (guess.other(), of(second, theirs)?)])
        };
        settle(&first.name, chi2(offset)?, || chi2(true).ok())
    }
}

/// The chi2 in each unit.
type Tried = [(QUnit, f64); 2];

/// The unit with the clearly lower chi2, however poor that is. A background that was not subtracted can spoil both
/// fits alike, so failing that they are tried `with_offset`, and must then differ by far.
fn settle(file: &str, tried: Tried, with_offset: impl Fn() -> Option<Tried>) -> Result<(QUnit, String)> {
    let winner = |[one, other]: Tried, factor: f64| {
        [(one, other), (other, one)]
            .into_iter()
            .find(|(lower, higher)| higher.1 > factor * lower.1)
            .map(|(lower, _)| lower.0)
    };
    let both = tried.map(|(unit, chi2)| format!("{} in 1/{}", figure(chi2), unit.name())).join(" and ");
    let unit = winner(tried, CLEARLY_WORSE).or_else(|| winner(with_offset()?, FAR_WORSE));
    let unit = unit.ok_or_else(|| UnitUnclear(file.to_owned(), both.clone()))?;
    Ok((
        unit,
        format!("{file}: q is taken to be in 1/{}, as suits its range and the particle: chi2 is {both}", unit.name()),
    ))
}
