//! hdlgen generates FPGA accelerators as Verilog, proves them right and predicts their speed.
//!
//! The command line is the interface; this library exists to run it.

mod align;
mod boards;
mod cache;
mod cells;
mod check;
mod cli;
mod cost;
mod design_file;
mod device;
mod estimate;
mod export;
mod intensity;
mod interface;
mod job;
mod kernel;
mod kernels;
mod plot;
mod scattering;
mod shell;
mod text;
mod toml_file;
mod tools;
mod units;
mod verilog;

pub use cli::main;
