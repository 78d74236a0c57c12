//! One job on several like cards. The runtime's own dealer cuts the pieces, and each is predicted as a job.

use std::ops::Range;

use anyhow::Result;

use super::prediction::{Prediction, overlapped_seconds};
use super::timing::Ports;
use crate::boards::Target;
use crate::contract::cost::Launch;
use crate::contract::{Core, Timed};
use crate::engines::pp::{PpDesign, Terms};
use crate::engines::sw::design::SwCore;
use crate::engines::sw::listed::ListDesign;
use crate::engines::sw::listed::plan::ListPlan;
use crate::engines::sw::plan::SearchPlan;
use crate::engines::sw::shared::shares_queries;
use crate::kernels::pp::PpSize;
use crate::kernels::pp::rows::cost::work::launch;
use crate::kernels::sw::SwSize;
use crate::kernels::sw::filter::cost::work::EvenJob;
use crate::kernels::sw::pairs::PairsDesign;
use crate::runtime;
use crate::runtime::pool::{Divisible, Row, rehearse};
use crate::support::shard::{Shard, first_reaching};

/// So many cards with one design. Each has a PCIe link of its own.
pub struct Cards<'a> {
    pub count: usize,
    pub design: &'a dyn Core,
    pub target: &'a Target,
}

/// A job that several cards can share.
pub trait Shared {
    /// The kernel, PCIe and the launches, until the last card is done.
    fn seconds_on(&self, cards: &Cards) -> Result<f64>;
}

impl Prediction {
    /// How long so many cards take for the work that this predicts for one.
    pub fn seconds_on(&self, count: usize, work: &impl Shared, target: &Target) -> Result<f64> {
        if count == 1 {
            Ok(self.total_seconds)
        } else {
            work.seconds_on(&Cards { count, design: &*self.design, target })
        }
    }
}

impl Cards<'_> {
    /// What one job's buffers may take of a DRAM channel.
    fn job_bytes(&self) -> u64 {
        runtime::job_bytes(&self.design.interface(), self.target.board.memory.channel_bytes())
    }

    /// The seconds for launches that any card can take, and so are shared evenly.
    fn evenly(&self, launches: &[Launch]) -> f64 {
        self.seconds(launches) / self.count as f64
    }

    /// The time on one card.
    fn seconds(&self, launches: &[Launch]) -> f64 {
        let timing = Ports::new(&self.design.interface(), &self.target.board.memory, self.target.clock).time(launches);
        overlapped_seconds(launches, &timing, self.target)
    }
}

impl Shared for Terms {
    fn seconds_on(&self, cards: &Cards) -> Result<f64> {
        let design = PpDesign::of(cards.design)?;
        let launches = design.launches(self, cards.job_bytes())?;
        rehearse(self, self.pieces(Shard::WHOLE), cards.count, |_, piece| {
            Ok(cards.seconds(&launches(std::slice::from_ref(piece))?))
        })
    }
}

impl Shared for PpSize {
    fn seconds_on(&self, cards: &Cards) -> Result<f64> {
        let design = PpDesign::of(cards.design)?;
        let triangle = Counted(|rows: u64| rows * rows.saturating_sub(1) / 2);
        let all = 0..self.count()?.into();
        let design = &match design {
            PpDesign::Rows(design) => design,
            // A piece of the ball is taken to be as quick, pair for pair, as all of it.
            PpDesign::Tiled(design) => {
                let each =
                    cards.seconds(&design.launches(self, cards.job_bytes())?) / triangle.cost(&all).max(1) as f64;
                return rehearse(&triangle, vec![all], cards.count, |_, piece| Ok(each * triangle.cost(piece) as f64));
            }
        };
        rehearse(&triangle, vec![all], cards.count, |_, &Range { start, end }| {
            let rows = end - start;
            let passes = [launch(design, rows, None), launch(design, rows.min(start), Some(rows.max(start)))];
            Ok(cards.seconds(&passes.into_iter().filter(|pass| pass.updates > 0).collect::<Vec<_>>()))
        })
    }
}

impl Shared for SwSize {
    fn seconds_on(&self, cards: &Cards) -> Result<f64> {
        if let Ok(design) = cards.design.concrete::<PairsDesign>() {
            return Ok(cards.evenly(&design.launches(self, cards.job_bytes())?));
        }
        let (core, job_bytes) = (SwCore::of(cards.design)?, cards.job_bytes());
        let (design, round): (&dyn Timed<Self>, _) = match &core {
            SwCore::Scan(design) => (design, design.arrays.into()),
            SwCore::Filter(design) => (design, EvenJob::new(design, self)?.in_chain),
        };
        let cells: u64 = design.launches(self, job_bytes)?.iter().map(|launch| launch.updates).sum();
        let (queries, targets) = (self.queries.unwrap_or(1), self.targets.unwrap_or(1));
        let by_queries = shares_queries(queries.div_ceil(round) as usize, targets as usize, cards.count);
        let (all, step) = if by_queries { (queries, round) } else { (targets, 1) };
        let before = |steps: u64| all.min(steps * step);
        let mut has_targets = vec![false; cards.count];
        let row = Counted(|steps| before(steps) * (cells / all));
        let whole = 0..all.div_ceil(step);
        rehearse(&row, vec![whole], cards.count, |card, piece| {
            let some = Some(before(piece.end) - before(piece.start));
            let part = if by_queries { SwSize { queries: some, ..*self } } else { SwSize { targets: some, ..*self } };
            let mut launches = design.launches(&part, job_bytes)?;
            if std::mem::replace(&mut has_targets[card], by_queries) {
                // They are there from its first piece, and the queries are next to nothing.
                launches.iter_mut().for_each(|launch| (launch.upload_bytes, launch.resident_bytes) = (0, 0));
            }
            Ok(cards.seconds(&launches))
        })
    }
}

impl Shared for SearchPlan {
    fn seconds_on(&self, cards: &Cards) -> Result<f64> {
        let core = SwCore::of(cards.design)?;
        let groups = self.passes(&core, cards.count)?;
        let stripes = |longest| if let SwCore::Scan(design) = &core { design.stripes(longest) } else { 1 };
        let rows: Vec<_> =
            groups.iter().map(|group| Row::new(group.iter().map(|pass| stripes(pass.longest)))).collect();
        let all: u64 = rows.iter().map(|row| row.cost(&row.whole())).sum();
        let each = cards.seconds(&self.scans(&core, &groups, cards.job_bytes())) / all.max(1) as f64;
        // A query's tracebacks are seldom enough to share.
        let mut seconds =
            if let SwCore::Scan(design) = &core { cards.seconds(&self.tracebacks(design).0) } else { 0.0 };
        for (group, row) in groups.iter().zip(&rows) {
            let by_queries = match core {
                SwCore::Scan(_) => shares_queries(group.len(), self.targets().count as usize, cards.count),
                SwCore::Filter(_) => group.len() >= cards.count,
            };
            seconds += match by_queries {
                true => rehearse(row, vec![row.whole()], cards.count, |_, piece| Ok(each * row.cost(piece) as f64))?,
                false => each * row.cost(&row.whole()) as f64 / (cards.count as u64).min(self.targets().count) as f64,
            };
        }
        Ok(core.timed().host_work(self)?.unwrap_or_default().beside(seconds))
    }
}

impl Shared for ListPlan {
    fn seconds_on(&self, cards: &Cards) -> Result<f64> {
        let design = ListDesign::of(cards.design)?;
        // `scan` takes one pair at a time, on one card.
        let cards = Cards { count: if let ListDesign::Scan(_) = design { 1 } else { cards.count }, ..*cards };
        let design = design.timed();
        Ok(design.host_work(self)?.unwrap_or_default().beside(cards.evenly(&design.launches(self, cards.job_bytes())?)))
    }
}

/// Things in a row that are too many to list. The function gives the cost of the first so many.
struct Counted<F>(F);

impl<F: Fn(u64) -> u64> Divisible for Counted<F> {
    type Piece = Range<u64>;

    fn cost(&self, piece: &Range<u64>) -> u64 {
        self.0(piece.end) - self.0(piece.start)
    }

    fn split(&self, Range { start, end }: Range<u64>, cost: u64) -> [Range<u64>; 2] {
        let cut = first_reaching(start..end, |cut| self.cost(&(start..cut)) >= cost);
        [start..cut, cut..end]
    }
}
