//! The intensity at one q, as a quadratic form in a form factor's three parts: it serves every c1, c2 and B.

use std::f64::consts::PI;

use super::solution::Solvent;

/// A form's entries, row by row.
pub type Form = [f64; 9];
/// The entries of both of an intensity's forms.
pub const TERMS: usize = 18;

#[derive(Debug, Clone, Copy)]
pub struct Intensity {
    pub q: f64,
    pub form: Form,
    /// The part of it that is each atom's with itself, which no motion blurs.
    pub own: Form,
}

pub fn product(a: [f64; 3], b: [f64; 3]) -> Form {
    std::array::from_fn(|at| a[at / 3] * b[at % 3])
}

/// A form's value in a solvent.
pub fn weigh(form: &Form, solvent: Solvent, q: f64) -> f64 {
    let parts = solvent.parts(q);
    product(parts, parts).iter().zip(form).map(|(weight, entry)| weight * entry).sum()
}

impl Intensity {
    pub fn at(&self, solvent: Solvent) -> f64 {
        weigh(&self.form, solvent, self.q)
    }

    /// What is left of the pairs' terms when every atom moves with this B, in Å^2.
    fn damping(&self, b_iso: f64) -> f64 {
        (-b_iso * self.q * self.q / (8.0 * PI * PI)).exp()
    }

    pub fn damped(&self, b_iso: f64) -> Intensity {
        let kept = self.damping(b_iso);
        Intensity { form: std::array::from_fn(|at| kept * self.form[at] + (1.0 - kept) * self.own[at]), ..*self }
    }

    pub fn terms(&self) -> [f64; TERMS] {
        std::array::from_fn(|at| [&self.form, &self.own][at / 9][at % 9])
    }

    pub fn of_terms(q: f64, terms: &[f64; TERMS]) -> Intensity {
        Intensity { q, form: std::array::from_fn(|at| terms[at]), own: std::array::from_fn(|at| terms[9 + at]) }
    }

    /// What each of `terms` is multiplied by.
    pub fn weights(&self, solvent: Solvent, b_iso: f64) -> [f64; TERMS] {
        let (parts, kept) = (solvent.parts(self.q), self.damping(b_iso));
        std::array::from_fn(|at| product(parts, parts)[at % 9] * [kept, 1.0 - kept][at / 9])
    }
}
