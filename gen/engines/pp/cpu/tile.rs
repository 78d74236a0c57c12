//! Particles laid out for vector instructions, with neighbours together.

use std::ops::Range;

use crate::kernels::pp::Particle;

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
    bounds: Bounds,
}

/// The least and the greatest coordinate on each axis.
type Bounds = [(u32, u32); 3];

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
        let square = |[a, b]: &[Particle; 2]| -> u64 {
            place(a).into_iter().zip(place(b)).map(|(from, to)| u64::from(from.abs_diff(to)).pow(2)).sum()
        };
        Tile {
            axes: [0, 1, 2].map(|axis| particles.iter().map(|particle| place(particle)[axis] as i32).collect()),
            weights: particles.iter().map(|particle| particle.weight).collect(),
            uniform,
            twin_distance: particles.as_chunks().0.iter().map(square).max().unwrap_or(0).isqrt(),
            bounds: bounds(particles),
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

    /// On each axis, the least and the greatest difference between a particle of this tile and one of `other`.
    pub fn gaps(&self, other: &Tile) -> [(u64, u64); 3] {
        [0, 1, 2].map(|axis| {
            let ((least, most), (other_least, other_most)) = (self.bounds[axis], other.bounds[axis]);
            let between = least.max(other_least).saturating_sub(most.min(other_most));
            (between.into(), most.abs_diff(other_least).max(other_most.abs_diff(least)).into())
        })
    }

    /// The bins that the pairs with `other` can fall in.
    pub fn bins(&self, other: &Tile, bin_shift: u32) -> Range<u32> {
        let gaps = self.gaps(other);
        let bin = |gaps: [u64; 3]| (gaps.iter().map(|gap| gap * gap).sum::<u64>().isqrt() >> bin_shift) as u32;
        bin(gaps.map(|gap| gap.0))..bin(gaps.map(|gap| gap.1)) + 1
    }
}

/// As many of `count` particles as fill whole vectors.
fn whole(count: usize) -> usize {
    count / VECTOR * VECTOR
}

fn place(particle: &Particle) -> [u32; 3] {
    [particle.x, particle.y, particle.z]
}

fn bounds(particles: &[Particle]) -> Bounds {
    particles.iter().map(place).fold([(u32::MAX, 0); 3], |bounds, place| {
        [0, 1, 2].map(|axis| (bounds[axis].0.min(place[axis]), bounds[axis].1.max(place[axis])))
    })
}

/// The order of a k-d tree that is cut at powers of two, so that each tile and each two twins are one of its boxes.
fn bring_neighbours_together(particles: &mut [Particle]) {
    if particles.len() > 2 {
        let edges = bounds(particles).map(|(least, most)| most - least);
        let longest = (0..3).max_by_key(|&axis| edges[axis]).unwrap_or(0);
        let middle = particles.len().next_power_of_two() / 2;
        particles.select_nth_unstable_by_key(middle, |particle| place(particle)[longest]);
        let (low, high) = particles.split_at_mut(middle);
        bring_neighbours_together(low);
        bring_neighbours_together(high);
    }
}
