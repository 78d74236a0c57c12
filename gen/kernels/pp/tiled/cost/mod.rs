//! What a design takes of an FPGA, what a job takes of the design, and which designs are worth trying.

pub mod area;
mod probe;
mod rough;
pub mod search;
pub mod sized;
pub mod work;
