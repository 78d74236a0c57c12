//! The ports of `<name>_core`, which the shell connects by name.

use super::{Flow, Interface, Stream};
use crate::support::verilog::range;

impl Interface {
    /// The core's port list as Verilog, without the parentheses.
    pub fn core_ports(&self) -> String {
        let control = [("clk", None), ("rst", None), ("start_i", None), ("done_o", None)];
        let mut ports = Vec::from(control.map(|(name, bits)| port(name, bits)));
        ports.push(port("error_o", Some(self.error_port_bits())));
        ports.extend(self.arguments.iter().map(|given| port(&format!("{}_i", given.name), Some(given.kind.bits()))));
        ports.extend(self.streams.iter().flat_map(stream_ports));
        ports.join(",\n")
    }
}

fn stream_ports(stream: &Stream) -> [String; 7] {
    let [valid, ready, data] = match stream.flow {
        Flow::Read => ["valid_i", "ready_o", "data_i"],
        Flow::Write => ["valid_o", "ready_i", "data_o"],
    };
    [
        ("start_o", None),
        ("address_o", Some(64)),
        ("count_o", Some(stream.count_bits)),
        ("idle_i", None),
        (valid, None),
        (ready, None),
        (data, Some(stream.item_bits)),
    ]
    .map(|(suffix, bits)| port(&format!("{}_{suffix}", stream.name), bits))
}

fn port(name: &str, bits: Option<u32>) -> String {
    let direction = if name.ends_with("_o") { "output" } else { "input" };
    format!("  {direction:<6} wire {:<9} {name}", bits.map(range).unwrap_or_default())
}
