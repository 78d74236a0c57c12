//! The quick cases, in AVX2: two tiles whose coordinates differ by what 16 bits hold.
//!
//! Vector instructions find the bins, but each addition to a bin is a load and a store of its own, and those limit
//! the speed. So the cases differ in how few of them a pair needs.

use std::arch::x86_64::*;
use std::ops::Range;

use super::general::TaskSums;
use super::tile::{TILE, Tile, VECTOR};

/// Below this, a bin's square fits a float's 24 bits, and the rounded root never reaches the next whole number.
const EXACT_BINS: u32 = 1 << 12;
/// Above that, a bin is checked by squaring it in 16 bits.
const MOST_BINS: u32 = 1 << 15;
/// A table of counts is cleared and summed afterwards, which pays only with this many pairs for each entry.
const PAIRS_PER_ENTRY: usize = 6;

/// False, with nothing added, if these tiles are no quick case.
#[target_feature(enable = "avx2")]
pub fn try_add_pairs(tally: &mut TaskSums, rows: &Tile, columns: &Tile) -> bool {
    let bins = rows.bounds.bins(&columns.bounds, tally.bin_shift);
    let is_near = rows.bounds.gaps(&columns.bounds).iter().all(|&(_, most)| most <= i16::MAX as u64);
    if !is_near || bins.end > MOST_BINS || !columns.len().is_multiple_of(VECTOR) {
        return false;
    }
    let pairs = Pairs::new(rows, columns, tally.bin_shift, bins.clone());
    let product = rows.uniform.zip(columns.uniform).map(|(row, column)| i64::from(row) * i64::from(column));
    let pays = |entries: usize| PAIRS_PER_ENTRY * entries <= rows.len() * columns.len();
    match (product, tally.has_moments()) {
        (Some(product), true) if pays(bins.len()) => {
            for (bin, [count, squares]) in bins.zip(pairs.count_with_squares()) {
                tally.add_counted(bin, product, count, squares);
            }
        }
        (_, true) => return false,
        (Some(product), false) if pays(bins.len() * (2 * pairs.twin_reach() + 1)) => {
            bins.zip(pairs.count_twins()).for_each(|(bin, count)| tally.add_counted(bin, product, count.into(), 0));
        }
        (_, false) => match (tally.sums_of(bins), columns.uniform) {
            (None, _) => return false,
            (Some(sums), Some(weight)) => pairs.add_one_product_a_row(sums, weight),
            (Some(sums), None) => pairs.add_any_products(sums),
        },
    }
    true
}

/// Eight particles, or one eight times. The high bits of a coordinate are left out: they cancel in a difference.
#[derive(Clone, Copy)]
struct Eight {
    xy: __m256i,
    z: __m256i,
    weight: __m256i,
}

/// Made by `try_add_pairs` only, whose checks put every bin that `locator` gives within `bins`.
struct Pairs<'a> {
    rows: &'a Tile,
    columns: Vec<Eight>,
    bin_shift: u32,
    bins: Range<u32>,
}

impl<'a> Pairs<'a> {
    #[target_feature(enable = "avx2")]
    fn new(rows: &'a Tile, columns: &Tile, bin_shift: u32, bins: Range<u32>) -> Self {
        // A vector's particles come from all over the tile: neighbours would wait for each other's bins.
        let vectors = columns.len() / VECTOR;
        let eight = |vector: usize| {
            let lanes: [_; VECTOR] = std::array::from_fn(|lane| pack(columns, lane * vectors + vector));
            // SAFETY: both types are 32 bytes of plain integers.
            let [xy, z, weight] =
                [0, 1, 2].map(|word| unsafe { std::mem::transmute::<[i32; VECTOR], __m256i>(lanes.map(|l| l[word])) });
            Eight { xy, z, weight }
        };
        Pairs { rows, columns: (0..vectors).map(eight).collect(), bin_shift, bins }
    }

    #[target_feature(enable = "avx2")]
    fn row(&self, index: usize) -> Eight {
        let [xy, z, weight] = pack(self.rows, index).map(|word| _mm256_set1_epi32(word));
        Eight { xy, z, weight }
    }

    /// By the triangle inequality, two twins see any particle in bins at most this far apart.
    fn twin_reach(&self) -> usize {
        (self.rows.twin_distance >> self.bin_shift) as usize + 1
    }

    /// Gives the function from a row and a column to their bins and squared distances.
    #[target_feature(enable = "avx2")]
    fn locator(&self) -> impl Fn(&Eight, &Eight) -> (__m256i, __m256i) + use<> {
        let (shift, is_exact) = (_mm256_set1_epi32(2 * self.bin_shift as i32), self.bins.end <= EXACT_BINS);
        move |row, column| {
            let (dxy, dz) = (_mm256_sub_epi16(column.xy, row.xy), _mm256_sub_epi16(column.z, row.z));
            let square = _mm256_add_epi32(_mm256_madd_epi16(dxy, dxy), _mm256_madd_epi16(dz, dz));
            let scaled = _mm256_srlv_epi32(square, shift);
            let root = _mm256_cvttps_epi32(_mm256_sqrt_ps(_mm256_cvtepi32_ps(scaled)));
            if is_exact {
                return (root, square);
            }
            // The rounded root of a rounded perfect square is exact, so a root can only be one too high.
            (_mm256_add_epi32(root, _mm256_cmpgt_epi32(_mm256_madd_epi16(root, root), scaled)), square)
        }
    }

    /// Half an addition a pair: two neighbouring rows share one entry, at the first's bin and the second's offset.
    #[target_feature(enable = "avx2")]
    fn count_twins(&self) -> Vec<u32> {
        let (bins, reach, locate) = (self.bins.len(), self.twin_reach(), self.locator());
        let width = 2 * reach + 1;
        let mut table = vec![0u32; bins * width];
        let stride = _mm256_set1_epi32(width as i32 - 1);
        let entries = origin(&mut table[reach..], self.bins.start as usize * width);
        self.sweep(
            (0..self.rows.len() / 2).map(|twins| [self.row(2 * twins), self.row(2 * twins + 1)]),
            |[a, b], column| [_mm256_add_epi32(_mm256_mullo_epi32(locate(a, column).0, stride), locate(b, column).0)],
            // SAFETY: with a's bin counted from the first, the entry is a x width + (b - a + reach), and the bracket is
            // below `width`.
            |_, two| halves(two).into_iter().for_each(|entry| unsafe { *entries.wrapping_add(entry) += 1 }),
        );
        let mut counts = vec![0; bins + width];
        for (bin, entries) in table.chunks_exact(width).enumerate() {
            counts[bin + reach] += entries.iter().sum::<u32>();
            counts[bin..].iter_mut().zip(entries).for_each(|(count, entry)| *count += entry);
        }
        counts.split_off(reach)
    }

    /// For each bin, its pairs and the sum of their squared distances.
    #[target_feature(enable = "avx2")]
    fn count_with_squares(&self) -> Vec<[u64; 2]> {
        let (mut table, locate) = (vec![[0; 2]; self.bins.len()], self.locator());
        let entries = origin(&mut table, self.bins.start as usize);
        self.sweep(
            (0..self.rows.len()).map(|row| self.row(row)),
            |row, column| {
                let (bins, squares) = locate(row, column);
                side_by_side(bins, squares)
            },
            |_, word| {
                // SAFETY: the low half is one of the bins.
                let [count, squares] = unsafe { &mut *entries.wrapping_add(halves(word)[0]) };
                (*count, *squares) = (*count + 1, *squares + (word >> 32));
            },
        );
        table
    }

    /// For columns that all have `weight`. `sums` has an entry for each of the bins.
    #[target_feature(enable = "avx2")]
    fn add_one_product_a_row(&self, sums: &mut [i64], weight: i32) {
        let (sums, locate) = (origin(&mut sums[..self.bins.len()], self.bins.start as usize), self.locator());
        self.sweep(
            (0..self.rows.len()).map(|row| (self.row(row), i64::from(self.rows.weights[row] * weight))),
            |(row, _), column| [locate(row, column).0],
            // SAFETY: both halves are among the bins.
            |(_, product), two| halves(two).into_iter().for_each(|at| unsafe { *sums.wrapping_add(at) += product }),
        );
    }

    /// `sums` has an entry for each of the bins.
    #[target_feature(enable = "avx2")]
    fn add_any_products(&self, sums: &mut [i64]) {
        let (sums, locate) = (origin(&mut sums[..self.bins.len()], self.bins.start as usize), self.locator());
        self.sweep(
            (0..self.rows.len()).map(|row| self.row(row)),
            |row, column| side_by_side(locate(row, column).0, _mm256_madd_epi16(row.weight, column.weight)),
            // SAFETY: the low half is one of the bins.
            |_, word| unsafe { *sums.wrapping_add(halves(word)[0]) += word as i64 >> 32 },
        );
    }

    /// Each row meets each column in `encode`, whose 64-bit words go to `settle`. They wait in memory while the next
    /// row's are made, so that the two kinds of work overlap.
    #[target_feature(enable = "avx2")]
    fn sweep<Row, const VECTORS: usize>(
        &self,
        mut rows: impl Iterator<Item = Row>,
        encode: impl Fn(&Row, &Eight) -> [__m256i; VECTORS],
        mut settle: impl FnMut(&Row, u64),
    ) {
        let mut settle = |row: &Row, waiting: &[__m256i; VECTORS]| {
            // SAFETY: a vector is four words. Without `volatile`, the compiler takes them from a register, slowly.
            (0..4 * VECTORS)
                .for_each(|at| settle(row, unsafe { waiting.as_ptr().cast::<u64>().add(at).read_volatile() }));
        };
        let Some(mut earlier) = rows.next() else { return };
        let mut waiting = [[_mm256_setzero_si256(); VECTORS]; TILE / VECTOR];
        self.columns.iter().zip(&mut waiting).for_each(|(column, waiting)| *waiting = encode(&earlier, column));
        for row in rows {
            for (column, waiting) in self.columns.iter().zip(&mut waiting) {
                let fresh = encode(&row, column);
                settle(&earlier, waiting);
                *waiting = fresh;
            }
            earlier = row;
        }
        waiting[..self.columns.len()].iter().for_each(|waiting| settle(&earlier, waiting));
    }
}

/// The low 16 bits of x and y in one word, of z in the next, and of the weight in the last.
fn pack(tile: &Tile, index: usize) -> [i32; 3] {
    let [x, y, z] = tile.axes.each_ref().map(|axis| axis[index] & 0xffff);
    [x | y << 16, z, tile.weights[index] & 0xffff]
}

/// Words with a lane of `low` in the low half and the same lane of `high` in the other.
#[target_feature(enable = "avx2")]
fn side_by_side(low: __m256i, high: __m256i) -> [__m256i; 2] {
    [_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high)]
}

fn halves(word: u64) -> [usize; 2] {
    [word as u32 as usize, (word >> 32) as usize]
}

/// Where entry 0 would be, for a table that begins with entry `first`. It saves a subtraction a pair.
fn origin<T>(table: &mut [T], first: usize) -> *mut T {
    table.as_mut_ptr().wrapping_sub(first)
}
