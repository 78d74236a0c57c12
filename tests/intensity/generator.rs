//! Random small kernels, as trees and as C.

use std::fmt::{self, Display};

use fastrand::Rng;

/// The element sizes of the arrays `a0` to `a2`. `a3` is a local array.
pub const ELEMENT_BYTES: [u64; 4] = [4, 1, 8, 0];
const ARRAYS: &str = "int *a0, char *a1, double *a2";

pub enum Expr {
    Literal(i64),
    /// Variables are numbered in the order in which they come into scope.
    Variable(usize),
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// `(a < b ? a : b)`, or with `>`.
    Pick(&'static str, Box<Expr>, Box<Expr>),
    Byte(Box<Expr>),
    Element(usize, Box<Expr>),
}

pub enum Test {
    Compare(&'static str, Expr, Expr),
    Not(Box<Test>),
    And(Box<Test>, Box<Test>),
    Or(Box<Test>, Box<Test>),
}

pub enum Stmt {
    Declare(usize, Expr),
    Assign(usize, Expr),
    Store {
        array: usize,
        index: Expr,
        adds: bool,
        value: Expr,
    },
    If(Test, Vec<Stmt>, Vec<Stmt>),
    /// `for`, or a `do` with the step in its test.
    Loop {
        counter: usize,
        start: Expr,
        relation: &'static str,
        bound: Expr,
        next: Expr,
        is_do: bool,
        body: Vec<Stmt>,
    },
    /// A helper that is handed every array and the first `variables` variables.
    Call {
        name: usize,
        variables: usize,
        body: Vec<Stmt>,
    },
    Break,
    Continue,
    Return,
}

/// What may be written at some place in a kernel.
#[derive(Clone, Copy, Default)]
struct Context {
    /// Which variables in scope are loop counters, a bit each.
    counters: u64,
    variables: usize,
    /// Earlier variables may not be set: data decides whether this place is reached, and would make them data.
    first_settable: usize,
    depth: usize,
    may_break: bool,
}

pub struct Generator {
    random: Rng,
    helpers: usize,
}

fn binary(operator: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new(left), Box::new(right))
}

impl Generator {
    pub fn new(seed: u64) -> Generator {
        Generator { random: Rng::with_seed(seed), helpers: 0 }
    }

    /// The body of a kernel whose one scalar parameter is variable 0.
    pub fn kernel(&mut self) -> Vec<Stmt> {
        let context = Context { variables: 2, counters: 1, ..Context::default() };
        let mut body = vec![Stmt::Declare(1, self.literal(0, 4)), self.repeat(context)];
        body.extend(self.block(context));
        body
    }

    fn one_of(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.random.usize(..choices.len())]
    }

    fn literal(&mut self, least: i64, most: i64) -> Expr {
        Expr::Literal(self.random.i64(least..=most))
    }

    fn variable(&mut self, context: Context) -> Expr {
        Expr::Variable(self.random.usize(..context.variables).max(self.random.usize(..context.variables)))
    }

    /// A number that no data goes into, and that is no constant.
    fn number(&mut self, context: Context, depth: usize) -> Expr {
        if depth == 0 || self.random.u8(..4) == 0 {
            return self.variable(context);
        }
        let left = self.number(context, depth - 1);
        match self.random.u8(..20) {
            0..=3 => binary(self.one_of(&["+", "-"]), left, self.number(context, depth - 1)),
            4..=6 => binary(self.one_of(&["+", "-", "*"]), left, self.literal(-3, 6)),
            7..=11 => binary(self.one_of(&["/", "%"]), left, self.literal(1, 9)),
            12 => binary(">>", left, self.literal(0, 3)),
            13 | 14 => binary(self.one_of(&["&", "|", "^"]), left, self.literal(-4, 12)),
            15 => binary(self.one_of(&["*", "&", "^"]), left, self.variable(context)),
            16 => Expr::Byte(Box::new(binary("*", left, self.literal(-9, 30)))),
            17 => binary("+", left, binary("*", self.literal(1, 3), self.literal(1, 3))),
            _ => Expr::Pick(self.one_of(&["<", ">"]), Box::new(left), Box::new(self.number(context, depth - 1))),
        }
    }

    fn element(&mut self, context: Context) -> Expr {
        Expr::Element(self.random.usize(..4), Box::new(self.number(context, 1)))
    }

    fn test(&mut self, context: Context, on_data: bool) -> Test {
        let choice = self.random.u8(..10);
        let mut part = || {
            Box::new({
                let on_data = on_data && self.random.bool();
                self.test(context, on_data)
            })
        };
        match choice {
            0 => Test::And(part(), part()),
            1 => Test::Or(part(), part()),
            2 => Test::Not(part()),
            _ => {
                let left = if on_data { self.element(context) } else { self.number(context, 2) };
                let right = if self.random.bool() { self.literal(0, 12) } else { self.number(context, 1) };
                Test::Compare(self.one_of(&["<", "<=", ">", ">=", "==", "!="]), left, right)
            }
        }
    }

    fn block(&mut self, mut context: Context) -> Vec<Stmt> {
        context.depth += 1;
        (0..self.random.usize(1..=3)).map(|_| self.statement(&mut context)).collect()
    }

    fn statement(&mut self, scope: &mut Context) -> Stmt {
        let context = *scope;
        let nests = context.depth < 5;
        let settable =
            (context.first_settable..context.variables).filter(|variable| context.counters >> variable & 1 == 0);
        match (self.random.u8(..16), self.random.choice(settable.collect::<Vec<_>>())) {
            (0..=3, _) if nests && context.counters.count_ones() < 4 => self.repeat(context),
            (4..=7, _) if nests => self.branch(context),
            (8, _) => {
                scope.variables += 1;
                Stmt::Declare(context.variables, self.number(context, 2))
            }
            (9, Some(variable)) => Stmt::Assign(variable, self.number(context, 2)),
            (10 | 11, Some(variable)) => {
                Stmt::Assign(variable, binary("+", Expr::Variable(variable), self.literal(-2, 3)))
            }
            (12, _) if nests => {
                self.helpers += 1;
                let name = self.helpers;
                Stmt::Call {
                    name,
                    variables: context.variables,
                    body: self.block(Context { may_break: false, ..context }),
                }
            }
            _ => {
                let (array, index) = (self.random.usize(..4), self.number(context, 1));
                let value = if self.random.bool() { self.element(context) } else { self.number(context, 1) };
                Stmt::Store { array, index, adds: self.random.bool(), value }
            }
        }
    }

    fn branch(&mut self, context: Context) -> Stmt {
        let on_data = self.random.u8(..3) == 0;
        let inner =
            if on_data { Context { first_settable: context.variables, may_break: false, ..context } } else { context };
        let (test, mut then) = (self.test(context, on_data), self.block(inner));
        let otherwise = if self.random.bool() { self.block(inner) } else { Vec::new() };
        // Data may end a loop only where nothing outside the loop is set in it.
        let sets_nothing_outside = context.counters.ilog2() < context.first_settable as u32;
        match self.random.u8(..12) {
            0 | 1 if context.may_break && (!on_data || sets_nothing_outside) => then.push(Stmt::Break),
            2 | 3 if context.may_break && (!on_data || sets_nothing_outside) => then.push(Stmt::Continue),
            4 => then.push(Stmt::Return),
            _ => {}
        }
        Stmt::If(test, then, otherwise)
    }

    fn repeat(&mut self, context: Context) -> Stmt {
        let counter = context.variables;
        let low = if self.random.bool() { self.literal(-2, 2) } else { self.number(context, 1) };
        let high = match self.random.u8(..3) {
            0 => self.literal(1, if context.depth == 0 { 150 } else { 20 }),
            _ => self.number(context, 2),
        };
        let step = |operator, by| binary(operator, Expr::Variable(counter), by);
        let (start, relation, bound, next) = match self.random.u8(..10) {
            0 => (self.literal(1, 3), "<", high, step("*", self.literal(2, 3))),
            1 => (high, ">", Expr::Literal(0), step("/", Expr::Literal(2))),
            2 | 3 => (high, self.one_of(&[">", ">="]), low, step("-", self.literal(1, 3))),
            4 | 5 => (low, self.one_of(&["<", "<="]), high, step("+", self.literal(2, 7))),
            _ => (low, self.one_of(&["<", "<="]), high, step("+", Expr::Literal(1))),
        };
        let first_settable = if self.random.bool() { counter + 1 } else { context.first_settable };
        let counters = context.counters | 1 << counter;
        let body = self.block(Context { counters, variables: counter + 1, first_settable, may_break: true, ..context });
        Stmt::Loop { counter, start, relation, bound, next, is_do: self.random.u8(..6) == 0, body }
    }
}

impl Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Expr::Literal(value) => write!(out, "({value})"),
            Expr::Variable(number) => write!(out, "v{number}"),
            Expr::Binary(operator, left, right) => write!(out, "({left} {operator} {right})"),
            Expr::Pick(relation, left, right) => write!(out, "({left} {relation} {right} ? {left} : {right})"),
            Expr::Byte(operand) => write!(out, "(unsigned char){operand}"),
            Expr::Element(array, index) => write!(out, "a{array}[{index}]"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Test::Compare(relation, left, right) => write!(out, "{left} {relation} {right}"),
            Test::Not(inner) => write!(out, "!({inner})"),
            Test::And(left, right) => write!(out, "({left}) && ({right})"),
            Test::Or(left, right) => write!(out, "({left}) || ({right})"),
        }
    }
}

/// The kernel's C, after that of its helpers.
pub fn as_c(name: &str, body: &[Stmt]) -> String {
    let mut helpers = String::new();
    let body = block_as_c(body, &mut helpers);
    format!("{helpers}void {name}({ARRAYS}, int v0) {{\nshort a3[9];\n{body}}}\n")
}

fn block_as_c(block: &[Stmt], helpers: &mut String) -> String {
    let statement_as_c = |statement: &Stmt| match statement {
        Stmt::Declare(number, value) => format!("int v{number} = {value};\n"),
        Stmt::Assign(number, value) => format!("v{number} = {value};\n"),
        Stmt::Store { array, index, adds, value } => {
            format!("a{array}[{index}] {}= {value};\n", if *adds { "+" } else { "" })
        }
        Stmt::If(test, then, otherwise) => {
            format!("if ({test}) {{\n{}}} else {{\n{}}}\n", block_as_c(then, helpers), block_as_c(otherwise, helpers))
        }
        Stmt::Loop { counter, start, relation, bound, next, is_do, body } => {
            let (v, body) = (format!("v{counter}"), block_as_c(body, helpers));
            match is_do {
                true => {
                    format!("{{ int {v} = {start}; do {{\n{body}}} while (({v} = {next}) {relation} {bound}); }}\n")
                }
                false => format!("for (int {v} = {start}; {v} {relation} {bound}; {v} = {next}) {{\n{body}}}\n"),
            }
        }
        Stmt::Call { name, variables, body } => {
            let list = |prefix: &str| (0..*variables).map(|number| format!(", {prefix}v{number}")).collect::<String>();
            let body = block_as_c(body, helpers);
            *helpers += &format!("void helper{name}({ARRAYS}, short *a3{}) {{\n{body}}}\n", list("int "));
            format!("helper{name}(a0, a1, a2, a3{});\n", list(""))
        }
        Stmt::Break => "break;\n".to_owned(),
        Stmt::Continue => "continue;\n".to_owned(),
        Stmt::Return => "return;\n".to_owned(),
    };
    block.iter().map(statement_as_c).collect()
}
