//! Sets of particles in, a histogram for each two of them out.

mod cpu;
mod gather;
mod order;
pub mod rows;
mod terms;

use anyhow::Result;
pub use gather::{TakeHistogram, weight_sum};
pub use order::arrange;
pub use terms::{Piece, Term, Terms};

use super::{Engine, Observer};
use crate::kernels::pp::rows::RowsDesign;

pub trait PpEngine {
    /// Gives `take` each piece's histogram over all the bins, in their order.
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()>;
}

impl Engine {
    pub(crate) fn for_pp<'a>(
        &'a mut self,
        design: &'a RowsDesign,
        terms: &'a Terms,
        observer: &dyn Observer,
    ) -> Result<Box<dyn PpEngine + 'a>> {
        Ok(match self.device(design, observer)? {
            Some(device) => Box::new(rows::RowsEngine::new(design, device, terms)),
            None => Box::new(cpu::PairCpu(terms)),
        })
    }
}
