//! The quick case, in AVX2: two tiles of one weight each, whose pairs need only be counted.

use std::arch::x86_64::*;

use super::general::Tally;
use super::tile::{TILE, Tile, VECTOR};

/// Below this, a bin's square fits a float's 24 bits, and the rounded root never reaches the next whole number.
const EXACT_BINS: usize = 4096;
/// Adding the counts to the tally costs about as much as this many pairs for each bin.
const PAIRS_PER_BIN: usize = 2;

/// False, with nothing added, if these tiles are not the quick case.
#[target_feature(enable = "avx2")]
pub fn try_add_pairs(tally: &mut Tally, rows: &Tile, columns: &Tile) -> bool {
    let (Some(row_weight), Some(column_weight), false) = (rows.uniform, columns.uniform, tally.has_moments()) else {
        return false;
    };
    let reach = [0, 1, 2].map(|axis| {
        let ((row_least, row_most), (column_least, column_most)) = (rows.bounds[axis], columns.bounds[axis]);
        (row_most - column_least).max(column_most - row_least) as usize
    });
    let bins = (reach.iter().map(|reach| reach * reach).sum::<usize>().isqrt() >> tally.bin_shift) + 1;
    let fits = reach.iter().all(|&reach| reach <= i16::MAX as usize) && bins <= EXACT_BINS;
    if !fits || rows.len() * columns.len() < PAIRS_PER_BIN * bins {
        return false;
    }
    let mut counts = vec![0; bins];
    // SAFETY: differences fit 16 bits, and no pair is further apart than the tiles' bounds, which gave `bins`.
    unsafe { count(rows, columns, tally.bin_shift, &mut counts) };
    tally.add_counts(&counts, i64::from(row_weight) * i64::from(column_weight));
    true
}

/// # Safety
/// Every difference of coordinates fits an `i16`, and every pair's bin is below `counts.len()` and `EXACT_BINS`.
#[target_feature(enable = "avx2")]
unsafe fn count(rows: &Tile, columns: &Tile, bin_shift: u32, counts: &mut [u32]) {
    let vectors = columns.len() / VECTOR;
    let packed: Vec<[__m256i; 2]> = (0..vectors)
        .map(|vector| {
            let lanes: [[i32; 2]; VECTOR] = std::array::from_fn(|lane| pack(columns, vector * VECTOR + lane));
            // SAFETY: both types are 32 bytes of plain integers.
            [0, 1].map(|word| unsafe { std::mem::transmute::<[i32; VECTOR], __m256i>(lanes.map(|lane| lane[word])) })
        })
        .collect();
    let shift = _mm256_set1_epi32(2 * bin_shift as i32);
    // The bins of one row wait here while the next row's roots are taken, so that the two kinds of work overlap.
    // They are read two at a time, as loads and stores are what limits the loop.
    let mut waiting = [[0u64; VECTOR / 2]; TILE / VECTOR];
    let mut settle = |bins: &[u64; VECTOR / 2]| {
        for two in bins {
            // SAFETY: the caller vouches for the bins. A volatile read keeps the load whole.
            unsafe {
                let two = std::ptr::read_volatile(two);
                *counts.get_unchecked_mut(two as u32 as usize) += 1;
                *counts.get_unchecked_mut((two >> 32) as usize) += 1;
            }
        }
    };
    for row in 0..rows.len() {
        let [from_xy, from_z] = pack(rows, row).map(|word| _mm256_set1_epi32(word));
        for (&[xy, z], bins) in packed.iter().zip(&mut waiting) {
            let (dxy, dz) = (_mm256_sub_epi16(xy, from_xy), _mm256_sub_epi16(z, from_z));
            let square = _mm256_add_epi32(_mm256_madd_epi16(dxy, dxy), _mm256_madd_epi16(dz, dz));
            let root = _mm256_sqrt_ps(_mm256_cvtepi32_ps(_mm256_srlv_epi32(square, shift)));
            settle(bins);
            // SAFETY: `bins` is 32 bytes long.
            unsafe { _mm256_storeu_si256(bins.as_mut_ptr().cast(), _mm256_cvttps_epi32(root)) };
        }
    }
    waiting[..vectors].iter().for_each(settle);
    // The first row settled a row of zeros that was no pair.
    counts[0] -= columns.len() as u32;
}

/// The low 16 bits of x and y in one word, and of z in another. The high bits cancel in a difference that fits.
fn pack(tile: &Tile, index: usize) -> [i32; 2] {
    let [x, y, z] = tile.axes.each_ref().map(|axis| axis[index] & 0xffff);
    [x | y << 16, z]
}
