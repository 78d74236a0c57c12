//! A design of whichever core, with the scores that it works to.

use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::plan::SearchPlan;
use crate::contract::{Core, Timed};
use crate::kernels::sw::filter::FilterDesign;
use crate::kernels::sw::pairs::PairsDesign;
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::kernels::sw::window::Window;
use crate::support::errors::Usage;

/// Windows share a traceback up to this many bytes of directions.
pub const TRACE_JOB_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone)]
pub enum SwCore {
    Scan(ScanDesign),
    Filter(FilterDesign),
}

#[derive(Debug, Clone)]
pub struct SwDesign {
    pub core: SwCore,
    pub scoring: Scoring,
    pub mode: Mode,
    /// It gives no alignments.
    pub score_only: bool,
}

impl SwCore {
    pub fn of(core: &dyn Core) -> Result<Self> {
        ensure!(core.concrete::<PairsDesign>().is_err(), Self::refusal());
        core.concrete().cloned().map(Self::Filter).or_else(|_| core.concrete().cloned().map(Self::Scan))
    }

    pub fn refusal() -> Usage {
        Usage("--core pairs aligns a list of pairs, from --pairwise or --candidates; for every query against every target, use --core scan or filter".to_owned())
    }

    pub fn as_core(&self) -> &dyn Core {
        match self {
            Self::Scan(design) => design,
            Self::Filter(design) => design,
        }
    }

    pub fn timed(self) -> Arc<dyn Timed<SearchPlan>> {
        match self {
            Self::Scan(design) => Arc::new(design),
            Self::Filter(design) => Arc::new(design),
        }
    }

    /// The windows that share each traceback, and its columns. A wider window gives the same alignment, so they may
    /// share, while that costs at most twice what a traceback for each would. They come sorted by their last column.
    pub fn trace_jobs(&self, windows: &[Window], most_bytes: u64) -> Vec<(Range<usize>, Range<usize>)> {
        let on_array = if let Self::Scan(design) = self { Some(design.direction_sizer()) } else { None };
        let bytes = |columns: usize, rows: usize| {
            let (columns, rows) = (columns as u64, rows as u64 + 1);
            on_array.as_ref().map_or(columns * rows / 2, |bytes| bytes(columns, rows))
        };
        let (mut jobs, mut rows, mut apart) = (Vec::<(Range<usize>, Range<usize>)>::new(), 0, 0);
        for (index, Window { query, target }) in windows.iter().enumerate() {
            let alone = bytes(query.len(), target.len());
            (rows, apart) = (rows + target.len() + 1, apart + alone);
            if let Some((members, columns)) = jobs.last_mut() {
                let wider = columns.start.min(query.start)..columns.end.max(query.end);
                if bytes(wider.len(), rows) <= most_bytes.min(2 * apart) {
                    (members.end, *columns) = (index + 1, wider);
                    continue;
                }
            }
            (rows, apart) = (target.len() + 1, alone);
            jobs.push((index..index + 1, query.clone()));
        }
        jobs
    }
}

impl SwDesign {
    pub fn scan(design: ScanDesign) -> Self {
        let ScanDesign { scoring, mode, score_only, .. } = design.clone();
        Self { core: SwCore::Scan(design), scoring, mode, score_only }
    }

    pub fn filter(design: FilterDesign, scoring: Scoring) -> Self {
        Self { core: SwCore::Filter(design), scoring, mode: Mode::Local, score_only: false }
    }
}
