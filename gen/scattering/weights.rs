//! Real weights as the kernel's signed integers.

use anyhow::{Result, ensure};

use crate::kernels::pp;

/// What some weights are multiplied by before they are rounded.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Scale {
    pub factor: f64,
    /// The worst change that rounding makes, as a fraction of the weight itself.
    pub error: f64,
}

/// Weights of like size, which share a scale.
#[derive(Debug, PartialEq)]
pub struct Band {
    /// Indices of weights.
    pub members: Vec<usize>,
    pub scale: Scale,
}

/// How far from a whole number a decimal fraction can land in binary.
const SLACK: f64 = 1e-9;
/// Squares of factors for smaller weights would leave the range of a double.
const SMALLEST: f64 = 1e-60;
/// Every two bands cost a pass. The last takes all that are left, which are some 40 decades below the largest.
const MOST_BANDS: usize = 24;

/// For weights of `bits` bits if those are fixed, or else of as many as the kernel can have. Whole numbers stay as they
/// are, and others are made whole by a round factor if there is one. Otherwise the largest fill the bits, and those
/// that would be left with few go into further bands.
pub fn bands(weights: &[f64], bits: Option<u32>) -> Result<Vec<Band>> {
    let most = |bits: u32| f64::from((1 << (bits - 1)) - 1);
    let (widest, limit) = (most(*pp::WEIGHT_BITS.end()), most(bits.unwrap_or(*pp::WEIGHT_BITS.end())));
    let mut rest: Vec<usize> = (0..weights.len()).collect();
    if weights.iter().all(|weight| weight.fract() == 0.0) && fit(weights, 1.0, widest) {
        let needed = weights.iter().map(|&weight| bits_for(weight as i32)).fold(0, u32::max);
        let (given, largest) = (bits.unwrap_or(0), largest(weights));
        ensure!(
            fit(weights, 1.0, limit),
            "a weight of {largest} needs a design with --weight-bits {needed}, not {given}"
        );
        return Ok(vec![Band { members: rest, scale: Scale { factor: 1.0, error: 0.0 } }]);
    }
    ensure!(largest(weights) > SMALLEST, "the largest weight is only {:e}; use another unit", largest(weights));
    let mut bands = Vec::new();
    while !rest.is_empty() {
        let values = |members: &[usize]| members.iter().map(|&index| weights[index]).collect::<Vec<_>>();
        let all = values(&rest);
        // With 16 bits, the smallest of a band is still 512.
        let least = largest(&all) / (2.0 * limit.cbrt().max(2.0)).min(1.5 * limit);
        let is_last = round_factor(&all, limit).is_some() || bands.len() + 1 == MOST_BANDS || least < SMALLEST;
        let members;
        (members, rest) =
            rest.into_iter().partition(|&index| is_last || weights[index] == 0.0 || weights[index].abs() >= least);
        bands.push(Band { scale: Scale::of(&values(&members), limit), members });
    }
    Ok(bands)
}

fn largest(weights: &[f64]) -> f64 {
    weights.iter().fold(0.0, |largest, weight| largest.max(weight.abs()))
}

fn fit(weights: &[f64], factor: f64, limit: f64) -> bool {
    weights.iter().all(|weight| (-limit - 1.0..=limit).contains(&(weight * factor).round()))
}

fn round_factor(weights: &[f64], limit: f64) -> Option<f64> {
    let is_whole = |value: f64| (value - value.round()).abs() < SLACK * value.abs().max(f64::MIN_POSITIVE);
    let mut factors = [2.0, 4.0, 8.0].into_iter().chain((-40..70).map(|power| 10f64.powi(power)));
    factors.find(|&factor| weights.iter().all(|weight| is_whole(weight * factor)) && fit(weights, factor, limit))
}

impl Scale {
    fn of(weights: &[f64], limit: f64) -> Scale {
        let factor = round_factor(weights, limit).unwrap_or(limit / largest(weights).max(SMALLEST));
        let change = |weight: &f64| ((weight * factor).round() / (weight * factor) - 1.0).abs();
        let error = weights.iter().filter(|weight| **weight != 0.0).map(change).fold(0.0, f64::max);
        Scale { factor, error: if error < SLACK { 0.0 } else { error } }
    }

    pub fn apply(self, weight: f64) -> i32 {
        (weight * self.factor).round() as i32
    }
}

/// The signed bits that hold a weight.
pub fn bits_for(weight: i32) -> u32 {
    33 - weight.max(!weight).leading_zeros()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_stay_exact_where_a_round_factor_allows() {
        let cases = [([-128.0, 127.0], 1.0), ([-64.0, 0.5], 2.0), ([0.07, -0.33], 100.0), ([1e6, 3e6], 1e-6)];
        for (weights, factor) in cases {
            assert_eq!(
                bands(&weights, Some(8)).unwrap(),
                [Band { members: vec![0, 1], scale: Scale { factor, error: 0.0 } }]
            );
        }
        assert_eq!([-128, 127, 128].map(bits_for), [8, 8, 9]);
    }

    #[test]
    fn other_weights_fill_the_bits_and_tell_their_error() {
        let scale = bands(&[0.1234, 1.0], Some(8)).unwrap()[0].scale;
        assert_eq!((scale.factor, scale.apply(0.1234)), (127.0, 16));
        assert!((scale.error - (16.0 / 127.0 / 0.1234 - 1.0)).abs() < 1e-12);
    }

    #[test]
    fn every_weight_keeps_its_digits_however_far_it_is_below_the_largest() {
        let mut random = fastrand::Rng::with_seed(1);
        let weights: Vec<f64> = (0..500).map(|_| (random.f64() - 0.5) * 10f64.powi(random.i32(-12..12))).collect();
        for Band { members, scale } in bands(&weights, None).unwrap() {
            let change =
                |&index: &usize| (f64::from(scale.apply(weights[index])) / scale.factor / weights[index] - 1.0).abs();
            assert!(members.iter().map(change).all(|change| change < 1e-3));
        }
    }

    #[test]
    fn whole_weights_that_a_wider_design_would_hold_are_refused() {
        let message = bands(&[79.0], Some(4)).unwrap_err().to_string();
        assert_eq!(message, "a weight of 79 needs a design with --weight-bits 8, not 4");
    }
}
