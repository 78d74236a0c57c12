//! The elements and their common ions, with their X-ray form factors in vacuum.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::sync::LazyLock;

/// Where the published fits end, in 1/Å.
pub const Q_LIMIT: f64 = 75.0;

/// An atom from hydrogen to californium, or an ion: a row of the table.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Element(u8);

struct Row {
    number: u8,
    symbol: &'static str,
    /// a1 to a5, c, b1 to b5.
    coefficients: Vec<f64>,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| {
    let row = |line: &'static str| {
        let mut words = line.split(' ');
        let (number, symbol) = (words.next()?.parse().ok()?, words.next()?);
        Some(Row { number, symbol, coefficients: words.map(|word| word.parse().ok()).collect::<Option<_>>()? })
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

    /// In electrons, at `q` in 1/Å.
    pub fn form_factor(self, q: f64) -> f64 {
        let coefficients = &self.row().coefficients;
        let s_squared = (q / (4.0 * PI)).powi(2);
        coefficients[5] + (0..5).map(|i| coefficients[i] * (-coefficients[6 + i] * s_squared).exp()).sum::<f64>()
    }

    fn row(self) -> &'static Row {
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
