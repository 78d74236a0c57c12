//! Sets of particles in, a histogram for each two of them out.

mod cpu;
mod design;
mod gather;
mod gpu;
pub mod rows;
mod shared;
mod terms;
pub mod tiled;

use std::sync::Arc;

use anyhow::Result;
pub use design::PpDesign;
pub use gather::{TakeHistogram, check_sum_rule, weight_sum};
pub use terms::{Piece, Term, Terms};

use super::engine::Crew;
use super::worker::Opened;
use super::{Engine, Observer};
use crate::runtime::Device;

pub trait PpEngine: Send {
    /// Gives `take` each piece's histogram over all the bins, in their order. No two are of one term.
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()>;
}

type OnCore<'a> = Box<dyn Fn(&'a mut Device) -> Box<dyn PpEngine + 'a> + 'a>;

impl Engine {
    pub(crate) fn for_pp<'a>(
        &'a mut self,
        design: &'a PpDesign,
        terms: &'a Terms,
        observer: &dyn Observer,
    ) -> Result<Box<dyn PpEngine + 'a>> {
        let on_core: OnCore = match design {
            PpDesign::Rows(design) => Box::new(move |device| Box::new(rows::RowsEngine::new(design, device, terms))),
            PpDesign::Tiled(design) => {
                let planner = Arc::new(tiled::Planner::new(design, terms)?);
                Box::new(move |device| Box::new(tiled::TiledEngine { planner: planner.clone(), device }))
            }
        };
        let employ = |opened: &'a mut Opened| -> Box<dyn PpEngine + 'a> {
            match opened {
                Opened::Cpu => Box::new(cpu::HistogramCpu(terms)),
                Opened::Core(device, _) => on_core(device),
                Opened::Gpu(gpu) => Box::new(gpu::HistogramGpu::new(gpu, terms)),
            }
        };
        Ok(match self.crew(design.core(), observer, employ)? {
            Crew::One(engine) => engine,
            Crew::Several(pool) => Box::new(shared::SharedHistograms { pool, terms }),
        })
    }
}
