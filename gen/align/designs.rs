//! The designs that `explore` ranks for a search of real files.

use anyhow::{Result, ensure};

use super::sizing::DesignChoice;
use crate::boards::Board;
use crate::contract::{Fits, TimedDesigns, timed};
use crate::engines::sw::design::SwDesign;
use crate::engines::sw::plan::{NOTHING_TO_MARK, SearchPlan};
use crate::kernels::sw::SwSize;
use crate::kernels::sw::filter::{self, FilterDesign, FilterOptions, chain};
use crate::kernels::sw::scan::{self, ScanOptions};

impl DesignChoice {
    /// The designs worth ranking for a plan that was made for `suited`.
    pub fn candidates(
        &self,
        suited: &SwDesign,
        plan: &SearchPlan,
        board: &Board,
        fits: Fits,
    ) -> Result<TimedDesigns<SearchPlan>> {
        let chains = |given: &FilterOptions| -> Result<_> {
            let useful_pes = plan.queries.iter().map(|&(length, _)| chain::pes_for(length as u64)).sum::<u64>();
            let asked = FilterDesign::new(given)?;
            let mut designs = filter::cost::search::candidates(&asked, given, useful_pes * plan.strands as u64, fits);
            designs.retain(|design| plan.queries.iter().any(|&(length, least)| design.takes(length, least)));
            ensure!(!designs.is_empty(), NOTHING_TO_MARK);
            Ok(timed(designs))
        };
        match self {
            Self::Stored(core, _) => Ok(vec![core.clone().timed()]),
            Self::Filter(given, _) => chains(given),
            Self::Scan(given) => array_candidates(given, suited, plan, board, fits),
            Self::Either(arrays, chain) => {
                // Where a filter would mark nothing, or cannot have these flags, the job is the other core's.
                Ok([array_candidates(arrays, suited, plan, board, fits)?, chains(chain).unwrap_or_default()].concat())
            }
        }
    }
}

/// Real queries have many lengths, so arrays of every power of two are tried.
fn array_candidates(
    given: &ScanOptions,
    suited: &SwDesign,
    plan: &SearchPlan,
    board: &Board,
    fits: Fits,
) -> Result<TimedDesigns<SearchPlan>> {
    let longest = plan.queries.iter().map(|&(length, _)| length as u32).fold(1, u32::max);
    let lengths = (4..).map(|shift| 1 << shift).take_while(|&pes| pes < longest).chain([longest]);
    let size = SwSize {
        query_length: Some(longest.into()),
        queries: Some((plan.queries.len() * plan.strands) as u64),
        ..SwSize::default()
    };
    let of_length = |pes| {
        let options = ScanOptions { pes: Some(pes), scoring: suited.scoring.options(), ..given.clone() };
        scan::candidates(&options, &size, board, fits)
    };
    let found = given.pes.map_or_else(|| lengths.collect(), |pes| vec![pes]).into_iter().map(of_length);
    let (able, unable): (Vec<_>, Vec<_>) = found.partition(Result::is_ok);
    Ok(timed(if able.is_empty() { unable } else { able }.into_iter().collect::<Result<Vec<_>>>()?.concat()))
}
