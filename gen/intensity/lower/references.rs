//! C++'s references: a second name for an object, whose bytes move where it is used.

use anyhow::Result;
use lang_c::ast::{Expression, Initializer};
use lang_c::span::{Node, Span};

use super::places::{Contents, Place};
use super::specifiers::Named;
use super::types::Type;
use super::{Binding, Lowerer};
use crate::intensity::ir::{Expr, Stmt};

impl Lowerer<'_> {
    /// The object that an expression names now, whatever becomes of the pointers and subscripts in it.
    pub(super) fn referent(&mut self, expression: &Node<Expression>) -> Result<Place> {
        let mut place = self.place(expression)?;
        if !matches!(place.address, Expr::Constant(_)) {
            let kept = self.variable(true);
            self.emit(Stmt::Set(kept, place.address));
            place.address = Expr::Variable(kept);
        }
        if let Contents::Table(_, index) = &mut place.contents {
            let kept = self.variable(false);
            self.emit(Stmt::Set(kept, std::mem::replace(index, Expr::Variable(kept))));
        }
        Ok(place)
    }

    /// A reference to another type is to a converted copy.
    pub(super) fn refer(&mut self, referent: Place, ty: &Type, at: Span) -> Result<Place> {
        if referent.ty.is(ty) {
            return Ok(referent);
        }
        let (value, copy) = (self.load(&referent, at)?, self.addressed(ty));
        self.copy(&copy, &value.converted(ty));
        Ok(copy)
    }

    pub(super) fn define_reference(
        &mut self,
        named: Named,
        target: Option<&Node<Initializer>>,
        at: Span,
    ) -> Result<()> {
        let Some(Node { node: Initializer::Expression(target), .. }) = target else {
            return Err(self.error(at, "write this reference as `type &name = object`"));
        };
        let referent = self.referent(target)?;
        let place = self.refer(referent, &named.ty, at)?;
        self.bind(&named.name, Binding::Object(place));
        Ok(())
    }
}
