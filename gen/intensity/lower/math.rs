//! The functions of math.h and their OpenCL kin: one arithmetic operation each, for each lane.

use anyhow::Result;
use lang_c::span::Span;

use super::Lowerer;
use super::places::Operand;
use super::types::Type;
use crate::intensity::ir::{Direction, Expr, Operation, Operator, Unit};
use crate::intensity::value::Scalar;

/// The functions of math.h whose result is a float.
const REAL: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 expm1 \
    fabs fdim floor fma fmax fmin fmod frexp hypot ldexp lgamma log log10 log1p log2 logb modf nearbyint nextafter pow \
    remainder rint round rsqrt scalbn sin sincos sinh sqrt tan tanh tgamma trunc";
/// OpenCL's own. In C, these names are free for the user's functions.
const OPENCL_REAL: &str = "acospi asinpi atanpi cospi cross degrees distance divide dot fract length mad mix normalize \
    pown powr radians recip rootn sign sinpi smoothstep step tanpi";
/// Of these, the result is an integer.
const WHOLE: &str = "ilogb isfinite isinf isnan llrint llround lrint lround signbit";
const OPENCL_WHOLE: &str = "all any clz ctz popcount";
/// Of these, it has the type of the arguments.
const GENERIC: &str = "abs labs llabs clamp max min";
const OPENCL_GENERIC: &str =
    "abs_diff add_sat bitselect hadd mad24 mad_hi mad_sat mul24 mul_hi rhadd rotate select sub_sat";
/// These give a second result through a pointer.
const WITH_POINTERS: &str = "fract frexp modf sincos";

fn is_among(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|listed| listed == name)
}

impl Lowerer<'_> {
    /// The name without `native_` or the `f` of `sqrtf`, if it is a math function's.
    pub(super) fn math_stem<'a>(&self, name: &'a str) -> Option<&'a str> {
        let is_standard = |stem: &&str| is_among(REAL, stem) || is_among(WHOLE, stem);
        if let Some(bare) = name.strip_prefix("__builtin_") {
            let bits = Some(bare.trim_end_matches('l')).filter(|stem| is_among(OPENCL_WHOLE, stem));
            return bits.or_else(|| self.math_stem(bare));
        }
        if self.source.is_opencl {
            let bare =
                ["native_", "half_", "fast_"].iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name);
            if [REAL, OPENCL_REAL, OPENCL_WHOLE, OPENCL_GENERIC].iter().any(|list| is_among(list, bare)) {
                return Some(bare);
            }
        }
        // A file that declares a `max` has its own somewhere.
        let is_generic = is_among(GENERIC, name) && (name.ends_with("abs") || !self.prototypes.contains(name));
        Some(name).filter(|name| is_generic || is_standard(name)).or(name.strip_suffix(['f', 'l']).filter(is_standard))
    }

    pub(super) fn math(&mut self, name: &str, stem: &str, arguments: Vec<Operand>, at: Span) -> Result<Operand> {
        let (numbers, pointers): (Vec<_>, Vec<_>) =
            arguments.into_iter().partition(|argument| argument.ty.scalar().is_some());
        let given = numbers.iter().filter_map(|number| number.ty.scalar()).reduce(Scalar::common);
        let given = given.filter(|_| pointers.is_empty() || is_among(WITH_POINTERS, stem));
        let given = given.ok_or_else(|| self.unseen(name, at))?;
        let scalar = match is_among(REAL, stem) || is_among(OPENCL_REAL, stem) {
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
        for pointer in &pointers {
            let bytes = pointer.ty.target().and_then(Type::bytes).ok_or_else(|| self.unseen(name, at))?;
            self.transfer(at, Direction::Write, &pointer.expr, bytes);
        }
        let ty = Type::with_lanes(scalar, lanes);
        let operands: Vec<Expr> = numbers.into_iter().map(|number| number.converted(&ty).expr).collect();
        let is_word = given.bytes() == 4 && !given.is_float() && !name.ends_with('l');
        let value = formula(stem, scalar, &operands).or_else(|| bit_count(stem, &operands).filter(|_| is_word));
        let expr = Operand::new(ty, value.filter(|_| lanes == 1).unwrap_or(Expr::DATA));
        let lanes = if ["dot", "length", "distance", "all", "any"].contains(&stem) { 1 } else { lanes };
        let is_whole = is_among(WHOLE, stem) || is_among(OPENCL_WHOLE, stem);
        let ty = Type::with_lanes(if is_whole { Scalar::INT } else { scalar }, lanes);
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

/// Of a 32-bit integer, which a double holds exactly.
fn bit_count(stem: &str, operands: &[Expr]) -> Option<Expr> {
    let function: fn(f64) -> f64 = match stem {
        "clz" => |word| (word as i64 as u32).leading_zeros().into(),
        "ctz" => |word| (word as i64 as u32).trailing_zeros().into(),
        "popcount" => |word| (word as i64 as u32).count_ones().into(),
        _ => return None,
    };
    let word = Expr::Convert(Scalar::DOUBLE, Box::new(operands.first()?.clone()));
    Some(Expr::Convert(Scalar::INT, Box::new(Expr::Math(function, Box::new(word)))))
}
