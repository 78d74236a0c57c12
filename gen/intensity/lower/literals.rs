//! The types and values of literals.

use lang_c::ast::{Constant, Float, FloatBase, FloatFormat, Integer, IntegerBase, IntegerSize};

use super::places::Operand;
use super::types::Type;
use crate::intensity::ir::Expr;
use crate::intensity::value::{Number, Scalar, Value};

/// None if no type holds it, or it is a character of several letters.
pub fn literal(constant: &Constant) -> Option<Operand> {
    match constant {
        Constant::Integer(digits) => integer(digits),
        Constant::Float(digits) => float(digits),
        Constant::Character(quoted) => Some(Operand::integer(Scalar::INT, character(quoted)?)),
    }
}

/// With the closing zero. None where escapes or a prefix make that less than plain.
pub fn string_bytes(quoted: &[String]) -> Option<u64> {
    let bytes = |part: &String| (part.starts_with('"') && !part.contains('\\')).then(|| part.len() as u64 - 2);
    Some(quoted.iter().map(bytes).sum::<Option<u64>>()? + 1)
}

fn integer(literal: &Integer) -> Option<Operand> {
    let radix = match literal.base {
        IntegerBase::Decimal => 10,
        IntegerBase::Octal => 8,
        IntegerBase::Hexadecimal => 16,
        IntegerBase::Binary => 2,
    };
    let value = i128::from(u64::from_str_radix(&literal.number, radix).ok()?);
    let allowed = |&(bits, signed): &(u32, bool)| {
        (bits == 64 || literal.suffix.size == IntegerSize::Int)
            && if signed { !literal.suffix.unsigned } else { literal.suffix.unsigned || radix != 10 || bits == 64 }
    };
    let types = [(32, true), (32, false), (64, true), (64, false)].into_iter().filter(allowed);
    let scalar = types.map(|(bits, signed)| Scalar::Integer { bits, signed }).find(|scalar| scalar.holds(value))?;
    Some(Operand::integer(scalar, value))
}

fn float(literal: &Float) -> Option<Operand> {
    let real = match literal.base {
        FloatBase::Decimal => literal.number.parse().ok()?,
        FloatBase::Hexadecimal => {
            let (digits, exponent) = literal.number.split_once(['p', 'P'])?;
            let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
            let whole = digits
                .chars()
                .filter_map(|digit| digit.to_digit(16))
                .fold(0.0, |sum, digit| 16.0 * sum + f64::from(digit));
            whole * (exponent.parse::<f64>().ok()? - 4.0 * places as f64).exp2()
        }
    };
    let scalar = if literal.suffix.format == FloatFormat::Float { Scalar::FLOAT } else { Scalar::DOUBLE };
    let exact = Box::new(Expr::Constant(Value::plain(Number::Real(real))));
    Some(Operand::derived(Type::Scalar(scalar), Expr::Convert(scalar, exact), true))
}

fn character(quoted: &str) -> Option<i8> {
    let inner = quoted.split_once('\'')?.1.strip_suffix('\'')?;
    let byte = match inner.as_bytes() {
        [only] => *only,
        [b'\\', b'x', ..] => u8::from_str_radix(&inner[2..], 16).ok()?,
        [b'\\', b'0'..=b'7', ..] => u8::from_str_radix(&inner[1..], 8).ok()?,
        [b'\\', letter] => b"abtnvfr".iter().position(|named| named == letter).map_or(*letter, |code| 7 + code as u8),
        _ => return None,
    };
    Some(byte as i8)
}
