//! Real weights as the kernel's signed integers.

use anyhow::{Result, ensure};

use crate::kernels::pp;

/// What a group's weights are multiplied by before they are rounded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub factor: f64,
    /// The worst change that rounding makes, as a fraction of the largest weight.
    pub error: f64,
}

/// How far from a whole number a decimal fraction can land in binary.
const SLACK: f64 = 1e-9;

impl Scale {
    /// For weights of `bits` bits if those are fixed, or else of as many as the kernel can have. Whole numbers stay
    /// as they are, others are made whole by a round factor if there is one, and otherwise they fill the bits.
    pub fn of(weights: &[f64], bits: Option<u32>) -> Result<Scale> {
        let most = |bits: u32| f64::from((1 << (bits - 1)) - 1);
        let (widest, limit) = (most(*pp::WEIGHT_BITS.end()), most(bits.unwrap_or(*pp::WEIGHT_BITS.end())));
        let largest = weights.iter().fold(0.0, |largest: f64, weight| largest.max(weight.abs()));
        let fit =
            |factor: f64, limit: f64| weights.iter().all(|w| (-limit - 1.0..=limit).contains(&(w * factor).round()));
        if weights.iter().all(|weight| weight.fract() == 0.0) && fit(1.0, widest) {
            let (given, needed) = (bits.unwrap_or(0), bits_for(weights, 1.0));
            ensure!(fit(1.0, limit), "a weight of {largest} needs a design with --weight-bits {needed}, not {given}");
            return Ok(Scale { factor: 1.0, error: 0.0 });
        }
        ensure!(largest > 1e-60, "the largest weight is only {largest:e}; use another unit");
        let is_whole = |value: f64| (value - value.round()).abs() < SLACK * value.abs().max(f64::MIN_POSITIVE);
        let powers_of_ten = (-40..70).map(|power| 10f64.powi(power));
        let mut round_factors = [2.0, 4.0, 8.0].into_iter().chain(powers_of_ten);
        let exact =
            round_factors.find(|factor| fit(*factor, limit) && weights.iter().all(|weight| is_whole(weight * factor)));
        let factor = exact.unwrap_or(limit / largest);
        let change = |weight: &f64| (weight * factor - (weight * factor).round()).abs() / limit;
        let error = weights.iter().map(change).fold(0.0, f64::max);
        Ok(Scale { factor, error: if error < SLACK { 0.0 } else { error } })
    }

    pub fn apply(self, weight: f64) -> i32 {
        (weight * self.factor).round() as i32
    }
}

/// The signed bits that hold these weights times `factor`.
pub fn bits_for(weights: &[f64], factor: f64) -> u32 {
    let scale = Scale { factor, error: 0.0 };
    let magnitude = |weight: &f64| scale.apply(*weight).max(!scale.apply(*weight));
    weights.iter().map(|weight| 33 - magnitude(weight).leading_zeros()).max().unwrap_or(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_stay_exact_where_a_round_factor_allows() {
        let cases = [([-128.0, 127.0], 1.0), ([-64.0, 0.5], 2.0), ([0.07, -0.33], 100.0), ([1e6, 3e6], 1e-6)];
        for (weights, factor) in cases {
            assert_eq!(Scale::of(&weights, Some(8)).unwrap(), Scale { factor, error: 0.0 });
        }
        assert_eq!((bits_for(&[-128.0, 127.0], 1.0), bits_for(&[128.0], 1.0)), (8, 9));
    }

    #[test]
    fn other_weights_fill_the_bits_and_tell_their_error() {
        let scale = Scale::of(&[0.1234, 1.0], Some(8)).unwrap();
        assert_eq!((scale.factor, scale.apply(0.1234)), (127.0, 16));
        assert!((scale.error - (16.0 / 127.0 - 0.1234)).abs() < 1e-12);
    }

    #[test]
    fn whole_weights_that_a_wider_design_would_hold_are_refused() {
        let message = Scale::of(&[79.0], Some(4)).unwrap_err().to_string();
        assert_eq!(message, "a weight of 79 needs a design with --weight-bits 8, not 4");
    }
}
