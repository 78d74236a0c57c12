//! Bit scores and E-values, from the constants that BLAST publishes and by its formulas.
//!
//! For proteins the ends of both sequences are allowed for pair by pair (Park, Sheetlin, Ma, Madden and Spouge, 2012).
//! For DNA one length is taken off the query and off every target (Altschul and others, 2001).

use std::f64::consts::{LN_2, PI, SQRT_2};

use anyhow::{Result, anyhow, ensure};

use super::store::Sequences;
use crate::contract::cost::largest;
use crate::kernels::sw::scoring::{Mode, Scoring, Substitution};

/// For one scoring and one file of targets.
#[derive(Debug, Clone, Copy)]
pub struct Statistics {
    lambda: f64,
    k: f64,
    edges: Edges,
    /// All the targets' letters, their number and the longest.
    letters: f64,
    count: f64,
    longest: u32,
    /// Each pair is a search of its own, of one target.
    is_pairwise: bool,
    /// The most that one pair of letters scores.
    best_pair: u32,
}

/// How an alignment's length grows with its score, and so how much room it lacks near the ends.
#[derive(Debug, Clone, Copy)]
enum Edges {
    Protein {
        mean: Line,
        variance: Line,
        covariance: Line,
    },
    /// With `even`, the constants hold for even scores only.
    Dna {
        mean: Line,
        even: bool,
    },
}

#[derive(Debug, Clone, Copy)]
struct Line {
    slope: f64,
    intercept: f64,
}

impl Line {
    fn at(self, score: f64) -> f64 {
        self.slope * score + self.intercept
    }
}

/// The lines of statistics.txt for these scores: the two gap costs, as this program counts them, and the constants.
fn published(scores: &str) -> impl Iterator<Item = ([i32; 2], Vec<f64>)> {
    let lines = include_str!("statistics.txt").lines().map(|line| line.split(' '));
    lines.filter_map(move |mut fields| {
        let numbers: Vec<f64> = (fields.next() == Some(scores)).then_some(fields)?.flat_map(str::parse).collect();
        Some(([numbers[0] as i32, numbers[1] as i32], numbers[2..].to_vec()))
    })
}

impl Statistics {
    /// Refuses scores that have no published constants. Without `targets`, each pair stands alone.
    pub fn new(scoring: &Scoring, mode: Mode, targets: Option<&Sequences>) -> Result<Self> {
        ensure!(mode == Mode::Local, "E-values and bit scores are for local alignments, not for --mode {mode}");
        let (scores, flags) = match &scoring.substitution {
            Substitution::Dna { matched, mismatch } => {
                (format!("{matched}/{mismatch}"), format!("--match {matched} --mismatch {mismatch}"))
            }
            Substitution::Matrix(matrix) => {
                (matrix.amino_acid_twin().unwrap_or_default(), format!("--matrix {}", matrix.name()))
            }
        };
        let gaps = [scoring.gap_open, scoring.gap_extend];
        let (_, constants) =
            published(&scores).find(|(known, _)| *known == gaps).ok_or_else(|| refusal(&scores, &flags, gaps))?;
        let (lambda, k, first_letter) = (constants[0], constants[1], f64::from(scoring.gap_open));
        let line = |slope, ungapped| Line { slope, intercept: 2.0 * first_letter * (ungapped - slope) };
        let edges = match constants[2..] {
            [a, alpha, sigma, ungapped_a, ungapped_alpha] => Edges::Protein {
                mean: line(a, ungapped_a),
                variance: line(alpha, ungapped_alpha),
                covariance: line(sigma, ungapped_alpha),
            },
            _ => Edges::Dna {
                mean: Line { slope: constants[2], intercept: constants[3] },
                even: scoring.best_score() == 2,
            },
        };
        let (letters, count) = targets.map_or((0.0, 1.0), |all| (all.census.total() as f64, all.file_count as f64));
        let (longest, best_pair) = (targets.map_or(0, |all| all.longest.length as u32), scoring.best_score() as u32);
        Ok(Self { lambda, k, edges, letters, count, longest, is_pairwise: targets.is_none(), best_pair })
    }

    pub fn bit_score(&self, score: i32) -> f64 {
        (self.lambda * f64::from(score) - self.k.ln()) / LN_2
    }

    /// How many alignments would score so much by chance, among all the targets.
    pub fn evalue(&self, score: i32, query_length: usize, target_length: usize) -> f64 {
        let (query, target) = (query_length as f64, target_length.max(1) as f64);
        if self.is_pairwise {
            return Self { letters: target, is_pairwise: false, ..*self }.evalue(score, query_length, target_length);
        }
        match self.edges {
            Edges::Protein { mean, variance, covariance } => {
                let [across, down] = [query, target].map(|length| self.room(mean, variance, score, length));
                let together = self.floored(covariance, score) * across.chance * down.chance;
                self.in_area(score, (across.letters * down.letters + together) * self.letters / target)
            }
            Edges::Dna { mean, even } => {
                self.in_area(if even { score & !1 } else { score }, self.dna_area(mean, query))
            }
        }
    }

    /// No target that can score so much gives a lower E-value. `target_factor` is that of the score.
    pub fn least_evalue(&self, score: i32, query_length: usize, target_factor: f64) -> f64 {
        let Edges::Protein { mean, variance, .. } = self.edges else { return self.evalue(score, query_length, 1) };
        let across = self.room(mean, variance, score, query_length as f64);
        self.in_area(score, across.letters * target_factor * self.letters)
    }

    /// The least share of a target's letters in which an alignment of this score can start.
    pub fn target_factor(&self, score: i32) -> f64 {
        let Edges::Protein { mean, variance, .. } = self.edges else { return 1.0 };
        let share = |length: u32| self.room(mean, variance, score, length.into()).letters / f64::from(length);
        // The room is convex in the length, so its share falls and then rises.
        let shortest = (score.max(1) as u32).div_ceil(self.best_pair);
        let falls = |length: u32| length == shortest || share(length) < share(length - 1);
        largest(shortest..=self.longest, falls).map_or(0.0, share)
    }

    fn in_area(&self, score: i32, area: f64) -> f64 {
        self.k * area * (-self.lambda * f64::from(score)).exp()
    }

    fn floored(&self, line: Line, score: i32) -> f64 {
        line.at(score.into()).max(2.0 * line.slope / self.lambda)
    }

    /// What is left of a sequence beside an alignment whose length has a normal distribution.
    fn room(&self, mean: Line, variance: Line, score: i32, length: f64) -> Room {
        let (spare, deviation) = (length - mean.at(score.into()), self.floored(variance, score).sqrt());
        let z = spare / deviation;
        let chance = libm::erfc(-z / SQRT_2) / 2.0;
        Room { letters: (spare * chance + deviation * (-z * z / 2.0).exp() / (2.0 * PI).sqrt()).max(0.0), chance }
    }

    /// The lengths, less that of the alignment which chance is likeliest to give in what remains.
    fn dna_area(&self, mean: Line, query: f64) -> f64 {
        let area = |taken: f64| (query - taken).max(0.0) * (self.letters - self.count * taken).max(0.0);
        let is_short_enough = |taken: u32| {
            let expected = self.k * area(taken.into());
            expected > query.max(self.letters) && f64::from(taken) <= mean.at(expected.ln() / self.lambda)
        };
        area(largest(0..=query as u32, is_short_enough).unwrap_or(0).into())
    }
}

struct Room {
    /// On average.
    letters: f64,
    /// That there are any.
    chance: f64,
}

fn refusal(scores: &str, flags: &str, [open, extend]: [i32; 2]) -> anyhow::Error {
    let known: Vec<_> = published(scores).map(|([open, extend], _)| format!("{open}/{extend}")).collect();
    let (gaps, way_out) = match scores {
        _ if !known.is_empty() => (
            format!(" with gaps of {open}/{extend}"),
            format!("as --gap-open/--gap-extend, take one of {}", known.join(", ")),
        ),
        "BLOSUM80" => {
            (String::new(), "it is in third bits, and BLAST's in half bits; take BLOSUM62 or BLOSUM90".to_owned())
        }
        _ => (String::new(), "take --preset protein or dna, or BLOSUM45, 50, 62 or 90, or PAM30, 70 or 250".to_owned()),
    };
    anyhow!(
        "E-values need statistics, and none are published for {flags}{gaps}; {way_out}, or choose hits with --min-score"
    )
}
