//! read_port.v and write_port.v, behind one DRAM channel.

use std::collections::VecDeque;

use super::streams::{Burst, Reader, Writer};
use crate::cost::Channel;

/// The bursts that a port keeps track of before it stops granting, each way.
const IN_FLIGHT: usize = 29;

/// Offers its streams a cycle each, in turn.
#[derive(Default)]
struct Arbiter {
    turn: usize,
    granting: Option<usize>,
    is_valid: bool,
}

impl Arbiter {
    /// Gives the stream that is granted in this cycle.
    fn tick(&mut self, streams: usize, has_room: bool, is_requesting: impl Fn(usize) -> bool) -> Option<usize> {
        let granted = self.granting;
        let is_free = has_room && granted.is_none() && !self.is_valid;
        let is_chosen = streams > 0 && is_requesting(self.turn);
        (self.granting, self.is_valid) = ((is_free && is_chosen).then_some(self.turn), granted.is_some());
        if is_free || !is_chosen {
            self.turn = if self.turn + 1 < streams { self.turn + 1 } else { 0 };
        }
        granted
    }
}

#[derive(Clone, Copy)]
struct Flight {
    stream: usize,
    /// What is left of it.
    burst: Burst,
    /// When a read's first beat or a write's response can come.
    due: u64,
}

pub struct Port {
    channel: Channel,
    /// When the channel has served all that it took on.
    free_at: f64,
    wrote_last: bool,
    read_arbiter: Arbiter,
    reads: VecDeque<Flight>,
    write_arbiter: Arbiter,
    /// The burst that has been granted, the one being sent, the beat on W, and those that await their response.
    next: Option<Flight>,
    sending: Option<Flight>,
    on_bus: Option<Flight>,
    responses: VecDeque<Flight>,
    writes_in_flight: usize,
    had_room: [bool; 2],
}

impl Port {
    pub fn new(channel: Channel) -> Self {
        Self {
            channel,
            free_at: 0.0,
            wrote_last: false,
            read_arbiter: Arbiter::default(),
            reads: VecDeque::new(),
            write_arbiter: Arbiter::default(),
            next: None,
            sending: None,
            on_bus: None,
            responses: VecDeque::new(),
            writes_in_flight: 0,
            had_room: [true; 2],
        }
    }

    pub fn is_reading(&self) -> bool {
        !self.reads.is_empty()
    }

    pub fn tick(&mut self, now: u64, readers: &mut [Reader], writers: &mut [Writer]) {
        let room = [self.reads.len() <= IN_FLIGHT, self.writes_in_flight <= IN_FLIGHT];
        let [read_room, write_room] = std::mem::replace(&mut self.had_room, room);
        self.serve(now, readers);
        if let Some(stream) = self.read_arbiter.tick(readers.len(), read_room, |at| readers[at].bursts.is_requesting) {
            let burst = readers[stream].bursts.grant();
            self.reads.push_back(Flight { stream, burst, due: now + 1 + self.channel.latency });
        }

        let has_room = write_room && self.next.is_none();
        let granted = self.write_arbiter.tick(writers.len(), has_room, |at| writers[at].bursts.is_requesting);
        self.send(writers);
        if let Some(stream) = granted {
            self.next = Some(Flight { stream, burst: writers[stream].bursts.grant(), due: 0 });
            self.writes_in_flight += 1;
        }
        if let Some(&Flight { stream, burst, .. }) = self.responses.front().filter(|flight| flight.due <= now) {
            self.responses.pop_front();
            self.writes_in_flight -= 1;
            if burst.is_final {
                writers[stream].store();
            }
        }
    }

    /// Each beat takes the channel for its share of a cycle. When a read and a write both wait, they take turns.
    fn serve(&mut self, now: u64, readers: &mut [Reader]) {
        let can_read = self.reads.front().is_some_and(|flight| flight.due <= now);
        for is_write in [!self.wrote_last, self.wrote_last] {
            let is_waiting = if is_write { self.on_bus.is_some() } else { can_read };
            if !is_waiting || self.free_at >= (now + 1) as f64 {
                continue;
            }
            let beat = if is_write { self.channel.write_beat } else { self.channel.read_beat };
            (self.free_at, self.wrote_last) = (self.free_at.max(now as f64) + beat, is_write);
            if is_write {
                let ended = self.on_bus.take().filter(|flight| flight.burst.beats == 0);
                self.responses.extend(ended.map(|flight| Flight { due: now + self.channel.latency, ..flight }));
            } else if let Some(Flight { stream, burst, .. }) = self.reads.front_mut() {
                readers[*stream].receive();
                burst.beats -= 1;
                if burst.beats == 0 {
                    self.reads.pop_front();
                }
            }
        }
    }

    /// Moves a beat to W if that is free, and takes up the next burst after the last.
    fn send(&mut self, writers: &mut [Writer]) {
        if let (Some(flight), None) = (&mut self.sending, self.on_bus) {
            writers[flight.stream].pop();
            flight.burst.beats -= 1;
            self.on_bus = Some(*flight);
        }
        if self.sending.is_none_or(|flight| flight.burst.beats == 0) {
            self.sending = self.next.take();
        }
    }
}
