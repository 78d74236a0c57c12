//! Particles sorted by their form factor.

use std::collections::BTreeMap;

use super::element::Element;
use super::plan::Group;
use super::sample::{Matter, Point, Sample, SoluteAtom};
use super::solution::{self, AtomicGroup};
use super::surface;

/// How the particles of one set scatter.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Scatterer {
    Constant,
    Atom(Element),
    Dissolved(AtomicGroup),
    /// The water on each atom, weighted by its open dots.
    Hydration,
}

impl Scatterer {
    /// Its form factor's parts: in vacuum, of the displaced solvent and of the hydration layer.
    pub fn parts(self, q: f64) -> [f64; 3] {
        match self {
            Scatterer::Constant => [1.0, 0.0, 0.0],
            Scatterer::Atom(element) => [element.form_factor(q), 0.0, 0.0],
            Scatterer::Dissolved(group) => [group.vacuum(q), group.excluded(q), 0.0],
            Scatterer::Hydration => [0.0, 0.0, solution::water(q) / surface::DOTS as f64],
        }
    }
}

/// `hydrated`: a solute gets its hydration layer.
pub fn sort(sample: &Sample, hydrated: bool) -> BTreeMap<Scatterer, Group> {
    let mut groups: BTreeMap<Scatterer, Group> = BTreeMap::new();
    let mut add = |scatterer, member, weight| {
        let group = groups.entry(scatterer).or_default();
        group.members.push(member);
        group.weights.push(weight);
    };
    match &sample.matter {
        Matter::Weights(weights) => (0..).zip(weights).for_each(|(at, weight)| add(Scatterer::Constant, at, *weight)),
        Matter::Atoms(atoms) => {
            (0..).zip(atoms).for_each(|(at, element)| add(Scatterer::Atom(*element), at, sample.share(at)))
        }
        Matter::Solute(atoms) => {
            let kept: Vec<(usize, &SoluteAtom)> = atoms.iter().enumerate().filter(|(_, atom)| !atom.counted).collect();
            for &(at, &SoluteAtom { element, hydrogens, .. }) in &kept {
                add(Scatterer::Dissolved(AtomicGroup { element, hydrogens }), at, sample.share(at));
            }
            if hydrated {
                let (points, radii): (Vec<Point>, Vec<f64>) =
                    kept.iter().map(|(at, atom)| (sample.points[*at], solution::radius(atom.element))).unzip();
                let exposed = kept.iter().zip(surface::open_dots(&points, &radii)).filter(|(_, dots)| *dots > 0);
                exposed.for_each(|((at, _), dots)| {
                    add(Scatterer::Hydration, *at, (dots as f64 * sample.share(*at)).round())
                });
            }
        }
    }
    groups
}
