//! How a job's grid and bins lie on a design's, and which leaves its lanes can hold.

use anyhow::{Result, bail};
use rayon::prelude::*;

use crate::kernels::pp::order::{Bounds, squared_distance};
use crate::kernels::pp::tiled::TiledDesign;
use crate::kernels::pp::tiled::params::BINS;
use crate::kernels::pp::{COORD_BITS, Particle};

/// More than single precision can be off by, in bins.
pub const ROUNDING: f32 = 1.0 / 16.0;
/// See `Space::grain`.
pub const GRAINS_A_WINDOW: u32 = 64;

/// A window reaches beyond the longest distance by a part of the held leaf's radius.
/// With fewer bins than these, the leaves at the rim would have to be small.
pub fn bins_with_room(bins: u32) -> u32 {
    bins + bins / 8 + 4
}

/// A sphere around some particles.
#[derive(Debug, Clone, Copy)]
pub struct Hull {
    pub centre: [u32; 3],
    pub squared_radius: u64,
}

impl Hull {
    pub fn around(particles: &[Particle]) -> Self {
        let centre = Bounds::of(particles).centre();
        Self {
            centre,
            squared_radius: particles.iter().map(|it| squared_distance(it.place(), centre)).fold(0, u64::max),
        }
    }
}

/// Where all the particles of a job are, on its own grid, and how wide its bins are.
#[derive(Debug, Clone, Copy)]
pub struct Reach {
    corner: [u32; 3],
    hull: Hull,
    bin_shift: u32,
}

impl Reach {
    pub fn of(sets: &[Vec<Particle>], bin_shift: u32) -> Self {
        let any = || sets.iter().flatten();
        let bounds = if any().next().is_some() { Bounds::of(any()) } else { Bounds([(0, 0); 3]) };
        let centre = bounds.centre();
        let squared_radius =
            sets.par_iter().flatten().map(|it| squared_distance(it.place(), centre)).max().unwrap_or(0);
        Self { corner: bounds.0.map(|(least, _)| least), hull: Hull { centre, squared_radius }, bin_shift }
    }

    /// The fewest bins that a design needs, if they are 2^`shift` of its steps wide. Those are the job's own bins,
    /// unless the job's have more steps than that: then the design's are finer, and the host joins them.
    pub fn bins(&self, shift: u32) -> u32 {
        let diameter = 2.0 * (self.hull.squared_radius as f64).sqrt() / f64::from(shift.min(self.bin_shift)).exp2();
        diameter as u32 + 3
    }

    /// The `--bins` and `--coord-bits` that suit the job, where `given` leaves them open. The usual ones are kept if they do,
    /// so that most inputs share a design, and its simulator or bitstream.
    pub fn size(&self, bins: Option<u32>, coord_bits: Option<u32>) -> (u32, u32) {
        let (usual_bits, most_bits) = (TiledDesign::USUAL_COORD_BITS, *COORD_BITS.end());
        let own = bins_with_room(self.bins(self.bin_shift)).next_power_of_two().clamp(*BINS.start(), *BINS.end());
        let own_bits = bins.unwrap_or(own).max(1).ilog2() + self.bin_shift;
        let coord_bits = coord_bits.unwrap_or(own_bits.clamp(usual_bits, most_bits));
        let filling = 1 << coord_bits.saturating_sub(self.bin_shift).min(TiledDesign::USUAL_BINS.ilog2());
        (bins.unwrap_or(own.max(filling).min(1 << coord_bits.min(most_bits))), coord_bits)
    }
}

/// A job on a design. Lengths are in the design's steps and bins.
#[derive(Debug, Clone)]
pub struct Space {
    pub design: TiledDesign,
    corner: [u32; 3],
    /// The job's coordinates are multiplied by 2 to this power.
    zoom: u32,
    /// 2 to this power of the design's bins make one of the job's.
    pub merge: u32,
    all: Hull,
    /// One window holds every distance, so any two boxes may meet.
    pub is_narrow: bool,
}

impl Space {
    /// Fails if the longest distance lies beyond the design's bins.
    pub fn new(design: &TiledDesign, reach: &Reach) -> Result<Self> {
        let (shift, Hull { centre, squared_radius }) = (design.bin_shift(), reach.hull);
        let needed = reach.bins(shift);
        if needed > design.bins {
            let (bins, coord_bits) = reach.size(None, None);
            let wider = (reach.bins(coord_bits - bins.ilog2()) <= bins)
                .then(|| format!("--bins {bins} --coord-bits {coord_bits}, "));
            bail!(
                "these distances take {needed} bins of --core tiled, and the design has {}; use {}a wider --bin-width, or --core rows",
                design.bins,
                wider.unwrap_or_default()
            );
        }
        let (zoom, corner) = (shift.saturating_sub(reach.bin_shift), reach.corner);
        Ok(Self {
            design: design.clone(),
            corner,
            zoom,
            merge: reach.bin_shift.saturating_sub(shift),
            all: Hull {
                centre: [0, 1, 2].map(|axis| (centre[axis] - corner[axis]) << zoom),
                squared_radius: squared_radius << (2 * zoom),
            },
            is_narrow: design.window == design.bins || bins_with_room(needed) <= design.window,
        })
    }

    /// On the design's grid, and without its weight.
    pub fn place(&self, particle: &Particle) -> Particle {
        let [x, y, z] = [0, 1, 2].map(|axis| (particle.place()[axis] - self.corner[axis]) << self.zoom);
        Particle { x, y, z, weight: 1 }
    }

    /// Windows start at multiples of so many bins, so that most commands leave theirs where it is.
    pub fn grain(&self) -> u32 {
        (self.design.window / GRAINS_A_WINDOW).max(1)
    }

    pub fn in_bins(&self, steps: f32) -> f32 {
        steps / (1 << self.design.bin_shift()) as f32
    }

    pub fn radius(&self, hull: &Hull) -> f32 {
        self.in_bins((hull.squared_radius as f32).sqrt())
    }

    /// As the hardware measures it.
    pub fn whole_radius(&self, hull: &Hull) -> u32 {
        (hull.squared_radius.isqrt() >> self.design.bin_shift()) as u32
    }

    /// The highest bin that a window needs while this leaf is held.
    pub fn top(&self, leaf: &Hull) -> u32 {
        let off_centre = self.in_bins((squared_distance(leaf.centre, self.all.centre) as f32).sqrt());
        (off_centre + self.radius(&self.all) + ROUNDING) as u32 + self.whole_radius(leaf) + 1
    }

    /// Whether the lanes can hold this leaf with its windows in range. They always can a single particle.
    pub fn can_hold(&self, leaf: &Hull) -> bool {
        let TiledDesign { window, bins, .. } = self.design;
        if self.is_narrow {
            self.top(leaf) < window
        } else {
            self.top(leaf) < bins && self.whole_radius(leaf) <= self.design.widest_leaf()
        }
    }
}
