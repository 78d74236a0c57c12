//! The particles that stand for a job of which only the size is known.

use super::TiledDesign;
use super::plan::bins_with_room;
use crate::contract::cost::largest;
use crate::kernels::pp::{Particle, sphere};

/// In bins: the widest for which the design has `bins_with_room`.
pub fn diameter(design: &TiledDesign) -> u32 {
    largest(1..=design.bins, |bins| bins_with_room(bins + 1) <= design.bins).unwrap_or(1)
}

/// In steps.
pub fn radius(design: &TiledDesign) -> u32 {
    (diameter(design) << design.bin_shift()) / 2
}

/// The ball of `hdlgen sphere`, with one weight, on the design's own grid.
pub fn particles(design: &TiledDesign, count: u32, seed: u64) -> Vec<Particle> {
    middle(design, count, 0, seed)
}

/// The same around the same centre, with its radius halved so many times.
pub fn middle(design: &TiledDesign, count: u32, halvings: u32, seed: u64) -> Vec<Particle> {
    let centre = f64::from(radius(design));
    let particle = |(point, _): ([f64; 3], u32)| {
        let [x, y, z] = point.map(|axis| (axis + centre).round() as u32);
        Particle { x, y, z, weight: 1 }
    };
    sphere::particles(centre / f64::from(1 << halvings), 1, seed).take(count as usize).map(particle).collect()
}
