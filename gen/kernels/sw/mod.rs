//! The Smith-Waterman array.

pub mod golden;
pub mod matrix;
pub mod scoring;
