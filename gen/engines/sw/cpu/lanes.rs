//! Vectors of 16-bit or 32-bit scores behind one trait, so that the recurrence is written once.

use std::ops::{Add, BitAnd, BitOr, Sub};

use wide::{CmpGt, i16x16, i32x8};

pub trait Lanes:
    Copy + Send + Sync + Add<Output = Self> + Sub<Output = Self> + BitAnd<Output = Self> + BitOr<Output = Self>
{
    const COUNT: usize;
    const BITS: usize;
    /// Scores up to this far from zero leave room for one more step.
    const LIMIT: i64 = (1 << (Self::BITS - 1)) - 512;

    /// Each value is cut to a lane's width. Lanes are filled in order.
    fn from_fn(value: impl FnMut(usize) -> i32) -> Self;
    fn splat(value: i32) -> Self;
    fn lane(&self, index: usize) -> i32;
    fn max(self, other: Self) -> Self;
    fn highest(self) -> i32;
    /// All ones in the lanes where it is greater.
    fn above(self, other: Self) -> Self;
    /// Takes `yes` in the lanes that are all ones.
    fn select(self, yes: Self, no: Self) -> Self;
}

macro_rules! lanes {
    ($vector:ty, $lane:ty, $count:literal) => {
        impl Lanes for $vector {
            const COUNT: usize = $count;
            const BITS: usize = <$lane>::BITS as usize;

            #[inline(always)]
            fn from_fn(mut value: impl FnMut(usize) -> i32) -> Self {
                // `array::from_fn` is not always inlined, which costs a third of the time.
                let mut lanes = [0; $count];
                for (index, lane) in lanes.iter_mut().enumerate() {
                    *lane = value(index) as $lane;
                }
                Self::new(lanes)
            }
            #[inline(always)]
            fn splat(value: i32) -> Self {
                Self::new([value as $lane; $count])
            }
            #[inline(always)]
            fn lane(&self, index: usize) -> i32 {
                self.as_array_ref()[index].into()
            }
            #[inline(always)]
            fn max(self, other: Self) -> Self {
                <$vector>::max(self, other)
            }
            #[inline(always)]
            fn highest(self) -> i32 {
                self.reduce_max().into()
            }
            #[inline(always)]
            fn above(self, other: Self) -> Self {
                self.cmp_gt(other)
            }
            #[inline(always)]
            fn select(self, yes: Self, no: Self) -> Self {
                self.blend(yes, no)
            }
        }
    };
}

lanes!(i16x16, i16, 16);
lanes!(i32x8, i32, 8);
