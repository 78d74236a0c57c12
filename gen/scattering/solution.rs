//! An atom in water, after Schneidman-Duhovny et al. (2013): f = f_vacuum - G(q, c1) f_excluded + c2 s f_water.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use super::element::Element;

/// Where a fit may put c1 and c2. Values that the user fixes may lie further out.
pub const FITTED_C1: RangeInclusive<f64> = 0.95..=1.05;
pub const FITTED_C2: RangeInclusive<f64> = -2.0..=4.0;

/// Of bulk water, in electrons per Å^3.
const WATER_DENSITY: f64 = 0.334;
/// Of a protein's atomic groups, in Å.
const MEAN_RADIUS: f64 = 1.62;

/// `c1` scales the radius of the solvent that an atom displaces, and `c2` the density of the hydration layer.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Solvent {
    pub c1: f64,
    pub c2: f64,
}

impl Solvent {
    /// The middle of both ranges.
    pub const TYPICAL: Solvent = Solvent { c1: 1.0, c2: 1.0 };

    /// What the parts of a form factor are multiplied by: in vacuum, of the displaced solvent and of the layer.
    pub fn parts(self, q: f64) -> [f64; 3] {
        [1.0, -self.expansion(q), self.c2]
    }

    /// G(q, c1).
    fn expansion(self, q: f64) -> f64 {
        let area = sphere_volume(MEAN_RADIUS).powf(2.0 / 3.0);
        self.c1.powi(3) * (-area * (self.c1 * self.c1 - 1.0) * q * q / (4.0 * PI)).exp()
    }
}

/// An atom with the hydrogens bound to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct AtomicGroup {
    pub element: Element,
    pub hydrogens: u8,
}

impl AtomicGroup {
    pub fn vacuum(self, q: f64) -> f64 {
        self.element.form_factor(q) + f64::from(self.hydrogens) * Element::HYDROGEN.form_factor(q)
    }

    /// Fraser's Gaussian sphere of displaced water, at half its radius: 16 pi stands for his 4 pi. The full radius
    /// raises lysozyme's chi2 by a tenth.
    pub fn excluded(self, q: f64) -> f64 {
        let volume = volume(self.element) + f64::from(self.hydrogens) * volume(Element::HYDROGEN);
        WATER_DENSITY * volume * (-volume.powf(2.0 / 3.0) * q * q / (16.0 * PI)).exp()
    }
}

/// A molecule of the hydration layer, against the bulk water that it displaces.
pub fn water(q: f64) -> f64 {
    let water = AtomicGroup { element: Element::named("O").expect("oxygen is in the table"), hydrogens: 2 };
    water.vacuum(q) - water.excluded(q)
}

/// Van der Waals radii in Å, with a round figure for the metals.
pub fn radius(element: Element) -> f64 {
    match element.symbol() {
        "H" => 1.2,
        "C" => 1.7,
        "N" => 1.55,
        "O" => 1.52,
        "F" => 1.47,
        "P" | "S" => 1.8,
        "Cl" => 1.75,
        "Se" => 1.9,
        "Br" => 1.85,
        "I" => 1.98,
        _ => 1.5,
    }
}

/// Displaced volumes in Å^3, as CRYSOL and FoXS use them.
fn volume(element: Element) -> f64 {
    match element.symbol() {
        "H" => 5.15,
        "C" => 16.44,
        "N" => 2.49,
        "O" => 9.13,
        "P" => 5.73,
        "S" => 19.86,
        "Mg" => 17.16,
        "Ca" => 31.89,
        "Mn" => 9.2,
        "Fe" => 7.99,
        "Cu" => 8.78,
        "Zn" => 9.85,
        _ => sphere_volume(radius(element)),
    }
}

fn sphere_volume(radius: f64) -> f64 {
    4.0 / 3.0 * PI * radius.powi(3)
}
