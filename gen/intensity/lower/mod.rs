//! Turns one function's syntax tree into a program, applying the counting rules on the way.

mod access;
mod arguments;
mod builtins;
mod calls;
mod classes;
mod conditions;
mod declarations;
mod expressions;
mod initializers;
mod loops;
mod math;
mod numbers;
mod operators;
mod places;
mod statements;
mod types;
mod unwritten;
mod work_items;

use std::collections::HashMap;
use std::fmt::Display;
use std::mem;

use anyhow::{Error, Result};
use clang::Entity;

use super::interface::Interface;
use super::ir::{Declared, Expr, Label, Operation, Program, STORED_POINTERS, Stmt, Variable};
use super::request::Request;
use super::source::{Line, Source, Syntax};
use super::value::{Arrays, Value};
use calls::Frame;
use places::Place;
use types::Type;

const MOST_NODES: usize = 2_000_000;
const MOST_DEPTH: usize = 2_500;

/// Which costs of the code at hand are counted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Books {
    Nothing,
    Bytes,
    All,
}

struct Lowerer<'a> {
    source: &'a Source<'a>,
    request: &'a Request,
    interface: &'a Interface,
    program: Program,
    /// The block being written, and the one that gives globals their values.
    block: Vec<Stmt>,
    prologue: Vec<Stmt>,
    /// What each declaration stands for. Nothing recurses, so none stands for two objects at once.
    objects: HashMap<Entity<'a>, Place>,
    classes: HashMap<Entity<'a>, Type>,
    /// Those that are passed to other functions.
    functions: Vec<Entity<'a>>,
    frames: Vec<Frame<'a>>,
    grid: work_items::Grid,
    books: Books,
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

pub fn lower<'a>(
    source: &'a Source<'a>,
    kernel: Entity<'a>,
    interface: &'a Interface,
    request: &'a Request,
) -> Result<Lowered> {
    let mut lowerer = Lowerer {
        source,
        request,
        interface,
        program: Program::default(),
        block: Vec::new(),
        prologue: vec![Stmt::Set(STORED_POINTERS, Expr::Constant(Value::within(Arrays::NONE)))],
        objects: HashMap::new(),
        classes: HashMap::new(),
        functions: Vec::new(),
        frames: Vec::new(),
        grid: work_items::Grid::default(),
        books: Books::All,
        free_address: places::FIRST_ADDRESS_ON_CHIP,
        labels: 0,
        nodes: 0,
        depth: 0,
    };
    // The first variable is `STORED_POINTERS`.
    lowerer.variable(true);
    let has_work_items = lowerer.launch(kernel)?;
    let body = lowerer.prologue.into_iter().chain(lowerer.block).collect();
    Ok(Lowered { program: Program { body, ..lowerer.program }, has_work_items })
}

impl<'a> Lowerer<'a> {
    /// What a library's function does is put down to the line that called it.
    fn line(&self, at: usize) -> Line {
        let line = self.source.lines.at(at);
        let is_lost = at == 0 || self.source.lines.is_library(line);
        self.frames.last().filter(|_| is_lost).map_or(line, |frame| frame.called_at)
    }

    fn error(&self, at: usize, message: impl Display) -> Error {
        self.source.lines.error(self.line(at), message)
    }

    /// Whether one of our stand-ins for the HLS headers declares it.
    fn is_own(&self, declaration: Entity) -> bool {
        self.source.lines.is_own_header(self.source.lines.at(declaration.start()))
    }

    /// The parts of a node, of which there must be `N`.
    fn parts<const N: usize>(&self, node: Entity<'a>) -> Result<[Entity<'a>; N]> {
        node.parts().try_into().map_err(|_| self.not_counted(node))
    }

    fn last_part(&self, node: Entity<'a>) -> Result<Entity<'a>> {
        node.parts().pop().ok_or_else(|| self.not_counted(node))
    }

    fn not_counted(&self, node: Entity) -> Error {
        let text = self.source.between(node.start(), node.end()).lines().next().unwrap_or_default();
        self.error(node.start(), format_args!("`{text:.40}` is not counted; write it in a plainer way"))
    }

    fn emit(&mut self, statement: Stmt) {
        self.block.push(statement);
    }

    fn count(&mut self, at: usize, operation: Operation, times: u32) {
        if self.books == Books::All {
            self.emit(Stmt::Count(self.line(at), operation, times));
        }
    }

    /// Lowers with no more than these costs counted.
    fn booking<T>(&mut self, books: Books, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.books;
        self.books = books.min(outer);
        let result = write(self);
        self.books = outer;
        result
    }

    fn variable(&mut self, is_pointer: bool) -> Variable {
        self.program.variables.push(Declared { is_pointer, ..Declared::default() });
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

    /// Every recursion passes through here, since inlining can multiply a small file.
    fn descend<T>(&mut self, node: Entity, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.nodes += 1;
        if self.nodes > MOST_NODES {
            let cause = format!("with its calls inlined, the kernel is past the limit of {MOST_NODES} terms");
            return Err(self.error(node.start(), format_args!("{cause}; count a part of it with --function")));
        }
        if self.depth == MOST_DEPTH {
            let cause = format!("nesting is deeper than the limit of {MOST_DEPTH} terms; split the code");
            return Err(self.error(node.start(), cause));
        }
        self.depth += 1;
        let result = write(self);
        self.depth -= 1;
        result
    }

    /// The `--trips` flag for a line, if there is one.
    fn trips_flag(&self, at: usize) -> Option<usize> {
        let line = self.line(at);
        let file = self.source.lines.file(line);
        self.request.trips.iter().rposition(|trips| trips.names(file, line.file == 0, line.number))
    }
}
