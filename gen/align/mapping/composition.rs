//! Sorts a sample of the reference by the letters that it is made of.

use crate::kernels::sw::scoring::Scoring;

/// A stretch of this many letters is of a kind of its own if this share of them would have to change to fit a known one.
const TELLING_LETTERS: usize = 2048;
const OTHER_KIND: f64 = 0.15;
const MOST_KINDS: usize = 8;

/// Codes from one target, without those that match nothing.
pub struct Stretch {
    pub codes: Vec<u8>,
    pub target_length: usize,
}

/// Each code's share of some letters.
pub struct LetterShares(Vec<f64>);

impl LetterShares {
    pub fn of<'a>(codes: impl IntoIterator<Item = &'a u8>, scoring: &Scoring) -> Self {
        let mut counts = vec![0.0; scoring.letters()];
        codes.into_iter().for_each(|&code| counts[usize::from(code)] += 1.0);
        let total = counts.iter().sum::<f64>().max(1.0);
        Self(counts.into_iter().map(|count| count / total).collect())
    }

    /// The share of the letters that would have to change.
    pub fn distance(&self, other: &Self) -> f64 {
        self.0.iter().zip(&other.0).map(|(one, other)| (one - other).abs()).sum::<f64>() / 2.0
    }

    pub fn nearest(&self, among: &[Self]) -> usize {
        let distance = |at: &usize| self.distance(&among[*at]);
        (0..among.len()).min_by(|one, other| distance(one).total_cmp(&distance(other))).unwrap_or(0)
    }
}

/// The stretches in groups of like composition. There is at least one group.
pub fn sorted(sample: Vec<Stretch>, scoring: &Scoring) -> Vec<Vec<Stretch>> {
    let own = |stretch: &Stretch| LetterShares::of(&stretch.codes, scoring);
    let mut centres = vec![LetterShares::of(pool(&sample), scoring)];
    for candidate in sample.iter().filter(|stretch| stretch.codes.len() >= TELLING_LETTERS).map(own) {
        if centres.len() < MOST_KINDS && centres.iter().all(|centre| centre.distance(&candidate) > OTHER_KIND) {
            centres.push(candidate);
        }
    }
    let mut kinds: Vec<Vec<Stretch>> = centres.iter().map(|_| Vec::new()).collect();
    sample.into_iter().for_each(|stretch| kinds[own(&stretch).nearest(&centres)].push(stretch));
    // Only the first centre can be left without stretches of its own.
    if kinds.len() > 1 && pool(&kinds[0]).count() < TELLING_LETTERS {
        kinds.remove(0);
    }
    kinds
}

pub fn pool(stretches: &[Stretch]) -> impl Iterator<Item = &u8> {
    stretches.iter().flat_map(|stretch| &stretch.codes)
}
