//! Expressions, by their kind, and the conversions between objects and values.

use anyhow::Result;
use clang::{Entity, EntityKind, EvaluationResult, TypeKind};

use super::Lowerer;
use super::places::{Contents, Operand, Place};
use super::types::{Type, is_reference};
use crate::intensity::source::Syntax;
use crate::intensity::value::{Number, Scalar, Value};

/// What an expression comes to.
pub enum Term {
    /// Nothing has been fetched yet.
    Object(Place),
    Value(Operand),
    /// An assignment's target, with the value that it got.
    Stored(Place, Operand),
}

/// Only `?:` asks: to choose between objects, it must give up following them.
#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Value,
    Object,
}

impl<'a> Lowerer<'a> {
    /// Evaluates an expression whose value may go anywhere.
    pub(super) fn value(&mut self, node: Entity<'a>) -> Result<Operand> {
        let mut operand = self.tracked_value(node)?;
        if operand.ty.target().is_some() {
            self.escape(&std::mem::replace(&mut operand.contents, Contents::Data));
        }
        Ok(operand)
    }

    /// Evaluates an expression for a caller that keeps track of what a pointer points to.
    pub(super) fn tracked_value(&mut self, node: Entity<'a>) -> Result<Operand> {
        let term = self.term(node, Wanted::Value)?;
        self.fetch(term, node)
    }

    pub(super) fn place(&mut self, node: Entity<'a>) -> Result<Place> {
        let term = self.term(node, Wanted::Object)?;
        Ok(self.object(term))
    }

    /// Evaluates an expression whose value is not used. If a call returns a reference, nothing is read through it.
    pub(super) fn discard(&mut self, node: Entity<'a>) -> Result<()> {
        let term = self.term(node, Wanted::Value)?;
        if node.bare().get_kind() == EntityKind::CallExpr { Ok(()) } else { self.fetch(term, node).map(drop) }
    }

    pub(super) fn fetch(&mut self, term: Term, node: Entity) -> Result<Operand> {
        match term {
            Term::Object(place) => self.load(&place, node.start()),
            Term::Value(value) | Term::Stored(_, value) => Ok(value),
        }
    }

    /// A value is put in a temporary.
    pub(super) fn object(&mut self, term: Term) -> Place {
        match term {
            Term::Object(place) | Term::Stored(place, _) => place,
            Term::Value(value) => {
                let temporary = self.local(&value.ty);
                self.copy(&temporary, &value);
                if value.ty.target().is_some() {
                    self.escape(&value.contents);
                }
                temporary
            }
        }
    }

    pub(super) fn term(&mut self, node: Entity<'a>, wanted: Wanted) -> Result<Term> {
        use EntityKind::*;
        self.descend(node, |this| match node.get_kind() {
            ParenExpr => this.term(this.last_part(node)?, wanted),
            DeclRefExpr => this.named(node),
            MemberRefExpr => this.member(node),
            ArraySubscriptExpr => this.subscript(node).map(Term::Object),
            ThisExpr => Ok(Term::Value(this.own_object(node)?.address_of())),
            UnaryOperator => this.unary(node),
            BinaryOperator | CompoundAssignOperator => this.binary(node, wanted),
            ConditionalOperator => this.choice(node, wanted),
            CallExpr => this.call(node),
            CStyleCastExpr | FunctionalCastExpr | StaticCastExpr | ConstCastExpr | ReinterpretCastExpr => {
                this.cast(node, this.last_part(node)?, wanted)
            }
            CompoundLiteralExpr => this.term(this.last_part(node)?, wanted),
            InitListExpr => this.list_value(node),
            StringLiteral => {
                let ty = this.type_of(node);
                Ok(Term::Object(this.addressed(&ty)))
            }
            LambdaExpr => this.lambda(node).map(Term::Object),
            StmtExpr => this.block_value(this.last_part(node)?).map(Term::Value),
            NullPtrLiteralExpr => Ok(Term::Value(Operand::integer(Scalar::INT, 0).converted(&Type::Void.pointer()))),
            UnexposedExpr => match node.implied() {
                Some(inner) => this.cast(node, inner, wanted),
                None => this
                    .vector_part(node)?
                    .or_else(|| this.constant(node).filter(|_| node.parts().is_empty()).map(Term::Value))
                    .ok_or_else(|| this.not_counted(node)),
            },
            NewExpr | DeleteExpr => Err(this.error(node.start(), "hardware has no heap; use an array of fixed size")),
            _ => match this.constant(node) {
                Some(constant) => Ok(Term::Value(constant)),
                None => this.variable_size(node).map(Term::Value),
            },
        })
    }

    /// The value that clang gives a number at compile time. It overlooks side effects, so this is for leaves and calls.
    pub(super) fn constant(&mut self, node: Entity<'a>) -> Option<Operand> {
        let number = match node.evaluate()? {
            EvaluationResult::SignedInteger(whole) => Number::Integer(i128::from(whole).into()),
            EvaluationResult::UnsignedInteger(whole) => Number::Integer(i128::from(whole).into()),
            EvaluationResult::Float(real) => Number::Real(real),
            _ => return None,
        };
        let ty = self.type_of(node);
        let value = if ty.scalar()?.is_opaque() { Value::DATA } else { Value::plain(number) };
        Some(Operand::constant(ty, value))
    }

    /// To C, an array whose length is a `const` variable has no constant size.
    fn variable_size(&mut self, node: Entity<'a>) -> Result<Operand> {
        let array = node.parts().pop().filter(|it| it.ty().is_some_and(|ty| ty.get_kind() == TypeKind::VariableArray));
        let array = array.filter(|_| node.get_kind() == EntityKind::UnaryExpr).ok_or_else(|| self.not_counted(node))?;
        let ty = self.capture(|this| this.place(array))?.1.ty;
        Ok(Operand::integer(Scalar::SIZE, self.size(&ty, node.start())?))
    }

    fn cast(&mut self, node: Entity<'a>, inner: Entity<'a>, wanted: Wanted) -> Result<Term> {
        let (ty, is_implied) = (self.type_of(node), node.get_kind() == EntityKind::UnexposedExpr);
        let is_class = node.ty().is_some_and(|ty| ty.get_kind() == TypeKind::Record);
        let is_const = node.ty().is_some_and(|ty| ty.is_const_qualified());
        // An expression's type never says that it is a reference, so the cast's own spelling must.
        let written = || self.source.between(node.start(), inner.start()).trim_end_matches(['(', ')', '>', ' ']);
        let is_alias = |child: &Entity| child.get_kind() == EntityKind::TypeRef && is_reference(child.get_type());
        let to_reference = !is_implied && (written().ends_with('&') || node.get_children().iter().any(is_alias));
        let term = self.term(inner, if is_const && ty.scalar().is_some() { Wanted::Value } else { wanted })?;
        let value = match term {
            // An `ap_int` is the same number as its base class, and a function the same as a pointer to it.
            _ if is_implied && is_class && ty.scalar().is_some() && term.is_number() => return Ok(term),
            Term::Object(Place { contents: Contents::Function(_), .. }) => return Ok(term),
            Term::Object(ref place) | Term::Stored(ref place, _)
                if place.ty.is(&ty) && (is_implied || to_reference) =>
            {
                return Ok(term);
            }
            Term::Object(place) if to_reference || (is_class && ty.record().is_some()) => {
                if !place.ty.is(&ty) {
                    self.escape(&place.contents);
                }
                let contents = if place.ty.is(&ty) { place.contents } else { Contents::Data };
                return Ok(Term::Object(Place { ty, contents, ..place }));
            }
            term => self.fetch(term, inner)?,
        };
        let ty = ty.decayed();
        if value.ty.is(&ty) {
            return Ok(Term::Value(value));
        }
        if value.ty.target().is_some() {
            self.escape(&value.contents);
        }
        Ok(Term::Value(value.converted(&ty)))
    }
}

impl Term {
    fn is_number(&self) -> bool {
        let (Term::Object(Place { ty, .. }) | Term::Value(Operand { ty, .. }) | Term::Stored(Place { ty, .. }, _)) =
            self;
        ty.scalar().is_some()
    }
}
