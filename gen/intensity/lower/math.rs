//! The functions of math.h and their OpenCL kin: one arithmetic operation each, for each lane.

use anyhow::Result;
use lang_c::span::Span;

use super::Lowerer;
use super::places::Operand;
use super::types::Type;
use crate::intensity::ir::{Direction, Expr, Operation, Operator, Unit};
use crate::intensity::value::Scalar;

/// Of these, the result is a float.
const REAL: &str = "acos acosh acospi asin asinh asinpi atan atan2 atanh atanpi cbrt ceil copysign cos cosh cospi cross \
    degrees distance divide dot erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ldexp \
    length lgamma log log10 log1p log2 logb mad mix modf nearbyint nextafter normalize pow pown powr radians recip \
    remainder rint rootn round rsqrt scalbn sign sin sincos sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma trunc";
/// Of these, an integer.
const WHOLE: &str = "all any ilogb isfinite isinf isnan llrint llround lrint lround signbit popcount clz ctz \
    popcountl popcountll clzl clzll ctzl ctzll";
/// Of these, it has the type of the arguments.
const GENERIC: &str = "abs labs llabs abs_diff add_sat bitselect clamp hadd mad24 mad_hi mad_sat max min mul24 mul_hi \
    rhadd rotate select sub_sat";

fn is_among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

/// The name without `native_` or the `f` of `sqrtf`, if it is a math function's.
pub fn stem(name: &str) -> Option<&str> {
    let bare =
        ["native_", "half_", "fast_", "__builtin_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
    let is_known = |stem: &&str| [REAL, WHOLE, GENERIC].iter().any(|list| is_among(list, stem));
    Some(bare).filter(is_known).or(bare.strip_suffix(['f', 'l']).filter(is_known))
}

impl Lowerer<'_> {
    pub(super) fn math(&mut self, name: &str, stem: &str, arguments: Vec<Operand>, at: Span) -> Result<Operand> {
        let (numbers, pointers): (Vec<_>, Vec<_>) =
            arguments.into_iter().partition(|argument| argument.ty.scalar().is_some());
        let given = numbers.iter().filter_map(|number| number.ty.scalar()).reduce(Scalar::common);
        let given = given.ok_or_else(|| self.error(at, format_args!("{name} needs a number")))?;
        let scalar = match is_among(REAL, stem) {
            false => given.promoted(),
            true if self.source.is_opencl && given.is_float() => given,
            true if !name.ends_with(stem) && name.ends_with('f') => Scalar::FLOAT,
            true => Scalar::DOUBLE,
        };
        let lanes = numbers.iter().map(|number| number.ty.lanes()).max().unwrap_or(1);
        let is_constant = pointers.is_empty() && numbers.iter().all(|number| number.is_constant);
        if !is_constant {
            let unit = match stem {
                "sqrt" | "rsqrt" => Unit::SquareRoot,
                "divide" | "recip" | "fmod" | "remainder" => Unit::Divider,
                _ => Unit::Plain,
            };
            self.count(at, Operation::Arithmetic { float: scalar.is_float(), unit }, lanes);
        }
        // `sincos` and its like give a second result through a pointer.
        for pointer in &pointers {
            let bytes = pointer
                .ty
                .target()
                .and_then(Type::bytes)
                .ok_or_else(|| self.error(at, format_args!("{name} takes numbers")))?;
            self.transfer(at, Direction::Write, &pointer.expr, bytes);
        }
        let ty = Type::with_lanes(scalar, lanes);
        let operands: Vec<Expr> = numbers.into_iter().map(|number| number.converted(&ty).expr).collect();
        let expr = Operand::new(ty, formula(stem, scalar, &operands).filter(|_| lanes == 1).unwrap_or(Expr::DATA));
        let lanes = if ["dot", "length", "distance", "all", "any"].contains(&stem) { 1 } else { lanes };
        let ty = Type::with_lanes(if is_among(WHOLE, stem) { Scalar::INT } else { scalar }, lanes);
        Ok(Operand::derived(ty.clone(), expr.converted(&ty).expr, is_constant))
    }
}

/// The value of the functions that turn up in loop bounds. The others give data.
fn formula(stem: &str, scalar: Scalar, operands: &[Expr]) -> Option<Expr> {
    let binary = |operator, left: &Expr, right: &Expr| Expr::binary(operator, scalar, left.clone(), right.clone());
    Some(match (stem, operands) {
        ("min" | "fmin", [x, y]) => binary(Operator::Minimum, x, y),
        ("max" | "fmax", [x, y]) => binary(Operator::Maximum, x, y),
        ("pow" | "pown" | "powr", [x, y]) => binary(Operator::Power, x, y),
        ("fmod", [x, y]) => binary(Operator::Remainder, x, y),
        ("mul24", [x, y]) => binary(Operator::Multiply, x, y),
        ("mad24", [x, y, z]) => binary(Operator::Add, &binary(Operator::Multiply, x, y), z),
        ("clamp", [x, low, high]) => binary(Operator::Minimum, &binary(Operator::Maximum, x, low), high),
        ("abs" | "labs" | "llabs", [x]) if !scalar.is_float() => Expr::Magnitude(Box::new(x.clone())),
        (_, [x]) if scalar.is_float() => {
            let function = match stem {
                "abs" | "fabs" => f64::abs,
                "sqrt" => f64::sqrt,
                "cbrt" => f64::cbrt,
                "floor" => f64::floor,
                "ceil" => f64::ceil,
                "trunc" => f64::trunc,
                "round" | "lround" | "llround" => f64::round,
                "exp" => f64::exp,
                "exp2" => f64::exp2,
                "log" => f64::ln,
                "log2" => f64::log2,
                "log10" => f64::log10,
                "sin" => f64::sin,
                "cos" => f64::cos,
                _ => return None,
            };
            Expr::Convert(scalar, Box::new(Expr::Math(function, Box::new(x.clone()))))
        }
        _ => return None,
    })
}
