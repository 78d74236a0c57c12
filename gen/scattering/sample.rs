//! What a file of particles holds, whatever its format.

use super::element::Element;

/// A position in ångströms.
pub type Point = [f64; 3];

/// Particles, at least one, with finite coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub points: Vec<Point>,
    pub matter: Matter,
    /// How much of each atom is there, above 0 and up to 1. Empty if all are whole.
    pub shares: Vec<f64>,
}

/// What sits at each point.
#[derive(Debug, Clone, PartialEq)]
pub enum Matter {
    /// A table's weights, constant in q.
    Weights(Vec<f64>),
    /// Atoms in vacuum.
    Atoms(Vec<Element>),
    /// The atoms of a molecule in water.
    Solute(Vec<SoluteAtom>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SoluteAtom {
    pub element: Element,
    /// The hydrogens that its residue binds to it, whether the file has them or not.
    pub hydrogens: u8,
    /// A hydrogen of the file that its neighbour's `hydrogens` already counts.
    pub counted: bool,
}

impl Sample {
    /// Of whole particles.
    pub fn new(points: Vec<Point>, matter: Matter) -> Sample {
        Sample { points, matter, shares: Vec::new() }
    }

    pub fn share(&self, index: usize) -> f64 {
        self.shares.get(index).copied().unwrap_or(1.0)
    }

    /// A table's weights, or the atomic numbers times the shares.
    pub fn weights(&self) -> Vec<f64> {
        let weight = |(index, element): (usize, Element)| f64::from(element.number()) * self.share(index);
        match &self.matter {
            Matter::Weights(weights) => weights.clone(),
            Matter::Atoms(atoms) => atoms.iter().copied().enumerate().map(weight).collect(),
            Matter::Solute(atoms) => atoms.iter().map(|atom| atom.element).enumerate().map(weight).collect(),
        }
    }

    /// The same atoms with no solvent and no added hydrogens.
    pub fn in_vacuum(mut self) -> Sample {
        if let Matter::Solute(atoms) = &self.matter {
            self.matter = Matter::Atoms(atoms.iter().map(|atom| atom.element).collect());
        }
        self
    }

    pub fn is_solute(&self) -> bool {
        matches!(self.matter, Matter::Solute(_))
    }
}

/// The lowest and the highest corner of the box around some points.
pub fn corners(points: &[Point]) -> [Point; 2] {
    let picks: [fn(f64, f64) -> f64; 2] = [f64::min, f64::max];
    picks.map(|pick| points.iter().fold(points[0], |bound, point| [0, 1, 2].map(|axis| pick(bound[axis], point[axis]))))
}

pub fn dot(a: &Point, b: &Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub fn squared_distance(a: &Point, b: &Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}
