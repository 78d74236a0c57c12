//! What the kernel is asked, and what it answers.

use anyhow::{Result, ensure};

use super::{Limits, MAX_BIN_SHIFT, MAX_PARTICLES};

/// A point on the integer grid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Particle {
    pub x: u32,
    pub y: u32,
    pub z: u32,
    pub weight: i32,
}

#[derive(Debug, Clone, Copy)]
pub enum Sets<'a> {
    /// Each unordered pair once, and no particle with itself.
    One(&'a [Particle]),
    /// Each of the first with each of the second. The lanes hold the first, so a long second keeps them busiest.
    Two(&'a [Particle], &'a [Particle]),
}

/// One run of the kernel. A pair at squared distance d2 belongs to bin `floor(sqrt(d2)) >> bin_shift`, and the
/// window is the design's `bins` bins from `first_bin` up.
#[derive(Debug, Clone, Copy)]
pub struct Pass<'a> {
    pub sets: Sets<'a>,
    pub bin_shift: u32,
    /// A multiple of the design's `bins`.
    pub first_bin: u32,
}

/// The exact sums of one window. Index 0 is the pass's `first_bin`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Histogram {
    /// For each bin, the sum of its pairs' weight products.
    pub sums: Vec<i128>,
    /// For each bin, the sum of weight product x squared distance, in grid steps. Empty without `--moments`.
    pub moments: Vec<i128>,
    /// How many pairs fell below or above the window, whatever their weights.
    pub outside: u64,
}

impl Particle {
    pub(crate) fn place(&self) -> [u32; 3] {
        [self.x, self.y, self.z]
    }
}

impl Histogram {
    pub fn zeros(bins: u32, moments: bool) -> Self {
        let bins = bins as usize;
        Self { sums: vec![0; bins], moments: vec![0; if moments { bins } else { 0 }], outside: 0 }
    }

    /// Adds a window that starts at `first_bin`. Bins past the end are dropped.
    pub(crate) fn add(&mut self, first_bin: u32, part: &Histogram) {
        for (totals, part) in [(&mut self.sums, &part.sums), (&mut self.moments, &part.moments)] {
            let totals = totals.iter_mut().skip(first_bin as usize);
            totals.zip(part).for_each(|(total, part)| *total = total.wrapping_add(*part));
        }
    }
}

impl<'a> Sets<'a> {
    pub fn pairs(self) -> u64 {
        match self {
            Self::One(set) => set.len() as u64 * (set.len() as u64).saturating_sub(1) / 2,
            Self::Two(first, second) => first.len() as u64 * second.len() as u64,
        }
    }

    /// The first set and the second, which is empty if there is one set.
    pub fn both(self) -> [&'a [Particle]; 2] {
        match self {
            Self::One(set) => [set, &[]],
            Self::Two(first, second) => [first, second],
        }
    }
}

impl Pass<'_> {
    /// Refuses what `limits` cannot do.
    pub fn check(&self, limits: &Limits) -> Result<()> {
        let (shift, first, bins) = (self.bin_shift, self.first_bin, limits.bins);
        ensure!(shift <= MAX_BIN_SHIFT, "a bin of 2^{shift} grid steps is too wide; the most is 2^{MAX_BIN_SHIFT}");
        ensure!(first.is_multiple_of(bins), "a window must start at a multiple of {bins} bins, not at bin {first}");
        for set in self.sets.both() {
            let count = set.len();
            ensure!(count <= MAX_PARTICLES as usize, "{count} particles in one pass; the most is {MAX_PARTICLES}");
            for &Particle { x, y, z, weight } in set {
                ensure!(
                    x.max(y).max(z) <= limits.max_coordinate(),
                    "the grid point ({x}, {y}, {z}) does not fit --coord-bits {}; raise it, or use a coarser grid",
                    limits.coord_bits
                );
                ensure!(
                    limits.weights().contains(&weight),
                    "the weight {weight} does not fit --weight-bits {}; raise it, or scale the weights",
                    limits.weight_bits
                );
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pass_that_does_not_fit_the_design_is_refused() {
        let limits = Limits { bins: 16, coord_bits: 4, weight_bits: 3, moments: false };
        let check = |z, weight, bin_shift, first_bin| {
            let second = [Particle { x: 0, y: 0, z, weight }];
            Pass { sets: Sets::Two(&[], &second), bin_shift, first_bin }.check(&limits).is_ok()
        };
        assert!(check(15, -4, 31, 32) && check(0, 3, 0, 0));
        assert_eq!([check(16, 0, 0, 0), check(0, 4, 0, 0), check(0, 0, 32, 0), check(0, 0, 0, 8)], [false; 4]);
    }
}
