//! Vectors of 16-bit or 32-bit scores behind one trait, so that the recurrence is written once.

use std::ops::{Add, Sub};

use wide::{CmpEq, CmpGt, i16x16, i32x8};

/// Additions and subtractions wrap. Every method is inlined, so that it takes on the instruction set of `enabled`.
pub trait Lanes: Copy + Send + Sync + Add<Output = Self> + Sub<Output = Self> {
    const COUNT: usize;
    const BITS: usize;
    /// Of each lane, in what `above` gives.
    const MASK_BITS: usize;
    /// Scores up to this far from zero leave room for one more step.
    const LIMIT: i64 = (1 << (Self::BITS - 1)) - 512;

    /// Runs `work`, which must be inlined too, with this vector's instructions. Panics if the processor lacks them.
    fn enabled<T>(work: impl FnOnce() -> T) -> T;
    /// Each value is cut to a lane's width.
    fn from_fn(value: impl FnMut(usize) -> i32) -> Self;
    fn splat(value: i32) -> Self;
    fn lane(&self, index: usize) -> i32;
    fn max(self, other: Self) -> Self;
    fn highest(self) -> i32;
    /// The lanes where it is greater, lowest first.
    fn above(self, other: Self) -> u32;
    #[inline(always)]
    fn is_any_above(self, other: Self) -> bool {
        self.above(other) != 0
    }
    /// `yes` in the lanes where it is greater, and `no` in the others.
    fn if_above(self, other: Self, yes: Self, no: Self) -> Self;
    fn if_equal(self, other: Self, yes: Self, no: Self) -> Self;
    /// Moves every lane up by a power of two below `COUNT`, and fills the lowest.
    fn shifted(self, lanes: usize, fill: i32) -> Self;
}

/// What needs no instructions of its own. The vector is an array in memory.
macro_rules! as_array {
    ($lane:ty, $count:expr, $new:expr, $array:expr) => {
        const COUNT: usize = $count;
        const BITS: usize = <$lane>::BITS as usize;

        #[inline(always)]
        fn from_fn(mut value: impl FnMut(usize) -> i32) -> Self {
            // `array::from_fn` is not always inlined, which costs a third of the time.
            let mut lanes: [$lane; $count] = [0; $count];
            for (index, lane) in lanes.iter_mut().enumerate() {
                *lane = value(index) as $lane;
            }
            $new(lanes)
        }
        #[inline(always)]
        fn splat(value: i32) -> Self {
            $new([value as $lane; $count])
        }
        #[inline(always)]
        fn lane(&self, index: usize) -> i32 {
            $array(self)[index].into()
        }
        #[inline(always)]
        fn highest(self) -> i32 {
            $array(&self).iter().copied().fold(<$lane>::MIN, Ord::max).into()
        }
    };
}

/// SSE2 or NEON, which every such processor has.
macro_rules! portable {
    ($vector:ty, $lane:ty, $count:literal) => {
        impl Lanes for $vector {
            as_array!($lane, $count, Self::new, Self::as_array_ref);
            const MASK_BITS: usize = 1;

            #[inline(always)]
            fn enabled<T>(work: impl FnOnce() -> T) -> T {
                work()
            }
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                <$vector>::max(self, other)
            }
            #[inline(always)]
            fn above(self, other: Self) -> u32 {
                self.cmp_gt(other).move_mask() as u32
            }
            #[inline(always)]
            fn if_equal(self, other: Self, yes: Self, no: Self) -> Self {
                self.cmp_eq(other).blend(yes, no)
            }
            #[inline(always)]
            fn if_above(self, other: Self, yes: Self, no: Self) -> Self {
                self.cmp_gt(other).blend(yes, no)
            }
            #[inline(always)]
            fn shifted(self, lanes: usize, fill: i32) -> Self {
                Self::from_fn(|lane| if lane < lanes { fill } else { self.lane(lane - lanes) })
            }
        }
    };
}

portable!(i16x16, i16, 16);
portable!(i32x8, i32, 8);

#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2Longs, Avx2Words, Avx512Longs, Avx512Words};

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    use std::ops::{Add, Sub};

    use super::Lanes;

    /// SAFETY, of every block here: a vector and its array are alike in memory, and vectors are only computed with
    /// in a `Profile`, which is made in `enabled`.
    macro_rules! x86 {
        ($name:ident($vector:ty), $feature:tt, [$lane:ty; $count:literal], $add:ident, $sub:ident, $max:ident,
         $above:ident, $equal:ident, $blend:expr, $mask:expr, $mask_bits:literal, $shift:ident) => {
            #[derive(Clone, Copy)]
            pub struct $name($vector);

            impl $name {
                #[inline(always)]
                fn new(lanes: [$lane; $count]) -> Self {
                    Self(unsafe { transmute::<[$lane; $count], $vector>(lanes) })
                }
                #[inline(always)]
                fn array(&self) -> &[$lane; $count] {
                    unsafe { &*(&raw const self.0).cast() }
                }
            }

            impl Add for $name {
                type Output = Self;
                #[inline(always)]
                fn add(self, other: Self) -> Self {
                    Self(unsafe { $add(self.0, other.0) })
                }
            }

            impl Sub for $name {
                type Output = Self;
                #[inline(always)]
                fn sub(self, other: Self) -> Self {
                    Self(unsafe { $sub(self.0, other.0) })
                }
            }

            impl Lanes for $name {
                as_array!($lane, $count, Self::new, Self::array);
                const MASK_BITS: usize = $mask_bits;

                #[inline(always)]
                fn enabled<T>(work: impl FnOnce() -> T) -> T {
                    #[target_feature(enable = $feature)]
                    fn run<T>(work: impl FnOnce() -> T) -> T {
                        work()
                    }
                    assert!(is_x86_feature_detected!($feature));
                    unsafe { run(work) }
                }
                #[inline(always)]
                fn max(self, other: Self) -> Self {
                    Self(unsafe { $max(self.0, other.0) })
                }
                #[inline(always)]
                fn above(self, other: Self) -> u32 {
                    unsafe { $mask($above(self.0, other.0)) as u32 }
                }
                #[inline(always)]
                fn if_equal(self, other: Self, yes: Self, no: Self) -> Self {
                    Self(unsafe { $blend($equal(self.0, other.0), no.0, yes.0) })
                }
                #[inline(always)]
                fn if_above(self, other: Self, yes: Self, no: Self) -> Self {
                    Self(unsafe { $blend($above(self.0, other.0), no.0, yes.0) })
                }
                #[inline(always)]
                fn shifted(self, lanes: usize, fill: i32) -> Self {
                    Self(unsafe { $shift(self.0, lanes * size_of::<$lane>(), Self::splat(fill).0) })
                }
            }
        };
    }

    #[inline(always)]
    unsafe fn blend_256(mask: __m256i, no: __m256i, yes: __m256i) -> __m256i {
        unsafe { _mm256_blendv_epi8(no, yes, mask) }
    }

    /// Bytes move only within 128 bits, so each 128 are first put beside those below them.
    #[inline(always)]
    unsafe fn shift_256(vector: __m256i, bytes: usize, fill: __m256i) -> __m256i {
        unsafe {
            let below = _mm256_permute2x128_si256::<2>(vector, fill);
            match bytes {
                2 => _mm256_alignr_epi8::<14>(vector, below),
                4 => _mm256_alignr_epi8::<12>(vector, below),
                8 => _mm256_alignr_epi8::<8>(vector, below),
                _ => below,
            }
        }
    }

    #[inline(always)]
    unsafe fn shift_512(vector: __m512i, bytes: usize, fill: __m512i) -> __m512i {
        unsafe {
            match bytes {
                2 => _mm512_alignr_epi8::<14>(vector, _mm512_alignr_epi32::<12>(vector, fill)),
                4 => _mm512_alignr_epi32::<15>(vector, fill),
                8 => _mm512_alignr_epi32::<14>(vector, fill),
                16 => _mm512_alignr_epi32::<12>(vector, fill),
                _ => _mm512_alignr_epi32::<8>(vector, fill),
            }
        }
    }

    x86!(
        Avx2Words(__m256i),
        "avx2",
        [i16; 16],
        _mm256_add_epi16,
        _mm256_sub_epi16,
        _mm256_max_epi16,
        _mm256_cmpgt_epi16,
        _mm256_cmpeq_epi16,
        blend_256,
        _mm256_movemask_epi8,
        2,
        shift_256
    );
    x86!(
        Avx2Longs(__m256i),
        "avx2",
        [i32; 8],
        _mm256_add_epi32,
        _mm256_sub_epi32,
        _mm256_max_epi32,
        _mm256_cmpgt_epi32,
        _mm256_cmpeq_epi32,
        blend_256,
        _mm256_movemask_epi8,
        4,
        shift_256
    );
    x86!(
        Avx512Words(__m512i),
        "avx512bw",
        [i16; 32],
        _mm512_add_epi16,
        _mm512_sub_epi16,
        _mm512_max_epi16,
        _mm512_cmpgt_epi16_mask,
        _mm512_cmpeq_epi16_mask,
        _mm512_mask_blend_epi16,
        u32::from,
        1,
        shift_512
    );
    x86!(
        Avx512Longs(__m512i),
        "avx512bw",
        [i32; 16],
        _mm512_add_epi32,
        _mm512_sub_epi32,
        _mm512_max_epi32,
        _mm512_cmpgt_epi32_mask,
        _mm512_cmpeq_epi32_mask,
        _mm512_mask_blend_epi32,
        u32::from,
        1,
        shift_512
    );
}
