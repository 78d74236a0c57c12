//! The core's arguments, streams and errors.

use super::FilterDesign;
use super::shape::{COST_BITS, SECTION_SEGMENTS, SEGMENT_LINES, SEGMENT_PES, SETTINGS_LINE, Shape};
use crate::contract::interface::{Argument, ArgumentKind, CoreError, Flow, Interface, Readback, Stream};
use crate::kernels::sw::KERNEL;

/// Not that of `scan`, so that a host program which was written for those buffers refuses these.
const FORMAT_VERSION: u32 = 2;

/// Distributed RAM holds so many. That covers a board's latency at a letter a cycle, and is quicker than block RAM.
const MOST_BEATS: u32 = 32;

// Each is an argument and a stream.
pub const PROFILE: &str = "profile";
pub const TARGETS: &str = "targets";
pub const MARKS: &str = "marks";

pub const TARGET_BYTES: &str = "target_bytes";
pub const TARGET_COUNT: &str = "target_count";

pub const BAD_LETTER: &str = "bad_letter";
pub const WRONG_TARGET_COUNT: &str = "wrong_target_count";

pub fn interface(design: &FilterDesign) -> Interface {
    let readback = |offset, name, value, description| Readback { offset, name, value, description };
    let error = |name, description: &str| CoreError { name, description: description.to_owned() };
    Interface {
        kernel: KERNEL.name,
        name: design.name.to_string(),
        format_version: FORMAT_VERSION,
        fingerprint: format!("core=filter;pes={};score_bits={};", design.pes, design.score_bits),
        parameters: vec![
            readback(0x140, "pes", design.pes, "PEs in the chain"),
            readback(0x144, "score_bits", design.score_bits, "the bits of a score, a gap's costs and a limit"),
        ],
        axi_width: design.axi_width.bits(),
        ports: 1,
        arguments: arguments(design),
        streams: streams(design),
        errors: vec![
            error(
                BAD_LETTER,
                &format!("a target's byte is neither below {SETTINGS_LINE} nor 0xff; the marks are void"),
            ),
            error(WRONG_TARGET_COUNT, "the targets do not have target_count end marks, or do not end with one"),
        ],
    }
}

fn streams(design: &FilterDesign) -> Vec<Stream> {
    let shape = Shape::of(design);
    let stream = |name: &str, flow, item_bits, count_bits, bytes_per_cycle| Stream {
        name: name.to_owned(),
        flow,
        port: 0,
        item_bits,
        count_bits,
        buffer_beats: Stream::beats_to_sustain(flow, bytes_per_cycle, design.axi_width.bits()).min(MOST_BEATS),
        slack: 0,
        is_queued: false,
    };
    let marks = stream(MARKS, Flow::Write, SECTION_SEGMENTS, 32 + shape.words.ilog2(), 2.0);
    vec![
        stream(PROFILE, Flow::Read, 8 * SEGMENT_PES, shape.line_count_bits(), SEGMENT_PES.into()),
        stream(TARGETS, Flow::Read, 8, 32, 1.0),
        Stream { slack: shape.collecting_cycles(), ..marks },
    ]
}

fn arguments(design: &FilterDesign) -> Vec<Argument> {
    let (scalar, pointer, shape) =
        (ArgumentKind::Scalar { bits: 32 }, ArgumentKind::Pointer { port: 0 }, Shape::of(design));
    let (costs, highest) = (1 << (COST_BITS - 1), design.highest_score());
    let profile = format!(
        "the queries, each in whole segments of {SEGMENT_PES} PEs.\n\
         {SEGMENT_LINES} lines of {SEGMENT_PES} bytes for each of the {} segments. In line c, byte j is what\n\
         PE j's letter costs against the target code c: minus its score, -{costs} to {}.\n\
         Line {SETTINGS_LINE} holds the segment's settings, a byte each: what opening a gap costs, what each of\n\
         its letters costs, the limit, which is the highest score that is not marked (each 0 to {highest}),\n\
         and 1 if a query starts here or 0 if one goes on",
        shape.segments,
        costs - 1
    );
    let marks = format!(
        "{} bytes for each target.\nBit s is set if segment s, or an earlier one of its query, passed its limit",
        shape.mark_bytes()
    );
    let targets = format!("each target's codes, a byte each and below {SETTINGS_LINE}, and then 0xff");
    [
        (0x10, PROFILE, pointer, profile.as_str()),
        (0x18, TARGETS, pointer, &targets),
        (0x20, TARGET_BYTES, scalar, "all the targets' letters and end marks"),
        (0x28, TARGET_COUNT, scalar, "how many targets there are"),
        (0x30, MARKS, pointer, &marks),
    ]
    .map(|(offset, name, kind, text)| Argument { offset, name: name.to_owned(), kind, description: text.to_owned() })
    .into()
}
