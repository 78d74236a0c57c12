//! What an engine is asked, and the passes that answer it.

use crate::kernels::pp::{Particle, Pass, Sets};

/// One histogram: of a set with itself, or with an earlier one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Term {
    pub first: usize,
    pub second: usize,
}

/// Sets of particles on one grid, of which every two get a histogram.
#[derive(Debug, Clone)]
pub struct Terms {
    pub sets: Vec<Vec<Particle>>,
    /// A bin is 2^`bin_shift` grid steps wide.
    pub bin_shift: u32,
    /// Enough for every pair.
    pub bins: u32,
    pub moments: bool,
}

impl Terms {
    pub fn all(&self) -> impl Iterator<Item = Term> + use<> {
        (0..self.sets.len()).flat_map(|first| (0..=first).map(move |second| Term { first, second }))
    }

    /// The particles of a term, the shorter set first, as the lanes like it.
    pub fn particles(&self, term: Term) -> Sets<'_> {
        let [first, second] = [term.first, term.second].map(|set| &self.sets[set][..]);
        if term.first == term.second { Sets::One(first) } else { shorter_first(first, second) }
    }

    /// Each pair once, however many windows it is sent through.
    pub fn pairs(&self) -> u64 {
        self.all().map(|term| self.particles(term).pairs()).sum()
    }

    /// Each pair once for each window of `window` bins: what the passes count between them.
    pub fn pairs_through(&self, window: u32) -> u64 {
        self.pairs().saturating_mul(self.bins.div_ceil(window).into())
    }

    /// For each term, each two of its blocks that have a pair of particles, through each window of `window` bins.
    pub fn passes(&self, block: usize, window: u32) -> impl Iterator<Item = (Term, Pass<'_>)> {
        let Self { bin_shift, bins, .. } = *self;
        self.all().flat_map(move |term| {
            let windows = move |sets| {
                (0..bins).step_by(window as usize).map(move |first_bin| (term, Pass { sets, bin_shift, first_bin }))
            };
            self.blocks(term, block).filter(|sets| sets.pairs() > 0).flat_map(windows)
        })
    }

    fn blocks(&self, term: Term, block: usize) -> impl Iterator<Item = Sets<'_>> {
        let [first, second] = [term.first, term.second].map(|set| self.sets[set].chunks(block).enumerate());
        let one_set = term.first == term.second;
        first.flat_map(move |(row, rows)| {
            let partners = second.clone().take(if one_set { row + 1 } else { usize::MAX });
            partners
                .map(move |(at, other)| if one_set && at == row { Sets::One(rows) } else { shorter_first(rows, other) })
        })
    }
}

fn shorter_first<'a>(a: &'a [Particle], b: &'a [Particle]) -> Sets<'a> {
    if a.len() <= b.len() { Sets::Two(a, b) } else { Sets::Two(b, a) }
}
