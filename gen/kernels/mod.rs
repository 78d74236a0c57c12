//! The kernels, a folder each.
