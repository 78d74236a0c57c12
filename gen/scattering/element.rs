//! The elements and their common ions, with their X-ray form factors in vacuum.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// Where the published fits end, in 1/Å.
pub const Q_LIMIT: f64 = 75.0;

/// An atom from hydrogen to californium, or an ion: a row of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Element(u8);

/// Standard atomic weights in daltons, from hydrogen on, or the mass of the longest-lived isotope.
const MASSES: [f64; 98] = [
    1.008, 4.003, 6.941, 9.012, 10.811, 12.011, 14.007, 15.999, 18.998, 20.18, 22.99, 24.305, 26.982, 28.085, 30.974,
    32.065, 35.453, 39.948, 39.098, 40.078, 44.956, 47.867, 50.941, 51.996, 54.938, 55.845, 58.933, 58.693, 63.546,
    65.38, 69.723, 72.64, 74.922, 78.96, 79.904, 83.798, 85.468, 87.62, 88.906, 91.224, 92.906, 95.95, 98.0, 101.07,
    102.906, 106.42, 107.868, 112.411, 114.818, 118.71, 121.76, 127.6, 126.904, 131.293, 132.905, 137.327, 138.905,
    140.116, 140.908, 144.24, 145.0, 150.36, 151.964, 157.25, 158.925, 162.5, 164.93, 167.259, 168.934, 173.05,
    174.967, 178.49, 180.948, 183.84, 186.207, 190.23, 192.217, 195.084, 196.967, 200.59, 204.383, 207.2, 208.98,
    209.0, 210.0, 222.0, 223.0, 226.0, 227.0, 232.038, 231.036, 238.029, 237.0, 244.0, 243.0, 247.0, 247.0, 251.0,
];
/// A bond is at most this much longer than a single one, in Å.
const BOND_SLACK: f64 = 0.4;
/// No two atoms with a covalent radius are bonded from further away.
pub const LONGEST_BOND: f64 = 3.2;

struct FormFactorRow {
    number: u8,
    symbol: &'static str,
    /// a1 to a5, c, b1 to b5.
    coefficients: Vec<f64>,
}

static ROWS: LazyLock<Vec<FormFactorRow>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut words = line.split(' ');
        let (number, symbol) = (words.next()?.parse().ok()?, words.next()?);
        Some(FormFactorRow {
            number,
            symbol,
            coefficients: words.map(|word| word.parse().ok()).collect::<Option<_>>()?,
        })
    };
    let lines = include_str!("form_factors.txt").lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| row(line).expect("the built-in table is well formed")).collect()
});

static BY_NAME: LazyLock<HashMap<String, Element>> = LazyLock::new(|| {
    let mut names = HashMap::new();
    for (row, index) in ROWS.iter().zip(0..) {
        names.insert(row.symbol.to_ascii_uppercase(), Element(index));
        if !row.symbol.ends_with(['+', '-']) {
            names.insert(row.number.to_string(), Element(index));
        }
    }
    names.extend(["D", "T"].map(|isotope| (isotope.to_owned(), Element::HYDROGEN)));
    names
});

impl Element {
    pub const HYDROGEN: Element = Element(0);

    /// From a symbol in any letter case (`FE`), an ion (`Fe3+`, `Na+`) or an atomic number.
    pub fn named(name: &str) -> Option<Element> {
        let mut name = name.to_ascii_uppercase();
        if name.strip_suffix(['+', '-']).is_some_and(|rest| rest.ends_with(|last: char| last.is_ascii_alphabetic())) {
            name.insert(name.len() - 1, '1');
        }
        BY_NAME.get(&name).copied()
    }

    pub fn number(self) -> u8 {
        self.row().number
    }

    pub fn symbol(self) -> &'static str {
        self.row().symbol
    }

    /// The symbol without an ion's charge.
    pub fn letters(self) -> &'static str {
        self.symbol().trim_end_matches(|letter: char| !letter.is_ascii_alphabetic())
    }

    pub fn mass(self) -> f64 {
        MASSES[usize::from(self.number()) - 1]
    }

    /// The length of a single bond in Å, from Cordero's covalent radii. None for a metal.
    pub fn single_bond(self, other: Element) -> Option<f64> {
        let radius = |element: Element| match element.number() {
            1 => Some(0.31),
            5 => Some(0.84),
            6 => Some(0.76),
            7 => Some(0.71),
            8 => Some(0.66),
            9 => Some(0.57),
            14 => Some(1.11),
            15 => Some(1.07),
            16 => Some(1.05),
            17 => Some(1.02),
            33..=35 => Some(1.2),
            53 => Some(1.39),
            _ => None,
        };
        Some(radius(self)? + radius(other)?)
    }

    pub fn bonds(self, other: Element, distance: f64) -> bool {
        self.single_bond(other).is_some_and(|single| distance < single + BOND_SLACK)
    }

    /// In electrons, at `q` in 1/Å.
    pub fn form_factor(self, q: f64) -> f64 {
        let coefficients = &self.row().coefficients;
        let s_squared = (q / (4.0 * PI)).powi(2);
        coefficients[5] + (0..5).map(|i| coefficients[i] * (-coefficients[6 + i] * s_squared).exp()).sum::<f64>()
    }

    fn row(self) -> &'static FormFactorRow {
        &ROWS[usize::from(self.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn element(name: &str) -> Element {
        Element::named(name).unwrap()
    }

    #[test]
    fn every_atom_scatters_forward_as_its_electrons_do() {
        for number in 1..=98u8 {
            let forward = element(&number.to_string()).form_factor(0.0);
            assert!((forward - f64::from(number)).abs() < 0.12, "Z = {number}: {forward}");
        }
        assert!((element("Fe3+").form_factor(0.0) - 23.0).abs() < 0.05);
    }

    #[test]
    fn hydrogen_follows_the_closed_form_of_its_orbital() {
        const BOHR_RADIUS: f64 = 0.529177;
        for q in [0.5, 2.0, 5.0, 10.0, 25.0] {
            let exact = (1.0 + (q * BOHR_RADIUS / 2.0f64).powi(2)).powi(-2);
            assert!((Element::HYDROGEN.form_factor(q) - exact).abs() < 1e-3, "q = {q}");
        }
    }

    #[test]
    fn names_are_read_in_any_case_and_unknown_ones_refused() {
        assert_eq!(["au", "AU", "79", "Na+", "D"].map(|name| element(name).symbol()), ["Au", "Au", "Au", "Na1+", "H"]);
        assert_eq!(["Xx", "", "0", "+", "Fe9+"].map(Element::named), [None; 5]);
    }
}
