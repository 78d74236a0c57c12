//! Fits a design to a list of pairs.

use anyhow::Result;

use super::source::Source;
use crate::align::sizing::arrays_for;
use crate::contract::{Fits, TimedDesigns, timed};
use crate::engines::sw::listed::ListDesign;
use crate::engines::sw::listed::plan::ListPlan;
use crate::engines::sw::listed::tiles::TILE_PES;
use crate::kernels::sw::pairs::{self, PairsDesign, PairsOptions, max_target_for};
use crate::kernels::sw::scan::{MAX_QUERY, ScanOptions};
use crate::kernels::sw::scoring::ScoringOptions;

/// Idle PEs cost simulation time, and each new size costs a build.
const PES: [u32; 9] = [32, 64, 96, 128, 160, 192, 256, 384, 512];
/// A longer target is left to the host, unless `--max-target` says otherwise.
const LONGEST_TARGET: usize = 4000;

/// What the flags leave open.
pub enum ListChoice {
    Stored(ListDesign),
    Pairs(PairsOptions),
    Scan(ScanOptions),
}

impl ListChoice {
    pub fn is_open(&self) -> bool {
        !matches!(self, Self::Stored(_))
    }

    /// None where the design has its own.
    pub fn scoring_mut(&mut self) -> Option<&mut ScoringOptions> {
        match self {
            Self::Stored(_) => None,
            Self::Pairs(PairsOptions { scoring, .. }) | Self::Scan(ScanOptions { scoring, .. }) => Some(scoring),
        }
    }

    /// A design for the pairs of the first batch.
    pub fn suited(&self, source: &Source, heuristic: bool) -> Result<ListDesign> {
        self.for_lengths(source.first().lengths(), heuristic)
    }

    /// One that takes all of these that a small array can.
    pub fn for_lengths(&self, lengths: impl IntoIterator<Item = [usize; 2]>, heuristic: bool) -> Result<ListDesign> {
        Ok(match self {
            Self::Stored(design) => design.clone(),
            Self::Scan(options) => {
                let longest = lengths.into_iter().map(|[columns, _]| columns).fold(1, usize::max);
                ListDesign::Scan(arrays_for(options, longest.min(MAX_QUERY as usize) as u32)?)
            }
            Self::Pairs(options) => {
                let (most_columns, mut longest) = (options.pes.unwrap_or(PES[PES.len() - 1]) as usize, [1, 1]);
                for lengths @ [columns, rows] in lengths {
                    let tile = if heuristic { [TILE_PES as usize, 1] } else { [1, 1] };
                    let needed = if columns <= most_columns && rows <= LONGEST_TARGET { lengths } else { tile };
                    longest = [longest[0].max(needed[0]), longest[1].max(needed[1])];
                }
                let pes = options.pes.or(PES.into_iter().find(|&pes| pes as usize >= longest[0]));
                let max_target = options.max_target.or(Some(max_target_for(longest[1] as u32)));
                ListDesign::Pairs(PairsDesign::new(&PairsOptions { pes, max_target, ..options.clone() })?)
            }
        })
    }

    /// The designs worth ranking for a plan that was made for `suited`.
    pub fn candidates(&self, suited: &ListDesign, plan: &ListPlan, fits: Fits) -> TimedDesigns<ListPlan> {
        let (Self::Pairs(given), ListDesign::Pairs(asked)) = (self, suited) else {
            return vec![suited.clone().timed()];
        };
        let mut queries: Vec<_> =
            plan.groups.iter().map(|group| group.columns.clamp(1, u32::MAX as usize) as u32).collect();
        queries.sort_unstable();
        // A few long queries may be cheaper on the host than PEs that the rest leave idle. Tiles keep their size.
        let quantiles = [90, 99, 100]
            .into_iter()
            .filter_map(|percent| queries.get((queries.len() * percent).div_ceil(100).max(1) - 1));
        let is_tiled = plan.heuristic && plan.groups.iter().any(|group| !asked.takes(group.columns, group.rows));
        let mut lengths: Vec<_> = quantiles.copied().filter(|&pes| pes <= pairs::MOST_PES && !plan.heuristic).collect();
        lengths.extend((lengths.is_empty() || is_tiled).then_some(asked.pes));
        lengths.dedup();
        timed(pairs::cost::search::candidates(asked, given, &lengths, fits))
    }
}
