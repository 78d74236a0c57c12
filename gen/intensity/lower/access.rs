//! The expressions that name an object: names, subscripts, dereferences, members and a vector's lanes.

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::Lowerer;
use super::expressions::{Term, Wanted};
use super::places::{Contents, Operand, Place, on_chip};
use super::types::{Type, is_reference};
use crate::intensity::ir::{Expr, Operation, Operator};
use crate::intensity::source::Syntax;
use crate::intensity::value::Scalar;

impl<'a> Lowerer<'a> {
    pub(super) fn named(&mut self, node: Entity<'a>) -> Result<Term> {
        let declaration = node.get_reference();
        if let Some(place) = declaration.and_then(|it| self.objects.get(&it.get_canonical_entity())) {
            return Ok(Term::Object(place.clone()));
        }
        match declaration.map(|it| (it, it.get_kind())) {
            Some((function, EntityKind::FunctionDecl | EntityKind::Method)) => {
                self.functions.push(function);
                let contents = Contents::Function(self.functions.len() - 1);
                Ok(Term::Object(Place { ty: Type::Void, address: on_chip(), contents }))
            }
            Some((variable, EntityKind::VarDecl)) => self.global(variable).map(Term::Object),
            _ => match self.constant(node) {
                Some(constant) => Ok(Term::Value(constant)),
                // A template's parameter that is a function.
                None => self.term(self.last_part(node)?, Wanted::Value),
            },
        }
    }

    pub(super) fn pointed_to(&self, pointer: Operand, at: usize) -> Result<Place> {
        let ty = pointer.ty.target().ok_or_else(|| self.error(at, "this is neither an array nor a pointer"))?.clone();
        Ok(Place { ty, address: pointer.expr, contents: pointer.contents })
    }

    /// An object's own members are variables to it, so `this` is no indexing.
    pub(super) fn dereference(&mut self, pointer: Entity<'a>) -> Result<Place> {
        let operand = self.tracked_value(pointer)?;
        if pointer.bare().get_kind() != EntityKind::ThisExpr {
            self.count(pointer.start(), Operation::Indexing, 1);
        }
        self.pointed_to(operand, pointer.start())
    }

    pub(super) fn subscript(&mut self, node: Entity<'a>) -> Result<Place> {
        let [base, index] = self.parts(node)?;
        let mut pointer = match self.type_of(base) {
            Type::Vector(scalar, _) => self.place(base).map(|vector| self.first_lane(vector, Type::Scalar(scalar)))?,
            _ => self.tracked_value(base)?,
        };
        let mut index = self.value(index)?;
        if pointer.ty.target().is_none() {
            std::mem::swap(&mut pointer, &mut index);
        }
        self.element(pointer, index, self.source.skip_space(base.end()))
    }

    /// To a subscript a vector is an array, and only the lane is fetched.
    pub(super) fn first_lane(&mut self, vector: Place, lane: Type) -> Operand {
        self.escape(&vector.contents);
        Operand::new(lane.pointer(), vector.address)
    }

    pub(super) fn element(&mut self, pointer: Operand, index: Operand, at: usize) -> Result<Place> {
        self.count(at, Operation::Indexing, 1);
        let contents = match (&pointer.contents, pointer.ty.target()) {
            (Contents::Table(table, first), Some(element)) => {
                let step = Expr::integer(entries(element));
                let index = index.clone().converted(&Type::Scalar(Scalar::LONG)).expr;
                let skipped = Expr::binary(Operator::Multiply, Scalar::LONG, index, step);
                Contents::Table(table.clone(), Expr::binary(Operator::Add, Scalar::LONG, first.clone(), skipped))
            }
            (contents, _) if index.known_integer() == Some(0) => contents.clone(),
            (contents, _) => {
                self.escape(contents);
                Contents::Data
            }
        };
        self.pointed_to(Operand { contents, ..offset(pointer, index, 1) }, at)
    }

    /// The object before a member's `.` or `->`. Where none is written, it is `*this`.
    pub(super) fn owner(&mut self, member: Entity<'a>) -> Result<Term> {
        match member.parts().into_iter().find(|part| part.start() == member.start()) {
            Some(base) if self.type_of(base).decayed().target().is_some() => self.dereference(base).map(Term::Object),
            Some(base) => self.term(base, Wanted::Object),
            None => self.own_object(member).map(Term::Object),
        }
    }

    pub(super) fn member(&mut self, node: Entity<'a>) -> Result<Term> {
        let Some(member) = node.get_reference().filter(|it| it.get_kind() == EntityKind::FieldDecl) else {
            return self.named(node);
        };
        let owner = self.owner(node)?;
        let whole = self.object(owner);
        let part = self.field_of(&whole, member);
        if !is_reference(member.get_type()) {
            return Ok(Term::Object(part));
        }
        let pointer = self.load(&part, node.start())?;
        self.pointed_to(pointer, node.start()).map(Term::Object)
    }

    /// A member that is not among the class's own is somewhere in a base.
    pub(super) fn field_of(&mut self, whole: &Place, member: Entity<'a>) -> Place {
        let ty = self.member_type(member);
        let inherited = Place { ty, address: Expr::Within(vec![whole.address.clone()]), contents: Contents::Data };
        named_field(whole, &member.name()).filter(|own| own.ty.is(&inherited.ty)).unwrap_or(inherited)
    }

    /// The lanes that `.x`, `.s01` or `.lo` selects, or the cast `as_float(x)`.
    pub(super) fn vector_part(&mut self, node: Entity<'a>) -> Result<Option<Term>> {
        let (ty, [inner]) = (self.type_of(node), &node.parts()[..]) else { return Ok(None) };
        if self.source.between(node.start(), inner.start()).starts_with("__builtin_astype") {
            return self.value(*inner).map(|_| Some(Term::Value(Operand::new(ty, Expr::DATA))));
        }
        let selector = self.source.between(inner.end(), node.end());
        let Some(name) = selector.strip_prefix('.').or(selector.strip_prefix("->")).map(str::trim) else {
            return Ok(None);
        };
        let vector = if selector.starts_with('.') { self.place(*inner)? } else { self.dereference(*inner)? };
        let lane = ["x r s0 S0", "y g s1 S1", "z b s2 S2", "w a s3 S3"]
            .iter()
            .position(|names| names.split(' ').any(|it| it == name));
        if lane.is_none() {
            self.escape(&vector.contents);
        }
        let contents = lane.map_or(Contents::Data, |lane| vector.contents.field(lane));
        Ok(Some(Term::Object(Place { ty, contents, ..vector })))
    }
}

/// How many scalars an object of this type is made of.
pub fn entries(ty: &Type) -> u64 {
    if let Type::Array(element, length) = ty { entries(element).saturating_mul(length.unwrap_or(0)) } else { 1 }
}

/// A pointer moved forwards (`sign` 1) or back (-1) by a number of elements.
pub fn offset(pointer: Operand, elements: Operand, sign: i128) -> Operand {
    let stride =
        pointer.ty.target().and_then(Type::bytes).map_or(Expr::DATA, |bytes| Expr::integer(sign * i128::from(bytes)));
    let bytes =
        Expr::binary(Operator::Multiply, Scalar::LONG, elements.converted(&Type::Scalar(Scalar::LONG)).expr, stride);
    Operand::new(pointer.ty, Expr::Offset(Box::new(pointer.expr), Box::new(bytes)))
}

pub fn field(whole: &Place, index: usize) -> Option<Place> {
    let (record, field) = (whole.ty.record()?, whole.ty.record()?.fields.get(index)?);
    let holder = if record.is_beat && index > 0 { on_chip() } else { whole.address.clone() };
    let address = Expr::Offset(Box::new(holder), Box::new(Expr::integer(field.offset)));
    Some(Place { ty: field.ty.clone(), address, contents: whole.contents.field(index) })
}

fn named_field(whole: &Place, name: &str) -> Option<Place> {
    whole.ty.record()?.fields.iter().enumerate().find_map(|(index, member)| match member.name.as_str() {
        "" => named_field(&field(whole, index)?, name),
        own if own == name => field(whole, index),
        _ => None,
    })
}
