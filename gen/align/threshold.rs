//! Which scores count as hits: `--min-score` and `--max-evalue`.

use std::collections::HashMap;

use anyhow::{Result, ensure};

use super::AlignOptions;
use super::statistics::Statistics;
use super::store::Sequences;
use crate::kernels::sw::scoring::{Mode, Scoring};

#[derive(Debug, Clone, Copy)]
pub struct Threshold {
    min_score: Option<i32>,
    max_evalue: Option<(f64, Statistics)>,
}

impl Threshold {
    /// Without `targets`, each pair is a search of its own.
    pub fn new(options: AlignOptions, scoring: &Scoring, mode: Mode, targets: Option<&Sequences>) -> Result<Self> {
        let with_statistics = |most: f64| {
            ensure!(most > 0.0 && most.is_finite(), "the highest E-value must be a number above 0, not {most}");
            Ok((most, Statistics::new(scoring, mode, targets)?))
        };
        Ok(Self { min_score: options.min_score, max_evalue: options.max_evalue.map(with_statistics).transpose()? })
    }

    pub fn is_given(&self) -> bool {
        self.min_score.is_some() || self.max_evalue.is_some()
    }

    pub fn accepts(&self, score: i32, query_length: usize, target_length: usize) -> bool {
        let is_rare =
            |(most, it): (f64, Statistics)| score > 0 && it.evalue(score, query_length, target_length) <= most;
        self.min_score.is_none_or(|least| score >= least) && self.max_evalue.is_none_or(is_rare)
    }

    /// Gives, for a query's length, a score under which no target is accepted.
    pub fn least_scores(self) -> impl FnMut(usize) -> i32 + Send {
        let (mut by_length, mut target_factors) = (HashMap::new(), Vec::new());
        move |length| {
            let least = self.min_score.unwrap_or(i32::MIN);
            let Some((most, statistics)) = self.max_evalue else { return least };
            let may_pass = |&score: &i32| {
                if target_factors.len() < score as usize {
                    target_factors.push(statistics.target_factor(score));
                }
                statistics.least_evalue(score, length, target_factors[score as usize - 1]) <= most
            };
            least.max(*by_length.entry(length).or_insert_with(|| (1..).find(may_pass).unwrap_or(1)))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::sw::scoring::tests::scoring;

    #[test]
    fn no_target_is_accepted_under_the_least_score_and_some_is_soon_above_it() {
        let targets = Sequences::new([("short", "W".repeat(9)), ("long", "A".repeat(3000))]).unwrap();
        for flags in ["--preset protein", "--matrix PAM30 --gap-open 10 --gap-extend 1", "--preset dna"] {
            let scoring = &scoring(flags);
            for (most, length) in [(10.0, 30), (1e-3, 12), (1e-3, 400), (1e-10, 2000)] {
                let options = AlignOptions { max_evalue: Some(most), ..Default::default() };
                let threshold = Threshold::new(options, scoring, Mode::Local, Some(&targets)).unwrap();
                let can_score = |score| (score as usize).div_ceil(scoring.best_score() as usize)..=3000;
                let is_accepted =
                    |&score: &i32| can_score(score).any(|target| threshold.accepts(score, length, target));
                let (least, first) = (threshold.least_scores()(length), (1..).find(is_accepted).unwrap());
                assert!((first - 12..=first).contains(&least), "{flags}, {most}, {length}: {least} for {first}");
            }
        }
    }
}
