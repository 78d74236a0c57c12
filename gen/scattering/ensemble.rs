//! The mean and the spread over a file's models, kept up as they come.

/// At each point of a curve, `N` terms of which any weighted sum can be asked for afterwards.
pub struct Ensemble<const N: usize> {
    count: usize,
    pub means: Vec<[f64; N]>,
    /// The sums of the products of the terms' deviations, by Welford's method. One model needs none.
    squares: Vec<[[f64; N]; N]>,
}

impl<const N: usize> Ensemble<N> {
    pub fn new() -> Self {
        Self { count: 0, means: Vec::new(), squares: Vec::new() }
    }

    /// A curve that is shorter than another goes on with zeros.
    pub fn add(&mut self, mut curve: Vec<[f64; N]>) {
        self.count += 1;
        if self.count == 1 {
            self.means = curve;
            return;
        }
        let length = curve.len().max(self.means.len());
        [&mut curve, &mut self.means].into_iter().for_each(|values| values.resize(length, [0.0; N]));
        self.squares.resize(length, [[0.0; N]; N]);
        let count = self.count as f64;
        for ((terms, mean), squares) in curve.iter().zip(&mut self.means).zip(&mut self.squares) {
            let off: [f64; N] = std::array::from_fn(|at| terms[at] - mean[at]);
            for (row, (mean, squares)) in mean.iter_mut().zip(squares).enumerate() {
                *mean += off[row] / count;
                squares.iter_mut().zip(off).for_each(|(sum, other)| *sum += off[row] * other * (count - 1.0) / count);
            }
        }
    }

    /// The root mean square by which the models' weighted sums miss their mean, at each point. None for one model.
    pub fn spread(&self, weights: impl Fn(usize) -> [f64; N]) -> Option<Vec<f64>> {
        let at = |(point, squares): (usize, &[[f64; N]; N])| {
            let weights = weights(point);
            let sum: f64 = (0..N * N).map(|at| weights[at / N] * weights[at % N] * squares[at / N][at % N]).sum();
            (sum.max(0.0) / self.count as f64).sqrt()
        };
        (self.count > 1).then(|| self.squares.iter().enumerate().map(at).collect())
    }
}
