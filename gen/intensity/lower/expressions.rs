//! Operators: what each counts as, and what it calculates.

use anyhow::Result;
use lang_c::ast::*;
use lang_c::span::{Node, Span};

use super::Lowerer;
use super::access::{names_an_object, offset};
use super::literals::literal;
use super::places::{Contents, Operand};
use super::types::Type;
use crate::intensity::ir::{Expr, Operation, Operator, Unit};
use crate::intensity::value::Scalar;

impl Lowerer<'_> {
    /// Evaluates an expression whose value may go anywhere.
    pub(super) fn value(&mut self, expression: &Node<Expression>) -> Result<Operand> {
        let mut operand = self.reference(expression)?;
        if operand.ty.target().is_some() {
            self.escape(&std::mem::replace(&mut operand.contents, Contents::Data));
        }
        Ok(operand)
    }

    /// Evaluates an expression for a caller that keeps track of what a pointer points to.
    pub(super) fn reference(&mut self, expression: &Node<Expression>) -> Result<Operand> {
        let at = expression.span;
        if names_an_object(&expression.node) {
            let place = self.place(expression)?;
            return self.load(&place, at);
        }
        self.descend(at, |this| match &expression.node {
            Expression::Constant(constant) => {
                literal(&constant.node).ok_or_else(|| this.error(at, "no type holds this literal"))
            }
            Expression::UnaryOperator(unary) => this.unary(&unary.node),
            Expression::BinaryOperator(binary) => match binary.node.operator.node {
                BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr => this.truth_value(expression),
                _ => this.binary(&binary.node),
            },
            Expression::Conditional(choice) => this.choice(&choice.node),
            Expression::Call(call) => this.call(call),
            Expression::Cast(cast) => {
                let ty = this.type_name(&cast.node.type_name.node)?;
                match &cast.node.expression.node {
                    Expression::Comma(parts) if ty.lanes() > 1 => this.vector_literal(&ty, parts),
                    _ => Ok(this.value(&cast.node.expression)?.converted(&ty)),
                }
            }
            Expression::Comma(list) => list.iter().try_fold(Operand::integer(Scalar::INT, 0), |earlier, item| {
                let later = this.value(item)?;
                Ok(Operand { is_constant: earlier.is_constant && later.is_constant, ..later })
            }),
            Expression::SizeOfTy(of) => this.type_name(&of.node.0.node).and_then(|ty| this.size_of(&ty, at)),
            Expression::SizeOfVal(of) => this.type_of(&of.node.0).and_then(|ty| this.size_of(&ty, at)),
            Expression::AlignOf(of) => Ok(Operand::integer(Scalar::SIZE, this.type_name(&of.node.0.node)?.alignment())),
            Expression::Statement(block) => this.block_value(block),
            _ => Err(this.error(at, "_Generic, offsetof and va_arg are not counted; write the value out")),
        })
    }

    fn size_of(&self, ty: &Type, at: Span) -> Result<Operand> {
        Ok(Operand::integer(Scalar::SIZE, self.size(ty, at)?))
    }

    pub(super) fn type_of(&mut self, expression: &Node<Expression>) -> Result<Type> {
        Ok(self.capture(|this| this.place(expression))?.1.ty)
    }

    pub(super) fn required_integer(&mut self, expression: &Node<Expression>) -> Result<i128> {
        let operand = self.capture(|this| this.value(expression))?.1;
        operand
            .known_integer()
            .ok_or_else(|| self.error(expression.span, "this must be a constant integer that fits its type"))
    }

    fn unary(&mut self, unary: &UnaryOperatorExpression) -> Result<Operand> {
        use UnaryOperator::*;
        let (at, integer) = (unary.operator.span, |value: i32| Operand::integer(Scalar::INT, value));
        match &unary.operator.node {
            step @ (PreIncrement | PreDecrement | PostIncrement | PostDecrement) => {
                let place = self.place(&unary.operand)?;
                let old = self.load(&place, at)?;
                let kept = self.local(&old.ty);
                self.copy(&kept, &old);
                let operator =
                    if matches!(step, PreIncrement | PostIncrement) { Operator::Add } else { Operator::Subtract };
                let new = self.operate(operator, old, integer(1), at)?;
                let new = self.store(&place, new, at)?;
                Ok(if matches!(step, PreIncrement | PreDecrement) { new } else { kept.peek() })
            }
            Address => {
                let place = self.place(&unary.operand)?;
                Ok(Operand { contents: place.contents, ..Operand::new(place.ty.pointer(), place.address) })
            }
            operator => {
                let operand = self.value(&unary.operand)?;
                match operator {
                    Minus => self.operate(Operator::Subtract, integer(0), operand, at),
                    Complement => self.operate(Operator::Xor, integer(-1), operand, at),
                    Negate => self.calculate(Operator::Equal, integer(0), operand, at),
                    _ => self.calculate(Operator::Add, integer(0), operand, at),
                }
            }
        }
    }

    fn binary(&mut self, binary: &BinaryOperatorExpression) -> Result<Operand> {
        use BinaryOperator::*;
        let at = binary.operator.span;
        let (operator, assigns) = match &binary.operator.node {
            written @ (Plus | AssignPlus) => (Operator::Add, *written != Plus),
            written @ (Minus | AssignMinus) => (Operator::Subtract, *written != Minus),
            written @ (Multiply | AssignMultiply) => (Operator::Multiply, *written != Multiply),
            written @ (Divide | AssignDivide) => (Operator::Divide, *written != Divide),
            written @ (Modulo | AssignModulo) => (Operator::Remainder, *written != Modulo),
            written @ (ShiftLeft | AssignShiftLeft) => (Operator::ShiftLeft, *written != ShiftLeft),
            written @ (ShiftRight | AssignShiftRight) => (Operator::ShiftRight, *written != ShiftRight),
            written @ (BitwiseAnd | AssignBitwiseAnd) => (Operator::And, *written != BitwiseAnd),
            written @ (BitwiseOr | AssignBitwiseOr) => (Operator::Or, *written != BitwiseOr),
            written @ (BitwiseXor | AssignBitwiseXor) => (Operator::Xor, *written != BitwiseXor),
            Less | Greater => (Operator::Less, false),
            LessOrEqual | GreaterOrEqual => (Operator::LessOrEqual, false),
            Equals => (Operator::Equal, false),
            NotEquals => (Operator::NotEqual, false),
            Assign | Index | LogicalAnd | LogicalOr => {
                let (place, value) = (self.place(&binary.lhs)?, self.value(&binary.rhs)?);
                return self.store(&place, value, at);
            }
        };
        if assigns {
            let (place, right) = (self.place(&binary.lhs)?, self.value(&binary.rhs)?);
            let left = self.load(&place, at)?;
            let result = self.operate(operator, left, right, at)?;
            return self.store(&place, result, at);
        }
        let (left, right) = (self.value(&binary.lhs)?, self.value(&binary.rhs)?);
        match binary.operator.node {
            Greater | GreaterOrEqual => self.operate(operator, right, left, at),
            _ => self.operate(operator, left, right, at),
        }
    }

    /// Calculates, and counts the operation unless it is of constants alone.
    fn operate(&mut self, operator: Operator, left: Operand, right: Operand, at: Span) -> Result<Operand> {
        let result = self.calculate(operator, left, right, at)?;
        let unit = if matches!(operator, Operator::Divide | Operator::Remainder) { Unit::Divider } else { Unit::Plain };
        let arithmetic = Operation::Arithmetic { float: result.ty.scalar().is_some_and(Scalar::is_float), unit };
        if !result.is_constant {
            self.count(at, if compares(operator) { Operation::Comparison } else { arithmetic }, result.ty.lanes());
        }
        Ok(result)
    }

    pub(super) fn calculate(&self, operator: Operator, left: Operand, right: Operand, at: Span) -> Result<Operand> {
        let (Some(left_scalar), Some(right_scalar)) = (left.ty.scalar(), right.ty.scalar()) else {
            return with_pointers(operator, left, right)
                .ok_or_else(|| self.error(at, "C has no such operation on these types"));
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
