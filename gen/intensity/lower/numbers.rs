//! `ap_int`, `ap_fixed` and `hls::vector`: their headers give each result's type, and this what it counts as.

use std::rc::Rc;

use anyhow::Result;
use clang::Entity;

use super::Lowerer;
use super::calls::Call;
use super::expressions::{Term, Wanted};
use super::operators::Symbol;
use super::places::{Contents, Operand, Place, on_chip};
use super::types::Type;
use crate::intensity::ir::{Expr, Operation, Operator, Unit};
use crate::intensity::source::Syntax;
use crate::intensity::value::Scalar;

/// These types never overflow in an operator: its result is wide enough, and only an assignment drops bits.
fn exact(operand: Operand) -> Operand {
    widened(operand, Scalar::WIDEST)
}

fn widened(operand: Operand, to: Scalar) -> Operand {
    match operand.ty {
        Type::Scalar(Scalar::Bool | Scalar::Integer { .. }) => operand.converted(&Type::Scalar(to)),
        _ => operand,
    }
}

impl<'a> Lowerer<'a> {
    /// The number that a class of our headers is, if it is one.
    pub(super) fn number_type(&mut self, name: &str, class: Entity, ty: clang::Type<'a>) -> Option<Type> {
        let written = class.get_display_name().filter(|_| !name.is_empty())?;
        let arguments: Vec<&str> = written.split_once('<')?.1.trim_end_matches('>').split(", ").collect();
        let number = |text: &str| text.trim_end_matches(char::is_alphabetic).parse::<u32>().ok();
        let (bits, is_set) = (number(arguments[0]), |at: usize| arguments.get(at) == Some(&"true"));
        Some(Type::Scalar(match name {
            "ap_int" | "ap_uint" | "ap_range_ref" | "ap_concat_ref" => Scalar::integer(bits?, name == "ap_int"),
            "ap_bit_ref" => Scalar::integer(1, false),
            "ap_int_base" => Scalar::integer(bits?, is_set(1)),
            "__ap_number" if !is_set(3) => Scalar::integer(bits?, is_set(2)),
            "__ap_number" | "ap_fixed_base" | "ap_fixed" | "ap_ufixed" => Scalar::Opaque { bits: bits? },
            "vector" => {
                let Type::Scalar(lane) = self.convert(*ty.get_template_argument_types()?.first()?) else { return None };
                return Some(Type::Vector(lane, number(arguments.last()?)?));
            }
            _ => return None,
        }))
        .filter(|ty| ty.scalar().is_some_and(|scalar| scalar.bits() > 0))
    }

    /// A constructor is a cast.
    pub(super) fn make_number(&mut self, call: Call<'a>, ty: &Type) -> Result<Operand> {
        let values: Vec<Operand> =
            call.arguments.iter().map(|argument| self.value(*argument)).collect::<Result<_>>()?;
        let is_constant = !values.is_empty() && values.iter().all(|it| it.is_constant || it.ty.target().is_some());
        Ok(match &values[..] {
            [value] if value.ty.scalar().is_some() => value.clone().converted(ty),
            _ => Operand::derived(ty.clone(), Expr::DATA, is_constant),
        })
    }

    /// A function that our headers declare without a body.
    pub(super) fn number_call(&mut self, call: Call<'a>) -> Result<Term> {
        let (name, ty, node) = (call.callee.name(), self.type_of(call.node), call.node);
        let (text, at) = (name.strip_prefix("operator").unwrap_or(&name), node.start());
        let (mut rest, symbol) = (call.arguments.into_iter(), Symbol::parse(text));
        let changes_first = text == "," || symbol.is_some_and(|symbol| symbol.assigns);
        let first = match (call.object, changes_first) {
            (Some(object), _) => object,
            (None, _) if rest.len() == 0 => return Ok(Term::Value(Operand::new(ty, Expr::DATA))),
            (None, true) => Term::Object(self.place(rest.next().unwrap_or(node))?),
            (None, false) => Term::Value(self.value(rest.next().unwrap_or(node))?),
        };
        if text == "," {
            let parts = [first, self.term(rest.next().unwrap_or(node), Wanted::Object)?].map(|part| self.object(part));
            return Ok(Term::Object(Place { ty, address: on_chip(), contents: Contents::Joined(parts.into()) }));
        }
        let others: Vec<Operand> = rest.map(|argument| self.value(argument)).collect::<Result<_>>()?;
        if matches!(text, "=" | "++" | "--" | "[]" | "()" | "bit" | "range") {
            let place = self.object(first);
            let is_vector = call.callee.get_semantic_parent().is_some_and(|class| class.name() == "vector");
            return match (text, &others[..]) {
                ("=", [value]) => self.assign(place, value.clone(), at),
                ("++" | "--", _) => self.step(text, place, others.is_empty(), exact, at),
                (_, [index]) if is_vector => {
                    let lanes = self.first_lane(place, ty);
                    self.element(lanes, index.clone(), at).map(Term::Object)
                }
                (_, ends) => Ok(Term::Object(self.bits(place, ends, at))),
            };
        }
        let value = match (text, &others[..], symbol) {
            ("begin" | "end", ..) => return Err(self.not_counted(node)),
            (_, [right], Some(symbol)) => {
                // Where only the low bits are kept, 64 of them will do.
                let wraps =
                    symbol.operator == Operator::ShiftLeft || (symbol.assigns && symbol.operator == Operator::Multiply);
                let by_bit = wraps || matches!(symbol.operator, Operator::And | Operator::Or | Operator::Xor);
                let scalar = match ty.scalar() {
                    Some(wide) if by_bit && wide.bits() > 64 => Scalar::Opaque { bits: wide.bits() },
                    _ if wraps => Scalar::SIZE,
                    _ => Scalar::WIDEST,
                };
                match self.apply(symbol, first, right.clone(), &|value| widened(value, scalar), at)? {
                    // A result whose type is too wide to follow may still be small.
                    Term::Value(value) if !ty.scalar().is_some_and(Scalar::is_opaque) => value,
                    term => return Ok(term),
                }
            }
            _ => {
                let value = self.fetch(first, node)?;
                let (float, lanes) = (value.ty.scalar().is_some_and(Scalar::is_float), value.ty.lanes());
                let steps = if text.starts_with("reduce_") { lanes - 1 } else { u32::from(text == "__operation") };
                self.count(at, Operation::Arithmetic { float, unit: Unit::Plain }, steps);
                match self.sign(text, exact(value.clone()), at)? {
                    Some(result) => result,
                    None if text.starts_with(' ') || text == "__as" => value,
                    None => Operand::new(ty.clone(), Expr::DATA),
                }
            }
        };
        Ok(Term::Value(value.converted(&ty)))
    }

    /// Sets a number, a part of one, or several side by side.
    pub(super) fn assign(&mut self, place: Place, value: Operand, at: usize) -> Result<Term> {
        if let Contents::Joined(parts) = &place.contents {
            parts.iter().try_for_each(|part| {
                self.assign(part.clone(), Operand::new(part.ty.clone(), Expr::DATA), at).map(drop)
            })?;
        } else if let Contents::Bits(..) = place.contents {
            // The rest of the word must be fetched, to be written back.
            self.load(&place, at)?;
        }
        self.store(&place, value, at).map(|value| Term::Stored(place, value))
    }

    /// A range of a number's bits is a subscript. It is fetched with its whole word.
    fn bits(&mut self, whole: Place, ends: &[Operand], at: usize) -> Place {
        let (Type::Scalar(scalar), number) = (&whole.ty, whole.peek()) else { return whole };
        let ty = Type::Scalar(Scalar::integer(scalar.bits(), false));
        let long = |end: &Operand| end.clone().converted(&Type::Scalar(Scalar::LONG)).expr;
        let (high, low) = match (ends.first(), ends.last()) {
            (Some(high), Some(low)) => (long(high), long(low)),
            _ => (Expr::integer(scalar.bits() - 1), Expr::integer(0)),
        };
        if !ends.is_empty() {
            self.count(at, Operation::Indexing, 1);
        }
        let wide = |operator, left, right| Expr::binary(operator, Scalar::WIDEST, left, right);
        let beyond = wide(Operator::ShiftLeft, Expr::integer(2), wide(Operator::Subtract, high, low.clone()));
        let value = wide(Operator::Remainder, wide(Operator::ShiftRight, number.converted(&ty).expr, low), beyond);
        // Ends the wrong way round reverse the bits.
        let is_reversed = matches!(ends, [high, low] if high.known_integer().zip(low.known_integer()).is_some_and(|(high, low)| high < low));
        let value = if scalar.bits() <= 64 && !is_reversed { value } else { Expr::DATA };
        Place { ty, address: whole.address, contents: Contents::Bits(Rc::new(whole.contents), value) }
    }
}
