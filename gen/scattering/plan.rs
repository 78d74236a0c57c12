//! The design, the grid and every pass of a job, known before any pair is computed.

use anyhow::Result;

use super::grid::{Extent, Grid, GridFlags, Purpose, Room};
use super::sample::Point;
use super::weights::{self, Band, Scale};
use crate::kernels::pp::{self, Design, Particle, Pass, Sets};

/// Lanes times bins that fill about half the block RAM of the smallest board. Moments take a quarter as many.
const LANE_BINS: u32 = 16 * 32768;

/// What is known of the design beforehand.
#[derive(Debug, Clone)]
pub enum Hardware {
    Fixed(Design),
    /// What the flags leave open is sized from the input.
    Open(pp::Flags),
}

impl Hardware {
    /// `fixed` is the design of `--design`, if there is one.
    pub fn new(fixed: Option<Design>, flags: &pp::Flags) -> Hardware {
        fixed.map_or_else(|| Hardware::Open(flags.clone()), Hardware::Fixed)
    }
}

/// Particles that share a form factor: indices of points, and their weights.
#[derive(Debug, Clone, Default)]
pub struct Group {
    pub members: Vec<usize>,
    pub weights: Vec<f64>,
}

/// One band of a group's weights, on the grid.
#[derive(Debug, Clone)]
pub struct Set {
    pub particles: Vec<Particle>,
    pub scale: Scale,
    pub group: usize,
}

/// One histogram: of a set with itself, or with an earlier one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Term {
    pub first: usize,
    pub second: usize,
}

#[derive(Debug, Clone)]
pub struct Plan {
    pub design: Design,
    /// The design was sized from the input, not fixed beforehand.
    pub is_sized: bool,
    pub grid: Grid,
    pub sets: Vec<Set>,
}

impl Plan {
    pub fn new(points: &[Point], groups: &[Group], purpose: Purpose, flags: GridFlags, on: &Hardware) -> Result<Plan> {
        let (room, weight_bits) = match on {
            Hardware::Fixed(design) => {
                (Room { coord_bits: Some(design.coord_bits), moments: design.moments }, Some(design.weight_bits))
            }
            Hardware::Open(given) => {
                Design::new(given)?;
                let moments = given.moments || purpose.wants_moments();
                (Room { coord_bits: given.coord_bits, moments }, given.weight_bits)
            }
        };
        let extent = Extent::of(points);
        let grid = Grid::choose(flags, purpose, &extent, points.len(), &room)?;
        let (mut sets, mut needed_bits) = (Vec::new(), 0);
        for (group, Group { members, weights }) in groups.iter().enumerate() {
            for Band { members: band, scale } in weights::bands(weights, weight_bits)? {
                let particle = |at: usize| {
                    let steps =
                        |axis: usize| ((points[members[at]][axis] - extent.corner[axis]) / grid.step).round() as u32;
                    Particle { x: steps(0), y: steps(1), z: steps(2), weight: scale.apply(weights[at]) }
                };
                let particles: Vec<Particle> = band.into_iter().map(particle).collect();
                needed_bits =
                    particles.iter().map(|particle| weights::bits_for(particle.weight)).fold(needed_bits, u32::max);
                sets.push(Set { particles, scale, group });
            }
        }
        let design = match on {
            Hardware::Fixed(design) => design.clone(),
            Hardware::Open(given) => size(given, room.moments, grid.bins, extent.bits(grid.step), needed_bits)?,
        };
        Ok(Plan { design, is_sized: matches!(on, Hardware::Open(_)), grid, sets })
    }

    pub fn terms(&self) -> impl Iterator<Item = Term> + use<> {
        (0..self.sets.len()).flat_map(|first| (0..=first).map(move |second| Term { first, second }))
    }

    /// The particles of a term, the shorter set first, as the lanes like it.
    pub fn particles(&self, term: Term) -> Sets<'_> {
        let [first, second] = [term.first, term.second].map(|set| &self.sets[set].particles[..]);
        if term.first == term.second { Sets::One(first) } else { shorter_first(first, second) }
    }

    /// What a term's sums are too large by.
    pub fn factor(&self, term: Term) -> f64 {
        self.sets[term.first].scale.factor * self.sets[term.second].scale.factor
    }

    /// Of all terms, each pair once however many windows it is sent through.
    pub fn pairs(&self) -> u64 {
        self.terms().map(|term| self.particles(term).pairs()).sum()
    }

    pub fn windows(&self) -> u32 {
        self.grid.bins.div_ceil(self.design.bins)
    }

    /// Every run of the kernel, in order, on a card with this much memory for a job.
    pub fn passes(&self, memory_bytes: u64) -> Result<impl Iterator<Item = Pass<'_>>> {
        let block = self.design.block(memory_bytes)?;
        Ok(self.terms().flat_map(move |term| self.passes_of(term, block, self.design.bins)))
    }

    /// Each pair of blocks that has a pair of particles, through each window of `window` bins.
    pub fn passes_of(&self, term: Term, block: usize, window: u32) -> impl Iterator<Item = Pass<'_>> {
        let [first, second] = [term.first, term.second].map(|set| self.sets[set].particles.chunks(block).enumerate());
        let one_set = term.first == term.second;
        let blocks = first.flat_map(move |(row, rows)| {
            let partners = second.clone().take(if one_set { row + 1 } else { usize::MAX });
            partners
                .map(move |(at, other)| if one_set && at == row { Sets::One(rows) } else { shorter_first(rows, other) })
        });
        let Grid { bin_shift, bins, .. } = self.grid;
        let windows =
            move |sets| (0..bins).step_by(window as usize).map(move |first_bin| Pass { sets, bin_shift, first_bin });
        blocks.filter(|sets| sets.pairs() > 0).flat_map(windows)
    }
}

fn shorter_first<'a>(a: &'a [Particle], b: &'a [Particle]) -> Sets<'a> {
    if a.len() <= b.len() { Sets::Two(a, b) } else { Sets::Two(b, a) }
}

/// Widths never go below the default design's, so that most inputs share a design, and its simulator or bitstream.
fn size(given: &pp::Flags, moments: bool, bins: u32, coord_bits: u32, weight_bits: u32) -> Result<Design> {
    let default = Design::new(given)?;
    let affordable = LANE_BINS / default.lanes.next_power_of_two() / if moments { 4 } else { 1 };
    let most_bins = affordable.clamp(default.bins, *pp::BINS.end());
    Design::new(&pp::Flags {
        bins: given.bins.or(Some(bins.next_power_of_two().max(512).min(most_bins))),
        coord_bits: Some(default.coord_bits.max(coord_bits)),
        weight_bits: Some(default.weight_bits.max(weight_bits)),
        moments,
        ..given.clone()
    })
}
