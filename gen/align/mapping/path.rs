//! What an alignment's own steps say about its place.

use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::kernels::sw::traceback::{self, Step};

/// Steps that end at the query's last code, and at `end` among the codes around them in the target.
pub struct TracedPath<'a> {
    pub scoring: &'a Scoring,
    pub query: &'a [u8],
    pub surroundings: &'a [u8],
    pub end: usize,
    pub steps: &'a [Step],
}

impl TracedPath<'_> {
    pub fn earnings(&self) -> impl Iterator<Item = i32> {
        traceback::earnings(self.scoring, self.query, &self.surroundings[..self.end], self.steps)
    }

    /// The most that the same steps earn a little further along the target, as they do in a tandem repeat. Masking
    /// cannot find such a place, which shares letters with this one. One that falls behind by `hopeless` is given up.
    pub fn best_shifted(&self, mode: Mode, hopeless: i32) -> Option<i32> {
        let (own, worst): (Vec<i32>, _) = (self.earnings().collect(), self.scoring.worst_score());
        let earns = |end: usize| {
            let (mut column, mut row, mut own_sum, mut sum, mut best) = (self.query.len(), end as isize, 0, 0, None);
            for (&step, &own) in self.steps.iter().rev().zip(&own) {
                column -= usize::from(step != Step::Delete);
                row -= isize::from(step != Step::Insert);
                let code = self.surroundings.get(row as usize).filter(|_| step == Step::Pair);
                let past_the_end = if step == Step::Pair { worst } else { own };
                sum += code.map_or(past_the_end, |&code| self.scoring.score(self.query[column], code));
                own_sum += own;
                if mode == Mode::Local {
                    sum = sum.max(0);
                    best = best.max(Some(sum));
                }
                if own_sum - sum > hopeless {
                    return best;
                }
            }
            best.max(Some(sum))
        };
        let span = self.steps.iter().filter(|&&step| step != Step::Insert).count();
        let ends = (self.end + 1).saturating_sub(span)..self.end + span;
        ends.filter(|&end| end != self.end && mode != Mode::Global).filter_map(earns).max()
    }
}

/// The most that any stretch of a path earns: its score as a local alignment.
pub fn best_stretch(earnings: impl Iterator<Item = i32>) -> i32 {
    let (mut sum, mut best) = (0, 0);
    for earned in earnings {
        sum = (sum + earned).max(0);
        best = best.max(sum);
    }
    best
}
