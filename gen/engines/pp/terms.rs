//! What an engine is asked, and the passes that answer it.

use std::ops::Range;

use crate::kernels::pp::{Particle, Pass, Sets};
use crate::support::shard::{Shard, first_reaching};

/// One histogram: of a set with itself, or with an earlier one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Term {
    pub first: usize,
    pub second: usize,
}

/// Some of a term's pairs. Within one set, a pair is in the row of its later particle.
#[derive(Debug, Clone, PartialEq)]
pub struct Piece {
    pub term: Term,
    pub rows: Range<usize>,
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

    pub fn particle_count(&self) -> u64 {
        self.sets.iter().map(|set| set.len() as u64).sum()
    }

    /// Each pair once, however many windows it is sent through.
    pub fn pairs(&self) -> u64 {
        self.all().map(|term| self.pairs_of(&self.whole(term))).sum()
    }

    /// A piece of each term, which may be empty. All shards have as many pairs, to within a row.
    pub fn pieces(&self, shard: Shard) -> Vec<Piece> {
        self.pieces_of(shard.of(self.pairs()))
    }

    /// The same for a stretch of all the pairs.
    pub fn pieces_of(&self, share: Range<u64>) -> Vec<Piece> {
        let mut before = 0;
        let piece = |term| {
            let whole = self.whole(term);
            let [start, end] = [share.start, share.end].map(|at| self.row_after(&whole, at.saturating_sub(before)));
            before += self.pairs_of(&whole);
            Piece { term, rows: start..end }
        };
        self.all().map(piece).collect()
    }

    /// Where to end `piece` so that it has at least so many pairs, or all of them.
    pub fn row_after(&self, piece: &Piece, pairs: u64) -> usize {
        let Range { start, end } = piece.rows;
        let is_enough = |cut| self.pairs_of(&Piece { term: piece.term, rows: start..cut as usize }) >= pairs;
        first_reaching(start as u64..end as u64, is_enough) as usize
    }

    pub fn pairs_of(&self, piece: &Piece) -> u64 {
        self.particles(piece).map(Sets::pairs).sum()
    }

    pub fn pairs_in(&self, pieces: &[Piece]) -> u64 {
        pieces.iter().map(|piece| self.pairs_of(piece)).sum()
    }

    /// The set that a term's rows are, which is the longer one, and the other.
    pub fn rows_and_columns(&self, Term { first, second }: Term) -> [usize; 2] {
        if self.sets[first].len() > self.sets[second].len() { [first, second] } else { [second, first] }
    }

    /// The pairs of a piece: its rows with each other, if the term has one set, and with their other partners.
    pub fn particles(&self, piece: &Piece) -> impl Iterator<Item = Sets<'_>> + use<'_> {
        let [all_rows, columns] = self.rows_and_columns(piece.term).map(|set| &self.sets[set][..]);
        let (rows, is_one_set) = (&all_rows[piece.rows.clone()], piece.term.first == piece.term.second);
        let partners = if is_one_set { &all_rows[..piece.rows.start] } else { columns };
        is_one_set.then_some(Sets::One(rows)).into_iter().chain([shorter_first(partners, rows)])
    }

    /// Each pair once for each window of `window` bins: what the passes count between them.
    pub fn pairs_through(&self, pieces: &[Piece], window: u32) -> u64 {
        self.pairs_in(pieces).saturating_mul(self.bins.div_ceil(window).into())
    }

    /// For each piece, each two of its blocks that have a pair of particles, through each window of `window` bins.
    pub fn passes<'a>(
        &'a self,
        pieces: &'a [Piece],
        block: usize,
        window: u32,
    ) -> impl Iterator<Item = (&'a Piece, Pass<'a>)> {
        let Self { bin_shift, bins, .. } = *self;
        pieces.iter().flat_map(move |piece| {
            let windows = move |sets| {
                (0..bins).step_by(window as usize).map(move |first_bin| (piece, Pass { sets, bin_shift, first_bin }))
            };
            let blocks = self.particles(piece).flat_map(move |sets| blocks(sets, block));
            blocks.filter(|sets| sets.pairs() > 0).flat_map(windows)
        })
    }

    fn whole(&self, term: Term) -> Piece {
        Piece { term, rows: 0..self.sets[self.rows_and_columns(term)[0]].len() }
    }
}

fn blocks(sets: Sets<'_>, block: usize) -> impl Iterator<Item = Sets<'_>> {
    let (one_set, first, second) = match sets {
        Sets::One(set) => (true, set, set),
        Sets::Two(first, second) => (false, first, second),
    };
    first.chunks(block).enumerate().flat_map(move |(row, rows)| {
        let partners = second.chunks(block).enumerate().take(if one_set { row + 1 } else { usize::MAX });
        partners.map(move |(at, other)| if one_set && at == row { Sets::One(rows) } else { shorter_first(rows, other) })
    })
}

/// The lanes hold the first set, and stay busiest if the longer one passes.
fn shorter_first<'a>(a: &'a [Particle], b: &'a [Particle]) -> Sets<'a> {
    if a.len() <= b.len() { Sets::Two(a, b) } else { Sets::Two(b, a) }
}
