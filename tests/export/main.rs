//! From a design to a card, against stand-ins for Vivado and for the XDMA driver's files.

#[path = "../common/mod.rs"]
pub mod common;
mod report;
