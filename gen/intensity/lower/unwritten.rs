//! The calls that a compiler makes unasked: of a member's or a base's constructor or assignment, or of a destructor.
//!
//! libclang does not show them, so they are looked for in the class. One that would cost something is refused.

use anyhow::Result;
use clang::{Entity, EntityKind, EntityVisitResult};

use super::Lowerer;
use crate::intensity::source::Syntax;

/// The declaration that shows a class's members: for an instance of a template, the template.
pub fn definition(class: Entity) -> Entity {
    let own = class.get_definition().unwrap_or(class);
    let template = own.get_template().filter(|_| !own.get_children().iter().any(Entity::is_declaration));
    template.map_or(own, definition)
}

pub fn is_copy(member: &Entity) -> bool {
    member.is_copy_constructor() || member.is_move_constructor()
}

pub fn is_assignment(member: &Entity) -> bool {
    member.name() == "operator="
}

pub fn is_destructor(member: &Entity) -> bool {
    member.get_kind() == EntityKind::Destructor
}

/// The class of an object, or of an array's elements, if C++ does more than C would to make or copy one.
pub fn lively_class(mut ty: clang::Type) -> Option<Entity> {
    while let Some(element) = ty.get_element_type() {
        ty = element;
    }
    ty.get_fields().filter(|_| !ty.is_pod()).and(ty.get_declaration())
}

impl<'a> Lowerer<'a> {
    pub(super) fn refuse_unseen(
        &self,
        ty: Option<clang::Type<'a>>,
        is_called: fn(&Entity<'a>) -> bool,
        node: Entity,
    ) -> Result<()> {
        ty.and_then(lively_class).map_or(Ok(()), |class| self.refuse_in(class, is_called, node, 0))
    }

    /// Refuses a class if it, a base or a member has such a function, and that would cost something.
    pub(super) fn refuse_in(
        &self,
        class: Entity<'a>,
        is_called: fn(&Entity<'a>) -> bool,
        node: Entity,
        depth: usize,
    ) -> Result<()> {
        let members = if class.is_in_system_header() { Vec::new() } else { definition(class).get_children() };
        let has_cost =
            |member: &&Entity| !member.is_defaulted() && member.get_definition().is_some_and(|it| self.has_cost(it));
        if let Some(unseen) = members.iter().filter(|member| is_called(member)).find(has_cost) {
            let (name, place) = (unseen.name(), self.source.lines.name(self.source.lines.at(unseen.start())));
            let cause = format!("'{name}' ({place}) runs here with no call written, which is not counted");
            return Err(self.error(
                node.start(),
                format_args!("{cause}; call it by name, or move its work to a function that you call"),
            ));
        }
        // A template may be its own base, with other arguments.
        let bases = members.iter().filter(|it| it.get_kind() == EntityKind::BaseSpecifier && depth < 8);
        let fields = class.ty().and_then(|ty| ty.get_fields()).unwrap_or_default().into_iter();
        let inner = bases.filter_map(Entity::get_reference).chain(fields.filter_map(|field| lively_class(field.ty()?)));
        inner.into_iter().try_for_each(|inner| self.refuse_in(inner, is_called, node, depth + 1))
    }

    /// Whether it does more than set members to constants and to each other.
    fn has_cost(&self, function: Entity<'a>) -> bool {
        use EntityKind::*;
        let is_free = |node: Entity<'a>| match (node.get_kind(), node.parts()) {
            (BinaryOperator, operands) => self.symbol(node, &operands).0 == "=",
            (UnaryOperator, operands) => operands.iter().all(|it| matches!(it.get_kind(), ThisExpr | IntegerLiteral)),
            (CallExpr, _) => node.get_reference().is_some_and(|it| it.get_kind() == Constructor && self.is_own(it)),
            (kind, _) => !matches!(kind, CompoundAssignOperator | ArraySubscriptExpr | ForRangeStmt),
        };
        function
            .visit_children(|node, _| if is_free(node) { EntityVisitResult::Recurse } else { EntityVisitResult::Break })
    }
}
