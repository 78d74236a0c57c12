//! A constant plus whole multiples of symbols.

use super::Symbol;
use super::ratio::{LOST, add, multiply};

#[derive(Clone, Debug, PartialEq)]
pub struct Affine {
    pub constant: i128,
    /// By symbol, with no trailing zero.
    pub(super) slopes: Vec<i128>,
}

impl From<i128> for Affine {
    fn from(constant: i128) -> Affine {
        Affine { constant, slopes: Vec::new() }
    }
}

impl Affine {
    pub(super) fn new(constant: i128, mut slopes: Vec<i128>) -> Affine {
        while slopes.last() == Some(&0) {
            slopes.pop();
        }
        Affine { constant, slopes }
    }

    pub fn symbol(symbol: Symbol) -> Affine {
        let mut slopes = vec![0; symbol + 1];
        slopes[symbol] = 1;
        Affine { constant: 0, slopes }
    }

    pub fn is_constant(&self) -> bool {
        self.slopes.is_empty()
    }

    pub fn innermost(&self) -> Option<Symbol> {
        self.slopes.len().checked_sub(1)
    }

    pub fn slope(&self, symbol: Symbol) -> i128 {
        self.slopes.get(symbol).copied().unwrap_or(0)
    }

    pub fn is_lost(&self) -> bool {
        self.constant == LOST || self.slopes.contains(&LOST)
    }

    /// `self + factor * other`
    pub fn plus_times(&self, factor: i128, other: &Affine) -> Affine {
        let symbols = 0..self.slopes.len().max(other.slopes.len());
        let slopes = symbols.map(|symbol| add(self.slope(symbol), multiply(factor, other.slope(symbol))));
        Affine::new(add(self.constant, multiply(factor, other.constant)), slopes.collect())
    }

    pub fn plus(&self, other: &Affine) -> Affine {
        self.plus_times(1, other)
    }

    pub fn minus(&self, other: &Affine) -> Affine {
        self.plus_times(-1, other)
    }

    pub fn times(&self, factor: i128) -> Affine {
        Affine::from(0).plus_times(factor, self)
    }

    pub fn shifted(mut self, by: i128) -> Affine {
        self.constant = add(self.constant, by);
        self
    }

    pub fn substitute(&self, symbol: Symbol, value: &Affine) -> Affine {
        let mut rest = self.slopes.clone();
        let slope = rest.get_mut(symbol).map_or(0, std::mem::take);
        Affine::new(self.constant, rest).plus_times(slope, value)
    }
}
