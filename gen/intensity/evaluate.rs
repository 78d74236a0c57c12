//! C's arithmetic on numbers that may depend on symbols.

use super::algebra::{Affine, Region};
use super::ir::{Expr, Operator};
use super::value::{Arrays, Cause, Number, Scalar, Value};

pub struct Evaluator<'a> {
    pub variables: &'a [Value],
    pub region: &'a mut Region,
    /// Counts the work done.
    pub steps: &'a mut u64,
}

/// The value of an expression that reads no variable.
pub fn fold(expr: &Expr) -> Value {
    Evaluator { variables: &[], region: &mut Region::default(), steps: &mut 0 }.value(expr)
}

impl Evaluator<'_> {
    pub fn value(&mut self, expr: &Expr) -> Value {
        *self.steps += 1;
        let number = match expr {
            Expr::Constant(value) => return value.clone(),
            Expr::Variable(variable) => return self.variables[*variable].clone(),
            Expr::Binary(operator, scalar, left, right) => {
                let (left, right) = (self.value(left), self.value(right));
                // The caller may pass null, or the same array twice.
                if left.arrays != right.arrays && ![left.arrays, right.arrays].contains(&Arrays::ON_CHIP) {
                    return Value::DATA;
                }
                self.binary(*operator, *scalar, left.number, right.number)
            }
            Expr::Convert(scalar, operand) => {
                let number = self.value(operand).number;
                self.convert(*scalar, number)
            }
            Expr::Magnitude(operand) => match self.value(operand).number {
                Number::Integer(number) if self.region.is_negative(&number) => Number::Integer(number.times(-1)),
                other => other,
            },
            Expr::Math(function, operand) => match self.value(operand).number {
                Number::Real(real) => Number::Real(function(real)),
                unknown => unknown,
            },
            Expr::Entry(table, index) => match self.value(index).number {
                Number::Integer(index) => {
                    let entry = usize::try_from(self.region.pin(&index)).ok().and_then(|index| table.get(index));
                    entry.map_or(Number::Unknown(Cause::Data), |&entry| Number::Integer(entry.into()))
                }
                unknown => unknown,
            },
            Expr::Offset(pointer, bytes) => {
                let (Value { number, arrays }, bytes) = (self.value(pointer), self.value(bytes));
                return Value { number: self.binary(Operator::Add, Scalar::LONG, number, bytes.number), arrays };
            }
            Expr::Within(pointers) => {
                return Value::within(pointers.iter().fold(Arrays::NONE, |all, one| all.union(self.value(one).arrays)));
            }
            Expr::Held(holder, stored) => {
                let holder = self.value(holder).arrays;
                return Value::within(if holder.any_in_dram() { holder } else { self.variables[*stored].arrays });
            }
        };
        Value::plain(number)
    }

    pub fn truth(&mut self, expr: &Expr) -> Result<bool, Cause> {
        match self.value(expr).number {
            Number::Integer(number) => Ok(self.region.sign(&number).is_ne()),
            Number::Real(real) => Ok(real != 0.0),
            Number::Unknown(cause) => Err(cause),
        }
    }

    fn convert(&mut self, scalar: Scalar, number: Number) -> Number {
        match (number, scalar) {
            (_, Scalar::Opaque { .. }) => Number::Unknown(Cause::Data),
            (Number::Unknown(cause), _) => Number::Unknown(cause),
            (Number::Integer(number), Scalar::Bool) => boolean(self.region.sign(&number).is_ne()),
            (Number::Integer(number), Scalar::Integer { .. }) => Number::Integer(self.wrap(scalar, number)),
            (Number::Integer(number), Scalar::Float { .. }) => rounded(scalar, self.region.pin(&number) as f64),
            (Number::Real(real), Scalar::Bool) => boolean(real != 0.0),
            (Number::Real(real), Scalar::Float { .. }) => rounded(scalar, real),
            (Number::Real(real), _) if !real.is_nan() && scalar.holds(real as i128) => {
                Number::Integer((real as i128).into())
            }
            (Number::Real(_), _) => Number::Unknown(Cause::Overflow),
        }
    }

    fn wrap(&mut self, scalar: Scalar, number: Affine) -> Affine {
        if number.is_constant() && scalar.holds(number.constant) {
            return number;
        }
        let (least, greatest) = scalar.range();
        self.region.divide(&number.shifted(-least), greatest - least + 1).1.shifted(least)
    }

    fn binary(&mut self, operator: Operator, scalar: Scalar, left: Number, right: Number) -> Number {
        match (left, right) {
            (Number::Integer(left), Number::Integer(right)) => {
                if !(left.is_constant() && right.is_constant()) {
                    *self.steps += 8;
                }
                let result = self.integers(operator, scalar, left, right).and_then(|exact| self.fit(scalar, exact));
                result.map_or_else(Number::Unknown, Number::Integer)
            }
            (Number::Real(left), Number::Real(right)) => reals(operator, scalar, left, right),
            (Number::Unknown(left), Number::Unknown(right)) => Number::Unknown(left.max(right)),
            (Number::Unknown(cause), _) | (_, Number::Unknown(cause)) => Number::Unknown(cause),
            _ => Number::Unknown(Cause::Data),
        }
    }

    /// Unsigned results wrap. Signed ones that do not fit have no value in C.
    fn fit(&mut self, scalar: Scalar, exact: Affine) -> Result<Affine, Cause> {
        let (least, greatest) = scalar.range();
        if least == 0 {
            return Ok(self.wrap(scalar, exact));
        }
        let too_low = self.region.is_negative(&exact.clone().shifted(-least));
        if too_low || self.region.is_negative(&exact.times(-1).shifted(greatest)) {
            return Err(Cause::Overflow);
        }
        Ok(exact)
    }

    fn integers(&mut self, operator: Operator, scalar: Scalar, left: Affine, right: Affine) -> Result<Affine, Cause> {
        let flag = |truth: bool| Affine::from(i128::from(truth));
        Ok(match operator {
            Operator::Add => left.plus(&right),
            Operator::Subtract => left.minus(&right),
            Operator::Multiply => {
                let (moving, factor) = self.pin_slower(left, right);
                self.scale(moving, factor)
            }
            Operator::Divide => self.truncating_divide(&left, &right)?.0,
            Operator::Remainder => self.truncating_divide(&left, &right)?.1,
            Operator::ShiftLeft => {
                let factor = self.power_of_two(scalar, &right)?;
                let exact = self.scale(left, factor);
                self.wrap(scalar, exact)
            }
            Operator::ShiftRight => {
                let divisor = self.power_of_two(scalar, &right)?;
                self.region.divide(&left, divisor).0
            }
            Operator::And => self.common_bits(left, right),
            Operator::Or => left.plus(&right).minus(&self.common_bits(left, right)),
            Operator::Xor => left.plus(&right).plus_times(-2, &self.common_bits(left, right)),
            Operator::Minimum | Operator::Maximum => {
                let is_less = self.region.is_negative(&left.minus(&right));
                if is_less == (operator == Operator::Minimum) { left } else { right }
            }
            Operator::Power => return Err(Cause::Data),
            Operator::Less => flag(self.region.is_negative(&left.minus(&right))),
            Operator::LessOrEqual => flag(!self.region.is_negative(&right.minus(&left))),
            Operator::Equal => flag(self.region.sign(&left.minus(&right)).is_eq()),
            Operator::NotEqual => flag(self.region.sign(&left.minus(&right)).is_ne()),
        })
    }

    /// Holds still the operand that belongs to the outer loop, so that the inner loop can still be summed.
    fn pin_slower(&mut self, left: Affine, right: Affine) -> (Affine, i128) {
        let (moving, slower) = if left.innermost() < right.innermost() { (right, left) } else { (left, right) };
        (moving, self.region.pin(&slower))
    }

    fn scale(&mut self, number: Affine, factor: i128) -> Affine {
        let exact = number.times(factor);
        // Only two unsigned 64-bit numbers get this large, and only the low bits of their product matter.
        if exact.is_lost() || exact.constant > 1 << 126 {
            return (self.region.pin(&number).wrapping_mul(factor) & i128::from(u64::MAX)).into();
        }
        exact
    }

    fn power_of_two(&mut self, scalar: Scalar, shift: &Affine) -> Result<i128, Cause> {
        let shift = self.region.pin(shift);
        (0..i128::from(scalar.bits())).contains(&shift).then(|| 1 << shift).ok_or(Cause::Overflow)
    }

    fn truncating_divide(&mut self, dividend: &Affine, divisor: &Affine) -> Result<(Affine, Affine), Cause> {
        let divisor = self.region.pin(divisor);
        if divisor == 0 {
            return Err(Cause::DivisionByZero);
        }
        let sign = if self.region.is_negative(dividend) { -1 } else { 1 };
        let (quotient, remainder) = self.region.divide(&dividend.times(sign), divisor.abs());
        Ok((quotient.times(sign * divisor.signum()), remainder.times(sign)))
    }

    /// A mask is a sum of runs of ones, and each run selects the difference of two remainders.
    fn common_bits(&mut self, left: Affine, right: Affine) -> Affine {
        let (number, mask) = self.pin_slower(left, right);
        if number.is_constant() {
            return (number.constant & mask).into();
        }
        if (mask ^ (mask << 1)).count_ones() > 8 {
            return (self.region.pin(&number) & mask).into();
        }
        let mut selected = if mask < 0 { number.clone() } else { Affine::from(0) };
        for bit in 1..=64 {
            let edge = (mask >> (bit - 1) & 1) - (mask >> bit & 1);
            if edge != 0 {
                selected = selected.plus_times(edge, &self.region.divide(&number, 1 << bit).1);
            }
        }
        selected
    }
}

fn boolean(truth: bool) -> Number {
    Number::Integer(i128::from(truth).into())
}

fn rounded(scalar: Scalar, real: f64) -> Number {
    Number::Real(if scalar.bytes() <= 4 { f64::from(real as f32) } else { real })
}

fn reals(operator: Operator, scalar: Scalar, left: f64, right: f64) -> Number {
    let exact = match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        Operator::Minimum => left.min(right),
        Operator::Maximum => left.max(right),
        Operator::Power => left.powf(right),
        Operator::Less => return boolean(left < right),
        Operator::LessOrEqual => return boolean(left <= right),
        Operator::Equal => return boolean(left == right),
        Operator::NotEqual => return boolean(left != right),
        _ => return Number::Unknown(Cause::Data),
    };
    rounded(scalar, exact)
}
