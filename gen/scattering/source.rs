//! Where a job's histograms come from.

use anyhow::Result;

use super::parts::{Held, PairParts};
use super::plan::Plan;
use crate::engines::pp::TakeHistogram;
use crate::engines::{Engine, Observer};

pub enum PairSource<'a> {
    Engine(&'a mut Engine),
    Parts(Box<Held<'a>>),
}

impl<'a> PairSource<'a> {
    /// The parts if there are any, and otherwise the engine.
    pub fn new(parts: Option<&'a PairParts>, engine: &'a mut Engine) -> Result<Self> {
        parts.map_or(Ok(Self::Engine(engine)), |parts| Ok(Self::Parts(parts.held()?.into())))
    }

    /// The plans that follow are of this model, among all of the command's.
    pub fn select(&mut self, model: usize) -> Result<()> {
        if let Self::Parts(parts) = self { parts.select(model) } else { Ok(()) }
    }

    pub fn parts(&self) -> Option<&Held<'a>> {
        if let Self::Parts(parts) = self { Some(parts) } else { None }
    }

    /// Gives `take` each term's histogram of all its pairs.
    pub fn histograms(&mut self, plan: &Plan, observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        match self {
            Self::Engine(engine) => plan.run(engine, 0..plan.terms.pairs(), observer, take),
            Self::Parts(parts) => {
                plan.rounding().inspect(|note| observer.note(note));
                parts.histograms(plan, take)
            }
        }
    }
}
