//! What the counter knows of a scalar or a pointer.

use super::algebra::Affine;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    Bool,
    Integer {
        bits: u32,
        signed: bool,
    },
    Float {
        bits: u32,
    },
    /// A fixed-point number, or an integer wider than `WIDEST`. Its value is not followed.
    Opaque {
        bits: u32,
    },
}

impl Scalar {
    pub const INT: Scalar = Scalar::Integer { bits: 32, signed: true };
    pub const LONG: Scalar = Scalar::Integer { bits: 64, signed: true };
    pub const SIZE: Scalar = Scalar::Integer { bits: 64, signed: false };
    /// Holds the product of two 32-bit numbers, and the sum of two 64-bit ones.
    pub const WIDEST: Scalar = Scalar::Integer { bits: 72, signed: true };
    pub const DOUBLE: Scalar = Scalar::Float { bits: 64 };

    pub fn integer(bits: u32, signed: bool) -> Scalar {
        if bits < Scalar::WIDEST.bits() { Scalar::Integer { bits, signed } } else { Scalar::Opaque { bits } }
    }

    pub fn bits(self) -> u32 {
        match self {
            Scalar::Bool => 1,
            Scalar::Integer { bits, .. } | Scalar::Float { bits } | Scalar::Opaque { bits } => bits,
        }
    }

    pub fn bytes(self) -> u64 {
        self.bits().div_ceil(8).next_power_of_two().into()
    }

    pub fn is_opaque(self) -> bool {
        matches!(self, Scalar::Opaque { .. })
    }

    pub fn is_float(self) -> bool {
        matches!(self, Scalar::Float { .. })
    }

    /// The least and the greatest value of an integer type.
    pub fn range(self) -> (i128, i128) {
        match self {
            Scalar::Bool => (0, 1),
            Scalar::Integer { bits, signed: false } => (0, (1 << bits) - 1),
            Scalar::Integer { bits, signed: true } => (-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            Scalar::Float { .. } | Scalar::Opaque { .. } => Scalar::LONG.range(),
        }
    }

    pub fn holds(self, value: i128) -> bool {
        let (least, greatest) = self.range();
        (least..=greatest).contains(&value)
    }

    /// C's integer promotion.
    pub fn promoted(self) -> Scalar {
        if !self.is_float() && !self.is_opaque() && self.bits() < 32 { Scalar::INT } else { self }
    }

    /// C's usual arithmetic conversions.
    pub fn common(self, other: Scalar) -> Scalar {
        let rank = |scalar: &Scalar| (scalar.is_float(), scalar.is_opaque(), scalar.bits(), scalar.range().1);
        std::cmp::max_by_key(self.promoted(), other.promoted(), rank)
    }
}

/// Why a number is not known. Of two causes the later one here wins: no flag would make data known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Overflow,
    DivisionByZero,
    LocalSize,
    Parameter(usize),
    Data,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Number {
    Integer(Affine),
    Real(f64),
    Unknown(Cause),
}

/// The arrays that a pointer may point into: bit 0 for all that is on the chip, then a bit for each array off it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Arrays(u128);

impl Arrays {
    pub const NONE: Arrays = Arrays(0);
    pub const ON_CHIP: Arrays = Arrays(1);
    pub const MOST: usize = 127;

    pub fn dram(index: usize) -> Arrays {
        Arrays(2 << index)
    }

    pub fn union(self, other: Arrays) -> Arrays {
        Arrays(self.0 | other.0)
    }

    pub fn any_on_chip(self) -> bool {
        self.0 & 1 != 0
    }

    pub fn any_in_dram(self) -> bool {
        self.0 > 1
    }

    pub fn dram_indices(self) -> impl Iterator<Item = usize> {
        (0..Self::MOST).filter(move |&index| self.0 & Self::dram(index).0 != 0)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    /// For a pointer, its address.
    pub number: Number,
    pub arrays: Arrays,
}

impl Value {
    pub const DATA: Value = Value::plain(Number::Unknown(Cause::Data));

    pub const fn plain(number: Number) -> Value {
        Value { number, arrays: Arrays::NONE }
    }

    pub fn integer(value: i128) -> Value {
        Value::plain(Number::Integer(value.into()))
    }

    pub fn within(arrays: Arrays) -> Value {
        Value { number: Number::Unknown(Cause::Data), arrays }
    }
}
