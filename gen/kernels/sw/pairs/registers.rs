//! The core's arguments, streams and errors.

use super::PairsDesign;
use super::shape::{FEWEST_RECORD_WORDS, Shape};
use crate::contract::interface::{Argument, ArgumentKind, CoreError, Flow, Interface, Readback, Stream};
use crate::kernels::sw::KERNEL;

/// Not that of `scan` or `filter`, so that a host program which was written for those buffers refuses these.
const FORMAT_VERSION: u32 = 3;

/// Distributed RAM holds so many. Block RAM is for the directions.
const MOST_BEATS: u32 = 32;
/// From this width on, a record is so few beats that they need no queue.
const WIDE_BUS: u32 = 256;

pub const LISTS: &str = "lists";
pub const LIST_BYTES: &str = "list_bytes";
pub const RESULTS: &str = "results";
pub const RESULT_BYTES: &str = "result_bytes";
pub const RECORD_WORDS: &str = "record_words";

pub const BAD_SIZES: &str = "bad_sizes";
pub const BAD_LETTER: &str = "bad_letter";
pub const BAD_PAIR: &str = "bad_pair";
pub const PAIR_TOO_LONG: &str = "pair_too_long";
pub const TOO_MANY_PAIRS: &str = "too_many_pairs";

/// The streams of one array.
pub fn list(array: u32) -> String {
    format!("list{array}")
}

pub fn records(array: u32) -> String {
    format!("records{array}")
}

pub fn interface(design: &PairsDesign) -> Interface {
    let &PairsDesign { pes, max_target, arrays, mode, ref scoring, .. } = design;
    let readback = |offset, name, value, description| Readback { offset, name, value, description };
    let errors = [
        (BAD_SIZES, &*format!("a size is no multiple of 64, or record_words is under {FEWEST_RECORD_WORDS}")),
        (BAD_LETTER, "a code is neither a letter nor all ones"),
        (BAD_PAIR, "a sequence is empty or goes on after its end, or a list ends within a pair"),
        (PAIR_TOO_LONG, &format!("a query has over {pes} letters, or a target over {max_target}")),
        (TOO_MANY_PAIRS, "a list's records do not fit result_bytes"),
    ]
    .map(|(name, description)| CoreError { name, description: description.to_owned() });
    Interface {
        kernel: KERNEL.name,
        name: design.name.to_string(),
        format_version: FORMAT_VERSION,
        fingerprint: format!("pairs {pes} {max_target} {arrays} {mode} {}", scoring.fingerprint()),
        parameters: vec![
            readback(0x140, "pes", pes, "PEs in each array, and the letters of the longest query"),
            readback(0x144, "max_target", max_target, "the letters of the longest target"),
            readback(0x148, "arrays", arrays, "how many lists a job has"),
            readback(0x14c, "mode", mode as u32, "local is 0, global 1, semi-global 2"),
            readback(0x150, "letters", scoring.letters() as u32, "the size of the alphabet"),
        ],
        axi_width: design.axi_width.bits(),
        ports: 1,
        arguments: arguments(design),
        streams: streams(design),
        errors: errors.into(),
    }
}

fn streams(design: &PairsDesign) -> Vec<Stream> {
    let (step_bytes, width) = (Shape::of(design).step_bytes() as u32, design.axi_width.bits());
    let stream = |name, flow, item_bytes: u32, buffer_beats| Stream {
        name,
        flow,
        port: 0,
        item_bits: 8 * item_bytes,
        count_bits: 32 - item_bytes.ilog2(),
        buffer_beats,
        slack: 0,
        is_queued: false,
    };
    let written = if width >= WIDE_BUS { 1 } else { MOST_BEATS };
    let of_array = |array| {
        [stream(list(array), Flow::Read, step_bytes, MOST_BEATS), stream(records(array), Flow::Write, 2, written)]
    };
    (0..design.arrays).flat_map(of_array).collect()
}

fn arguments(design: &PairsDesign) -> Vec<Argument> {
    let (scalar, pointer) = (|bits| ArgumentKind::Scalar { bits }, ArgumentKind::Pointer { port: 0 });
    let (bits, alphabet) = (Shape::of(design).field_bits, String::from_utf8_lossy(design.scoring.alphabet()));
    let end = (1 << (2 * bits)) - 1;
    let lists = format!(
        "a list of pairs for each array, list_bytes apart. A pair is a series of steps. Step i has\n\
         the target's letter i in its low {bits} bits, and the query's above them. A letter is\n\
         its place in {alphabet}, from 0, or all ones past the sequence's end.\n\
         {end:#x} ends a pair, and further {end:#x} are padding.\n\
         {:#x} ends a tile: a pair whose path must end in its last cell",
        end - 1
    );
    let results = "for each array, result_bytes apart: a record for each pair, and then zeros.\n\
                   A record is 16-bit words: two of score, the query's end, the target's end, the path's runs\n\
                   from the last to the first, and zeros. A run is its length, plus 0x4000 if it takes letters\n\
                   of the target alone, 0x8000 of both, or 0xc000 of the query alone";
    [
        (0x10, LISTS, pointer, &*lists),
        (0x18, LIST_BYTES, scalar(32), "the bytes of each list, a multiple of 64"),
        (0x20, RESULTS, pointer, results),
        (0x28, RESULT_BYTES, scalar(32), "the bytes of each array's results, a multiple of 64"),
        (0x30, RECORD_WORDS, scalar(16), "a record's words. If its last is not 0, it may have lost runs"),
    ]
    .map(|(offset, name, kind, text)| Argument { offset, name: name.to_owned(), kind, description: text.to_owned() })
    .into()
}
