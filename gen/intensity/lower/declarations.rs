//! Declarations: locals, constants, globals, and what the kernel is handed.

use std::rc::Rc;

use anyhow::Result;
use clang::{Entity, EntityKind, StorageClass, TypeKind};

use super::access::field;
use super::places::{Contents, Operand, Place, lanes};
use super::types::{Type, is_reference};
use super::{Books, Lowerer};
use crate::intensity::interface::Route;
use crate::intensity::ir::Expr;
use crate::intensity::source::{Syntax, words};
use crate::intensity::value::{Cause, Number, Scalar, Value};

/// Whether an object of this type, or its elements, have this qualifier.
fn is_qualified(ty: Option<clang::Type>, qualifier: &str) -> bool {
    let name = ty.map(|ty| ty.get_canonical_type().get_display_name()).unwrap_or_default();
    // Those before a pointer's star are of what it points to, and those after a `<` of a template's arguments.
    let own = name.rsplit_once('*').filter(|(_, rest)| !rest.contains('>')).map_or(&*name, |(_, rest)| rest);
    words(own.split('<').next().unwrap_or(own)).any(|word| word == qualifier)
}

impl<'a> Lowerer<'a> {
    /// Of a variable, a member or a parameter. The other expressions in a declaration are part of its type.
    pub(super) fn initializer(&self, declaration: Entity<'a>) -> Option<Entity<'a>> {
        let name = declaration.get_location().map_or(0, |at| at.get_file_location().offset as usize);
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
            let place = self.place(target).map(|place| self.referent(place))?;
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

    /// Where pragmas name the kernel's ports, a global is the chip's own memory unless it is one of them.
    fn global_route(&self, variable: Entity) -> Option<Route> {
        let in_class =
            variable.get_semantic_parent().and_then(Syntax::ty).is_some_and(|ty| ty.get_kind() == TypeKind::Record);
        let usual = (!self.interface.is_declared && !in_class && !variable.is_in_system_header()).then(Route::dram);
        self.interface.route(&variable.name()).or(usual)
    }

    /// With the lengths that C takes for variable, though they are `const`.
    fn variable_type(&mut self, variable: Entity<'a>) -> Result<Type> {
        let ty = self.type_of(variable);
        let Type::Array(element, None) = &ty else { return Ok(ty) };
        let is_first =
            |part: &Entity| !self.source.between(variable.start(), part.start()).trim_end_matches('[').contains('[');
        let length =
            variable.parts().into_iter().find(is_first).filter(|part| self.source.before(*part).ends_with('['));
        let length = length.map(|length| self.capture(|this| this.value(length))).transpose()?;
        Ok(Type::Array(element.clone(), length.and_then(|(_, length)| length.known_integer()?.try_into().ok())))
    }

    /// What the host hands the kernel.
    pub(super) fn kernel_argument(&mut self, parameter: Entity<'a>) -> Result<Place> {
        let (name, ty, at) = (parameter.name(), self.type_of(parameter), parameter.start());
        let written = parameter.ty().map(|ty| ty.get_display_name()).unwrap_or_default();
        if let Some(word) =
            words(&written).find(|word| *word == "pipe" || (word.starts_with("image") && word.ends_with("d_t")))
        {
            return Err(self.error(at, format_args!("'{word}' is not counted; use a buffer in its place")));
        }
        let by_reference = is_reference(parameter.get_type());
        let is_scalar = matches!(ty, Type::Scalar(_) | Type::Pointer(_));
        let is_off_chip =
            self.interface.route(&name).map_or(!is_scalar, |route| route != Route::OnChip && ty.target().is_none());
        if (by_reference && is_off_chip) || (ty.holds_streams() && ty.record().is_some()) {
            return Ok(Place { address: self.port(&name, self.route(&name, &ty), at)?, ty, contents: Contents::Data });
        }
        let place = self.addressed(&if by_reference { ty } else { ty.decayed() });
        if is_qualified(parameter.ty().and_then(|ty| ty.get_pointee_type().or(ty.get_element_type())), "__local") {
            let buffer = self.port(&name, Route::OnChip, at)?;
            self.copy(&place, &Operand::new(place.ty.clone(), buffer));
        } else {
            self.receive(&name, &place, at)?;
        }
        Ok(place)
    }

    fn route(&self, name: &str, target: &Type) -> Route {
        if target.holds_streams() { Route::Stream } else { self.interface.route(name).unwrap_or_else(Route::dram) }
    }

    /// Gives a parameter of the kernel, or a global, the value that the host would.
    fn receive(&mut self, name: &str, place: &Place, at: usize) -> Result<()> {
        let expr = match &place.ty {
            Type::Scalar(scalar) if matches!(place.contents, Contents::Variable(_)) && !scalar.is_opaque() => {
                self.parameter(name, *scalar, at)?
            }
            Type::Scalar(_) => Expr::DATA,
            Type::Pointer(target) => self.port(name, self.route(name, target), at)?,
            Type::Vector(..) => {
                return lanes(place).try_for_each(|(lane, part)| self.receive(&format!("{name}.{lane}"), &part, at));
            }
            ty => {
                ty.record().map_or(Ok(0), |_| self.size(ty, at))?;
                for (index, member) in ty.record().into_iter().flat_map(|record| &record.fields).enumerate() {
                    // The members of our own classes are not for users to see.
                    let name =
                        if member.name.starts_with("__") { name.to_owned() } else { format!("{name}.{}", member.name) };
                    field(place, index).map_or(Ok(()), |part| self.receive(&name, &part, at))?;
                }
                return Ok(());
            }
        };
        self.copy(place, &Operand::new(place.ty.clone(), expr));
        Ok(())
    }

    fn parameter(&mut self, name: &str, scalar: Scalar, at: usize) -> Result<Expr> {
        let unknown = Number::Unknown(Cause::Parameter(self.program.parameters.len()));
        self.program.parameters.push(name.to_owned());
        let Some(given) = self.request.parameters.iter().rfind(|given| given.name == name) else {
            return Ok(Expr::Constant(Value::plain(unknown)));
        };
        if scalar.is_float() {
            return Ok(Expr::Convert(scalar, Box::new(Expr::Constant(Value::plain(Number::Real(given.real))))));
        }
        let (least, greatest) = scalar.range();
        let advice =
            || format!("--param {name}={} does not fit: give a whole number from {least} to {greatest}", given.real);
        given.integer.filter(|&value| scalar.holds(value)).map(Expr::integer).ok_or_else(|| self.error(at, advice()))
    }
}
