//! The calls that a compiler makes unasked: of a member's or a base's constructor or assignment, or of a destructor.
//!
//! libclang does not show them, so they are looked for in the class. One that would cost something is refused.

use anyhow::Result;
use clang::{Entity, EntityKind, EntityVisitResult};

use super::Lowerer;
use super::types::is_reference;
use crate::intensity::source::Syntax;

/// The declaration that shows a class's members: for an instance of a template, the template.
pub fn definition(class: Entity) -> Entity {
    let own = class.get_definition().unwrap_or(class);
    let template = own.get_template().filter(|_| !own.get_children().iter().any(Entity::is_declaration));
    template.map_or(own, definition)
}

/// Where a base is a template's parameter, any class among the instance's arguments may be it.
pub fn bases<'a>(class: Entity<'a>) -> Vec<Entity<'a>> {
    let named = definition(class).get_children().into_iter().filter(|it| it.get_kind() == EntityKind::BaseSpecifier);
    let arguments =
        || class.ty().and_then(|ty| ty.get_template_argument_types()).unwrap_or_default().into_iter().flatten();
    let of =
        |base: Entity<'a>| match base.get_reference().filter(|it| it.get_kind() != EntityKind::TemplateTypeParameter) {
            Some(known) => vec![known],
            None => arguments().filter_map(|ty| ty.get_canonical_type().get_declaration()).collect(),
        };
    named.flat_map(of).collect()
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
pub fn non_pod_class(mut ty: clang::Type) -> Option<Entity> {
    while let Some(element) = ty.get_element_type() {
        ty = element;
    }
    ty.get_fields().filter(|_| !ty.is_pod()).and(ty.get_declaration())
}

impl<'a> Lowerer<'a> {
    pub(super) fn refuse_unwritten(
        &self,
        ty: Option<clang::Type<'a>>,
        is_called: fn(&Entity<'a>) -> bool,
        node: Entity,
    ) -> Result<()> {
        ty.and_then(non_pod_class).map_or(Ok(()), |class| self.refuse_in(class, is_called, node, 0))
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
        let is_idle =
            |member: &Entity<'a>| member.is_defaulted() || member.get_definition().is_some_and(|it| self.is_idle(it));
        if let Some(unseen) = members.iter().find(|member| is_called(member) && !is_idle(member)) {
            let (name, place) = (unseen.name(), self.source.lines.name(self.source.lines.at(unseen.start())));
            let cause = format!("'{name}' ({place}) runs here with no call written, which is not counted");
            return Err(self.error(
                node.start(),
                format_args!("{cause}; call it by name, or move its work to a function that you call"),
            ));
        }
        // A template may be its own base, with other arguments.
        let bases = if depth < 4 && !members.is_empty() { bases(class) } else { Vec::new() };
        let fields = class.ty().and_then(|ty| ty.get_fields()).unwrap_or_default().into_iter();
        bases.into_iter().try_for_each(|base| self.refuse_in(base, is_called, node, depth + 1))?;
        fields
            .filter_map(|field| non_pod_class(field.ty()?))
            .try_for_each(|inner| self.refuse_in(inner, is_called, node, depth))
    }

    /// Whether it can be left out: an empty destructor, or a constructor that only sets its members, which are then data.
    fn is_idle(&self, function: Entity<'a>) -> bool {
        use EntityKind::*;
        let is_free = |node: Entity<'a>| match (node.get_kind(), node.parts(), node.get_reference()) {
            (BinaryOperator, operands, _) => self.symbol(node, &operands).0 == "=",
            (UnaryOperator, operands, _) => operands.iter().all(|it| it.get_kind() == IntegerLiteral),
            (CallExpr, _, callee) => callee.is_some_and(|it| it.get_kind() == Constructor && self.is_own(it)),
            (MemberRefExpr, owners, Some(member)) => owners.is_empty() && !is_reference(member.get_type()),
            (DeclRefExpr, _, Some(target)) => target.get_kind() != VarDecl || node.evaluate().is_some(),
            (kind, ..) => !matches!(kind, CompoundAssignOperator | ArraySubscriptExpr | ForRangeStmt),
        };
        let visit = |node, _| if is_free(node) { EntityVisitResult::Recurse } else { EntityVisitResult::Break };
        !is_copy(&function)
            && !is_assignment(&function)
            && self.source.check(function).is_ok()
            && !function.visit_children(visit)
    }
}
