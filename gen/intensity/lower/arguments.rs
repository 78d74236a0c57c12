//! What the host hands the kernel: scalars from `--param`, and arrays and streams that lead off the chip.

use anyhow::Result;
use clang::Entity;

use super::Lowerer;
use super::access::field;
use super::places::{Contents, Operand, Place, lanes};
use super::types::{Type, is_qualified, is_reference};
use crate::intensity::interface::Route;
use crate::intensity::ir::{Array, Expr};
use crate::intensity::source::{Syntax, words};
use crate::intensity::value::{Arrays, Cause, Number, Scalar, Value};

/// Whether a struct in it holds streams beside other members, which would need two kinds of port.
fn mixes_streams(ty: &Type) -> bool {
    let fields = ty.record().filter(|record| record.holds_streams && record.is_plain).map_or(&[][..], |it| &it.fields);
    let is_mixed = fields.iter().any(|field| !field.ty.holds_streams() || mixes_streams(&field.ty));
    is_mixed || matches!(ty, Type::Array(element, _) if mixes_streams(element))
}

impl<'a> Lowerer<'a> {
    pub(super) fn kernel_argument(&mut self, parameter: Entity<'a>) -> Result<Place> {
        let (name, ty, at) = (parameter.name(), self.type_of(parameter), parameter.start());
        let written = parameter.ty().map(|ty| ty.get_display_name()).unwrap_or_default();
        if let Some(word) =
            words(&written).find(|word| *word == "pipe" || (word.starts_with("image") && word.ends_with("d_t")))
        {
            return Err(self.error(at, format_args!("'{word}' is not counted; use a buffer in its place")));
        }
        if mixes_streams(ty.target().unwrap_or(&ty)) {
            return Err(
                self.error(at, format_args!("'{name}' holds streams and other members; pass the streams on their own"))
            );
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
    pub(super) fn receive(&mut self, name: &str, place: &Place, at: usize) -> Result<()> {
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
                let Some(record) = ty.record() else { return Ok(()) };
                // Refuses a struct with too many members to go through.
                self.size(ty, at)?;
                for (index, member) in record.fields.iter().enumerate() {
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

    /// The address of what a parameter or a global of this name leads to.
    pub(super) fn port(&mut self, name: &str, route: Route, at: usize) -> Result<Expr> {
        if route == Route::OnChip {
            return Ok(self.addressed(&Type::Array(Type::INT.into(), None)).address);
        }
        let arrays = &mut self.program.arrays;
        let index = arrays.iter().position(|known| known.name == name).unwrap_or_else(|| {
            arrays.push(Array { name: name.to_owned(), route });
            arrays.len() - 1
        });
        if index >= Arrays::MOST {
            return Err(self.error(
                at,
                format_args!("more than the limit of {} arrays and streams are off the chip", Arrays::MOST),
            ));
        }
        Ok(Expr::Constant(Value { number: Number::Integer(0.into()), arrays: Arrays::dram(index) }))
    }
}
