//! Library functions whose cost is known without their bodies.

use anyhow::Result;
use lang_c::ast::Expression;
use lang_c::span::{Node, Span};

use super::places::{Contents, Operand, Place};
use super::types::Type;
use super::{Binding, Lowerer, work_items};
use crate::intensity::ir::{Direction, Expr, Operation, Stmt, Transfer, Unit};
use crate::intensity::value::Scalar;

const FREE: [&str; 7] = [
    "barrier",
    "work_group_barrier",
    "mem_fence",
    "read_mem_fence",
    "write_mem_fence",
    "wait_group_events",
    "prefetch",
];
const ATOMICS: [&str; 11] = ["add", "sub", "inc", "dec", "min", "max", "and", "or", "xor", "xchg", "cmpxchg"];

impl Lowerer<'_> {
    pub(super) fn builtin(&mut self, name: &str, arguments: &[Node<Expression>], at: Span) -> Result<Operand> {
        // A copy only reads its source, so that is still followed afterwards.
        let is_copy = name.ends_with("memcpy") || name.ends_with("memmove");
        let evaluate =
            |(index, argument)| if is_copy && index == 1 { self.reference(argument) } else { self.value(argument) };
        let arguments: Vec<Operand> = arguments.iter().enumerate().map(evaluate).collect::<Result<_>>()?;
        if let (Some(Binding::Type(ty)), [value]) = (self.lookup(name), &arguments[..]) {
            return Ok(value.clone().converted(ty));
        }
        if let Some(stem) = self.math_stem(name) {
            return self.math(name, stem, arguments, at);
        }
        let lanes = |prefix| name.strip_prefix(prefix)?.parse::<u32>().ok().filter(|lanes| (2..=16).contains(lanes));
        let is_atomic =
            name.strip_prefix("atomic_").or(name.strip_prefix("atom_")).is_some_and(|rest| ATOMICS.contains(&rest));
        let is_opencl = self.source.is_opencl;
        match (name.trim_start_matches("__builtin_"), &arguments[..]) {
            ("ap_wait" | "ap_wait_n", _) => Ok(Operand::void()),
            _ if is_opencl && FREE.contains(&name) => Ok(Operand::void()),
            ("expect", [value, _]) => Ok(value.clone()),
            ("get_work_dim", []) => Ok(self.work_dimensions()),
            (_, [dimension]) if work_items::QUERIES.contains(&name) => self.query(name, dimension, at),
            ("memcpy" | "memmove", [to, from, length]) => self.block_copy(to, Some(from), length, 1, at),
            ("memset", [to, _, length]) => self.block_copy(to, None, length, 1, at),
            ("async_work_group_copy", [to, from, length, _])
            | ("async_work_group_strided_copy", [to, from, length, _, _]) => {
                let element = self.size(&self.element(to, at)?.ty, at)?;
                self.once_a_group(at, |this| this.block_copy(to, Some(from), length, element, at).map(drop))?;
                Ok(Operand::new(Type::INT, Expr::DATA))
            }
            (_, [pointer, ..]) if is_opencl && is_atomic => {
                let place = self.element(pointer, at)?;
                let float = place.ty.scalar().is_some_and(Scalar::is_float);
                self.count(at, Operation::Arithmetic { float, unit: Unit::Plain }, 1);
                let old = self.load(&place, at)?;
                self.store(&place, old, at)
            }
            (_, [_, pointer]) if lanes("vload").is_some() => {
                self.vector_access(Direction::Read, pointer, lanes("vload"), at)
            }
            (_, [_, _, pointer]) if lanes("vstore").is_some() => {
                self.vector_access(Direction::Write, pointer, lanes("vstore"), at)
            }
            ("vload_half", [_, pointer]) if is_opencl => {
                self.vector_access(Direction::Read, pointer, None, at)?;
                Ok(Operand::new(Type::Scalar(Scalar::FLOAT), Expr::DATA))
            }
            ("vstore_half", [_, _, pointer]) if is_opencl => self.vector_access(Direction::Write, pointer, None, at),
            (_, [value]) if is_opencl => self.conversion(name, value).ok_or_else(|| self.unseen(name, at)),
            _ => Err(self.unseen(name, at)),
        }
    }

    pub(super) fn unseen(&self, name: &str, at: Span) -> anyhow::Error {
        let advice = format!(
            "#include the file that defines it (-I DIR finds that), or write a stand-in for it. \
             -D '{name}(...)=0' drops the call and all that its arguments cost"
        );
        self.error(at, format_args!("cannot see the body of '{name}'; {advice}"))
    }

    fn element(&self, pointer: &Operand, at: Span) -> Result<Place> {
        let ty = pointer.ty.target().ok_or_else(|| self.error(at, "this call needs a pointer"))?.clone();
        Ok(Place { ty, address: pointer.expr.clone(), contents: Contents::Data })
    }

    fn block_copy(
        &mut self,
        to: &Operand,
        from: Option<&Operand>,
        length: &Operand,
        element: u64,
        at: Span,
    ) -> Result<Operand> {
        let length = length.clone().converted(&Type::Scalar(Scalar::LONG)).expr;
        let (line, trips) = (self.line(at), self.trips_flag(at));
        for (direction, pointer) in from.map(|from| (Direction::Read, from)).into_iter().chain([(Direction::Write, to)])
        {
            let pointer = pointer.expr.root().clone();
            self.emit(Stmt::Transfer(Transfer { line, direction, pointer, length: length.clone(), element, trips }));
        }
        Ok(to.clone())
    }

    /// `vload4` and `vstore4` are a subscript of four elements.
    fn vector_access(
        &mut self,
        direction: Direction,
        pointer: &Operand,
        lanes: Option<u32>,
        at: Span,
    ) -> Result<Operand> {
        let (scalar, lanes) = (self.element(pointer, at)?.ty.scalar().unwrap_or(Scalar::INT), lanes.unwrap_or(1));
        self.count(at, Operation::Indexing, 1);
        self.transfer(at, direction, &pointer.expr, scalar.bytes() * u64::from(lanes));
        Ok(Operand::new(Type::Vector(scalar, lanes), Expr::DATA))
    }

    /// `convert_int4_sat(x)` and `as_float(x)` are casts.
    fn conversion(&self, name: &str, value: &Operand) -> Option<Operand> {
        let mut words = name.split('_');
        let (verb, target) = (words.next()?, words.next()?);
        let ty = match (target, self.lookup(target)) {
            ("char", _) => Type::Scalar(Scalar::Integer { bits: 8, signed: true }),
            ("short", _) => Type::Scalar(Scalar::Integer { bits: 16, signed: true }),
            ("int", _) => Type::INT,
            ("long", _) => Type::Scalar(Scalar::LONG),
            ("float", _) => Type::Scalar(Scalar::FLOAT),
            ("double", _) => Type::Scalar(Scalar::DOUBLE),
            (_, Some(Binding::Type(ty))) => ty.clone(),
            _ => return None,
        };
        match (verb, words.next()) {
            ("convert", None) => Some(value.clone().converted(&ty)),
            ("convert" | "as", _) => Some(Operand::new(ty, Expr::DATA)),
            _ => None,
        }
    }
}
