//! The flags that all pair-distance cores share.

use crate::api::pp::Size;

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
