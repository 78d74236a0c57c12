//! The curves that are not fitted: I(q), P(r), and total scattering's S(Q), F(Q) and G(r).

use std::f64::consts::PI;

use anyhow::{Result, ensure};
use rayon::prelude::*;

use super::grid::Extent;
use super::intensity::{product, weigh};
use super::options::{Function, POINTS_RANGE};
use super::solution::Solvent;
use super::source::PairSource;
use super::spectrum::PlannedSpectrum;
use crate::engines::Observer;

const MOST_POINTS: f64 = *POINTS_RANGE.end() as f64;
/// P(r) gets at least so many steps, and fewer than twice as many, over the particle's bounding sphere.
const PR_STEPS: f64 = 100.0;
/// In Å.
const GR_STEP: f64 = 0.01;
const GR_REACH: f64 = 100.0;

/// Evenly spaced values of q or r. The first model chooses them for all.
#[derive(Clone, Copy)]
pub struct Axis {
    first: f64,
    step: f64,
    /// None for a P(r) that ends where the distances do.
    count: Option<usize>,
}

impl Axis {
    fn through(first: f64, last: f64, steps: usize) -> Axis {
        Axis { first, step: (last - first) / steps as f64, count: Some(steps + 1) }
    }

    pub fn at(self, index: usize) -> f64 {
        self.first + self.step * index as f64
    }

    fn values(self) -> Vec<f64> {
        (0..self.count.unwrap_or(0)).map(|index| self.at(index)).collect()
    }
}

impl PlannedSpectrum<'_> {
    fn diameter(&self) -> f64 {
        Extent::of(&self.subject.sample.points).diameter
    }

    pub(super) fn axis(&self) -> Result<Axis> {
        let (options, diameter, bin) = (self.subject.job.options, self.diameter(), self.plan.grid.bin_width());
        let (least, most) = options.q_range().into_inner();
        if !options.function.is_of_distance() {
            // By default there are enough to follow the quickest ripple.
            let hundreds = (2.0 * (most - least) * diameter / PI / 100.0).ceil().clamp(1.0, 100.0) as usize;
            return Ok(Axis::through(least, most, options.points.map_or(100 * hundreds, |count| count as usize - 1)));
        }
        let is_pr = options.function == Function::Pr;
        let usual = if is_pr { bin * (diameter / PR_STEPS / bin).log2().floor().max(0.0).exp2() } else { GR_STEP };
        let step = options.r_step.unwrap_or(usual);
        ensure!(!is_pr || step >= bin, "--r-step {step} is finer than the bins of {bin} A; pass a --bin-width too");
        let reach = options.r_max.unwrap_or(if is_pr { diameter } else { (diameter + 2.0).ceil().min(GR_REACH) });
        let steps = within_limit((reach / step - 1e-9).ceil().max(1.0))?;
        Ok(match is_pr {
            true => Axis { first: step / 2.0, step, count: options.r_max.map(|_| steps) },
            false => Axis { first: 0.0, step, count: Some(steps + 1) },
        })
    }

    pub(super) fn values(&self, axis: Axis, source: &mut PairSource, observer: &dyn Observer) -> Result<Vec<f64>> {
        let (options, solvent) = (self.subject.job.options, self.subject.solvent().unwrap_or(Solvent::TYPICAL));
        let q_axis = match options.function {
            Function::Pr => return self.distribution(axis, solvent, source, observer),
            Function::Gr => self.axis_to_integrate(axis)?,
            _ => axis,
        };
        let intensities = self.intensities(q_axis.values(), source, observer)?;
        let values = intensities.iter().map(|rigid| {
            let (q, intensity) = (rigid.q, rigid.damped(options.given_b().unwrap_or(0.0)).at(solvent));
            let excess = || (intensity - weigh(&rigid.own, solvent, q)) / self.mean_square_sum(q);
            match options.function {
                Function::Iq => intensity,
                Function::Sq => 1.0 + excess(),
                _ => q * excess(),
            }
        });
        let values: Vec<f64> = values.collect();
        let damping = options.q_damp.unwrap_or(0.0);
        Ok(if options.function == Function::Gr { sine_transform(q_axis, &values, axis, damping) } else { values })
    }

    /// N <f>^2, for N atoms.
    fn mean_square_sum(&self, q: f64) -> f64 {
        let kinds = self.subject.scatterers.iter().zip(&self.subject.amounts);
        let total: f64 = kinds.map(|(scatterer, amount)| amount * scatterer.parts(q)[0]).sum();
        total * total / self.subject.amounts.iter().sum::<f64>()
    }

    /// An even number of steps, eight to a period of the quickest ripple of F(Q) sin(Qr).
    fn axis_to_integrate(&self, distances: Axis) -> Result<Axis> {
        let (least, most) = self.subject.job.options.q_range().into_inner();
        let quickest = self.diameter() + distances.at(distances.count.unwrap_or(0));
        let steps = 2.0 * ((most - least) * quickest * 2.0 / PI).ceil().max(50.0);
        ensure!(steps <= 10.0 * MOST_POINTS, "G(r) would need {steps} values of Q; lower --r-max or --q-max");
        Ok(Axis::through(least, most, steps as usize))
    }

    /// P(r): the products of the contrasts at q = 0, of every two atoms both ways round, for each Å of distance.
    fn distribution(
        &self,
        axis: Axis,
        solvent: Solvent,
        source: &mut PairSource,
        observer: &dyn Observer,
    ) -> Result<Vec<f64>> {
        let mut bins = vec![0.0; self.plan.grid.bins as usize];
        source.histograms(&self.plan, observer, &mut |term, histogram| {
            let [a, b] = self.scatterers(term).map(|scatterer| scatterer.parts(0.0));
            let weight = 2.0 * weigh(&product(a, b), solvent, 0.0) / self.plan.factor(term);
            bins.iter_mut().zip(&histogram.sums).for_each(|(bin, &sum)| *bin += weight * sum as f64);
        })?;
        let own = weigh(&self.subject.with_own_water(0.0), solvent, 0.0);
        bins[0] = Some(bins[0] - own).filter(|rest| rest.abs() > 1e-9 * own.abs()).unwrap_or(0.0);
        bins.truncate(bins.iter().rposition(|&bin| bin != 0.0).map_or(0, |last| last + 1));

        // A bin is shared among the steps that it overlaps.
        let width = self.plan.grid.bin_width() / axis.step;
        let steps = axis.count.map_or((bins.len() as f64 * width).ceil() + 1.0, |count| count as f64);
        let mut values = vec![0.0; within_limit(steps - 1.0)? + 1];
        for (index, bin) in bins.into_iter().enumerate() {
            let (low, high) = (index as f64 * width, (index + 1) as f64 * width);
            for (step, value) in values.iter_mut().enumerate().take(high.ceil() as usize).skip(low as usize) {
                *value += bin * (high.min(step as f64 + 1.0) - low.max(step as f64)) / width / axis.step;
            }
        }
        Ok(values)
    }
}

fn within_limit(steps: f64) -> Result<usize> {
    ensure!(steps <= MOST_POINTS, "{steps} steps of r are past the limit of {MOST_POINTS}; raise --r-step");
    Ok(steps as usize)
}

/// G(r) = 2/pi x the integral of F(Q) sin(Qr), by Simpson's rule, times the instrument's envelope.
fn sine_transform(q_axis: Axis, reduced: &[f64], distances: Axis, damping: f64) -> Vec<f64> {
    let weight = |index: usize| if index == 0 || index == reduced.len() - 1 { 1.0 } else { [2.0, 4.0][index % 2] };
    let at = |r: f64| {
        let terms =
            reduced.iter().enumerate().map(|(index, value)| weight(index) * value * (q_axis.at(index) * r).sin());
        2.0 / PI * q_axis.step / 3.0 * terms.sum::<f64>() * (-(damping * r).powi(2) / 2.0).exp()
    };
    distances.values().into_par_iter().map(at).collect()
}
