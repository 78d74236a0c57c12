//! Several devices as one engine: the pieces are cut by rows, and the histograms of their parts added up.

use std::collections::VecDeque;

use anyhow::Result;

use super::PpEngine;
use super::gather::TakeHistogram;
use super::terms::{Piece, Terms};
use crate::engines::Observer;
use crate::kernels::pp::Histogram;
use crate::runtime::pool::{Divisible, Pool};

pub struct SharedHistograms<'a> {
    pub pool: Pool<'a, Box<dyn PpEngine + 'a>>,
    pub terms: &'a Terms,
}

/// A piece that was asked for, while its parts come in.
struct Open<'a> {
    piece: &'a Piece,
    pairs_left: u64,
    /// From its first part on.
    sums: Option<Histogram>,
}

impl<'a> PpEngine for SharedHistograms<'a> {
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let terms = self.terms;
        let zeros = || Histogram::zeros(terms.bins, terms.moments);
        let mut open: VecDeque<_> =
            pieces.iter().map(|piece| Open { piece, pairs_left: terms.pairs_of(piece), sums: None }).collect();
        observer.expect(terms.pairs_in(pieces));
        let mut hand_on = |open: &mut VecDeque<Open>| {
            let finished = open.iter().take_while(|it| it.pairs_left == 0).count();
            open.drain(..finished).for_each(|it| take(it.piece.term, it.sums.unwrap_or_else(zeros)));
        };
        hand_on(&mut open);
        let perform = |engine: &mut Box<dyn PpEngine + 'a>, part: &Piece| {
            let mut sums = Histogram::zeros(0, false);
            engine.histograms(std::slice::from_ref(part), &(), &mut |_, found| sums = found).map(|()| sums)
        };
        self.pool.run(terms, pieces.to_vec(), &|text| observer.note(text), perform, |part, sums| {
            if let Some(whole) = open.iter_mut().find(|it| it.piece.term == part.term) {
                whole.sums.get_or_insert_with(zeros).add(0, &sums);
                whole.pairs_left -= terms.pairs_of(&part);
            }
            observer.advance(terms.pairs_of(&part));
            hand_on(&mut open);
        })
    }
}

impl Divisible for Terms {
    type Piece = Piece;

    fn cost(&self, piece: &Piece) -> u64 {
        self.pairs_of(piece)
    }

    fn split(&self, piece: Piece, cost: u64) -> [Piece; 2] {
        let cut = self.row_after(&piece, cost);
        [piece.rows.start..cut, cut..piece.rows.end].map(|rows| Piece { term: piece.term, rows })
    }
}
