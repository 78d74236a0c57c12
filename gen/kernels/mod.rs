//! The kernels, a folder each.

pub mod pp;
pub mod sw;
