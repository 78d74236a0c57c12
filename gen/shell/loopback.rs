//! Tests the shell around a core that only copies: each lane reads a buffer twice over and writes it to its own.

use std::fmt::Write;

use crate::boards::Target;
use crate::check;
use crate::contract::interface::{Argument, ArgumentKind, BUFFER_ALIGNMENT, Flow, Interface, Stream};
use crate::contract::job::{Buffer, Case, Expected, Job};
use crate::runtime::Device;
use crate::runtime::simulator::{Build, DramSpeed, SimSetup, Simulator};
use crate::support::tools::Tool;

/// Item bits, beats read ahead, beats held for writing, slack, and the port written through.
struct Lane(u32, u32, u32, u32, usize);

/// Between them, at any bus width: every storage and every conversion, each with and without slack.
const LANES: [Lane; 8] = [
    Lane(8, 1, 1, 0, 0),
    Lane(8, 16, 16, 8, 0),
    Lane(32, 2, 64, 0, 0),
    Lane(64, 512, 512, 8, 1),
    Lane(128, 2, 2, 0, 0),
    Lane(512, 512, 512, 0, 1),
    Lane(1024, 32, 1, 0, 1),
    Lane(2048, 64, 256, 8, 1),
];

fn interface(axi_width: u32) -> Interface {
    let argument = |offset, name: String, kind| Argument { offset, name, kind, description: "for the test".to_owned() };
    let mut arguments = vec![argument(0x10, "source".to_owned(), ArgumentKind::Pointer { port: 0 })];
    let mut streams = Vec::new();
    for (lane, &Lane(item_bits, read_beats, write_beats, slack, port)) in LANES.iter().enumerate() {
        arguments.push(argument(0x20 + 16 * lane as u32, format!("copy{lane}"), ArgumentKind::Pointer { port }));
        arguments.push(argument(0x28 + 16 * lane as u32, format!("items{lane}"), ArgumentKind::Scalar { bits: 14 }));
        let (name, flow) = (format!("in{lane}"), Flow::Read);
        let read = Stream {
            name,
            flow,
            port: 0,
            item_bits,
            count_bits: 14,
            buffer_beats: read_beats,
            slack: 0,
            is_queued: false,
        };
        let (name, flow) = (format!("out{lane}"), Flow::Write);
        streams.extend([Stream { name, flow, port, buffer_beats: write_beats, slack, ..read }, read]);
    }
    Interface {
        kernel: "copy",
        name: "loopback".to_owned(),
        format_version: 1,
        fingerprint: axi_width.to_string(),
        parameters: Vec::new(),
        axi_width,
        ports: 2,
        arguments,
        streams,
        errors: Vec::new(),
    }
}

fn core() -> String {
    let (mut ports, mut body) = (String::new(), String::new());
    for (n, &Lane(item_bits, _, _, slack, _)) in LANES.iter().enumerate() {
        let top = item_bits - 1;
        write!(
            ports,
            ", input wire [63:0] copy{n}_i, input wire [13:0] items{n}_i,
             input wire in{n}_valid_i, output wire in{n}_ready_o, input wire [{top}:0] in{n}_data_i,
             output wire out{n}_valid_o, input wire out{n}_ready_i, output wire [{top}:0] out{n}_data_o"
        )
        .unwrap();
        for (s, pointer) in [(format!("in{n}"), "source".to_owned()), (format!("out{n}"), format!("copy{n}"))] {
            write!(
                ports,
                ", output wire {s}_start_o, input wire {s}_idle_i,
                 output wire [63:0] {s}_address_o, output wire [13:0] {s}_count_o"
            )
            .unwrap();
            writeln!(
                body,
                "assign {{{s}_start_o, {s}_address_o, {s}_count_o}} = {{go[{n}], {pointer}_i, items{n}_i}};"
            )
            .unwrap();
        }
        // With slack, the lane heeds ready as late as it may.
        let ready = if slack == 0 {
            format!("assign in{n}_ready_o = out{n}_ready_i; assign out{n}_valid_o = in{n}_valid_i;")
        } else {
            format!(
                "reg [{slack}:1] late{n}_q;
                 always @(posedge clk) late{n}_q <= {{late{n}_q[{slack}-1:1], out{n}_ready_i}};
                 assign in{n}_ready_o = late{n}_q[{slack}]; assign out{n}_valid_o = in{n}_valid_i && in{n}_ready_o;"
            )
        };
        writeln!(
            body,
            "{ready} assign out{n}_data_o = in{n}_data_i; assign idle[{n}] = in{n}_idle_i && out{n}_idle_i;"
        )
        .unwrap();
    }
    format!(
        "module loopback_core (input wire clk, input wire rst, input wire start_i, output wire done_o,
           output wire [0:0] error_o, input wire [63:0] source_i {ports});
         wire [7:0] idle;
         reg [7:0] first_q, second_q;
         reg busy_q;
         wire [7:0] go = idle & (first_q | second_q);
         assign done_o = busy_q && second_q == 8'd0;
         assign error_o = 1'b0;
         always @(posedge clk) begin
           first_q <= rst ? 8'd0 : {{8{{start_i}}}} | first_q & ~go;
           second_q <= rst ? 8'd0 : {{8{{start_i}}}} | second_q & ~(go & ~first_q);
           busy_q <= !rst && (start_i || busy_q && !done_o);
         end
         {body} endmodule"
    )
}

fn verilog(axi_width: u32) -> String {
    super::around(&interface(axi_width), &core(), "").unwrap()
}

/// Lane `n` copies `items[n]` items, and fills its last beat with zeros.
fn case(axi_width: u32, items: [u32; 8]) -> Case {
    let lengths: Vec<_> = LANES.iter().zip(items).map(|(lane, items)| (lane.0 / 8 * items) as usize).collect();
    let mut random = fastrand::Rng::with_seed(items[0].into());
    let longest = lengths.iter().max().unwrap().next_multiple_of(BUFFER_ALIGNMENT);
    let source: Vec<_> = (0..longest).map(|_| random.u8(1..)).collect();
    let mut job = Job { ideal_cycles: 4 * lengths.iter().sum::<usize>() as u64, ..Job::default() };
    let mut outputs = Vec::new();
    for (lane, length) in lengths.into_iter().enumerate() {
        let mut bytes = source[..length].to_vec();
        bytes.resize(length.next_multiple_of(axi_width as usize / 8), 0);
        job.buffers.push((format!("copy{lane}"), Buffer::Output(bytes.len())));
        job.scalars.push((format!("items{lane}"), items[lane]));
        let explain = Box::new(move |bit, _: &[u8], _: &[u8]| format!("bit {bit} of lane {lane} is wrong"));
        outputs.push(Expected { argument: format!("copy{lane}"), bytes, mask: None, explain });
    }
    job.buffers.push(("source".to_owned(), Buffer::Input(source)));
    Case { name: format!("{items:?}"), job, errors: Vec::new(), outputs }
}

fn device(axi_width: u32) -> Device {
    let build = Build { verilog: &verilog(axi_width), file_name: "", top: "loopback", instruments: Default::default() };
    let setup = SimSetup::new(Target::new("ku3", 250.0).unwrap());
    Device::new(Box::new(Simulator::launch(&build.program(|| ()).unwrap(), &setup).unwrap()), interface(axi_width))
}

fn copies_every_length_at_full_rate(axi_width: u32) {
    let mut device = device(axi_width);
    let mut cases: Vec<_> = [0, 1, 2, 7, 8, 9, 63, 64, 65].map(|items| case(axi_width, [items; 8])).into();
    cases.push(case(axi_width, [300, 4097, 1023, 1500, 257, 700, 33, 200]));
    for trial in check::suite(&cases, true) {
        trial.run(&mut device, 1, &|_| ()).unwrap_or_else(|error| panic!("{}: {error:#}", trial.name));
    }

    // Lanes with room for it move an item or a beat in every cycle: more items cost just that many cycles.
    let simulator = device.bus().simulator().unwrap();
    simulator.set_timing(Some(DramSpeed { latency_cycles: 20, ..DramSpeed::PERFECT })).unwrap();
    simulator.set_stalls(crate::runtime::simulator::Stalls::NONE, 0).unwrap();
    for lane in [1, 3, 5, 7] {
        let mut cycles = |count| {
            let items = std::array::from_fn(|other| if other == lane { count } else { 0 });
            device.run(case(axi_width, items).job, &|_| ()).unwrap().counters.cycles
        };
        let (extra, ideal) = (cycles(8192) - cycles(4096), 2 * 4096 * u64::from((LANES[lane].0 / axi_width).max(1)));
        assert!(extra.abs_diff(ideal) <= 16, "lane {lane} took {extra} cycles for {ideal} steps");
    }
}

#[test]
fn a_64_bit_bus_copies_every_length_at_full_rate() {
    copies_every_length_at_full_rate(64);
}

#[test]
fn a_512_bit_bus_copies_every_length_at_full_rate() {
    copies_every_length_at_full_rate(512);
}

#[test]
fn every_bus_width_is_lint_clean() {
    let folder = tempfile::tempdir().unwrap();
    for axi_width in [64, 128, 256, 512] {
        std::fs::write(folder.path().join("loopback.v"), verilog(axi_width)).unwrap();
        let lint = ["--lint-only", "-Wall", "-Wno-DECLFILENAME", "loopback.v"];
        Tool::VERILATOR.command().args(lint).current_dir(&folder).run().unwrap();
    }
}

#[test]
fn a_register_that_collides_or_strays_is_refused() {
    for (offset, cause) in [(0x100, "collides with magic"), (0x28, "collides with items0"), (0x1000, "cannot be at")] {
        let mut interface = interface(64);
        interface.arguments[0].offset = offset;
        assert!(super::around(&interface, &core(), "").unwrap_err().to_string().contains(cause), "{cause}");
    }
}
