//! The kernels, a folder each.

pub mod sw;
