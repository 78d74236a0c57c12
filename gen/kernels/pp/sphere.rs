//! Particles spread at random through a sphere.

use std::f64::consts::PI;

/// What an atom of gold takes, and about what a protein's heavy atom does, in Å^3.
const VOLUME_PER_PARTICLE: f64 = 17.0;

/// In Å, for particles as dense as atoms.
pub fn natural_radius(particles: u32) -> f64 {
    (f64::from(particles) * VOLUME_PER_PARTICLE * 3.0 / (4.0 * PI)).cbrt()
}

/// An endless run of points, each with a weight from 1 to `max_weight`.
pub fn particles(radius: f64, max_weight: u32, seed: u64) -> impl Iterator<Item = ([f64; 3], u32)> {
    let mut random = fastrand::Rng::with_seed(seed);
    let in_cube = std::iter::repeat_with(move || {
        ([(); 3].map(|()| radius * (2.0 * random.f64() - 1.0)), random.u32(1..=max_weight))
    });
    in_cube.filter(move |(point, _)| point.iter().map(|axis| axis * axis).sum::<f64>() <= radius * radius)
}
