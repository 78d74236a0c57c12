//! The iterations that behave as the one at the origin does.
//!
//! Every question about a symbolic number is answered for the origin, and the region shrinks to where that answer holds.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

use super::polynomial::MOST_SYMBOLS;
use super::ratio::gcd;
use super::{Affine, Polynomial, Symbol};

/// Why a bound exists. Of bounds that end a run together, the latest here says most about what to try next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Test,
    /// The remainder of a division by this number must not wrap.
    Remainder(i128),
    /// An operation that is not linear needs the number to stand still.
    Pin,
}

/// How far a symbol may go.
pub struct Extent {
    pub last: Affine,
    /// Set when a remainder ended the run: it comes round again after this many steps.
    pub period: Option<i128>,
}

/// Expressions that must not be negative: for given slopes, the least constant.
type Bounds = BTreeMap<Vec<i128>, (i128, Reverse<Reason>)>;

#[derive(Default)]
pub struct Region {
    /// A bound is kept with its innermost symbol.
    levels: Vec<Bounds>,
    /// Set once an answer rested on a number that had overflowed.
    pub overflowed: bool,
}

impl Region {
    pub fn is_full(&self) -> bool {
        self.levels.len() == MOST_SYMBOLS
    }

    pub fn open(&mut self) -> Symbol {
        self.levels.push(Bounds::new());
        self.levels.len() - 1
    }

    /// Keeps to where `bound >= 0`, which must hold at the origin.
    pub fn require(&mut self, bound: Affine, reason: Reason) {
        if bound.is_lost() {
            self.overflowed = true;
        } else if bound.slopes.iter().any(|&slope| slope < 0) {
            let tightness = (bound.constant, Reverse(reason));
            let kept = self.levels[bound.slopes.len() - 1].entry(bound.slopes).or_insert(tightness);
            *kept = tightness.min(*kept);
        }
    }

    pub fn is_negative(&mut self, number: &Affine) -> bool {
        let negative = number.constant < 0;
        self.require(if negative { number.times(-1).shifted(-1) } else { number.clone() }, Reason::Test);
        negative
    }

    pub fn sign(&mut self, number: &Affine) -> Ordering {
        if self.is_negative(number) {
            Ordering::Less
        } else if self.is_negative(&number.times(-1)) {
            Ordering::Greater
        } else {
            Ordering::Equal
        }
    }

    pub fn polynomial_sign(&mut self, single: &Polynomial) -> Ordering {
        self.overflowed |= single.is_lost();
        if let Some(affine) = single.scaled_to_affine() {
            return self.sign(&affine);
        }
        let (symbols, bound) = single.safe_box();
        for symbol in symbols {
            self.require(Affine::from(bound).minus(&Affine::symbol(symbol)), Reason::Test);
        }
        single.at_origin().numerator.cmp(&0)
    }

    /// Keeps to where the number has the value that it has at the origin, and gives that value.
    pub fn pin(&mut self, number: &Affine) -> i128 {
        if !number.is_constant() {
            let change = number.minus(&number.constant.into());
            self.require(change.times(-1), Reason::Pin);
            self.require(change, Reason::Pin);
        }
        number.constant
    }

    /// The quotient by a positive divisor, rounded down, and the remainder.
    pub fn divide(&mut self, dividend: &Affine, divisor: i128) -> (Affine, Affine) {
        // The nearest slope lets the remainder drift least, and so keeps the region largest.
        let nearest = |slope: &i128| slope.div_euclid(divisor) + i128::from(slope.rem_euclid(divisor) > divisor / 2);
        let quotient =
            Affine::new(dividend.constant.div_euclid(divisor), dividend.slopes.iter().map(nearest).collect());
        let remainder = dividend.plus_times(-divisor, &quotient);
        self.require(remainder.clone(), Reason::Remainder(divisor));
        self.require(remainder.times(-1).shifted(divisor - 1), Reason::Remainder(divisor));
        (quotient, remainder)
    }

    /// Ends the innermost symbol after its first value.
    pub fn close_at_origin(&mut self) -> Extent {
        let bounds = self.pop_bounds();
        let period = self.tightest(&bounds).and_then(|(bound, reason)| self.period(bound, *reason));
        self.project(bounds, &0.into());
        Extent { last: 0.into(), period }
    }

    /// Ends the innermost symbol as late as its bounds allow. None if nothing bounds it.
    pub fn close(&mut self) -> Option<Extent> {
        let bounds = self.pop_bounds();
        let symbol = self.levels.len();
        let (bound, reason) = self.tightest(&bounds)?;
        let period = self.period(bound, *reason);
        let (last, _) = self.divide(&bound.substitute(symbol, &0.into()), -bound.slope(symbol));
        self.require(last.clone(), *reason);
        self.project(bounds, &last);
        Some(Extent { last, period })
    }

    fn pop_bounds(&mut self) -> Vec<(Affine, Reason)> {
        let bounds = self.levels.pop().unwrap_or_default().into_iter();
        bounds.map(|(slopes, (constant, reason))| (Affine { constant, slopes }, reason.0)).collect()
    }

    /// The bound that stops the symbol just popped first. On a tie, the one that stays first as outer symbols grow.
    fn tightest<'a>(&self, bounds: &'a [(Affine, Reason)]) -> Option<&'a (Affine, Reason)> {
        let symbol = self.levels.len();
        bounds.iter().filter(|(bound, _)| bound.slope(symbol) < 0).min_by_key(|(bound, reason)| {
            let drift = bound.slopes[..symbol].iter().fold(0i128, |sum, slope| sum.saturating_add(*slope));
            (bound.constant / -bound.slope(symbol), drift.signum(), Reverse(*reason))
        })
    }

    fn period(&self, bound: &Affine, reason: Reason) -> Option<i128> {
        let Reason::Remainder(divisor) = reason else { return None };
        Some(divisor / gcd(divisor, bound.slope(self.levels.len()))).filter(|&period| period > 1)
    }

    /// A linear bound holds along a whole run if it holds at the end where it is weakest.
    fn project(&mut self, bounds: Vec<(Affine, Reason)>, last: &Affine) {
        let (symbol, first) = (self.levels.len(), Affine::from(0));
        for (bound, reason) in bounds {
            self.require(bound.substitute(symbol, if bound.slope(symbol) < 0 { last } else { &first }), reason);
        }
    }
}
