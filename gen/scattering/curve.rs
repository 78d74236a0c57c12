//! A measured curve, and the unit of its q.

use super::sample::Sample;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measurement {
    pub q: f64,
    pub intensity: f64,
    pub sigma: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum QUnit {
    /// q is in 1/A
    #[value(name = "A", aliases = ["1/A", "angstrom"])]
    Angstrom,
    /// q is in 1/nm
    #[value(name = "nm", alias = "1/nm")]
    Nanometre,
}

/// At least one point, each finite, with a positive sigma.
#[derive(Debug, Clone, PartialEq)]
pub struct Curve {
    pub name: String,
    pub points: Vec<Measurement>,
    /// What the file's header says.
    pub stated_unit: Option<QUnit>,
}

impl Curve {
    /// Brings q to 1/Å. The unit is the user's, or else the header's, or else the one that suits the sample.
    pub fn convert(&mut self, unit: Option<QUnit>, sample: &Sample, notes: &mut Vec<String>) {
        let chosen = unit.or(self.stated_unit).unwrap_or_else(|| self.likely_unit(sample));
        let reason = if self.stated_unit.is_some() { "its header says" } else { "suits its range and the particle" };
        match (unit, chosen) {
            (None, QUnit::Nanometre) => {
                notes.push(format!("{}: q is taken to be in 1/nm, as {reason}; --q-unit A overrides", self.name));
            }
            (None, QUnit::Angstrom) if self.stated_unit.is_none() && self.q_max() > 1.0 => {
                notes.push(format!("{}: q is taken to be in 1/A, as {reason}; --q-unit nm overrides", self.name));
            }
            _ => {}
        }
        if chosen == QUnit::Nanometre {
            self.points.iter_mut().for_each(|point| point.q /= 10.0);
        }
    }

    pub fn q_max(&self) -> f64 {
        self.points.iter().map(|point| point.q).fold(0.0, f64::max)
    }

    /// By Guinier's law, I halves while q^2 grows by 3 ln 2 / Rg^2. In 1/nm a curve seems ten times as wide.
    fn likely_unit(&self, sample: &Sample) -> QUnit {
        let mut points = self.points.clone();
        points.sort_by(|a, b| a.q.total_cmp(&b.q));
        // Medians of five, so that one wild point beside the beam stop does not decide.
        let level = |window: &[Measurement]| {
            let mut levels: Vec<_> = window.iter().map(|point| point.intensity).collect();
            levels.sort_by(f64::total_cmp);
            (window[window.len() / 2].q, levels[levels.len() / 2])
        };
        let span = if points.len() < 50 { 1 } else { 5 };
        let (start, top) = level(&points[..span]);
        let halved = points.windows(span).map(level).find(|(_, intensity)| *intensity < top / 2.0);
        let radius = sample.radius_of_gyration();
        let width = halved.map(|(q, _)| radius * ((q * q - start * start) / (3.0 * 2f64.ln())).sqrt());
        let ten_times_as_wide = width.is_some_and(|width| (3.2..32.0).contains(&width));
        let nanometres = match (sample.is_solute(), self.q_max()) {
            // No solution is measured that far in 1/A.
            (true, 3.0..) => true,
            (true, 1.0..) => ten_times_as_wide,
            // The law holds near q = 0 only, which a wide-angle curve does not reach.
            _ => ten_times_as_wide && start / 10.0 * radius < 1.0,
        };
        if nanometres { QUnit::Nanometre } else { QUnit::Angstrom }
    }
}
