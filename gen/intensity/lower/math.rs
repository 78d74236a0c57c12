//! The functions of math.h and their kin in OpenCL and hls_math.h: one arithmetic operation each, for each lane.

use anyhow::Result;
use clang::TypeKind;

use super::Lowerer;
use super::builtins::is_among;
use super::calls::Call;
use super::initializers::is_list;
use super::places::Operand;
use super::types::Type;
use crate::intensity::ir::{Direction, Expr, Operation, Operator, Unit};
use crate::intensity::source::Syntax;
use crate::intensity::value::Scalar;

/// The functions of math.h, which a file may declare for itself.
const STANDARD: &str = "abs acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 exp2 \
    expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb isfinite isinf isinf_sign isnan labs ldexp lgamma llabs \
    llrint llround log log10 log1p log2 logb lrint lround modf nearbyint nextafter pow remainder rint round rsqrt scalbn \
    signbit sin sincos sinh sqrt tan tanh tgamma trunc";
/// Those of OpenCL, hls_math.h and the compiler. A file that declares one of these names means a function of its own.
const FURTHER: &str = "abs_diff acospi add_sat all any asinpi atanpi bitselect clamp clz cospi cross ctz degrees distance \
    divide dot fract hadd length mad mad24 mad_hi mad_sat max min mix mul24 mul_hi normalize popcount pown powr radians \
    recip rhadd rootn rotate select sign sinpi smoothstep step sub_sat tanpi";
/// These give a second result through a pointer.
const WITH_POINTERS: &str = "fract frexp modf sincos";

/// The name without `native_` or the `f` of `sqrtf`, if it is a math function's.
pub fn math_stem(name: &str, is_library: bool) -> Option<&str> {
    let prefixes = ["__builtin_", "native_", "half_", "fast_"].iter().filter(|_| is_library);
    let bare = prefixes.filter_map(|prefix| name.strip_prefix(prefix)).next().unwrap_or(name);
    let stems = [Some(bare), bare.strip_suffix(['f', 'l']), bare.strip_suffix("ll")];
    stems.into_iter().flatten().find(|stem| is_among(STANDARD, stem) || (is_library && is_among(FURTHER, stem)))
}

impl<'a> Lowerer<'a> {
    pub(super) fn math(&mut self, call: &Call<'a>, stem: &str) -> Result<Operand> {
        // `std::max({a, b, c})` is two calls.
        let list = call.arguments.first().filter(|first| is_list(**first)).map(|list| list.bare().parts());
        let calls = list.as_ref().map_or(1, |items| items.len().saturating_sub(1) as u32);
        let arguments = list.as_ref().unwrap_or(&call.arguments).iter().map(|argument| self.value(*argument));
        let arguments: Vec<Operand> = arguments.collect::<Result<_>>()?;
        let (numbers, pointers): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|it| it.ty.scalar().is_some());
        let (returned, at) = (self.type_of(call.node), call.node.start());
        let given = numbers.iter().filter_map(|number| number.ty.scalar()).reduce(Scalar::common);
        let given = given.filter(|_| call.object.is_none() && (pointers.is_empty() || is_among(WITH_POINTERS, stem)));
        let given = given.ok_or_else(|| self.lacks_body(call))?;
        let scalar =
            returned.scalar().filter(|scalar| scalar.is_float()).map_or(given.promoted(), |real| real.common(given));
        let lanes = numbers.iter().map(|number| number.ty.lanes()).max().unwrap_or(1);
        let is_constant = pointers.is_empty() && numbers.iter().all(|number| number.is_constant);
        if !is_constant {
            let unit = match stem {
                "sqrt" | "rsqrt" => Unit::SquareRoot,
                "divide" | "recip" | "fmod" | "remainder" => Unit::Divider,
                _ => Unit::Plain,
            };
            self.count(at, Operation::Arithmetic { float: scalar.is_float(), unit }, calls * lanes);
        }
        for pointer in &pointers {
            let bytes = pointer.ty.target().and_then(Type::bytes).ok_or_else(|| self.lacks_body(call))?;
            self.transfer(at, Direction::Write, &pointer.expr, bytes);
        }
        let ty = Type::with_lanes(scalar, lanes);
        let operands: Vec<Expr> = numbers.into_iter().map(|number| number.converted(&ty).expr).collect();
        let is_word = matches!(given, Scalar::Integer { bits: 32, .. });
        let value = formula(stem, scalar, &operands).or_else(|| bit_count(stem, &operands).filter(|_| is_word));
        let value = Operand::derived(ty, value.filter(|_| lanes == 1).unwrap_or(Expr::DATA), is_constant);
        // C takes a `max` that was never declared to return an int.
        let is_undeclared = call.callee.ty().is_some_and(|ty| ty.get_kind() == TypeKind::FunctionNoPrototype);
        Ok(if is_undeclared && !call.callee.name().starts_with("__builtin_") {
            value
        } else {
            value.converted(&returned)
        })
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
