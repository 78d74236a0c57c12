//! A design of either kernel.

use std::fmt;
use std::sync::Arc;

use anyhow::Result;

use crate::boards::Target;
use crate::contract::cost::Resources;
use crate::contract::{Core, SizedJobs};
use crate::estimate::Prediction;
use crate::{export, shell};

/// A validated design: [`sw::Design`](crate::sw::Design) or [`pp::Design`](crate::pp::Design).
#[derive(Clone)]
pub struct Design<Size>(pub(crate) Arc<dyn SizedJobs<Size>>);

/// A design's area and its time for a job. Every figure is predicted.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Estimate {
    /// LUTs of the whole top, in 7-series cells.
    pub lut: u64,
    /// Its flip-flops.
    pub ff: u64,
    /// Its block RAMs. One of 18 Kib is a half.
    pub bram36: f64,
    /// Its DSP slices.
    pub dsp: u64,
    /// Whether it fits what PCIe and the memory controllers leave of the FPGA.
    pub fits: bool,
    /// The kernel's time.
    pub seconds: f64,
    /// With PCIe and the launches, as far as they do not overlap it.
    pub total_seconds: f64,
}

impl<Size: 'static> Design<Size> {
    /// One self-contained file of Verilog-2005.
    pub fn verilog(&self) -> Result<String> {
        shell::verilog(self.core())
    }

    /// A C header with the registers and the buffers' layouts.
    pub fn header(&self, target: &Target) -> Result<String> {
        export::header(&self.0.interface(), &target.board)
    }

    /// The command that prints the same Verilog.
    pub fn command(&self) -> String {
        self.core().command()
    }

    /// For a job of this size. No tool is run.
    pub fn estimate(&self, size: &Size, target: &Target) -> Result<Estimate> {
        let found = Prediction::new(self.0.clone(), size, target)?;
        let Resources { lut, ff, bram36, dsp, .. } = found.needs.whole;
        Ok(Estimate {
            lut,
            ff,
            bram36,
            dsp,
            fits: found.fits,
            seconds: found.seconds(),
            total_seconds: found.total_seconds,
        })
    }

    pub(crate) fn of(core: impl SizedJobs<Size>) -> Self {
        Self(Arc::new(core))
    }

    pub(crate) fn core(&self) -> &dyn Core {
        &*self.0
    }
}

impl<Size: 'static> fmt::Debug for Design<Size> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.command())
    }
}
