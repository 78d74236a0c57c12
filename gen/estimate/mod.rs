//! Speed and area before anything is built.

pub mod roofline;
mod roofline_svg;
