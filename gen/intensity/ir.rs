//! What is left of a kernel once only its costs and its control flow matter.
//!
//! Helpers are inlined, expressions have no side effects, and every jump is a `Leave` of an enclosing scope.

use std::rc::Rc;

use super::interface::Route;
use super::source::Line;
use super::value::{Scalar, Value};

pub type Variable = usize;
pub type Label = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Arithmetic { float: bool, unit: Unit },
    Comparison,
    Indexing,
}

/// Divisions and square roots cost far more hardware than the rest, so they are also reported on their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unit {
    Plain,
    Divider,
    SquareRoot,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Direction {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Minimum,
    Maximum,
    Power,
    Less,
    LessOrEqual,
    Equal,
    NotEqual,
}

#[derive(Clone, Debug)]
pub enum Expr {
    Constant(Value),
    Variable(Variable),
    /// Both operands already have the given type.
    Binary(Operator, Scalar, Box<Expr>, Box<Expr>),
    Convert(Scalar, Box<Expr>),
    Magnitude(Box<Expr>),
    Math(fn(f64) -> f64, Box<Expr>),
    /// An entry of a constant table.
    Entry(Rc<[i128]>, Box<Expr>),
    /// A pointer moved by a number of bytes.
    Offset(Box<Expr>, Box<Expr>),
    /// Some place in the arrays that any of these pointers point into.
    Within(Vec<Expr>),
    /// A pointer loaded through the first. The variable gathers every pointer that was stored on the chip.
    Held(Box<Expr>, Variable),
}

#[derive(Debug)]
pub enum Stmt {
    Count(Line, Operation, u32),
    Transfer(Transfer),
    Set(Variable, Expr),
    /// Leaves the scope when the test's truth equals `when`.
    LeaveIf {
        line: Line,
        test: Expr,
        when: bool,
        label: Label,
    },
    Leave(Label),
    Scope(Label, Vec<Stmt>),
    Loop(Box<Loop>),
}

/// Moves `length` elements of `element` bytes, if the pointer is off the chip.
#[derive(Debug)]
pub struct Transfer {
    pub line: Line,
    pub direction: Direction,
    pub pointer: Expr,
    pub length: Expr,
    pub element: u64,
    /// Which of the `--trips` flags gives the length, should that be data.
    pub trips: Option<usize>,
}

#[derive(Debug)]
pub struct Loop {
    pub line: Line,
    /// Left by a failing test and by `break`; it also identifies the loop.
    pub end: Label,
    pub test: Vec<Stmt>,
    /// False for `do`.
    pub tests_first: bool,
    pub body: Vec<Stmt>,
    /// Which of the `--trips` flags names this loop.
    pub trips: Option<usize>,
    /// Variables from this one on are declared inside the loop.
    pub first_local: Variable,
    /// The variables that one iteration hands to the next. Slicing fills this in.
    pub carried: Vec<Variable>,
}

#[derive(Clone, Copy, Default)]
pub struct Declared {
    pub is_pointer: bool,
    /// Its address went where we do not follow, so any store may change it.
    pub escaped: bool,
    /// It outlives every loop, wherever it was first met.
    pub is_global: bool,
}

pub struct Array {
    pub name: String,
    pub route: Route,
}

#[derive(Default)]
pub struct Program {
    pub body: Vec<Stmt>,
    pub variables: Vec<Declared>,
    /// How many values a path holds, once variables share them.
    pub slots: usize,
    /// What the kernel reaches off the chip.
    pub arrays: Vec<Array>,
    /// The names of the scalars that `--param` may set.
    pub parameters: Vec<String>,
}

/// The variable behind `Expr::Held`.
pub const STORED_POINTERS: Variable = 0;

impl Expr {
    pub const DATA: Expr = Expr::Constant(Value::DATA);

    pub fn integer(value: impl Into<i128>) -> Expr {
        Expr::Constant(Value::integer(value.into()))
    }

    pub fn binary(operator: Operator, scalar: Scalar, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, scalar, Box::new(left), Box::new(right))
    }

    /// The part of a pointer that tells its array.
    pub fn root(&self) -> &Expr {
        match self {
            Expr::Offset(pointer, _) => pointer.root(),
            other => other,
        }
    }

    pub fn operands_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Expr::Constant(_) | Expr::Variable(_) => vec![],
            Expr::Binary(_, _, left, right) | Expr::Offset(left, right) => vec![left, right],
            Expr::Convert(_, only)
            | Expr::Magnitude(only)
            | Expr::Math(_, only)
            | Expr::Entry(_, only)
            | Expr::Held(only, _) => vec![only],
            Expr::Within(pointers) => pointers.iter_mut().collect(),
        }
    }

    /// Visits every variable that the expression reads.
    pub fn variables_mut(&mut self, visit: &mut impl FnMut(&mut Variable)) {
        if let Expr::Variable(variable) | Expr::Held(_, variable) = self {
            visit(variable);
        }
        self.operands_mut().into_iter().for_each(|operand| operand.variables_mut(visit));
    }
}

impl Stmt {
    pub fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Stmt::Transfer(Transfer { pointer, length, .. }) => vec![pointer, length],
            Stmt::Set(_, value) | Stmt::LeaveIf { test: value, .. } => vec![value],
            _ => vec![],
        }
    }

    /// Visits the variables that it reads or sets itself, without the statements inside it.
    pub fn variables_mut(&mut self, visit: &mut impl FnMut(&mut Variable)) {
        self.expressions_mut().into_iter().for_each(|expr| expr.variables_mut(visit));
        if let Stmt::Set(variable, _) = self {
            visit(variable);
        }
    }
}

/// Visits statements in the order of the source, outer before inner.
pub fn walk(block: &mut [Stmt], visit: &mut impl FnMut(&mut Stmt)) {
    for statement in block {
        visit(statement);
        match statement {
            Stmt::Scope(_, body) => walk(body, visit),
            Stmt::Loop(inner) => {
                walk(&mut inner.test, visit);
                walk(&mut inner.body, visit);
            }
            _ => {}
        }
    }
}
