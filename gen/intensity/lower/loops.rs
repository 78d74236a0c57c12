//! Loops: those that are written, and those that stand for a range, an array's construction or the work-items.

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::Lowerer;
use super::access::field;
use super::places::Operand;
use super::types::{Type, is_reference};
use crate::intensity::ir::{Expr, Label, Loop, Operation, Operator, Stmt, Unit, Variable};
use crate::intensity::source::Syntax;
use crate::intensity::value::Scalar;

impl<'a> Lowerer<'a> {
    pub(super) fn written_loop(&mut self, node: Entity<'a>) -> Result<()> {
        let (mut parts, tests_first) = (node.parts(), node.get_kind() != EntityKind::DoStmt);
        let body =
            if tests_first { parts.pop() } else { parts.drain(..1).next() }.ok_or_else(|| self.not_counted(node))?;
        // Which parts of a `for` are there shows in the punctuation around them.
        let is_for = node.get_kind() == EntityKind::ForStmt;
        let step = parts.pop_if(|last| is_for && last.is_expression() && self.source.after(*last).starts_with(')'));
        let condition = parts.pop_if(|last| !is_for || self.source.between(node.start(), last.start()).contains(';'));
        parts.into_iter().try_for_each(|start| self.statement(start))?;

        let (end, first_local) = (self.label(), self.program.variables.len());
        let (test, ()) = self.capture(|this| {
            node.get_children().into_iter().filter(Entity::is_declaration).try_for_each(|it| this.declaration(it))?;
            condition.map_or(Ok(()), |test| this.leave_if(test, false, end))
        })?;
        let (body, ()) = self.capture(|this| {
            this.scope(|this, next| this.with_targets(end, Some(next), body))?;
            step.map_or(Ok(()), |step| this.discard(step))
        })?;
        let closing = condition.filter(|_| !tests_first);
        let trips = self.trips_flag(node.start()).or_else(|| self.trips_flag(closing?.start()));
        let (line, carried) = (self.line(node.start()), Vec::new());
        self.emit(Stmt::Loop(Box::new(Loop { line, end, test, tests_first, body, trips, first_local, carried })));
        Ok(())
    }

    /// `for (x : array)` counts as the loop with a subscript that it stands for.
    pub(super) fn range_for(&mut self, node: Entity<'a>) -> Result<()> {
        let (at, [variable, range, body]) = (node.start(), &node.get_children()[..]) else {
            return Err(self.not_counted(node));
        };
        let is_std_array =
            range.ty().is_some_and(|ty| ty.get_display_name().trim_start_matches("const ").starts_with("std::array<"));
        let range = self.place(*range).map(|place| self.referent(place))?;
        let range = field(&range, 0).filter(|_| is_std_array).unwrap_or(range);
        let (first, count) = match range.ty {
            Type::Array(_, Some(length)) => (range.peek(), length),
            Type::Vector(scalar, lanes) => (self.first_lane(range, Type::Scalar(scalar)), lanes.into()),
            _ => return Err(self.not_counted(node)),
        };
        self.times(count, at, |this, index, end| {
            this.count(at, Operation::Comparison, 1);
            let mut element = this.element(first, Operand::new(Type::Scalar(Scalar::LONG), index), at)?;
            let ty = this.type_of(*variable);
            if !is_reference(variable.get_type()) || !element.ty.is(&ty) {
                this.refuse_unwritten(variable.ty(), Entity::is_copy_constructor, node)?;
                let value = this.load(&element, at)?.converted(&ty);
                element = this.addressed(&ty);
                this.copy(&element, &value);
            }
            this.objects.insert(*variable, element);
            this.scope(|this, next| this.with_targets(end, Some(next), *body))?;
            this.count(at, Operation::Arithmetic { float: false, unit: Unit::Plain }, 1);
            Ok(())
        })
    }

    /// Repeats what `write` emits, in a loop that costs nothing. It is given the loop's counter and its end.
    pub(super) fn times(
        &mut self,
        count: u64,
        at: usize,
        write: impl FnOnce(&mut Self, Expr, Label) -> Result<()>,
    ) -> Result<()> {
        let (counter, end) = (self.variable(false), self.label());
        let (body, ()) = self.capture(|this| write(this, Expr::Variable(counter), end))?;
        self.block.extend(self.free_loop(counter, count, body, end, at));
        Ok(())
    }

    pub(super) fn free_loop(
        &self,
        counter: Variable,
        count: u64,
        mut body: Vec<Stmt>,
        end: Label,
        at: usize,
    ) -> Vec<Stmt> {
        let line = self.line(at);
        let of_counter =
            |operator, other| Expr::binary(operator, Scalar::LONG, Expr::Variable(counter), Expr::integer(other));
        let test = vec![Stmt::LeaveIf { line, test: of_counter(Operator::Less, count), when: false, label: end }];
        body.push(Stmt::Set(counter, of_counter(Operator::Add, 1)));
        let lp = Loop {
            line,
            end,
            test,
            tests_first: true,
            body,
            trips: None,
            first_local: counter + 1,
            carried: Vec::new(),
        };
        vec![Stmt::Set(counter, Expr::integer(0)), Stmt::Loop(Box::new(lp))]
    }
}
