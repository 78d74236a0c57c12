//! The Verilog around a kernel's core: control registers, streams to memory and the top. It knows no kernel.

mod control;
mod datapath;
mod header;
mod library;
#[cfg(test)]
mod loopback;
pub mod replay;
mod top;

use anyhow::Result;
use askama::Template;
pub use datapath::{Datapath, Storage};
pub use top::{Pin, axi_pins, master_name};

use crate::interface::{Flow, Interface};
use crate::kernel::Kernel;
use crate::verilog::range;

/// The whole self-contained file.
pub fn verilog<K: Kernel>(kernel: &K) -> Result<String> {
    let arguments = [vec![K::NAME.to_owned()], kernel.flags()].concat();
    around(&kernel.interface(), &kernel.core_verilog()?, &arguments)
}

/// The file for the modules in `core`, which `hdlgen` makes when given `arguments`.
fn around(interface: &Interface, core: &str, arguments: &[String]) -> Result<String> {
    let (name, width) = (interface.name.as_str(), interface.axi_width);
    let mut modules = vec![core.trim().to_owned()];
    for stream in &interface.streams {
        let s = Datapath { stream, axi_width: width };
        modules.push(match stream.flow {
            Flow::Read => Reader { name, width, s }.render()?,
            Flow::Write => Writer { name, width, s }.render()?,
        });
    }
    modules.extend(control::modules(interface)?);
    modules.push(top::module(interface)?);
    let shared = library::used_by(&modules.concat(), name, width)?;
    let header = header::comment(interface, arguments)?;
    let (shared, modules) = (shared.join("\n\n"), modules.join("\n\n"));
    Ok(format!("{header}\n\n`default_nettype none\n\n{shared}\n\n{modules}\n\n`default_nettype wire\n"))
}

#[derive(Template)]
#[template(path = "common/reader.v")]
struct Reader<'a> {
    name: &'a str,
    width: u32,
    s: Datapath<'a>,
}

#[derive(Template)]
#[template(path = "common/writer.v")]
struct Writer<'a> {
    name: &'a str,
    width: u32,
    s: Datapath<'a>,
}

/// A port's range, padded so that the names line up.
fn column(bits: u32) -> String {
    format!("{:<8}", range(bits))
}
