//! Any pairs at all. Doubles hold squared distances exactly, and below 2^52 the floor of their root is exact too.

use std::ops::Range;

use super::tile::{TILE, Tile};
use crate::kernels::pp::{Histogram, Limits, Pass};

/// The sums of one task.
pub struct TaskSums {
    pub bin_shift: u32,
    first_bin: u32,
    sums: Vec<i64>,
    moments: Vec<i128>,
    outside: u64,
}

impl TaskSums {
    pub fn new(limits: &Limits, pass: &Pass) -> TaskSums {
        let (sums, moments) = (vec![0; limits.bins as usize], Histogram::zeros(limits.bins, limits.moments).moments);
        TaskSums { bin_shift: pass.bin_shift, first_bin: pass.first_bin, sums, moments, outside: 0 }
    }

    pub fn into_histogram(self) -> Histogram {
        Histogram {
            sums: self.sums.into_iter().map(i128::from).collect(),
            moments: self.moments,
            outside: self.outside,
        }
    }

    /// Counts the pairs as outside, and says so, if the window has none of their `bins`.
    pub fn try_skip(&mut self, bins: &Range<u32>, pairs: u64) -> bool {
        let is_outside =
            bins.end <= self.first_bin || bins.start.saturating_sub(self.first_bin) as usize >= self.sums.len();
        self.outside += if is_outside { pairs } else { 0 };
        is_outside
    }

    /// On the `diagonal`, a row meets only the columns before it.
    #[inline(always)]
    pub fn add_pairs(&mut self, rows: &Tile, columns: &Tile, diagonal: bool) {
        let (mut slots, mut squares) = ([0; TILE], [0.0; TILE]);
        for row in 0..rows.len() {
            let count = if diagonal { row } else { columns.len() };
            let (slots, squares) = (&mut slots[..count], &mut squares[..count]);
            self.locate(rows.axes.each_ref().map(|axis| axis[row]), columns, slots, squares);
            self.scatter(rows.weights[row].into(), &columns.weights, slots, squares);
        }
    }

    /// Each column's squared distance from `from`, and its bin within the window. The compiler vectorises this.
    #[inline(always)]
    fn locate(&self, from: [i32; 3], columns: &Tile, slots: &mut [u32], squares: &mut [f64]) {
        let count = slots.len();
        let ([x, y, z], squares) = (columns.axes.each_ref().map(|axis| &axis[..count]), &mut squares[..count]);
        for i in 0..count {
            let [dx, dy, dz] = [x[i] - from[0], y[i] - from[1], z[i] - from[2]].map(f64::from);
            squares[i] = dx * dx + dy * dy + dz * dz;
            // SAFETY: coordinates have at most 20 bits, so the root is below 2^21. `as` would not be vectorised.
            let root = unsafe { squares[i].sqrt().to_int_unchecked::<i32>() } as u32;
            slots[i] = (root >> self.bin_shift).wrapping_sub(self.first_bin);
        }
    }

    #[inline(always)]
    fn scatter(&mut self, weight: i64, weights: &[i32], slots: &[u32], squares: &[f64]) {
        let (sums, moments, mut outside) = (&mut self.sums[..], &mut self.moments[..], 0);
        for ((&slot, &other), &square) in slots.iter().zip(weights).zip(squares) {
            let product = weight * i64::from(other);
            match sums.get_mut(slot as usize) {
                Some(sum) => *sum += product,
                None => outside += 1,
            }
            if let Some(moment) = moments.get_mut(slot as usize) {
                // SAFETY: a whole number below 2^42.
                *moment += i128::from(product) * i128::from(unsafe { square.to_int_unchecked::<i64>() });
            }
        }
        self.outside += outside;
    }
}

#[cfg(target_arch = "x86_64")]
impl TaskSums {
    pub fn has_moments(&self) -> bool {
        !self.moments.is_empty()
    }

    /// The sums of these bins, if the window has them all.
    pub fn sums_of(&mut self, bins: Range<u32>) -> Option<&mut [i64]> {
        self.sums.get_mut(bins.start.checked_sub(self.first_bin)? as usize..)?.get_mut(..bins.len())
    }

    /// Adds `count` pairs that have one bin and one weight product, and whose squared distances add up to `squares`.
    pub fn add_counted(&mut self, bin: u32, product: i64, count: u64, squares: u64) {
        let slot = bin.wrapping_sub(self.first_bin) as usize;
        match self.sums.get_mut(slot) {
            Some(sum) => *sum += product * count as i64,
            None => self.outside += count,
        }
        if let Some(moment) = self.moments.get_mut(slot) {
            *moment += i128::from(product) * i128::from(squares);
        }
    }
}
