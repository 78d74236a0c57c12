//! Ranks designs by their total time, among those that fit.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::demand::{Demand, Needs};
use super::fit::Room;
use super::prediction::Prediction;
use super::roofline::{DesignCeiling, Roofline};
use crate::boards::Target;
use crate::contract::cost::Resources;
use crate::contract::{Core, Fits, Timed, TimedDesigns};
use crate::support::units::counted;

/// Designs this close in speed count as equals, and the smallest of them wins.
const SAME_SPEED: f64 = 1.005;
/// A slower design is worth listing when it is at most this much of the one before.
const WORTH_LISTING: f64 = 0.8;
/// A change is worth suggesting from this speed-up.
const WORTH_CHANGING: f64 = 1.05;

/// A board, and the share of it that designs may take.
pub struct Explorer<'a> {
    pub target: &'a Target,
    pub room: Room,
}

impl Explorer<'_> {
    /// The fastest candidate that fits, then ever slower and smaller ones.
    pub fn best<Work: 'static>(
        &self,
        work: &Work,
        candidates: impl FnOnce(Fits) -> Result<TimedDesigns<Work>>,
        most: usize,
    ) -> Result<Vec<Prediction>> {
        let fits: Fits = &|design| self.room.holds(design);
        let (fitting, oversize): (Vec<_>, Vec<_>) = candidates(fits)?.into_iter().partition(|design| fits(&**design));
        if fitting.is_empty() {
            let nearest = smallest(oversize.into_iter(), |design| self.size(&Needs::of(&**design)));
            self.room.check(&*nearest.context("no design has those flags")?)?;
        }
        let predict = |design| Prediction::new(design, work, self.target);
        let (mut left, mut best) = (fitting.into_iter().map(predict).collect::<Result<Vec<_>>>()?, Vec::new());
        while let Some(chosen) = self.take_winner(&mut left).filter(|_| best.len() < most) {
            left.retain(|other| self.size(&other.needs) <= self.size(&chosen.needs) * WORTH_LISTING);
            best.push(chosen);
        }
        best.sort_by(|one, other| one.total_seconds.total_cmp(&other.total_seconds));
        Ok(best)
    }

    /// The smallest of the fastest. One whose passes fit the DRAM goes first.
    fn take_winner(&self, among: &mut Vec<Prediction>) -> Option<Prediction> {
        let limit = among.iter().map(|it| it.total_seconds).fold(f64::INFINITY, f64::min) * SAME_SPEED;
        let equals = || (0..among.len()).filter(|&index| among[index].total_seconds <= limit);
        let size = |&index: &usize| self.size(&among[index].needs);
        let whole = smallest(equals().filter(|&index| among[index].fits_dram()), size);
        whole.or_else(|| smallest(equals(), size)).map(|index| among.swap_remove(index))
    }

    /// This design's prediction. Then, the fastest first, those of the designs one change away that fit and are clearly
    /// faster, or as fast and no longer outgrow the DRAM.
    pub fn estimate<Work: 'static>(
        &self,
        work: &Work,
        design: Arc<dyn Timed<Work>>,
    ) -> Result<(Prediction, Vec<Prediction>)> {
        let present = Prediction::new(design.clone(), work, self.target)?;
        let fits = &|design: &dyn Core| self.room.holds(design);
        let fitting = design.alternatives(work, fits).into_iter().filter(|other| fits(&**other));
        // A design that cannot do the job is no suggestion.
        let mut faster: Vec<_> = fitting.filter_map(|other| Prediction::new(other, work, self.target).ok()).collect();
        faster.retain(|other| match other.fits_dram() && !present.fits_dram() {
            true => other.total_seconds <= present.total_seconds * SAME_SPEED,
            false => other.total_seconds * WORTH_CHANGING <= present.total_seconds,
        });
        faster.sort_by(|one, other| one.total_seconds.total_cmp(&other.total_seconds));
        faster.dedup_by_key(|other| other.design.flags());
        Ok((present, faster))
    }

    /// The shares of LUTs, FFs, block RAM and DSPs, added up.
    fn size(&self, needs: &Needs) -> f64 {
        self.room.demands(needs.whole)[..Resources::PLAIN].iter().map(Demand::share).sum()
    }
}

fn smallest<T>(items: impl Iterator<Item = T>, size: impl Fn(&T) -> f64) -> Option<T> {
    items.map(|item| (size(&item), item)).min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, item)| item)
}

/// Every design's point, a slope for each number of channels in use, and the first design's ceiling.
pub fn chart(best: &[Prediction]) -> Roofline {
    let mut roofs: Vec<_> = best.iter().map(|prediction| prediction.roof.clone()).collect();
    roofs.sort_by_key(|roof| roof.channels);
    roofs.dedup_by_key(|roof| roof.channels);
    let point = |(rank, prediction): (u32, &Prediction)| {
        let mut label = format!("#{rank}, {}", prediction.units());
        if roofs.len() > 1 {
            label += &format!(" on {}", counted(prediction.roof.channels as u64, "channel"));
        }
        prediction.point(label)
    };
    let points = (1..).zip(best).map(point).collect();
    let numbered = |ceiling: DesignCeiling| DesignCeiling { formula: format!("#1, {}", ceiling.formula), ..ceiling };
    let ceilings = best.iter().take(1).map(Prediction::ceiling).map(numbered).collect();
    Roofline { roofs, ceilings, points, is_sequence: false }
}
