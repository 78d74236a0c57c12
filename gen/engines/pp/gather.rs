//! Joins the passes' blocks and windows into one histogram for each term, and checks its totals.

use std::collections::VecDeque;

use anyhow::Result;

use super::terms::{Term, Terms};
use crate::kernels::pp::{Histogram, Particle, Pass, Sets};
use crate::support::errors::require;

pub type TakeHistogram<'a> = &'a mut dyn FnMut(Term, Histogram);

pub struct Gatherer<'a> {
    terms: &'a Terms,
    take: TakeHistogram<'a>,
    /// The terms that have not been handed on. The sums so far are those of the first.
    open: VecDeque<Term>,
    sums: Histogram,
    pairs_inside: i128,
}

impl<'a> Gatherer<'a> {
    pub fn new(terms: &'a Terms, take: TakeHistogram<'a>) -> Self {
        Self {
            terms,
            take,
            open: terms.all().collect(),
            sums: Histogram::zeros(terms.bins, terms.moments),
            pairs_inside: 0,
        }
    }

    /// The passes must come term by term.
    pub fn add(&mut self, term: Term, pass: &Pass, part: &Histogram) -> Result<()> {
        self.close_before(Some(term))?;
        for (totals, part) in [(&mut self.sums.sums, &part.sums), (&mut self.sums.moments, &part.moments)] {
            let totals = totals.iter_mut().skip(pass.first_bin as usize);
            totals.zip(part).for_each(|(total, part)| *total = total.wrapping_add(*part));
        }
        self.pairs_inside += i128::from(pass.sets.pairs()) - i128::from(part.outside);
        Ok(())
    }

    pub fn finish(mut self) -> Result<()> {
        self.close_before(None)
    }

    fn close_before(&mut self, next: Option<Term>) -> Result<()> {
        while let Some(&term) = self.open.front().filter(|&&term| Some(term) != next) {
            self.open.pop_front();
            let histogram = std::mem::replace(&mut self.sums, Histogram::zeros(self.terms.bins, self.terms.moments));
            // The host knows both totals from the weights alone, so a faulty card does not go unnoticed.
            let (sets, inside) = (self.terms.particles(term), std::mem::take(&mut self.pairs_inside));
            let found = histogram.sums.iter().fold(0i128, |all, sum| all.wrapping_add(*sum));
            let (pairs, expected) = (sets.pairs(), total_product(sets));
            require!(
                (inside, found) == (pairs.into(), expected),
                "the bins hold {inside} pairs that add up to {found}, but there are {pairs} that add up to {expected}"
            );
            (self.take)(term, histogram);
        }
        Ok(())
    }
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

    fn gather(terms: &Terms, block: usize, spoil: fn(&mut Histogram)) -> Result<Vec<Histogram>> {
        let mut all = Vec::new();
        let take = &mut |_, histogram| all.push(histogram);
        let mut gatherer = Gatherer::new(terms, take);
        for (term, pass) in terms.passes(block, WINDOW.bins) {
            let mut part = golden::histogram(&WINDOW, &pass);
            spoil(&mut part);
            gatherer.add(term, &pass, &part)?;
        }
        gatherer.finish().map(|()| all)
    }

    #[test]
    fn blocks_and_windows_add_up_to_one_pass_over_everything() {
        let (terms, wide) = (terms(), Limits { bins: 64, ..WINDOW });
        let whole = |term| golden::histogram(&wide, &Pass { sets: terms.particles(term), bin_shift: 0, first_bin: 0 });
        for block in [1, 7, 39, 40] {
            assert!(terms.passes(block, 16).flat_map(|(_, pass)| pass.sets.both()).all(|set| set.len() <= block));
            assert_eq!(gather(&terms, block, |_| ()).unwrap(), terms.all().map(whole).collect::<Vec<_>>());
        }
    }

    #[test]
    fn an_engine_that_miscounts_is_a_hardware_fault() {
        let faults: [fn(&mut Histogram); 2] = [|part| part.sums[3] += 1, |part| part.outside += 1];
        for fault in faults {
            assert!(gather(&terms(), 40, fault).unwrap_err().is::<HardwareFault>());
        }
    }
}
