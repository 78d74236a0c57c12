//! Vectors of signed bytes behind one trait, as wide as each processor has them.

use wide::{CmpGt, i8x16};

/// The lanes of the widest vector.
pub const MOST_LANES: usize = 64;

/// A vector's lanes in memory. A narrow vector has only the first.
pub type Row = [i8; MOST_LANES];

/// Additions and subtractions saturate. Every method is inlined, so that it takes on its caller's instruction set.
pub trait Bytes: Copy {
    const LANES: usize;

    /// # Safety
    /// The processor has this vector's instructions. Every other method needs a vector, and so rests on this.
    unsafe fn zeros() -> Self;
    fn all(self, value: i8) -> Self;
    fn load(self, row: &Row) -> Self;
    fn row(self) -> Row;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    /// `yes` in the lanes where it is greater, and `no` in the others.
    fn if_above(self, other: Self, yes: Self, no: Self) -> Self;
    /// Each lane is an index, from 0 to 31.
    fn look_up(self, table: &[i8; 32]) -> Self;
}

/// SSE2 or NEON, which every such processor has.
impl Bytes for i8x16 {
    const LANES: usize = 16;

    #[inline(always)]
    unsafe fn zeros() -> Self {
        Self::ZERO
    }
    #[inline(always)]
    fn all(self, value: i8) -> Self {
        Self::splat(value)
    }
    #[inline(always)]
    fn load(self, row: &Row) -> Self {
        Self::new(row.as_chunks().0[0])
    }
    #[inline(always)]
    fn row(self) -> Row {
        [self.to_array(); 4].as_flattened().as_chunks().0[0]
    }
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self.saturating_add(other)
    }
    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        self.saturating_sub(other)
    }
    #[inline(always)]
    fn max(self, other: Self) -> Self {
        i8x16::max(self, other)
    }
    #[inline(always)]
    fn min(self, other: Self) -> Self {
        i8x16::min(self, other)
    }
    #[inline(always)]
    fn if_above(self, other: Self, yes: Self, no: Self) -> Self {
        self.cmp_gt(other).blend(yes, no)
    }
    #[inline(always)]
    fn look_up(self, table: &[i8; 32]) -> Self {
        Self::new(self.to_array().map(|index| table[index as usize % 32]))
    }
}

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Bytes, MOST_LANES, Row};

    /// SAFETY, of every block here: a vector exists only after `zeros`, whose caller has checked the processor,
    /// and a `Row` is as long as the widest vector.
    macro_rules! bytes {
        ($name:ident($vector:ty), $all:ident, $twice:ident, $shuffle:ident, $if_above:expr, $($method:ident: $intrinsic:ident),*) => {
            #[derive(Clone, Copy)]
            pub struct $name($vector);

            impl Bytes for $name {
                const LANES: usize = size_of::<$vector>();

                #[inline(always)]
                unsafe fn zeros() -> Self {
                    Self(unsafe { $all(0) })
                }
                #[inline(always)]
                fn all(self, value: i8) -> Self {
                    Self(unsafe { $all(value) })
                }
                #[inline(always)]
                fn load(self, row: &Row) -> Self {
                    Self(unsafe { row.as_ptr().cast::<$vector>().read_unaligned() })
                }
                #[inline(always)]
                fn row(self) -> Row {
                    let mut row = [0; MOST_LANES];
                    unsafe { row.as_mut_ptr().cast::<$vector>().write_unaligned(self.0) };
                    row
                }
                $(
                    #[inline(always)]
                    fn $method(self, other: Self) -> Self {
                        Self(unsafe { $intrinsic(self.0, other.0) })
                    }
                )*
                #[inline(always)]
                fn if_above(self, other: Self, yes: Self, no: Self) -> Self {
                    Self(unsafe { $if_above(self.0, other.0, yes.0, no.0) })
                }
                #[inline(always)]
                fn look_up(self, table: &[i8; 32]) -> Self {
                    // A shuffle takes an index's low four bits.
                    let low = Self(unsafe { $shuffle($twice(_mm_loadu_si128(table.as_ptr().cast())), self.0) });
                    let high = Self(unsafe { $shuffle($twice(_mm_loadu_si128(table[16..].as_ptr().cast())), self.0) });
                    self.if_above(self.all(15), high, low)
                }
            }
        };
    }

    #[inline(always)]
    unsafe fn if_above_256(a: __m256i, b: __m256i, yes: __m256i, no: __m256i) -> __m256i {
        unsafe { _mm256_blendv_epi8(no, yes, _mm256_cmpgt_epi8(a, b)) }
    }

    #[inline(always)]
    unsafe fn if_above_512(a: __m512i, b: __m512i, yes: __m512i, no: __m512i) -> __m512i {
        unsafe { _mm512_mask_blend_epi8(_mm512_cmpgt_epi8_mask(a, b), no, yes) }
    }

    bytes!(
        Avx2(__m256i), _mm256_set1_epi8, _mm256_broadcastsi128_si256, _mm256_shuffle_epi8, if_above_256,
        plus: _mm256_adds_epi8, minus: _mm256_subs_epi8, max: _mm256_max_epi8, min: _mm256_min_epi8
    );
    bytes!(
        Avx512(__m512i), _mm512_set1_epi8, _mm512_broadcast_i32x4, _mm512_shuffle_epi8, if_above_512,
        plus: _mm512_adds_epi8, minus: _mm512_subs_epi8, max: _mm512_max_epi8, min: _mm512_min_epi8
    );
}
