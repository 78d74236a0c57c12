//! The shape of one stream's hardware: its buffer, its bursts and its width conversion.

use crate::contract::interface::{Flow, Stream};
use crate::support::verilog::{bits_for, zero_extend};

/// 4 KiB on the widest bus.
const LONGEST_BURST: u32 = 64;
/// Up to this many beats need no RAM.
const MOST_REGISTERS: u32 = 2;
/// A 7-series LUT holds this many words in its cheapest shape. Deeper buffers go to block RAM.
const MOST_DISTRIBUTED: u32 = 32;
const FEWEST_DISTRIBUTED: u32 = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Registers,
    Distributed,
    Block,
}

impl Storage {
    /// The cycles from a push until the word is offered, in a FIFO of at least two words.
    pub fn delay(self) -> u32 {
        if self == Self::Block { 3 } else { 2 }
    }

    /// As `ram_style` spells it.
    pub(super) fn style(self) -> &'static str {
        match self {
            Self::Registers => "registers",
            Self::Distributed => "distributed",
            Self::Block => "block",
        }
    }
}

/// A stream on a bus. Its buffer holds words: beats, or the items of a write stream where those are wider.
#[derive(Debug, Clone, Copy)]
pub struct StreamShape<'a> {
    pub stream: &'a Stream,
    pub axi_width: u32,
}

impl StreamShape<'_> {
    pub fn storage(&self) -> Storage {
        match self.words() {
            ..=MOST_REGISTERS => Storage::Registers,
            words if words <= MOST_DISTRIBUTED => Storage::Distributed,
            _ => Storage::Block,
        }
    }

    /// The buffer's depth.
    pub fn words(&self) -> u32 {
        let Stream { buffer_beats, slack, flow, .. } = *self.stream;
        match flow {
            Flow::Read if buffer_beats <= MOST_REGISTERS => buffer_beats,
            Flow::Write if buffer_beats <= MOST_REGISTERS && slack == 0 => 1,
            _ => (buffer_beats / self.beats_per_word()).max(FEWEST_DISTRIBUTED).max(2 * self.margin_words()),
        }
    }

    /// The buffer's width. A read's words carry a flag on the transfer's final beat.
    pub fn word_bits(&self) -> u32 {
        match self.stream.flow {
            Flow::Read => self.axi_width + 1,
            Flow::Write => self.axi_width * self.beats_per_word(),
        }
    }

    /// The longest burst: a quarter of the buffer, so that the rest can be in flight or filling.
    pub fn burst_beats(&self) -> u32 {
        (self.beats() / 4).clamp(1, if self.storage() == Storage::Registers { 1 } else { LONGEST_BURST })
    }

    pub fn beats(&self) -> u32 {
        self.words() * self.beats_per_word()
    }

    pub fn items_per_beat(&self) -> u32 {
        (self.axi_width / self.stream.item_bits).max(1)
    }

    pub fn beats_per_item(&self) -> u32 {
        (self.stream.item_bits / self.axi_width).max(1)
    }

    pub(super) fn beats_per_word(&self) -> u32 {
        if self.stream.flow == Flow::Write { self.beats_per_item() } else { 1 }
    }

    pub(super) fn is_wide(&self) -> bool {
        self.beats_per_item() > 1
    }

    /// The bits that number an item within a beat, or a beat within an item.
    pub(super) fn index_bits(&self) -> u32 {
        (self.items_per_beat() * self.beats_per_item()).ilog2()
    }

    /// The places that are free when a write buffer stops showing room. The flag is a cycle old and packing takes
    /// another; then come the item of the flag's own cycle, the slack, and a transfer's part-filled last word.
    pub(super) fn margin_words(&self) -> u32 {
        ((self.stream.slack + 3).div_ceil(self.items_per_beat()) + 1).next_power_of_two()
    }

    /// Only a stream without a FIFO waits on its packing register.
    pub(super) fn full_wire(&self) -> &'static str {
        if self.storage() == Storage::Registers { "full" } else { "unused_full" }
    }

    /// A read starts with all of its buffer to claim, a write with nothing to send.
    pub(super) fn first_credit(&self) -> u32 {
        if self.stream.flow == Flow::Read { self.beats() } else { 0 }
    }

    pub(super) fn credit_bits(&self) -> u32 {
        bits_for(self.beats().into())
    }

    pub(super) fn unpadded_size_bits(&self) -> u32 {
        self.stream.count_bits + self.beats_per_item().ilog2()
    }

    pub(super) fn size_bits(&self) -> u32 {
        self.unpadded_size_bits().max(bits_for((self.items_per_beat() * self.burst_beats()).into()))
    }

    /// A transfer's size in items or in beats, whichever are smaller, from its item `count`.
    pub(super) fn size(&self, count: &str) -> String {
        let size = if self.is_wide() { format!("{{{count}, {}'d0}}", self.index_bits()) } else { count.to_owned() };
        zero_extend(&size, self.unpadded_size_bits(), self.size_bits())
    }

    /// The bits of an item `count` that lie within one beat.
    pub(super) fn count_within_beat(&self, count: &str) -> String {
        let bits = self.index_bits().min(self.stream.count_bits);
        zero_extend(&format!("{count}[{}:0]", bits - 1), bits, self.index_bits())
    }
}
