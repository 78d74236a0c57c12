//! A job as a GPU sees it: its points, how their distances are computed, and how its totals are read.

use crate::engines::pp::terms::Terms;
use crate::kernels::pp::order::Bounds;
use crate::kernels::pp::{Histogram, Particle};

/// The 32-bit digits of one of the job's totals.
pub const TOTAL_DIGITS: usize = 4;
/// With wider bins, the square of a distance may be more than 2^31 from that of the nearest edge. The host joins them.
const MOST_SHIFT: u32 = 10;
/// In steps. Up to here a float root cannot be taken for a whole number that it has not reached: r² < 2^23 / 12.
const FLOAT_REACH: u64 = 800;
const INTEGER_REACH: u64 = u16::MAX as u64;

/// From the quickest to the one for the longest distances.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Arithmetic {
    Float,
    /// The square of a distance fits 32 bits.
    Integer,
    Wide,
}

pub struct Job {
    pub arithmetic: Arithmetic,
    /// The device's bins are 2^`shift` steps wide.
    pub shift: u32,
    pub bins: u32,
    pub moments: bool,
    /// Of two weights.
    pub largest_product: u64,
    /// No two particles are this many steps apart.
    reach: u64,
    corner: [u32; 3],
}

impl Job {
    /// For at least one particle.
    pub fn new(terms: &Terms) -> Self {
        let particles = || terms.sets.iter().flatten();
        let bounds = Bounds::of(particles());
        let reach = u64::from(bounds.bins(&bounds, 0).end).min(u64::from(terms.bins) << terms.bin_shift);
        let arithmetic = match reach {
            ..=FLOAT_REACH if !terms.moments => Arithmetic::Float,
            ..=INTEGER_REACH => Arithmetic::Integer,
            _ => Arithmetic::Wide,
        };
        let shift = terms.bin_shift.min(MOST_SHIFT);
        let heaviest = particles().map(|particle| particle.weight.unsigned_abs()).max().unwrap_or(0);
        Self {
            arithmetic,
            shift,
            bins: reach.div_ceil(1 << shift) as u32,
            moments: terms.moments,
            largest_product: u64::from(heaviest).pow(2),
            reach,
            corner: bounds.0.map(|(least, _)| least),
        }
    }

    /// The most by which the square of a distance exceeds that of its bin's lower edge.
    pub fn largest_excess(&self) -> u64 {
        (2 * self.reach) << self.shift
    }

    /// The kernel's `Point`.
    pub fn point(&self, particle: &Particle) -> [u32; 4] {
        let [x, y, z] = [0, 1, 2].map(|axis| i64::from(particle.place()[axis] - self.corner[axis]));
        let word = |it: i64| if self.arithmetic == Arithmetic::Float { (it as f32).to_bits() } else { it as u32 };
        [-2 * x, -2 * y, -2 * z, x * x + y * y + z * z].map(word)
    }

    pub fn total_words(&self) -> usize {
        (1 + usize::from(self.moments)) * TOTAL_DIGITS * self.bins as usize
    }

    /// The totals hold each pair twice, and `with_itself` from the particles that were paired with themselves.
    pub fn histogram(&self, terms: &Terms, totals: &[u32], with_itself: i128) -> Histogram {
        let bins = self.bins as usize;
        let total = |first: usize| {
            let digits = (0..TOTAL_DIGITS).rev().map(|digit| totals[first + digit * bins].cast_signed());
            digits.fold(0i128, |high, digit| (high << 32).wrapping_add(digit.into()))
        };
        let mut histogram = Histogram::zeros(terms.bins, terms.moments);
        for bin in 0..bins {
            let sum = total(bin).wrapping_sub(if bin == 0 { with_itself } else { 0 }) / 2;
            let joined = bin >> (terms.bin_shift - self.shift);
            histogram.sums[joined] = histogram.sums[joined].wrapping_add(sum);
            if let Some(moment) = histogram.moments.get_mut(joined) {
                let at_edge = sum.wrapping_mul(((bin as i128) << self.shift).pow(2));
                *moment = moment.wrapping_add(at_edge).wrapping_add(total(TOTAL_DIGITS * bins + bin) / 2);
            }
        }
        histogram
    }
}
