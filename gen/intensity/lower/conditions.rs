//! Tests, as jumps: so `&&`, `||` and `?:` evaluate only what C evaluates.

use anyhow::Result;
use lang_c::ast::{BinaryOperator, ConditionalExpression, Expression, UnaryOperator};
use lang_c::span::Node;

use super::Lowerer;
use super::places::Operand;
use super::types::Type;
use crate::intensity::ir::{Expr, Label, Operator, Stmt};
use crate::intensity::value::Scalar;

/// The lowered test of a branch: it leaves `label` when false.
pub struct Test {
    label: Label,
    statements: Vec<Stmt>,
    pub constant: Option<bool>,
}

impl Lowerer<'_> {
    /// Leaves the scope when the test's truth equals `when`. For a constant test, emits nothing and gives its truth.
    fn jump(&mut self, test: &Node<Expression>, when: bool, label: Label) -> Result<Option<bool>> {
        self.descend(test.span, |this| match &test.node {
            Expression::UnaryOperator(not) if not.node.operator.node == UnaryOperator::Negate => {
                Ok(this.jump(&not.node.operand, !when, label)?.map(|truth| !truth))
            }
            Expression::BinaryOperator(pair)
                if matches!(pair.node.operator.node, BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr) =>
            {
                // The truth of the left side that settles the whole.
                let settling = pair.node.operator.node == BinaryOperator::LogicalOr;
                this.scope(|this, skip| {
                    match this.jump(&pair.node.lhs, settling, if settling == when { label } else { skip })? {
                        Some(truth) if truth == settling => Ok(Some(truth)),
                        Some(_) => this.jump(&pair.node.rhs, when, label),
                        None => this.leave_if(&pair.node.rhs, when, label).map(|()| None),
                    }
                })
            }
            _ => {
                let operand = this.value(test)?;
                let truth = operand.clone().converted(&Type::Scalar(Scalar::Bool)).known_integer();
                let expr = match operand.ty {
                    Type::Pointer(_) => Expr::binary(Operator::NotEqual, Scalar::LONG, operand.expr, Expr::integer(0)),
                    _ => operand.expr,
                };
                if truth.is_none() {
                    this.emit(Stmt::LeaveIf { line: this.line(test.span), test: expr, when, label });
                }
                Ok(truth.map(|truth| truth != 0))
            }
        })
    }

    pub(super) fn leave_if(&mut self, test: &Node<Expression>, when: bool, label: Label) -> Result<()> {
        if self.jump(test, when, label)? == Some(when) {
            self.emit(Stmt::Leave(label));
        }
        Ok(())
    }

    pub(super) fn test(&mut self, expression: &Node<Expression>) -> Result<Test> {
        let label = self.label();
        let (statements, constant) = self.capture(|this| this.jump(expression, false, label))?;
        Ok(Test { label, statements, constant })
    }

    pub(super) fn branch(&mut self, test: Test, then: Vec<Stmt>, otherwise: Vec<Stmt>) {
        if let Some(truth) = test.constant {
            return self.block.extend(if truth { then } else { otherwise });
        }
        let end = self.label();
        let first = test.statements.into_iter().chain(then).chain([Stmt::Leave(end)]).collect();
        self.emit(Stmt::Scope(end, [Stmt::Scope(test.label, first)].into_iter().chain(otherwise).collect()));
    }

    pub(super) fn truth_value(&mut self, expression: &Node<Expression>) -> Result<Operand> {
        let test = self.test(expression)?;
        if let Some(truth) = test.constant {
            return Ok(Operand::integer(Scalar::INT, truth));
        }
        let result = self.variable(false);
        self.branch(test, vec![Stmt::Set(result, Expr::integer(1))], vec![Stmt::Set(result, Expr::integer(0))]);
        Ok(Operand::new(Type::INT, Expr::Variable(result)))
    }

    pub(super) fn choice(&mut self, choice: &ConditionalExpression) -> Result<Operand> {
        if self.source.is_opencl && self.type_of(&choice.condition)?.lanes() > 1 {
            return self.choice_by_lane(choice);
        }
        let test = self.test(&choice.condition)?;
        let then = self.capture(|this| this.value(&choice.then_expression))?;
        let otherwise = self.capture(|this| this.value(&choice.else_expression))?;
        let ty = match (&then.1.ty, &otherwise.1.ty) {
            (Type::Scalar(first), Type::Scalar(second)) => Type::Scalar(first.common(*second)),
            (Type::Scalar(_), other) => other.clone(),
            (Type::Pointer(_), other @ Type::Pointer(_)) if then.1.is_constant => other.clone(),
            (other, _) => other.clone(),
        };
        if let Some(truth) = test.constant {
            let (statements, value) = if truth { then } else { otherwise };
            self.block.extend(statements);
            return Ok(value.converted(&ty));
        }
        let result = self.local(&ty);
        let mut arm = |(statements, value): (Vec<Stmt>, Operand)| {
            self.capture(|this| {
                this.block = statements;
                this.copy(&result, &value.converted(&ty));
                Ok(())
            })
        };
        let (then, otherwise) = (arm(then)?.0, arm(otherwise)?.0);
        self.branch(test, then, otherwise);
        Ok(result.peek())
    }

    /// With a vector for its test, OpenCL evaluates both arms.
    fn choice_by_lane(&mut self, choice: &ConditionalExpression) -> Result<Operand> {
        let lanes = self.value(&choice.condition)?.ty.lanes();
        let arms = [self.value(&choice.then_expression)?, self.value(&choice.else_expression)?];
        let scalar = arms.iter().filter_map(|arm| arm.ty.scalar()).reduce(Scalar::common);
        let vector = arms.into_iter().map(|arm| arm.ty).find(|ty| ty.lanes() > 1);
        Ok(Operand::new(vector.unwrap_or(Type::with_lanes(scalar.unwrap_or(Scalar::INT), lanes)), Expr::DATA))
    }
}
