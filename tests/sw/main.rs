//! `hdlgen sw` and `hdlgen sim sw`, through the binary.

#[path = "../common/mod.rs"]
pub mod common;
mod filter;
mod pairs;
mod simulation;
mod verilog;
