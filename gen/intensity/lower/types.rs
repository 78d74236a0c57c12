//! C's types, with the sizes that a 64-bit device gives them.

use std::cell::OnceCell;
use std::rc::Rc;

use crate::intensity::value::Scalar;

#[derive(Clone)]
pub enum Type {
    Void,
    Function,
    Scalar(Scalar),
    Vector(Scalar, u32),
    Pointer(Rc<Type>),
    /// With no length if that is not a constant.
    Array(Rc<Type>, Option<u64>),
    /// A struct or a union. It is empty until its definition is seen.
    Record(Rc<OnceCell<Record>>),
}

pub struct Record {
    pub fields: Vec<Field>,
    pub is_union: bool,
    pub bytes: u64,
    pub alignment: u64,
    pub holds_pointers: bool,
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
            (Type::Pointer(mine), Type::Pointer(theirs)) => mine.is(theirs),
            (Type::Array(mine, _), Type::Array(theirs, _)) => mine.is(theirs),
            (Type::Record(mine), Type::Record(theirs)) => Rc::ptr_eq(mine, theirs),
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
            Type::Void | Type::Function => Some(1),
            Type::Scalar(scalar) => Some(scalar.bytes()),
            Type::Vector(scalar, lanes) => Some(scalar.bytes() * u64::from(lanes.next_power_of_two())),
            Type::Pointer(_) => Some(8),
            Type::Array(element, length) => {
                element.bytes()?.checked_mul((*length)?).filter(|&all| all <= LARGEST_OBJECT)
            }
            Type::Record(record) => Some(record.get()?.bytes),
        }
    }

    pub fn alignment(&self) -> u64 {
        match self {
            Type::Array(element, _) => element.alignment(),
            Type::Record(record) => record.get().map_or(1, |record| record.alignment),
            other => other.bytes().unwrap_or(1),
        }
    }

    pub fn holds_pointers(&self) -> bool {
        match self {
            Type::Pointer(_) => true,
            Type::Array(element, _) => element.holds_pointers(),
            other => other.record().is_some_and(|record| record.holds_pointers),
        }
    }

    /// The type of a parameter that is declared with this one.
    pub fn decayed(self) -> Type {
        match self {
            Type::Array(element, _) => Type::Pointer(element),
            Type::Function => Type::Function.pointer(),
            other => other,
        }
    }
}
