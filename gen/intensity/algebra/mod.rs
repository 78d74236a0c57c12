//! Exact algebra over symbols: the counters of the runs of iterations that are being summed.
//!
//! Symbol 0 belongs to the outermost run. Every symbol counts up from zero, so an expression's constant term is its
//! value at the *origin*: the iteration that the counter is really looking at.

mod affine;
mod polynomial;
mod ratio;
mod region;

pub use affine::Affine;
pub use polynomial::Polynomial;
pub use region::{Reason, Region};

pub type Symbol = usize;
