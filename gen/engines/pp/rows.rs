//! The rows core as an engine, and the same passes as `estimate` counts them.

use anyhow::Result;

use super::PpEngine;
use super::gather::{Gatherer, TakeHistogram};
use super::terms::{Term, Terms};
use crate::contract::cost::Launch;
use crate::contract::job::BufferKey;
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::engines::Observer;
use crate::kernels::pp::rows::cost::{search, work};
use crate::kernels::pp::rows::{RowsDesign, RowsOptions, SETS};
use crate::kernels::pp::{Histogram, Pass};
use crate::runtime::Device;

pub struct RowsEngine<'a> {
    pub design: &'a RowsDesign,
    pub device: &'a mut Device,
}

fn passes<'a>(
    design: &RowsDesign,
    terms: &'a Terms,
    memory_bytes: u64,
) -> Result<impl Iterator<Item = (Term, Pass<'a>)> + use<'a>> {
    Ok(terms.passes(design.block(memory_bytes)?, design.bins))
}

impl PpEngine for RowsEngine<'_> {
    fn histograms(&mut self, terms: &Terms, observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let (design, whole, mut gatherer) = (self.design, BufferKey::new_whole(), Gatherer::new(terms, take));
        observer.expect(terms.pairs_through(design.bins));
        let jobs = passes(design, terms, self.device.memory_bytes())?.map(|(term, pass)| {
            let mut job = pass.job(design)?;
            // While the terms are borrowed, a block's address and length stand for its particles.
            let keys = pass.sets.both().map(|block| BufferKey { whole, part: [block.as_ptr().addr(), block.len()] });
            job.lasting = SETS.map(str::to_owned).into_iter().zip(keys).collect();
            Ok(((term, pass), job))
        });
        self.device.run_all(jobs, &|pairs| observer.advance(pairs), |(term, pass), outcome| {
            gatherer.add(term, &pass, &Histogram::read(design, &outcome)?)
        })?;
        gatherer.finish()
    }
}

impl Timed<Terms> for RowsDesign {
    fn launches(&self, terms: &Terms, channel_bytes: u64) -> Result<Vec<Launch>> {
        Ok(work::launches(self, passes(self, terms, channel_bytes)?.map(|(_, pass)| pass), channel_bytes))
    }

    fn alternatives(&self, _: &Terms, fits: Fits) -> TimedDesigns<Terms> {
        timed(search::alternatives(self, fits))
    }
}

/// `planned` with other lanes, bins and buses, where those were not given.
pub fn candidates(planned: &RowsDesign, given: &RowsOptions, terms: &Terms, fits: Fits) -> Result<TimedDesigns<Terms>> {
    let sets: Vec<u64> = terms.sets.iter().map(|set| set.len() as u64).collect();
    search::windowed_candidates(planned, given, &sets, terms.bins, fits).map(timed)
}
