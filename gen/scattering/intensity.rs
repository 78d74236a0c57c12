//! The intensity at one q, as a quadratic form in a form factor's three parts: it serves every c1 and c2.

use super::solution::Solvent;

#[derive(Debug, Clone, Copy)]
pub struct Intensity {
    pub q: f64,
    pub form: [[f64; 3]; 3],
}

impl Intensity {
    pub fn at(&self, solvent: Solvent) -> f64 {
        let parts = solvent.parts(self.q);
        (0..9).map(|at| parts[at / 3] * parts[at % 3] * self.form[at / 3][at % 3]).sum()
    }
}
