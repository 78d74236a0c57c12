//! The flags that all pair-distance cores share.

use super::flags::ShellFlags;
use crate::api::pp::Size;

#[derive(Default, PartialEq, clap::Args)]
pub struct PpShared {
    /// Pairs a cycle, 1 to 16384. Tiled: in each array, an even number up to 384 [default: 16]
    #[arg(long, visible_alias = "uf", value_name = "N")]
    pub lanes: Option<u32>,
    /// Bins that one pass fills: a power of two, 16 to 32768. Tiled: all the bins, from 64 [default: 4096]
    #[arg(long)]
    pub bins: Option<u32>,
    /// Bits of an unsigned coordinate, 2 to 20. Tiled: of a distance too, from 6 [default: 16]
    #[arg(long, value_name = "BITS")]
    pub coord_bits: Option<u32>,
    #[command(flatten)]
    pub shell: ShellFlags,
}

#[derive(Clone, Copy, clap::Args)]
pub struct PpSizeFlags {
    /// Particles in one set, each paired with every other
    #[arg(long, value_name = "N")]
    particles: Option<u32>,
}

impl From<PpSizeFlags> for Size {
    fn from(PpSizeFlags { particles }: PpSizeFlags) -> Self {
        Self { particles }
    }
}
