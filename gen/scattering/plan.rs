//! The design, the grid and every pass of a job, known before any pair is computed.

use std::ops::Range;

use anyhow::Result;

use super::grid::{Extent, Grid, GridOptions, Purpose};
use super::sample::Point;
use super::sizing::DesignChoice;
use super::weights::{self, Band, Scale};
use crate::engines::pp::{PpDesign, TakeHistogram, Term, Terms};
use crate::engines::{Engine, EngineChoice, Observer};
use crate::kernels::pp::Particle;
use crate::kernels::pp::order::arrange;
use crate::support::units::{figure, rounded};

/// Particles that share a form factor: indices of points, and their weights.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub members: Vec<usize>,
    pub weights: Vec<f64>,
}

/// What one of the plan's sets of particles stands for: a band of a group's weights.
#[derive(Debug, Clone)]
pub struct Set {
    pub scale: Scale,
    pub group: usize,
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub design: PpDesign,
    /// The design was sized from the input, not fixed beforehand.
    pub is_sized: bool,
    pub grid: Grid,
    pub terms: Terms,
    /// In the order of `terms.sets`.
    pub sets: Vec<Set>,
}

impl Plan {
    pub fn new(
        points: &[Point],
        groups: &[Group],
        purpose: Purpose,
        options: GridOptions,
        on: &DesignChoice,
    ) -> Result<Plan> {
        let (room, weight_bits) = on.room(purpose)?;
        let extent = Extent::of(points);
        let grid = Grid::choose(options, purpose, &extent, points.len(), &room)?;
        let mut terms = Terms { sets: Vec::new(), bin_shift: grid.bin_shift, bins: grid.bins, moments: room.moments };
        let mut sets = Vec::new();
        for (group, Group { members, weights }) in groups.iter().enumerate() {
            for Band { members: band, scale } in weights::bands(weights, weight_bits)? {
                let particle = |at: usize| {
                    let steps =
                        |axis: usize| ((points[members[at]][axis] - extent.corner[axis]) / grid.step).round() as u32;
                    Particle { x: steps(0), y: steps(1), z: steps(2), weight: scale.apply(weights[at]) }
                };
                let mut particles: Vec<Particle> = band.into_iter().map(particle).collect();
                arrange(&mut particles);
                terms.sets.push(particles);
                sets.push(Set { scale, group });
            }
        }
        Ok(Plan { design: on.design(&terms)?, is_sized: matches!(on, DesignChoice::Open { .. }), grid, terms, sets })
    }

    /// What a term's sums are too large by.
    pub fn factor(&self, term: Term) -> f64 {
        self.sets[term.first].scale.factor * self.sets[term.second].scale.factor
    }

    pub fn windows(&self) -> u32 {
        self.design.windows(self.grid.bins)
    }

    /// Says how far the weights were changed, if any was.
    pub fn rounding(&self) -> Option<String> {
        let rounded_sets = self.sets.iter().map(|set| set.scale).filter(|scale| scale.error > 0.0);
        let worst = rounded_sets.max_by(|one, other| one.error.total_cmp(&other.error))?;
        let (factor, percent) = (rounded(worst.factor, 6), figure(100.0 * worst.error));
        Some(format!(
            "weights were scaled by factors such as {factor} and rounded, each by at most {percent}%; the results are in the file's units"
        ))
    }

    /// Gives `take` each term's histogram of a stretch of all the pairs.
    pub fn run(
        &self,
        engine: &mut Engine,
        pairs: Range<u64>,
        observer: &dyn Observer,
        take: TakeHistogram,
    ) -> Result<()> {
        let pieces = &self.terms.pieces_of(pairs);
        // Only a simulation is slow enough to be worth counting first.
        let is_simulated = matches!(engine.choice(), EngineChoice::Sim(_));
        let launches = if is_simulated { self.design.launches(&self.terms, u64::MAX)?(pieces)? } else { Vec::new() };
        let cycles = launches.iter().flat_map(|it| it.steps.iter().map(|step| it.repeats as f64 * step.cycles as f64));
        observer.planned(self.design.core(), self.is_sized, cycles.sum());
        self.rounding().inspect(|note| observer.note(note));
        engine.for_pp(&self.design, &self.terms, observer)?.histograms(pieces, observer, take)
    }
}
