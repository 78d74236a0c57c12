//! The exact PE, which `scan` and `pairs` share. Its templates are in rtl-templates/sw.

mod area;
mod cells;
mod tables;
mod text;
mod widths;

pub use area::{add_area, add_heights};
pub use cells::modules as cells;
pub use tables::{TruthTable, tables};
pub use text::{AnyInteger, PeText};
pub use widths::{PeSpec, PeWidths};
