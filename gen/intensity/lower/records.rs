//! Lays out structs and unions as GCC and Clang do.

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use anyhow::Result;
use lang_c::ast::{StructDeclaration, StructField, StructKind, StructType};
use lang_c::span::{Node, Span};

use super::specifiers::Named;
use super::types::{Field, LARGEST_OBJECT, Record, Type};
use super::{Binding, Lowerer};
use crate::intensity::source::Mark;

const MOST_MEMBERS: usize = 10_000;

/// What attributes ask of a record or of one member.
#[derive(Clone, Copy, Default)]
struct Wishes {
    packed: bool,
    alignment: u64,
}

struct Member {
    named: Named,
    bits: Option<u64>,
    wishes: Wishes,
}

impl Lowerer<'_> {
    pub(super) fn record(&mut self, Node { node: definition, span }: &Node<StructType>) -> Result<Type> {
        let cell = self.record_cell(definition);
        let Some(declarations) = &definition.declarations else { return Ok(Type::Record(cell)) };
        let mut members = Vec::new();
        for declaration in declarations {
            if let StructDeclaration::Field(field) = &declaration.node {
                self.members(field, &mut members)?;
            }
        }
        let first = declarations.first().map_or(span.end, |first| first.span.start);
        let last = declarations.last().map_or(span.end, |last| last.span.end);
        // An attribute after the brace is marked at the next token, one space on.
        let (before, after) = (self.wishes(span.start..first, *span)?, self.wishes(last..span.end + 2, *span)?);
        let wishes = Wishes { packed: before.packed || after.packed, alignment: before.alignment.max(after.alignment) };
        let pack = self.source.marks(0..span.start + 1).rev().find_map(|mark| match mark {
            Mark::Pack(limit) => Some(*limit),
            _ => None,
        });
        let record = lay_out(members, definition.kind.node == StructKind::Union, wishes, pack.flatten());
        let record = record.ok_or_else(|| self.error(*span, "a member of this struct has no size, or is too large"))?;
        if record.members > MOST_MEMBERS {
            let cause = format!("with the structs inside it, this one is past the limit of {MOST_MEMBERS} members");
            return Err(self.error(*span, format_args!("{cause}; use arrays")));
        }
        cell.set(record).map_err(|_| self.error(*span, "this struct is defined inside itself"))?;
        Ok(Type::Record(cell))
    }

    /// A definition completes a declaration in its own scope, and hides any other.
    fn record_cell(&mut self, definition: &StructType) -> Rc<OnceCell<Record>> {
        let Some(tag) = &definition.identifier else { return Rc::default() };
        let name = format!("struct {}", tag.node.name);
        let defines = definition.declarations.is_some();
        let known = if defines { self.scopes.last().and_then(|scope| scope.get(&name)) } else { self.lookup(&name) };
        match known {
            Some(Binding::Type(Type::Record(cell))) if !defines || cell.get().is_none() => cell.clone(),
            _ => {
                let cell: Rc<OnceCell<Record>> = Rc::default();
                self.bind(&name, Binding::Type(Type::Record(cell.clone())));
                cell
            }
        }
    }

    fn members(&mut self, Node { node: field, span }: &Node<StructField>, members: &mut Vec<Member>) -> Result<()> {
        let base = self.specified_type(&field.specifiers)?;
        let wishes = self.wishes(span.start..span.end, *span)?;
        if field.declarators.is_empty() {
            members.push(Member { named: self.declarator(base.clone(), None)?, bits: None, wishes });
        }
        for Node { node: member, .. } in &field.declarators {
            let bits = member.bit_width.as_ref().map(|width| self.required_integer(width)).transpose()?;
            let named = self.declarator(base.clone(), member.declarator.as_ref())?;
            members.push(Member { named, bits: bits.map(|bits| bits.clamp(0, 64) as u64), wishes });
        }
        Ok(())
    }

    fn wishes(&self, offsets: Range<usize>, at: Span) -> Result<Wishes> {
        let mut wishes = Wishes::default();
        for mark in self.source.marks(offsets) {
            match mark {
                Mark::Packed => wishes.packed = true,
                Mark::Aligned(Some(bytes)) if *bytes <= LARGEST_OBJECT => {
                    wishes.alignment = wishes.alignment.max(*bytes)
                }
                Mark::Aligned(_) => return Err(self.error(at, "write this struct's alignment as a number of bytes")),
                _ => {}
            }
        }
        Ok(wishes)
    }
}

fn lay_out(members: Vec<Member>, is_union: bool, wishes: Wishes, pack: Option<u64>) -> Option<Record> {
    let (mut fields, mut end_bit, mut alignment) = (Vec::new(), 0u64, wishes.alignment.max(1));
    for Member { named: Named { name, ty }, bits, wishes: own } in members {
        let packed = wishes.packed || own.packed;
        let aligned_to = if packed { 1 } else { ty.alignment() }.max(own.alignment).min(pack.unwrap_or(u64::MAX));
        let size = if matches!(ty, Type::Array(_, None)) { 0 } else { 8 * ty.bytes()? };
        let free = if is_union { 0 } else { end_bit };
        let start = match bits {
            Some(bits) if bits > 0 && (packed || pack.is_some() || free % size.max(1) + bits <= size) => free,
            _ => free.next_multiple_of(8 * aligned_to),
        };
        end_bit = Some(end_bit.max(start + bits.unwrap_or(size))).filter(|&end| end <= LARGEST_OBJECT)?;
        if bits.is_none() || !name.is_empty() {
            alignment = alignment.max(aligned_to);
            fields.push(Field { name, ty, offset: start / 8, is_bit_field: bits.is_some() });
        }
    }
    let holds_pointers = fields.iter().any(|field| field.ty.holds_pointers());
    let members = fields.iter().map(|field| 1 + field.ty.record().map_or(0, |inner| inner.members)).sum();
    Some(Record {
        fields,
        is_union,
        members,
        bytes: end_bit.div_ceil(8).next_multiple_of(alignment),
        alignment,
        holds_pointers,
    })
}
