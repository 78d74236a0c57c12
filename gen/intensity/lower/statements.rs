//! Statements.

use std::mem;

use anyhow::Result;
use lang_c::ast::{self, BlockItem, Expression, ForInitializer, Statement, SwitchStatement};
use lang_c::span::{Node, Span};

use super::Lowerer;
use super::places::Operand;
use super::types::Type;
use crate::intensity::ir::{Expr, Label, Loop, Operator, Stmt};
use crate::intensity::value::Scalar;

struct LoopParts<'a> {
    test: Option<&'a Node<Expression>>,
    tests_first: bool,
    body: &'a Node<Statement>,
    step: Option<&'a Node<Expression>>,
}

impl Lowerer<'_> {
    pub(super) fn statement(&mut self, statement: &Node<Statement>) -> Result<()> {
        let at = statement.span;
        self.descend(at, |this| match &statement.node {
            Statement::Compound(items) => this.with_names(|this| items.iter().try_for_each(|item| this.item(item))),
            Statement::Expression(expression) => expression.iter().try_for_each(|only| this.value(only).map(drop)),
            Statement::If(Node { node: branch, .. }) => {
                let test = this.test(&branch.condition)?;
                // Code behind `if (DEBUG)` may call what we cannot see.
                let mut arm = |arm: Option<&Node<Statement>>, taken_when| {
                    let arm = arm.filter(|_| test.constant.is_none_or(|truth| truth == taken_when));
                    this.capture(|this| arm.map_or(Ok(()), |arm| this.statement(arm))).map(|captured| captured.0)
                };
                let (then, otherwise) =
                    (arm(Some(&branch.then_statement), true)?, arm(branch.else_statement.as_deref(), false)?);
                this.branch(test, then, otherwise);
                Ok(())
            }
            Statement::Switch(switch) => this.with_names(|this| this.switch(&switch.node)),
            Statement::While(Node { node: lp, .. }) => this.repeat(
                at,
                LoopParts { test: Some(&lp.expression), tests_first: true, body: &lp.statement, step: None },
            ),
            Statement::DoWhile(Node { node: lp, .. }) => this.repeat(
                at,
                LoopParts { test: Some(&lp.expression), tests_first: false, body: &lp.statement, step: None },
            ),
            Statement::For(Node { node: lp, .. }) => this.with_names(|this| {
                match &lp.initializer.node {
                    ForInitializer::Expression(expression) => drop(this.value(expression)?),
                    ForInitializer::Declaration(declaration) => this.declaration(declaration)?,
                    ForInitializer::Empty | ForInitializer::StaticAssert(_) => {}
                }
                let (test, step) = (lp.condition.as_deref(), lp.step.as_deref());
                this.repeat(at, LoopParts { test, tests_first: true, body: &lp.statement, step })
            }),
            Statement::Break => this.leave(this.frames.last().and_then(|frame| frame.break_to), at),
            Statement::Continue => this.leave(this.frames.last().and_then(|frame| frame.continue_to), at),
            Statement::Return(expression) => {
                let value = expression.as_ref().map(|expression| this.value(expression)).transpose()?;
                if let Some((value, result)) = value.zip(this.frames.last().map(|frame| frame.result.clone())) {
                    this.copy(&result, &value.converted(&result.ty));
                }
                this.leave(this.frames.last().map(|frame| frame.end), at)
            }
            Statement::Labeled(labeled) => match labeled.node.label.node {
                ast::Label::Identifier(_) => this.statement(&labeled.node.statement),
                _ => Err(this.error(at, "a case label is counted only directly inside its switch; move it there")),
            },
            Statement::Goto(_) => Err(this.error(at, "goto is not counted; use a loop, break, continue or return")),
            Statement::Asm(_) => Err(this.error(at, "asm is not counted; write it in C")),
        })
    }

    fn item(&mut self, item: &Node<BlockItem>) -> Result<()> {
        match &item.node {
            BlockItem::Declaration(declaration) => self.declaration(declaration),
            BlockItem::Statement(statement) => self.statement(statement),
            BlockItem::StaticAssert(_) => Ok(()),
        }
    }

    /// GNU's `({ ...; value; })`.
    pub(super) fn block_value(&mut self, block: &Node<Statement>) -> Result<Operand> {
        if let Statement::Compound(items) = &block.node
            && let Some((Node { node: BlockItem::Statement(last), .. }, earlier)) = items.split_last()
            && let Statement::Expression(Some(value)) = &last.node
        {
            return self.with_names(|this| {
                earlier.iter().try_for_each(|item| this.item(item))?;
                Ok(Operand { is_constant: false, ..this.value(value)? })
            });
        }
        self.statement(block).map(|()| Operand::void())
    }

    fn leave(&mut self, label: Option<Label>, at: Span) -> Result<()> {
        let label = label.ok_or_else(|| self.error(at, "there is nothing here to leave"))?;
        self.emit(Stmt::Leave(label));
        Ok(())
    }

    /// Lowers with new targets for `break` and, if given, for `continue`.
    fn with_targets<T>(
        &mut self,
        end: Label,
        next: Option<Label>,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let Some(frame) = self.frames.last_mut() else { return write(self) };
        let outer = (frame.break_to, frame.continue_to);
        (frame.break_to, frame.continue_to) = (Some(end), next.or(outer.1));
        let result = write(self);
        if let Some(frame) = self.frames.last_mut() {
            (frame.break_to, frame.continue_to) = outer;
        }
        result
    }

    fn repeat(&mut self, at: Span, parts: LoopParts) -> Result<()> {
        let (end, first_local) = (self.label(), self.program.variables.len());
        let (test, ()) = self.capture(|this| parts.test.map_or(Ok(()), |test| this.leave_if(test, false, end)))?;
        let (body, ()) = self.capture(|this| {
            this.scope(|this, next| this.with_targets(end, Some(next), |this| this.statement(parts.body)))?;
            parts.step.map_or(Ok(()), |step| this.value(step).map(drop))
        })?;
        let closing = parts.test.filter(|_| !parts.tests_first);
        let trips = self.trips_flag(at).or_else(|| self.trips_flag(closing?.span));
        let (line, tests_first) = (self.line(at), parts.tests_first);
        self.emit(Stmt::Loop(Box::new(Loop {
            line,
            end,
            test,
            tests_first,
            body,
            trips,
            first_local,
            carried: Vec::new(),
        })));
        Ok(())
    }

    /// Each label closes a scope around all that comes before it, and the dispatch, innermost, leaves one of them.
    fn switch(&mut self, switch: &SwitchStatement) -> Result<()> {
        let (at, end) = (switch.expression.span, self.label());
        let Statement::Compound(items) = &switch.statement.node else {
            return Err(self.error(at, "put the cases of this switch in braces"));
        };
        let subject = self.value(&switch.expression)?;
        let (mut dispatch, mut default, mut arms) = (Vec::new(), end, Vec::new());
        let (last_arm, ()) = self.capture(|this| {
            for item in items {
                let BlockItem::Statement(first) = &item.node else {
                    this.item(item)?;
                    continue;
                };
                let mut statement = first;
                while let Statement::Labeled(Node { node: labeled, .. }) = &statement.node {
                    statement = &labeled.statement;
                    let label = this.label();
                    match this.case_test(&labeled.label.node, &subject, at)? {
                        Some(test) => dispatch.push(Stmt::LeaveIf { line: this.line(at), test, when: true, label }),
                        None if labeled.label.node == ast::Label::Default => default = label,
                        None => continue,
                    }
                    arms.push((mem::take(&mut this.block), label));
                }
                this.with_targets(end, None, |this| this.statement(statement))?;
            }
            Ok(())
        })?;
        dispatch.push(Stmt::Leave(default));
        let whole = arms.into_iter().chain([(last_arm, end)]).fold(dispatch, |mut inner, (arm, label)| {
            inner.extend(arm);
            vec![Stmt::Scope(label, inner)]
        });
        self.block.extend(whole);
        Ok(())
    }

    fn case_test(&mut self, label: &ast::Label, subject: &Operand, at: Span) -> Result<Option<Expr>> {
        let (low, high) = match label {
            ast::Label::Case(value) => (value, value),
            ast::Label::CaseRange(range) => (&range.node.low, &range.node.high),
            ast::Label::Default | ast::Label::Identifier(_) => return Ok(None),
        };
        let ty = Type::Scalar(subject.ty.scalar().map_or(Scalar::INT, Scalar::promoted));
        let (low, high) = (self.value(low)?.converted(&ty), self.value(high)?.converted(&ty));
        let above = self.calculate(Operator::LessOrEqual, low, subject.clone(), at)?;
        let below = self.calculate(Operator::LessOrEqual, subject.clone(), high, at)?;
        Ok(Some(self.calculate(Operator::And, above, below, at)?.expr))
    }
}
