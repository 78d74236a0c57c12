//! The C header, and a host program with one job to run.

use std::fmt::Write;

use anyhow::Result;
use askama::Template;

use super::{File, Project};
use crate::boards::Board;
use crate::boards::wiring::{CALIBRATION_BITS, CALIBRATION_MARK, CALIBRATION_OFFSET};
use crate::contract::interface::registers::{self, Register, Role};
use crate::contract::interface::{ArgumentKind, BUFFER_ALIGNMENT, Interface};
use crate::contract::job::{Buffer, Case};
use crate::support::verilog;

const BYTES_A_LINE: usize = 16;

#[derive(Template)]
#[template(path = "host/registers.h")]
struct CHeader<'a> {
    interface: &'a Interface,
    prefix: &'a str,
    channel_bytes: u64,
}

#[derive(Template)]
#[template(path = "host/host.c")]
struct HostProgram<'a> {
    interface: &'a Interface,
    prefix: &'a str,
    has_xrt: bool,
}

#[derive(Template)]
#[template(path = "host/link-xdma.h")]
struct XdmaLink<'a> {
    prefix: &'a str,
}

#[derive(Template)]
#[template(path = "host/link-xrt.h")]
struct XrtLink<'a> {
    interface: &'a Interface,
}

#[derive(Template)]
#[template(path = "host/example.h")]
struct Example<'a> {
    name: &'a str,
    prefix: &'a str,
    arrays: Vec<(String, &'a [u8])>,
    buffers: Vec<ExampleBuffer<'a>>,
    scalars: Vec<(&'a str, u32)>,
}

struct ExampleBuffer<'a> {
    name: &'a str,
    argument: usize,
    bytes: usize,
    /// The names of its input, golden answer and mask, or `NULL`.
    arrays: [String; 3],
}

/// The register map for C.
pub fn header(interface: &Interface, board: &Board) -> Result<String> {
    let (prefix, channel_bytes) = (&interface.name.to_uppercase(), board.memory.channel_bytes());
    Ok(CHeader { interface, prefix, channel_bytes }.render()?)
}

pub fn files(project: &Project, case: &Case) -> Result<Vec<File>> {
    let (interface, name) = (&project.interface, project.name());
    let (prefix, has_xrt) = (&name.to_uppercase(), project.board.vitis.is_some());
    let mut files = vec![
        File::new(format!("host/{name}.h"), header(interface, project.board)?),
        File::new(format!("host/{name}_example.h"), Example::new(interface, prefix, case).render()?),
        File::new("host/host.c", HostProgram { interface, prefix, has_xrt }.render()?),
        // No kernel's name has a hyphen, so no kernel's header has these names.
        File::new("host/link-xdma.h", XdmaLink { prefix }.render()?),
    ];
    if has_xrt {
        files.push(File::new("host/link-xrt.h", XrtLink { interface }.render()?));
    }
    Ok(files)
}

impl<'a> Example<'a> {
    /// Every argument is listed, used or not: the kernel refuses a misaligned pointer that an earlier program left.
    fn new(interface: &'a Interface, prefix: &'a str, case: &'a Case) -> Self {
        let (mut arrays, mut buffers, mut scalars) = (Vec::new(), Vec::new(), Vec::new());
        for (number, argument) in interface.arguments.iter().enumerate() {
            let name = argument.name.as_str();
            if let ArgumentKind::Scalar { .. } = argument.kind {
                scalars.push((name, case.job.scalar(name)));
                continue;
            }
            let buffer = case.job.buffers.iter().find(|(known, _)| known == name).map(|(_, buffer)| buffer);
            let golden = case.outputs.iter().find(|golden| golden.argument == name);
            let contents = [
                ("input", if let Some(Buffer::Input(bytes)) = buffer { Some(bytes) } else { None }),
                ("golden", golden.map(|golden| &golden.bytes)),
                ("mask", golden.and_then(|golden| golden.mask.as_ref())),
            ];
            let declare = |(role, bytes): (&str, Option<&'a Vec<u8>>)| {
                let Some(bytes) = bytes else { return "NULL".to_owned() };
                arrays.push((format!("{name}_{role}"), bytes.as_slice()));
                format!("{name}_{role}")
            };
            let bytes = buffer.map_or(0, Buffer::bytes);
            buffers.push(ExampleBuffer { name, argument: number, bytes, arrays: contents.map(declare) });
        }
        Self { name: &interface.name, prefix, arrays, buffers, scalars }
    }
}

/// C's comments are Verilog's, except that a backslash carries one on to the next line.
fn comment(register: &Register) -> String {
    let width = match register.role {
        Role::Argument(ArgumentKind::Pointer { .. }) => "A 64-bit address: ",
        _ if register.bytes == 8 => "64 bits: ",
        _ => "",
    };
    verilog::comment(&format!("{width}{}", register.description.trim_end()).replace('\\', "(backslash)"))
}

/// The lines of an array's initialiser. C fills in those that are all zero.
fn initialiser(bytes: &[u8]) -> String {
    let mut text = String::new();
    let lines = (0..).step_by(BYTES_A_LINE).zip(bytes.chunks(BYTES_A_LINE));
    for (at, line) in lines.filter(|(_, line)| line.iter().any(|&byte| byte != 0)) {
        let values: Vec<String> = line.iter().map(|byte| format!("{byte:#04x}")).collect();
        let _ = writeln!(text, "    [{at}] = {},", values.join(", "));
    }
    if text.is_empty() { "    0,\n".to_owned() } else { text }
}
