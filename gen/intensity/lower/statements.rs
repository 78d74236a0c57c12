//! Statements.

use std::mem;

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::Lowerer;
use super::places::Operand;
use crate::intensity::ir::{Expr, Label, Operator, Stmt};
use crate::intensity::source::Syntax;

impl<'a> Lowerer<'a> {
    pub(super) fn statement(&mut self, node: Entity<'a>) -> Result<()> {
        use EntityKind::*;
        self.descend(node, |this| match node.get_kind() {
            // The last is a statement with attributes.
            CompoundStmt | LabelStmt | NullStmt | UnexposedStmt => {
                node.parts().into_iter().try_for_each(|part| this.statement(part))
            }
            DeclStmt => node.get_children().into_iter().try_for_each(|declaration| this.declaration(declaration)),
            IfStmt => {
                let parts = this.test_and_arms(node)?;
                let test = this.test(parts[0])?;
                // Code behind `if (DEBUG)` may call what we cannot see.
                let mut arm = |arm: Option<&Entity<'a>>, taken_when| {
                    let arm = arm.filter(|_| test.constant.is_none_or(|truth| truth == taken_when));
                    this.capture(|this| arm.map_or(Ok(()), |arm| this.statement(*arm))).map(|captured| captured.0)
                };
                let (then, otherwise) = (arm(parts.get(1), true)?, arm(parts.get(2), false)?);
                this.branch(test, then, otherwise);
                Ok(())
            }
            SwitchStmt => this.switch(node),
            WhileStmt | DoStmt | ForStmt => this.written_loop(node),
            ForRangeStmt => this.range_for(node),
            BreakStmt => this.leave(this.frames.last().and_then(|frame| frame.break_to), node),
            ContinueStmt => this.leave(this.frames.last().and_then(|frame| frame.continue_to), node),
            ReturnStmt => {
                node.parts().into_iter().try_for_each(|value| this.return_value(value))?;
                this.leave(this.frames.last().map(|frame| frame.end), node)
            }
            CaseStmt | DefaultStmt => {
                Err(this.error(node.start(), "a case label is counted only directly inside its switch; move it there"))
            }
            GotoStmt | IndirectGotoStmt => {
                Err(this.error(node.start(), "goto is not counted; use a loop, break, continue or return"))
            }
            _ if node.is_expression() => this.discard(node),
            _ => Err(this.not_counted(node)),
        })
    }

    /// The parts of an `if` or a `switch`, from its test on. A variable that the test declares is defined.
    fn test_and_arms(&mut self, node: Entity<'a>) -> Result<Vec<Entity<'a>>> {
        let (children, parts) = (node.get_children(), node.parts());
        let test = parts.first().filter(|first| first.is_expression() && !self.source.after(**first).starts_with(';'));
        // `if (int x = 0; x)`, of which some versions of libclang hide the first part.
        if test.is_none_or(|test| self.source.between(node.start(), test.start()).contains(';')) {
            return Err(self.not_counted(node));
        }
        children.into_iter().filter(Entity::is_declaration).try_for_each(|variable| self.declaration(variable))?;
        Ok(parts)
    }

    /// GNU's `({ ...; value; })`.
    pub(super) fn block_value(&mut self, block: Entity<'a>) -> Result<Operand> {
        let mut parts = block.parts();
        let last = parts.pop_if(|last| last.is_expression());
        parts.into_iter().try_for_each(|part| self.statement(part))?;
        last.map_or(Ok(Operand::void()), |last| Ok(Operand { is_constant: false, ..self.value(last)? }))
    }

    fn leave(&mut self, label: Option<Label>, node: Entity) -> Result<()> {
        let label = label.ok_or_else(|| self.not_counted(node))?;
        self.emit(Stmt::Leave(label));
        Ok(())
    }

    /// Lowers a statement with new targets for `break` and, if given, for `continue`.
    pub(super) fn with_targets(&mut self, end: Label, next: Option<Label>, body: Entity<'a>) -> Result<()> {
        let Some(frame) = self.frames.last_mut() else { return self.statement(body) };
        let outer = (frame.break_to, frame.continue_to);
        (frame.break_to, frame.continue_to) = (Some(end), next.or(outer.1));
        self.statement(body)?;
        if let Some(frame) = self.frames.last_mut() {
            (frame.break_to, frame.continue_to) = outer;
        }
        Ok(())
    }

    /// Each label closes a scope around all that comes before it, and the dispatch, innermost, leaves one of them.
    fn switch(&mut self, node: Entity<'a>) -> Result<()> {
        let [subject, cases] = self.test_and_arms(node)?[..] else { return Err(self.not_counted(node)) };
        let (at, end, subject) = (subject.start(), self.label(), self.value(subject)?);
        let items = if cases.get_kind() == EntityKind::CompoundStmt { cases.parts() } else { vec![cases] };
        let (mut dispatch, mut default, mut arms) = (Vec::new(), end, Vec::new());
        let (last_arm, ()) = self.capture(|this| {
            for mut item in items {
                while let kind @ (EntityKind::CaseStmt | EntityKind::DefaultStmt | EntityKind::LabelStmt) =
                    item.get_kind()
                {
                    let (mut values, label) = (item.parts(), this.label());
                    item = values.pop().ok_or_else(|| this.not_counted(item))?;
                    if let (Some(low), Some(high)) = (values.first(), values.last()) {
                        let test = this.is_between(&subject, [*low, *high], at)?;
                        dispatch.push(Stmt::LeaveIf { line: this.line(at), test, when: true, label });
                    } else if kind == EntityKind::DefaultStmt {
                        default = label;
                    }
                    arms.push((mem::take(&mut this.block), label));
                }
                this.with_targets(end, None, item)?;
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

    fn is_between(&mut self, subject: &Operand, [low, high]: [Entity<'a>; 2], at: usize) -> Result<Expr> {
        let (low, high) = (self.value(low)?.converted(&subject.ty), self.value(high)?.converted(&subject.ty));
        let above = self.calculate(Operator::LessOrEqual, low, subject.clone(), at)?;
        let below = self.calculate(Operator::LessOrEqual, subject.clone(), high, at)?;
        Ok(self.calculate(Operator::And, above, below, at)?.expr)
    }
}
