//! Which of a query's hits are kept.

use std::cmp::Reverse;

use crate::align::sequence::Strand;
use crate::align::store::Place;
use crate::kernels::sw::golden::Hit;

#[derive(Debug, Clone, Copy)]
pub struct Candidate {
    pub target: Place,
    pub strand: Strand,
    pub hit: Hit,
}

#[derive(Debug, Clone, Copy)]
pub struct Filter {
    pub min_score: Option<i32>,
    pub top: Option<usize>,
}

pub struct Selection {
    filter: Filter,
    kept: Vec<Candidate>,
}

impl Selection {
    pub fn new(filter: Filter) -> Self {
        Self { filter, kept: Vec::new() }
    }

    pub fn offer(&mut self, candidate: Candidate) {
        if self.filter.min_score.is_none_or(|least| candidate.hit.score >= least) {
            self.kept.push(candidate);
            if self.filter.top.is_some_and(|top| self.kept.len() / 2 > top) {
                self.prune();
            }
        }
    }

    /// What is kept so far, in input order.
    pub fn take(&mut self) -> Vec<Candidate> {
        self.prune();
        self.kept.sort_unstable_by_key(|candidate| candidate.target);
        std::mem::take(&mut self.kept)
    }

    /// Among equal scores the earlier target stays.
    fn prune(&mut self) {
        if let Some(top) = self.filter.top.filter(|&top| top < self.kept.len()) {
            self.kept.select_nth_unstable_by_key(top, |candidate| (Reverse(candidate.hit.score), candidate.target));
            self.kept.truncate(top);
        }
    }
}
