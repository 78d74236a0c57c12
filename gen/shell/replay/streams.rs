//! reader.v and writer.v, and their parts, as counters.

use crate::shell::{Datapath, Storage};

/// The cycles in bursts.v from a start, and from a grant, until it looks at its credits.
const AFTER_START: u8 = 4;
const AFTER_GRANT: u8 = 2;

/// How many words a FIFO holds.
pub struct Queue {
    delay: u32,
    /// Bit n is a word that will be offered in n + 1 cycles.
    arriving: u32,
    offered: u32,
    words: u32,
}

impl Queue {
    pub fn new(storage: Storage) -> Self {
        Self { delay: storage.delay(), arriving: 0, offered: 0, words: 0 }
    }

    pub fn push(&mut self) {
        self.arriving |= 1 << (self.delay - 1);
        self.words += 1;
    }

    pub fn is_valid(&self) -> bool {
        self.offered > 0
    }

    pub fn pop(&mut self) {
        self.offered -= 1;
        self.words -= 1;
    }

    /// Those that have not reached its output registers.
    pub fn in_ram(&self) -> u32 {
        self.words.saturating_sub(self.delay - 1)
    }

    pub fn tick(&mut self) {
        self.offered += self.arriving & 1;
        self.arriving >>= 1;
    }
}

/// One request to a port.
#[derive(Clone, Copy)]
pub struct Burst {
    pub beats: u32,
    pub is_final: bool,
}

/// Cuts a transfer into bursts, and requests each when it has the credits.
#[derive(Default)]
pub struct Bursts {
    longest: u32,
    beats_left: u64,
    next: u32,
    wait: u8,
    credits: u32,
    /// Credits take two cycles to count.
    coming: [u32; 2],
    pub is_requesting: bool,
}

impl Bursts {
    fn start(&mut self, beats: u64, first_beat: u64) {
        let to_boundary = u64::from(self.longest) - first_beat % u64::from(self.longest);
        (self.beats_left, self.next, self.wait) = (beats, beats.min(to_boundary) as u32, AFTER_START);
    }

    pub fn grant(&mut self) -> Burst {
        let beats = self.next;
        self.credits -= beats;
        self.beats_left -= u64::from(beats);
        (self.next, self.wait) = (self.beats_left.min(self.longest.into()) as u32, AFTER_GRANT);
        self.is_requesting = false;
        Burst { beats, is_final: self.beats_left == 0 }
    }

    fn tick(&mut self) {
        self.is_requesting = self.wait == 0 && self.next > 0 && self.credits >= self.next;
        self.wait = self.wait.saturating_sub(1);
        self.credits += self.coming[0];
        self.coming = [self.coming[1], 0];
    }

    fn credit(&mut self, beats: u32) {
        self.coming[1] = beats;
    }
}

pub struct Reader {
    pub(super) bursts: Bursts,
    buffer: Queue,
    items_per_beat: u32,
    beats_per_item: u32,
    /// Those that the core has yet to take, and those that have yet to leave the buffer.
    items_left: u64,
    undealt: u64,
    /// The items dealt from this beat, or the beats gathered for this item.
    index: u32,
    /// An item waits in the register behind the buffer.
    is_holding: bool,
    is_taken: bool,
    /// A beat on R in the last cycle, and in this one.
    received: [bool; 2],
}

impl Reader {
    pub(super) fn new(path: Datapath) -> Self {
        Self {
            bursts: Bursts { longest: path.burst_beats(), credits: path.beats(), ..Bursts::default() },
            buffer: Queue::new(path.storage()),
            items_per_beat: path.items_per_beat(),
            beats_per_item: path.beats_per_item(),
            items_left: 0,
            undealt: 0,
            index: 0,
            is_holding: false,
            is_taken: false,
            received: [false; 2],
        }
    }

    pub fn start(&mut self, items: u64) {
        (self.items_left, self.undealt, self.index) = (items, items, 0);
        self.bursts.start((items * u64::from(self.beats_per_item)).div_ceil(self.items_per_beat.into()), 0);
    }

    pub fn items_per_beat(&self) -> u64 {
        self.items_per_beat.into()
    }

    pub fn is_idle(&self) -> bool {
        self.items_left == 0
    }

    pub fn is_valid(&self) -> bool {
        if self.converts() { self.is_holding } else { self.buffer.is_valid() }
    }

    /// Takes an item if there is one.
    pub fn try_take(&mut self) -> bool {
        self.is_taken = self.is_valid();
        self.is_taken
    }

    pub(super) fn receive(&mut self) {
        self.received[1] = true;
    }

    pub(super) fn is_still(&self) -> bool {
        let Bursts { next, credits, coming, .. } = self.bursts;
        let will_ask = next > 0 && credits + coming[0] + coming[1] >= next;
        self.is_idle() || (!will_ask && !self.received[0] && self.buffer.arriving == 0 && self.is_valid())
    }

    fn converts(&self) -> bool {
        self.items_per_beat != self.beats_per_item
    }

    pub(super) fn tick(&mut self) {
        if self.is_idle() {
            return;
        }
        let is_taken = std::mem::take(&mut self.is_taken);
        self.items_left -= u64::from(is_taken);
        let is_beat_done = if self.converts() { self.convert(is_taken) } else { is_taken };
        if is_beat_done {
            self.buffer.pop();
            self.bursts.credit(1);
        }
        if self.received[0] {
            self.buffer.push();
        }
        self.received = [self.received[1], false];
        self.buffer.tick();
        self.bursts.tick();
    }

    /// split.v or gather.v. Says whether it is done with the buffer's first beat.
    fn convert(&mut self, is_taken: bool) -> bool {
        self.is_holding &= !is_taken;
        if self.is_holding || !self.buffer.is_valid() {
            return false;
        }
        self.index = (self.index + 1) & (self.items_per_beat * self.beats_per_item - 1);
        self.is_holding = self.beats_per_item == 1 || self.index == 0;
        self.undealt -= u64::from(self.is_holding);
        self.beats_per_item > 1 || self.index == 0 || self.undealt == 0
    }
}

pub struct Writer {
    pub(super) bursts: Bursts,
    items_per_word: u32,
    beats_per_word: u32,
    beat_bytes: u64,
    /// It has room while it holds at most this many beats.
    roomy_beats: u32,
    has_fifo: bool,
    items_left: u64,
    packed_items: u32,
    held_beats: u32,
    is_given: bool,
    /// A word was completed in the last cycle.
    has_word: bool,
    has_room: bool,
    /// The cycles from a transfer's last response to its being idle.
    closing: Option<u8>,
}

impl Writer {
    pub(super) fn new(path: Datapath) -> Self {
        let has_fifo = path.storage() != Storage::Registers;
        let in_registers = path.storage().delay() - 1;
        let words = if has_fifo { path.words() - path.margin_words() + in_registers } else { 0 };
        Self {
            bursts: Bursts { longest: path.burst_beats(), ..Bursts::default() },
            items_per_word: path.items_per_beat(),
            beats_per_word: path.beats_per_item(),
            beat_bytes: (path.axi_width / 8).into(),
            // A word that is wider than the bus leaves through one more register.
            roomy_beats: words * path.beats_per_item() + u32::from(path.is_wide()),
            has_fifo,
            items_left: 0,
            packed_items: 0,
            held_beats: 0,
            is_given: false,
            has_word: false,
            has_room: true,
            closing: Some(0),
        }
    }

    /// A transfer to this many bytes past the start of a page.
    pub fn start(&mut self, items: u64, offset: u64) {
        (self.items_left, self.closing) = (items, None);
        let beats = items.div_ceil(self.items_per_word.into()) * u64::from(self.beats_per_word);
        self.bursts.start(beats, offset / self.beat_bytes);
    }

    pub fn is_idle(&self) -> bool {
        self.closing == Some(0)
    }

    pub fn is_ready(&self) -> bool {
        self.has_room
    }

    pub fn give(&mut self) {
        self.is_given = true;
    }

    pub(super) fn pop(&mut self) {
        self.held_beats -= 1;
    }

    pub(super) fn store(&mut self) {
        self.closing = Some(2);
    }

    pub(super) fn tick(&mut self) {
        if let Some(cycles) = &mut self.closing {
            *cycles = cycles.saturating_sub(1);
            return;
        }
        let had_room = self.held_beats <= self.roomy_beats;
        if std::mem::take(&mut self.has_word) {
            self.held_beats += self.beats_per_word;
            self.bursts.credit(self.beats_per_word);
        }
        if std::mem::take(&mut self.is_given) {
            self.items_left -= 1;
            self.packed_items = (self.packed_items + 1) & (self.items_per_word - 1);
            self.has_word = self.packed_items == 0 || self.items_left == 0;
        }
        self.has_room = if self.has_fifo { had_room } else { !self.has_word && self.held_beats <= self.roomy_beats };
        self.bursts.tick();
    }
}
