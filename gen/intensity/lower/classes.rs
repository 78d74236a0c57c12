//! Objects of classes: how they are made and copied.
//!
//! libclang does not show the calls that a compiler makes unasked: of a member's or a base's constructor or assignment,
//! or of a destructor. Those are looked for in the class. One that would cost something, and cannot be followed, is refused.

use anyhow::Result;
use clang::{Entity, EntityKind, EntityVisitResult};

use super::Lowerer;
use super::calls::Call;
use super::expressions::Term;
use super::places::{Contents, Operand, Place, on_chip};
use super::types::{Type, is_reference};
use crate::intensity::ir::Expr;
use crate::intensity::source::{Syntax, words};

/// The declaration that shows a class's members: for an instance of a template, the template.
pub fn definition(class: Entity) -> Entity {
    let own = class.get_definition().unwrap_or(class);
    let template = own.get_template().filter(|_| !own.get_children().iter().any(Entity::is_declaration));
    template.map_or(own, definition)
}

fn is_copy(member: &Entity) -> bool {
    member.is_copy_constructor() || member.is_move_constructor() || member.name() == "operator="
}

fn is_destructor(member: &Entity) -> bool {
    member.get_kind() == EntityKind::Destructor
}

/// The class of an object, or of an array's elements, if C++ does more than C would to make or copy one.
fn lively_class(mut ty: clang::Type) -> Option<Entity> {
    while let Some(element) = ty.get_element_type() {
        ty = element;
    }
    ty.get_fields().filter(|_| !ty.is_pod()).and(ty.get_declaration())
}

impl<'a> Lowerer<'a> {
    pub(super) fn own_object(&self, node: Entity) -> Result<Place> {
        self.frames.last().and_then(|frame| frame.object.clone()).ok_or_else(|| self.foreign(node))
    }

    pub(super) fn construct(&mut self, call: Call<'a>) -> Result<Term> {
        let (ty, node, callee) = (self.type_of(call.node), call.node, call.callee);
        if ty.scalar().is_some() {
            return self.make_number(call, &ty).map(Term::Value);
        }
        self.refuse_unseen(node.ty(), is_destructor, node)?;
        if let (true, [original]) = (callee.is_defaulted(), &call.arguments[..]) {
            self.refuse_unseen(node.ty(), is_copy, node)?;
            return self.value(*original).map(Term::Value);
        }
        let place = self.addressed(&ty);
        self.clear(&place.contents);
        if callee.is_defaulted() {
            self.make_by_default(&place, node.ty(), node)?;
        } else if callee.get_definition().is_some() || !self.is_own(callee) {
            self.each_element(&place, node, |this, object| {
                this.invoke(Call { object: Some(Term::Object(object)), ..call }).map(drop)
            })?;
        }
        Ok(Term::Object(place))
    }

    /// The assignment that the compiler writes.
    pub(super) fn assign_whole(&mut self, call: Call<'a>) -> Result<Term> {
        let (Some(object), [source]) = (call.object, &call.arguments[..]) else { return Err(self.foreign(call.node)) };
        self.refuse_unseen(call.node.ty(), is_copy, call.node)?;
        let (place, value) = (self.object(object), self.value(*source)?);
        self.assign(place, value, call.node.start())
    }

    fn each_element(
        &mut self,
        place: &Place,
        node: Entity,
        make: impl FnOnce(&mut Self, Place) -> Result<()>,
    ) -> Result<()> {
        let (mut ty, count) = (&place.ty, super::access::entries(&place.ty));
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        if ty.is(&place.ty) {
            return make(self, place.clone());
        }
        let element = Place { ty: ty.clone(), address: on_chip(), contents: Contents::Data };
        self.times(count, node.start(), |this, _, _| make(this, element))
    }

    /// Makes an object for which no constructor is written.
    fn make_by_default(&mut self, place: &Place, ty: Option<clang::Type<'a>>, node: Entity<'a>) -> Result<()> {
        let Some(class) = ty.and_then(lively_class).filter(|class| !self.is_own(*class)) else { return Ok(()) };
        let is_written = |member: &Entity| member.is_default_constructor() && !member.is_defaulted();
        match definition(class).get_children().into_iter().find(is_written) {
            Some(callee) if definition(class) == class && callee.get_arguments().is_some_and(|it| it.is_empty()) => {
                self.each_element(place, node, |this, object| {
                    this.invoke(Call { node, callee, object: Some(Term::Object(object)), arguments: Vec::new() })
                        .map(drop)
                })
            }
            Some(_) => self.refuse_unseen(ty, Entity::is_default_constructor, node),
            None => self.each_element(place, node, |this, object| this.fill_in(&object, class, &[], node)),
        }
    }

    /// Makes the members and the bases of an object, of which these have an initializer.
    pub(super) fn fill_in(
        &mut self,
        object: &Place,
        class: Entity<'a>,
        written: &[(Entity<'a>, Option<Entity<'a>>)],
        node: Entity<'a>,
    ) -> Result<()> {
        let is_base = |child: &Entity| child.get_kind() == EntityKind::BaseSpecifier;
        let bases = definition(class).get_children().into_iter().filter(is_base);
        let written_bases = written.iter().filter(|(target, _)| target.get_kind() != EntityKind::FieldDecl);
        if written_bases.clone().count() < bases.clone().count() {
            bases
                .filter_map(|base| base.get_reference())
                .try_for_each(|base| self.refuse_in(base, Entity::is_default_constructor, node, 0))?;
        }
        for (_, initializer) in written_bases {
            // A constructor that hands the work to another of its class makes the whole object.
            let made = self.value(initializer.ok_or_else(|| self.foreign(node))?)?;
            if made.ty.is(&object.ty) {
                self.copy(object, &made);
                return Ok(());
            }
            self.copy(&Place { ty: made.ty.clone(), address: on_chip(), contents: Contents::Data }, &made);
        }
        for member in class.ty().and_then(|ty| ty.get_fields()).unwrap_or_default() {
            let (part, given) = (self.field_of(object, member), written.iter().find(|(target, _)| *target == member));
            match given.map_or_else(|| self.initializer(member).map(Some), |given| Some(given.1)) {
                Some(Some(target)) if is_reference(member.get_type()) => {
                    let target = self.place(target)?;
                    self.escape(&target.contents);
                    self.copy(&part, &target.address_of());
                }
                Some(Some(initializer)) => self.initialize(&part, initializer).map(drop)?,
                Some(None) => {}
                None => self.make_by_default(&part, member.ty(), node)?,
            }
        }
        Ok(())
    }

    /// What a constructor does before its body.
    pub(super) fn initialize_members(&mut self, function: Entity<'a>) -> Result<()> {
        let Some(class) = function.get_semantic_parent().filter(|_| function.get_kind() == EntityKind::Constructor)
        else {
            return Ok(());
        };
        let (children, mut written) = (function.get_children(), Vec::new());
        let after_parameters = function.get_arguments().and_then(|all| all.last().map(|last| last.end())).unwrap_or(0);
        for pair in children.windows(2).filter(|pair| pair[1].is_expression() && pair[1].start() >= after_parameters) {
            match pair[0].get_reference().filter(|_| pair[0].get_kind() == EntityKind::MemberRef) {
                Some(member) => written.push((member, Some(pair[1]))),
                None if self.type_of(pair[1]).record().is_some() => written.push((class, Some(pair[1]))),
                None => {}
            }
        }
        self.fill_in(&self.own_object(function)?, class, &written, function)
    }

    pub(super) fn refuse_unseen(
        &self,
        ty: Option<clang::Type<'a>>,
        is_called: fn(&Entity<'a>) -> bool,
        node: Entity,
    ) -> Result<()> {
        ty.and_then(lively_class).map_or(Ok(()), |class| self.refuse_in(class, is_called, node, 0))
    }

    /// Refuses a class if it, a base or a member has such a function, and that would cost something.
    fn refuse_in(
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

    fn has_cost(&self, function: Entity<'a>) -> bool {
        use EntityKind::*;
        function.visit_children(|node, _| match node.get_kind() {
            BinaryOperator if self.symbol(node, &node.parts()).0 == "=" => EntityVisitResult::Recurse,
            UnaryOperator
                if matches!(self.symbol(node, &node.parts()).0, "*" | "-")
                    && node.parts().iter().all(|it| matches!(it.get_kind(), ThisExpr | IntegerLiteral)) =>
            {
                EntityVisitResult::Continue
            }
            CallExpr
                if node
                    .get_reference()
                    .is_some_and(|callee| callee.get_kind() == Constructor && self.is_own(callee)) =>
            {
                EntityVisitResult::Recurse
            }
            BinaryOperator | CompoundAssignOperator | UnaryOperator | ArraySubscriptExpr | CallExpr | ForRangeStmt => {
                EntityVisitResult::Break
            }
            _ => EntityVisitResult::Recurse,
        })
    }

    /// A lambda's body names the variables around it, so those that it captures must be references.
    pub(super) fn lambda(&mut self, node: Entity<'a>) -> Result<Place> {
        let captures = self.source.between(node.start() + 1, node.end()).split(']').next().unwrap_or_default();
        let is_reference = |capture: &str| capture.trim().starts_with('&') || words(capture).all(|word| word == "this");
        if captures.contains(['=', '*']) || !captures.split(',').all(is_reference) {
            return Err(self.error(node.start(), "a lambda that captures copies is not counted; capture with [&]"));
        }
        if let (Some(class), Ok(object)) = (node.ty().and_then(|ty| ty.get_declaration()), self.own_object(node)) {
            self.objects.insert(class, object);
        }
        Ok(Place { ty: self.type_of(node), address: on_chip(), contents: Contents::Data })
    }

    pub(super) fn assign(&mut self, place: Place, value: Operand, at: usize) -> Result<Term> {
        if let Contents::Joined(parts) = &place.contents {
            parts.iter().try_for_each(|part| {
                self.assign(part.clone(), Operand::new(part.ty.clone(), Expr::DATA), at).map(drop)
            })?;
        } else if let Contents::Bits(..) = place.contents {
            // The rest of the word must be fetched, to be written back.
            self.load(&place, at)?;
        }
        self.store(&place, value, at).map(|value| Term::Stored(place, value))
    }
}
