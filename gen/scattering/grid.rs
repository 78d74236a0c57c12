//! The integer grid and the bins on it, and how fine they must be.

use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};
use rayon::prelude::*;

use super::sample::{Point, corners, squared_distance};
use crate::kernels::pp;
use crate::support::units::figure;

/// Coordinates of this many bits cost nothing: they fit the default design, and the fast model's quick cases.
/// A wider design gets no finer grid, so that it gives the same sums.
const FREE_BITS: u32 = 15;
/// So many bins fit one window of the default design.
const FREE_BINS: f64 = 4096.0;
/// A bin gets at least 2^3 steps, and never more than a tiny particle could use.
const LEAST_SHIFT: u32 = 3;
const MOST_SHIFT: u32 = 10;
/// Rounding to the grid damps a peak by (q step)^2 / 12, which this keeps to 0.05%.
const MOST_Q_STEP: f64 = 0.08;
/// Binning changes a smooth curve by (q width)^2 / 24, which passes 0.25% here.
const MOST_Q_WIDTH: f64 = 0.25;
/// From here on, the valleys of a crystal's I(q) are so far below I(0) that they want bins half as wide.
const MANY_PARTICLES: usize = 50_000;
/// Where the coordinates' bits must hold every distance too, they hold this many times the longest.
const DISTANCE_ROOM: f64 = 1.12;

/// In Å, the least and the most that a length may be.
pub const LENGTHS: RangeInclusive<f64> = 1e-9..=1e9;

/// How finely distances are told apart. What is left out is chosen from the particles.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct GridOptions {
    /// The step that coordinates are rounded to, in Å.
    pub grid: Option<f64>,
    /// The width of a bin in Å: the grid times a power of two.
    pub bin_width: Option<f64>,
}

/// The room that the particles take, in Å.
#[derive(Debug, Clone, Copy)]
pub struct Extent {
    pub corner: Point,
    pub centre: Point,
    /// The longest edge of the box around them.
    pub edge: f64,
    /// No two are further apart.
    pub diameter: f64,
}

impl Extent {
    pub fn of(points: &[Point]) -> Extent {
        let [corner, far] = corners(points);
        let centre = [0, 1, 2].map(|axis| (corner[axis] + far[axis]) / 2.0);
        Extent {
            corner,
            centre,
            edge: (0..3).map(|axis| far[axis] - corner[axis]).fold(0.0, f64::max),
            diameter: 2.0 * points.iter().map(|point| squared_distance(point, &centre)).fold(0.0, f64::max).sqrt(),
        }
    }

    /// The bits of a coordinate on a grid of this step.
    pub fn bits(&self, step: f64) -> u32 {
        u64::BITS - ((self.edge / step).round() as u64).leading_zeros()
    }
}

/// What the bins are for.
#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Histogram,
    /// `bunched`: the distances take few values, as on a lattice. `many_terms`: each bin is paid for in many passes.
    Spectrum {
        q_max: f64,
        bunched: bool,
        many_terms: bool,
    },
}

impl Purpose {
    pub fn wants_moments(self) -> bool {
        matches!(self, Purpose::Spectrum { bunched: true, .. })
    }

    /// The widest bin that is accurate enough, a power of two. Binning changes a smooth curve by (q width)^2 / 24.
    pub fn widest_bin(self, particles: usize, has_moments: bool) -> f64 {
        let Purpose::Spectrum { q_max, bunched, .. } = self else { return f64::INFINITY };
        let q_width: f64 = match (bunched, has_moments) {
            (true, true) if particles < MANY_PARTICLES => 1.0 / 6.0,
            (true, true) => 1.0 / 12.0,
            (true, false) => 1.0 / 96.0,
            (false, _) => 1.0 / 32.0,
        };
        (q_width / q_max).log2().floor().exp2()
    }

    /// A power of two, and finer than it need be where that costs nothing.
    fn bin_width(self, extent: &Extent, particles: usize, has_moments: bool) -> f64 {
        let filling = |bins: f64| (extent.diameter.max(1.0) * 1.001 / bins).log2().ceil().exp2();
        let Purpose::Spectrum { many_terms, .. } = self else { return filling(FREE_BINS).max(0.125) };
        self.widest_bin(particles, has_moments).min(filling(if many_terms { FREE_BINS / 8.0 } else { FREE_BINS }))
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Grid {
    /// In Å.
    pub step: f64,
    /// A bin is 2^`bin_shift` steps wide.
    pub bin_shift: u32,
    /// Enough for every pair.
    pub bins: u32,
}

/// What the hardware allows.
pub struct GridRoom {
    pub coord_bits: Option<u32>,
    /// Those bits must hold every distance too.
    pub bounds_distances: bool,
    pub moments: bool,
}

impl Grid {
    pub fn choose(
        options: GridOptions,
        purpose: Purpose,
        extent: &Extent,
        particles: usize,
        room: &GridRoom,
    ) -> Result<Grid> {
        let given = [options.grid, options.bin_width];
        ensure!(given.iter().flatten().all(|it| LENGTHS.contains(it)), "a grid or a bin must be 1e-9 to 1e9 A wide");
        let most_bits = room.coord_bits.unwrap_or(*pp::COORD_BITS.end());
        let width = options.bin_width.unwrap_or_else(|| purpose.bin_width(extent, particles, room.moments));
        let step = options.grid.unwrap_or_else(|| {
            let fits = |step: f64, bits: u32| {
                let longest = if room.bounds_distances { DISTANCE_ROOM * extent.diameter / step } else { 0.0 };
                extent.bits(step) <= bits && longest < f64::from(most_bits).exp2()
            };
            let finest = |bits| (0..=MOST_SHIFT).rev().find(|shift| fits(width / f64::from(1 << shift), bits));
            let shift = finest(most_bits.min(FREE_BITS)).unwrap_or(0).max(LEAST_SHIFT);
            let mut step = width / f64::from(1 << shift);
            while !fits(step, most_bits) && (step < width || options.bin_width.is_none()) {
                step *= 2.0;
            }
            step
        });
        let too_large = |step: f64, way_out: &str| {
            let (edge, bits) = (figure(extent.edge), extent.bits(step));
            let wider =
                if pp::COORD_BITS.contains(&bits) { format!("use --coord-bits {bits}, or ") } else { String::new() };
            format!(
                "{edge} A on a grid of {step} A takes {bits} bits, and the design has at most {most_bits}; {wider}{way_out}"
            )
        };
        let coarser = if options.grid.is_some() { "pass a coarser --grid" } else { "pass a wider --bin-width" };
        ensure!(extent.bits(step) <= most_bits, too_large(step, coarser));
        if let (Purpose::Spectrum { q_max, .. }, true) = (purpose, options == GridOptions::default()) {
            let needed = (MOST_Q_STEP / q_max).log2().floor().exp2();
            ensure!(step <= needed, too_large(needed, "lower --q-max, or accept a larger error with --grid"));
        }
        let bin_shift = match options.bin_width {
            Some(width) => exact_shift(step, width)?,
            None => ((width / step).log2().floor() as u32).min(pp::MAX_BIN_SHIFT),
        };
        // Rounding lengthens a distance by at most sqrt(3) steps.
        let bins = ((extent.diameter / step + 2.0) as u32 >> bin_shift) + 1;
        Ok(Grid { step, bin_shift, bins })
    }

    pub fn is_too_coarse_for(&self, q_max: f64) -> bool {
        q_max * self.step > MOST_Q_STEP || q_max * self.bin_width() > MOST_Q_WIDTH
    }

    /// In Å.
    pub fn bin_width(&self) -> f64 {
        self.step * f64::from(self.bin_shift).exp2()
    }
}

fn exact_shift(step: f64, width: f64) -> Result<u32> {
    let shift = (width / step).log2();
    let nearest = shift.round().clamp(0.0, pp::MAX_BIN_SHIFT.into());
    if (shift - nearest).abs() > 1e-6 {
        bail!("--bin-width {width} is not --grid {step} times a power of two; try {}", step * nearest.exp2());
    }
    Ok(nearest as u32)
}

/// Whether distances repeat, as in a crystal or a voxel model: most of a few particles have their nearest neighbour
/// exactly as far away as another has. A handful of particles counts too, as no errors average out among them.
pub fn is_bunched(points: &[Point]) -> bool {
    const PROBES: usize = 64;
    const HANDFUL: usize = 256;
    if points.len() <= HANDFUL {
        return true;
    }
    let nearest = |probe: usize| {
        let index = probe * points.len() / PROBES;
        let others = points[..index].iter().chain(&points[index + 1..]);
        others.map(|other| squared_distance(&points[index], other)).fold(f64::INFINITY, f64::min).sqrt()
    };
    let mut distances: Vec<f64> = (0..PROBES).into_par_iter().map(nearest).collect();
    distances.sort_by(f64::total_cmp);
    distances.windows(2).filter(|pair| pair[1] - pair[0] <= 1e-3 * pair[1]).count() >= PROBES / 3
}
