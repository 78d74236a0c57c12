//! Drops every calculation that cannot change a count.
//!
//! Most of a kernel's integers only make subscripts. Following them would cut loops into needless pieces.

use std::collections::{BTreeMap, BTreeSet};

use super::ir::{Declared, Expr, Label, Loop, Program, STORED_POINTERS, Stmt, Variable, walk};
use super::value::{Arrays, Number, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Floats {
    Followed,
    AsData,
}

/// Gives whether what is left calculates with floats.
pub fn slice(program: &mut Program, floats: Floats) -> bool {
    forget_escaped(program);
    fold_data(program, floats);
    let needs = find_needs(program);
    prune(&mut program.body, &needs);
    let mut uses_floats = false;
    walk(&mut program.body, &mut |statement| {
        if let Stmt::Loop(inner) = statement {
            inner.carried = carried(inner, &program.variables);
        }
        uses_floats |= statement.expressions_mut().into_iter().any(has_float);
    });
    uses_floats
}

fn is_float(expr: &Expr) -> bool {
    matches!(expr, Expr::Binary(_, scalar, ..) | Expr::Convert(scalar, _) if scalar.is_float())
}

fn has_float(expr: &mut Expr) -> bool {
    is_float(expr) || expr.operands_mut().into_iter().any(has_float)
}

/// A variable whose address escaped is memory like any other.
fn forget_escaped(program: &mut Program) {
    fn forget(expr: &mut Expr, variables: &[Declared]) {
        match *expr {
            Expr::Variable(variable) if variables[variable].escaped && variables[variable].is_pointer => {
                *expr = Expr::Held(Box::new(Expr::Constant(Value::within(Arrays::ON_CHIP))), STORED_POINTERS);
            }
            Expr::Variable(variable) if variables[variable].escaped => *expr = Expr::DATA,
            _ => expr.operands_mut().into_iter().for_each(|operand| forget(operand, variables)),
        }
    }
    let variables = &program.variables;
    walk(&mut program.body, &mut |statement| {
        statement.expressions_mut().into_iter().for_each(|expr| forget(expr, variables));
        if let Stmt::Set(variable, value) = statement
            && variables[*variable].escaped
            && variables[*variable].is_pointer
        {
            let gathered = Expr::Within(vec![Expr::Variable(STORED_POINTERS), value.root().clone()]);
            *statement = Stmt::Set(STORED_POINTERS, gathered);
        }
    });
}

/// Replaces what is data on every path, so that nothing that feeds it is needed.
fn fold_data(program: &mut Program, floats: Floats) {
    fn is_data(expr: &mut Expr, data: &[bool], floats: Floats) -> bool {
        match expr {
            Expr::Constant(Value { number: Number::Real(_), .. }) => floats == Floats::AsData,
            Expr::Constant(value) => *value == Value::DATA,
            Expr::Variable(variable) => data[*variable],
            Expr::Offset(..) | Expr::Within(_) | Expr::Held(..) => false,
            _ if floats == Floats::AsData && is_float(expr) => true,
            _ => expr.operands_mut().into_iter().any(|operand| is_data(operand, data, floats)),
        }
    }
    let mut data: Vec<bool> = program.variables.iter().map(|variable| !variable.is_pointer).collect();
    let mut changed = true;
    while std::mem::take(&mut changed) {
        walk(&mut program.body, &mut |statement| {
            if let Stmt::Set(variable, value) = statement
                && data[*variable]
                && !is_data(value, &data, floats)
            {
                (data[*variable], changed) = (false, true);
            }
        });
    }
    walk(&mut program.body, &mut |statement| {
        for expr in statement.expressions_mut() {
            if is_data(expr, &data, floats) {
                *expr = Expr::DATA;
            }
        }
    });
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Need {
    Nothing,
    /// Of a pointer, only which array it points into.
    Array,
    Number,
}

struct Needs {
    variables: Vec<Need>,
    /// The scopes in which something matters. The others go, with their tests.
    scopes: BTreeSet<Label>,
    changed: bool,
}

fn find_needs(program: &mut Program) -> Needs {
    let variables = vec![Need::Nothing; program.variables.len()];
    let mut needs = Needs { variables, scopes: BTreeSet::new(), changed: true };
    while std::mem::take(&mut needs.changed) {
        needs.block(&mut program.body, &mut Vec::new());
    }
    needs
}

impl Needs {
    fn mark(&mut self, expr: &mut Expr, need: Need) {
        if let Expr::Variable(variable) | Expr::Held(_, variable) = *expr
            && self.variables[variable] < need
        {
            (self.variables[variable], self.changed) = (need, true);
        }
        match expr {
            Expr::Offset(pointer, _) if need == Need::Array => self.mark(pointer, need),
            Expr::Within(_) | Expr::Held(..) => {
                expr.operands_mut().into_iter().for_each(|one| self.mark(one, Need::Array))
            }
            _ => expr.operands_mut().into_iter().for_each(|operand| self.mark(operand, need)),
        }
    }

    /// Goes backwards, so that a pass or two suffice. Gives whether anything in the block matters.
    /// `open` lists the enclosing scopes, outermost first.
    fn block(&mut self, block: &mut [Stmt], open: &mut Vec<Label>) -> bool {
        let mut matters = false;
        for statement in block.iter_mut().rev() {
            match statement {
                Stmt::Count(..) => matters = true,
                Stmt::Transfer(transfer) => {
                    self.mark(&mut transfer.pointer, Need::Array);
                    self.mark(&mut transfer.length, Need::Number);
                    matters = true;
                }
                Stmt::Set(variable, _) if self.variables[*variable] == Need::Nothing => {}
                Stmt::Set(variable, value) => {
                    self.mark(value, self.variables[*variable]);
                    matters = true;
                }
                Stmt::Leave(label) => self.jump(*label, open),
                Stmt::LeaveIf { test, label, .. } => {
                    self.jump(*label, open);
                    if self.scopes.contains(label) {
                        self.mark(test, Need::Number);
                    }
                }
                Stmt::Scope(label, body) => {
                    open.push(*label);
                    if self.block(body, open) {
                        self.changed |= self.scopes.insert(*label);
                    }
                    open.pop();
                    matters |= self.scopes.contains(label);
                }
                Stmt::Loop(inner) => {
                    self.scopes.insert(inner.end);
                    open.push(inner.end);
                    self.block(&mut inner.body, open);
                    self.block(&mut inner.test, open);
                    open.pop();
                    matters = true;
                }
            }
        }
        matters
    }

    /// A jump out of a scope that matters makes every scope that it crosses matter.
    fn jump(&mut self, label: Label, open: &[Label]) {
        if self.scopes.contains(&label) {
            for &crossed in open.iter().rev().take_while(|&&scope| scope != label) {
                self.changed |= self.scopes.insert(crossed);
            }
        }
    }
}

fn prune(block: &mut Vec<Stmt>, needs: &Needs) {
    block.retain_mut(|statement| match statement {
        Stmt::Set(variable, value) => {
            if needs.variables[*variable] == Need::Array {
                *value = Expr::Within(vec![value.root().clone()]);
            }
            needs.variables[*variable] != Need::Nothing
        }
        Stmt::Scope(label, body) => {
            prune(body, needs);
            needs.scopes.contains(label)
        }
        Stmt::Loop(inner) => {
            prune(&mut inner.test, needs);
            prune(&mut inner.body, needs);
            true
        }
        _ => true,
    });
}

/// The outer variables that a loop sets and that a later iteration, or an early exit from it, may see.
fn carried(lp: &mut Loop, variables: &[Declared]) -> Vec<Variable> {
    let mut flow = Flow::default();
    if lp.tests_first {
        flow.block(&mut lp.test);
        flow.jumps.clear();
    }
    flow.block(&mut lp.body);
    let exits_early = !flow.jumps.is_empty();
    if !lp.tests_first {
        flow.block(&mut lp.test);
    }
    let is_seen = |variable: &Variable| exits_early || flow.read_first.contains(variable);
    let is_outer = |variable: &Variable| *variable < lp.first_local || variables[*variable].is_global;
    flow.set.iter().copied().filter(is_outer).filter(is_seen).collect()
}

#[derive(Default)]
struct Flow {
    set: BTreeSet<Variable>,
    /// Set on every path to the statement at hand, in order.
    surely_set: Vec<Variable>,
    read_first: BTreeSet<Variable>,
    /// For each scope with a jump out of it, how much of `surely_set` held at the first such jump.
    jumps: BTreeMap<Label, usize>,
}

impl Flow {
    fn block(&mut self, block: &mut [Stmt]) {
        for statement in block {
            for expr in statement.expressions_mut() {
                expr.variables_mut(&mut |variable| {
                    if !self.surely_set.iter().rev().any(|set| set == variable) {
                        self.read_first.insert(*variable);
                    }
                });
            }
            match statement {
                Stmt::Set(variable, _) => {
                    self.set.insert(*variable);
                    self.surely_set.push(*variable);
                }
                Stmt::Leave(label) | Stmt::LeaveIf { label, .. } => {
                    self.jumps.entry(*label).or_insert(self.surely_set.len());
                }
                Stmt::Scope(label, body) => {
                    self.block(body);
                    self.meet(*label, usize::MAX);
                }
                Stmt::Loop(inner) => {
                    let before = self.surely_set.len();
                    for part in [&mut inner.test, &mut inner.body] {
                        self.block(part);
                        self.meet(inner.end, before);
                    }
                }
                Stmt::Count(..) | Stmt::Transfer(_) => {}
            }
        }
    }

    /// After a scope, only what was set before the first jump out of it is sure.
    fn meet(&mut self, label: Label, at_most: usize) {
        let sure = self.jumps.remove(&label).unwrap_or(usize::MAX).min(at_most);
        self.surely_set.truncate(sure);
        self.jumps.values_mut().for_each(|held| *held = sure.min(*held));
    }
}
