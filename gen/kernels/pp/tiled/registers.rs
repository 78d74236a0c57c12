//! The core's arguments, streams and errors.

use super::command::{COUNT_BITS, MOST_PARTICLES, SPARE_BITS};
use super::params::TiledDesign;
use super::shape::{Shape, TOTAL_BITS};
use crate::contract::interface::{Argument, ArgumentKind, CoreError, Flow, Interface, Readback, Stream};

/// Not that of `rows`, so that a host program which was written for those buffers refuses these.
const FORMAT_VERSION: u32 = 2;
/// Commands and reports are rare beside particles, so distributed RAM holds them.
const SMALL_BUFFER_BEATS: u32 = 32;

/// Each name is followed by the number of its port.
pub const SETS: [&str; 2] = ["set_a", "set_b"];
// Each of these is followed by the number of its array.
pub const COMMANDS: &str = "commands";
pub const COMMAND_COUNT: &str = "command_count";
pub const HISTOGRAM: &str = "histogram";
pub const LIST: &str = "list";
pub const PARTICLES: &str = "particles";
pub const REPORT: &str = "report";

pub const TOO_MANY_PARTICLES: &str = "too_many_particles";
pub const BAD_BIN_COUNT: &str = "bad_bin_count";
pub const BAD_COMMAND: &str = "bad_command";
pub const PARTICLE_OUT_OF_RANGE: &str = "particle_out_of_range";
pub const OUTSIDE_WINDOW: &str = "outside_window";
pub const TOO_MANY_PAIRS: &str = "too_many_pairs";

pub fn interface(design: &TiledDesign) -> Interface {
    let readback = |offset, name, value, description| Readback { offset, name, value, description };
    let parameters = vec![
        readback(0x140, "lanes", design.lanes, "pairs a cycle in each array"),
        readback(0x144, "bins", design.bins, "the most bins that a job may have"),
        readback(0x148, "coord_bits", design.coord_bits, "the bits of an unsigned coordinate, and of a distance"),
        readback(0x14c, "arrays", design.arrays, "arrays, each with its own commands and histogram"),
        readback(0x150, "ports", design.ports, "AXI masters; array a uses number a modulo this"),
        readback(0x154, "window", design.window, "the most bins in a command's window"),
    ];
    let values = parameters.iter().map(|Readback { name, value, .. }| format!("{name}={value};"));
    Interface {
        kernel: "pp",
        name: design.name.to_string(),
        format_version: FORMAT_VERSION,
        fingerprint: format!("core=tiled;{}", values.collect::<String>()),
        parameters,
        axi_width: design.axi_width.bits(),
        ports: design.ports as usize,
        arguments: arguments(design),
        streams: (0..design.arrays).flat_map(|array| streams(design, array)).collect(),
        errors: [
            (TOO_MANY_PARTICLES, format!("a set has more than {MOST_PARTICLES} particles")),
            (BAD_BIN_COUNT, format!("bin_count is not 1 to {}", design.bins)),
            (
                BAD_COMMAND,
                "a command reaches beyond its set, the lanes, the window or bin_count, or nothing is held".into(),
            ),
            (PARTICLE_OUT_OF_RANGE, "a coordinate does not fit the design; the histograms are void".into()),
            (OUTSIDE_WINDOW, "a command's window does not cover its pairs; the histograms are void".into()),
            (TOO_MANY_PAIRS, format!("a bin of one array has 2^{TOTAL_BITS} pairs or more; the histograms are void")),
        ]
        .into_iter()
        .map(|(name, description)| CoreError { name, description })
        .collect(),
    }
}

/// The lowest bits of a stream's items that the core never reads.
pub fn spare_bits(stream: &Stream) -> u32 {
    if stream.is_queued { SPARE_BITS } else { 0 }
}

fn streams(design: &TiledDesign, array: u32) -> [Stream; 3] {
    let stream = |name: &str, flow, item_bits, count_bits| Stream {
        name: format!("{name}{array}"),
        flow,
        port: design.port_of(array) as usize,
        item_bits,
        count_bits,
        buffer_beats: SMALL_BUFFER_BEATS,
        slack: 0,
        is_queued: false,
    };
    let buffer_beats = Stream::beats_to_sustain(Flow::Read, 8.0, design.axi_width.bits());
    [
        stream(LIST, Flow::Read, u64::BITS, 32),
        Stream { buffer_beats, is_queued: true, ..stream(PARTICLES, Flow::Read, u64::BITS, COUNT_BITS + 1) },
        stream(REPORT, Flow::Write, TOTAL_BITS, Shape::of(design).bin_bits + 1),
    ]
}

fn arguments(design: &TiledDesign) -> Vec<Argument> {
    let (scalar, pointer) = (ArgumentKind::Scalar { bits: 32 }, |port| ArgumentKind::Pointer { port: port as usize });
    let (most, width) = ((1u32 << design.coord_bits) - 1, 1u32 << design.bin_shift());
    let mut all = vec![
        (
            0x10,
            "bin_count".to_owned(),
            scalar,
            format!("the bins to report, 1 to {}; each is {width} wide", design.bins),
        ),
        (0x18, "count_a".to_owned(), scalar, format!("the particles in set_a, 0 to {MOST_PARTICLES}")),
        (0x20, "count_b".to_owned(), scalar, format!("the particles in set_b, 0 to {MOST_PARTICLES}")),
    ];
    let set_a = format!("count_a particles to hold, 64 bits each: x, y, z (0 to {most}) from bits 4, 24 and 44");
    for port in 0..design.ports {
        let texts = [set_a.as_str(), "count_b particles to pass, as in set_a0"];
        for ((offset, name), text) in [0x28, 0x30].into_iter().zip(SETS).zip(texts) {
            let text = if port == 0 { text.to_owned() } else { format!("a copy of {name}0") };
            all.push((offset + 0x10 * port, format!("{name}{port}"), pointer(port), text));
        }
    }
    let commands = format!(
        "command_count0 commands of 64 bits. Bits 1:0 are the kind:\n\
         0 sets the centre, a point near the particles to hold, laid out as a particle;\n\
         1 holds up to {} of set_a in the lanes; 2 also pairs those with each other;\n\
         3 pairs some of set_b with those held.\n\
         Kinds 1 to 3 give the first particle (21:2), the count less one (33:22), and a window of\n\
         at most {} bins: its lowest (48:34) and highest (63:49).\n\
         In whole bins from the centre, if the farthest held particle is at r, the window\n\
         must cover d - r - 1 to d + r + 1 for each particle at d that is paired",
        design.lanes, design.window
    );
    for array in 0..design.arrays {
        let port = pointer(design.port_of(array));
        for (offset, name, kind, text) in [
            (0x200, COMMANDS, port, commands.as_str()),
            (0x208, COMMAND_COUNT, scalar, "the commands of array 0"),
            (0x210, HISTOGRAM, port, "bin_count unsigned 32-bit counts of the pairs of array 0"),
        ] {
            let text = if array == 0 { text.to_owned() } else { format!("as {name}0, for array {array}") };
            all.push((offset + 0x18 * array, format!("{name}{array}"), kind, text));
        }
    }
    all.into_iter().map(|(offset, name, kind, description)| Argument { offset, name, kind, description }).collect()
}
