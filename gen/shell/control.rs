//! The control slave and the run sequencer, from the register map.

use anyhow::Result;
use askama::Template;

use super::column;
use crate::contract::interface::registers::{FIRST_CORE_ERROR_BIT, Register, Role};
use crate::contract::interface::{ArgumentKind, Interface};
use crate::support::verilog::{bits_for, zero_extend};

pub fn modules(interface: &Interface) -> Result<[String; 2]> {
    let name = interface.name.as_str();
    let registers = interface.registers();
    let words_of = |wanted: fn(&Role) -> bool| registers.iter().filter(|r| wanted(&r.role)).flat_map(words).collect();
    let control = ControlModule {
        name,
        registers: &registers,
        arguments: arguments(interface),
        writable_bits: interface.arguments.iter().map(|argument| bits_for(argument.offset.into())).fold(8, u32::max),
        writable_words: words_of(|role| matches!(role, Role::Argument(_))),
        read_only_words: words_of(|role| matches!(role, Role::Identity(_) | Role::Result)),
    };
    let run = RunModule {
        name,
        ports: interface.ports as u32,
        moved_bits: bits_for(interface.ports as u64),
        error_bits: interface.error_port_bits(),
        first_core_error: FIRST_CORE_ERROR_BIT,
        beat_shift: (interface.axi_width / 8).ilog2(),
    };
    Ok([control.render()?, run.render()?])
}

/// An argument as a Verilog vector.
pub struct Vector<'a> {
    pub name: &'a str,
    pub bits: u32,
}

pub fn arguments(interface: &Interface) -> Vec<Vector<'_>> {
    interface.arguments.iter().map(|argument| Vector { name: &argument.name, bits: argument.kind.bits() }).collect()
}

/// The part of an argument that one write strobe covers.
struct Byte {
    word: String,
    lane: u32,
    bits: String,
    lane_bits: String,
}

impl Vector<'_> {
    fn bytes(&self) -> Vec<Byte> {
        let byte = |low: u32| {
            let high = (low + 7).min(self.bits - 1);
            Byte {
                word: word_address(self.name, low / 32),
                lane: low % 32 / 8,
                bits: format!("[{high}:{low}]"),
                lane_bits: format!("[{}:{}]", high % 32, low % 32),
            }
        };
        (0..self.bits).step_by(8).map(byte).collect()
    }
}

fn word_address(register: &str, word: u32) -> String {
    format!("{}_AT{}", register.to_uppercase(), if word == 0 { "" } else { " + 12'd4" })
}

/// The address and the value of each of a register's words.
fn words(Register { name, role, bytes, .. }: &Register) -> Vec<(String, String)> {
    let value = |word: u32| {
        let half = format!("[{}:{}]", 32 * word + 31, 32 * word);
        match *role {
            Role::Identity(value) => format!("32'h{value:08x}"),
            Role::Argument(ArgumentKind::Scalar { bits }) => zero_extend(&format!("{name}_q"), bits, 32),
            Role::Argument(ArgumentKind::Pointer { .. }) => format!("{name}_q{half}"),
            Role::Control | Role::Result => format!("{name}_i{half}"),
        }
    };
    (0..bytes / 4).map(|word| (word_address(name, word), value(word))).collect()
}

#[derive(Template)]
#[template(path = "common/control.v")]
struct ControlModule<'a> {
    name: &'a str,
    registers: &'a [Register],
    arguments: Vec<Vector<'a>>,
    /// The address bits that tell the writable registers apart: 8, or 10 where the arguments go on after the identity.
    writable_bits: u32,
    writable_words: Vec<(String, String)>,
    read_only_words: Vec<(String, String)>,
}

#[derive(Template)]
#[template(path = "common/run.v")]
struct RunModule<'a> {
    name: &'a str,
    ports: u32,
    moved_bits: u32,
    error_bits: u32,
    first_core_error: u32,
    beat_shift: u32,
}

impl RunModule<'_> {
    /// How many of the ports' bits in `vector` are set.
    fn ones(&self, vector: &str) -> String {
        let bits = (0..self.ports).map(|port| zero_extend(&format!("{vector}[{port}]"), 1, self.moved_bits));
        bits.collect::<Vec<_>>().join(" + ")
    }
}
