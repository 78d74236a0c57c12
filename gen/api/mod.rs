//! The library's public face. What is public is promised, so it is small.

mod design;
pub mod pp;
pub mod sw;

pub use design::{Design, Estimate};
