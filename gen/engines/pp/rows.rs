//! The rows core as an engine, and the same passes as `estimate` counts them.

use anyhow::Result;

use super::PpEngine;
use super::gather::{Gatherer, TakeHistogram};
use super::terms::{Piece, Terms};
use crate::contract::cost::Launch;
use crate::contract::job::BufferKey;
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::engines::Observer;
use crate::kernels::pp::Histogram;
use crate::kernels::pp::rows::cost::{search, work};
use crate::kernels::pp::rows::{RowsDesign, RowsOptions, SETS};
use crate::runtime::Device;
use crate::support::shard::Shard;

pub struct RowsEngine<'a> {
    design: &'a RowsDesign,
    device: &'a mut Device,
    terms: &'a Terms,
    /// What the keys of its blocks share.
    whole: u64,
}

impl<'a> RowsEngine<'a> {
    pub fn new(design: &'a RowsDesign, device: &'a mut Device, terms: &'a Terms) -> Self {
        Self { design, device, terms, whole: BufferKey::new_whole() }
    }
}

impl PpEngine for RowsEngine<'_> {
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let Self { design, terms, whole, .. } = *self;
        let mut gatherer = Gatherer::new(terms, pieces, take);
        observer.expect(terms.pairs_through(pieces, design.bins));
        let block = design.block(self.device.memory_bytes())?;
        let jobs = terms.passes(pieces, block, design.bins).map(|(piece, pass)| {
            let mut job = pass.job(design)?;
            // While the terms are borrowed, a block's address and length stand for its particles.
            let keys = pass.sets.both().map(|block| BufferKey { whole, part: [block.as_ptr().addr(), block.len()] });
            job.lasting = SETS.map(str::to_owned).into_iter().zip(keys).collect();
            Ok(((piece, pass), job))
        });
        self.device.run_all(jobs, &|pairs| observer.advance(pairs), |(piece, pass), outcome| {
            gatherer.add(piece, &pass, &Histogram::read(design, &outcome)?)
        })?;
        gatherer.finish()
    }
}

/// What the core is asked for these pieces.
pub fn launches(design: &RowsDesign, terms: &Terms, pieces: &[Piece], channel_bytes: u64) -> Result<Vec<Launch>> {
    let passes = terms.passes(pieces, design.block(channel_bytes)?, design.bins);
    Ok(work::launches(design, passes.map(|(_, pass)| pass), channel_bytes))
}

impl Timed<Terms> for RowsDesign {
    fn launches(&self, terms: &Terms, channel_bytes: u64) -> Result<Vec<Launch>> {
        launches(self, terms, &terms.pieces(Shard::WHOLE), channel_bytes)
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
