//! Puts particles of one weight, and then neighbours, together. The order does not change a histogram.

use std::ops::Range;

use rayon::prelude::*;

use crate::kernels::pp::Particle;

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
    if particles.len() < 2 {
        return;
    }
    let edges = Bounds::of(&*particles).0.map(|(least, most)| most - least);
    let longest = (0..3).max_by_key(|&axis| edges[axis]).unwrap_or(0);
    let middle = particles.len().next_power_of_two() / 2;
    particles.select_nth_unstable_by_key(middle, |it| (it.place()[longest], it.place(), it.weight));
    let (low, high) = particles.split_at_mut(middle);
    if middle >= LEAF {
        rayon::join(|| bring_neighbours_together(low), || bring_neighbours_together(high));
    } else {
        bring_neighbours_together(low);
        bring_neighbours_together(high);
    }
}

/// The least and the greatest coordinate on each axis.
#[derive(Debug, Clone, Copy)]
pub struct Bounds(pub [(u32, u32); 3]);

impl Bounds {
    /// For at least one particle.
    pub fn of<'a>(particles: impl IntoIterator<Item = &'a Particle>) -> Self {
        Self(particles.into_iter().map(Particle::place).fold([(u32::MAX, 0); 3], |bounds, place| {
            [0, 1, 2].map(|axis| (bounds[axis].0.min(place[axis]), bounds[axis].1.max(place[axis])))
        }))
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
