//! Polynomials in the symbols, many at once: one for each numbered account that costs are booked to.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use super::ratio::{LOST, Ratio, gcd, multiply};
use super::{Affine, Symbol};

/// Four bits of exponent for each symbol.
type Monomial = u128;
pub(super) const MOST_SYMBOLS: usize = 32;
const LOWEST_BITS: Monomial = Monomial::MAX / 15;

fn exponent(monomial: Monomial, symbol: Symbol) -> usize {
    (monomial >> (4 * symbol)) as usize & 15
}

fn degree(monomial: Monomial) -> i32 {
    (0..MOST_SYMBOLS).map(|symbol| exponent(monomial, symbol) as i32).sum()
}

fn product(a: Monomial, b: Monomial) -> Option<Monomial> {
    a.checked_add(b).filter(|sum| (a ^ b ^ sum) & LOWEST_BITS == 0)
}

/// A single polynomial is kept in account 0.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polynomial {
    terms: BTreeMap<(usize, Monomial), Ratio>,
}

impl Polynomial {
    fn of(affine: &Affine) -> Polynomial {
        let mut result = Polynomial::default();
        result.book(0, affine);
        result
    }

    pub fn size(&self) -> usize {
        self.terms.len()
    }

    fn add_term(&mut self, account: usize, monomial: Monomial, amount: Ratio) {
        match self.terms.entry((account, monomial)) {
            _ if amount.numerator == 0 => {}
            Entry::Vacant(free) => drop(free.insert(amount)),
            Entry::Occupied(mut term) => match term.get().plus(amount) {
                sum if sum.numerator == 0 => drop(term.remove()),
                sum => *term.get_mut() = sum,
            },
        }
    }

    pub fn book(&mut self, account: usize, amount: &Affine) {
        self.add_term(account, 0, Ratio::whole(amount.constant));
        for (symbol, &slope) in amount.slopes.iter().enumerate() {
            self.add_term(account, 1 << (4 * symbol), Ratio::whole(slope));
        }
    }

    fn add_times(&mut self, factor: Ratio, other: &Polynomial) {
        for (&(account, monomial), amount) in &other.terms {
            self.add_term(account, monomial, amount.times(factor));
        }
    }

    pub fn add(&mut self, other: &Polynomial) {
        self.add_times(Ratio::whole(1), other);
    }

    pub fn subtract(&mut self, other: &Polynomial) {
        self.add_times(Ratio::whole(-1), other);
    }

    /// Adds one term times a single polynomial.
    fn add_product(&mut self, account: usize, monomial: Monomial, amount: Ratio, single: &Polynomial) {
        for (&(_, other), &factor) in &single.terms {
            match product(monomial, other) {
                Some(both) => self.add_term(account, both, amount.times(factor)),
                None => self.add_term(account, 0, Ratio::whole(LOST)),
            }
        }
    }

    /// The powers of `base` from 0 to `highest`.
    fn powers(base: &Affine, highest: usize) -> Vec<Polynomial> {
        let base = Polynomial::of(base);
        let mut powers = vec![Polynomial::of(&1.into())];
        for lower in 0..highest {
            let mut next = Polynomial::default();
            for (&(_, monomial), &amount) in &powers[lower].terms {
                next.add_product(0, monomial, amount, &base);
            }
            powers.push(next);
        }
        powers
    }

    fn highest_power(&self, symbol: Symbol) -> usize {
        self.terms.keys().map(|&(_, monomial)| exponent(monomial, symbol)).max().unwrap_or(0)
    }

    fn replace_powers(&self, symbol: Symbol, replacements: &[Polynomial]) -> Polynomial {
        let mut result = Polynomial::default();
        for (&(account, monomial), &amount) in &self.terms {
            let rest = monomial & !(15 << (4 * symbol));
            result.add_product(account, rest, amount, &replacements[exponent(monomial, symbol)]);
        }
        result
    }

    pub fn substitute(&self, symbol: Symbol, value: &Affine) -> Polynomial {
        self.replace_powers(symbol, &Polynomial::powers(value, self.highest_power(symbol)))
    }

    /// The sum over `symbol` from 0 to `count - 1`.
    pub fn sum(&self, symbol: Symbol, count: &Affine) -> Polynomial {
        // Pascal's identity: count^(k+1) is the sum over j <= k of C(k+1, j) times the sum of the j-th powers.
        let mut sums: Vec<Polynomial> = Vec::new();
        for mut rest in Polynomial::powers(count, self.highest_power(symbol) + 1).into_iter().skip(1) {
            let order = sums.len() as i128 + 1;
            let mut binomial = 1;
            for (lower, j) in sums.iter().zip(0..) {
                rest.add_times(Ratio::whole(-binomial), lower);
                binomial = binomial * (order - j) / (j + 1);
            }
            rest.terms.values_mut().for_each(|amount| *amount = amount.times(Ratio::new(1, order)));
            sums.push(rest);
        }
        self.replace_powers(symbol, &sums)
    }

    /// The chosen accounts added into a single polynomial.
    pub fn total(&self, chosen: impl Fn(usize) -> bool) -> Polynomial {
        let mut total = Polynomial::default();
        for (&(_, monomial), &amount) in self.terms.iter().filter(|(key, _)| chosen(key.0)) {
            total.add_term(0, monomial, amount);
        }
        total
    }

    /// Each account's balance, once no symbol is left. None after an overflow.
    pub fn balances(&self) -> Option<Vec<(usize, u128)>> {
        self.terms.iter().map(|(key, amount)| Some((key.0, u128::try_from(amount.numerator).ok()?))).collect()
    }

    pub(super) fn is_lost(&self) -> bool {
        self.terms.values().any(|amount| amount.numerator == LOST)
    }

    pub(super) fn at_origin(&self) -> Ratio {
        self.terms.get(&(0, 0)).copied().unwrap_or(Ratio::whole(0))
    }

    /// A positive multiple of a single polynomial of the first degree.
    pub(super) fn scaled_to_affine(&self) -> Option<Affine> {
        let common_multiple =
            |scale, amount: &Ratio| multiply(scale, amount.denominator / gcd(scale, amount.denominator));
        let scale = Ratio::whole(self.terms.values().fold(1, common_multiple));
        self.terms.iter().try_fold(Affine::from(0), |sum, (&(_, monomial), amount)| {
            let term = match degree(monomial) {
                0 => Affine::from(1),
                1 => Affine::symbol(monomial.trailing_zeros() as usize / 4),
                _ => return None,
            };
            Some(sum.plus_times(amount.times(scale).numerator, &term))
        })
    }

    /// Symbols, and a bound on them, within which a single polynomial keeps the sign that it has at the origin.
    pub(super) fn safe_box(&self) -> (Vec<Symbol>, i128) {
        let size = |amount: Ratio| amount.numerator.unsigned_abs() as f64 / amount.denominator as f64;
        let origin = self.at_origin();
        let opposes = |amount: &Ratio| amount.numerator.signum() != origin.numerator.signum();
        let opposed: Vec<_> = self.terms.iter().filter(|term| opposes(term.1)).map(|(key, &by)| (key.1, by)).collect();
        let pull = |bound: i128| -> f64 {
            opposed.iter().map(|&(monomial, amount)| size(amount) * (bound as f64).powi(degree(monomial))).sum()
        };
        // The margin dwarfs the rounding of these floats.
        let bound = (0..64).map(|bits| 1 << bits).take_while(|&bound| pull(bound) < 0.99 * size(origin)).last();
        let takes_part = |&symbol: &Symbol| opposed.iter().any(|&(monomial, _)| exponent(monomial, symbol) > 0);
        ((0..MOST_SYMBOLS).filter(takes_part).collect(), bound.unwrap_or(0))
    }
}
