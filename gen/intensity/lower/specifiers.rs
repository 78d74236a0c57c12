//! The types that specifiers and declarators spell.

use std::rc::Rc;

use anyhow::Result;
use lang_c::ast::*;
use lang_c::span::{Node, Span};

use super::places::Place;
use super::types::Type;
use super::{Binding, Lowerer};
use crate::intensity::source::Mark;
use crate::intensity::value::{Scalar, Value};

/// A type, and the name that was declared with it.
pub struct Named {
    pub name: String,
    pub ty: Type,
}

impl Lowerer<'_> {
    pub(super) fn declared_type(&mut self, specifiers: &[Node<DeclarationSpecifier>]) -> Result<Type> {
        let words = specifiers.iter().filter_map(|specifier| match &specifier.node {
            DeclarationSpecifier::TypeSpecifier(word) => Some(word),
            _ => None,
        });
        self.base_type(&words.collect::<Vec<_>>())
    }

    pub(super) fn specified_type(&mut self, specifiers: &[Node<SpecifierQualifier>]) -> Result<Type> {
        let words = specifiers.iter().filter_map(|specifier| match &specifier.node {
            SpecifierQualifier::TypeSpecifier(word) => Some(word),
            _ => None,
        });
        self.base_type(&words.collect::<Vec<_>>())
    }

    pub(super) fn type_name(&mut self, name: &TypeName) -> Result<Type> {
        let base = self.specified_type(&name.specifiers)?;
        Ok(self.declarator(base, name.declarator.as_ref())?.ty)
    }

    fn base_type(&mut self, words: &[&Node<TypeSpecifier>]) -> Result<Type> {
        let (mut bits, mut signed, mut float_bits) = (32, true, None);
        for word in words {
            match &word.node {
                TypeSpecifier::Void => return Ok(Type::Void),
                TypeSpecifier::Bool => return Ok(Type::Scalar(Scalar::Bool)),
                TypeSpecifier::Char => bits = 8,
                TypeSpecifier::Short => bits = 16,
                TypeSpecifier::Long => bits = 64,
                TypeSpecifier::Unsigned => signed = false,
                TypeSpecifier::Int | TypeSpecifier::Signed => {}
                TypeSpecifier::Float => float_bits = Some(32),
                TypeSpecifier::Double => float_bits = Some(64),
                TypeSpecifier::TS18661Float(float) => float_bits = Some(float.width as u32),
                TypeSpecifier::Complex => {
                    return Err(self.error(word.span, "_Complex is not counted; write the two parts as a struct"));
                }
                TypeSpecifier::Struct(record) => return self.descend(word.span, |this| this.record(record)),
                // The attribute may follow the closing brace.
                TypeSpecifier::Enum(_)
                    if self.is_marked(Span::span(word.span.start, word.span.end + 2), Mark::Packed) =>
                {
                    return Err(self.error(word.span, "a packed enum is not counted; store its values as uint8_t"));
                }
                TypeSpecifier::Enum(list) => return self.enumeration(&list.node),
                TypeSpecifier::Atomic(name) => return self.type_name(&name.node),
                TypeSpecifier::TypeOf(of) => {
                    return match &of.node {
                        TypeOf::Type(name) => self.type_name(&name.node),
                        TypeOf::Expression(expression) => self.type_of(expression),
                    };
                }
                TypeSpecifier::TypedefName(name) => {
                    return Ok(match self.lookup(&name.node.name) {
                        Some(Binding::Type(ty)) => ty.clone(),
                        // The parser's own `__builtin_va_list`.
                        _ => Type::Void.pointer(),
                    });
                }
            }
        }
        Ok(Type::Scalar(match float_bits {
            Some(64) if bits == 64 => Scalar::Float { bits: 128 },
            Some(bits) => Scalar::Float { bits },
            None => Scalar::Integer { bits, signed },
        }))
    }

    fn enumeration(&mut self, list: &EnumType) -> Result<Type> {
        let mut next = 0;
        for Node { node: enumerator, .. } in &list.enumerators {
            if let Some(expression) = &enumerator.expression {
                next = self.required_integer(expression)?;
            }
            let ty = [Scalar::INT, Scalar::LONG].into_iter().find(|scalar| scalar.holds(next)).unwrap_or(Scalar::SIZE);
            let constant = Place::constant(Type::Scalar(ty), Value::integer(next));
            self.bind(&enumerator.identifier.node.name, Binding::Object(constant));
            next += 1;
        }
        Ok(Type::INT)
    }

    pub(super) fn declarator(&mut self, mut ty: Type, declarator: Option<&Node<Declarator>>) -> Result<Named> {
        let Some(Node { node: declarator, span }) = declarator else { return Ok(Named { name: String::new(), ty }) };
        let is_pointer = |derived: &&Node<DerivedDeclarator>| matches!(derived.node, DerivedDeclarator::Pointer(_));
        // Stars bind less tightly than what follows the name, and that binds from the name outwards.
        let (stars, suffixes): (Vec<_>, Vec<_>) = declarator.derived.iter().partition(is_pointer);
        for derived in stars.into_iter().chain(suffixes.into_iter().rev()) {
            ty = match &derived.node {
                DerivedDeclarator::Pointer(_) | DerivedDeclarator::Block(_) => ty.pointer(),
                DerivedDeclarator::Array(array) => {
                    Type::Array(Rc::new(ty), self.array_length(&array.node.size, *span)?)
                }
                DerivedDeclarator::Function(_) | DerivedDeclarator::KRFunction(_) => Type::Function,
            };
        }
        match &declarator.kind.node {
            DeclaratorKind::Abstract => Ok(Named { name: String::new(), ty }),
            DeclaratorKind::Identifier(name) => Ok(Named { name: name.node.name.clone(), ty }),
            DeclaratorKind::Declarator(inner) => self.declarator(ty, Some(inner)),
        }
    }

    fn array_length(&mut self, size: &ArraySize, at: Span) -> Result<Option<u64>> {
        let (ArraySize::VariableExpression(length) | ArraySize::StaticExpression(length)) = size else {
            return Ok(None);
        };
        let length = self.capture(|this| this.value(length))?.1.known_integer();
        length
            .map(|length| u64::try_from(length).map_err(|_| self.error(at, "this array's length is negative")))
            .transpose()
    }
}
