//! Turns one function's syntax tree into a program, applying the counting rules on the way.

mod access;
mod builtins;
mod calls;
mod conditions;
mod declarations;
mod expressions;
mod initializers;
mod literals;
mod math;
mod places;
mod records;
mod references;
mod specifiers;
mod statements;
mod types;
mod vectors;
mod work_items;

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::mem;

use anyhow::{Error, Result};
use lang_c::ast::ExternalDeclaration;
use lang_c::span::Span;

use super::functions::{Function, Functions};
use super::ir::{Declared, Expr, Label, Operation, Program, STORED_POINTERS, Stmt, Variable};
use super::request::Request;
use super::source::{Line, Mark, Source};
use super::value::{Arrays, Value};
use places::Place;
use types::Type;

const MOST_NODES: usize = 2_000_000;
const MOST_DEPTH: usize = 2_500;

#[derive(Clone)]
enum Binding {
    Object(Place),
    /// An object in DRAM. It joins the kernel's arrays when it is first used.
    Global(Place),
    /// A typedef, or a tag under the name `struct x`.
    Type(Type),
}

/// A function whose body is being inlined.
struct Frame {
    name: String,
    /// Its names are in the scopes from this one on.
    first_scope: usize,
    end: Label,
    result: Place,
    break_to: Option<Label>,
    continue_to: Option<Label>,
}

struct Lowerer<'a> {
    source: &'a Source,
    request: &'a Request,
    functions: &'a Functions<'a>,
    program: Program,
    /// The block being written.
    block: Vec<Stmt>,
    scopes: Vec<HashMap<String, Binding>>,
    /// The functions that are declared without a body.
    prototypes: HashSet<String>,
    frames: Vec<Frame>,
    grid: work_items::Grid,
    /// Where the next named object on the chip is put.
    free_address: i128,
    labels: usize,
    nodes: usize,
    depth: usize,
}

pub struct Lowered {
    pub program: Program,
    pub has_work_items: bool,
}

pub fn lower(source: &Source, functions: &Functions, kernel: Function, request: &Request) -> Result<Lowered> {
    let mut lowerer = Lowerer {
        source,
        request,
        functions,
        program: Program::default(),
        block: Vec::new(),
        scopes: vec![HashMap::new()],
        prototypes: HashSet::new(),
        frames: Vec::new(),
        grid: work_items::Grid::default(),
        free_address: places::FIRST_ADDRESS_ON_CHIP,
        labels: 0,
        nodes: 0,
        depth: 0,
    };
    lowerer.variable(true);
    lowerer.emit(Stmt::Set(STORED_POINTERS, Expr::Constant(Value::within(Arrays::NONE))));
    for item in &source.unit.0 {
        if let ExternalDeclaration::Declaration(declaration) = &item.node {
            lowerer.declaration(declaration)?;
        }
    }
    let has_work_items = lowerer.launch(kernel)?;
    let program = Program { body: lowerer.block, ..lowerer.program };
    Ok(Lowered { program, has_work_items })
}

impl Lowerer<'_> {
    fn line(&self, at: Span) -> Line {
        self.source.lines.at(at.start)
    }

    fn error(&self, at: Span, message: impl Display) -> Error {
        self.source.lines.error(self.line(at), message)
    }

    fn is_marked(&self, at: Span, mark: Mark) -> bool {
        self.source.marks(at.start..at.end).any(|found| *found == mark)
    }

    fn emit(&mut self, statement: Stmt) {
        self.block.push(statement);
    }

    fn count(&mut self, at: Span, operation: Operation, times: u32) {
        self.emit(Stmt::Count(self.line(at), operation, times));
    }

    fn variable(&mut self, is_pointer: bool) -> Variable {
        self.program.variables.push(Declared { is_pointer, escaped: false });
        self.program.variables.len() - 1
    }

    fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    /// Gives what `write` emits, in place of adding it to the block.
    fn capture<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        let outer = mem::take(&mut self.block);
        let result = write(self);
        Ok((mem::replace(&mut self.block, outer), result?))
    }

    /// Puts what `write` emits in a scope, whose label it is given.
    fn scope<T>(&mut self, write: impl FnOnce(&mut Self, Label) -> Result<T>) -> Result<T> {
        let label = self.label();
        let (body, result) = self.capture(|this| write(this, label))?;
        self.emit(Stmt::Scope(label, body));
        Ok(result)
    }

    /// Forgets, afterwards, the names that `write` declares.
    fn with_names<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.scopes.push(HashMap::new());
        let result = write(self);
        self.scopes.pop();
        result
    }

    /// Every recursion passes through here, since inlining can multiply a small file.
    fn descend<T>(&mut self, at: Span, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            let cause = format!("with its calls inlined, the kernel is past the limit of {MOST_NODES} terms");
            return Err(self.error(at, format_args!("{cause}; count a part of it with --function")));
        }
        if self.depth == MOST_DEPTH {
            return Err(
                self.error(at, format_args!("nesting is deeper than the limit of {MOST_DEPTH} terms; split the code"))
            );
        }
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    fn bind(&mut self, name: &str, binding: Binding) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.insert(name.to_owned(), binding);
        }
    }

    fn lookup(&self, name: &str) -> Option<&Binding> {
        let own = &self.scopes[self.frames.last().map_or(0, |frame| frame.first_scope)..];
        own.iter().rev().chain(&self.scopes[..1]).find_map(|scope| scope.get(name))
    }

    /// The `--trips` flag for a line, if there is one.
    fn trips_flag(&self, at: Span) -> Option<usize> {
        let line = self.line(at);
        self.request
            .trips
            .iter()
            .rposition(|trips| trips.names(self.source.lines.file(line), line.file == 0, line.number))
    }
}
