//! The top module: its pins, and the wiring of core, control and streams.

use anyhow::Result;
use askama::Template;

use super::column;
use super::control::{self, Vector};
use crate::contract::interface::{Flow, Interface, Stream};

pub fn module(interface: &Interface) -> Result<String> {
    let port = |index| {
        let names = |flow| {
            let streams = interface.streams.iter().filter(|stream| stream.port == index && stream.flow == flow);
            streams.map(|stream| stream.name.as_str()).collect()
        };
        Master { index, readers: names(Flow::Read), writers: names(Flow::Write) }
    };
    let top = Top {
        name: &interface.name,
        width: interface.axi_width,
        interface,
        pins: axi_pins(interface),
        ports: (0..interface.ports).map(port).collect(),
        arguments: control::arguments(interface),
        error_bits: interface.error_port_bits(),
    };
    Ok(top.render()?)
}

/// One of the top's AXI signals.
pub struct Pin {
    pub name: String,
    pub bits: u32,
    pub is_input: bool,
}

/// The name of master `port`, and the prefix of its pins.
pub fn master_name(port: usize) -> String {
    format!("m_axi_gmem{port}")
}

/// The control slave's pins, then each master's.
pub fn axi_pins(interface: &Interface) -> Vec<Pin> {
    let mut pins = Vec::new();
    let mut channel = |prefix: String, is_input: bool, payload: &[(&str, u32)]| {
        let pin = |signal: &str, bits, is_input| Pin { name: format!("{prefix}{signal}"), bits, is_input };
        pins.extend([pin("valid", 1, is_input), pin("ready", 1, !is_input)]);
        pins.extend(payload.iter().map(|&(signal, bits)| pin(signal, bits, is_input)));
    };
    let control = |channel| format!("s_axi_control_{channel}");
    channel(control("aw"), true, &[("addr", 12)]);
    channel(control("w"), true, &[("data", 32), ("strb", 4)]);
    channel(control("b"), false, &[("resp", 2)]);
    channel(control("ar"), true, &[("addr", 12)]);
    channel(control("r"), false, &[("data", 32), ("resp", 2)]);
    let width = interface.axi_width;
    let address = [
        ("addr", 64),
        ("id", 1),
        ("len", 8),
        ("size", 3),
        ("burst", 2),
        ("lock", 1),
        ("cache", 4),
        ("prot", 3),
        ("qos", 4),
    ];
    for port in 0..interface.ports {
        let master = |channel| format!("{}_{channel}", master_name(port));
        channel(master("aw"), false, &address);
        channel(master("w"), false, &[("data", width), ("strb", width / 8), ("last", 1)]);
        channel(master("b"), true, &[("id", 1), ("resp", 2)]);
        channel(master("ar"), false, &address);
        channel(master("r"), true, &[("id", 1), ("data", width), ("resp", 2), ("last", 1)]);
    }
    pins
}

impl Pin {
    fn range(&self) -> String {
        if self.bits == 1 { " ".repeat(column(1).len()) } else { column(self.bits) }
    }
}

/// A master, with the names of its streams.
struct Master<'a> {
    index: usize,
    readers: Vec<&'a str>,
    writers: Vec<&'a str>,
}

impl Master<'_> {
    fn bus(&self) -> String {
        master_name(self.index)
    }
}

#[derive(Template)]
#[template(path = "common/top.v")]
struct Top<'a> {
    name: &'a str,
    width: u32,
    interface: &'a Interface,
    pins: Vec<Pin>,
    ports: Vec<Master<'a>>,
    arguments: Vec<Vector<'a>>,
    error_bits: u32,
}

impl Top<'_> {
    /// The low bits of every pointer, which must be zero.
    fn pointer_offsets(&self) -> String {
        self.interface.pointers().map(|pointer| format!("arg_{}[5:0]", pointer.name)).collect::<Vec<_>>().join(", ")
    }

    fn idle_signals(&self) -> String {
        self.interface.streams.iter().map(|stream| format!("{}_idle", stream.name)).collect::<Vec<_>>().join(", ")
    }
}

/// The suffixes of the core's ports that run with a stream's data, and against it.
fn suffixes(stream: &Stream) -> (char, char) {
    match stream.flow {
        Flow::Read => ('i', 'o'),
        Flow::Write => ('o', 'i'),
    }
}
