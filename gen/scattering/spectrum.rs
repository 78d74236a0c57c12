//! The X-ray spectrum: particles sorted by form factor, a histogram for each pair of sorts, and their Debye sums.

use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::curve::{Curve, QUnit};
use super::debye::Shells;
use super::element::{Element, Q_LIMIT};
use super::fit::{Fit, Freedom};
use super::grid::{self, Extent, GridFlags, Purpose};
use super::plan::{Group, Hardware, Plan};
use super::read::{self, Selection};
use super::run::{Engine, weight_sum};
use super::sample::{Matter, Point, Sample, SoluteAtom};
use super::solution::{self, AtomicGroup, Solvent};
use super::surface;
use crate::text;
use crate::units::figure;

const DEFAULT_Q_MAX: f64 = 0.5;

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
    /// The unit of the curve's q [default: from its header, its range and the particle's size]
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

/// How the particles of one set scatter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Scatterer {
    Constant,
    Atom(Element),
    Dissolved(AtomicGroup),
    /// The water on each atom, weighted by its open dots.
    Hydration,
}

impl Scatterer {
    /// Its form factor's parts: in vacuum, of the displaced solvent and of the hydration layer.
    fn parts(self, q: f64) -> [f64; 3] {
        match self {
            Scatterer::Constant => [1.0, 0.0, 0.0],
            Scatterer::Atom(element) => [element.form_factor(q), 0.0, 0.0],
            Scatterer::Dissolved(group) => [group.vacuum(q), group.excluded(q), 0.0],
            Scatterer::Hydration => [0.0, 0.0, solution::water(q) / surface::DOTS as f64],
        }
    }
}

/// The intensity at one q, as a quadratic form in the three parts: it serves every c1 and c2.
#[derive(Debug, Clone, Copy)]
pub struct Intensity {
    pub q: f64,
    pub form: [[f64; 3]; 3],
}

impl Intensity {
    pub fn at(&self, solvent: Solvent) -> f64 {
        let parts = [1.0, -solvent.expansion(self.q), solvent.c2];
        (0..9).map(|at| parts[at / 3] * parts[at % 3] * self.form[at / 3][at % 3]).sum()
    }
}

/// A spectrum that is ready to be computed.
pub struct Spectrum {
    pub plan: Plan,
    /// In 1/Å, and cut at `--q-max`.
    pub curve: Option<Curve>,
    /// Where there is a solvent: the one for a spectrum that is not fitted.
    pub solvent: Option<Solvent>,
    pub particles: usize,
    pub q_max: f64,
    diameter: f64,
    scatterers: Vec<Scatterer>,
    freedom: Freedom,
}

impl Spectrum {
    /// Reads the files and plans the passes. It computes no pair.
    pub fn prepare(path: &Path, flags: &Flags, hardware: &Hardware, notes: &mut Vec<String>) -> Result<Spectrum> {
        let sample = read::particles(path, flags.selection, notes)?;
        let sample = if flags.vacuum { sample.in_vacuum() } else { sample };
        ensure!(
            sample.is_solute() || flags.c1.or(flags.c2).is_none(),
            "{}: --c1 and --c2 belong to the solvent, which only PDB and mmCIF files get",
            text::name(path)
        );
        let curve = flags.fit.as_deref().map(|path| measured(path, flags, &sample, notes)).transpose()?;
        let q_max = curve.as_ref().map(Curve::q_max).or(flags.q_max).unwrap_or(DEFAULT_Q_MAX);
        let (scatterers, groups): (Vec<_>, Vec<_>) = sort(&sample, flags.c2 != Some(0.0)).into_iter().unzip();
        ensure!(!groups.is_empty(), "{}: no particles but hydrogens without their atoms", text::name(path));
        let bunched = !sample.is_solute() && grid::is_bunched(&sample.points);
        let purpose = Purpose::Spectrum { q_max, bunched, many_terms: sample.is_solute() };
        let plan = Plan::new(&sample.points, &groups, purpose, flags.grid, hardware)?;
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
        let Solvent { c1, c2 } = Solvent::TYPICAL;
        let solvent = Solvent { c1: flags.c1.unwrap_or(c1), c2: flags.c2.unwrap_or(c2) };
        let range = |free, value: f64, all| if free && sample.is_solute() { all } else { value..=value };
        Ok(Spectrum {
            plan,
            curve,
            solvent: sample.is_solute().then_some(solvent),
            particles: sample.points.len(),
            q_max,
            diameter: Extent::of(&sample.points).diameter,
            scatterers,
            freedom: Freedom {
                c1: range(flags.c1.is_none(), solvent.c1, solution::C1),
                c2: range(flags.c2.is_none(), solvent.c2, solution::C2),
            },
        })
    }

    /// The curve's q values, or `count` from 0 up. By default there are enough to follow the quickest ripple.
    pub fn q_values(&self, count: Option<usize>) -> Vec<f64> {
        if let Some(curve) = &self.curve {
            return curve.points.iter().map(|point| point.q).collect();
        }
        let hundreds = (2.0 * self.q_max * self.diameter / PI / 100.0).ceil().clamp(1.0, 100.0) as usize;
        let steps = count.map_or(100 * hundreds, |count| count - 1);
        (0..=steps).map(|step| self.q_max * step as f64 / steps as f64).collect()
    }

    pub fn compute(&self, q_values: &[f64], engine: &mut Engine) -> Result<Vec<Intensity>> {
        let mut intensities: Vec<_> = q_values.iter().map(|&q| Intensity { q, form: [[0.0; 3]; 3] }).collect();
        for term in self.plan.terms() {
            let shells = Shells::new(&engine.histogram(&self.plan, term)?, &self.plan.grid);
            let [first, second] = [term.first, term.second].map(|set| &self.plan.sets[set]);
            let self_pairs = if term.first == term.second { weight_sum(&first.particles, 2) as f64 } else { 0.0 };
            intensities.par_iter_mut().for_each(|Intensity { q, form }| {
                let sum = (self_pairs + 2.0 * shells.sum(*q)) / first.scale.factor / second.scale.factor;
                let [a, b] = [term.first, term.second].map(|set| self.scatterers[set].parts(*q));
                (0..9).for_each(|at| form[at / 3][at % 3] += a[at / 3] * b[at % 3] * sum);
            });
        }
        Ok(intensities)
    }

    /// The spectrum without a fit, in electrons squared.
    pub fn values(&self, intensities: &[Intensity]) -> Vec<f64> {
        intensities.iter().map(|intensity| intensity.at(self.solvent.unwrap_or(Solvent::TYPICAL))).collect()
    }

    /// The best fit to the curve, if there is one.
    pub fn fit(&self, intensities: &[Intensity], offset: bool, notes: &mut Vec<String>) -> Result<Option<Fit>> {
        self.curve.as_ref().map(|curve| Fit::best(curve, intensities, &self.freedom, offset, notes)).transpose()
    }
}

fn measured(path: &Path, flags: &Flags, sample: &Sample, notes: &mut Vec<String>) -> Result<Curve> {
    let mut curve = read::curve(path, notes)?;
    curve.convert(flags.q_unit, sample, notes);
    if let Some(q_max) = flags.q_max {
        curve.points.retain(|point| point.q <= q_max);
        ensure!(!curve.points.is_empty(), "{}: no usable row up to --q-max {q_max} (in 1/A); raise it", curve.name);
    }
    let (name, end) = (&curve.name, curve.q_max());
    ensure!(end <= Q_LIMIT, "{name}: q reaches {end} 1/A, and form factors end at {Q_LIMIT}; pass --q-max or --q-unit");
    Ok(curve)
}

fn sort(sample: &Sample, hydrated: bool) -> BTreeMap<Scatterer, Group> {
    let mut groups: BTreeMap<Scatterer, Group> = BTreeMap::new();
    let mut add = |scatterer, member, weight| {
        let group = groups.entry(scatterer).or_default();
        group.members.push(member);
        group.weights.push(weight);
    };
    match &sample.matter {
        Matter::Weights(weights) => (0..).zip(weights).for_each(|(at, weight)| add(Scatterer::Constant, at, *weight)),
        Matter::Atoms(atoms) => (0..).zip(atoms).for_each(|(at, element)| add(Scatterer::Atom(*element), at, 1.0)),
        Matter::Solute(atoms) => {
            let kept: Vec<(usize, &SoluteAtom)> = atoms.iter().enumerate().filter(|(_, atom)| !atom.counted).collect();
            for &(at, &SoluteAtom { element, hydrogens, .. }) in &kept {
                add(Scatterer::Dissolved(AtomicGroup { element, hydrogens }), at, 1.0);
            }
            if hydrated {
                let (points, radii): (Vec<Point>, Vec<f64>) =
                    kept.iter().map(|(at, atom)| (sample.points[*at], solution::radius(atom.element))).unzip();
                let exposed = kept.iter().zip(surface::open_dots(&points, &radii)).filter(|(_, dots)| *dots > 0);
                exposed.for_each(|((at, _), dots)| add(Scatterer::Hydration, *at, dots as f64));
            }
        }
    }
    groups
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
        let spectrum = Spectrum::prepare(&path, &Flags::default(), &hardware, &mut Vec::new()).unwrap();
        let q_values = spectrum.q_values(Some(51));
        let found = spectrum.values(&spectrum.compute(&q_values, &mut Engine::Model(&|_| {})).unwrap());

        let sample = read::particles(&path, Selection::default(), &mut Vec::new()).unwrap();
        let (points, groups) = (&sample.points, sort(&sample, true));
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
