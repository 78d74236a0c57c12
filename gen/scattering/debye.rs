//! The Debye sum over a histogram.

use super::grid::Grid;
use crate::kernels::pp::Histogram;

/// The pairs of one bin.
struct Shell {
    /// Where they are taken to be, in Å.
    radius: f64,
    sum: f64,
    /// The sum of weight product x (d^2 - radius^2), in Å^2.
    excess: f64,
}

pub struct Shells(Vec<Shell>);

impl Shells {
    /// Without moments a bin's pairs sit at its centre, and with them at their rms distance. Signed weights can put
    /// that outside the bin, or cancel; the moment then enters as a first-order term in d^2.
    pub fn new(histogram: &Histogram, grid: &Grid) -> Shells {
        let width = grid.bin_width();
        let shell = |(bin, &sum): (usize, &i128)| {
            let (sum, low) = (sum as f64, bin as f64 * width);
            let centre = low + width / 2.0;
            let Some(&moment) = histogram.moments.get(bin) else { return Shell { radius: centre, sum, excess: 0.0 } };
            let moment = moment as f64 * grid.step * grid.step;
            let rms = (moment / sum).sqrt();
            let radius = if (rms - centre).abs() <= 0.501 * width { rms } else { centre };
            Shell { radius, sum, excess: moment - sum * radius * radius }
        };
        let shells = histogram.sums.iter().enumerate().map(shell);
        Shells(shells.filter(|shell| shell.sum != 0.0 || shell.excess != 0.0).collect())
    }

    /// The sum over the pairs of weight product x sin(qd) / qd.
    pub fn sum(&self, q: f64) -> f64 {
        let term = |shell: &Shell| {
            let x = q * shell.radius;
            // The function and its derivative in x^2, by their series where the quotients would lose their digits.
            let (sinc, slope) = if x < 1e-3 {
                (1.0 - x * x / 6.0, -1.0 / 6.0)
            } else {
                let (sine, cosine) = x.sin_cos();
                (sine / x, (cosine - sine / x) / (2.0 * x * x))
            };
            shell.sum * sinc + shell.excess * q * q * slope
        };
        self.0.iter().map(term).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_that_cancel_in_a_bin_still_scatter() {
        let grid = Grid { step: 0.01, bin_shift: 3, bins: 101 };
        let mut histogram = Histogram { sums: vec![0; 101], moments: vec![0; 101], outside: 0 };
        histogram.moments[100] = 806 * 806 - 802 * 802;
        let exact = 8.06f64.sin() / 8.06 - 8.02f64.sin() / 8.02;
        assert!((Shells::new(&histogram, &grid).sum(1.0) / exact - 1.0).abs() < 0.01);
    }
}
