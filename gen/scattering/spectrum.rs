//! The X-ray spectrum: particles sorted by form factor, a histogram for each pair of sorts, and their Debye sums.

use std::f64::consts::PI;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::curve::{Curve, QUnit};
use super::debye::Shells;
use super::element::Q_LIMIT;
use super::fit::{Fit, Freedom};
use super::grid::{self, Extent, GridFlags, Purpose};
use super::intensity::Intensity;
use super::plan::{Group, Hardware, Plan};
use super::read::{self, Selection};
use super::run::{Engine, weight_sum};
use super::sample::Sample;
use super::scatterer::{self, Scatterer};
use super::solution::{self, Solvent};
use super::summary::Summary;
use crate::text;
use crate::units::figure;

const DEFAULT_Q_MAX: f64 = 0.5;
/// A unit of q is the curve's if the other gives at least this many times its chi2.
const CLEARLY_WORSE: f64 = 2.0;
const FAR_WORSE: f64 = 100.0;

/// The flags that decide which passes a spectrum takes.
#[derive(clap::Args, Debug, Clone, Default, PartialEq)]
#[group(id = "spectrum")]
pub struct Flags {
    /// The highest q, in 1/A [default: 0.5, or where the curve ends]
    #[arg(long, value_name = "Q", value_parser = |text: &str| within(text, 1e-6, Q_LIMIT))]
    pub q_max: Option<f64>,
    /// Fit this measured curve: rows of q, I and sigma
    #[arg(long, value_name = "CURVE")]
    pub fit: Option<PathBuf>,
    /// The unit of the curve's q [default: from its header, or else the one that fits clearly better]
    #[arg(long, value_enum, value_name = "UNIT", requires = "fit", ignore_case = true)]
    pub q_unit: Option<QUnit>,
    /// Fix the scale of the excluded solvent's radius [default: 1, or fitted in 0.95 to 1.05]
    #[arg(long, value_parser = |text: &str| within(text, 0.5, 1.5), conflicts_with = "vacuum")]
    pub c1: Option<f64>,
    /// Fix the hydration layer's density; 0 leaves it out [default: 1, or fitted in -2 to 4]
    #[arg(long, value_parser = |text: &str| within(text, -20.0, 20.0), conflicts_with = "vacuum")]
    #[arg(allow_negative_numbers = true)]
    pub c2: Option<f64>,
    /// Take the atoms of a PDB or mmCIF file as they are, with no solvent and no added hydrogens
    #[arg(long)]
    pub vacuum: bool,
    #[command(flatten)]
    pub selection: Selection,
    #[command(flatten)]
    pub grid: GridFlags,
}

fn within(text: &str, least: f64, most: f64) -> Result<f64, String> {
    let value = text.parse().ok().filter(|value| (least..=most).contains(value));
    value.ok_or_else(|| format!("expected a number from {least} to {most}"))
}

/// The particle and the measured curve, as they were read.
pub struct Subject<'a> {
    flags: &'a Flags,
    sample: Sample,
    scatterers: Vec<Scatterer>,
    groups: Vec<Group>,
    /// With q as it was written.
    curve: Option<Curve>,
}

/// A spectrum that is ready to be computed.
pub struct Spectrum<'a> {
    subject: &'a Subject<'a>,
    pub plan: Plan,
    /// In 1/Å, and cut at `--q-max`.
    pub curve: Option<Curve>,
    /// The unit that the curve was read in, if that is a guess which the fit has yet to bear out.
    guessed_unit: Option<QUnit>,
    pub q_max: f64,
}

pub enum Outcome {
    Done {
        intensities: Vec<Intensity>,
        fit: Option<Fit>,
    },
    /// The curve is in this unit, which needs a plan of its own.
    OtherUnit(QUnit),
}

impl<'a> Subject<'a> {
    pub fn read(path: &Path, flags: &'a Flags, notes: &mut Vec<String>) -> Result<Self> {
        let sample = read::particles(path, flags.selection, notes)?;
        let sample = if flags.vacuum { sample.in_vacuum() } else { sample };
        ensure!(
            sample.is_solute() || flags.c1.or(flags.c2).is_none(),
            "{}: --c1 and --c2 belong to the solvent, which only PDB and mmCIF files get",
            text::name(path)
        );
        let curve = flags.fit.as_deref().map(|path| read::curve(path, notes)).transpose()?;
        if let (Some(Curve { name, stated_unit: Some(QUnit::Nanometre), .. }), None) = (&curve, flags.q_unit) {
            notes.push(format!("{name}: q is taken to be in 1/nm, as its header says; --q-unit A overrides"));
        }
        let (scatterers, groups): (Vec<_>, Vec<_>) =
            scatterer::sort(&sample, flags.c2 != Some(0.0)).into_iter().unzip();
        ensure!(!groups.is_empty(), "{}: no particles but hydrogens without their atoms", text::name(path));
        Ok(Self { flags, sample, scatterers, groups, curve })
    }

    pub fn summary(&self) -> Summary {
        Summary::new(&self.sample, &self.scatterers, &self.groups)
    }

    /// Where there is a solvent: the one for a spectrum that is not fitted.
    pub fn solvent(&self) -> Option<Solvent> {
        let Solvent { c1, c2 } = Solvent::TYPICAL;
        self.sample.is_solute().then(|| Solvent { c1: self.flags.c1.unwrap_or(c1), c2: self.flags.c2.unwrap_or(c2) })
    }

    fn freedom(&self) -> Freedom {
        let Solvent { c1, c2 } = self.solvent().unwrap_or(Solvent::TYPICAL);
        let range = |given: Option<f64>, value: f64, all| {
            if given.is_none() && self.sample.is_solute() { all } else { value..=value }
        };
        Freedom { c1: range(self.flags.c1, c1, solution::C1), c2: range(self.flags.c2, c2, solution::C2) }
    }

    /// Plans the passes, and computes no pair. A curve whose unit is not known is read in the likelier one.
    pub fn spectrum(&self, hardware: &Hardware, notes: &mut Vec<String>) -> Result<Spectrum<'_>> {
        let Some(curve) = &self.curve else { return self.spectrum_in(QUnit::Angstrom, hardware, notes) };
        if let Some(unit) = self.flags.q_unit.or(curve.stated_unit) {
            return self.spectrum_in(unit, hardware, notes);
        }
        // Few solutions are measured beyond 1 1/Å.
        let likelier = if self.sample.is_solute() && curve.q_max() > 1.0 { QUnit::Nanometre } else { QUnit::Angstrom };
        let mut guess = |unit| Ok(Spectrum { guessed_unit: Some(unit), ..self.spectrum_in(unit, hardware, notes)? });
        guess(likelier).or_else(|error: anyhow::Error| guess(likelier.other()).map_err(|_| error))
    }

    /// The same for a curve in this unit.
    pub fn spectrum_in(&self, unit: QUnit, hardware: &Hardware, notes: &mut Vec<String>) -> Result<Spectrum<'_>> {
        let Self { flags, sample, groups, .. } = self;
        let curve = self.curve.as_ref().map(|curve| curve.converted(unit).up_to(flags.q_max.unwrap_or(f64::INFINITY)));
        if let Some(curve @ Curve { name, points, .. }) = &curve {
            ensure!(
                !points.is_empty(),
                "{name}: no usable row up to --q-max {} (in 1/A); raise it",
                flags.q_max.unwrap_or(0.0)
            );
            let end = curve.q_max();
            ensure!(
                end <= Q_LIMIT,
                "{name}: q reaches {end} 1/A, and form factors end at {Q_LIMIT}; pass --q-max or --q-unit"
            );
        }
        let q_max = curve.as_ref().map(Curve::q_max).or(flags.q_max).unwrap_or(DEFAULT_Q_MAX);
        let bunched = !sample.is_solute() && grid::is_bunched(&sample.points);
        let purpose = Purpose::Spectrum { q_max, bunched, many_terms: sample.is_solute() };
        let plan = Plan::new(&sample.points, groups, purpose, flags.grid, hardware)?;
        if bunched && !plan.design.moments {
            notes.push(
                "these distances bunch, as on a lattice: a design with --moments is more accurate, in fewer passes"
                    .into(),
            );
        }
        if flags.grid != GridFlags::default() && plan.grid.is_too_coarse_for(q_max) {
            let q_max = figure(q_max);
            notes.push(format!("this --grid or --bin-width is too coarse for an accurate I(q) up to q = {q_max}"));
        }
        Ok(Spectrum { subject: self, plan, curve, guessed_unit: None, q_max })
    }
}

impl Spectrum<'_> {
    /// At the curve's q values, with the best fit to it, or else at `points` values from 0 up.
    pub fn compute(
        &self,
        points: Option<usize>,
        offset: bool,
        engine: &mut Engine,
        notes: &mut Vec<String>,
    ) -> Result<Outcome> {
        let freedom = self.subject.freedom();
        let trials = self.trials();
        let own = self.q_values(points);
        let all = [own.clone()].into_iter().chain(trials.iter().map(Curve::q_values)).flatten();
        let mut intensities = self.intensities(all.collect(), engine)?;
        let tried = intensities.split_off(own.len());

        if let (Some(guess), [first, second]) = (self.guessed_unit, &trials[..]) {
            let (ours, theirs) = tried.split_at(first.points.len());
            let chi2 = |offset| -> Result<_> {
                let of = |curve, model| Fit::best(curve, model, &freedom, offset, &mut Vec::new()).map(|fit| fit.chi2);
                Ok([(guess, of(first, ours)?), (guess.other(), of(second, theirs)?)])
            };
            let unit = settle(&first.name, chi2(offset)?, || chi2(true).ok(), notes)?;
            if unit != guess {
                return Ok(Outcome::OtherUnit(unit));
            }
        }
        let fit =
            self.curve.as_ref().map(|curve| Fit::best(curve, &intensities, &freedom, offset, notes)).transpose()?;
        Ok(Outcome::Done { intensities, fit })
    }

    /// While the unit is a guess, the same rows in that unit and in the other. The same histograms serve both: they
    /// may be too coarse to fit the other well, but not to tell which of the two is meant.
    fn trials(&self) -> Vec<Curve> {
        let Some((guess, curve)) = self.guessed_unit.zip(self.subject.curve.as_ref()) else { return Vec::new() };
        let rows =
            curve.clone().up_to(self.subject.flags.q_max.map_or(f64::INFINITY, |q_max| 10.0 * q_max).min(Q_LIMIT));
        // Nothing is measured in 1/Å from beyond the form factors' end.
        let is_open = 2 * rows.points.len() >= curve.points.len() || curve.q_max() <= Q_LIMIT;
        if is_open { vec![rows.converted(guess), rows.converted(guess.other())] } else { Vec::new() }
    }

    /// By default there are enough to follow the quickest ripple.
    fn q_values(&self, count: Option<usize>) -> Vec<f64> {
        if let Some(curve) = &self.curve {
            return curve.q_values();
        }
        let diameter = Extent::of(&self.subject.sample.points).diameter;
        let hundreds = (2.0 * self.q_max * diameter / PI / 100.0).ceil().clamp(1.0, 100.0) as usize;
        let steps = count.map_or(100 * hundreds, |count| count - 1);
        (0..=steps).map(|step| self.q_max * step as f64 / steps as f64).collect()
    }

    fn intensities(&self, q_values: Vec<f64>, engine: &mut Engine) -> Result<Vec<Intensity>> {
        // Each q is computed once, though the trials repeat the curve's.
        let mut distinct = q_values.clone();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        let mut intensities: Vec<_> = distinct.iter().map(|&q| Intensity { q, form: [[0.0; 3]; 3] }).collect();
        for term in self.plan.terms() {
            let shells = Shells::new(&engine.histogram(&self.plan, term)?, &self.plan.grid);
            let sets = [term.first, term.second].map(|set| &self.plan.sets[set]);
            let self_pairs = if term.first == term.second { weight_sum(&sets[0].particles, 2) as f64 } else { 0.0 };
            let (scatterers, factor) = (sets.map(|set| self.subject.scatterers[set.group]), self.plan.factor(term));
            intensities.par_iter_mut().for_each(|Intensity { q, form }| {
                let sum = (self_pairs + 2.0 * shells.sum(*q)) / factor;
                let [a, b] = scatterers.map(|scatterer| scatterer.parts(*q));
                (0..9).for_each(|at| form[at / 3][at % 3] += a[at / 3] * b[at % 3] * sum);
            });
        }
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
    use std::io::Write;

    use super::super::sample::squared_distance;
    use super::*;

    /// Here and not among the commands' tests, because it needs each atom's own form factor.
    #[test]
    fn lysozyme_in_solution_follows_the_exact_debye_sum() {
        let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared");
        let shared = std::env::var_os("HDLGEN_SHARED").map_or_else(beside, PathBuf::from);
        if !shared.is_dir() {
            return writeln!(std::io::stderr(), "SKIPPED lysozyme's Debye sum: it needs ../shared").unwrap();
        }
        let (path, hardware) = (shared.join("data/scattering/6lyz.pdb"), Hardware::Open(Default::default()));
        let flags = Flags::default();
        let subject = Subject::read(&path, &flags, &mut Vec::new()).unwrap();
        let spectrum = subject.spectrum(&hardware, &mut Vec::new()).unwrap();
        let q_values = spectrum.q_values(Some(51));
        let found = spectrum.intensities(q_values.clone(), &mut Engine::Model(&|_| {})).unwrap();
        let found = found.iter().map(|intensity| intensity.at(Solvent::TYPICAL));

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
