//! The tiled core as an engine, and the same batches as `estimate` counts them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use super::PpEngine;
use super::gather::{Gatherer, TakeHistogram};
use super::terms::{Piece, Terms};
use crate::contract::cost::Launch;
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::engines::Observer;
use crate::kernels::pp::tiled::TiledDesign;
use crate::kernels::pp::tiled::cost::search;
use crate::kernels::pp::tiled::cost::work::{self, Effort};
use crate::kernels::pp::tiled::plan::{Classes, Digits, Meeting, Reach, Space, bins_with_room};
use crate::kernels::pp::{Particle, Sets};
use crate::runtime::Device;
use crate::support::errors::require;
use crate::support::shard::Shard;

/// A tiled lane takes about a quarter of the chip that one of `rows` does, so it wins while it is this busy.
const LEAST_BUSY: f64 = 1.0 / 3.0;
/// The lanes of an array on a full chip, at the least.
const USUAL_LEAF: f64 = 128.0;
/// The radius of the sphere around a k-d tree's box, over that of a ball of as many particles, at the most.
const LOOSENESS: f64 = 1.8;
/// For a whole job: about a second.
const EFFORT: Effort = Effort { commands: 64e6, probed: 16e6 };
/// A piece's partners are the start of a set. That is cut into stretches of this length, which later pieces meet again.
const STRETCH: usize = 1 << 18;

/// The terms on one design. All the devices of a job share it.
pub struct Planner<'a> {
    terms: &'a Terms,
    space: Arc<Space>,
    /// Those of whole sets and stretches, by address and length.
    known: Mutex<HashMap<(usize, usize), Arc<Classes>>>,
}

/// Some of a piece's pairs: those between two sets, or else within the first.
struct Part<'a> {
    piece: &'a Piece,
    first: Arc<Classes>,
    second: Option<Arc<Classes>>,
}

impl Part<'_> {
    fn meetings(&self) -> impl Iterator<Item = Meeting<'_>> {
        self.first.meetings(self.second.as_deref())
    }
}

impl<'a> Planner<'a> {
    pub fn new(design: &TiledDesign, terms: &'a Terms) -> Result<Self> {
        let space = Arc::new(Space::new(design, &Reach::of(&terms.sets, terms.bin_shift))?);
        Ok(Self { terms, space, known: Mutex::default() })
    }

    pub fn launches(&self, pieces: &[Piece]) -> Vec<Launch> {
        let parts = self.parts(pieces);
        let share = self.terms.pairs_through(pieces, self.terms.bins) as f64 / self.terms.pairs().max(1) as f64;
        let effort = Effort { commands: share * EFFORT.commands, probed: share * EFFORT.probed };
        work::launches(parts.iter().flat_map(Part::meetings).collect(), effort)
    }

    fn parts<'p>(&self, pieces: &'p [Piece]) -> Vec<Part<'p>> {
        let mut parts = Vec::new();
        for piece in pieces {
            for sets in self.terms.particles(piece).filter(|sets| sets.pairs() > 0) {
                match sets {
                    Sets::One(set) => parts.push(Part { piece, first: self.classes(set, false), second: None }),
                    Sets::Two(first, second) => {
                        let seconds = self.stretches(second);
                        for first in self.stretches(first) {
                            let part = |second: &Arc<Classes>| Part {
                                piece,
                                first: first.clone(),
                                second: Some(second.clone()),
                            };
                            parts.extend(seconds.iter().map(part));
                        }
                    }
                }
            }
        }
        parts
    }

    fn stretches(&self, particles: &[Particle]) -> Vec<Arc<Classes>> {
        if self.terms.sets.iter().any(|set| set.as_ptr() == particles.as_ptr() && set.len() > particles.len()) {
            particles.chunks(STRETCH).map(|stretch| self.classes(stretch, stretch.len() == STRETCH)).collect()
        } else {
            vec![self.classes(particles, false)]
        }
    }

    fn classes(&self, particles: &[Particle], is_stretch: bool) -> Arc<Classes> {
        let sort = || Arc::new(Classes::new(&self.space, particles, self.terms.particle_count()));
        if !is_stretch && !self.terms.sets.iter().any(|set| std::ptr::eq(&set[..], particles)) {
            return sort();
        }
        let mut known = self.known.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((particles.as_ptr().addr(), particles.len())).or_insert_with(sort).clone()
    }
}

pub struct TiledEngine<'a> {
    pub planner: Arc<Planner<'a>>,
    pub device: &'a mut Device,
}

impl PpEngine for TiledEngine<'_> {
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let (parts, Space { design, merge, .. }) = (self.planner.parts(pieces), &*self.planner.space);
        let mut gatherer = Gatherer::of_sums(self.planner.terms, pieces, take);
        observer.expect(parts.iter().map(|part| part.first.pairs(part.second.as_deref())).sum());
        let jobs = parts.iter().flat_map(|part| {
            // Taken out with the part's first batch.
            let mut self_product = Some(part.first.self_product).filter(|_| part.second.is_none());
            let batches = part.meetings().flat_map(|it| std::iter::repeat(i128::from(it.weight)).zip(it.batches()));
            batches.map(move |(weight, batch)| {
                let surplus = self_product.take().unwrap_or(0);
                Ok(((part.piece, weight, surplus, batch.bin_count, batch.pairs), batch.job(design)))
            })
        });
        let progress = &|pairs| observer.advance(pairs);
        self.device.run_all(jobs, progress, |(piece, weight, surplus, bin_count, pairs), outcome| {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engines::pp::Term;
    use crate::kernels::pp::tiled::params::tests::design;

    #[test]
    fn later_pieces_meet_all_their_partners_and_share_the_stretches_that_are_full() {
        let set = (0..2 * STRETCH as u32 + 900).map(|index| Particle { x: index % 4000, y: 0, z: 0, weight: 1 });
        let terms = Terms { sets: vec![set.collect()], bin_shift: 4, bins: 256, moments: false };
        let planner = Planner::new(&design(""), &terms).unwrap();
        let piece = |rows| [Piece { term: Term { first: 0, second: 0 }, rows }];
        let pieces = [piece(2 * STRETCH + 100..2 * STRETCH + 300), piece(2 * STRETCH + 300..2 * STRETCH + 900)];
        let [early, late] = pieces.each_ref().map(|pieces| planner.parts(pieces));
        let pairs = |parts: &[Part]| parts.iter().map(|it| it.first.pairs(it.second.as_deref())).collect::<Vec<_>>();
        let stretch = STRETCH as u64;
        assert_eq!(pairs(&early), [200 * 199 / 2, 200 * stretch, 200 * stretch, 200 * 100]);
        assert_eq!(pairs(&late), [600 * 599 / 2, 600 * stretch, 600 * stretch, 600 * 300]);
        let partners = |parts: &[Part], index: usize| parts[index].second.as_ref().map(Arc::as_ptr);
        assert_eq!([1, 2, 3].map(|index| partners(&early, index) == partners(&late, index)), [true, true, false]);
        assert_ne!(partners(&early, 1), partners(&early, 2));
    }
}
