//! Particles laid out for vector instructions, with neighbours together.

use crate::kernels::pp::Particle;
use crate::kernels::pp::order::{Bounds, bring_neighbours_together, squared_distance};

/// The most particles in a tile.
pub const TILE: usize = 1024;
/// A tile of one weight has a multiple of this many particles, and so have all others but one.
pub const VECTOR: usize = 8;
/// Fewer particles of one weight are not worth a tile of their own.
const SHORTEST_UNIFORM: usize = 128;

/// At least one particle.
pub struct Tile {
    pub axes: [Vec<i32>; 3],
    pub weights: Vec<i32>,
    /// The weight of all, in a tile that was cut to have only one.
    pub uniform: Option<i32>,
    /// Particles 2i and 2i + 1 are twins. This is the floor of the longest distance between two twins.
    pub twin_distance: u64,
    pub bounds: Bounds,
}

impl Tile {
    /// The order of particles does not change a histogram, so they are sorted by weight and then by place.
    pub fn cut(set: &[Particle]) -> Vec<Tile> {
        let mut sorted = set.to_vec();
        sorted.sort_unstable_by_key(|particle| particle.weight);
        let (mut tiles, mut mixed) = (Vec::new(), Vec::new());
        let mut add = |particles: &mut [Particle], uniform| {
            bring_neighbours_together(particles);
            tiles.extend(particles.chunks(TILE).map(|particles| Tile::new(particles, uniform)));
        };
        for run in sorted.chunk_by_mut(|a, b| a.weight == b.weight) {
            let weight = run[0].weight;
            let (whole, rest) = run.split_at_mut(if run.len() < SHORTEST_UNIFORM { 0 } else { whole(run.len()) });
            add(whole, Some(weight));
            mixed.extend_from_slice(rest);
        }
        let count = whole(mixed.len());
        add(&mut mixed[..count], None);
        add(&mut mixed[count..], None);
        tiles
    }

    fn new(particles: &[Particle], uniform: Option<i32>) -> Tile {
        let square = |[a, b]: &[Particle; 2]| squared_distance(a.place(), b.place());
        Tile {
            axes: [0, 1, 2].map(|axis| particles.iter().map(|particle| particle.place()[axis] as i32).collect()),
            weights: particles.iter().map(|particle| particle.weight).collect(),
            uniform,
            twin_distance: particles.as_chunks().0.iter().map(square).max().unwrap_or(0).isqrt(),
            bounds: Bounds::of(particles),
        }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    /// For a tile of two vectors or more.
    pub fn halves(&self) -> [Tile; 2] {
        let particle = |(index, &weight): (usize, &i32)| {
            let [x, y, z] = self.axes.each_ref().map(|axis| axis[index] as u32);
            Particle { x, y, z, weight }
        };
        let particles: Vec<_> = self.weights.iter().enumerate().map(particle).collect();
        let (first, second) = particles.split_at(whole(self.len() / 2));
        [first, second].map(|half| Tile::new(half, self.uniform))
    }
}

/// As many of `count` particles as fill whole vectors.
fn whole(count: usize) -> usize {
    count / VECTOR * VECTOR
}
