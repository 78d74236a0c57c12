//! The kernels, a folder each.

mod flags;
pub mod pp;
pub mod sw;
