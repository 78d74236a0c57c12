//! The flags of `--core rows`.

use anyhow::Result;

use super::flags::{CoreFlags, ShellFlags};
use crate::api::pp::{Design, Options, Size};
use crate::boards::Board;
use crate::contract::design_file::DesignFile;
use crate::contract::{Fits, TimedDesigns, timed};
use crate::kernels::pp::rows::{self, RowsDesign};

#[derive(Default, PartialEq, clap::Args)]
pub struct RowsFlags {
    /// Pairs a cycle, 1 to 16384 [default: 16]
    #[arg(long, visible_alias = "uf", value_name = "UF")]
    lanes: Option<u32>,
    /// Bins that one pass fills: a power of two, 16 to 32768 [default: 4096]
    #[arg(long)]
    bins: Option<u32>,
    /// Bits of an unsigned coordinate, 2 to 20 [default: 16]
    #[arg(long, value_name = "BITS")]
    coord_bits: Option<u32>,
    /// Bits of a signed weight, 2 to 16 [default: 8]
    #[arg(long, value_name = "BITS")]
    weight_bits: Option<u32>,
    /// Also sum weight x squared distance in each bin, which crystals need
    #[arg(long)]
    moments: bool,
}

impl RowsFlags {
    pub fn options(&self, shared: &ShellFlags) -> Options {
        let Self { lanes, bins, coord_bits, weight_bits, moments } = *self;
        Options { lanes, bins, coord_bits, weight_bits, moments, shell: shared.options() }
    }
}

impl CoreFlags<ShellFlags, Size> for RowsFlags {
    fn name(&self) -> &'static str {
        rows::WORDING.name
    }

    fn is_given(&self) -> bool {
        *self != Self::default()
    }

    fn design(&self, shared: &ShellFlags) -> Result<Design> {
        Design::new(&self.options(shared))
    }

    fn stored(&self, file: &DesignFile) -> Result<Design> {
        file.design(RowsDesign::checked).map(Design::of)
    }

    fn candidates(&self, shared: &ShellFlags, size: &Size, _: &Board, fits: Fits) -> Result<TimedDesigns<Size>> {
        let (options, particles) = (self.options(shared), size.count()?.into());
        rows::cost::search::lanes_and_buses(&RowsDesign::new(&options)?, &options, &[particles], fits).map(timed)
    }
}
