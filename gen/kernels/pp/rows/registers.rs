//! The core's arguments, streams and errors.

use super::params::RowsDesign;
use super::shape::{COUNT_BITS, Shape};
use crate::contract::interface::{Argument, ArgumentKind, CoreError, Flow, Interface, Readback, Stream};
use crate::kernels::pp::{MAX_BIN_SHIFT, MAX_PARTICLES};

const FORMAT_VERSION: u32 = 1;

pub const HELD: &str = "held";
pub const PASSING: &str = "passing";
pub const REPORT: &str = "report";
pub const SETS: [&str; 2] = ["set_a", "set_b"];
pub const HISTOGRAM: &str = "histogram";
pub const TOO_MANY_PARTICLES: &str = "too_many_particles";
pub const BAD_BIN_SHIFT: &str = "bad_bin_shift";
pub const BAD_FIRST_BIN: &str = "bad_first_bin";
pub const PARTICLE_OUT_OF_RANGE: &str = "particle_out_of_range";

pub fn interface(design: &RowsDesign) -> Interface {
    let shape = Shape::of(design);
    let readback = |offset, name, value, description| Readback { offset, name, value, description };
    let parameters = vec![
        readback(0x140, "lanes", design.lanes, "pairs a cycle"),
        readback(0x144, "bins", design.bins, "the bins that one job fills"),
        readback(0x148, "coord_bits", design.coord_bits, "the bits of an unsigned coordinate"),
        readback(0x14c, "weight_bits", design.weight_bits, "the bits of a signed weight"),
        readback(0x150, "moments", design.moments.into(), "whether each bin also sums weight x squared distance"),
    ];
    let axi_width = design.axi_width.bits();
    let stream = |name: &str, flow, item_bits: u32, count_bits| {
        let buffer_beats = Stream::beats_to_sustain(flow, f64::from(item_bits / 8), axi_width);
        Stream { name: name.to_owned(), flow, port: 0, item_bits, count_bits, buffer_beats, slack: 0, is_queued: false }
    };
    Interface {
        kernel: "pp",
        name: design.name.to_string(),
        format_version: FORMAT_VERSION,
        fingerprint: parameters.iter().map(|Readback { name, value, .. }| format!("{name}={value};")).collect(),
        parameters,
        axi_width,
        ports: 1,
        arguments: arguments(design, &shape),
        streams: vec![
            stream(HELD, Flow::Read, shape.particle_bits(), COUNT_BITS),
            stream(PASSING, Flow::Read, shape.particle_bits(), COUNT_BITS),
            stream(REPORT, Flow::Write, shape.entry_bits(), shape.bin_bits + 1),
        ],
        errors: [
            (TOO_MANY_PARTICLES, format!("a set has more than {MAX_PARTICLES} particles")),
            (BAD_BIN_SHIFT, format!("bin_shift is above {MAX_BIN_SHIFT}")),
            (BAD_FIRST_BIN, format!("first_bin is not a multiple of {}", design.bins)),
            (PARTICLE_OUT_OF_RANGE, "a coordinate or a weight does not fit the design; the histogram is void".into()),
        ]
        .into_iter()
        .map(|(name, description)| CoreError { name, description })
        .collect(),
    }
}

fn arguments(design: &RowsDesign, shape: &Shape) -> Vec<Argument> {
    let (field, word, bins, weights) = (shape.field_bits, shape.word_bits(), design.bins, design.limits().weights());
    let set_a = format!(
        "count_a particles, each four {field}-bit numbers: x, y, z (0 to {})\nand a signed weight ({} to {})",
        design.limits().max_coordinate(),
        weights.start(),
        weights.end()
    );
    let moment = if design.moments { ",\nthen the like sum of weight product x squared distance" } else { "" };
    let histogram = format!(
        "{bins} bins from first_bin up, each the signed {word}-bit sum of its pairs' weight products{moment}.\n\
         One more entry of that size follows: the number of pairs outside these bins"
    );
    let (pointer, scalar) = (ArgumentKind::Pointer { port: 0 }, ArgumentKind::Scalar { bits: 32 });
    [
        (0x10, SETS[0], pointer, set_a),
        (0x18, SETS[1], pointer, "count_b particles, as in set_a; read only with two_sets".into()),
        (0x20, HISTOGRAM, pointer, histogram),
        (0x28, "count_a", scalar, format!("the particles in set_a, 0 to {MAX_PARTICLES}")),
        (0x30, "count_b", scalar, format!("the particles in set_b, 0 to {MAX_PARTICLES}")),
        (
            0x38,
            "two_sets",
            ArgumentKind::Scalar { bits: 1 },
            "set_a against set_b if 1, else each pair within set_a once".into(),
        ),
        (0x40, "bin_shift", scalar, format!("a pair's bin is floor(distance) >> bin_shift; 0 to {MAX_BIN_SHIFT}")),
        (0x48, "first_bin", scalar, format!("the lowest bin that this job fills, a multiple of {bins}")),
    ]
    .into_iter()
    .map(|(offset, name, kind, description)| Argument { offset, name: name.to_owned(), kind, description })
    .collect()
}
