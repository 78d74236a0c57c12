//! The one door to rust-hdl: turns a combinational leaf into a named Verilog module.
//!
//! rust-hdl's simulator can disagree with its own Verilog on mixed widths and nested operators. Give a cell one
//! width, one operator for each `Local`, and `Constant`s for its literals.

use anyhow::{Result, anyhow};
pub use rust_hdl_core::prelude;
use rust_hdl_core::{block::Block, check_error::check_all, module_defines::ModuleDefines};

use crate::support::verilog;

/// `cell` as the module `name`, below its `contract` as a comment. Its ports are named as its fields are.
pub fn module(name: &str, contract: &str, cell: &mut dyn Block) -> Result<String> {
    cell.connect_all();
    check_all(cell).map_err(|error| anyhow!("the cell {name} is miswired: {error:?}"))?;
    let mut defines = ModuleDefines::default();
    cell.accept(name, &mut defines);
    let lines: Vec<_> = defines.defines().trim().lines().map(tidy).collect();
    Ok(format!("{}\n{}\n", verilog::comment(contract), lines.join("\n")))
}

/// Indents by two, as the templates do, and closes up rust-hdl's double spaces.
fn tidy(line: &str) -> String {
    let words = line.split_whitespace().collect::<Vec<_>>().join(" ");
    let indent = if words.is_empty() { 0 } else { (line.len() - line.trim_start().len()) / 2 };
    " ".repeat(indent) + &words
}

#[cfg(test)]
mod tests {
    use super::prelude::*;

    #[derive(LogicBlock, Default)]
    struct Inverter {
        pub a_i: Signal<In, Bits<4>>,
        pub y_o: Signal<Out, Bits<4>>,
    }

    impl Logic for Inverter {
        #[hdl_gen]
        fn update(&mut self) {
            self.y_o.next = !self.a_i.val();
        }
    }

    #[test]
    fn a_leaf_becomes_one_module_under_the_chosen_name() {
        let text = super::module("top_not", "Inverts.", &mut Inverter::default()).unwrap();
        assert!(text.starts_with("// Inverts.\nmodule top_not("), "{text}");
        assert!(text.contains("\n  input wire [3:0] a_i;\n"), "{text}");
        assert_eq!(text.matches("endmodule").count(), 1);
    }
}
