//! Tests, as jumps: so `&&`, `||` and `?:` evaluate only what C evaluates.

use anyhow::Result;
use clang::Entity;
use clang::EntityKind::{BinaryOperator, UnaryOperator};

use super::Lowerer;
use super::expressions::{Term, Wanted};
use super::places::{Contents, Operand, Place};
use super::types::Type;
use crate::intensity::ir::{Expr, Label, Operator, Stmt};
use crate::intensity::source::Syntax;
use crate::intensity::value::Scalar;

/// The lowered test of a branch: it leaves `label` when false.
pub struct Test {
    label: Label,
    statements: Vec<Stmt>,
    pub constant: Option<bool>,
}

impl<'a> Lowerer<'a> {
    /// Leaves the scope when the test's truth equals `when`. For a constant test, emits nothing and gives its truth.
    fn jump(&mut self, test: Entity<'a>, when: bool, label: Label) -> Result<Option<bool>> {
        let operands = if matches!(test.bare().get_kind(), UnaryOperator | BinaryOperator) {
            test.bare().parts()
        } else {
            Vec::new()
        };
        let is_scalar = self.type_of(test).lanes() == 1;
        self.descend(test, |this| match (this.symbol(test.bare(), &operands).0, &operands[..]) {
            ("!" | "not", &[operand]) if is_scalar => Ok(this.jump(operand, !when, label)?.map(|truth| !truth)),
            (text @ ("&&" | "and" | "||" | "or"), &[left, right]) if is_scalar => {
                // The truth of the left side that settles the whole.
                let settling = matches!(text, "||" | "or");
                this.scope(|this, skip| {
                    match this.jump(left, settling, if settling == when { label } else { skip })? {
                        Some(truth) if truth == settling => Ok(Some(truth)),
                        Some(_) => this.jump(right, when, label),
                        None => this.leave_if(right, when, label).map(|()| None),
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
                    this.emit(Stmt::LeaveIf { line: this.line(test.start()), test: expr, when, label });
                }
                Ok(truth.map(|truth| truth != 0))
            }
        })
    }

    pub(super) fn leave_if(&mut self, test: Entity<'a>, when: bool, label: Label) -> Result<()> {
        if self.jump(test, when, label)? == Some(when) {
            self.emit(Stmt::Leave(label));
        }
        Ok(())
    }

    pub(super) fn test(&mut self, expression: Entity<'a>) -> Result<Test> {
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

    pub(super) fn truth_value(&mut self, expression: Entity<'a>) -> Result<Operand> {
        let test = self.test(expression)?;
        if let Some(truth) = test.constant {
            return Ok(Operand::integer(Scalar::INT, truth));
        }
        let result = self.variable(false);
        self.branch(test, vec![Stmt::Set(result, Expr::integer(1))], vec![Stmt::Set(result, Expr::integer(0))]);
        Ok(Operand::new(Type::INT, Expr::Variable(result)))
    }

    pub(super) fn choice(&mut self, node: Entity<'a>, wanted: Wanted) -> Result<Term> {
        let (ty, [condition, then, otherwise]) = (self.type_of(node), self.parts(node)?);
        // With a vector for its test, OpenCL evaluates both arms.
        if self.type_of(condition).lanes() > 1 {
            [condition, then, otherwise].into_iter().try_for_each(|part| self.discard(part))?;
            return Ok(Term::Value(Operand::new(ty, Expr::DATA)));
        }
        let test = self.test(condition)?;
        if let Some(truth) = test.constant {
            return self.term(if truth { then } else { otherwise }, wanted);
        }
        let is_const_number = ty.scalar().is_some() && node.ty().is_some_and(|ty| ty.is_const_qualified());
        let as_object = wanted == Wanted::Object && !is_const_number;
        let result = self.local(&if as_object { ty.clone().pointer() } else { ty.clone().decayed() });
        let mut arm = |arm| {
            self.capture(|this| {
                let value = if as_object { this.place(arm)?.address_of() } else { this.value(arm)? };
                if as_object {
                    this.escape(&value.contents);
                }
                this.copy(&result, &value.converted(&result.ty));
                Ok(())
            })
        };
        let (then, otherwise) = (arm(then)?.0, arm(otherwise)?.0);
        self.branch(test, then, otherwise);
        let chosen = result.peek();
        Ok(if as_object {
            Term::Object(Place { ty, address: chosen.expr, contents: Contents::Data })
        } else {
            Term::Value(chosen)
        })
    }
}
