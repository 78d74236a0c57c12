//! All that predicts the core: its area, its cycles, and the designs worth trying.

pub mod area;
pub mod search;
pub mod work;
