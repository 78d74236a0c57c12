//! Puts particles of one weight, and then neighbours, together. The order does not change a histogram.

use std::ops::Range;

use rayon::prelude::*;

use super::Particle;

/// `arrange` makes each stretch of this many particles a small box, and gives a weight this common its own boxes.
pub const LEAF: usize = 2048;

/// Any order of the same particles gives the same result, so machines that share a job agree on its rows.
pub fn arrange(set: &mut [Particle]) {
    set.par_sort_unstable_by_key(|particle| particle.weight);
    let runs = set.chunk_by(|a, b| a.weight == b.weight);
    let common: Vec<i32> = runs.filter(|run| run.len() >= LEAF).map(|run| run[0].weight).collect();
    let is_rare = |particle: &Particle| common.binary_search(&particle.weight).is_err();
    set.par_sort_by_key(is_rare);
    let (classes, mixed) = set.split_at_mut(set.partition_point(|particle| !is_rare(particle)));
    classes.par_chunk_by_mut(|a, b| a.weight == b.weight).chain([mixed]).for_each(bring_neighbours_together);
}

/// The order of a k-d tree that is cut at powers of two, so that each aligned power of two is one of its boxes.
pub fn bring_neighbours_together(particles: &mut [Particle]) {
    Boxes { leaf: 1, finest: 1 }.sort(particles);
}

/// How a k-d tree is cut: at `leaf` times a power of two, and within a leaf at a power of two.
#[derive(Debug, Clone, Copy)]
pub struct Boxes {
    pub leaf: usize,
    /// A box of so many particles is left in any order.
    pub finest: usize,
}

impl Boxes {
    /// The particles in the first part of a box of at least two.
    pub fn middle(self, particles: usize) -> usize {
        let unit = if particles > self.leaf { self.leaf } else { 1 };
        particles.div_ceil(unit).next_power_of_two() / 2 * unit
    }

    pub fn sort(self, particles: &mut [Particle]) {
        if particles.len() <= self.finest {
            return;
        }
        let (longest, middle) = (Bounds::of(&*particles).longest_axis(), self.middle(particles.len()));
        match longest {
            0 => particles.select_nth_unstable_by_key(middle, |it| rank(it.x, it)),
            1 => particles.select_nth_unstable_by_key(middle, |it| rank(it.y, it)),
            _ => particles.select_nth_unstable_by_key(middle, |it| rank(it.z, it)),
        };
        let (low, high) = particles.split_at_mut(middle);
        if middle >= LEAF {
            rayon::join(|| self.sort(low), || self.sort(high));
        } else {
            self.sort(low);
            self.sort(high);
        }
    }
}

/// By one coordinate, and then by all else, as one number: that compares without a branch. A coordinate has under 24 bits.
fn rank(coordinate: u32, &Particle { x, y, z, weight }: &Particle) -> u128 {
    let place = [x, y, z].into_iter().fold(u128::from(coordinate), |rank, next| rank << 24 | u128::from(next));
    place << 32 | u128::from(weight.abs_diff(i32::MIN))
}

/// The golden models work this out for themselves.
pub fn squared_distance(one: [u32; 3], other: [u32; 3]) -> u64 {
    (0..3).map(|axis| u64::from(one[axis].abs_diff(other[axis])).pow(2)).sum()
}

/// The least and the greatest coordinate on each axis.
#[derive(Debug, Clone, Copy)]
pub struct Bounds(pub [(u32, u32); 3]);

impl Bounds {
    /// For at least one particle.
    pub fn of<'a>(particles: impl IntoIterator<Item = &'a Particle>) -> Self {
        let [mut xs, mut ys, mut zs] = [(u32::MAX, 0); 3];
        let widen = |(least, most): (u32, u32), value: u32| (least.min(value), most.max(value));
        for particle in particles {
            (xs, ys, zs) = (widen(xs, particle.x), widen(ys, particle.y), widen(zs, particle.z));
        }
        Self([xs, ys, zs])
    }

    pub fn longest_axis(&self) -> usize {
        (0..3).max_by_key(|&axis| self.0[axis].1 - self.0[axis].0).unwrap_or(0)
    }

    /// Rounded down.
    pub fn centre(&self) -> [u32; 3] {
        self.0.map(|(least, most)| least.midpoint(most))
    }

    /// On each axis, the least and the greatest difference between a point of this box and one of `other`.
    pub fn gaps(&self, other: &Self) -> [(u64, u64); 3] {
        [0, 1, 2].map(|axis| {
            let ((least, most), (other_least, other_most)) = (self.0[axis], other.0[axis]);
            let between = least.max(other_least).saturating_sub(most.min(other_most));
            (between.into(), most.abs_diff(other_least).max(other_most.abs_diff(least)).into())
        })
    }

    /// The bins that the pairs with `other` can fall in.
    pub fn bins(&self, other: &Self, bin_shift: u32) -> Range<u32> {
        let gaps = self.gaps(other);
        let bin = |gaps: [u64; 3]| (gaps.iter().map(|gap| gap * gap).sum::<u64>().isqrt() >> bin_shift) as u32;
        bin(gaps.map(|gap| gap.0))..bin(gaps.map(|gap| gap.1)) + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_order_of_a_lattice_is_arranged_the_same_and_in_small_boxes() {
        let weight = |index: u32| if index < 2 * 4096 { 5 - (index % 2) as i32 } else { index as i32 % 3 };
        let particle =
            |index| Particle { x: index / 2 % 16, y: index / 32 % 16, z: index / 512, weight: weight(index) };
        let mut set: Vec<_> = (0..2 * 4096 + 300).map(particle).collect();
        let mut shuffled = set.clone();
        fastrand::Rng::with_seed(1).shuffle(&mut shuffled);
        arrange(&mut set);
        arrange(&mut shuffled);
        assert!(set == shuffled);
        for (leaf, weight) in set.chunks(LEAF).zip([4, 4, 5, 5]) {
            assert!(leaf.iter().all(|particle| particle.weight == weight));
            assert_eq!(Bounds::of(leaf).0.map(|(least, most)| most - least + 1).iter().product::<u32>(), 2048);
        }
    }
}
