//! The X-ray spectrum: particles sorted by form factor, a histogram for each pair of sorts, and their Debye sums.

use std::f64::consts::PI;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::curve::{Curve, QUnit};
use super::debye::Shells;
use super::element::Q_LIMIT;
use super::fit::{Fit, Freedom};
use super::grid::{self, Extent, GridOptions, Purpose};
use super::intensity::Intensity;
use super::parts::{BinNeeds, PairParts};
use super::plan::{Group, Plan};
use super::read;
use super::sample::Sample;
use super::scatterer::{self, Scatterer};
use super::sizing::DesignChoice;
use super::solution::{self, Solvent};
use super::source::PairSource;
use super::summary::Summary;
use crate::engines::pp::weight_sum;
use crate::engines::{Observer, with_notes};
use crate::support::units::{figure, rounded};

const DEFAULT_Q_MAX: f64 = 0.5;
/// A unit of q is the curve's if the other gives at least this many times its chi2.
const CLEARLY_WORSE: f64 = 2.0;
const FAR_WORSE: f64 = 100.0;

pub const Q_MAX_RANGE: RangeInclusive<f64> = 1e-6..=Q_LIMIT;
pub const C1_RANGE: RangeInclusive<f64> = 0.5..=1.5;
pub const C2_RANGE: RangeInclusive<f64> = -20.0..=20.0;
pub const POINTS_RANGE: RangeInclusive<u32> = 2..=100_000;

/// What a spectrum is computed and fitted with. What is left out takes the default of `hdlgen spectrum`.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct SpectrumOptions {
    /// The highest q, in 1/Å.
    pub q_max: Option<f64>,
    /// How many values of q there are from 0 up, where no curve gives them.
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
    /// Take a structure's atoms as they are, with no solvent and no added hydrogens.
    pub vacuum: bool,
    /// How finely distances are told apart.
    pub grid: GridOptions,
}

/// The particle and the measured curve, as they were read.
pub struct Subject<'a> {
    options: &'a SpectrumOptions,
    sample: Sample,
    scatterers: Vec<Scatterer>,
    groups: Vec<Group>,
    /// With q as it was written.
    curve: Option<Curve>,
}

/// A spectrum that is ready to be computed.
pub struct PlannedSpectrum<'a> {
    subject: &'a Subject<'a>,
    pub plan: Plan,
    /// In 1/Å, and cut at `--q-max`.
    pub curve: Option<Curve>,
    /// The unit that the curve was read in, if that is a guess which the fit has yet to bear out.
    pub guessed_unit: Option<QUnit>,
    pub q_max: f64,
}

/// A spectrum with its intensities, and with the best fit if there is a curve.
pub struct Computed<'a> {
    pub spectrum: PlannedSpectrum<'a>,
    pub intensities: Vec<Intensity>,
    pub fit: Option<Fit>,
}

enum Round {
    Done(Vec<Intensity>, Option<Fit>),
    /// The curve is in this unit, which needs a plan of its own.
    OtherUnit(QUnit),
}

impl Computed<'_> {
    /// Where there is a solvent: the fitted one, or else the usual one.
    pub fn solvent(&self) -> Option<Solvent> {
        self.spectrum.subject.solvent().map(|unfitted| self.fit.as_ref().map_or(unfitted, |fit| fit.solvent))
    }

    pub fn q(&self) -> Vec<f64> {
        self.intensities.iter().map(|intensity| rounded(intensity.q, 13)).collect()
    }

    /// In electrons squared, or as fitted to the curve.
    pub fn intensity(&self) -> Vec<f64> {
        let solvent = self.solvent().unwrap_or(Solvent::TYPICAL);
        let unfitted = || self.intensities.iter().map(|intensity| intensity.at(solvent)).collect();
        self.fit.as_ref().map_or_else(unfitted, |fit| fit.fitted.clone())
    }
}

impl<'a> Subject<'a> {
    /// `name` is what messages call the sample.
    pub fn new(sample: Sample, name: &str, options: &'a SpectrumOptions, notes: &mut Vec<String>) -> Result<Self> {
        let SpectrumOptions { q_max, c1, c2, points, offset, q_unit, .. } = *options;
        for (name, value, range) in [("q_max", q_max, Q_MAX_RANGE), ("c1", c1, C1_RANGE), ("c2", c2, C2_RANGE)] {
            ensure!(value.is_none_or(|value| range.contains(&value)), "{name} must be within {range:?}");
        }
        ensure!(points.is_none_or(|it| POINTS_RANGE.contains(&it)), "points must be within {POINTS_RANGE:?}");
        let is_misplaced = if options.fit.is_some() { points.is_some() } else { offset || q_unit.is_some() };
        ensure!(!is_misplaced, "offset and q_unit go only with a curve to fit, and points only without");
        let sample = if options.vacuum { sample.in_vacuum() } else { sample };
        ensure!(
            sample.is_solute() || options.c1.or(options.c2).is_none(),
            "{name}: --c1 and --c2 belong to the solvent, which only PDB and mmCIF files get"
        );
        let curve = options.fit.as_deref().map(|path| read::curve(path, notes)).transpose()?;
        if let (Some(Curve { name, stated_unit: Some(QUnit::Nanometre), .. }), None) = (&curve, options.q_unit) {
            notes.push(format!("{name}: q is taken to be in 1/nm, as its header says; --q-unit A overrides"));
        }
        let (scatterers, groups): (Vec<_>, Vec<_>) =
            scatterer::sort(&sample, options.c2 != Some(0.0)).into_iter().unzip();
        ensure!(!groups.is_empty(), "{name}: no particles but hydrogens without their atoms");
        Ok(Self { options, sample, scatterers, groups, curve })
    }

    pub fn summary(&self) -> Summary {
        Summary::new(&self.sample, &self.scatterers, &self.groups)
    }

    /// Where there is a solvent: the one for a spectrum that is not fitted.
    fn solvent(&self) -> Option<Solvent> {
        let Solvent { c1, c2 } = Solvent::TYPICAL;
        self.sample
            .is_solute()
            .then(|| Solvent { c1: self.options.c1.unwrap_or(c1), c2: self.options.c2.unwrap_or(c2) })
    }

    fn freedom(&self) -> Freedom {
        let Solvent { c1, c2 } = self.solvent().unwrap_or(Solvent::TYPICAL);
        let range = |given: Option<f64>, value: f64, all| {
            if given.is_none() && self.sample.is_solute() { all } else { value..=value }
        };
        Freedom { c1: range(self.options.c1, c1, solution::C1), c2: range(self.options.c2, c2, solution::C2) }
    }

    /// Runs a second time if the fit shows that the curve's unit was guessed wrong.
    pub fn compute(
        &self,
        choice: &DesignChoice,
        mut source: PairSource,
        observer: &dyn Observer,
    ) -> Result<Computed<'_>> {
        let parts = source.parts();
        let mut spectrum = with_notes(observer, |notes| self.first_spectrum(choice, parts, notes))?;
        loop {
            match with_notes(observer, |notes| spectrum.compute(&mut source, observer, notes))? {
                Round::Done(intensities, fit) => return Ok(Computed { spectrum, intensities, fit }),
                Round::OtherUnit(unit) => {
                    // The run's figures are those of the passes that gave the result.
                    if let PairSource::Engine(engine) = &mut source {
                        engine.close()?;
                    }
                    spectrum = with_notes(observer, |notes| self.spectrum_in(unit, choice, parts, notes))?;
                }
            }
        }
    }

    /// Plans the passes, and computes no pair. A curve whose unit is not known is read in the likelier one.
    pub fn spectrum(&self, choice: &DesignChoice, notes: &mut Vec<String>) -> Result<PlannedSpectrum<'_>> {
        self.first_spectrum(choice, None, notes)
    }

    /// The same, on bins that `parts` can give. If they are too coarse for the likelier unit, the other is tried.
    fn first_spectrum(
        &self,
        choice: &DesignChoice,
        parts: Option<&PairParts>,
        notes: &mut Vec<String>,
    ) -> Result<PlannedSpectrum<'_>> {
        let Some(curve) = &self.curve else { return self.spectrum_in(QUnit::Angstrom, choice, parts, notes) };
        if let Some(unit) = self.options.q_unit.or(curve.stated_unit) {
            return self.spectrum_in(unit, choice, parts, notes);
        }
        // Few solutions are measured beyond 1 1/Å.
        let likelier = if self.sample.is_solute() && curve.q_max() > 1.0 { QUnit::Nanometre } else { QUnit::Angstrom };
        let mut guess =
            |unit| Ok(PlannedSpectrum { guessed_unit: Some(unit), ..self.spectrum_in(unit, choice, parts, notes)? });
        guess(likelier).or_else(|error: anyhow::Error| guess(likelier.other()).map_err(|_| error))
    }

    /// The same for a curve in this unit.
    fn spectrum_in(
        &self,
        unit: QUnit,
        choice: &DesignChoice,
        parts: Option<&PairParts>,
        notes: &mut Vec<String>,
    ) -> Result<PlannedSpectrum<'_>> {
        let Self { options, sample, groups, .. } = self;
        let curve =
            self.curve.as_ref().map(|curve| curve.converted(unit).up_to(options.q_max.unwrap_or(f64::INFINITY)));
        if let Some(curve @ Curve { name, points, .. }) = &curve {
            ensure!(
                !points.is_empty(),
                "{name}: no usable row up to --q-max {} (in 1/A); raise it",
                options.q_max.unwrap_or(0.0)
            );
            let end = curve.q_max();
            ensure!(
                end <= Q_LIMIT,
                "{name}: q reaches {end} 1/A, and form factors end at {Q_LIMIT}; pass --q-max or --q-unit"
            );
        }
        let q_max = curve.as_ref().map(Curve::q_max).or(options.q_max).unwrap_or(DEFAULT_Q_MAX);
        let bunched = !sample.is_solute() && grid::is_bunched(&sample.points);
        let purpose = Purpose::Spectrum { q_max, bunched, many_terms: sample.is_solute() };
        let plan_on = |grid| Plan::new(&sample.points, groups, purpose, grid, choice);
        let mut plan = plan_on(options.grid)?;
        if let Some(parts) = parts {
            let widest = purpose.widest_bin(sample.points.len(), plan.terms.moments);
            plan = parts.suit(plan, BinNeeds { given: options.grid, q_max, widest }, &plan_on, notes)?;
        }
        if bunched && !plan.terms.moments {
            notes.push(
                "these distances bunch, as on a lattice: a design with --moments is more accurate, in fewer passes"
                    .into(),
            );
        }
        if options.grid != GridOptions::default() && plan.grid.is_too_coarse_for(q_max) {
            let q_max = figure(q_max);
            notes.push(format!("this --grid or --bin-width is too coarse for an accurate I(q) up to q = {q_max}"));
        }
        Ok(PlannedSpectrum { subject: self, plan, curve, guessed_unit: None, q_max })
    }
}

impl PlannedSpectrum<'_> {
    /// At the curve's q values, with the best fit to it, or else at values from 0 up.
    fn compute(&self, source: &mut PairSource, observer: &dyn Observer, notes: &mut Vec<String>) -> Result<Round> {
        let (freedom, offset) = (self.subject.freedom(), self.subject.options.offset);
        let trials = self.trials();
        let own = self.q_values();
        let all = [own.clone()].into_iter().chain(trials.iter().map(Curve::q_values)).flatten();
        let mut intensities = self.intensities(all.collect(), source, observer)?;
        let tried = intensities.split_off(own.len());

        if let (Some(guess), [first, second]) = (self.guessed_unit, &trials[..]) {
            let (ours, theirs) = tried.split_at(first.points.len());
            let chi2 = |offset| -> Result<_> {
                let of = |curve, model| Fit::best(curve, model, &freedom, offset, &mut Vec::new()).map(|fit| fit.chi2);
                Ok([(guess, of(first, ours)?), (guess.other(), of(second, theirs)?)])
            };
            let unit = settle(&first.name, chi2(offset)?, || chi2(true).ok(), notes)?;
            if unit != guess {
                return Ok(Round::OtherUnit(unit));
            }
        }
        let fit =
            self.curve.as_ref().map(|curve| Fit::best(curve, &intensities, &freedom, offset, notes)).transpose()?;
        Ok(Round::Done(intensities, fit))
    }

    /// While the unit is a guess, the same rows in that unit and in the other. The same histograms serve both: they
    /// may be too coarse to fit the other well, but not to tell which of the two is meant.
    fn trials(&self) -> Vec<Curve> {
        let Some((guess, curve)) = self.guessed_unit.zip(self.subject.curve.as_ref()) else { return Vec::new() };
        let rows =
            curve.clone().up_to(self.subject.options.q_max.map_or(f64::INFINITY, |q_max| 10.0 * q_max).min(Q_LIMIT));
        // Nothing is measured in 1/Å from beyond the form factors' end.
        let is_open = 2 * rows.points.len() >= curve.points.len() || curve.q_max() <= Q_LIMIT;
        if is_open { vec![rows.converted(guess), rows.converted(guess.other())] } else { Vec::new() }
    }

    /// By default there are enough to follow the quickest ripple.
    fn q_values(&self) -> Vec<f64> {
        if let Some(curve) = &self.curve {
            return curve.q_values();
        }
        let diameter = Extent::of(&self.subject.sample.points).diameter;
        let hundreds = (2.0 * self.q_max * diameter / PI / 100.0).ceil().clamp(1.0, 100.0) as usize;
        let steps = self.subject.options.points.map_or(100 * hundreds, |count| count as usize - 1);
        (0..=steps).map(|step| self.q_max * step as f64 / steps as f64).collect()
    }

    fn intensities(
        &self,
        q_values: Vec<f64>,
        source: &mut PairSource,
        observer: &dyn Observer,
    ) -> Result<Vec<Intensity>> {
        // Each q is computed once, though the trials repeat the curve's.
        let mut distinct = q_values.clone();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        let mut intensities: Vec<_> = distinct.iter().map(|&q| Intensity { q, form: [[0.0; 3]; 3] }).collect();
        source.histograms(&self.plan, observer, &mut |term, histogram| {
            let shells = Shells::new(&histogram, &self.plan.grid);
            let sets = [term.first, term.second].map(|set| &self.plan.sets[set]);
            let self_pairs =
                if term.first == term.second { weight_sum(&self.plan.terms.sets[term.first], 2) as f64 } else { 0.0 };
            let (scatterers, factor) = (sets.map(|set| self.subject.scatterers[set.group]), self.plan.factor(term));
            intensities.par_iter_mut().for_each(|Intensity { q, form }| {
                let sum = (self_pairs + 2.0 * shells.sum(*q)) / factor;
                let [a, b] = scatterers.map(|scatterer| scatterer.parts(*q));
                (0..9).for_each(|at| form[at / 3][at % 3] += a[at / 3] * b[at % 3] * sum);
            });
        })?;
        Ok(q_values.iter().map(|q| intensities[distinct.partition_point(|other| other < q)]).collect())
    }
}

/// The chi2 in each unit.
type Tried = [(QUnit, f64); 2];

/// The unit with the clearly lower chi2, however poor that is. A background that was not subtracted can spoil both
/// fits alike, so failing that they are tried `with_offset`, and must then differ by far.
fn settle(file: &str, tried: Tried, with_offset: impl Fn() -> Option<Tried>, notes: &mut Vec<String>) -> Result<QUnit> {
    let winner = |[one, other]: Tried, factor: f64| {
        [(one, other), (other, one)]
            .into_iter()
            .find(|(lower, higher)| higher.1 > factor * lower.1)
            .map(|(lower, _)| lower.0)
    };
    let both = tried.map(|(unit, chi2)| format!("{} in 1/{}", figure(chi2), unit.name())).join(" and ");
    let unit = winner(tried, CLEARLY_WORSE).or_else(|| winner(with_offset()?, FAR_WORSE)).with_context(|| {
        format!("{file}: the unit of q is not stated, and the fit does not tell: chi2 is {both}; pass --q-unit A or --q-unit nm")
    })?;
    notes.push(format!(
        "{file}: q is taken to be in 1/{}, as suits its range and the particle: chi2 is {both}",
        unit.name()
    ));
    Ok(unit)
}

#[cfg(test)]
mod tests {
    use super::super::sample::squared_distance;
    use super::*;
    use crate::engines::Engine;

    /// Here and not among the commands' tests, because it needs each atom's own form factor.
    #[test]
    #[ignore = "needs the real data in $HDLGEN_SHARED"]
    fn real_data_lysozyme_in_solution_follows_the_exact_debye_sum() {
        let path = PathBuf::from(std::env::var_os("HDLGEN_SHARED").unwrap()).join("data/scattering/6lyz.pdb");
        let sample = read::particles(&path, Default::default(), &mut Vec::new()).unwrap();
        let options = SpectrumOptions { points: Some(51), ..SpectrumOptions::default() };
        let subject = Subject::new(sample, "", &options, &mut Vec::new()).unwrap();
        let source = PairSource::Engine(&mut Engine::model());
        let computed =
            subject.compute(&DesignChoice::Open { rows: Some(Default::default()), tiled: None }, source, &()).unwrap();
        let (q_values, found) = (computed.q(), computed.intensity());

        let (points, groups) = (&subject.sample.points, scatterer::sort(&subject.sample, true));
        let exact = |q: f64| {
            let mut factors = vec![0.0; points.len()];
            for (scatterer, group) in &groups {
                let [vacuum, excluded, water] = scatterer.parts(q);
                let atoms = group.members.iter().zip(&group.weights);
                atoms.for_each(|(&atom, weight)| factors[atom] += weight * (vacuum - excluded + water));
            }
            let pair = |a: usize, b: usize| {
                let x = q * squared_distance(&points[a], &points[b]).sqrt();
                factors[a] * factors[b] * if x == 0.0 { 1.0 } else { x.sin() / x }
            };
            (0..points.len()).map(|a| pair(a, a) + 2.0 * (0..a).map(|b| pair(a, b)).sum::<f64>()).sum::<f64>()
        };
        let worst = q_values.iter().zip(found).map(|(&q, found)| (found / exact(q) - 1.0).abs()).fold(0.0, f64::max);
        println!("lysozyme: worst error {:.4}%", 100.0 * worst);
        assert!(points.len() == 1001 && q_values[50] == 0.5 && worst <= 0.002, "{worst}");
    }
}
