//! What a kernel shows to the outside, defined once: arguments, streams, errors and identity.

mod core_ports;
mod options;
pub mod registers;

pub use options::{AxiWidth, ModuleName, ShellOptions};

/// Every buffer starts on a multiple of this many bytes and is padded to one: the widest AXI beat.
pub const BUFFER_ALIGNMENT: usize = 64;

/// One design's registers and memory traffic. The shell's Verilog, the C header and kernel.xml all come from it.
#[derive(Debug, Clone)]
pub struct Interface {
    /// The kernel's subcommand: `sw` or `pp`.
    pub kernel: &'static str,
    /// The top module's name, and the prefix of every other module.
    pub name: String,
    /// The version of the kernel's register map and buffer layouts.
    pub format_version: u32,
    /// Everything that shapes the hardware's behaviour, as text. Its hash is an identity register.
    pub fingerprint: String,
    pub parameters: Vec<Readback>,
    pub axi_width: u32,
    /// How many AXI masters there are: `m_axi_gmem0` and up.
    pub ports: usize,
    pub arguments: Vec<Argument>,
    pub streams: Vec<Stream>,
    /// The core's own errors, in the order of its `error_o` bits.
    pub errors: Vec<CoreError>,
}

impl Interface {
    /// The arguments that are addresses.
    pub fn pointers(&self) -> impl Iterator<Item = &Argument> {
        self.arguments.iter().filter(|argument| matches!(argument.kind, ArgumentKind::Pointer { .. }))
    }

    /// The width of the core's `error_o`, which is there even if it has no errors.
    pub fn error_port_bits(&self) -> u32 {
        self.errors.len().max(1) as u32
    }
}

/// A parameter of the design that the host can read, and so tell which design a bitstream holds.
#[derive(Debug, Clone)]
pub struct Readback {
    /// Of its register. The shell leaves 0x140 to 0x1ff free for these.
    pub offset: u32,
    pub name: &'static str,
    pub value: u32,
    pub description: &'static str,
}

#[derive(Debug, Clone)]
pub struct Argument {
    /// Of its register. The shell leaves 0x10 to 0xff free for these, and all from 0x200 on.
    pub offset: u32,
    pub name: String,
    pub kind: ArgumentKind,
    /// What it means; for a pointer, the buffer's layout. May run over several lines.
    pub description: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ArgumentKind {
    /// A 64-bit address, reached through master `port`.
    Pointer { port: usize },
    /// An unsigned value of which `bits` (1 to 32) are kept.
    Scalar { bits: u32 },
}

/// A sequence of items between the core and DRAM. The shell turns it into bursts.
#[derive(Debug, Clone)]
pub struct Stream {
    pub name: String,
    pub flow: Flow,
    pub port: usize,
    /// A power of two, narrower or wider than the bus. Items lie in memory little-endian, without gaps.
    pub item_bits: u32,
    /// The width of a transfer's item count.
    pub count_bits: u32,
    /// Beats for the shell to buffer, a power of two; `shell::StreamShape` rounds it. It bounds the burst length and the reads in flight.
    pub buffer_beats: u32,
    /// 0 for a plain handshake, as every read has. Otherwise `ready` says that the core may push an item in this
    /// cycle and in each of this many more, and `valid` is such a push.
    pub slack: u32,
    /// A read whose transfers queue up: it is idle once it has asked for all of one, before the items have come.
    /// Each must be a whole multiple of `BUFFER_ALIGNMENT`, and the core must take them all before it is done.
    pub is_queued: bool,
}

impl Stream {
    /// The `buffer_beats` that sustain `bytes_per_cycle`, or the whole bus if that is less, behind a real DRAM.
    pub fn beats_to_sustain(flow: Flow, bytes_per_cycle: f64, axi_width: u32) -> u32 {
        // A read holds its room for a round trip: up to 160 cycles on the boards, and as many as 64 more behind
        // another stream's burst. A write holds it behind two bursts at the channel's write rate.
        let cycles_held = match flow {
            Flow::Read => 224.0,
            Flow::Write => 192.0,
        };
        let beats_per_cycle = (bytes_per_cycle * 8.0 / f64::from(axi_width)).min(1.0);
        ((beats_per_cycle * cycles_held * 1.5).ceil() as u32).next_power_of_two().max(2)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Flow {
    Read,
    Write,
}

#[derive(Debug, Clone)]
pub struct CoreError {
    pub name: &'static str,
    pub description: String,
}
