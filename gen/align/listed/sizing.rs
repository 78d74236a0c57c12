//! Fits a design to a list of pairs.

use std::collections::BTreeSet;

use anyhow::Result;

use super::source::Source;
use crate::align::sizing::arrays_for;
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::engines::sw::listed::ListDesign;
use crate::engines::sw::listed::plan::ListPlan;
use crate::engines::sw::listed::tiles::TILE_PES;
use crate::kernels::sw::pairs::cost::work::PairGroup;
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
                let most_columns = options.pes.unwrap_or(PES[PES.len() - 1]) as usize;
                let taken =
                    lengths.into_iter().filter(|&[columns, rows]| columns <= most_columns && rows <= LONGEST_TARGET);
                // A later batch may need tiles, even if this one does not.
                let least = [if heuristic { TILE_PES as usize } else { 1 }, 1];
                let longest = taken.fold(least, |longest, lengths| [0, 1].map(|side| longest[side].max(lengths[side])));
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
        // A few long sequences may be cheaper on the host than PEs and rings that the rest leave idle.
        let usual = |length: fn(&PairGroup) -> usize, most: u32| {
            let mut all: Vec<_> = plan.groups.iter().map(length).collect();
            all.sort_unstable();
            let quantiles = [90, 99, 100].map(|percent| all[(all.len() * percent).div_ceil(100) - 1].max(1));
            BTreeSet::from_iter(quantiles.into_iter().filter_map(|it| u32::try_from(it).ok()).filter(|&it| it <= most))
        };
        let mut lengths = [usual(|it| it.columns, pairs::MOST_PES), usual(|it| it.rows, pairs::MOST_TARGET)];
        // With tiles, what the core takes whole decides the result.
        if plan.heuristic || lengths.iter().any(BTreeSet::is_empty) {
            lengths = [[asked.pes].into(), [asked.max_target].into()];
        }
        let mut designs = pairs::cost::search::candidates(asked, given, lengths.map(Vec::from_iter), fits);
        let is_useful = |design: &PairsDesign| design.launches(plan, u64::MAX).is_ok();
        if designs.iter().any(is_useful) {
            designs.retain(is_useful);
        }
        timed(designs)
    }
}
