//! Objects: where they are, what is followed of them, and what reading and writing them costs.

use std::rc::Rc;

use anyhow::Result;

use super::calls::NO_FUNCTION_POINTERS;
use super::types::{LARGEST_OBJECT, Type};
use super::{Books, Lowerer};
use crate::intensity::evaluate::fold;
use crate::intensity::ir::{Direction, Expr, STORED_POINTERS, Stmt, Transfer, Variable};
use crate::intensity::value::{Arrays, Number, Scalar, Value};

/// A struct of more members than this is treated as an array is: its contents are data.
const MOST_FOLLOWED_MEMBERS: usize = 1024;
const MOST_MEMBERS: usize = 10_000;

/// Arrays in DRAM start at 0, so a pointer to the chip equals none of them, nor null.
pub const FIRST_ADDRESS_ON_CHIP: i128 = 1 << 62;

/// Short vectors of integers hold coordinates, which a kernel's conditions depend on.
fn is_followed_vector(scalar: Scalar, lanes: u32) -> bool {
    !scalar.is_float() && (2..=4).contains(&lanes)
}

/// How an object's contents are followed.
#[derive(Clone)]
pub enum Contents {
    Data,
    Variable(Variable),
    /// A helper's parameter that was handed `&x` or a table `x`, with the contents of `x`.
    Alias(Variable, Rc<Contents>),
    /// A struct's members, or a vector's lanes.
    Fields(Rc<[Contents]>),
    Constant(Value),
    /// A `const` array's integers, from an index on.
    Table(Rc<[i128]>, Expr),
    /// Some bits of a number with these contents, and their value.
    Bits(Rc<Contents>, Expr),
    /// Numbers side by side: `(high, low)`.
    Joined(Rc<[Place]>),
    /// Which of those that are passed to other functions.
    Function(usize),
}

impl Contents {
    pub fn field(&self, index: usize) -> Contents {
        if let Contents::Fields(fields) = self {
            fields.get(index).cloned().unwrap_or(Contents::Data)
        } else {
            Contents::Data
        }
    }
}

#[derive(Clone)]
pub struct Place {
    pub ty: Type,
    pub address: Expr,
    pub contents: Contents,
}

#[derive(Clone)]
pub struct Operand {
    pub ty: Type,
    /// For a struct, the address that it was read from.
    pub expr: Expr,
    /// Made of literals, macros and `const` constants alone.
    pub is_constant: bool,
    /// The contents of a struct, or of what a pointer points to.
    pub contents: Contents,
}

pub fn on_chip() -> Expr {
    Expr::Constant(Value::within(Arrays::ON_CHIP))
}

/// The lanes of a vector that are followed, with their names.
pub fn lanes(vector: &Place) -> impl Iterator<Item = (char, Place)> {
    let followed = if let Contents::Fields(lanes) = &vector.contents { &lanes[..] } else { &[] };
    let lane = |contents: &Contents| {
        let (ty, address) = (Type::Scalar(vector.ty.scalar()?), vector.address.clone());
        Some(Place { ty, address, contents: contents.clone() })
    };
    ['x', 'y', 'z', 'w'].into_iter().zip(followed.iter().filter_map(lane))
}

impl Place {
    /// Some object on the chip whose contents are data. Pointers that are copied into it are still gathered.
    pub fn unfollowed(ty: Type) -> Place {
        Place { ty, address: on_chip(), contents: Contents::Data }
    }

    pub fn address_of(self) -> Operand {
        Operand { contents: self.contents, ..Operand::new(self.ty.pointer(), self.address) }
    }

    /// The value, without the cost of fetching it.
    pub fn peek(&self) -> Operand {
        let Place { ty, address, contents } = self.clone();
        let (expr, contents) = match (&ty, contents) {
            (_, Contents::Constant(value)) => return Operand::constant(ty, value),
            (Type::Array(..) | Type::Record(_), contents) | (_, contents @ Contents::Function(_)) => {
                (address, contents)
            }
            (_, Contents::Bits(_, value)) => (value, Contents::Data),
            (Type::Vector(..), contents @ Contents::Fields(_)) => (Expr::DATA, contents),
            (_, Contents::Variable(variable)) => (Expr::Variable(variable), Contents::Data),
            (_, Contents::Alias(variable, target)) => (Expr::Variable(variable), (*target).clone()),
            (Type::Scalar(_), Contents::Table(table, index)) => (Expr::Entry(table, Box::new(index)), Contents::Data),
            (Type::Pointer(_), _) => (Expr::Held(Box::new(address.root().clone()), STORED_POINTERS), Contents::Data),
            _ => (Expr::DATA, Contents::Data),
        };
        Operand { ty: ty.decayed(), expr, is_constant: false, contents }
    }
}

impl Operand {
    pub fn new(ty: Type, expr: Expr) -> Operand {
        Operand { ty, expr, is_constant: false, contents: Contents::Data }
    }

    pub fn constant(ty: Type, value: Value) -> Operand {
        Operand { is_constant: true, ..Operand::new(ty, Expr::Constant(value)) }
    }

    pub fn integer(scalar: Scalar, value: impl Into<i128>) -> Operand {
        Operand::constant(Type::Scalar(scalar), Value::integer(value.into()))
    }

    /// Folded, if its operands were all constant.
    pub fn derived(ty: Type, expr: Expr, is_constant: bool) -> Operand {
        if is_constant { Operand::constant(ty, fold(&expr)) } else { Operand::new(ty, expr) }
    }

    pub fn void() -> Operand {
        Operand::new(Type::Void, Expr::DATA)
    }

    pub fn known_integer(&self) -> Option<i128> {
        match &self.expr {
            Expr::Constant(Value { number: Number::Integer(number), .. }) if self.is_constant => Some(number.constant),
            _ => None,
        }
    }

    /// As an assignment or a cast converts it.
    pub fn converted(self, ty: &Type) -> Operand {
        let expr = match (&self.ty, ty) {
            (Type::Scalar(from), Type::Scalar(to)) if from == to => self.expr,
            (Type::Scalar(_), Type::Scalar(to)) if !to.is_opaque() => Expr::Convert(*to, Box::new(self.expr)),
            (Type::Record(_), Type::Record(_)) => return self,
            (Type::Vector(..), _) if self.ty.is(ty) => return self,
            (Type::Pointer(_), Type::Pointer(_)) => self.expr,
            (_, Type::Pointer(_)) if self.known_integer() == Some(0) => self.expr,
            _ => Expr::DATA,
        };
        Operand::derived(ty.clone(), expr, self.is_constant)
    }
}

impl Lowerer<'_> {
    /// A new object on the chip.
    pub(super) fn local(&mut self, ty: &Type) -> Place {
        Place { ty: ty.clone(), address: on_chip(), contents: self.follow(ty) }
    }

    /// The same with an address of its own, so that pointers into it can be compared.
    pub(super) fn addressed(&mut self, ty: &Type) -> Place {
        let address = Value { number: Number::Integer(self.free_address.into()), arrays: Arrays::ON_CHIP };
        self.free_address += i128::from(ty.bytes().unwrap_or(LARGEST_OBJECT)) + 1;
        Place { address: Expr::Constant(address), ..self.local(ty) }
    }

    fn follow(&mut self, ty: &Type) -> Contents {
        self.nodes += 1;
        match (ty, ty.record()) {
            (Type::Scalar(_) | Type::Pointer(_), _) => Contents::Variable(self.variable(ty.target().is_some())),
            (&Type::Vector(scalar, lanes), _) if is_followed_vector(scalar, lanes) => {
                Contents::Fields((0..lanes).map(|_| Contents::Variable(self.variable(false))).collect())
            }
            (_, Some(record)) if record.is_plain && record.members <= MOST_FOLLOWED_MEMBERS => {
                let fields = record.fields.iter();
                Contents::Fields(
                    fields
                        .map(|field| if field.is_bit_field { Contents::Data } else { self.follow(&field.ty) })
                        .collect(),
                )
            }
            _ => Contents::Data,
        }
    }

    /// Stops following an object whose address goes where we cannot see it used.
    pub(super) fn escape(&mut self, contents: &Contents) {
        match contents {
            Contents::Variable(variable) => self.program.variables[*variable].escaped = true,
            Contents::Alias(variable, target) => {
                self.program.variables[*variable].escaped = true;
                self.escape(target);
            }
            Contents::Fields(fields) => fields.iter().for_each(|field| self.escape(field)),
            // A helper's pointer into the table may have moved.
            Contents::Table(_, Expr::Variable(entry)) => self.program.variables[*entry].escaped = true,
            Contents::Bits(whole, _) => self.escape(whole),
            Contents::Joined(parts) => parts.iter().for_each(|part| self.escape(&part.contents)),
            Contents::Data | Contents::Constant(_) | Contents::Table(..) | Contents::Function(_) => {}
        }
    }

    pub(super) fn transfer(&mut self, at: usize, direction: Direction, pointer: &Expr, element: u64) {
        let is_on_chip = matches!(pointer.root(), Expr::Constant(value) if value.arrays == Arrays::ON_CHIP);
        if !is_on_chip && self.books > Books::Nothing {
            let (line, pointer, length) = (self.line(at), pointer.root().clone(), Expr::integer(1));
            self.emit(Stmt::Transfer(Transfer { line, direction, pointer, length, element, trips: None }));
        }
    }

    pub(super) fn size(&self, ty: &Type, at: usize) -> Result<u64> {
        if ty.record().is_some_and(|record| record.members > MOST_MEMBERS) {
            let cause = format!("with the structs inside it, this one is past the limit of {MOST_MEMBERS} members");
            return Err(self.error(at, format_args!("{cause}; use arrays")));
        }
        ty.bytes().ok_or_else(|| self.error(at, "the size of this type is not known; define it, with constant lengths"))
    }

    pub(super) fn load(&mut self, place: &Place, at: usize) -> Result<Operand> {
        if let Contents::Joined(parts) = &place.contents {
            parts.iter().try_for_each(|part| self.load(part, at).map(drop))?;
        } else if !matches!(place.ty, Type::Array(..) | Type::Void) {
            self.transfer(at, Direction::Read, &place.address, self.size(&place.ty, at)?);
        }
        Ok(place.peek())
    }

    /// Gives the value of the assignment.
    pub(super) fn store(&mut self, place: &Place, value: Operand, at: usize) -> Result<Operand> {
        if let Contents::Function(_) = place.contents {
            return Err(self.error(at, NO_FUNCTION_POINTERS));
        }
        self.transfer(at, Direction::Write, &place.address, self.size(&place.ty, at)?);
        let value = value.converted(&place.ty);
        self.copy(place, &value);
        Ok(match place.contents {
            Contents::Variable(variable) | Contents::Alias(variable, _) => {
                Operand::new(value.ty, Expr::Variable(variable))
            }
            Contents::Bits(..) => Operand::new(value.ty, Expr::DATA),
            _ => Operand { is_constant: false, ..value },
        })
    }

    /// Follows a value into an object, at no cost.
    pub(super) fn copy(&mut self, place: &Place, value: &Operand) {
        match (&place.contents, place.ty.record()) {
            (Contents::Variable(variable), _) => self.emit(Stmt::Set(*variable, value.expr.clone())),
            (Contents::Alias(variable, target), _) => {
                self.escape(target);
                self.emit(Stmt::Set(*variable, value.expr.clone()));
            }
            (Contents::Bits(whole, _), _) => self.clear(whole),
            (Contents::Fields(_), None) => {
                for (index, (_, lane)) in lanes(place).enumerate() {
                    self.copy(&lane, &Place { contents: value.contents.field(index), ..lane.clone() }.peek());
                }
            }
            (_, Some(record))
                if (record.holds_pointers && record.members <= MOST_MEMBERS)
                    || matches!(place.contents, Contents::Fields(_)) =>
            {
                self.nodes += record.fields.len();
                for (index, field) in record.fields.iter().enumerate() {
                    let part = |address, contents: &Contents| Place {
                        ty: field.ty.clone(),
                        address,
                        contents: contents.field(index),
                    };
                    let from = part(value.expr.clone(), &value.contents).peek();
                    self.copy(&part(on_chip(), &place.contents), &from);
                }
            }
            _ if place.ty.holds_pointers() => {
                let pointer = value.expr.root().clone();
                let stored =
                    if place.ty.target().is_some() { pointer } else { Expr::Held(Box::new(pointer), STORED_POINTERS) };
                self.emit(Stmt::Set(STORED_POINTERS, Expr::Within(vec![Expr::Variable(STORED_POINTERS), stored])));
            }
            _ => {}
        }
    }

    /// Forgets what an object held.
    pub(super) fn clear(&mut self, contents: &Contents) {
        match contents {
            Contents::Variable(variable) => self.emit(Stmt::Set(*variable, Expr::DATA)),
            Contents::Fields(fields) => fields.iter().for_each(|field| self.clear(field)),
            Contents::Bits(whole, _) => self.clear(whole),
            _ => {}
        }
    }
}
