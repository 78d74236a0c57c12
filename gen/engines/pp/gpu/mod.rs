//! The histogram on an OpenCL device, with the bits of the golden model.

mod job;
mod kernel;
mod launch;
mod tiles;

use anyhow::Result;

use self::job::Job;
use self::kernel::Shape;
use self::launch::Launcher;
use self::tiles::Tiler;
use super::PpEngine;
use super::gather::{TakeHistogram, check_sum_rule, weight_sum};
use super::terms::{Piece, Terms};
use crate::engines::Observer;
use crate::kernels::pp::Histogram;
use crate::runtime::opencl::Gpu;

pub struct HistogramGpu<'a> {
    gpu: &'a mut Gpu,
    terms: &'a Terms,
    /// The particles go to the device with the first piece that has a pair.
    loaded: Option<Loaded<'a>>,
}

impl<'a> HistogramGpu<'a> {
    pub fn new(gpu: &'a mut Gpu, terms: &'a Terms) -> Self {
        Self { gpu, terms, loaded: None }
    }

    fn histogram(&mut self, piece: &Piece, observer: &dyn Observer) -> Result<Histogram> {
        let Self { gpu, terms, loaded } = self;
        if terms.pairs_of(piece) == 0 {
            return Ok(Histogram::zeros(terms.bins, terms.moments));
        }
        let Loaded { tiler, launcher } = match loaded {
            Some(loaded) => loaded,
            None => loaded.insert(Loaded::new(gpu, terms)?),
        };
        let totals = launcher.run(gpu, tiler.tiles(piece), observer)?;
        let own_rows =
            if piece.term.first == piece.term.second { &terms.sets[piece.term.first][piece.rows.clone()] } else { &[] };
        let with_itself = weight_sum(own_rows, 2);
        Ok(launcher.job.histogram(terms, &totals, with_itself))
    }
}

impl PpEngine for HistogramGpu<'_> {
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        observer.expect(self.terms.pairs_in(pieces));
        for piece in pieces {
            let histogram = self.histogram(piece, observer)?;
            check_sum_rule(self.terms, piece, &histogram)?;
            take(piece.term, histogram);
        }
        Ok(())
    }
}

struct Loaded<'a> {
    tiler: Tiler<'a>,
    launcher: Launcher,
}

impl<'a> Loaded<'a> {
    fn new(gpu: &Gpu, terms: &'a Terms) -> Result<Self> {
        let (job, shape) = (Job::new(terms), Shape::new(&gpu.info));
        Ok(Self { tiler: Tiler::new(terms, &job, &shape), launcher: Launcher::new(gpu, terms, job, shape)? })
    }
}

#[cfg(test)]
mod tests;
