//! Searches a kernel's designs for the fastest that fit.

use anyhow::{Context, Result};

use super::Prediction;
use super::fit::Room;
use crate::boards::{Board, Clock};
use crate::cost::{Area, Cost, Launch};

/// Designs this close in speed count as equals, and the smallest of them wins.
const SAME_SPEED: f64 = 1.005;
/// A slower design is worth listing when it is at most this much of the one before.
const WORTH_LISTING: f64 = 0.8;
/// A change is worth suggesting from this speed-up.
const WORTH_CHANGING: f64 = 1.05;

/// A job on a board, for which designs are compared.
pub struct Search<'a, K> {
    pub board: &'a Board,
    pub clock: Clock,
    pub room: Room,
    /// The job's runs on a design.
    pub launches: &'a dyn Fn(&K) -> Result<Vec<Launch>>,
}

impl<K: Cost> Search<'_, K> {
    pub fn predict(&self, design: K) -> Result<Prediction<K>> {
        let launches = (self.launches)(&design)?;
        Prediction::new(design, &launches, self.board, self.clock)
    }

    /// The fastest candidate that fits, then ever slower and smaller ones.
    pub fn best(&self, candidates: Vec<K>, most: usize) -> Result<Vec<Prediction<K>>> {
        let (fitting, oversize): (Vec<K>, Vec<K>) = candidates.into_iter().partition(|design| self.room.holds(design));
        if fitting.is_empty() {
            let nearest = smallest(oversize.iter(), |design| self.size(&super::area(*design)));
            self.room.check(nearest.context("no design has those flags")?)?;
        }
        let mut left = fitting.into_iter().map(|design| self.predict(design)).collect::<Result<Vec<_>>>()?;
        let mut best = Vec::new();
        while let Some(fastest) = left.iter().map(Prediction::seconds).reduce(f64::min).filter(|_| best.len() < most) {
            let equals = (0..left.len()).filter(|&index| left[index].seconds() <= fastest * SAME_SPEED);
            let Some(index) = smallest(equals, |&index| self.size(&left[index].area)) else { break };
            let chosen = left.swap_remove(index);
            left.retain(|other| self.size(&other.area) <= self.size(&chosen.area) * WORTH_LISTING);
            best.push(chosen);
        }
        Ok(best)
    }

    /// Those of the designs that fit and are clearly faster than `present`, fastest first.
    pub fn improvements(&self, present: &Prediction<K>, designs: Vec<K>) -> Vec<Prediction<K>> {
        let fitting = designs.into_iter().filter(|design| self.room.holds(design));
        // A design that cannot do the job is no suggestion.
        let mut faster: Vec<_> = fitting.filter_map(|design| self.predict(design).ok()).collect();
        faster.retain(|other| other.seconds() * WORTH_CHANGING <= present.seconds());
        faster.sort_by_key(|other| other.timing.cycles());
        faster.dedup_by(|one, other| one.design == other.design);
        faster
    }

    /// The shares of every resource, added up.
    fn size(&self, area: &Area) -> f64 {
        self.room.demands(area.total()).iter().map(|demand| demand.share()).sum()
    }
}

fn smallest<T>(items: impl Iterator<Item = T>, size: impl Fn(&T) -> f64) -> Option<T> {
    items.map(|item| (size(&item), item)).min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, item)| item)
}
