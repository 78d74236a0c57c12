//! A structure's spectrum from all its models, and its fit to the measured curve.

use std::sync::Mutex;

use anyhow::{Context, Error, Result};

use super::curve::{Curve, QUnit};
use super::ensemble::Ensemble;
use super::fit::{Fit, Freedom};
use super::functions::Axis;
use super::intensity::{Intensity, TERMS};
use super::options::SpectrumOptions;
use super::plan::Plan;
use super::q_unit::{Trials, UnitUnclear};
use super::read::{self, Frames};
use super::sizing::DesignChoice;
use super::solution::Solvent;
use super::source::PairSource;
use super::spectrum::{PlannedSpectrum, Subject};
use super::summary::Summary;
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
    /// The curve in 1/Å and within the range of q, and its fit.
    pub fitted: Option<(Curve, Fit)>,
    /// The unit that the curve was written in, and a note on why if the fit had to tell it.
    unit: QUnit,
    why_unit: Option<String>,
    /// The values of q, or of r.
    pub places: Vec<f64>,
    /// The mean over the models; as fitted, if there is a curve.
    pub values: Vec<f64>,
    pub spread: Option<Vec<f64>>,
}

impl Computed {
    /// 0 without a curve.
    pub fn chi2(&self) -> f64 {
        self.fitted.as_ref().map_or(0.0, |(_, fit)| fit.chi2)
    }
}

/// Each structure, with the place of its first model among all of the command's.
pub fn placed(structures: &[Frames]) -> impl Iterator<Item = (usize, &Frames)> {
    structures.iter().scan(0, |next, frames| Some((std::mem::replace(next, *next + frames.count()), frames)))
}

/// The models so far. The first one decides what the others are computed at.
struct Average {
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
    ToFit(Box<ToFit>),
}

/// Each term is kept, since c1, c2 and B are fitted to the mean. The trials' points follow the curve's.
struct ToFit {
    curve: Curve,
    trials: Option<Trials>,
    freedom: Freedom,
    terms: Ensemble<TERMS>,
}

impl ToFit {
    fn q_values(&self) -> Vec<f64> {
        let tried = self.trials.iter().flat_map(|trials| &trials.curves);
        [&self.curve].into_iter().chain(tried).flat_map(Curve::q_values).collect()
    }

    fn means(&self) -> Vec<Intensity> {
        self.q_values().into_iter().zip(&self.terms.means).map(|(q, terms)| Intensity::of_terms(q, terms)).collect()
    }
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

    /// Each structure's spectrum, in their order. The one that fits best tells the unit of a curve that states none.
    pub fn compute(
        &self,
        structures: &[Frames],
        source: &mut PairSource,
        observer: &dyn Observer,
    ) -> Result<Vec<Computed>> {
        let (heard, is_alone) = (Mutex::default(), structures.len() == 1);
        let mut compute = |(first, frames): (usize, &Frames), unit| {
            let observer = Repeating { observer, heard: &heard, times: if first == 0 { structures.len() } else { 0 } };
            let names_file = |error: &Error| is_alone || format!("{error:#}").contains(&frames.name);
            let computed = self.structure(frames, first, unit, is_alone, source, &observer);
            computed.map_err(|error| if names_file(&error) { error } else { error.context(frames.name.clone()) })
        };
        let mut attempts = Vec::new();
        for structure in placed(structures) {
            attempts.push(match compute(structure, None) {
                Err(error) if !error.is::<UnitUnclear>() => return Err(error),
                attempt => attempt,
            });
        }
        let best = attempts.iter().flatten().min_by(|one, other| one.chi2().total_cmp(&other.chi2()));
        let Some((unit, why)) = best.map(|best| (best.unit, best.why_unit.clone())) else {
            return attempts.into_iter().collect();
        };
        why.inspect(|why| observer.note(why));
        let in_that_unit = |(structure, attempt): (_, Result<Computed>)| {
            attempt.ok().filter(|computed| computed.unit == unit).map_or_else(|| compute(structure, Some(unit)), Ok)
        };
        placed(structures).zip(attempts).map(in_that_unit).collect()
    }

    /// The models count from `first` among all of the command's. They run a second time if the fit shows that the
    /// curve's unit was guessed wrong.
    fn structure(
        &self,
        frames: &Frames,
        first: usize,
        mut settled: Option<QUnit>,
        is_alone: bool,
        source: &mut PairSource,
        observer: &dyn Observer,
    ) -> Result<Computed> {
        let (heard, mut why_unit) = (Mutex::default(), None);
        loop {
            let mut average: Option<Average> = None;
            frames.for_each(0..frames.count(), &mut |index, sample| {
                let observer =
                    Repeating { observer, heard: &heard, times: if index == 0 { frames.count() } else { 0 } };
                source.select(first + index)?;
                let (subject, unit) =
                    (Subject::new(self, sample, &frames.name)?, settled.or(average.as_ref().map(|it| it.unit)));
                let spectrum = with_notes(&observer, |notes| subject.spectrum(unit, source.parts(), notes))?;
                match &mut average {
                    Some(average) => {
                        average.summary.add(&subject.summary());
                        average.add(&spectrum, source, &observer)
                    }
                    None => average.insert(Average::new(&spectrum)?).add(&spectrum, source, &observer),
                }
            })?;
            let average = average.with_context(|| format!("{}: it has no model", frames.name))?;
            if let Some((unit, why)) = average.tell_unit(self.options.offset)? {
                (settled, why_unit) = (Some(unit), Some(why));
            }
            if settled.is_none_or(|unit| unit == average.unit) {
                let computed = with_notes(observer, |notes| average.finish(&frames.name, self.options.offset, notes))?;
                return Ok(Computed { why_unit, ..computed });
            }
            // The run's figures are those of the passes that gave the result.
            if let (PairSource::Engine(engine), true) = (&mut *source, is_alone) {
                engine.close()?;
            }
        }
    }
}

impl Average {
    fn new(spectrum: &PlannedSpectrum) -> Result<Average> {
        let PlannedSpectrum { subject, plan, curve, unit, q_max, .. } = spectrum;
        let sums = match curve.clone() {
            Some(curve) => Sums::ToFit(Box::new(ToFit {
                curve,
                trials: Trials::of(spectrum),
                freedom: subject.freedom(),
                terms: Ensemble::new(),
            })),
            None => Sums::Values(spectrum.axis()?, Ensemble::new()),
        };
        let (summary, solvent) = (subject.summary(), subject.solvent());
        Ok(Average { plan: plan.clone(), pairs: 0, summary, q_max: *q_max, unit: *unit, solvent, sums })
    }

    fn add(&mut self, spectrum: &PlannedSpectrum, source: &mut PairSource, observer: &dyn Observer) -> Result<()> {
        self.pairs = self.pairs.saturating_add(spectrum.plan.terms.pairs());
        match &mut self.sums {
            Sums::Values(axis, all) => {
                all.add(spectrum.values(*axis, source, observer)?.into_iter().map(|it| [it]).collect())
            }
            Sums::ToFit(all) => {
                let intensities = spectrum.intensities(all.q_values(), source, observer)?;
                all.terms.add(intensities.iter().map(Intensity::terms).collect());
            }
        }
        Ok(())
    }

    /// If the unit is a guess, the one that the fit shows, and why.
    fn tell_unit(&self, offset: bool) -> Result<Option<(QUnit, String)>> {
        let Sums::ToFit(all) = &self.sums else { return Ok(None) };
        let settle = |trials: &Trials| trials.settle(&all.means()[all.curve.points.len()..], &all.freedom, offset);
        all.trials.as_ref().map(settle).transpose()
    }

    fn finish(self, name: &str, offset: bool, notes: &mut Vec<String>) -> Result<Computed> {
        let Average { plan, pairs, summary, q_max, unit, mut solvent, sums } = self;
        let (places, values, spread, fitted): (Vec<f64>, _, _, _) = match sums {
            Sums::Values(axis, all) => {
                let places = (0..all.means.len()).map(|index| axis.at(index)).collect();
                (places, all.means.as_flattened().to_vec(), all.spread(|_| [1.0]), None)
            }
            Sums::ToFit(all) => {
                let (means, ToFit { curve, freedom, terms, .. }) = (all.means(), *all);
                let own = &means[..curve.points.len()];
                let fit = Fit::best(&curve, own, &freedom, offset)?;
                notes.extend(fit.remarks(&curve, &freedom).into_iter().map(|remark| format!("{name}: {remark}")));
                let spread = terms.spread(|at| means[at].weights(fit.solvent, fit.b_iso).map(|it| it * fit.scale));
                solvent = solvent.and(Some(fit.solvent));
                (curve.q_values(), fit.fitted.clone(), spread.map(|all| all[..own.len()].to_vec()), Some((curve, fit)))
            }
        };
        let places = places.into_iter().map(|place| rounded(place, 13)).collect();
        Ok(Computed { plan, pairs, summary, q_max, solvent, fitted, places, values, spread, unit, why_unit: None })
    }
}
