//! Searches a kernel's designs for the fastest that fit.

use anyhow::{Context, Result};

use super::fit::Room;
use super::{Method, Prediction};
use crate::boards::{Board, Clock};
use crate::cost::{Area, Cost, Launch};

/// Designs this close in speed count as equals, and the smallest of them wins.
const SAME_SPEED: f64 = 1.005;
/// A slower design is worth listing when it is at most this much of the one before.
const WORTH_LISTING: f64 = 0.8;
/// A change is worth suggesting from this speed-up.
const WORTH_CHANGING: f64 = 1.05;

/// For each place in the list, designs are replayed until one is this close to its formula, or so many have been.
const CONFIRMED: f64 = 1.002;
const SHORTLIST: usize = 6;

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
        self.predict_by(design, Method::Replay)
    }

    fn predict_by(&self, design: K, method: Method) -> Result<Prediction<K>> {
        let launches = (self.launches)(&design)?;
        Prediction::new(design, &launches, self.board, self.clock, method)
    }

    /// The fastest candidate that fits, then ever slower and smaller ones.
    pub fn best(&self, candidates: Vec<K>, most: usize) -> Result<Vec<Prediction<K>>> {
        let (fitting, oversize): (Vec<K>, Vec<K>) = candidates.into_iter().partition(|design| self.room.holds(design));
        if fitting.is_empty() {
            let nearest = smallest(oversize.iter(), |design| self.size(&super::area(*design)));
            self.room.check(nearest.context("no design has those flags")?)?;
        }
        let screened = fitting.into_iter().map(|design| self.predict_by(design, Method::Formula));
        let (mut screened, mut replayed, mut best) = (screened.collect::<Result<Vec<_>>>()?, Vec::new(), Vec::new());
        while best.len() < most {
            self.replay_shortlist(&mut screened, &mut replayed)?;
            let Some(chosen) = self.take_winner(&mut replayed, f64::INFINITY) else { break };
            for left in [&mut screened, &mut replayed] {
                left.retain(|other| self.size(&other.area) <= self.size(&chosen.area) * WORTH_LISTING);
            }
            best.push(chosen);
        }
        best.sort_by_key(|prediction| prediction.timing.cycles());
        Ok(best)
    }

    /// Replays the screened designs that may beat those already replayed.
    fn replay_shortlist(&self, screened: &mut Vec<Prediction<K>>, replayed: &mut Vec<Prediction<K>>) -> Result<()> {
        for _ in 0..SHORTLIST {
            let Some(hopeful) = self.take_winner(screened, fastest(replayed) * SAME_SPEED) else { break };
            let (hoped, found) = (hopeful.seconds(), self.predict(hopeful.design)?);
            let is_confirmed = found.seconds() <= hoped * CONFIRMED;
            replayed.push(found);
            if is_confirmed {
                break;
            }
        }
        Ok(())
    }

    /// The smallest of the fastest, if it takes no more than these seconds. One whose passes fit the DRAM goes first.
    fn take_winner(&self, among: &mut Vec<Prediction<K>>, seconds: f64) -> Option<Prediction<K>> {
        let limit = seconds.min(fastest(among) * SAME_SPEED);
        let equals = || (0..among.len()).filter(|&index| among[index].seconds() <= limit);
        let size = |&index: &usize| self.size(&among[index].area);
        let whole = smallest(equals().filter(|&index| among[index].fits_dram()), size);
        whole.or_else(|| smallest(equals(), size)).map(|index| among.swap_remove(index))
    }

    /// The designs one change from `present` that fit and are clearly faster, or as fast and no longer outgrow the DRAM.
    /// The fastest comes first.
    pub fn improvements(&self, present: &Prediction<K>, size: &K::Size) -> Vec<Prediction<K>> {
        let fits = &|design: &K| self.room.holds(design);
        let fitting = present.design.alternatives(size, fits).into_iter().filter(fits);
        // A design that cannot do the job is no suggestion.
        let mut faster: Vec<_> = fitting.filter_map(|design| self.predict(design).ok()).collect();
        faster.retain(|other| match other.fits_dram() && !present.fits_dram() {
            true => other.seconds() <= present.seconds() * SAME_SPEED,
            false => other.seconds() * WORTH_CHANGING <= present.seconds(),
        });
        faster.sort_by_key(|other| other.timing.cycles());
        faster.dedup_by(|one, other| one.design == other.design);
        faster
    }

    /// The shares of every resource, added up.
    fn size(&self, area: &Area) -> f64 {
        self.room.demands(area.total()).iter().map(|demand| demand.share()).sum()
    }
}

fn fastest<K: Cost>(predictions: &[Prediction<K>]) -> f64 {
    predictions.iter().map(Prediction::seconds).fold(f64::INFINITY, f64::min)
}

fn smallest<T>(items: impl Iterator<Item = T>, size: impl Fn(&T) -> f64) -> Option<T> {
    items.map(|item| (size(&item), item)).min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, item)| item)
}
