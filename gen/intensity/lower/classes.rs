//! Objects of classes: how they are made and copied.

use anyhow::Result;
use clang::{Entity, EntityKind};

use super::Lowerer;
use super::access::entries;
use super::calls::Call;
use super::expressions::Term;
use super::places::Place;
use super::types::{Type, is_reference};
use super::unwritten::{bases, definition, is_assignment, is_copy, is_destructor, non_pod_class};
use crate::intensity::source::{Syntax, words};

impl<'a> Lowerer<'a> {
    pub(super) fn own_object(&self, node: Entity) -> Result<Place> {
        self.frames.last().and_then(|frame| frame.object.clone()).ok_or_else(|| self.not_counted(node))
    }

    pub(super) fn construct(&mut self, call: Call<'a>) -> Result<Term> {
        let (ty, node, callee) = (self.type_of(call.node), call.node, call.callee);
        if ty.scalar().is_some() {
            return self.make_number(call, &ty).map(Term::Value);
        }
        self.refuse_unwritten(node.ty(), is_destructor, node)?;
        if let (true, [original]) = (callee.is_defaulted(), &call.arguments[..]) {
            self.refuse_unwritten(node.ty(), is_copy, node)?;
            return self.value(*original).map(Term::Value);
        }
        // `using Base::Base` makes a constructor whose call of the base's is not shown.
        if !callee.is_defaulted() && !self.source.between(callee.start(), callee.end()).contains('(') {
            return Err(self.error(node.start(), "an inherited constructor is not counted; write it out"));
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
        let (Some(object), [source]) = (call.object, &call.arguments[..]) else {
            return Err(self.not_counted(call.node));
        };
        self.refuse_unwritten(call.node.ty(), is_assignment, call.node)?;
        let (place, value) = (self.object(object), self.value(*source)?);
        self.assign(place, value, call.node.start())
    }

    fn each_element(
        &mut self,
        place: &Place,
        node: Entity,
        make: impl FnOnce(&mut Self, Place) -> Result<()>,
    ) -> Result<()> {
        let (mut ty, count) = (&place.ty, entries(&place.ty));
        while let Type::Array(element, _) = ty {
            ty = element;
        }
        if ty.is(&place.ty) {
            return make(self, place.clone());
        }
        let element = Place::unfollowed(ty.clone());
        self.times(count, node.start(), |this, _, _| make(this, element))
    }

    /// Makes an object for which no constructor is written.
    fn make_by_default(&mut self, place: &Place, ty: Option<clang::Type<'a>>, node: Entity<'a>) -> Result<()> {
        let Some(class) = ty.and_then(non_pod_class).filter(|class| !self.is_own(*class)) else { return Ok(()) };
        let is_written = |member: &Entity| member.is_default_constructor() && !member.is_defaulted();
        match definition(class).get_children().into_iter().find(is_written) {
            Some(callee) if definition(class) == class && callee.get_arguments().is_some_and(|it| it.is_empty()) => {
                self.each_element(place, node, |this, object| {
                    this.invoke(Call { node, callee, object: Some(Term::Object(object)), arguments: Vec::new() })
                        .map(drop)
                })
            }
            Some(_) => self.refuse_unwritten(ty, Entity::is_default_constructor, node),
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
        let written_bases = written.iter().filter(|(target, _)| target.get_kind() != EntityKind::FieldDecl);
        if written_bases.clone().count() < bases(class).len() {
            bases(class)
                .into_iter()
                .try_for_each(|base| self.refuse_in(base, Entity::is_default_constructor, node, 0))?;
        }
        for (_, initializer) in written_bases {
            // A constructor that hands the work to another of its class makes the whole object.
            let made = self.value(initializer.ok_or_else(|| self.not_counted(node))?)?;
            if made.ty.is(&object.ty) {
                self.copy(object, &made);
                return Ok(());
            }
            self.copy(&Place::unfollowed(made.ty.clone()), &made);
        }
        for member in class.ty().and_then(|ty| ty.get_fields()).unwrap_or_default() {
            let (part, given) = (self.field_of(object, member), written.iter().find(|(target, _)| *target == member));
            // A member's own initializer speaks of this object, even where no constructor's body is being followed.
            let own = given.map_or(Some(object.clone()), |_| self.own_object(node).ok());
            let outer = self.frames.last_mut().and_then(|frame| std::mem::replace(&mut frame.object, own));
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
            self.frames.last_mut().into_iter().for_each(|frame| frame.object = outer.clone());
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

    /// A lambda's body names the variables around it, so those that it captures must be references.
    pub(super) fn lambda(&mut self, node: Entity<'a>) -> Result<Place> {
        let captures = self.source.between(node.start() + 1, node.end()).split(']').next().unwrap_or_default();
        let is_by_reference =
            |capture: &str| capture.trim().starts_with('&') || words(capture).all(|word| word == "this");
        if captures.contains(['=', '*']) || !captures.split(',').all(is_by_reference) {
            return Err(self.error(node.start(), "a lambda that captures copies is not counted; capture with [&]"));
        }
        if let (Some(class), Ok(object)) = (node.ty().and_then(|ty| ty.get_declaration()), self.own_object(node)) {
            self.objects.insert(class, object);
        }
        Ok(Place::unfollowed(self.type_of(node)))
    }
}
