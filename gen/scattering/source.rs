//! Where a job's histograms come from.

use anyhow::Result;

use super::parts::PairParts;
use super::plan::Plan;
use crate::engines::pp::TakeHistogram;
use crate::engines::{Engine, Observer};
use crate::support::shard::Shard;

pub enum PairSource<'a> {
    Engine(&'a mut Engine),
    Parts(&'a PairParts),
}

impl<'a> PairSource<'a> {
    /// The parts if there are any, and otherwise the engine.
    pub fn new(parts: Option<&'a PairParts>, engine: &'a mut Engine) -> Self {
        parts.map_or(Self::Engine(engine), Self::Parts)
    }

    pub fn parts(&self) -> Option<&'a PairParts> {
        if let Self::Parts(parts) = self { Some(parts) } else { None }
    }

    /// Gives `take` each term's histogram of all its pairs.
    pub fn histograms(&mut self, plan: &Plan, observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        match self {
            Self::Engine(engine) => plan.run(engine, Shard::WHOLE, observer, take),
            Self::Parts(parts) => {
                plan.rounding().inspect(|note| observer.note(note));
                parts.histograms(plan, take)
            }
        }
    }
}
