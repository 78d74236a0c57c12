//! The design, the grid and every pass of a job, known before any pair is computed.

use anyhow::Result;

use super::grid::{Extent, Grid, GridOptions, GridRoom, Purpose};
use super::sample::Point;
use super::weights::{self, Band, Scale};
use crate::engines::pp::{TakeHistogram, Term, Terms, arrange, rows};
use crate::engines::{Engine, Observer};
use crate::kernels::pp::rows::{RowsDesign, RowsOptions};
use crate::kernels::pp::{self, Particle};
use crate::support::shard::Shard;
use crate::support::units::{figure, rounded};

/// Lanes times bins that fill about half the block RAM of the smallest board. Moments take a quarter as many.
const LANE_BINS: u32 = 16 * 32768;

/// What is known of the design beforehand.
#[derive(Debug, Clone)]
pub enum DesignChoice {
    Fixed(RowsDesign),
    /// What the flags leave open is sized from the input.
    Open(RowsOptions),
}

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
    pub design: RowsDesign,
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
        let (room, weight_bits) = match on {
            DesignChoice::Fixed(design) => {
                (GridRoom { coord_bits: Some(design.coord_bits), moments: design.moments }, Some(design.weight_bits))
            }
            DesignChoice::Open(given) => {
                RowsDesign::new(given)?;
                let moments = given.moments || purpose.wants_moments();
                (GridRoom { coord_bits: given.coord_bits, moments }, given.weight_bits)
            }
        };
        let extent = Extent::of(points);
        let grid = Grid::choose(options, purpose, &extent, points.len(), &room)?;
        let mut terms = Terms { sets: Vec::new(), bin_shift: grid.bin_shift, bins: grid.bins, moments: room.moments };
        let (mut sets, mut needed_bits) = (Vec::new(), 0);
        for (group, Group { members, weights }) in groups.iter().enumerate() {
            for Band { members: band, scale } in weights::bands(weights, weight_bits)? {
                let particle = |at: usize| {
                    let steps =
                        |axis: usize| ((points[members[at]][axis] - extent.corner[axis]) / grid.step).round() as u32;
                    Particle { x: steps(0), y: steps(1), z: steps(2), weight: scale.apply(weights[at]) }
                };
                let mut particles: Vec<Particle> = band.into_iter().map(particle).collect();
                arrange(&mut particles);
                needed_bits =
                    particles.iter().map(|particle| weights::bits_for(particle.weight)).fold(needed_bits, u32::max);
                terms.sets.push(particles);
                sets.push(Set { scale, group });
            }
        }
        let design = match on {
            DesignChoice::Fixed(design) => design.clone(),
            DesignChoice::Open(given) => size(given, room.moments, grid.bins, extent.bits(grid.step), needed_bits)?,
        };
        Ok(Plan { design, is_sized: matches!(on, DesignChoice::Open(_)), grid, terms, sets })
    }

    /// What a term's sums are too large by.
    pub fn factor(&self, term: Term) -> f64 {
        self.sets[term.first].scale.factor * self.sets[term.second].scale.factor
    }

    pub fn windows(&self) -> u32 {
        self.grid.bins.div_ceil(self.design.bins)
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

    /// Gives `take` each term's histogram of the pairs that fall to `shard`.
    pub fn run(&self, engine: &mut Engine, shard: Shard, observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let pieces = &self.terms.pieces(shard);
        let launches = rows::launches(&self.design, &self.terms, pieces, u64::MAX)?;
        let cycles = launches.iter().flat_map(|it| it.steps.iter().map(|step| it.repeats as f64 * step.cycles as f64));
        observer.planned(&self.design, self.is_sized, cycles.sum());
        self.rounding().inspect(|note| observer.note(note));
        engine.for_pp(&self.design, &self.terms, observer)?.histograms(pieces, observer, take)
    }
}

/// Widths never go below the default design's, so that most inputs share a design, and its simulator or bitstream.
fn size(given: &RowsOptions, moments: bool, bins: u32, coord_bits: u32, weight_bits: u32) -> Result<RowsDesign> {
    let default = RowsDesign::new(given)?;
    let affordable = LANE_BINS / default.lanes.next_power_of_two() / if moments { 4 } else { 1 };
    let most_bins = affordable.clamp(default.bins, *pp::BINS.end());
    RowsDesign::new(&RowsOptions {
        bins: given.bins.or(Some(bins.next_power_of_two().max(512).min(most_bins))),
        coord_bits: Some(default.coord_bits.max(coord_bits)),
        weight_bits: Some(default.weight_bits.max(weight_bits)),
        moments,
        ..given.clone()
    })
}
