//! Operators: what each counts as, and what it calculates.

use anyhow::Result;
use clang::Entity;

use super::Lowerer;
use super::access::offset;
use super::expressions::{Term, Wanted};
use super::places::{Operand, Place};
use super::types::Type;
use crate::intensity::ir::{Expr, Operation, Operator, Unit};
use crate::intensity::source::Syntax;
use crate::intensity::value::Scalar;

/// A binary operator as it is written.
#[derive(Clone, Copy)]
pub struct Symbol {
    pub operator: Operator,
    /// `+=` and its like.
    pub assigns: bool,
    /// `>` is `<` with its operands swapped.
    swaps: bool,
}

impl Symbol {
    pub fn parse(text: &str) -> Option<Symbol> {
        use Operator::*;
        let (operator, swaps) =
            match text.strip_suffix('=').filter(|rest| !["<", ">", "=", "!"].contains(rest)).unwrap_or(text) {
                "+" | "++" => (Add, false),
                "-" | "--" => (Subtract, false),
                "*" => (Multiply, false),
                "/" => (Divide, false),
                "%" => (Remainder, false),
                "<<" => (ShiftLeft, false),
                ">>" => (ShiftRight, false),
                "&" | "bitand" => (And, false),
                "|" | "bitor" => (Or, false),
                "^" | "xor" => (Xor, false),
                "==" => (Equal, false),
                "!=" | "not_eq" => (NotEqual, false),
                "<" | ">" => (Less, text == ">"),
                "<=" | ">=" => (LessOrEqual, text == ">="),
                _ => return None,
            };
        Some(Symbol { operator, assigns: text.ends_with('=') && !compares(operator), swaps })
    }
}

impl<'a> Lowerer<'a> {
    /// An operator's text, and where it stands.
    pub(super) fn symbol(&self, node: Entity, operands: &[Entity]) -> (&'a str, usize) {
        let (start, end) = match operands {
            [left, right] => (left.end(), right.start()),
            [only] if node.start() < only.start() => (node.start(), only.start()),
            _ => (operands.first().map_or(0, |only| only.end()), node.end()),
        };
        (self.source.between(start, end), self.source.skip_space(start))
    }

    pub(super) fn unary(&mut self, node: Entity<'a>) -> Result<Term> {
        let [operand] = self.parts(node)?;
        Ok(match self.symbol(node, &[operand]) {
            ("*", _) => Term::Object(self.dereference(operand)?),
            ("&", _) => Term::Value(self.place(operand)?.address_of()),
            ("__extension__", _) => self.term(operand, Wanted::Value)?,
            (text @ ("++" | "--"), at) => {
                let place = self.place(operand)?;
                self.step(text, place, at < operand.start(), |value| value, at)?
            }
            (text, at) => {
                let value = self.value(operand)?;
                Term::Value(self.sign(text, value, at)?.ok_or_else(|| self.not_counted(node))?)
            }
        })
    }

    /// `-x`, `~x`, `!x` and `+x`.
    pub(super) fn sign(&mut self, text: &str, value: Operand, at: usize) -> Result<Option<Operand>> {
        let integer = |value: i32| Operand::integer(Scalar::INT, value);
        Ok(Some(match text {
            "-" => self.operate(Operator::Subtract, integer(0), value, at)?,
            "~" | "compl" => self.operate(Operator::Xor, integer(-1), value, at)?,
            "!" | "not" => self.calculate(Operator::Equal, integer(0), value, at)?,
            "+" => self.calculate(Operator::Add, integer(0), value, at)?,
            _ => return Ok(None),
        }))
    }

    /// `++` and `--`, on the number as `widen` gives it.
    pub(super) fn step(
        &mut self,
        text: &str,
        place: Place,
        is_prefix: bool,
        widen: fn(Operand) -> Operand,
        at: usize,
    ) -> Result<Term> {
        let old = self.load(&place, at)?;
        let kept = self.local(&old.ty);
        self.copy(&kept, &old);
        let operator = if text == "++" { Operator::Add } else { Operator::Subtract };
        let new = self.operate(operator, widen(old), Operand::integer(Scalar::INT, 1), at)?;
        let new = self.store(&place, new, at)?;
        Ok(if is_prefix { Term::Stored(place, new) } else { Term::Value(kept.peek()) })
    }

    pub(super) fn binary(&mut self, node: Entity<'a>, wanted: Wanted) -> Result<Term> {
        let [left, right] = self.parts(node)?;
        let (text, at) = self.symbol(node, &[left, right]);
        match (text, Symbol::parse(text)) {
            ("&&" | "||" | "and" | "or", _) if self.type_of(node).lanes() == 1 => {
                self.truth_value(node).map(Term::Value)
            }
            (",", _) => self.discard(left).and_then(|()| self.term(right, wanted)),
            ("=", _) => {
                let (place, value) = (self.place(left)?, self.value(right)?);
                self.store(&place, value, at).map(|value| Term::Stored(place, value))
            }
            (_, Some(symbol)) => {
                let left =
                    if symbol.assigns { Term::Object(self.place(left)?) } else { Term::Value(self.value(left)?) };
                let right = self.value(right)?;
                self.apply(symbol, left, right, &|value| value, at)
            }
            // A vector's `&&` evaluates both sides.
            ("&&" | "||", _) => self
                .discard(left)
                .and_then(|()| self.discard(right))
                .map(|()| Term::Value(Operand::new(self.type_of(node), Expr::DATA))),
            _ => Err(self.not_counted(node)),
        }
    }

    /// Applies an operator to its operands as `widen` gives them.
    pub(super) fn apply(
        &mut self,
        symbol: Symbol,
        left: Term,
        right: Operand,
        widen: &dyn Fn(Operand) -> Operand,
        at: usize,
    ) -> Result<Term> {
        let (left, target) = match left {
            Term::Object(place) => (self.load(&place, at)?, Some(place)),
            Term::Value(value) | Term::Stored(_, value) => (value, None),
        };
        let (left, right) = if symbol.swaps { (right, left) } else { (left, right) };
        let result = self.operate(symbol.operator, widen(left), widen(right), at)?;
        match target.filter(|_| symbol.assigns) {
            Some(place) => self.store(&place, result, at).map(|value| Term::Stored(place, value)),
            None => Ok(Term::Value(result)),
        }
    }

    /// Calculates, and counts the operation unless it is of constants alone.
    fn operate(&mut self, operator: Operator, left: Operand, right: Operand, at: usize) -> Result<Operand> {
        let result = self.calculate(operator, left, right, at)?;
        let unit = if matches!(operator, Operator::Divide | Operator::Remainder) { Unit::Divider } else { Unit::Plain };
        let arithmetic = Operation::Arithmetic { float: result.ty.scalar().is_some_and(Scalar::is_float), unit };
        if !result.is_constant {
            self.count(at, if compares(operator) { Operation::Comparison } else { arithmetic }, result.ty.lanes());
        }
        Ok(result)
    }

    pub(super) fn calculate(&self, operator: Operator, left: Operand, right: Operand, at: usize) -> Result<Operand> {
        let (Some(left_scalar), Some(right_scalar)) = (left.ty.scalar(), right.ty.scalar()) else {
            return with_pointers(operator, left, right)
                .ok_or_else(|| self.error(at, "this operation is not counted on these types; use plain numbers"));
        };
        let shifts = matches!(operator, Operator::ShiftLeft | Operator::ShiftRight);
        let scalar = if shifts { left_scalar.promoted() } else { left_scalar.common(right_scalar) };
        let lanes = left.ty.lanes().max(right.ty.lanes());
        let (is_constant, ty) = (left.is_constant && right.is_constant, Type::with_lanes(scalar, lanes));
        let right = if shifts { right } else { right.converted(&ty) };
        let expr = Expr::binary(operator, scalar, left.converted(&ty).expr, right.expr);
        let ty = if compares(operator) { Type::with_lanes(Scalar::INT, lanes) } else { ty };
        Ok(Operand::derived(ty, if lanes == 1 { expr } else { Expr::DATA }, is_constant))
    }
}

fn compares(operator: Operator) -> bool {
    matches!(operator, Operator::Less | Operator::LessOrEqual | Operator::Equal | Operator::NotEqual)
}

fn with_pointers(operator: Operator, left: Operand, right: Operand) -> Option<Operand> {
    Some(match (operator, &left.ty, &right.ty) {
        (Operator::Add, Type::Pointer(_), Type::Scalar(_)) => offset(left, right, 1),
        (Operator::Add, Type::Scalar(_), Type::Pointer(_)) => offset(right, left, 1),
        (Operator::Subtract, Type::Pointer(_), Type::Scalar(_)) => offset(left, right, -1),
        (Operator::Subtract, Type::Pointer(element), Type::Pointer(_)) => {
            let stride = element.bytes().map_or(Expr::DATA, Expr::integer);
            let bytes = Expr::binary(operator, Scalar::LONG, left.expr, right.expr);
            Operand::new(Type::Scalar(Scalar::LONG), Expr::binary(Operator::Divide, Scalar::LONG, bytes, stride))
        }
        (_, Type::Pointer(_) | Type::Scalar(_), Type::Pointer(_) | Type::Scalar(_)) if compares(operator) => {
            Operand::new(Type::INT, Expr::binary(operator, Scalar::LONG, left.expr, right.expr))
        }
        _ => return None,
    })
}
