//! The comment that opens the file: the command that makes it, the modules, the register map and the buffer layouts.

use std::fmt::Write;

use anyhow::Result;

use super::top::master_name;
use crate::contract::interface::registers::{KERNEL, MAGIC, Role};
use crate::contract::interface::{ArgumentKind, BUFFER_ALIGNMENT, Interface};
use crate::support::verilog;

pub fn comment(interface: &Interface, command: &str, modules: &str) -> Result<String> {
    let mut text = format!(
        "{}: an FPGA kernel in Verilog-2005. hdlgen {} made it, and makes it again with:\n\n  {command}\n\n\
         Modules, each with the line where it starts. Their names begin with the top's:\n{modules}\n\
         Write the arguments, write 1 to control, wait for ap_done, then read status.\n\
         Buffers are little-endian. Each starts on a multiple of {BUFFER_ALIGNMENT} bytes and is padded to one.\n\n\
         Registers on s_axi_control (64-bit ones low word first):\n",
        interface.name,
        env!("CARGO_PKG_VERSION"),
    );
    let registers = interface.registers();
    let name_width = registers.iter().map(|register| register.name.len()).max().unwrap_or(0);
    for register in &registers {
        let (access, kind) = match register.role {
            Role::Control => ("rw", String::new()),
            Role::Argument(ArgumentKind::Pointer { port }) => ("rw", format!("an address on {}\n", master_name(port))),
            Role::Argument(ArgumentKind::Scalar { bits }) => ("rw", format!("{bits}-bit: ")),
            Role::Identity(value) if [MAGIC, KERNEL].contains(&register.offset) => {
                ("r ", format!("{:?} ({value:#x}): ", String::from_utf8_lossy(&value.to_le_bytes()).trim_matches('\0')))
            }
            Role::Identity(value @ ..=0xffff) => ("r ", format!("{value}: ")),
            Role::Identity(value) => ("r ", format!("{value:#010x}: ")),
            Role::Result => ("r ", if register.bytes == 8 { "64-bit: ".to_owned() } else { String::new() }),
        };
        let lead = format!("  {:#05x} {access} {:name_width$}  ", register.offset, register.name);
        let meaning = (kind + register.description.trim_end()).replace('\n', &format!("\n{}", " ".repeat(lead.len())));
        writeln!(text, "{lead}{meaning}")?;
    }
    text += "\nBits of status:\n";
    for error in interface.error_bits() {
        writeln!(text, "  {:2} {}: {}", error.bit, error.name, error.description)?;
    }
    Ok(verilog::comment(&text))
}
