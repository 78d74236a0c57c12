//! The tiled core as an engine, and the same batches as `estimate` counts them.

mod planner;

use std::sync::Arc;

use anyhow::Result;
pub use planner::Planner;

use self::planner::Part;
use super::PpEngine;
use super::gather::{Gatherer, TakeHistogram};
use super::terms::{Piece, Terms};
use crate::contract::cost::Launch;
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::engines::Observer;
use crate::kernels::pp::tiled::TiledDesign;
use crate::kernels::pp::tiled::cost::search;
use crate::kernels::pp::tiled::plan::{Digits, Space, bins_with_room};
use crate::runtime::Device;
use crate::support::errors::require;
use crate::support::shard::Shard;

/// A tiled lane takes about a quarter of the chip that one of `rows` does, so it wins while it is this busy.
const LEAST_BUSY: f64 = 1.0 / 3.0;
/// The lanes of an array on a full chip, at the least.
const USUAL_LEAF: f64 = 128.0;
/// The radius of the sphere around a k-d tree's box, over that of a ball of as many particles, at the most.
const LOOSENESS: f64 = 1.8;

pub struct TiledEngine<'a> {
    pub planner: Arc<Planner<'a>>,
    pub device: &'a mut Device,
}

/// What turns one batch's counts into sums of its piece.
struct Sent<'a> {
    piece: &'a Piece,
    weight: i128,
    /// To be taken from the first bin.
    surplus: i128,
    bin_count: u32,
    pairs: u64,
}

impl PpEngine for TiledEngine<'_> {
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let (parts, Space { design, merge, .. }) = (self.planner.parts(pieces), &*self.planner.space);
        let mut gatherer = Gatherer::of_sums(self.planner.terms, pieces, take);
        observer.expect(parts.iter().map(Part::pairs).sum());
        let jobs = parts.iter().flat_map(|part| {
            // Taken out with the part's first batch.
            let mut surplus = part.surplus();
            let batches = part.meetings().flat_map(|it| std::iter::repeat(i128::from(it.weight)).zip(it.batches()));
            batches.map(move |(weight, batch)| {
                let (surplus, bin_count, pairs) = (std::mem::take(&mut surplus), batch.bin_count, batch.pairs);
                Ok((Sent { piece: part.piece, weight, surplus, bin_count, pairs }, batch.job(design)))
            })
        });
        let progress = &|pairs| observer.advance(pairs);
        self.device.run_all(jobs, progress, |Sent { piece, weight, surplus, bin_count, pairs }, outcome| {
            let counts = design.counts(&outcome, bin_count)?;
            let inside: u64 = counts.iter().sum();
            require!(inside == pairs, "the bins hold {inside} pairs, but there are {pairs}");
            let joined = counts.chunks(1 << merge).map(|finer| weight * i128::from(finer.iter().sum::<u64>()));
            let mut sums: Vec<i128> = joined.collect();
            sums[0] -= surplus;
            gatherer.add_sums(piece, sums)
        })?;
        gatherer.finish()
    }
}

impl Timed<Terms> for TiledDesign {
    fn launches(&self, terms: &Terms, _: u64) -> Result<Vec<Launch>> {
        let mut launches = Planner::new(self, terms)?.launches(&terms.pieces(Shard::WHOLE));
        // A pair is useful once, however many digits its weights have.
        launches.iter_mut().take(1).for_each(|first| first.updates = terms.pairs());
        Ok(launches)
    }

    fn alternatives(&self, _: &Terms, fits: Fits) -> TimedDesigns<Terms> {
        timed(search::alternatives(self, fits))
    }
}

/// Whether a chip of this core would be quicker than one of `rows`, from the weights and the size alone: counting a plan takes longer.
pub fn pays(design: &TiledDesign, terms: &Terms) -> bool {
    let particles = terms.particle_count();
    let digits = terms.sets.iter().map(|set| Digits::choose(design, set, particles));
    let (classes, members) = digits.fold((0, 0), |all, it| (all.0 + it.classes as u64, all.1 + it.members));
    // For each class that passes a leaf, all the bins are drained once.
    let turns = members as f64 * (members + classes * u64::from(terms.bins)) as f64;
    let leaf_radius = LOOSENESS * f64::from(terms.bins) / 2.0 * (USUAL_LEAF * classes as f64 / members as f64).cbrt();
    let do_leaves_fit = bins_with_room(terms.bins) <= design.window || leaf_radius <= f64::from(design.widest_leaf());
    do_leaves_fit && (particles as f64).powi(2) >= LEAST_BUSY * turns
}
