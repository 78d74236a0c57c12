//! A self-checking testbench in plain Verilog, and its golden vectors.

use anyhow::Result;
use askama::Template;

use super::{File, Project};
use crate::contract::interface::registers::{MISALIGNED_POINTER, Role};
use crate::contract::interface::{ArgumentKind, BUFFER_ALIGNMENT, Interface};
use crate::contract::job::{Buffer, Case};
use crate::runtime::{MemoryMap, Placement};
use crate::shell::{self, Pin};

/// A job hangs once it has had this many times its ideal cycles, and `HANG_MARGIN` more.
const HANG_FACTOR: u64 = 16;
const HANG_MARGIN: u64 = 10_000;

/// One line of a `.mem` file.
type VectorLine = [u8; BUFFER_ALIGNMENT];

#[derive(Template)]
#[template(path = "export/testbench.v")]
struct Testbench<'a> {
    name: &'a str,
    interface: &'a Interface,
    width: u32,
    pins: Vec<Pin>,
    masters: Vec<String>,
    /// The size of each master's memory.
    lines: u64,
    /// Each job's statements.
    jobs: Vec<Vec<String>>,
    vectors: Vectors,
}

#[derive(Default)]
struct Vectors {
    inputs: Vec<VectorLine>,
    /// Zero where the mask is, so that a change to any bit of it is noticed.
    expected: Vec<VectorLine>,
    mask: Vec<VectorLine>,
}

pub fn files(project: &Project, cases: &[Case]) -> Result<[File; 4]> {
    let interface = &project.interface;
    let mut bench = Testbench {
        name: project.name(),
        interface,
        width: interface.axi_width,
        pins: shell::axi_pins(interface),
        masters: project.masters(),
        lines: 1,
        jobs: Vec::new(),
        vectors: Vectors::default(),
    };
    for (seed, case) in (1..).zip(cases) {
        let memory = |port| base(port)..base(port + 1);
        bench.add(case, &MemoryMap::new(interface, &case.job, Placement::AcrossPages(seed), memory, Vec::new())?);
    }
    bench.add_refusal();
    let Vectors { inputs, expected, mask } = &bench.vectors;
    Ok([
        File::new(format!("sim/{}_tb.v", bench.name), bench.render()?),
        File::new("sim/input.mem", hex(inputs)),
        File::new("sim/expected.mem", hex(expected)),
        File::new("sim/mask.mem", hex(mask)),
    ])
}

/// Far from 0 and from each other, so that a pointer's upper word matters.
fn base(port: usize) -> u64 {
    (port as u64 + 1) << 40
}

impl Testbench<'_> {
    fn add(&mut self, case: &Case, layout: &MemoryMap) {
        let Vectors { inputs, expected, mask } = &mut self.vectors;
        let mut steps = vec![format!("begin_job({})", case.job.most_cycles())];
        let mut checks = Vec::new();
        for ((name, buffer), region) in case.job.buffers.iter().zip(&layout.regions) {
            self.lines = self.lines.max((region.address + region.bytes - base(region.port)) / BUFFER_ALIGNMENT as u64);
            let call = |task, (first, count)| {
                format!("memory{}.{task}(64'h{:x}, {first}, {count})", region.port, region.address)
            };
            if let Buffer::Input(contents) = buffer {
                steps.push(call("load", append(inputs, contents)));
            }
            if let Some(golden) = case.outputs.iter().find(|golden| golden.argument == *name) {
                let bits: Vec<u8> = (0..golden.bytes.len()).map(|at| golden.mask_at(at)).collect();
                let bytes: Vec<u8> = golden.bytes.iter().zip(&bits).map(|(byte, matters)| byte & matters).collect();
                append(mask, &bits);
                checks.push(call("compare", append(expected, &bytes)));
            }
        }
        for argument in &self.interface.arguments {
            let register = argument.name.to_uppercase();
            steps.push(match argument.kind {
                ArgumentKind::Pointer { .. } => {
                    format!("write_pointer({register}_AT, 64'h{:x})", layout.address(&argument.name))
                }
                ArgumentKind::Scalar { .. } => {
                    format!("write_register({register}_AT, 32'd{})", case.job.scalar(&argument.name))
                }
            });
        }
        steps.extend(["run", "check_register(STATUS_AT, 32'h0)"].map(str::to_owned));
        self.jobs.push([steps, checks].concat());
    }

    /// The last job again with a misaligned pointer, which shows that errors reach the status register.
    fn add_refusal(&mut self) {
        let pointer = self.interface.pointers().next();
        let error = self.interface.error_bits().into_iter().find(|error| error.name == MISALIGNED_POINTER);
        self.jobs.extend(pointer.zip(error).map(|(pointer, error)| {
            vec![
                "begin_job(0)".to_owned(),
                format!("write_pointer({}_AT, 64'h4)", pointer.name.to_uppercase()),
                "run".to_owned(),
                format!("check_register(STATUS_AT, 32'h{:x})", 1u32 << error.bit),
            ]
        }));
    }
}

/// Adds the bytes, padded with zeros, and gives their first line and how many lines they take.
fn append(lines: &mut Vec<VectorLine>, bytes: &[u8]) -> (usize, usize) {
    let first = lines.len();
    let padded = |chunk: &[u8]| std::array::from_fn(|at| chunk.get(at).copied().unwrap_or(0));
    lines.extend(bytes.chunks(BUFFER_ALIGNMENT).map(padded));
    (first, lines.len() - first)
}

fn hex(lines: &[VectorLine]) -> String {
    let digits = |byte: &u8| [byte >> 4, byte & 15].map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)]));
    lines.iter().flat_map(|line| line.iter().rev().flat_map(digits).chain(['\n'])).collect()
}
