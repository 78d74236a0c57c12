//! What counting needs of clang's types. A reference is the type that it refers to.

use std::cell::OnceCell;
use std::rc::Rc;

use clang::{Entity, EntityKind, TypeKind};

use super::Lowerer;
use super::unwritten::definition;
use crate::intensity::source::{Syntax, words};
use crate::intensity::value::Scalar;

#[derive(Clone)]
pub enum Type {
    Void,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Pointer(Rc<Type>),
    /// With no length if that is not a constant.
    Array(Rc<Type>, Option<u64>),
    /// A class or a union. It is empty while its members are looked at, and if it has no definition.
    Record(Rc<OnceCell<Record>>),
}

#[derive(Default)]
pub struct Record {
    pub fields: Vec<Field>,
    pub bytes: u64,
    /// Whether its members keep to themselves: not so in a union, a stream, or a class with a base.
    pub is_plain: bool,
    pub holds_pointers: bool,
    pub holds_streams: bool,
    /// A beat of an AXI stream, of which only the first member has bytes.
    pub is_beat: bool,
    /// Its members, and theirs.
    pub members: usize,
}

pub struct Field {
    /// Empty for an anonymous struct or union.
    pub name: String,
    pub ty: Type,
    pub offset: u64,
    pub is_bit_field: bool,
}

/// No object is larger, so that sizes can be added without a thought.
pub const LARGEST_OBJECT: u64 = 1 << 48;

pub fn is_reference(ty: Option<clang::Type>) -> bool {
    matches!(
        ty.map(|ty| ty.get_canonical_type().get_kind()),
        Some(TypeKind::LValueReference | TypeKind::RValueReference)
    )
}

/// Whether an object of this type, or its elements, have this qualifier.
pub fn is_qualified(ty: Option<clang::Type>, qualifier: &str) -> bool {
    let name = ty.map(|ty| ty.get_canonical_type().get_display_name()).unwrap_or_default();
    // Those before a pointer's star are of what it points to, and those after a `<` of a template's arguments.
    let own = name.rsplit_once('*').filter(|(_, rest)| !rest.contains('>')).map_or(&*name, |(_, rest)| rest);
    words(own.split('<').next().unwrap_or(own)).any(|word| word == qualifier)
}

impl Type {
    pub const INT: Type = Type::Scalar(Scalar::INT);

    pub fn pointer(self) -> Type {
        Type::Pointer(Rc::new(self))
    }

    /// Whether these are the same type.
    pub fn is(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Scalar(mine), Type::Scalar(theirs)) => mine == theirs,
            (Type::Vector(..), Type::Vector(..)) => (self.scalar(), self.lanes()) == (other.scalar(), other.lanes()),
            (Type::Pointer(mine), Type::Pointer(theirs)) | (Type::Array(mine, _), Type::Array(theirs, _)) => {
                mine.is(theirs)
            }
            (Type::Record(mine), Type::Record(theirs)) => Rc::ptr_eq(mine, theirs),
            (Type::Void, Type::Void) => true,
            _ => false,
        }
    }

    pub fn record(&self) -> Option<&Record> {
        if let Type::Record(record) = self { record.get() } else { None }
    }

    /// A scalar's type, or that of a vector's lanes.
    pub fn scalar(&self) -> Option<Scalar> {
        if let Type::Scalar(scalar) | Type::Vector(scalar, _) = self { Some(*scalar) } else { None }
    }

    pub fn lanes(&self) -> u32 {
        if let Type::Vector(_, lanes) = self { *lanes } else { 1 }
    }

    pub fn with_lanes(scalar: Scalar, lanes: u32) -> Type {
        if lanes == 1 { Type::Scalar(scalar) } else { Type::Vector(scalar, lanes) }
    }

    pub fn target(&self) -> Option<&Type> {
        if let Type::Pointer(target) = self { Some(target) } else { None }
    }

    pub fn bytes(&self) -> Option<u64> {
        match self {
            Type::Void => Some(1),
            Type::Scalar(scalar) => Some(scalar.bytes()),
            Type::Vector(scalar, lanes) => Some(scalar.bytes() * u64::from(*lanes).next_power_of_two()),
            Type::Pointer(_) => Some(8),
            Type::Array(element, length) => {
                element.bytes()?.checked_mul((*length)?).filter(|&all| all <= LARGEST_OBJECT)
            }
            Type::Record(record) => Some(record.get()?.bytes),
        }
    }

    pub fn holds_pointers(&self) -> bool {
        match self {
            Type::Pointer(_) => true,
            Type::Array(element, _) => element.holds_pointers(),
            other => other.record().is_some_and(|record| record.holds_pointers),
        }
    }

    pub fn holds_streams(&self) -> bool {
        match self {
            Type::Array(element, _) => element.holds_streams(),
            other => other.record().is_some_and(|record| record.holds_streams),
        }
    }

    /// The type of a parameter that is declared with this one, and of an array's name as a value.
    pub fn decayed(self) -> Type {
        if let Type::Array(element, _) = self { Type::Pointer(element) } else { self }
    }
}

impl<'a> Lowerer<'a> {
    pub(super) fn type_of(&mut self, node: Entity<'a>) -> Type {
        self.convert(node.get_type())
    }

    /// A member that is a reference is held as a pointer.
    pub(super) fn member_type(&mut self, member: Entity<'a>) -> Type {
        let ty = self.type_of(member);
        if is_reference(member.get_type()) { ty.pointer() } else { ty }
    }

    pub(super) fn convert(&mut self, ty: Option<clang::Type<'a>>) -> Type {
        use TypeKind::*;
        let Some(ty) = ty.map(|ty| ty.get_canonical_type()) else { return Type::Void };
        let bits = || 8 * ty.get_sizeof().unwrap_or(0) as u32;
        match ty.get_kind() {
            Void | FunctionPrototype | FunctionNoPrototype => Type::Void,
            Bool => Type::Scalar(Scalar::Bool),
            Half | Float16 | Float | Double | LongDouble | Float128 => Type::Scalar(Scalar::Float { bits: bits() }),
            _ if ty.is_integer() => Type::Scalar(Scalar::integer(bits(), ty.is_signed_integer())),
            Enum => self.convert(ty.get_declaration().and_then(|it| it.get_enum_underlying_type())),
            Pointer => self.convert(ty.get_pointee_type()).pointer(),
            Nullptr => Type::Void.pointer(),
            LValueReference | RValueReference => self.convert(ty.get_pointee_type()),
            ConstantArray | IncompleteArray | VariableArray => {
                Type::Array(self.convert(ty.get_element_type()).into(), ty.get_size().map(|length| length as u64))
            }
            // The bindings give OpenCL's vectors no kind.
            Vector | ExtVector | Unexposed if ty.get_size().is_some() => {
                let lanes = ty.get_size().unwrap_or(1) as u32;
                self.convert(ty.get_element_type()).scalar().map_or(Type::Void, |lane| Type::Vector(lane, lanes))
            }
            _ => match ty.get_declaration().filter(|_| ty.get_kind() == Record) {
                Some(class) => self.classes.get(&class).cloned().unwrap_or_else(|| self.class(class, ty)),
                None => {
                    Type::Record(Rc::new(self::Record { bytes: u64::from(bits() / 8), ..Default::default() }.into()))
                }
            },
        }
    }

    fn class(&mut self, class: Entity<'a>, ty: clang::Type<'a>) -> Type {
        let own_name = if self.is_own(class) { class.name() } else { String::new() };
        let cell = Rc::new(OnceCell::new());
        let converted = self.number_type(&own_name, class, ty).unwrap_or(Type::Record(cell.clone()));
        self.classes.insert(class, converted.clone());
        let is_stream = own_name == "stream";
        let Some(bytes) = ty.get_sizeof().ok().or(is_stream.then_some(0)).filter(|_| converted.scalar().is_none())
        else {
            return converted;
        };
        let field = |member: Entity<'a>| Field {
            name: if member.name().contains('(') { String::new() } else { member.name() },
            ty: self.member_type(member),
            offset: member.get_offset_of_field().unwrap_or(0) as u64 / 8,
            is_bit_field: member.is_bit_field(),
        };
        let fields: Vec<Field> = ty.get_fields().unwrap_or_default().into_iter().map(field).collect();
        let mut bases = definition(class).get_children();
        bases.retain(|child| child.get_kind() == EntityKind::BaseSpecifier);
        let inherits_streams = bases.iter().any(|base| words(&base.name()).any(|word| word == "stream"));
        let is_beat = own_name == "axis";
        let members = |field: &Field| field.ty.record().map_or(0, |inner| inner.members);
        _ = cell.set(Record {
            bytes: fields.first().filter(|_| is_beat).and_then(|data| data.ty.bytes()).unwrap_or(bytes as u64),
            is_plain: bases.is_empty() && !is_stream && class.get_kind() != EntityKind::UnionDecl,
            holds_pointers: fields.iter().any(|field| field.ty.holds_pointers()),
            holds_streams: is_stream || inherits_streams || fields.iter().any(|field| field.ty.holds_streams()),
            is_beat,
            members: fields.iter().map(members).fold(fields.len(), usize::saturating_add),
            fields,
        });
        converted
    }
}
