//! The expressions that name an object: identifiers, subscripts, dereferences and members.

use anyhow::Result;
use lang_c::ast::*;
use lang_c::span::{Node, Span};

use super::literals::string_bytes;
use super::places::{Contents, Operand, Place};
use super::types::Type;
use super::{Binding, Lowerer};
use crate::intensity::ir::{Expr, Operation, Operator};
use crate::intensity::value::Scalar;

pub fn names_an_object(expression: &Expression) -> bool {
    match expression {
        Expression::Identifier(_)
        | Expression::Member(_)
        | Expression::CompoundLiteral(_)
        | Expression::StringLiteral(_) => true,
        Expression::UnaryOperator(unary) => unary.node.operator.node == UnaryOperator::Indirection,
        Expression::BinaryOperator(binary) => binary.node.operator.node == BinaryOperator::Index,
        _ => false,
    }
}

impl Lowerer<'_> {
    pub(super) fn place(&mut self, expression: &Node<Expression>) -> Result<Place> {
        let at = expression.span;
        self.descend(at, |this| match &expression.node {
            Expression::Identifier(name) => this.object(&name.node.name, at),
            Expression::StringLiteral(parts) => {
                let letter = Type::Scalar(Scalar::Integer { bits: 8, signed: true });
                Ok(this.addressed(&Type::Array(letter.into(), string_bytes(&parts.node))))
            }
            Expression::Member(member) => this.member(&member.node),
            Expression::CompoundLiteral(literal) => {
                let ty = this.type_name(&literal.node.type_name.node)?;
                let place = this.local(&ty);
                this.initialize_list(&place, &literal.node.initializer_list)?;
                Ok(place)
            }
            Expression::UnaryOperator(unary) if names_an_object(&expression.node) => {
                this.dereference(&unary.node.operand)
            }
            Expression::BinaryOperator(binary) if names_an_object(&expression.node) => this.subscript(&binary.node),
            _ => {
                let value = this.value(expression)?;
                let temporary = this.local(&value.ty);
                this.copy(&temporary, &value);
                Ok(temporary)
            }
        })
    }

    fn object(&mut self, name: &str, at: Span) -> Result<Place> {
        match self.lookup(name).cloned() {
            Some(Binding::Object(place)) => Ok(place),
            Some(Binding::Global(place)) => Ok(Place { address: self.dram(name, at)?, ..place }),
            _ if self.functions.get(name).is_some() => {
                Err(self.error(at, format_args!("function pointers are not counted; call '{name}' by name")))
            }
            _ => Err(self
                .error(at, format_args!("'{name}' is not declared; if it is a macro, give it with -D {name}=VALUE"))),
        }
    }

    fn pointed_to(&self, pointer: Operand, at: Span) -> Result<Place> {
        let ty = pointer.ty.target().ok_or_else(|| self.error(at, "this is neither an array nor a pointer"))?.clone();
        Ok(Place { ty, address: pointer.expr, contents: pointer.contents })
    }

    fn dereference(&mut self, pointer: &Node<Expression>) -> Result<Place> {
        let operand = self.reference(pointer)?;
        self.count(pointer.span, Operation::Indexing, 1);
        self.pointed_to(operand, pointer.span)
    }

    fn subscript(&mut self, subscript: &BinaryOperatorExpression) -> Result<Place> {
        let at = subscript.operator.span;
        let (mut pointer, mut index) = (self.subscripted(&subscript.lhs)?, self.value(&subscript.rhs)?);
        if pointer.ty.target().is_none() {
            std::mem::swap(&mut pointer, &mut index);
        }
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

    /// What is subscripted. A vector is an array of its lanes there, and only the lane is fetched.
    fn subscripted(&mut self, expression: &Node<Expression>) -> Result<Operand> {
        if !names_an_object(&expression.node) {
            return self.reference(expression);
        }
        let place = self.place(expression)?;
        match place.ty {
            Type::Vector(scalar, _) => {
                self.escape(&place.contents);
                Ok(Operand::new(Type::Scalar(scalar).pointer(), place.address))
            }
            _ => self.load(&place, expression.span),
        }
    }

    fn member(&mut self, member: &MemberExpression) -> Result<Place> {
        let whole = match member.operator.node {
            MemberOperator::Direct => self.place(&member.expression)?,
            MemberOperator::Indirect => self.dereference(&member.expression)?,
        };
        let name = &member.identifier.node.name;
        let part = match whole.ty {
            Type::Vector(..) => self.swizzle(whole, name),
            _ => named_field(&whole, name),
        };
        part.ok_or_else(|| self.error(member.identifier.span, format_args!("there is no member named '{name}' here")))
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
    let field = whole.ty.record()?.fields.get(index)?;
    let address = Expr::Offset(Box::new(whole.address.clone()), Box::new(Expr::integer(field.offset)));
    Some(Place { ty: field.ty.clone(), address, contents: whole.contents.field(index) })
}

pub fn named_field(whole: &Place, name: &str) -> Option<Place> {
    whole.ty.record()?.fields.iter().enumerate().find_map(|(index, member)| match member.name.as_str() {
        "" => named_field(&field(whole, index)?, name),
        own if own == name => field(whole, index),
        _ => None,
    })
}
