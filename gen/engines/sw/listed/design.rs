//! A design of whichever core aligns lists, with what an engine needs to know of it.

use std::sync::Arc;

use anyhow::Result;

use super::plan::ListPlan;
use super::tiles::Tiling;
use crate::contract::{Core, Timed};
use crate::kernels::sw::pairs::PairsDesign;
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::support::errors::Usage;

/// A design of a core that can take a list. `scan` needs two jobs for each pair.
#[derive(Debug, Clone)]
pub enum ListDesign {
    Pairs(PairsDesign),
    Scan(ScanDesign),
}

impl ListDesign {
    pub fn of(core: &dyn Core) -> Result<Self> {
        let design = core.concrete().cloned().map(Self::Pairs).or_else(|_| core.concrete().cloned().map(Self::Scan));
        design.map_err(|_| Self::refusal().into())
    }

    pub fn refusal() -> Usage {
        Usage("lists of pairs are aligned on --core pairs or scan".to_owned())
    }

    pub fn as_core(&self) -> &dyn Core {
        match self {
            Self::Pairs(design) => design,
            Self::Scan(design) => design,
        }
    }

    pub fn timed(self) -> Arc<dyn Timed<ListPlan>> {
        match self {
            Self::Pairs(design) => Arc::new(design),
            Self::Scan(design) => Arc::new(design),
        }
    }

    pub fn scoring(&self) -> &Scoring {
        let (Self::Pairs(PairsDesign { scoring, .. }) | Self::Scan(ScanDesign { scoring, .. })) = self;
        scoring
    }

    pub fn mode(&self) -> Mode {
        let (Self::Pairs(PairsDesign { mode, .. }) | Self::Scan(ScanDesign { mode, .. })) = self;
        *mode
    }

    pub fn is_score_only(&self) -> bool {
        matches!(self, Self::Scan(ScanDesign { score_only: true, .. }))
    }

    pub fn takes(&self, query: usize, target: usize) -> bool {
        match self {
            Self::Pairs(design) => design.takes(query, target),
            Self::Scan(design) => {
                (1..=design.max_query as usize).contains(&query)
                    && (1..design.max_target_bytes()).contains(&(target as u64))
            }
        }
    }

    /// The tiles of `--heuristic`.
    pub fn tiling(&self) -> Result<Tiling> {
        let Self::Pairs(design) = self else { return Err(Usage("--heuristic needs --core pairs".to_owned()).into()) };
        Tiling::new(design)
    }
}
