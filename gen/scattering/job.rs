//! A structure's spectrum from all its models, and its fit to the measured curve.

use std::sync::Mutex;

use anyhow::{Context, Result};

use super::curve::{Curve, QUnit};
use super::ensemble::Ensemble;
use super::fit::{Fit, Freedom};
use super::functions::Axis;
use super::intensity::{Intensity, TERMS};
use super::options::SpectrumOptions;
use super::plan::Plan;
use super::read::{self, Frames};
use super::sizing::DesignChoice;
use super::solution::Solvent;
use super::source::PairSource;
use super::spectrum::{PlannedSpectrum, Subject};
use super::summary::Summary;
use super::unit::Trials;
use crate::engines::{Observer, Repeating, with_notes};
use crate::support::units::rounded;

/// What every structure and model of a command shares.
pub struct Job<'a> {
    pub(super) options: &'a SpectrumOptions,
    pub(super) choice: &'a DesignChoice,
    /// With q as it was written.
    pub(super) curve: Option<Curve>,
}

pub struct Computed {
    /// The first model's.
    pub plan: Plan,
    pub pairs: u64,
    pub summary: Summary,
    pub q_max: f64,
    /// Where there is a solvent: the fitted one, or else the usual one.
    pub solvent: Option<Solvent>,
    /// The curve in 1/Å and within the range of q, the unit that it was written in, and its fit.
    pub fitted: Option<(Curve, QUnit, Fit)>,
    /// The values of q, or of r.
    pub places: Vec<f64>,
    /// The mean over the models; as fitted, if there is a curve.
    pub values: Vec<f64>,
    pub spread: Option<Vec<f64>>,
}

/// The models so far. The first one decides what the others are computed at.
struct Pool {
    plan: Plan,
    pairs: u64,
    summary: Summary,
    q_max: f64,
    unit: QUnit,
    solvent: Option<Solvent>,
    sums: Sums,
}

enum Sums {
    Values(Axis, Ensemble<1>),
    /// Each term is kept, since c1, c2 and B are fitted to the mean. The trials' points follow the curve's.
    ToFit {
        curve: Curve,
        trials: Option<Trials>,
        freedom: Freedom,
        terms: Ensemble<TERMS>,
    },
}

impl<'a> Job<'a> {
    pub fn new(options: &'a SpectrumOptions, choice: &'a DesignChoice, notes: &mut Vec<String>) -> Result<Self> {
        options.check()?;
        let curve = options.fit.as_deref().map(|path| read::curve(path, notes)).transpose()?;
        if let (Some(Curve { name, stated_unit: Some(QUnit::Nanometre), .. }), None) = (&curve, options.q_unit) {
            notes.push(format!("{name}: q is taken to be in 1/nm, as its header says; --q-unit A overrides"));
        }
        Ok(Self { options, choice, curve })
    }

    /// The models count from `first` among all of the command's. They run a second time if the fit shows that the
    /// curve's unit was guessed wrong.
    pub fn compute(
        &self,
        frames: &Frames,
        first: usize,
        source: &mut PairSource,
        observer: &dyn Observer,
    ) -> Result<Computed> {
        let (heard, mut settled) = (Mutex::default(), None);
        loop {
            let mut pool: Option<Pool> = None;
            frames.for_each(0..frames.count(), &mut |index, sample| {
                let observer =
                    Repeating { observer, heard: &heard, times: if index == 0 { frames.count() } else { 0 } };
                source.select(first + index)?;
                let (subject, unit) =
                    (Subject::new(self, sample, &frames.name)?, settled.or(pool.as_ref().map(|it| it.unit)));
                let spectrum = with_notes(&observer, |notes| subject.spectrum(unit, source.parts(), notes))?;
                pool.iter_mut().for_each(|pool| pool.summary.add(&subject.summary()));
                let joined = pool.take().map_or_else(|| Pool::new(&spectrum), Ok)?;
                pool.insert(joined).add(&spectrum, source, &observer)
            })?;
            let pool = pool.with_context(|| format!("{}: it has no model", frames.name))?;
            match with_notes(observer, |notes| pool.finish(&frames.name, self.options.offset, notes))? {
                Ok(computed) => return Ok(computed),
                Err(unit) => settled = Some(unit),
            }
            // The run's figures are those of the passes that gave the result.
            if let (PairSource::Engine(engine), 0) = (&mut *source, first) {
                engine.close()?;
            }
        }
    }
}

impl Pool {
    fn new(spectrum: &PlannedSpectrum) -> Result<Pool> {
        let PlannedSpectrum { subject, plan, curve, unit, q_max, .. } = spectrum;
        let sums = match curve.clone() {
            Some(curve) => {
                Sums::ToFit { curve, trials: Trials::of(spectrum), freedom: subject.freedom(), terms: Ensemble::new() }
            }
            None => Sums::Values(spectrum.axis()?, Ensemble::new()),
        };
        let (summary, solvent) = (subject.summary(), subject.solvent());
        Ok(Pool { plan: plan.clone(), pairs: 0, summary, q_max: *q_max, unit: *unit, solvent, sums })
    }

    fn add(&mut self, spectrum: &PlannedSpectrum, source: &mut PairSource, observer: &dyn Observer) -> Result<()> {
        self.pairs = self.pairs.saturating_add(spectrum.plan.terms.pairs());
        match &mut self.sums {
            Sums::Values(axis, all) => {
                all.add(spectrum.values(*axis, source, observer)?.into_iter().map(|it| [it]).collect())
            }
            Sums::ToFit { curve, trials, terms, .. } => {
                let intensities = spectrum.intensities(q_values(curve, trials), source, observer)?;
                terms.add(intensities.iter().map(Intensity::terms).collect());
            }
        }
        Ok(())
    }

    /// The inner error is the curve's real unit, which needs plans of its own.
    fn finish(self, name: &str, offset: bool, notes: &mut Vec<String>) -> Result<Result<Computed, QUnit>> {
        let Pool { plan, pairs, summary, q_max, unit, mut solvent, sums } = self;
        let (places, values, spread, fitted): (Vec<f64>, _, _, _) = match sums {
            Sums::Values(axis, all) => {
                let places = (0..all.means.len()).map(|index| axis.at(index)).collect();
                (places, all.means.as_flattened().to_vec(), all.spread(|_| [1.0]), None)
            }
            Sums::ToFit { curve, trials, freedom, terms } => {
                let means = q_values(&curve, &trials).into_iter().zip(&terms.means);
                let means: Vec<Intensity> = means.map(|(q, terms)| Intensity::of_terms(q, terms)).collect();
                let (own, tried) = means.split_at(curve.points.len());
                let real = trials.map_or(Ok(unit), |trials| trials.settle(tried, &freedom, offset, notes))?;
                if real != unit {
                    return Ok(Err(real));
                }
                let fit = Fit::best(&curve, own, &freedom, offset)?;
                notes.extend(fit.remarks(&curve, &freedom).into_iter().map(|remark| format!("{name}: {remark}")));
                let spread = terms.spread(|at| means[at].weights(fit.solvent, fit.b_iso).map(|it| it * fit.scale));
                solvent = solvent.and(Some(fit.solvent));
                (
                    curve.q_values(),
                    fit.fitted.clone(),
                    spread.map(|all| all[..own.len()].to_vec()),
                    Some((curve, unit, fit)),
                )
            }
        };
        let places = places.into_iter().map(|place| rounded(place, 13)).collect();
        Ok(Ok(Computed { plan, pairs, summary, q_max, solvent, fitted, places, values, spread }))
    }
}

fn q_values(curve: &Curve, trials: &Option<Trials>) -> Vec<f64> {
    [curve].into_iter().chain(trials.iter().flat_map(|trials| &trials.curves)).flat_map(Curve::q_values).collect()
}
