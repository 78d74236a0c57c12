//! A measured curve, and the unit of its q.

use std::ops::RangeInclusive;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Measurement {
    pub q: f64,
    pub intensity: f64,
    pub sigma: f64,
}

/// The unit of a measured curve's q.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum QUnit {
    /// q is in 1/Å.
    Angstrom,
    /// q is in 1/nm.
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

impl QUnit {
    pub(crate) fn other(self) -> QUnit {
        if self == QUnit::Angstrom { QUnit::Nanometre } else { QUnit::Angstrom }
    }

    /// As `--q-unit` takes it.
    pub(crate) fn name(self) -> &'static str {
        if self == QUnit::Angstrom { "A" } else { "nm" }
    }
}

impl Curve {
    /// With q in 1/Å, if it was written in this unit.
    pub fn converted(&self, unit: QUnit) -> Curve {
        let angstroms = if unit == QUnit::Angstrom { 1.0 } else { 10.0 };
        let points = self.points.iter().map(|point| Measurement { q: point.q / angstroms, ..*point }).collect();
        Curve { points, ..self.clone() }
    }

    pub fn within(mut self, q: RangeInclusive<f64>) -> Curve {
        self.points.retain(|point| q.contains(&point.q));
        self
    }

    pub fn q_values(&self) -> Vec<f64> {
        self.points.iter().map(|point| point.q).collect()
    }

    pub fn q_max(&self) -> f64 {
        self.points.iter().map(|point| point.q).fold(0.0, f64::max)
    }
}
