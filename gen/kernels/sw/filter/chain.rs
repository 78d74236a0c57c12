//! Queries as the chain holds them: laid end to end in as few chains as possible, with scores that fit a PE.

use std::collections::BTreeSet;

use super::FilterDesign;
use super::shape::{COST_BITS, SEGMENT_PES, SETTINGS_LINE};
use crate::kernels::sw::longest_first;
use crate::kernels::sw::scoring::Scoring;

const LEAST_COST: i32 = -(1 << (COST_BITS - 1));
const MOST_COST: i32 = -LEAST_COST - 1;

/// What one segment is loaded with. A gap of k letters costs open + k x extend.
#[derive(Debug, Clone)]
pub struct Segment {
    /// By target code, then by PE.
    pub costs: [[i8; SEGMENT_PES as usize]; SETTINGS_LINE as usize],
    pub open: u8,
    pub extend: u8,
    /// The highest score that is not marked.
    pub limit: u8,
    pub starts_query: bool,
}

impl Segment {
    /// It marks nothing.
    pub const EMPTY: Self = Self {
        costs: [[MOST_COST as i8; SEGMENT_PES as usize]; SETTINGS_LINE as usize],
        open: 0,
        extend: 0,
        limit: 0,
        starts_query: true,
    };
}

pub fn segments_for(letters: usize) -> usize {
    letters.div_ceil(SEGMENT_PES as usize)
}

/// The PEs that a query takes, with those that its last segment leaves empty.
pub fn pes_for(letters: u64) -> u64 {
    letters.next_multiple_of(SEGMENT_PES.into())
}

/// The queries of each chain, from their lengths and least scores: the longest first, each into the fullest chain that
/// has room. One that the design does not take is in none.
pub fn pack(design: &FilterDesign, queries: impl Iterator<Item = (usize, i32)>) -> Vec<Vec<usize>> {
    let lengths: Vec<_> = queries.map(|(length, least)| if design.takes(length, least) { length } else { 0 }).collect();
    let whole = segments_for(design.pes as usize);
    let (mut chains, mut rooms) = (Vec::<Vec<usize>>::new(), BTreeSet::new());
    for query in longest_first(&lengths) {
        let needed = segments_for(lengths[query]);
        let (room, chain) = rooms.range((needed, 0)..).next().copied().unwrap_or((whole, chains.len()));
        rooms.remove(&(room, chain));
        rooms.insert((room - needed, chain));
        chains.resize(chains.len().max(chain + 1), Vec::new());
        chains[chain].push(query);
    }
    chains
}

/// Scores as a PE holds them. Whatever does not fit is rounded towards a higher score, which can only add marks.
pub struct NarrowScores<'a> {
    scoring: &'a Scoring,
    /// All scores are divided by this.
    divisor: i32,
    highest: i32,
}

impl FilterDesign {
    /// Whether a query goes on the chain: it must fit, and have a threshold that some pair could miss.
    pub fn takes(&self, query_length: usize, least_score: i32) -> bool {
        (1..=self.pes as usize).contains(&query_length) && least_score > 0
    }

    pub fn narrow<'a>(&self, scoring: &'a Scoring) -> NarrowScores<'a> {
        NarrowScores { scoring, divisor: rounded_up(scoring.best_score(), -LEAST_COST), highest: self.highest_score() }
    }
}

impl NarrowScores<'_> {
    /// The segments of a query that must be marked from the score `least` on, which is positive.
    pub fn segments(&self, query: &[u8], least: i32) -> impl Iterator<Item = Segment> {
        let &Self { scoring, divisor, highest } = self;
        let [open, extend] =
            [scoring.gap_open - scoring.gap_extend, scoring.gap_extend].map(|cost| highest.min(cost / divisor) as u8);
        let limit = self.limit(least) as u8;
        query.chunks(SEGMENT_PES as usize).enumerate().map(move |(index, letters)| {
            let mut costs = Segment::EMPTY.costs;
            for (code, line) in (0..scoring.letters() as u8).zip(&mut costs) {
                for (cost, &letter) in line.iter_mut().zip(letters) {
                    *cost = MOST_COST.min(-rounded_up(scoring.score(letter, code), divisor)) as i8;
                }
            }
            Segment { costs, open, extend, limit, starts_query: index == 0 }
        })
    }

    /// The score from which a pair is surely marked, where `least` was asked for.
    pub fn marked_from(&self, least: i32) -> i32 {
        self.limit(least) * self.divisor + 1
    }

    fn limit(&self, least: i32) -> i32 {
        self.highest.min((least - 1) / self.divisor)
    }
}

fn rounded_up(value: i32, divisor: i32) -> i32 {
    -(-value).div_euclid(divisor)
}

#[cfg(test)]
mod tests {
    use super::super::expected;
    use super::super::params::tests::design;
    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::random::{mutated, sequence};
    use crate::kernels::sw::scoring::Mode;
    use crate::kernels::sw::scoring::tests::{assorted, scoring};

    #[test]
    fn queries_fill_the_fewest_chains() {
        // In segments: 1, 3, none, 2, too many, 2, 4, and 1 of which every pair is wanted.
        let queries = [1, 48, 0, 17, 65, 32, 64].map(|length| (length, 1)).into_iter().chain([(5, 0)]);
        assert_eq!(pack(&design("--pes 64"), queries), [vec![6], vec![1, 0], vec![5, 3]]);
    }

    #[test]
    fn every_pair_that_reaches_its_threshold_is_marked_whatever_the_scores() {
        let mut random = fastrand::Rng::with_seed(6);
        let steep = ["--match 33 --mismatch 70 --gap 5", "--matrix PAM30 --gap-open 10 --gap-extend 1"].map(scoring);
        for scoring in assorted().iter().chain(&steep) {
            for bits in [6, 7, 8].repeat(40) {
                let letters = random.u8(2..=scoring.letters() as u8);
                let query = sequence(random.usize(1..60), letters, &mut random);
                let target = mutated(&query, letters, &mut random);
                let score = golden::hit(scoring, Mode::Local, &query, &target).score;
                let narrow = design(&format!("--score-bits {bits}")).narrow(scoring);
                let chain: Vec<_> = narrow.segments(&query, score.max(1)).collect();
                assert_eq!(
                    expected::marks(&chain, &target).last(),
                    Some(&(score > 0)),
                    "{scoring:?} {query:?} {target:?}"
                );
            }
        }
    }

    #[test]
    fn a_pair_just_under_its_threshold_is_not_marked() {
        let (scoring, query) = (scoring("--preset dna"), [0, 1, 2, 3].repeat(6));
        // 24 matches, and a gap of two.
        let target = [&query[..12], &[4, 4], &query[12..]].concat();
        let marks =
            |least| expected::marks(&Vec::from_iter(design("").narrow(&scoring).segments(&query, least)), &target);
        assert_eq!([marks(48 - 9), marks(48 - 9 + 1)], [[false, true], [false, false]]);
    }
}
