//! Initializers: their operations count, and the values of scalars, structs and `const` tables are followed.

use anyhow::Result;
use lang_c::ast::{Designator, Expression, Initializer, InitializerListItem};
use lang_c::span::Node;

use super::Lowerer;
use super::access::{entries, field};
use super::literals::string_bytes;
use super::places::{Contents, Operand, Place, on_chip};
use super::types::Type;
use super::vectors::lanes;
use crate::intensity::ir::Expr;
use crate::intensity::value::{Scalar, Value};

const LARGEST_TABLE: u64 = 1 << 16;

impl Lowerer<'_> {
    /// Gives the value, if it is a constant.
    pub(super) fn initialize(&mut self, place: &Place, initializer: &Node<Initializer>) -> Result<Option<Value>> {
        let expression = match &initializer.node {
            Initializer::Expression(expression) => expression,
            Initializer::List(items) => return self.initialize_list(place, items).map(|()| None),
        };
        let value = self.value(expression)?;
        if value.ty.target().is_some() && place.ty.target().is_none() && place.ty.holds_pointers() {
            // Braces were left out around a part that holds pointers.
            self.copy(&Place { ty: value.ty.clone(), address: on_chip(), contents: Contents::Data }, &value);
        }
        let value = value.converted(&place.ty);
        self.copy(place, &value);
        Ok(match value.expr {
            Expr::Constant(constant) if value.is_constant => Some(constant),
            _ => None,
        })
    }

    pub(super) fn initialize_list(&mut self, place: &Place, items: &[Node<InitializerListItem>]) -> Result<()> {
        self.zero(place);
        let mut next = 0;
        for Node { node: item, .. } in items {
            let mut part = match &place.ty {
                Type::Array(element, _) => {
                    Some(Place { ty: (**element).clone(), address: on_chip(), contents: Contents::Data })
                }
                Type::Record(_) => {
                    if let Some(Node { node: Designator::Member(name), .. }) = item.designation.first() {
                        let mut fields = place.ty.record().into_iter().flat_map(|record| &record.fields);
                        next = fields.position(|field| field.name == name.node.name).unwrap_or(usize::MAX);
                    }
                    field(place, next)
                }
                Type::Vector(..) if items.len() as u32 == place.ty.lanes() => lanes(place).nth(next).map(|lane| lane.1),
                _ => Some(place.clone()),
            };
            let is_aggregate = |part: &Place| matches!(part.ty, Type::Array(..) | Type::Record(_));
            let is_braced = matches!(item.initializer.node, Initializer::List(_));
            if item.designation.len() > 1 || part.as_ref().is_none_or(|part| is_aggregate(part) && !is_braced) {
                // Which value goes where is no longer plain to see.
                self.escape(&place.contents);
                part = None;
            }
            let anywhere = || Place { ty: place.ty.clone(), address: on_chip(), contents: Contents::Data };
            self.initialize(&part.unwrap_or_else(anywhere), &item.initializer)?;
            next = next.saturating_add(1);
        }
        Ok(())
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

    /// The length that `[]` stands for, where the initializer shows it plainly.
    pub(super) fn initialized_length(element: &Type, initializer: &Node<Initializer>) -> Option<u64> {
        match &initializer.node {
            Initializer::List(items) => {
                let is_aggregate = matches!(element, Type::Array(..) | Type::Record(_));
                let is_plain = |item: &InitializerListItem| {
                    item.designation.is_empty()
                        && (!is_aggregate || matches!(item.initializer.node, Initializer::List(_)))
                };
                items.iter().all(|item| is_plain(&item.node)).then_some(items.len() as u64)
            }
            Initializer::Expression(expression) => match &expression.node {
                Expression::StringLiteral(parts) => string_bytes(&parts.node),
                _ => None,
            },
        }
    }

    /// Every integer of a fully braced initializer of constants, in order.
    pub(super) fn table(&mut self, ty: &Type, initializer: &Node<Initializer>) -> Result<Option<Vec<i128>>> {
        match (ty, &initializer.node) {
            (Type::Scalar(_), Initializer::Expression(entry)) => {
                Ok(self.capture(|this| this.value(entry))?.1.converted(ty).known_integer().map(|entry| vec![entry]))
            }
            (Type::Array(element, _), Initializer::List(items)) if entries(ty) <= LARGEST_TABLE => {
                let mut table = Vec::new();
                for Node { node: item, .. } in items {
                    match self.table(element, &item.initializer)? {
                        Some(row) if item.designation.is_empty() && (table.len() as u64) < entries(ty) => {
                            table.extend(row)
                        }
                        _ => return Ok(None),
                    }
                }
                table.resize(entries(ty) as usize, 0);
                Ok((!items.is_empty()).then_some(table))
            }
            _ => Ok(None),
        }
    }
}
