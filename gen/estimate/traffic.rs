//! One stream's transfers: their time on a port of their own, and what the bursts of other streams add to it.

use crate::contract::cost::Transfers;
use crate::shell::{Storage, StreamShape};

// Pipeline depths in rtl-templates/common, in cycles.
/// From a read's start to its first beat in the buffer, but for the arbiter's turn and the DRAM's latency.
const READ_START: f64 = 8.0;
/// From taking a read burst's last item to the first beat that replaces it, likewise.
const READ_REFILL: f64 = 8.0;
/// From a packed word to the register being free, when a stream has no FIFO.
const WRITE_HANDOVER: f64 = 7.0;
/// The least from one burst of a stream to its next.
const BURST_INTERVAL: f64 = 4.0;
/// A write port holds the burst that it sends and the next, so a word may find both ahead of it.
pub const BURSTS_AHEAD: f64 = 2.0;

/// A DRAM channel, in the kernel's cycles.
#[derive(Debug, Clone, Copy)]
pub struct Channel {
    pub latency: u64,
    /// For how long a beat holds it.
    pub read_beat: f64,
    pub write_beat: f64,
}

/// A stream's way to the DRAM.
pub struct Route<'a> {
    pub shape: StreamShape<'a>,
    pub channel: Channel,
    /// A port's arbiter offers its streams a cycle each, in turn. These are the cycles of one such round.
    pub round: f64,
}

/// A step's transfers on one stream.
#[derive(Clone, Copy, Default)]
pub struct Traffic<'a> {
    pub stream: &'a str,
    pub feeds: Option<&'a str>,
    pub beats: f64,
    pub bursts: f64,
    pub pieces: f64,
    /// How often it stands still until the port serves it: for a refill, or for each word if it has no FIFO.
    pub turns: f64,
    /// The bursts that its FIFO may still hold when the core is done.
    pub backlog: f64,
    /// The cycles before it has a burst to send.
    pub head: f64,
    /// The cycles for all its bursts, on a port of its own. 0 for a read whose buffer holds each piece.
    pub alone: f64,
    /// The cycles for what is left when the core has made the last item.
    pub tail: f64,
}

impl<'a> Route<'a> {
    pub fn beats(&self, transfers: &Transfers) -> u64 {
        transfers.beats(self.shape.stream.item_bits, self.shape.axi_width)
    }

    /// The cycles from a read's start to its first item.
    pub fn first_item(&self) -> f64 {
        let shape = &self.shape;
        let buffer = shape.storage().delay().min(shape.words());
        let conversion = if shape.stream.item_bits == shape.axi_width { 0 } else { shape.beats_per_item() };
        READ_START + (self.round - 1.0) / 2.0 + self.channel.latency as f64 + f64::from(buffer + conversion)
    }

    /// A stream's bursts are whole rounds apart. A fraction of a cycle stands for a mix of the counts around it.
    fn in_whole_rounds(&self, cycles: f64) -> f64 {
        let [fewer, more] = [cycles.floor(), cycles.ceil()].map(|cycles| (cycles / self.round).ceil() * self.round);
        fewer + cycles.fract() * (more - fewer)
    }

    /// A read asks only for what its buffer has room for, so each further bufferful costs a round trip.
    pub fn read(&self, transfers: &Transfers) -> Traffic<'a> {
        let (shape, count, beats) = (&self.shape, transfers.count as f64, self.beats(transfers) as f64);
        let items_a_beat = f64::from(shape.axi_width) / f64::from(shape.stream.item_bits);
        let (buffered, burst) = (f64::from(shape.beats()) * items_a_beat, f64::from(shape.burst_beats()));
        let taking = burst * items_a_beat.max(1.0) - 1.0;
        let trip = self.in_whole_rounds(self.channel.latency as f64 + READ_REFILL + taking);
        // While the core leaves the stream alone, one more item waits in the register that converts its width.
        let converted = f64::from(shape.stream.item_bits != shape.axi_width);
        let refills = |items: f64| (((items - converted) / buffered).ceil() - 1.0).max(0.0);
        let items = transfers.items as f64 - (transfers.shrink * (transfers.count - 1)) as f64 / 2.0;
        // The buffer refills in the pauses between pieces. A read that feeds a write is drained without such pauses.
        let (turns, last) = match (transfers.piece as f64, transfers.feeds) {
            (piece, None) if piece > 0.0 && piece < items => {
                let later = ((items / piece).floor() - 1.0) * refills(piece) + refills(items % piece);
                (refills(piece + converted) + later, 0.0)
            }
            (_, None) => (refills(items + converted), 0.0),
            (piece, Some(_)) => (refills(items), refills(piece)),
        };
        Traffic {
            stream: &shape.stream.name,
            feeds: transfers.feeds,
            beats,
            bursts: count * (beats / count / burst).ceil(),
            turns: count * turns,
            alone: if turns > 0.0 { count * (turns * (trip - buffered) + items) } else { 0.0 },
            tail: count * last * trip,
            ..Traffic::default()
        }
    }

    /// Transfers whose items the core makes in `core` cycles.
    pub fn write(&self, transfers: &Transfers, core: f64) -> Traffic<'a> {
        let (shape, count, all_beats) = (&self.shape, transfers.count as f64, self.beats(transfers) as f64);
        let (beats, burst) = (all_beats / count, f64::from(shape.burst_beats()));
        let (has_fifo, word_beats) = (shape.storage() != Storage::Registers, f64::from(shape.beats_per_item()));
        let mut beat = self.in_whole_rounds(BURST_INTERVAL) / burst;
        if !has_fifo {
            let packing = f64::from(shape.items_per_beat()) * (1.0 + transfers.gap);
            beat = beat.max(self.in_whole_rounds(packing + WRITE_HANDOVER) / word_beats);
        }
        let (made, sent) = (core / all_beats, self.channel.write_beat.max(1.0));
        let piece = beats * transfers.piece as f64 / transfers.items as f64;
        // A burst is sent once it is whole. The last may be short, and so queue behind the one before.
        let last = (beats - 1.0) % burst + 1.0;
        let queued = if beats > burst { (burst * sent - last * made).max(0.0) } else { 0.0 };
        Traffic {
            stream: &shape.stream.name,
            feeds: None,
            beats: all_beats,
            bursts: count * (beats / burst).ceil(),
            pieces: all_beats / piece.max(1.0),
            turns: if has_fifo { 0.0 } else { all_beats / word_beats },
            backlog: if has_fifo { count * beats.min(shape.beats().into()) / burst } else { 0.0 },
            head: count * burst.max(piece).min(beats) * made,
            alone: count * (beats - 1.0) * beat,
            tail: count * (queued + last * sent).max((piece - 1.0) * beat),
        }
    }
}

impl Traffic<'_> {
    /// The mean beats of a burst.
    pub fn burst(&self) -> f64 {
        self.beats / self.bursts
    }

    /// The cycles from one turn to the next.
    pub fn period(&self) -> f64 {
        self.alone / self.turns.max(1.0)
    }

    /// The cycles that it waits behind these bursts, each holding the port for `length` cycles.
    /// A burst begins anywhere in a period, and costs only what it lasts beyond the period's end.
    pub fn behind(&self, bursts: f64, length: f64) -> f64 {
        let (period, length) = (self.period(), length.max(0.0));
        let overrun = if length >= period { length - period / 2.0 } else { length * length / (2.0 * period) };
        bursts.min(BURSTS_AHEAD * self.turns) * overrun
    }
}
