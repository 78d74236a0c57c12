//! Joins the passes' blocks and windows into one histogram for each piece, and checks its totals.

use anyhow::Result;

use super::terms::{Piece, Term, Terms};
use crate::kernels::pp::{Histogram, Particle, Pass, Sets};
use crate::support::errors::require;

pub type TakeHistogram<'a> = &'a mut dyn FnMut(Term, Histogram);

pub struct Gatherer<'a> {
    terms: &'a Terms,
    take: TakeHistogram<'a>,
    /// The pieces that have not been handed on. The sums so far are those of the first.
    open: &'a [Piece],
    sums: Histogram,
    /// The pairs that those sums hold. None if the engine checks their number itself.
    pairs_inside: Option<i128>,
}

impl<'a> Gatherer<'a> {
    pub fn new(terms: &'a Terms, pieces: &'a [Piece], take: TakeHistogram<'a>) -> Self {
        Self { terms, take, open: pieces, sums: Histogram::zeros(terms.bins, terms.moments), pairs_inside: Some(0) }
    }

    /// For an engine that checks the number of pairs itself, and gives only `add_sums`.
    pub fn of_sums(terms: &'a Terms, pieces: &'a [Piece], take: TakeHistogram<'a>) -> Self {
        Self { pairs_inside: None, ..Self::new(terms, pieces, take) }
    }

    /// The passes must come piece by piece.
    pub fn add(&mut self, piece: &Piece, pass: &Pass, part: &Histogram) -> Result<()> {
        self.close_before(Some(piece))?;
        self.sums.add(pass.first_bin, part);
        self.pairs_inside = self.pairs_inside.map(|it| it + i128::from(pass.sets.pairs()) - i128::from(part.outside));
        Ok(())
    }

    /// The same for sums from the first bin up.
    pub fn add_sums(&mut self, piece: &Piece, sums: Vec<i128>) -> Result<()> {
        self.close_before(Some(piece))?;
        self.sums.add(0, &Histogram { sums, ..Histogram::default() });
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.close_before(None)
    }

    fn close_before(&mut self, next: Option<&Piece>) -> Result<()> {
        while let Some((piece, later)) = self.open.split_first().filter(|(piece, _)| Some(*piece) != next) {
            self.open = later;
            let histogram = std::mem::replace(&mut self.sums, Histogram::zeros(self.terms.bins, self.terms.moments));
            if let Some(inside) = self.pairs_inside.as_mut().map(std::mem::take) {
                let pairs = self.terms.pairs_of(piece);
                require!(inside == pairs.into(), "the bins hold {inside} pairs, but there are {pairs}");
            }
            check_sum_rule(self.terms, piece, &histogram)?;
            (self.take)(piece.term, histogram);
        }
        Ok(())
    }
}

/// The host knows the total of the bins from the weights alone, so a faulty device does not go unnoticed.
pub fn check_sum_rule(terms: &Terms, piece: &Piece, histogram: &Histogram) -> Result<()> {
    let found = histogram.sums.iter().fold(0i128, |all, sum| all.wrapping_add(*sum));
    let expected: i128 = terms.particles(piece).map(total_product).sum();
    require!(found == expected, "the bins add up to {found}, but the pairs' weights add up to {expected}");
    Ok(())
}

/// The sum of the weight products of all pairs.
fn total_product(sets: Sets) -> i128 {
    match sets {
        Sets::One(set) => (weight_sum(set, 1).pow(2) - weight_sum(set, 2)) / 2,
        Sets::Two(first, second) => weight_sum(first, 1) * weight_sum(second, 1),
    }
}

/// The sum of the weights, each raised to `power`.
pub fn weight_sum(set: &[Particle], power: u32) -> i128 {
    set.iter().map(|particle| i128::from(particle.weight).pow(power)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::pp::{Limits, golden};
    use crate::support::errors::HardwareFault;
    use crate::support::shard::Shard;

    const WINDOW: Limits = Limits { bins: 16, coord_bits: 6, weight_bits: 8, moments: true };

    /// Sets of 40, 1 and 23 particles, over four windows.
    fn terms() -> Terms {
        let mut random = fastrand::Rng::with_seed(3);
        let mut particle = |_| {
            let [x, y, z] = [(); 3].map(|()| random.u32(..36));
            Particle { x, y, z, weight: random.i8(..).into() }
        };
        let sets = [40, 1, 23].map(|count| (0..count).map(&mut particle).collect()).into();
        Terms { sets, bin_shift: 0, bins: 64, moments: true }
    }

    fn gather(terms: &Terms, shard: Shard, block: usize, spoil: fn(&mut Histogram)) -> Result<Vec<Histogram>> {
        let mut all = Vec::new();
        let take = &mut |_, histogram| all.push(histogram);
        let pieces = &terms.pieces(shard);
        let mut gatherer = Gatherer::new(terms, pieces, take);
        for (piece, pass) in terms.passes(pieces, block, WINDOW.bins) {
            let mut part = golden::histogram(&WINDOW, &pass);
            spoil(&mut part);
            gatherer.add(piece, &pass, &part)?;
        }
        gatherer.finish().map(|()| all)
    }

    fn one_pass_for_each_term(terms: &Terms) -> Vec<Histogram> {
        let whole = |Term { first, second }| {
            let [rows, columns] = [first, second].map(|set| &terms.sets[set][..]);
            let sets = if first == second { Sets::One(rows) } else { Sets::Two(rows, columns) };
            golden::histogram(&Limits { bins: 64, ..WINDOW }, &Pass { sets, bin_shift: 0, first_bin: 0 })
        };
        terms.all().map(whole).collect()
    }

    #[test]
    fn blocks_and_windows_add_up_to_one_pass_over_everything() {
        let terms = terms();
        let pieces = &terms.pieces(Shard::WHOLE);
        for block in [1, 7, 39, 40] {
            let mut blocks = terms.passes(pieces, block, 16).flat_map(|(_, pass)| pass.sets.both());
            assert!(blocks.all(|set| set.len() <= block));
            assert_eq!(gather(&terms, Shard::WHOLE, block, |_| ()).unwrap(), one_pass_for_each_term(&terms));
        }
    }

    #[test]
    fn shards_are_equal_and_add_up_to_the_whole() {
        let terms = terms();
        for count in [2, 3, 17, 2500] {
            let mut totals = vec![Histogram::zeros(64, true); 6];
            for shard in (1..=count).map(|number| Shard { number, count }) {
                let pairs = terms.pairs_in(&terms.pieces(shard));
                assert!(pairs.abs_diff(64 * 63 / 2 / u64::from(count)) < 40, "{pairs} pairs in {shard}");
                let parts = gather(&terms, shard, 7, |_| ()).unwrap();
                totals.iter_mut().zip(&parts).for_each(|(total, part)| total.add(0, part));
            }
            assert_eq!(totals, one_pass_for_each_term(&terms));
        }
    }

    #[test]
    fn an_engine_that_miscounts_is_a_hardware_fault() {
        let faults: [fn(&mut Histogram); 2] = [|part| part.sums[3] += 1, |part| part.outside += 1];
        for fault in faults {
            assert!(gather(&terms(), Shard::WHOLE, 40, fault).unwrap_err().is::<HardwareFault>());
        }
    }
}
