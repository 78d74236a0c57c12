//! Integers and fractions that remember an overflow, so that it is checked once, at the end.

/// What any result becomes once it, or anything it came from, has overflowed.
pub const LOST: i128 = i128::MIN;

pub fn add(a: i128, b: i128) -> i128 {
    if a == LOST || b == LOST { LOST } else { a.checked_add(b).unwrap_or(LOST) }
}

pub fn multiply(a: i128, b: i128) -> i128 {
    if a == LOST || b == LOST { LOST } else { a.checked_mul(b).unwrap_or(LOST) }
}

/// The greatest common divisor, or 1 where there is none to divide by.
pub fn gcd(a: i128, b: i128) -> i128 {
    if a == LOST || b == LOST {
        return 1;
    }
    let (mut a, mut b) = (a.abs(), b.abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a.max(1)
}

/// In lowest terms, with a positive denominator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub numerator: i128,
    pub denominator: i128,
}

impl Ratio {
    pub const fn whole(numerator: i128) -> Ratio {
        Ratio { numerator, denominator: 1 }
    }

    pub fn new(numerator: i128, denominator: i128) -> Ratio {
        match denominator {
            1 => Ratio::whole(numerator),
            LOST => Ratio::whole(LOST),
            _ => {
                let common = gcd(numerator, denominator);
                Ratio { numerator: numerator / common, denominator: denominator / common }
            }
        }
    }

    pub fn plus(self, other: Ratio) -> Ratio {
        if self.denominator == other.denominator {
            return Ratio::new(add(self.numerator, other.numerator), self.denominator);
        }
        let common = gcd(self.denominator, other.denominator);
        let (mine, theirs) = (other.denominator / common, self.denominator / common);
        let numerator = add(multiply(self.numerator, mine), multiply(other.numerator, theirs));
        Ratio::new(numerator, multiply(self.denominator, mine))
    }

    pub fn times(self, other: Ratio) -> Ratio {
        Ratio::new(multiply(self.numerator, other.numerator), multiply(self.denominator, other.denominator))
    }
}
