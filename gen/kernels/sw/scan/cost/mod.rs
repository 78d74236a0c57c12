//! What the array takes of an FPGA, what a job takes of the array, and which designs are worth trying.

pub mod area;
pub mod run;
pub mod search;
pub mod work;
