//! Declarations: typedefs, locals, constants, globals, and what the kernel is handed.

use std::rc::Rc;

use anyhow::Result;
use lang_c::ast::*;
use lang_c::span::{Node, Span};

use super::access::field;
use super::places::{Contents, Operand, Place};
use super::specifiers::Named;
use super::types::Type;
use super::vectors::lanes;
use super::{Binding, Lowerer};
use crate::intensity::ir::Expr;
use crate::intensity::source::Mark;
use crate::intensity::value::{Cause, Number, Scalar, Value};

const MOST_LANES: u64 = 4096;

#[derive(Clone, Copy, Default)]
struct Storage {
    is_typedef: bool,
    is_static: bool,
    is_extern: bool,
    is_const: bool,
    /// `__local`: one object for a whole work-group.
    is_shared: bool,
    /// `__global`: of the object itself, or for a pointer of what it points to.
    is_in_dram: bool,
}

impl Storage {
    fn of(specifiers: &[Node<DeclarationSpecifier>]) -> Storage {
        let mut storage = Storage::default();
        for specifier in specifiers {
            match &specifier.node {
                DeclarationSpecifier::StorageClass(class) => match class.node {
                    StorageClassSpecifier::Typedef => storage.is_typedef = true,
                    StorageClassSpecifier::Static => storage.is_static = true,
                    StorageClassSpecifier::Extern => storage.is_extern = true,
                    _ => {}
                },
                DeclarationSpecifier::TypeQualifier(word) => storage.is_const |= word.node == TypeQualifier::Const,
                _ => {}
            }
        }
        storage
    }
}

impl Lowerer<'_> {
    pub(super) fn declaration(&mut self, Node { node: declaration, span }: &Node<Declaration>) -> Result<()> {
        let mut storage = Storage::of(&declaration.specifiers);
        let names = declaration.declarators.first().map_or(span.end, |first| first.span.start + 1);
        [storage.is_shared, storage.is_in_dram] =
            [Mark::Local, Mark::Global].map(|mark| self.is_marked(Span::span(span.start, names), mark));
        let base = self.declared_type(&declaration.specifiers)?;
        let base = self.vector_of(base, *span)?;
        for Node { node: one, span: at } in &declaration.declarators {
            let named = self.declarator(base.clone(), Some(&one.declarator))?;
            match &named.ty {
                ty if storage.is_typedef => self.bind(&named.name, Binding::Type(ty.clone())),
                Type::Function => drop(self.prototypes.insert(named.name)),
                _ if self.is_marked(one.declarator.span, Mark::Reference) => {
                    self.define_reference(named, one.initializer.as_ref(), *at)?
                }
                _ if storage.is_extern && one.initializer.is_none() && self.lookup(&named.name).is_some() => {}
                _ => self.descend(*at, |this| this.define(named, storage, one.initializer.as_ref(), *at))?,
            }
        }
        Ok(())
    }

    fn vector_of(&self, base: Type, at: Span) -> Result<Type> {
        let Type::Scalar(scalar) = base else { return Ok(base) };
        let lanes = self.source.marks(at.start..at.end).find_map(|mark| match mark {
            Mark::Lanes(lanes) => Some(*lanes),
            Mark::VectorBytes(bytes) => Some(bytes.map(|bytes| bytes / scalar.bytes())),
            _ => None,
        });
        match lanes {
            None => Ok(base),
            Some(Some(lanes @ 1..=MOST_LANES)) => Ok(Type::Vector(scalar, lanes as u32)),
            Some(_) => {
                Err(self.error(at, format_args!("write this vector's size as a number, for up to {MOST_LANES} lanes")))
            }
        }
    }

    fn define(
        &mut self,
        Named { name, ty }: Named,
        storage: Storage,
        initializer: Option<&Node<Initializer>>,
        at: Span,
    ) -> Result<()> {
        let ty = match (ty, initializer) {
            (Type::Array(element, None), Some(initializer)) => {
                let length = Self::initialized_length(&element, initializer);
                Type::Array(element, length)
            }
            (ty, _) => ty,
        };
        let is_global = self.scopes.len() == 1 || storage.is_extern;
        let mut place = self.addressed(&ty);
        self.bind(&name, Binding::Object(place.clone()));
        let (statements, constant) = self.capture(|this| match initializer {
            Some(initializer) => this.initialize(&place, initializer),
            None => {
                this.clear(&place.contents);
                Ok(None)
            }
        })?;
        let is_fixed = storage.is_const && initializer.is_some();
        match (&ty, constant) {
            (Type::Scalar(_), Some(value)) if is_fixed => place.contents = Contents::Constant(value),
            (Type::Array(..), _) if is_fixed => {
                if let Some(table) = initializer.map(|list| self.table(&ty, list)).transpose()?.flatten() {
                    place.contents = Contents::Table(Rc::from(table), Expr::integer(0));
                }
            }
            _ => {}
        }
        let in_dram = match ty {
            Type::Array(..) | Type::Record(_) => is_global || (storage.is_in_dram && !ty.holds_pointers()),
            Type::Scalar(_) | Type::Vector(..) => storage.is_in_dram,
            _ => false,
        };
        let is_pointer = ty.target().is_some();
        let keeps_value = is_fixed || (is_pointer && initializer.is_some());
        if is_global && !in_dram && !keeps_value {
            // The host may have changed it.
            self.receive(&name, &place, at)?;
        } else if (storage.is_static || storage.is_shared || is_global) && !is_fixed && !is_pointer {
            // An earlier call, or another work-item, may have changed it.
            self.escape(&place.contents);
        } else {
            self.block.extend(statements);
        }
        self.bind(&name, if in_dram { Binding::Global(place) } else { Binding::Object(place) });
        Ok(())
    }

    /// Gives a parameter of the kernel, or a global, the value that the host would.
    pub(super) fn receive(&mut self, name: &str, place: &Place, at: Span) -> Result<()> {
        let expr = match &place.ty {
            Type::Scalar(scalar) if matches!(place.contents, Contents::Variable(_)) => {
                self.parameter(name, *scalar, at)?
            }
            Type::Pointer(_) if self.is_marked(at, Mark::Local) => {
                self.addressed(&Type::Array(Rc::new(Type::INT), None)).address
            }
            Type::Pointer(_) => self.dram(name, at)?,
            Type::Vector(..) => {
                return lanes(place).try_for_each(|(lane, part)| self.receive(&format!("{name}.{lane}"), &part, at));
            }
            ty => {
                for (index, member) in ty.record().into_iter().flat_map(|record| &record.fields).enumerate() {
                    if let Some(part) = field(place, index) {
                        self.descend(at, |this| this.receive(&format!("{name}.{}", member.name), &part, at))?;
                    }
                }
                return Ok(());
            }
        };
        self.copy(place, &Operand::new(place.ty.clone(), expr));
        Ok(())
    }

    fn parameter(&mut self, name: &str, scalar: Scalar, at: Span) -> Result<Expr> {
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
