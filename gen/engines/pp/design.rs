//! A design of whichever core, with what an engine needs to know of it.

use std::sync::Arc;

use anyhow::Result;

use super::terms::{Piece, Terms};
use super::{rows, tiled};
use crate::contract::cost::Launch;
use crate::contract::{Core, Timed};
use crate::kernels::pp::rows::RowsDesign;
use crate::kernels::pp::tiled::TiledDesign;

#[derive(Debug, Clone)]
pub enum PpDesign {
    Rows(RowsDesign),
    Tiled(TiledDesign),
}

pub type Launches<'a> = Box<dyn Fn(&[Piece]) -> Result<Vec<Launch>> + 'a>;

impl PpDesign {
    pub fn of(core: &dyn Core) -> Result<Self> {
        core.concrete().cloned().map(Self::Tiled).or_else(|_| core.concrete().cloned().map(Self::Rows))
    }

    pub fn core(&self) -> &dyn Core {
        match self {
            Self::Rows(design) => design,
            Self::Tiled(design) => design,
        }
    }

    pub fn timed(self) -> Arc<dyn Timed<Terms>> {
        match self {
            Self::Rows(design) => Arc::new(design),
            Self::Tiled(design) => Arc::new(design),
        }
    }

    /// How often each pair goes through the core, for so many bins.
    pub fn windows(&self, bins: u32) -> u32 {
        match self {
            Self::Rows(design) => bins.div_ceil(design.bins),
            Self::Tiled(_) => 1,
        }
    }

    /// Gives what the core is asked for any pieces of these terms.
    pub fn launches<'a>(&'a self, terms: &'a Terms, channel_bytes: u64) -> Result<Launches<'a>> {
        Ok(match self {
            Self::Rows(design) => Box::new(move |pieces| rows::launches(design, terms, pieces, channel_bytes)),
            Self::Tiled(design) => {
                let planner = tiled::Planner::new(design, terms)?;
                Box::new(move |pieces| Ok(planner.launches(pieces)))
            }
        })
    }
}
