//! The lanes of OpenCL's vectors.

use anyhow::Result;
use lang_c::ast::Expression;
use lang_c::span::Node;

use super::Lowerer;
use super::places::{Contents, Operand, Place};
use super::types::Type;

const LANE_NAMES: [char; 4] = ['x', 'y', 'z', 'w'];

/// The lanes that are followed, with their names.
pub fn lanes(vector: &Place) -> impl Iterator<Item = (char, Place)> {
    let followed = if let Contents::Fields(lanes) = &vector.contents { &lanes[..] } else { &[] };
    let lane = |contents: &Contents| {
        Some(Place {
            ty: Type::Scalar(vector.ty.scalar()?),
            address: vector.address.clone(),
            contents: contents.clone(),
        })
    };
    LANE_NAMES.into_iter().zip(followed.iter().filter_map(lane))
}

impl Lowerer<'_> {
    /// `(int2)(x, y)`
    pub(super) fn vector_literal(&mut self, ty: &Type, parts: &[Node<Expression>]) -> Result<Operand> {
        let values: Vec<Operand> = parts.iter().map(|part| self.value(part)).collect::<Result<_>>()?;
        let is_constant = values.iter().all(|value| value.is_constant);
        let vector = self.local(ty);
        self.clear(&vector.contents);
        if values.len() as u32 == ty.lanes() {
            for ((_, lane), value) in lanes(&vector).zip(values) {
                self.copy(&lane, &value.converted(&lane.ty));
            }
        }
        Ok(Operand { is_constant, ..vector.peek() })
    }

    pub(super) fn copy_lanes(&mut self, vector: &Place, value: &Operand) {
        for (index, (_, lane)) in lanes(vector).enumerate() {
            self.copy(&lane, &Place { contents: value.contents.field(index), ..lane.clone() }.peek());
        }
    }

    /// The lanes that `.x`, `.s01` or `.lo` selects.
    pub(super) fn swizzle(&mut self, vector: Place, name: &str) -> Option<Place> {
        let by_letter = |letter| "xyzw".find(letter).or("rgba".find(letter));
        let by_digit = |digit: char| digit.to_digit(16).map(|index| index as usize);
        let selected: Vec<Option<usize>> = match name.strip_prefix(['s', 'S']) {
            _ if ["lo", "hi", "even", "odd"].contains(&name) => vec![None; vector.ty.lanes().div_ceil(2) as usize],
            Some(digits) => digits.chars().map(|digit| by_digit(digit).map(Some)).collect::<Option<_>>()?,
            None => name.chars().map(|letter| by_letter(letter).map(Some)).collect::<Option<_>>()?,
        };
        let contents = match selected[..] {
            [] => return None,
            [Some(index)] => vector.contents.field(index),
            _ => {
                self.escape(&vector.contents);
                Contents::Data
            }
        };
        Some(Place { ty: Type::with_lanes(vector.ty.scalar()?, selected.len() as u32), contents, ..vector })
    }
}
