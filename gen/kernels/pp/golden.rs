//! The histogram by its definition, one pair at a time.

use super::{Histogram, Limits, Particle, Pass, Sets};

pub fn histogram(limits: &Limits, pass: &Pass) -> Histogram {
    let mut histogram = Histogram::zeros(limits.bins, limits.moments);
    let mut count = |a: &Particle, b: &Particle| {
        let square = |from: u32, to: u32| u64::from(from.abs_diff(to)).pow(2);
        let squared_distance = square(a.x, b.x) + square(a.y, b.y) + square(a.z, b.z);
        let product = i128::from(a.weight) * i128::from(b.weight);
        match (squared_distance.isqrt() >> pass.bin_shift).checked_sub(pass.first_bin.into()) {
            Some(bin) if bin < u64::from(limits.bins) => {
                histogram.sums[bin as usize] += product;
                if limits.moments {
                    histogram.moments[bin as usize] += product * i128::from(squared_distance);
                }
            }
            _ => histogram.outside += 1,
        }
    };
    match pass.sets {
        Sets::One(set) => set.iter().enumerate().for_each(|(i, a)| set[..i].iter().for_each(|b| count(a, b))),
        Sets::Two(first, second) => first.iter().for_each(|a| second.iter().for_each(|b| count(a, b))),
    }
    histogram
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Squared distances: 25 from the first to the second, 1625 to the third, and 1600 between those two.
    const TRIANGLE: [Particle; 3] = [
        Particle { x: 0, y: 0, z: 0, weight: 2 },
        Particle { x: 3, y: 4, z: 0, weight: -3 },
        Particle { x: 3, y: 4, z: 40, weight: 5 },
    ];

    /// Index, sum and moment of each filled bin, and the pairs outside.
    fn filled(sets: Sets, bin_shift: u32, first_bin: u32) -> (Vec<(usize, i128, i128)>, u64) {
        let limits = Limits { bins: 16, coord_bits: 16, weight_bits: 8, moments: true };
        let found = histogram(&limits, &Pass { sets, bin_shift, first_bin });
        let bins = (0..16).map(|bin| (bin, found.sums[bin], found.moments[bin]));
        (bins.filter(|&(_, sum, _)| sum != 0).collect(), found.outside)
    }

    #[test]
    fn one_set_counts_each_pair_once() {
        assert_eq!(filled(Sets::One(&TRIANGLE), 2, 0), (vec![(1, -6, -150), (10, 10 - 15, 16250 - 24000)], 0));
    }

    #[test]
    fn pairs_on_either_side_of_the_window_are_outside() {
        assert_eq!(filled(Sets::One(&TRIANGLE), 0, 0), (vec![(5, -6, -150)], 2));
        assert_eq!(filled(Sets::One(&TRIANGLE), 0, 16), (vec![], 3));
        assert_eq!(filled(Sets::One(&TRIANGLE), 0, 32), (vec![(8, -5, -7750)], 1));
    }

    #[test]
    fn two_sets_pair_particles_that_coincide() {
        assert_eq!(filled(Sets::Two(&TRIANGLE[..1], &TRIANGLE[..2]), 0, 0), (vec![(0, 4, 0), (5, -6, -150)], 0));
    }
}
