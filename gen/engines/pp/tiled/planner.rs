//! Sorts the pieces' particles into the classes that the tiled core meets, and keeps those that will be met again.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;

use crate::contract::cost::Launch;
use crate::engines::pp::terms::{Piece, Terms};
use crate::kernels::pp::tiled::TiledDesign;
use crate::kernels::pp::tiled::cost::work::{self, Effort};
use crate::kernels::pp::tiled::plan::{Classes, Meeting, Reach, Space};
use crate::kernels::pp::{Particle, Sets};

/// What counting a whole job's cycles may take: about a second.
const EFFORT: Effort = Effort { commands: 64e6, probed: 16e6 };
/// A piece's partners are the start of a set. That is cut into stretches of this length, which later pieces meet again.
const STRETCH: usize = 1 << 18;

/// The terms on one design. All the devices of a job share it.
pub struct Planner<'a> {
    pub terms: &'a Terms,
    pub space: Arc<Space>,
    /// The classes of whole sets and of full stretches, by their particles' address and length.
    known: Mutex<HashMap<(usize, usize), Arc<Classes>>>,
}

/// Some of a piece's pairs: those between two sets, or else within the first.
pub struct Part<'a> {
    pub piece: &'a Piece,
    first: Arc<Classes>,
    second: Option<Arc<Classes>>,
}

impl Part<'_> {
    pub fn meetings(&self) -> impl Iterator<Item = Meeting<'_>> {
        self.first.meetings(self.second.as_deref())
    }

    /// Those that the core counts, where a particle may be in several classes.
    pub fn pairs(&self) -> u64 {
        self.first.pairs(self.second.as_deref())
    }

    /// What particles that meet themselves in another class add to the first bin.
    pub fn surplus(&self) -> i128 {
        if self.second.is_none() { self.first.self_product } else { 0 }
    }
}

impl<'a> Planner<'a> {
    pub fn new(design: &TiledDesign, terms: &'a Terms) -> Result<Self> {
        let space = Arc::new(Space::new(design, &Reach::of(&terms.sets, terms.bin_shift))?);
        Ok(Self { terms, space, known: Mutex::default() })
    }

    pub fn launches(&self, pieces: &[Piece]) -> Vec<Launch> {
        let parts = self.parts(pieces);
        let share = self.terms.pairs_in(pieces) as f64 / self.terms.pairs().max(1) as f64;
        let effort = Effort { commands: share * EFFORT.commands, probed: share * EFFORT.probed };
        work::launches(parts.iter().flat_map(Part::meetings).collect(), effort)
    }

    pub fn parts<'p>(&self, pieces: &'p [Piece]) -> Vec<Part<'p>> {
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

    /// The start of a set is cut into stretches. Any other particles stay together.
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
        let pairs = |parts: &[Part]| parts.iter().map(Part::pairs).collect::<Vec<_>>();
        let stretch = STRETCH as u64;
        assert_eq!(pairs(&early), [200 * 199 / 2, 200 * stretch, 200 * stretch, 200 * 100]);
        assert_eq!(pairs(&late), [600 * 599 / 2, 600 * stretch, 600 * stretch, 600 * 300]);
        let partners = |parts: &[Part], index: usize| parts[index].second.as_ref().map(Arc::as_ptr);
        assert_eq!([1, 2, 3].map(|index| partners(&early, index) == partners(&late, index)), [true, true, false]);
        assert_ne!(partners(&early, 1), partners(&early, 2));
    }
}
