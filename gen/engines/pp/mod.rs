//! Sets of particles in, a histogram for each two of them out.

mod cpu;
mod gather;
pub mod rows;
mod terms;

use anyhow::Result;
pub use gather::{TakeHistogram, weight_sum};
pub use terms::{Term, Terms};

use super::{Engine, Observer};
use crate::kernels::pp::rows::RowsDesign;

pub trait PpEngine {
    /// Gives `take` each term's histogram over all the bins, in the order of `Terms::all`.
    fn histograms(&mut self, terms: &Terms, observer: &dyn Observer, take: TakeHistogram) -> Result<()>;
}

impl Engine {
    pub(crate) fn for_pp<'a>(
        &'a mut self,
        design: &'a RowsDesign,
        observer: &dyn Observer,
    ) -> Result<Box<dyn PpEngine + 'a>> {
        Ok(match self.device(design, observer)? {
            Some(device) => Box::new(rows::RowsEngine { design, device }),
            None => Box::new(cpu::PairCpu),
        })
    }
}
