//! What was taken for the particle, in a few figures by which a wrong model shows at a glance.

use std::collections::BTreeMap;

use super::diameter::diameter;
use super::element::Element;
use super::intensity::{Form, weigh};
use super::plan::Group;
use super::sample::{Matter, Point, Sample, dot};
use super::scatterer::Scatterer;
use super::solution::Solvent;
use crate::support::units::rounded;

pub struct Summary {
    pub particles: usize,
    /// None for a table of weights.
    pub composition: Option<Composition>,
    /// In Å, between the centres of two particles.
    pub dmax: f64,
    models: usize,
    /// The sums over the models of I(0), and of I(0) Rg^2.
    forward: Form,
    gyration: Form,
}

pub struct Composition {
    /// In Hill's order, with the hydrogens that were added.
    pub formula: String,
    /// In daltons.
    pub mass: f64,
}

/// The sums of f, of f r and of f r^2.
#[derive(Default, Clone, Copy)]
struct Moments([f64; 5]);

impl Summary {
    pub fn new(sample: &Sample, scatterers: &[Scatterer], groups: &[Group]) -> Self {
        let mut moments = [Moments::default(); 3];
        for (scatterer, Group { members, weights }) in scatterers.iter().zip(groups) {
            let mut sums = [0.0; 5];
            for (&member, weight) in members.iter().zip(weights) {
                // From one of the particles, so that a far origin costs no digits.
                let [x, y, z]: Point = [0, 1, 2].map(|axis| sample.points[member][axis] - sample.points[0][axis]);
                sums.iter_mut()
                    .zip([1.0, x, y, z, x * x + y * y + z * z])
                    .for_each(|(sum, term)| *sum += weight * term);
            }
            moments.iter_mut().zip(scatterer.parts(0.0)).for_each(|(moments, part)| moments.add(part, Moments(sums)));
        }
        let form = |term: &dyn Fn([f64; 5], [f64; 5]) -> f64| {
            std::array::from_fn(|at| term(moments[at / 3].0, moments[at % 3].0))
        };
        Self {
            particles: sample.points.len(),
            composition: Composition::of(sample),
            dmax: diameter(&sample.points),
            models: 1,
            forward: form(&|[a, ..], [b, ..]| a * b),
            gyration: form(&|[total, x, y, z, _], [_, u, v, w, squares]| total * squares - dot(&[x, y, z], &[u, v, w])),
        }
    }

    /// Takes in another model. The atoms and their formula stay those of the first.
    pub fn add(&mut self, other: &Summary) {
        (self.models, self.dmax) = (self.models + other.models, self.dmax.max(other.dmax));
        let sums = self.forward.iter_mut().zip(other.forward).chain(self.gyration.iter_mut().zip(other.gyration));
        sums.for_each(|(sum, term)| *sum += term);
    }

    /// I(0), in electrons squared.
    pub fn forward_intensity(&self, solvent: Solvent) -> f64 {
        weigh(&self.forward, solvent, 0.0) / self.models as f64
    }

    /// In Å, of the contrast, as Guinier's law gives it. Contrasts of both signs may have none.
    pub fn radius_of_gyration(&self, solvent: Solvent) -> Option<f64> {
        let square = weigh(&self.gyration, solvent, 0.0) / weigh(&self.forward, solvent, 0.0);
        (square.is_finite() && square >= -1e-9).then(|| square.max(0.0).sqrt())
    }
}

impl Moments {
    fn add(&mut self, factor: f64, other: Moments) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, term)| *sum += factor * term);
    }
}

impl Composition {
    fn of(sample: &Sample) -> Option<Self> {
        let mut counts: BTreeMap<Element, f64> = BTreeMap::new();
        let mut add = |element, count: f64| *counts.entry(element).or_default() += count;
        match &sample.matter {
            Matter::Weights(_) => return None,
            Matter::Atoms(atoms) => atoms.iter().enumerate().for_each(|(at, &element)| add(element, sample.share(at))),
            Matter::Solute(atoms) => {
                for (at, atom) in atoms.iter().enumerate().filter(|(_, atom)| !atom.counted) {
                    add(atom.element, sample.share(at));
                    add(Element::HYDROGEN, f64::from(atom.hydrogens) * sample.share(at));
                }
            }
        }
        counts.retain(|_, count| *count > 0.0);
        let has_carbon = counts.keys().any(|element| element.letters() == "C");
        let mut terms: BTreeMap<(u8, &str), f64> = BTreeMap::new();
        for (element, count) in &counts {
            let rank = ["C", "H"].iter().position(|first| has_carbon && *first == element.letters()).unwrap_or(2);
            *terms.entry((rank as u8, element.letters())).or_default() += count;
        }
        let term = |(&(_, letters), &count): (&(u8, &str), &f64)| match rounded((count * 100.0).round() / 100.0, 12) {
            1.0 => letters.to_owned(),
            count => format!("{letters}{count}"),
        };
        Some(Self {
            formula: terms.iter().map(term).collect(),
            mass: counts.iter().map(|(it, count)| it.mass() * count).sum(),
        })
    }
}
