//! Counts a generated kernel by running it, one iteration at a time, down every way that data could lead.

use std::collections::BTreeMap;

use super::Counts;
use super::generator::{ELEMENT_BYTES, Expr, Stmt, Test};

const ARITHMETIC: usize = 0;
const COMPARISON: usize = 1;
const INDEXING: usize = 2;
const READ: usize = 3;
const WRITTEN: usize = 4;
const MOST_STEPS: u32 = 30_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Flow {
    Next,
    Break,
    Continue,
    Return,
}

#[derive(Clone)]
struct Run {
    variables: Vec<i64>,
    counts: Counts,
    flow: Flow,
}

struct Interpreter {
    wants_worst: bool,
    steps: u32,
}

/// The best and the worst case. None if the kernel runs too long or overflows.
pub fn interpret(body: &[Stmt], parameter: i64) -> Option<[Counts; 2]> {
    let case = |wants_worst| {
        let mut interpreter = Interpreter { wants_worst, steps: 0 };
        let ends = interpreter.block(body, Run { variables: vec![parameter], counts: [0; 5], flow: Flow::Next })?;
        let ends = interpreter.keep_extremes(ends.into_iter().map(|end| Run { flow: Flow::Next, ..end }));
        (interpreter.steps < MOST_STEPS).then(|| ends[0].counts)
    };
    Some([case(false)?, case(true)?])
}

fn is_constant(expr: &Expr) -> bool {
    match expr {
        Expr::Literal(_) => true,
        Expr::Binary(_, left, right) => is_constant(left) && is_constant(right),
        _ => false,
    }
}

fn holds(relation: &str, left: i64, right: i64) -> bool {
    match relation {
        "<" => left < right,
        "<=" => left <= right,
        ">" => left > right,
        ">=" => left >= right,
        "==" => left == right,
        _ => left != right,
    }
}

impl Interpreter {
    /// An array's element has no value; 0 stands in, and `test` ignores it.
    fn value(&mut self, expr: &Expr, run: &mut Run) -> i64 {
        match expr {
            Expr::Literal(value) => *value,
            Expr::Variable(number) => run.variables[*number],
            Expr::Binary(operator, left, right) => {
                let (a, b) = (self.value(left, run), self.value(right, run));
                run.counts[ARITHMETIC] += u64::from(!is_constant(expr));
                let result = match *operator {
                    "+" => a + b,
                    "-" => a - b,
                    "*" => a * b,
                    "/" => a / b,
                    "%" => a % b,
                    ">>" => a >> b,
                    "&" => a & b,
                    "|" => a | b,
                    _ => a ^ b,
                };
                i32::try_from(result).map(i64::from).unwrap_or_else(|_| {
                    self.steps = MOST_STEPS;
                    0
                })
            }
            Expr::Pick(relation, left, right) => {
                run.counts[COMPARISON] += 1;
                let picks_left = holds(relation, self.value(left, run), self.value(right, run));
                self.value(if picks_left { left } else { right }, run)
            }
            Expr::Byte(operand) => i64::from(self.value(operand, run) as u8),
            Expr::Element(array, index) => {
                self.value(index, run);
                run.counts[INDEXING] += 1;
                run.counts[READ] += ELEMENT_BYTES[*array];
                0
            }
        }
    }

    fn test(&mut self, test: &Test, mut run: Run) -> Vec<(bool, Run)> {
        match test {
            Test::Compare(relation, left, right) => {
                run.counts[COMPARISON] += 1;
                let truth = holds(relation, self.value(left, &mut run), self.value(right, &mut run));
                if let Expr::Element(..) = left { vec![(true, run.clone()), (false, run)] } else { vec![(truth, run)] }
            }
            Test::Not(inner) => self.test(inner, run).into_iter().map(|(truth, run)| (!truth, run)).collect(),
            Test::And(left, right) | Test::Or(left, right) => {
                let goes_on = matches!(test, Test::And(..));
                let firsts = self.test(left, run).into_iter();
                firsts
                    .flat_map(|(truth, run)| if truth == goes_on { self.test(right, run) } else { vec![(truth, run)] })
                    .collect()
            }
        }
    }

    /// Runs with the same future differ only in what they have cost, so the cheapest or the dearest stands for them all.
    fn keep_extremes(&self, runs: impl IntoIterator<Item = Run>) -> Vec<Run> {
        let order = |&[arithmetic, comparison, indexing, read, written]: &Counts| {
            (arithmetic + comparison + indexing, read + written, written, arithmetic, comparison)
        };
        let mut kept = BTreeMap::new();
        for Run { variables, counts, flow } in runs {
            let so_far = kept.entry((flow, variables)).or_insert(counts);
            if (order(&counts) > order(so_far)) == self.wants_worst {
                *so_far = counts;
            }
        }
        kept.into_iter().map(|((flow, variables), counts)| Run { variables, counts, flow }).collect()
    }

    fn block(&mut self, block: &[Stmt], run: Run) -> Option<Vec<Run>> {
        let in_scope = run.variables.len();
        let mut runs = vec![run];
        for statement in block {
            let mut next = Vec::new();
            for run in runs {
                next.extend(if run.flow == Flow::Next { self.statement(statement, run)? } else { vec![run] });
            }
            runs = next;
        }
        runs.iter_mut().for_each(|run| run.variables.truncate(in_scope));
        Some(self.keep_extremes(runs))
    }

    fn statement(&mut self, statement: &Stmt, mut run: Run) -> Option<Vec<Run>> {
        self.steps += 1;
        if self.steps >= MOST_STEPS {
            return None;
        }
        match statement {
            Stmt::Declare(_, expr) => {
                let value = self.value(expr, &mut run);
                run.variables.push(value);
            }
            Stmt::Assign(number, expr) => run.variables[*number] = self.value(expr, &mut run),
            Stmt::Store { array, index, adds, value } => {
                self.value(index, &mut run);
                self.value(value, &mut run);
                run.counts[INDEXING] += 1;
                run.counts[WRITTEN] += ELEMENT_BYTES[*array];
                run.counts[READ] += u64::from(*adds) * ELEMENT_BYTES[*array];
                run.counts[ARITHMETIC] += u64::from(*adds);
            }
            Stmt::If(test, then, otherwise) => {
                let mut ends = Vec::new();
                for (truth, run) in self.test(test, run) {
                    ends.extend(self.block(if truth { then } else { otherwise }, run)?);
                }
                return Some(self.keep_extremes(ends));
            }
            Stmt::Loop { .. } => return self.repeat(statement, run),
            Stmt::Call { body, .. } => {
                let back = |end: Run| Run { variables: run.variables.clone(), counts: end.counts, flow: Flow::Next };
                let ends = self.block(body, run.clone())?;
                return Some(self.keep_extremes(ends.into_iter().map(back)));
            }
            Stmt::Break => run.flow = Flow::Break,
            Stmt::Continue => run.flow = Flow::Continue,
            Stmt::Return => run.flow = Flow::Return,
        }
        Some(vec![run])
    }

    fn repeat(&mut self, statement: &Stmt, mut run: Run) -> Option<Vec<Run>> {
        let Stmt::Loop { counter, start, relation, bound, next, is_do, body } = statement else { return None };
        let first = self.value(start, &mut run);
        run.variables.push(first);
        let (mut inside, mut ends, mut is_first) = (vec![run], Vec::new(), true);
        while !inside.is_empty() {
            let mut again = Vec::new();
            for mut run in inside {
                if !(*is_do && is_first) {
                    let before = run.counts;
                    run.counts[COMPARISON] += 1;
                    if !holds(relation, run.variables[*counter], self.value(bound, &mut run)) {
                        ends.push(if *is_do { run } else { Run { counts: before, ..run } });
                        continue;
                    }
                }
                for mut run in self.block(body, run)? {
                    match std::mem::replace(&mut run.flow, Flow::Next) {
                        Flow::Break => ends.push(run),
                        Flow::Return => ends.push(Run { flow: Flow::Return, ..run }),
                        Flow::Next | Flow::Continue => {
                            run.variables[*counter] = self.value(next, &mut run);
                            again.push(run);
                        }
                    }
                }
            }
            (inside, is_first) = (self.keep_extremes(again), false);
        }
        ends.iter_mut().for_each(|run| run.variables.truncate(*counter));
        Some(self.keep_extremes(ends))
    }
}
