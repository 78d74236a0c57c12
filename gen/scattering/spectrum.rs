//! One model's spectrum: particles sorted by form factor, a histogram for each pair of sorts, and their Debye sums.

use std::borrow::Cow;
use std::collections::HashMap;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::curve::{Curve, QUnit};
use super::debye::Shells;
use super::element::Q_LIMIT;
use super::fit::{FITTED_B, Freedom};
use super::grid::{self, GridOptions, Purpose};
use super::intensity::{Form, Intensity, product};
use super::job::Job;
use super::options::BIso;
use super::parts::{BinNeeds, Held};
use super::plan::{Group, Plan};
use super::sample::Sample;
use super::scatterer::{self, Scatterer};
use super::solution::{self, Solvent};
use super::source::PairSource;
use super::summary::Summary;
use crate::engines::Observer;
use crate::engines::pp::{Term, weight_sum};
use crate::support::units::figure;

/// One model, sorted by form factor.
pub struct Subject<'a> {
    pub(super) job: &'a Job<'a>,
    pub(super) sample: Cow<'a, Sample>,
    pub(super) scatterers: Vec<Scatterer>,
    groups: Vec<Group>,
    /// For each group, the sum of its weights, and of their products with the weight of the water on the same atom.
    pub(super) amounts: Vec<f64>,
    waters: Vec<f64>,
}

/// A spectrum that is ready to be computed.
pub struct PlannedSpectrum<'a> {
    pub(super) subject: &'a Subject<'a>,
    pub plan: Plan,
    /// In 1/Å, and cut to the range of q.
    pub curve: Option<Curve>,
    /// The unit that the curve was read in, and whether that is a guess which the fit has yet to bear out.
    pub unit: QUnit,
    pub is_guess: bool,
    pub q_max: f64,
}

impl<'a> Subject<'a> {
    /// `name` is what messages call the sample.
    pub fn new(job: &'a Job, sample: &'a Sample, name: &str) -> Result<Self> {
        let is_dried = job.options.vacuum && sample.is_solute();
        let sample = if is_dried { Cow::Owned(sample.clone().in_vacuum()) } else { Cow::Borrowed(sample) };
        job.options.check_for(&sample, name)?;
        let sorted = scatterer::sort(&sample, job.options.c2 != Some(0.0));
        ensure!(!sorted.is_empty(), "{name}: no particles but hydrogens without their atoms");
        fn weighted(group: &Group) -> impl Iterator<Item = (usize, f64)> {
            group.members.iter().copied().zip(group.weights.iter().copied())
        }
        let water: HashMap<usize, f64> = sorted.get(&Scatterer::Hydration).into_iter().flat_map(weighted).collect();
        let with_water = |(scatterer, group): (&Scatterer, &Group)| match scatterer {
            Scatterer::Dissolved(_) => {
                weighted(group).filter_map(|(atom, weight)| Some(weight * water.get(&atom)?)).sum()
            }
            _ => 0.0,
        };
        let waters = sorted.iter().map(with_water).collect();
        let (scatterers, groups): (Vec<_>, Vec<Group>) = sorted.into_iter().unzip();
        let amounts = groups.iter().map(|group| group.weights.iter().sum()).collect();
        Ok(Self { job, sample, scatterers, groups, amounts, waters })
    }

    /// The terms of each atom with its own water. The histograms hold them as pairs at no distance.
    pub(super) fn with_own_water(&self, q: f64) -> Form {
        let mut atoms = [0.0; 3];
        for (scatterer, weight) in self.scatterers.iter().zip(&self.waters).filter(|(_, weight)| **weight != 0.0) {
            atoms.iter_mut().zip(scatterer.parts(q)).for_each(|(sum, part)| *sum += 2.0 * weight * part);
        }
        product(Scatterer::Hydration.parts(q), atoms)
    }

    pub fn summary(&self) -> Summary {
        Summary::new(&self.sample, &self.scatterers, &self.groups)
    }

    /// Where there is a solvent: the one for a spectrum that is not fitted.
    pub(super) fn solvent(&self) -> Option<Solvent> {
        let Solvent { c1, c2 } = Solvent::TYPICAL;
        self.sample
            .is_solute()
            .then(|| Solvent { c1: self.job.options.c1.unwrap_or(c1), c2: self.job.options.c2.unwrap_or(c2) })
    }

    pub(super) fn freedom(&self) -> Freedom {
        let Solvent { c1, c2 } = self.solvent().unwrap_or(Solvent::TYPICAL);
        let range = |given: Option<f64>, value: f64, all| {
            if given.is_none() && self.sample.is_solute() { all } else { value..=value }
        };
        let (options, given) = (self.job.options, self.job.options.given_b().unwrap_or(0.0));
        let b_iso = if options.b_iso == Some(BIso::Fitted) { FITTED_B } else { given..=given };
        Freedom {
            c1: range(options.c1, c1, solution::FITTED_C1),
            c2: range(options.c2, c2, solution::FITTED_C2),
            b_iso,
        }
    }

    /// Plans the passes, on bins that `parts` can give, and computes no pair. A curve whose unit is not known is read in
    /// the likelier one, or in the other if the bins cannot be had for that.
    pub fn spectrum(
        &self,
        unit: Option<QUnit>,
        parts: Option<&Held>,
        notes: &mut Vec<String>,
    ) -> Result<PlannedSpectrum<'_>> {
        let Some(curve) = &self.job.curve else { return self.spectrum_in(QUnit::Angstrom, parts, notes) };
        if let Some(unit) = unit.or(self.job.options.q_unit).or(curve.stated_unit) {
            return self.spectrum_in(unit, parts, notes);
        }
        // Few solutions are measured beyond 1 1/Å.
        let likelier = if self.sample.is_solute() && curve.q_max() > 1.0 { QUnit::Nanometre } else { QUnit::Angstrom };
        let mut guess = |unit| Ok(PlannedSpectrum { is_guess: true, ..self.spectrum_in(unit, parts, notes)? });
        guess(likelier).or_else(|error: anyhow::Error| guess(likelier.other()).map_err(|_| error))
    }

    /// The same for a curve in this unit.
    fn spectrum_in(&self, unit: QUnit, parts: Option<&Held>, notes: &mut Vec<String>) -> Result<PlannedSpectrum<'_>> {
        let Self { job: Job { options, choice, curve }, sample, groups, .. } = self;
        let (least, most) = (options.q_min.unwrap_or(f64::NEG_INFINITY), options.q_max.unwrap_or(f64::INFINITY));
        let curve = curve.as_ref().map(|curve| curve.converted(unit).within(least..=most));
        if let Some(curve @ Curve { name, points, .. }) = &curve {
            let bounds = [("from --q-min", options.q_min), ("up to --q-max", options.q_max)];
            let bounds: String =
                bounds.iter().filter_map(|(flag, bound)| Some(format!(" {flag} {}", (*bound)?))).collect();
            ensure!(!points.is_empty(), "{name}: no usable row{bounds} (in 1/A); widen the range");
            let end = curve.q_max();
            ensure!(
                end <= Q_LIMIT,
                "{name}: q reaches {end} 1/A, and form factors end at {Q_LIMIT}; pass --q-max or --q-unit"
            );
        }
        let q_max = curve.as_ref().map(Curve::q_max).unwrap_or(*options.q_range().end());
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
        Ok(PlannedSpectrum { subject: self, plan, curve, unit, is_guess: false, q_max })
    }
}

impl PlannedSpectrum<'_> {
    pub(super) fn scatterers(&self, term: Term) -> [Scatterer; 2] {
        [term.first, term.second].map(|set| self.subject.scatterers[self.plan.sets[set].group])
    }

    pub(super) fn intensities(
        &self,
        q_values: Vec<f64>,
        source: &mut PairSource,
        observer: &dyn Observer,
    ) -> Result<Vec<Intensity>> {
        // Each q is computed once, though the trials repeat the curve's.
        let mut distinct = q_values.clone();
        distinct.sort_by(f64::total_cmp);
        distinct.dedup();
        let mut intensities: Vec<_> =
            distinct.iter().map(|&q| Intensity { q, form: [0.0; 9], own: self.subject.with_own_water(q) }).collect();
        source.histograms(&self.plan, observer, &mut |term, histogram| {
            let shells = Shells::new(&histogram, &self.plan.grid);
            let self_pairs =
                if term.first == term.second { weight_sum(&self.plan.terms.sets[term.first], 2) as f64 } else { 0.0 };
            let (scatterers, factor) = (self.scatterers(term), self.plan.factor(term));
            intensities.par_iter_mut().for_each(|Intensity { q, form, own }| {
                let sum = (self_pairs + 2.0 * shells.sum(*q)) / factor;
                let [a, b] = scatterers.map(|scatterer| scatterer.parts(*q));
                for (at, parts) in product(a, b).into_iter().enumerate() {
                    form[at] += parts * sum;
                    own[at] += parts * self_pairs / factor;
                }
            });
        })?;
        Ok(q_values.iter().map(|q| intensities[distinct.partition_point(|other| other < q)]).collect())
    }
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::super::options::SpectrumOptions;
    use super::super::read::{self, Frames};
    use super::super::sample::squared_distance;
    use super::super::sizing::DesignChoice;
    use super::*;
    use crate::engines::Engine;

    /// Here and not among the commands' tests, because it needs each atom's own form factor.
    #[test]
    #[ignore = "needs the real data in $HDLGEN_SHARED"]
    fn real_data_lysozyme_in_solution_follows_the_exact_debye_sum() {
        let path = PathBuf::from(std::env::var_os("HDLGEN_SHARED").unwrap()).join("data/scattering/6lyz.pdb");
        let sample = read::particles(&path, &Default::default(), &mut Vec::new()).unwrap();
        let options = SpectrumOptions { points: Some(51), ..SpectrumOptions::default() };
        let choice = DesignChoice::Open { rows: Some(Default::default()), tiled: None };
        let (job, frames) =
            (Job::new(&options, &choice, &mut Vec::new()).unwrap(), Frames::of(sample.clone(), String::new()));
        let computed = job.compute(&[frames], &mut PairSource::Engine(&mut Engine::model()), &()).unwrap().remove(0);
        let (q_values, found) = (computed.places, computed.values);

        let (points, groups) = (&sample.points, scatterer::sort(&sample, true));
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
