//! Which of a query's hits are kept.

use std::cmp::Reverse;

use crate::align::sequence::Strand;
use crate::align::store::Offset;
use crate::kernels::sw::golden::Hit;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    pub target: Offset,
    pub strand: Strand,
    pub hit: Hit,
}

/// What a query's hits are chosen by.
pub trait Ranked {
    fn score(&self) -> i32;

    /// Sorts in input order.
    fn target(&self) -> impl Ord + use<Self>;
}

impl Ranked for Candidate {
    fn score(&self) -> i32 {
        self.hit.score
    }

    fn target(&self) -> impl Ord + use<> {
        self.target
    }
}

/// Which alignments are wanted. The default is one for every query and target.
#[derive(Debug, Clone, Copy, Default)]
#[non_exhaustive]
pub struct AlignOptions {
    /// Also try each query's reverse complement, and report the better strand.
    pub both_strands: bool,
    /// Scores and ends only, without the traceback.
    pub score_only: bool,
    /// Leave out hits that score less.
    pub min_score: Option<i32>,
    /// Leave out hits of which chance alone would give more than this many, as BLAST reckons it.
    pub max_evalue: Option<f64>,
    /// Keep only so many best targets for each query.
    pub top: Option<usize>,
}

pub struct KeptHits<T> {
    top: Option<usize>,
    kept: Vec<T>,
}

impl<T: Ranked> KeptHits<T> {
    pub fn new(options: AlignOptions) -> Self {
        Self { top: options.top, kept: Vec::new() }
    }

    pub fn offer(&mut self, candidate: T) {
        self.kept.push(candidate);
        if self.top.is_some_and(|top| self.kept.len() / 2 > top) {
            self.prune();
        }
    }

    /// What is kept so far, in input order.
    pub fn take(&mut self) -> Vec<T> {
        self.prune();
        self.kept.sort_unstable_by_key(T::target);
        std::mem::take(&mut self.kept)
    }

    /// Among equal scores the earlier target stays.
    fn prune(&mut self) {
        if let Some(top) = self.top.filter(|&top| top < self.kept.len()) {
            self.kept.select_nth_unstable_by_key(top, |candidate| (Reverse(candidate.score()), candidate.target()));
            self.kept.truncate(top);
        }
    }
}
