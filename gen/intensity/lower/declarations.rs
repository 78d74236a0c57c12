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
            return Err(self.foreign(declaration));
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
        let (key, ty, at) = (variable.get_canonical_entity(), self.variable_type(variable)?, variable.start());
        // A static member's value may be given in its class, and its definition elsewhere.
        let initializer = self.initializer(variable).or(self.initializer(key));
        let class = variable.ty().and_then(|ty| ty.get_declaration()).filter(|class| self.is_own(*class));
        let class = class.map(Syntax::name).unwrap_or_default();
        let is_proxy = class.ends_with("_ref");
        if let Some(target) = initializer.filter(|_| is_proxy || is_reference(variable.get_type())) {
            let mut place = self.place(target).map(|place| self.referent(place))?;
            // Between `const` numbers, `?:` gives a copy, which would miss later changes.
            if target.bare().get_kind() == EntityKind::ConditionalOperator {
                place.contents = Contents::Data;
            }
            self.objects.insert(key, place.clone());
            return Ok(place);
        }
        let is = |qualifier| is_qualified(variable.get_type(), qualifier);
        let is_fixed = (is("const") || is("__constant")) && !is("volatile") && initializer.is_some();
        let is_static = variable.get_storage_class() == Some(StorageClass::Static) || variable.get_tls_kind().is_some();
        // What lasts was made before the call, and an earlier call or another work-item may have changed it.
        let lasts = (is_global || is_static || is("__local")) && class != "task";
        let mut place = self.addressed(&ty);
        self.objects.insert(key, place.clone());
        let is_pointer = ty.target().is_some();
        let route = match &ty {
            _ if ty.holds_streams() => None,
            Type::Array(..) | Type::Record(_) if is_global => self.global_route(variable),
            _ => is("__global").then(Route::dram).filter(|_| !ty.holds_pointers()),
        };
        let known = Some(variable).filter(|_| is_fixed && lasts).and_then(|variable| self.constant(variable));
        if let Some(Expr::Constant(value)) = known.map(|constant| constant.expr) {
            place.contents = Contents::Constant(value);
        } else if is_global
            && !is_fixed
            && !(is_pointer && initializer.is_some())
            && route.is_none()
            && (is_pointer || ty.scalar().is_some())
        {
            self.receive(&variable.name(), &place, at)?;
        } else if lasts && !is_fixed && !ty.holds_pointers() {
            self.escape(&place.contents);
        } else {
            self.clear(&place.contents);
            let books = if lasts { Books::Nothing } else { Books::All };
            let constant = self.booking(books, |this| initializer.map(|it| this.initialize(&place, it)).transpose())?;
            match (&ty, initializer, constant.flatten()) {
                (Type::Scalar(_) | Type::Vector(..), _, Some(value))
                    if is_fixed && matches!(place.contents, Contents::Variable(_) | Contents::Data) =>
                {
                    place.contents = Contents::Constant(value)
                }
                (Type::Array(..), Some(list), _) if is_fixed => {
                    let table = self.table(&ty, list)?.map(|table| Contents::Table(Rc::from(table), Expr::integer(0)));
                    place.contents = table.unwrap_or(Contents::Data);
                }
                _ if lasts && !is_fixed && !is_pointer => self.escape(&place.contents),
                _ => {}
            }
        }
        if let Some(route) = route {
            place.address = self.port(&variable.name(), route, at)?;
        }
        self.objects.insert(key, place.clone());
        Ok(place)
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
