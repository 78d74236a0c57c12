//! Library functions whose cost is known without their bodies.

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::calls::Call;
use super::expressions::{Term, Wanted};
use super::initializers::is_list;
use super::math::math_stem;
use super::places::{Contents, Operand, Place};
use super::types::Type;
use super::{Books, Lowerer, work_items};
use crate::intensity::ir::{Direction, Expr, Operation, Stmt, Transfer, Unit};
use crate::intensity::source::{Syntax, words};
use crate::intensity::value::Scalar;

const FREE: &str = "ap_wait ap_wait_n barrier work_group_barrier mem_fence read_mem_fence write_mem_fence \
    wait_group_events prefetch assume unreachable";
const PRINTS: &str = "printf fprintf puts putchar fflush";
const ATOMICS: &str = "add sub inc dec min max and or xor xchg cmpxchg";
/// These give back the object that they are handed.
const FORWARDS: &str = "move forward";

pub fn is_among(list: &str, name: &str) -> bool {
    words(list).any(|listed| listed == name)
}

fn is_ostream(node: Entity) -> bool {
    node.ty().is_some_and(|ty| ty.get_display_name().starts_with("std::basic_ostream<"))
}

impl<'a> Lowerer<'a> {
    /// Whether it is no function of the user's: a library declares it, or the compiler did at its first use.
    fn is_library(&self, function: Entity) -> bool {
        function.is_in_system_header() || !self.source.between(function.start(), function.end()).contains('(')
    }

    /// Whether a function with a body is counted by its name all the same.
    pub(super) fn is_builtin(&mut self, call: &Call<'a>) -> bool {
        let (name, [first, ..]) = (call.callee.name(), &call.arguments[..]) else { return false };
        let takes_numbers = call.object.is_none() && (is_list(*first) || self.type_of(*first).scalar().is_some());
        let is_math = math_stem(&name, true).is_some() && takes_numbers;
        let forwards = is_among(FORWARDS, &name) && call.arguments.len() == 1;
        self.is_library(call.callee) && (is_math || forwards)
    }

    pub(super) fn is_printing(&self, call: Entity, callee: Entity) -> bool {
        self.is_library(callee) && (is_ostream(call) || is_among(PRINTS, &callee.name()))
    }

    /// Synthesis drops the printing. The numbers that are printed are counted as written.
    pub(super) fn print(&mut self, call: Entity<'a>) -> Result<()> {
        call.get_arguments().unwrap_or_default().into_iter().try_for_each(|argument| match self.type_of(argument) {
            _ if is_ostream(argument) => self.print(argument.bare()),
            Type::Scalar(_) | Type::Vector(..) => self.value(argument).map(drop),
            Type::Pointer(_) if argument.bare().get_kind() != EntityKind::DeclRefExpr => self.discard(argument),
            _ => Ok(()),
        })
    }

    pub(super) fn builtin(&mut self, call: Call<'a>) -> Result<Term> {
        let (name, is_library) = (call.callee.name(), self.is_library(call.callee));
        if let Some(stem) = math_stem(&name, is_library) {
            return self.math(&call, stem).map(Term::Value);
        }
        match (name.as_str(), &call.arguments[..]) {
            _ if self.is_own(call.callee) => self.number_call(call),
            ("assert", _) if is_library => Ok(Term::Value(Operand::void())),
            (name, [only]) if is_library && is_among(FORWARDS, name) => self.term(*only, Wanted::Object),
            (name, _) if is_library || is_among("memcpy memmove memset", name) => {
                self.library_call(&call).map(Term::Value)
            }
            _ => Err(self.lacks_body(&call)),
        }
    }

    fn library_call(&mut self, call: &Call<'a>) -> Result<Operand> {
        let (name, ty, at) = (call.callee.name(), self.type_of(call.node), call.node.start());
        let name = name.trim_start_matches("__builtin_");
        // A copy only reads its source, so that is still followed afterwards.
        let evaluate = |(index, argument): (usize, &Entity<'a>)| match (name, index) {
            ("memcpy" | "memmove", 1) => self.tracked_value(argument.bare()),
            _ => self.value(*argument),
        };
        let arguments: Vec<Operand> = call.arguments.iter().enumerate().map(evaluate).collect::<Result<_>>()?;
        let is_atomic =
            name.strip_prefix("atomic_").or(name.strip_prefix("atom_")).is_some_and(|it| is_among(ATOMICS, it));
        match (name, &arguments[..]) {
            _ if is_among(FREE, name) => Ok(Operand::void()),
            ("expect", [value, _]) => Ok(value.clone()),
            ("get_work_dim", []) => Ok(self.work_dimensions()),
            (_, [dimension]) if work_items::QUERIES.contains(&name) => self.query(name, dimension, at),
            ("memcpy" | "memmove", [to, from, length]) => self.block_copy(to, Some(from), length, 1, at),
            ("memset", [to, _, length]) => self.block_copy(to, None, length, 1, at),
            ("async_work_group_copy", [to, from, length, _])
            | ("async_work_group_strided_copy", [to, from, length, _, _]) => {
                let element = self.size(&self.pointed_to(to.clone(), at)?.ty, at)?;
                self.once_a_group(at, |this| this.block_copy(to, Some(from), length, element, at).map(drop))?;
                Ok(Operand::new(Type::INT, Expr::DATA))
            }
            (_, [pointer, ..]) if is_atomic => {
                let place = Place { contents: Contents::Data, ..self.pointed_to(pointer.clone(), at)? };
                let float = place.ty.scalar().is_some_and(Scalar::is_float);
                self.count(at, Operation::Arithmetic { float, unit: Unit::Plain }, 1);
                let old = self.load(&place, at)?;
                self.store(&place, old, at)
            }
            // `vload4` and `vstore4` are a subscript of four elements.
            (_, [first, .., pointer]) if name.starts_with("vload") || name.starts_with("vstore") => {
                let (direction, lanes) = match name.starts_with("vload") {
                    true => (Direction::Read, ty.lanes()),
                    false => (Direction::Write, first.ty.lanes()),
                };
                let element = self.size(&self.pointed_to(pointer.clone(), at)?.ty, at)?;
                self.count(at, Operation::Indexing, 1);
                self.transfer(at, direction, &pointer.expr, element * u64::from(lanes));
                Ok(Operand::new(ty, Expr::DATA))
            }
            // `convert_int4(x)` is a cast, whose value is not followed if it saturates or rounds.
            (_, [value]) if name.starts_with("convert_") => Ok(if name.matches('_').count() > 1 {
                Operand::new(ty, Expr::DATA)
            } else {
                value.clone().converted(&ty)
            }),
            _ => Err(self.lacks_body(call)),
        }
    }

    pub(super) fn lacks_body(&self, call: &Call) -> anyhow::Error {
        // A template has no instance if making that failed.
        if let Some(Err(fault)) =
            call.callee.get_template().map(|it| self.source.check(it.get_definition().unwrap_or(it)))
        {
            return fault;
        }
        let name = call.callee.name();
        if call.callee.is_in_system_header() {
            let cause = format!("this calls the library's '{name}', which is not counted");
            return self.error(call.node.start(), format_args!("{cause}; use arrays and code of your own"));
        }
        let advice = format!(
            "give the file that defines it with --link FILE (or -I DIR, for a header), or write a stand-in for it. \
             -D '{name}(...)=0' drops the call and all that its arguments cost"
        );
        self.error(call.node.start(), format_args!("cannot see the body of '{name}'; {advice}"))
    }

    fn block_copy(
        &mut self,
        to: &Operand,
        from: Option<&Operand>,
        length: &Operand,
        element: u64,
        at: usize,
    ) -> Result<Operand> {
        if self.books == Books::Nothing {
            return Ok(to.clone());
        }
        let length = length.clone().converted(&Type::Scalar(Scalar::LONG)).expr;
        let (line, trips) = (self.line(at), self.trips_flag(at));
        let sides = from.map(|from| (Direction::Read, from)).into_iter().chain([(Direction::Write, to)]);
        for (direction, pointer) in sides {
            let pointer = pointer.expr.root().clone();
            self.emit(Stmt::Transfer(Transfer { line, direction, pointer, length: length.clone(), element, trips }));
        }
        Ok(to.clone())
    }
}
