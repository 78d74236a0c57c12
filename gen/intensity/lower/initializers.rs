//! Initializers: their operations count, and the values of scalars, structs and `const` tables are followed.

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::Lowerer;
use super::access::{entries, field};
use super::expressions::Term;
use super::places::{Contents, Operand, Place, lanes};
use super::types::{Type, is_reference};
use super::unwritten::is_destructor;
use crate::intensity::ir::Expr;
use crate::intensity::source::Syntax;
use crate::intensity::value::{Scalar, Value};

const LARGEST_TABLE: u64 = 1 << 16;

pub fn is_list(node: Entity) -> bool {
    node.bare().get_kind() == EntityKind::InitListExpr
}

impl<'a> Lowerer<'a> {
    /// Gives the value, if it is a constant.
    pub(super) fn initialize(&mut self, place: &Place, initializer: Entity<'a>) -> Result<Option<Value>> {
        if is_list(initializer) && !matches!(place.ty, Type::Scalar(_) | Type::Pointer(_)) {
            return Ok(self.initialize_list(place, initializer.bare())?.then_some(Value::DATA));
        }
        let value = self.value(initializer)?;
        if value.ty.target().is_some() && place.ty.target().is_none() && place.ty.holds_pointers() {
            // Braces were left out around a part that holds pointers.
            self.copy(&Place::unfollowed(value.ty.clone()), &value);
        }
        let value = value.converted(&place.ty);
        self.copy(place, &value);
        Ok(match value.expr {
            Expr::Constant(constant) if value.is_constant => Some(constant),
            _ => None,
        })
    }

    /// `{1, 2}` as an expression, or OpenCL's `(int2)(x, y)`.
    pub(super) fn list_value(&mut self, list: Entity<'a>) -> Result<Term> {
        let ty = self.type_of(list);
        if matches!(ty, Type::Scalar(_) | Type::Pointer(_)) {
            let only = list.parts().pop().map(|only| self.value(only)).transpose()?;
            return Ok(Term::Value(only.unwrap_or(Operand::integer(Scalar::INT, 0)).converted(&ty)));
        }
        let place = self.local(&ty);
        let is_constant = self.initialize_list(&place, list)?;
        Ok(if ty.lanes() > 1 { Term::Value(Operand { is_constant, ..place.peek() }) } else { Term::Object(place) })
    }

    /// Gives whether every item is a constant.
    fn initialize_list(&mut self, place: &Place, list: Entity<'a>) -> Result<bool> {
        let (items, members) = (list.parts(), list.ty().and_then(|ty| ty.get_fields()).unwrap_or_default());
        let is_plain = list.ty().is_some_and(|ty| ty.is_pod());
        self.refuse_unwritten(list.ty(), is_destructor, list)?;
        if is_plain {
            self.zero(place)
        } else {
            self.clear(&place.contents)
        }
        let (mut next, mut is_constant, mut written) = (0, true, Vec::new());
        for &item in &items {
            let is_designated =
                item.get_kind() == EntityKind::UnexposedExpr && matches!(self.type_of(item), Type::Void);
            let mut designators = if is_designated { item.get_children() } else { Vec::new() };
            let item = designators.pop().unwrap_or(item);
            if let Some(named) = designators.first() {
                next = members.iter().position(|member| member.name() == named.name()).unwrap_or(usize::MAX);
            }
            let mut part = match &place.ty {
                Type::Array(element, _) => Some(Place::unfollowed((**element).clone())),
                Type::Vector(..) if items.len() as u32 == place.ty.lanes() => lanes(place).nth(next).map(|lane| lane.1),
                _ => field(place, next),
            };
            let given = self.type_of(item);
            let lacks_braces =
                |part: &Place| matches!(part.ty, Type::Array(..) | Type::Record(_)) && !part.ty.is(&given);
            if designators.len() > 1 || part.as_ref().is_none_or(lacks_braces) {
                if !is_plain {
                    self.refuse_unwritten(list.ty(), |member| member.get_kind() == EntityKind::Constructor, item)?;
                }
                // Which value goes where is no longer plain to see.
                self.escape(&place.contents);
                part = None;
            }
            // A member that is a reference is bound by `fill_in`, below.
            let member =
                members.get(next).map(|&member| (member, Some(item).filter(|_| is_reference(member.get_type()))));
            if member.is_none_or(|(_, target)| target.is_none()) {
                let ty = if is_list(item) { given } else { place.ty.clone() };
                let anywhere = Place::unfollowed(ty);
                is_constant &= self.initialize(&part.unwrap_or(anywhere), item)?.is_some();
            }
            written.extend(member);
            next = next.saturating_add(1);
        }
        match list.ty().filter(|_| !is_plain).map(|ty| (ty, ty.get_declaration())) {
            Some((_, Some(class))) if place.ty.record().is_some() => self.fill_in(place, class, &written, list)?,
            Some((ty, _)) if ty.get_size() != Some(items.len()) => {
                self.refuse_unwritten(Some(ty), Entity::is_default_constructor, list)?
            }
            _ => {}
        }
        Ok(is_constant)
    }

    fn zero(&mut self, place: &Place) {
        match &place.contents {
            Contents::Variable(_) => self.copy(place, &Operand::integer(Scalar::INT, 0).converted(&place.ty)),
            Contents::Fields(_) if place.ty.lanes() > 1 => self.clear(&place.contents),
            Contents::Fields(fields) => {
                (0..fields.len()).filter_map(|index| field(place, index)).for_each(|part| self.zero(&part))
            }
            _ => {}
        }
    }

    /// Every integer of a fully braced initializer of constants, in order.
    pub(super) fn table(&mut self, ty: &Type, initializer: Entity<'a>) -> Result<Option<Vec<i128>>> {
        match ty {
            _ if matches!(self.type_of(initializer), Type::Void) => Ok(None),
            Type::Scalar(_) => {
                let entry = self.capture(|this| this.value(initializer))?.1.converted(ty);
                Ok(entry.known_integer().map(|entry| vec![entry]))
            }
            Type::Array(element, _) if is_list(initializer) && entries(ty) <= LARGEST_TABLE => {
                let mut table = Vec::new();
                for item in initializer.bare().parts() {
                    let Some(row) = self.table(element, item)? else { return Ok(None) };
                    table.extend(row);
                }
                let is_empty = table.is_empty();
                table.resize(entries(ty) as usize, 0);
                Ok((!is_empty).then_some(table))
            }
            _ => Ok(None),
        }
    }
}
