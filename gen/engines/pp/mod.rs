//! Sets of particles in, a histogram for each two of them out.

mod cpu;
mod gather;
mod gpu;
mod order;
pub mod rows;
mod shared;
mod terms;

use anyhow::Result;
pub use gather::{TakeHistogram, check_sum_rule, weight_sum};
pub use order::arrange;
pub use terms::{Piece, Term, Terms};

use super::engine::Crew;
use super::worker::Opened;
use super::{Engine, Observer};
use crate::kernels::pp::rows::RowsDesign;

pub trait PpEngine: Send {
    /// Gives `take` each piece's histogram over all the bins, in their order. No two are of one term.
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()>;
}

impl Engine {
    pub(crate) fn for_pp<'a>(
        &'a mut self,
        design: &'a RowsDesign,
        terms: &'a Terms,
        observer: &dyn Observer,
    ) -> Result<Box<dyn PpEngine + 'a>> {
        let employ = |opened: &'a mut Opened| -> Box<dyn PpEngine + 'a> {
            match opened {
                Opened::Cpu => Box::new(cpu::PairCpu(terms)),
                Opened::Core(device, _) => Box::new(rows::RowsEngine::new(design, device, terms)),
                Opened::Gpu(gpu) => Box::new(gpu::PairGpu::new(gpu, terms)),
            }
        };
        Ok(match self.crew(design, observer, employ)? {
            Crew::One(engine) => engine,
            Crew::Several(pool) => Box::new(shared::SharedPairs { pool, terms }),
        })
    }
}
