//! Declarations: locals, constants, and globals.

use std::rc::Rc;

use anyhow::Result;
use clang::{Entity, EntityKind, StorageClass, TypeKind};

use super::initializers::is_list;
use super::places::{Contents, Place};
use super::types::{Type, is_qualified, is_reference};
use super::{Books, Lowerer};
use crate::intensity::interface::Route;
use crate::intensity::ir::Expr;
use crate::intensity::source::{Syntax, offset};
use crate::intensity::value::Value;

impl<'a> Lowerer<'a> {
    /// Of a variable, a member or a parameter. The other expressions in a declaration are part of its type.
    pub(super) fn initializer(&self, declaration: Entity<'a>) -> Option<Entity<'a>> {
        let name = declaration.get_location().map_or(0, offset);
        let is_length =
            |last: &Entity| self.source.after(*last).starts_with(']') || self.source.before(*last).ends_with(':');
        declaration.parts().pop().filter(|last| last.start() >= name && !is_length(last))
    }

    pub(super) fn declaration(&mut self, declaration: Entity<'a>) -> Result<()> {
        if declaration.get_kind() == EntityKind::UnexposedDecl {
            return Err(self.not_counted(declaration));
        }
        let is_variable = declaration.get_kind() == EntityKind::VarDecl;
        if is_variable && declaration.get_storage_class() != Some(StorageClass::Extern) {
            self.descend(declaration, |this| this.define(declaration, false))?;
        }
        Ok(())
    }

    /// A global is defined when the kernel first reaches it.
    pub(super) fn global(&mut self, declaration: Entity<'a>) -> Result<Place> {
        let (definition, first) = (declaration.get_definition().unwrap_or(declaration), self.program.variables.len());
        self.source.check(definition)?;
        let (statements, place) = self.capture(|this| this.define(definition, true))?;
        self.prologue.extend(statements);
        self.program.variables[first..].iter_mut().for_each(|variable| variable.is_global = true);
        Ok(place)
    }

    fn define(&mut self, variable: Entity<'a>, is_global: bool) -> Result<Place> {
        let (key, ty) = (variable.get_canonical_entity(), self.variable_type(variable)?);
        // A static member's value may be given in its class, and its definition elsewhere.
        let initializer = self.initializer(variable).or(self.initializer(key));
        // `ap_range_ref` and its kin stand for some bits of another number.
        let is_alias = self.hls_class(variable).ends_with("_ref") || is_reference(variable.get_type());
        let place = match initializer {
            Some(target) if is_alias => self.bind(target)?,
            _ => self.make_object(variable, &ty, initializer, is_global)?,
        };
        self.objects.insert(key, place.clone());
        Ok(place)
    }

    /// The name of a variable's class if one of our headers declares that, and otherwise empty.
    fn hls_class(&self, variable: Entity<'a>) -> String {
        let class = variable.ty().and_then(|ty| ty.get_declaration());
        class.filter(|class| self.is_own(*class)).map(Syntax::name).unwrap_or_default()
    }

    /// The object that a new reference names.
    fn bind(&mut self, target: Entity<'a>) -> Result<Place> {
        let mut place = self.place(target).map(|place| self.referent(place))?;
        // Between `const` numbers, `?:` gives a copy, which would miss later changes.
        if target.bare().get_kind() == EntityKind::ConditionalOperator {
            place.contents = Contents::Data;
        }
        Ok(place)
    }

    fn make_object(
        &mut self,
        variable: Entity<'a>,
        ty: &Type,
        initializer: Option<Entity<'a>>,
        is_global: bool,
    ) -> Result<Place> {
        let is = |qualifier| is_qualified(variable.get_type(), qualifier);
        let is_fixed = (is("const") || is("__constant")) && !is("volatile") && initializer.is_some();
        let is_static = variable.get_storage_class() == Some(StorageClass::Static) || variable.get_tls_kind().is_some();
        // What lasts was made before the call, and an earlier call or another work-item may have changed it.
        let lasts = (is_global || is_static || is("__local")) && self.hls_class(variable) != "task";
        let route = match ty {
            _ if ty.holds_streams() => None,
            Type::Array(..) | Type::Record(_) if is_global => self.global_route(variable),
            _ => is("__global").then(Route::dram).filter(|_| !ty.holds_pointers()),
        };
        let host_may_set = if ty.target().is_some() { initializer.is_none() } else { ty.scalar().is_some() };

        let (mut place, at) = (self.addressed(ty), variable.start());
        // Its own initializer may name it.
        self.objects.insert(variable.get_canonical_entity(), place.clone());
        let known = if is_fixed && lasts { self.constant(variable) } else { None };
        if let Some(Expr::Constant(value)) = known.map(|constant| constant.expr) {
            place.contents = Contents::Constant(value);
        } else if is_global && !is_fixed && route.is_none() && host_may_set {
            self.receive(&variable.name(), &place, at)?;
        } else if lasts && !is_fixed && !ty.holds_pointers() {
            self.escape(&place.contents);
        } else {
            self.clear(&place.contents);
            let books = if lasts { Books::Nothing } else { Books::All };
            let constant = self.booking(books, |this| initializer.map(|it| this.initialize(&place, it)).transpose())?;
            match initializer {
                Some(initializer) if is_fixed => {
                    place.contents = self.fixed_contents(&place, initializer, constant.flatten())?
                }
                _ if lasts && ty.target().is_none() => self.escape(&place.contents),
                _ => {}
            }
        }
        if let Some(route) = route {
            place.address = self.port(&variable.name(), route, at)?;
        }
        Ok(place)
    }

    /// What is known of a `const` object from now on. `value` is its initializer's, if that is a constant.
    fn fixed_contents(&mut self, place: &Place, initializer: Entity<'a>, value: Option<Value>) -> Result<Contents> {
        Ok(match (&place.ty, &place.contents, value) {
            (Type::Scalar(_) | Type::Vector(..), Contents::Variable(_) | Contents::Data, Some(value)) => {
                Contents::Constant(value)
            }
            (Type::Array(..), ..) => self
                .table(&place.ty, initializer)?
                .map_or(Contents::Data, |table| Contents::Table(Rc::from(table), Expr::integer(0))),
            (_, contents, _) => contents.clone(),
        })
    }

    /// To an HLS tool a table is a ROM. Where pragmas name the ports, any other global is the chip's own too.
    fn global_route(&self, variable: Entity<'a>) -> Option<Route> {
        // `= {0}` makes a buffer.
        let is_filled = |list: Entity| {
            is_list(list) && (list.bare().parts().len() > 1 || is_qualified(variable.get_type(), "const"))
        };
        let is_table = self.initializer(variable).is_some_and(is_filled) && self.source.is_for_hls();
        let in_class =
            variable.get_semantic_parent().and_then(Syntax::ty).is_some_and(|ty| ty.get_kind() == TypeKind::Record);
        let usual = (!self.interface.is_declared && !is_table && !in_class && !variable.is_in_system_header())
            .then(Route::dram);
        self.interface.route(&variable.name()).or(usual)
    }

    /// With the lengths that C takes for variable, though they are `const`.
    fn variable_type(&mut self, variable: Entity<'a>) -> Result<Type> {
        fn with_lengths(ty: Type, lengths: &[Option<u64>]) -> Type {
            let (Type::Array(element, own), [length, rest @ ..]) = (&ty, lengths) else { return ty };
            Type::Array(with_lengths((**element).clone(), rest).into(), own.or(*length))
        }
        let (ty, mut parts) = (self.type_of(variable), variable.parts());
        parts.retain(|part| ty.bytes().is_none() && self.source.before(*part).ends_with('['));
        parts.sort_by_key(|part| part.start());
        let length =
            |part| Ok(self.capture(|this| this.value(part))?.1.known_integer().and_then(|it| it.try_into().ok()));
        let lengths: Vec<Option<u64>> = parts.into_iter().map(length).collect::<Result<_>>()?;
        let has_all = variable.ty().is_some_and(|ty| ty.get_kind() == TypeKind::VariableArray);
        Ok(if has_all { with_lengths(ty, &lengths) } else { ty })
    }
}
