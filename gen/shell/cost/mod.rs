//! The area of rtl-templates/common, counted from a kernel's interface.

use std::ops::Range;

use super::datapath::{Storage, StreamShape};
use crate::contract::Core;
use crate::contract::cost::{Area, Coefficients, multiplexer};
use crate::contract::interface::{Flow, Interface};
use crate::support::verilog::bits_for;

/// Of an address, above a buffer's alignment.
const ADDRESS_BITS: u32 = 58;
/// The depth of a port's queue of bursts.
const BURSTS_IN_FLIGHT: u32 = 32;

static COEFFICIENTS: Coefficients = Coefficients::new(include_str!("coefficients.toml"));

/// The whole top's predicted area: the core and the shell around it.
pub fn area(design: &dyn Core) -> Area {
    area_around(design.area(), design, &design.interface())
}

/// The same for a caller that has the core's area and its interface already, as one that searches many designs should.
pub fn area_around(core: Area, design: &dyn Core, interface: &Interface) -> Area {
    let mut whole = core.scaled_by(&COEFFICIENTS);
    let area = &mut whole;
    add_control(area, interface);
    let streams: Vec<LiveStream> = (interface.streams.iter())
        .map(|stream| LiveStream {
            shape: StreamShape { stream, axi_width: interface.axi_width },
            live: design.live_bits(stream),
        })
        .collect();
    for live in &streams {
        live.add_bursts(area);
        live.add_buffer(area);
        live.add_conversion(area);
    }
    for (port, flow) in (0..interface.ports).flat_map(|port| [(port, Flow::Read), (port, Flow::Write)]) {
        let is_here = |live: &&LiveStream| (live.shape.stream.port, live.shape.stream.flow) == (port, flow);
        add_port(area, flow, streams.iter().filter(is_here).map(LiveStream::live_beat_bits).collect());
    }
    whole
}

/// The host's copy of the arguments and the core's, the read-back multiplexer, and three counters of 48 bits.
fn add_control(area: &mut Area, interface: &Interface) {
    let arguments: u32 = interface.arguments.iter().map(|argument| argument.kind.bits()).sum();
    area.logic("control", 1, 200 + arguments / 2, 333 + 2 * arguments);
    area.counters(3, 33);
    area.counters(3, 16);
}

/// One direction of a master, from the live bits of each stream's beats.
fn add_port(area: &mut Area, flow: Flow, beats: Vec<u32>) {
    let Some(&widest) = beats.iter().max() else { return };
    let streams = beats.len() as u32;
    // One-hot choices take two inputs a stream, so a LUT joins three streams.
    let choice = |streams: u32| streams / 2;
    area.logic(
        "AXI ports",
        1,
        45 + 6 * streams + (ADDRESS_BITS + 4) * choice(streams),
        ADDRESS_BITS + 32 + 5 * streams,
    );
    area.fifo_pointers(1, BURSTS_IN_FLIGHT);
    area.logic("AXI data", 1, if flow == Flow::Write { widest * choice(streams) } else { 0 }, widest);
}

/// The LUTs that pick one bit out of a word. Beyond one slice's multiplexer, Yosys takes about two for five inputs.
fn unpacker(ways: u32) -> u32 {
    if ways <= 16 { multiplexer(ways) } else { (2 * ways).div_ceil(5) }
}

struct LiveStream<'a> {
    shape: StreamShape<'a>,
    live: Vec<Range<u32>>,
}

impl LiveStream<'_> {
    fn live_item_bits(&self) -> u32 {
        self.live.iter().map(|field| field.len() as u32).sum()
    }

    /// Whether any beat uses this bit of the bus.
    fn is_live(&self, bus_bit: u32) -> bool {
        let StreamShape { stream, axi_width } = self.shape;
        let mut item_bits = (bus_bit % stream.item_bits..stream.item_bits).step_by(axi_width as usize);
        item_bits.any(|bit| self.live.iter().any(|field| field.contains(&bit)))
    }

    /// Synthesis does not see that bits are constant once they have been through a RAM.
    fn live_beat_bits(&self) -> u32 {
        if self.shape.stream.flow == Flow::Write && self.shape.storage() != Storage::Registers {
            return self.shape.axi_width;
        }
        (self.live_item_bits() * self.shape.items_per_beat()).min(self.shape.axi_width)
    }

    fn add_bursts(&self, area: &mut Area) {
        let shape = &self.shape;
        let (size, credit) = (shape.unpadded_size_bits(), shape.credit_bits());
        let length = bits_for(shape.burst_beats().into());
        let lut = ADDRESS_BITS + size + 4 * length + 3 * credit + 12;
        area.logic("bursts", 1, lut, ADDRESS_BITS + size + 2 * length + credit + 9);
        let block_shift = (shape.axi_width / 8 * shape.burst_beats()).ilog2();
        area.counters(1, 32);
        area.counters(1, 33 - block_shift);
        area.adders(1, size + 1, size.saturating_sub(length));
        area.adders(1, credit, 0);
    }

    fn add_buffer(&self, area: &mut Area) {
        let shape = &self.shape;
        let (words, is_read) = (shape.words(), shape.stream.flow == Flow::Read);
        let live = if is_read { self.live_beat_bits() + 1 } else { shape.word_bits() };
        let is_used = |bit| !is_read || bit == shape.axi_width || self.is_live(bit);
        match shape.storage() {
            Storage::Registers if is_read => return area.logic("buffers", words, 2, live + 1),
            Storage::Registers => return,
            // Synthesis maps the RAM at its full width, and only then drops the primitives that nothing reads.
            Storage::Distributed => area.partly_read_lut_ram(shape.word_bits(), words, is_used),
            Storage::Block => area.partly_read_block_ram(shape.word_bits(), words, is_used),
        }
        let address = words.ilog2();
        area.logic("buffers", 1, 2 * address + 10, live + 3 * address + 4);
        area.fifo_pointers(1, words);
    }

    /// Between beats and items.
    fn add_conversion(&self, area: &mut Area) {
        let shape = &self.shape;
        let (item, items, beats) = (self.live_item_bits(), shape.items_per_beat(), shape.beats_per_item());
        let split = |area: &mut Area, bits: u32, ways: u32| {
            if ways > 1 {
                area.logic("unpacking", 1, bits * unpacker(ways) + 2 * ways.ilog2() + 8, bits + 2 * ways.ilog2() + 4);
            }
        };
        match shape.stream.flow {
            Flow::Read if beats > 1 => area.logic("packing", 1, 6, shape.stream.item_bits + 4),
            Flow::Read => split(area, item, items),
            Flow::Write => {
                let is_counted = shape.stream.slack == 0 || items > 1;
                let tally = if is_counted { shape.stream.count_bits + 5 } else { 0 };
                area.logic("packing", 1, tally + items + 3, tally + items * (item + 1));
                area.counters(is_counted.into(), shape.stream.count_bits + 1);
                split(area, self.live_beat_bits(), beats);
            }
        }
    }
}
