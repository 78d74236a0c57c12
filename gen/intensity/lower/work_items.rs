//! OpenCL's work-items: loops around the kernel that cost nothing.

use anyhow::Result;
use clang::Entity;

use super::Lowerer;
use super::places::Operand;
use super::types::Type;
use crate::intensity::functions::signature;
use crate::intensity::ir::{Expr, Operator, Stmt, Variable};
use crate::intensity::request::Sizes;
use crate::intensity::source::Syntax;
use crate::intensity::value::{Cause, Number, Scalar, Value};

pub const QUERIES: [&str; 7] = [
    "get_global_id",
    "get_global_size",
    "get_global_offset",
    "get_local_id",
    "get_local_size",
    "get_group_id",
    "get_num_groups",
];

#[derive(Default)]
pub struct Grid {
    dimensions: Vec<Dimension>,
    is_used: bool,
}

#[derive(Clone, Copy)]
struct Dimension {
    global_size: u64,
    local_size: Option<u64>,
    /// Without a local size, each work-item is numbered as a group.
    group: Variable,
    item: Variable,
}

impl Dimension {
    fn items(self) -> u64 {
        self.local_size.unwrap_or(1)
    }

    fn answer(self, query: &str) -> Expr {
        match query {
            "get_global_id" => {
                let first = Expr::binary(
                    Operator::Multiply,
                    Scalar::LONG,
                    Expr::Variable(self.group),
                    Expr::integer(self.items()),
                );
                Expr::binary(Operator::Add, Scalar::LONG, first, Expr::Variable(self.item))
            }
            "get_global_size" => Expr::integer(self.global_size),
            "get_global_offset" => Expr::integer(0),
            _ if self.local_size.is_none() => Expr::Constant(Value::plain(Number::Unknown(Cause::LocalSize))),
            "get_local_id" => Expr::Variable(self.item),
            "get_local_size" => Expr::integer(self.items()),
            "get_group_id" => Expr::Variable(self.group),
            _ => Expr::integer(self.global_size / self.items()),
        }
    }
}

impl<'a> Lowerer<'a> {
    /// Lowers the kernel: once for each work-item if it asks which one it is, and then gives true.
    pub(super) fn launch(&mut self, kernel: Entity<'a>) -> Result<bool> {
        self.source.check(kernel)?;
        let (at, signature) = (kernel.start(), signature(kernel));
        let required =
            signature.split_once("reqd_work_group_size(").and_then(|(_, rest)| rest.split(')').next()?.parse().ok());
        let local_sizes = self.request.local_size.clone().or(required).map(|sizes: Sizes| sizes.0);
        for (index, &global_size) in self.request.global_size.iter().flat_map(|sizes| &sizes.0).enumerate() {
            let local_size = local_sizes.as_ref().map(|sizes| sizes.get(index).copied().unwrap_or(1));
            let dimension =
                Dimension { global_size, local_size, group: self.variable(false), item: self.variable(false) };
            if global_size % dimension.items() != 0 {
                let cause =
                    format!("--global-size {global_size} is no multiple of the work-group's {}", dimension.items());
                return Err(self.error(at, format_args!("{cause}; round it up, as the host must")));
            }
            self.grid.dimensions.push(dimension);
        }
        let (mut body, _) = self.capture(|this| {
            let arguments = kernel.get_arguments().unwrap_or_default().into_iter().map(|it| this.kernel_argument(it));
            let arguments = arguments.collect::<Result<_>>()?;
            this.inline(kernel, None, arguments, at)
        })?;
        let dimensions = if self.grid.is_used { self.grid.dimensions.clone() } else { Vec::new() };
        // The order of work-items changes no count, so the innermost loop is the one whose counter was declared last.
        for dimension in dimensions.into_iter().rev() {
            for (counter, count) in
                [(dimension.item, dimension.items()), (dimension.group, dimension.global_size / dimension.items())]
            {
                let end = self.label();
                body = self.free_loop(counter, count, body, end, at);
            }
        }
        self.block.extend(body);
        Ok(self.grid.is_used)
    }

    pub(super) fn query(&mut self, query: &str, dimension: &Operand, at: usize) -> Result<Operand> {
        let index = dimension.known_integer().filter(|index| (0..3).contains(index));
        let index =
            index.ok_or_else(|| self.error(at, format_args!("give {query} a constant dimension: 0, 1 or 2")))? as usize;
        let dimension = self.grid.dimensions.get(index).ok_or_else(|| {
            let form = ["X", "X,Y", "X,Y,Z"][index];
            self.error(
                at,
                format_args!("{query}({index}) needs the number of work-items; give it with --global-size {form}"),
            )
        })?;
        self.grid.is_used = true;
        Ok(Operand::new(Type::Scalar(Scalar::SIZE), dimension.answer(query)))
    }

    pub(super) fn work_dimensions(&self) -> Operand {
        Operand::new(Type::INT, Expr::integer(self.grid.dimensions.len().max(1) as u64))
    }

    /// Emits what a work-group does together, for its first work-item only.
    pub(super) fn once_a_group(&mut self, at: usize, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.grid.is_used |= !self.grid.dimensions.is_empty();
        self.scope(|this, label| {
            for dimension in this.grid.dimensions.clone() {
                this.emit(Stmt::LeaveIf {
                    line: this.line(at),
                    test: dimension.answer("get_local_id"),
                    when: true,
                    label,
                });
            }
            write(this)
        })
    }
}
