//! The pair-distance kernel: its Verilog before outside tools, and in Verilator against the golden model.

#[path = "../common/mod.rs"]
pub mod common;
mod sim;
mod tiled;
mod verilog;

const TINY: &str = "--lanes 3 --bins 16 --coord-bits 6 --weight-bits 4 --moments --axi-width 64";
/// About the smallest design whose lanes spill, with more of them than share a copy of the window.
const SPILLING: &str = "--lanes 9 --bins 128 --coord-bits 8 --weight-bits 12 --axi-width 256";
