//! What the host found in a sample of a search's pairs, from which its share of the whole search is predicted.

use crate::kernels::sw::filter::FilterDesign;
use crate::kernels::sw::filter::chain::NarrowScores;
use crate::kernels::sw::scoring::Scoring;
use crate::kernels::sw::window::Window;

/// One strand of a query, against some of the targets.
pub struct SampledQuery {
    pub length: usize,
    pub least: i32,
    /// How many queries it stands for.
    pub weight: f64,
    /// The letters of its targets, and how many targets each of those stands for.
    pub rows: usize,
    pub target_weight: f64,
    /// The score and the target's length, of the pairs that some filter would mark.
    pub scores: Vec<(i32, usize)>,
    /// Those that are traced back, sorted by their last column, and how many each stands for.
    pub windows: Vec<Window>,
    pub window_weight: f64,
}

impl SampledQuery {
    /// The lengths of the targets that this filter marks. None if it does not take the query.
    pub fn marked(&self, design: &FilterDesign, narrow: &NarrowScores) -> Option<impl Iterator<Item = usize>> {
        let from = design.takes(self.length, self.least).then(|| narrow.marked_from(self.least))?;
        Some(self.scores.iter().filter(move |(score, _)| *score >= from).map(|&(_, length)| length))
    }
}

/// Of the cells, what a filter would leave to the host.
pub fn host_share(sample: &[SampledQuery], design: &FilterDesign, scoring: &Scoring) -> f64 {
    let narrow = design.narrow(scoring);
    let cells =
        |rows: &dyn Fn(&SampledQuery) -> usize| sample.iter().map(|it| it.length as f64 * rows(it) as f64).sum::<f64>();
    cells(&|query| query.marked(design, &narrow).map_or(query.rows, Iterator::sum)) / cells(&|query| query.rows)
}
