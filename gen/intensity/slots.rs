//! Lets variables that are never alive together share a slot.
//!
//! The counter copies every slot at each branch on data, so without this its time would grow as the square of a
//! kernel's length. Lowering sets each variable where it is declared, so none sees what its slot held before.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::ir::{Program, Stmt, Variable, walk};

/// Renumbers the variables by their slots.
pub fn assign(program: &mut Program) {
    let mut lives = Lives::default();
    lives.block(&mut program.body);
    let mut by_birth: Vec<_> = lives.spans.into_iter().collect();
    by_birth.sort_by_key(|(_, life)| life.first);

    let mut slots = vec![0; program.variables.len()];
    let mut taken_until = BinaryHeap::new();
    for (variable, life) in by_birth {
        let is_free = taken_until.peek().is_some_and(|&Reverse((last, _))| last < life.first);
        let freed = if is_free { taken_until.pop() } else { None };
        slots[variable] = freed.map_or(taken_until.len(), |Reverse((_, slot))| slot);
        taken_until.push(Reverse((life.last, slots[variable])));
    }
    program.slots = taken_until.len();
    walk(&mut program.body, &mut |statement| {
        statement.variables_mut(&mut |variable| *variable = slots[*variable]);
        if let Stmt::Loop(inner) = statement {
            inner.carried.iter_mut().for_each(|variable| *variable = slots[*variable]);
        }
    });
}

/// In statements, numbered in the order of the source.
struct Life {
    first: usize,
    last: usize,
}

#[derive(Default)]
struct Lives {
    now: usize,
    spans: BTreeMap<Variable, Life>,
}

impl Lives {
    fn block(&mut self, block: &mut [Stmt]) {
        for statement in block {
            self.now += 1;
            let began = self.now;
            statement.variables_mut(&mut |variable| {
                self.spans.entry(*variable).or_insert(Life { first: began, last: began }).last = began;
            });
            match statement {
                Stmt::Scope(_, body) => self.block(body),
                Stmt::Loop(inner) => {
                    self.block(&mut inner.test);
                    self.block(&mut inner.body);
                    walk(std::slice::from_mut(statement), &mut |part| self.keep_for_next_iteration(part, began));
                }
                _ => {}
            }
        }
    }

    fn keep_for_next_iteration(&mut self, statement: &mut Stmt, loop_began: usize) {
        statement.variables_mut(&mut |variable| {
            if let Some(life) = self.spans.get_mut(variable).filter(|life| life.first < loop_began) {
                life.last = self.now;
            }
        });
    }
}
