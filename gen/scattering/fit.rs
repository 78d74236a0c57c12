//! The scale, the solvent, the thermal motion and the constant that bring a spectrum closest to a measured curve.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};

use super::curve::Curve;
use super::intensity::Intensity;
use super::solution::Solvent;

/// Where a fitted B may lie, in Å^2.
pub const FITTED_B: RangeInclusive<f64> = 0.0..=200.0;

/// Where c1, c2 and B may lie. One that is fixed has a range of one value.
pub struct Freedom {
    pub c1: RangeInclusive<f64>,
    pub c2: RangeInclusive<f64>,
    pub b_iso: RangeInclusive<f64>,
}

impl Freedom {
    fn varied(&self) -> [Option<(&str, &RangeInclusive<f64>)>; 3] {
        let all = [("c1", &self.c1), ("c2", &self.c2), ("B", &self.b_iso)];
        all.map(|(name, range)| (range.start() < range.end()).then_some((name, range)))
    }
}

/// The measured I is about `scale` x the spectrum in `solvent` + `offset`.
#[derive(Debug, Clone)]
pub struct Fit {
    pub solvent: Solvent,
    pub b_iso: f64,
    pub scale: f64,
    pub offset: Option<f64>,
    /// The mean of ((measured - fitted) / sigma)^2.
    pub chi2: f64,
    pub fitted: Vec<f64>,
}

impl Fit {
    pub fn best(curve: &Curve, model: &[Intensity], free: &Freedom, offset: bool) -> Result<Fit> {
        let varied = free.varied();
        let (rows, unknowns) = (curve.points.len(), 1 + usize::from(offset) + varied.iter().flatten().count());
        ensure!(rows > unknowns, "{}: this fit needs at least {} usable rows, not {rows}", curve.name, unknowns + 1);
        let with_b = |b_iso: f64| {
            let model: Vec<Intensity> = model.iter().map(|rigid| rigid.damped(b_iso)).collect();
            let fit = |c1, c2| Fit::linear(curve, &model, Solvent { c1, c2 }, offset);
            let best_c2 = |c1| minimise(&free.c2, |c2| fit(c1, c2).chi2);
            let c1 = minimise(&free.c1, |c1| fit(c1, best_c2(c1)).chi2);
            Fit { b_iso, ..fit(c1, best_c2(c1)) }
        };
        // By its root, so that the scan is as fine for a crystal's B as for a protein's.
        let root = || minimise(&(free.b_iso.start().sqrt()..=free.b_iso.end().sqrt()), |root| with_b(root * root).chi2);
        let best = with_b(if varied[2].is_some() { root().powi(2) } else { *free.b_iso.start() });
        ensure!(best.chi2.is_finite(), "{}: nothing to fit: the spectrum is zero or flat at the curve's q", curve.name);
        Ok(best)
    }

    /// What is odd about it.
    pub fn remarks(&self, curve: &Curve, free: &Freedom) -> Vec<String> {
        let mut notes = Vec::new();
        for (varied, value) in free.varied().into_iter().zip([self.solvent.c1, self.solvent.c2, self.b_iso]) {
            // Atoms that stand still are nothing odd.
            let at_end = |name, range: &RangeInclusive<f64>| {
                range.end() - value < 1e-5 || (name != "B" && value - range.start() < 1e-5)
            };
            if let Some((name, _)) = varied.filter(|(name, range)| at_end(*name, range)) {
                notes.push(format!("{name} is at the end of its range: the structure may not be what was measured"));
            }
        }
        if self.scale <= 0.0 {
            notes.push(format!(
                "the fitted scale is not positive; is the second column of {} I, not log I?",
                curve.name
            ));
        }
        notes
    }

    /// Weighted least squares for the scale and the constant.
    fn linear(curve: &Curve, model: &[Intensity], solvent: Solvent, offset: bool) -> Fit {
        let mut fitted: Vec<f64> = model.iter().map(|intensity| intensity.at(solvent)).collect();
        let sum = |values: &[f64], term: &dyn Fn(f64, f64) -> f64| -> f64 {
            let pairs = values.iter().zip(&curve.points);
            pairs.map(|(value, point)| term(*value, point.intensity) / (point.sigma * point.sigma)).sum()
        };
        let mean = |term| if offset { sum(&fitted, term) / sum(&fitted, &|_, _| 1.0) } else { 0.0 };
        let (mean_x, mean_y) = (mean(&|x, _| x), mean(&|_, y| y));
        let scale = sum(&fitted, &|x, y| (x - mean_x) * (y - mean_y)) / sum(&fitted, &|x, _| (x - mean_x).powi(2));
        let constant = mean_y - scale * mean_x;
        fitted.iter_mut().for_each(|value| *value = scale * *value + constant);
        let chi2 = sum(&fitted, &|x, y| (y - x).powi(2)) / fitted.len() as f64;
        Fit { solvent, b_iso: 0.0, scale, offset: offset.then_some(constant), chi2, fitted }
    }
}

/// A scan finds the deepest valley, and halving steps its floor.
fn minimise(range: &RangeInclusive<f64>, cost: impl Fn(f64) -> f64) -> f64 {
    const SCAN: u32 = 20;
    const HALVINGS: u32 = 16;
    let (start, end) = (*range.start(), *range.end());
    if start == end {
        return start;
    }
    let better = |best: (f64, f64), at: f64| Some((at, cost(at))).filter(|tried| tried.1 < best.1).unwrap_or(best);
    let mut step = (end - start) / f64::from(SCAN);
    let mut best =
        (0..=SCAN).map(|index| (start + step * f64::from(index)).min(end)).fold((start, f64::INFINITY), better);
    for _ in 0..HALVINGS {
        step /= 2.0;
        best = [best.0 - step, best.0 + step].into_iter().filter(|at| range.contains(at)).fold(best, better);
    }
    best.0
}

#[cfg(test)]
mod tests {
    use super::super::curve::Measurement;
    use super::super::intensity::product;
    use super::super::solution::{FITTED_C1, FITTED_C2};
    use super::*;

    #[test]
    fn the_values_that_made_a_curve_are_found_again() {
        let intensity = |step: i32| {
            let q = f64::from(step) / 100.0;
            let parts = [(9.0, 60.0), (7.0, 70.0), (0.3, 150.0)].map(|(height, width)| height * (-width * q * q).exp());
            Intensity { q, form: product(parts, parts), own: [0.0; 9] }
        };
        let model: Vec<_> = (1..40).map(intensity).collect();
        let made = |at: &Intensity| 3.5 * at.at(Solvent { c1: 1.0173, c2: -0.61 }) + 0.25;
        let points = model.iter().map(|at| Measurement { q: at.q, intensity: made(at), sigma: 0.01 }).collect();
        let curve = Curve { name: String::new(), points, stated_unit: None };
        let fit = Fit::best(&curve, &model, &Freedom { c1: FITTED_C1, c2: FITTED_C2, b_iso: 0.0..=0.0 }, true).unwrap();
        let errors = [fit.solvent.c1 - 1.0173, fit.solvent.c2 + 0.61, fit.scale - 3.5, fit.offset.unwrap() - 0.25];
        assert!(errors.iter().all(|error| error.abs() < 5e-3) && fit.chi2 < 1e-4, "{errors:?} {}", fit.chi2);
    }
}
