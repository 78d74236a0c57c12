//! What a file of particles holds, whatever its format.

use super::element::Element;

/// A position in ångströms.
pub type Point = [f64; 3];

/// Particles, at least one, with finite coordinates.
#[derive(Debug, Clone, PartialEq)]
pub struct Sample {
    pub points: Vec<Point>,
    pub matter: Matter,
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
    /// A table's weights, or the atomic numbers.
    pub fn weights(&self) -> Vec<f64> {
        match &self.matter {
            Matter::Weights(weights) => weights.clone(),
            Matter::Atoms(atoms) => atoms.iter().map(|element| element.number().into()).collect(),
            Matter::Solute(atoms) => atoms.iter().map(|atom| atom.element.number().into()).collect(),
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

    /// Of the points alone, unweighted.
    pub fn radius_of_gyration(&self) -> f64 {
        let count = self.points.len() as f64;
        let centre = [0, 1, 2].map(|axis| self.points.iter().map(|point| point[axis]).sum::<f64>() / count);
        (self.points.iter().map(|point| squared_distance(point, &centre)).sum::<f64>() / count).sqrt()
    }
}

pub fn squared_distance(a: &Point, b: &Point) -> f64 {
    (a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2) + (a[2] - b[2]).powi(2)
}
