//! The cycles and bytes of a job's steps, behind the shell and a board's DRAM.

use super::traffic::{BURSTS_AHEAD, Channel, Route, Traffic};
use crate::boards::{Clock, Memory};
use crate::contract::cost::{Launch, ReadWaits, Step, Transfers};
use crate::contract::interface::{Flow, Interface};
use crate::shell::StreamShape;

// Pipeline depths in rtl-templates/common, in cycles.
/// From `ap_start` to the core's start, and from its done to `ap_done`.
const RUN: f64 = 9.0;
/// From a write's last item to idle, but for its beats and the DRAM's latency.
const WRITE_END: f64 = 10.0;
/// From granting a write burst to the room that its response makes, but for the DRAM's latency.
const WRITE_RESPONSE: f64 = 6.0;
/// The least for which a burst holds the write bus.
const LEAST_BURST: f64 = 3.0;
/// Bursts that may await their write response.
const WRITES_IN_FLIGHT: f64 = 30.0;

/// A core that waits behind a burst starts no more, so only bursts that are already under way can share the channel
/// with that one. It happens about half as often as by chance.
const MEETING_WHEN_STALLED: f64 = 0.5;

/// Memory is named as the limit only when it is this much busier than the core.
const CLEARLY_BUSIER: f64 = 1.005;

/// What sets the pace.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Limit {
    Core,
    /// The DRAM channel's sustained rate.
    Channel,
    /// One beat a cycle.
    Bus,
    /// Waiting for round trips.
    Latency,
}

const LIMITS: [Limit; 4] = [Limit::Core, Limit::Channel, Limit::Bus, Limit::Latency];

#[derive(Debug, Clone, Default)]
pub struct Timing {
    /// The cycles of one run of each launch.
    pub runs: Vec<f64>,
    cycles: f64,
    /// The cycles in which each `Limit` set the pace.
    paced: [f64; LIMITS.len()],
    pub bytes_read: u64,
    pub bytes_written: u64,
}

impl Timing {
    pub fn cycles(&self) -> u64 {
        self.cycles.round() as u64
    }

    /// What sets the pace for longest.
    pub fn limit(&self) -> Limit {
        let cycles = |limit: &Limit| self.paced[*limit as usize];
        LIMITS.into_iter().max_by(|one, other| cycles(one).total_cmp(&cycles(other))).unwrap_or(Limit::Core)
    }
}

/// A design's ports, each with a DRAM channel of its own, or with a share of one if there are too few.
pub struct Ports<'a> {
    interface: &'a Interface,
    channel: Channel,
}

impl<'a> Ports<'a> {
    pub fn new(interface: &'a Interface, memory: &Memory, clock: Clock) -> Self {
        let sharers = interface.ports.div_ceil(memory.channels) as f64;
        let beat = |gb_per_s| sharers * f64::from(interface.axi_width / 8) / clock.bytes_per_cycle(gb_per_s);
        let (read_beat, write_beat) = (beat(memory.read_gb_per_s), beat(memory.write_gb_per_s));
        Self { interface, channel: Channel { latency: clock.cycles(memory.latency_ns), read_beat, write_beat } }
    }

    pub fn time(&self, launches: &[Launch]) -> Timing {
        let mut timing = Timing::default();
        for launch in launches {
            let (repeats, mut run) = (launch.repeats as f64, RUN);
            for step in &launch.steps {
                let (limit, paced) = self.pace(step);
                let waits = self.waits(step, paced - step.cycles as f64);
                for (limit, cycles) in [(limit, paced), (Limit::Latency, waits)] {
                    timing.paced[limit as usize] += repeats * cycles;
                    run += cycles;
                }
                for transfers in &step.transfers {
                    let route = self.route(&transfers.stream);
                    let total = match route.shape.stream.flow {
                        Flow::Read => &mut timing.bytes_read,
                        Flow::Write => &mut timing.bytes_written,
                    };
                    let bytes = route.beats(transfers).saturating_mul((route.shape.axi_width / 8).into());
                    *total = total.saturating_add(bytes.saturating_mul(launch.repeats));
                }
            }
            timing.runs.push(run);
            timing.cycles += repeats * run;
        }
        timing
    }

    fn latency(&self) -> f64 {
        self.channel.latency as f64
    }

    fn route(&self, name: &str) -> Route<'a> {
        let Interface { streams, axi_width, .. } = self.interface;
        let stream = streams.iter().find(|stream| stream.name == name).expect("a step uses its kernel's own streams");
        let round = streams.iter().filter(|other| (other.port, other.flow) == (stream.port, stream.flow)).count();
        Route { shape: StreamShape { stream, axi_width: *axi_width }, channel: self.channel, round: round as f64 }
    }

    /// The waits for reads also pass during the `stalls` that the step's own transfers cause.
    fn waits(&self, step: &Step, stalls: f64) -> f64 {
        let ReadWaits { streams, count, overlap } = step.read_waits;
        let read = streams.iter().map(|name| self.route(name).first_item()).fold(0.0, f64::max);
        let reading = count as f64 * (read - overlap as f64) - stalls;
        reading.max(0.0) + step.write_waits as f64 * (WRITE_END + self.latency())
    }

    /// A step lasts until the core, each stream by itself, and each port are all done. The busiest is its limit.
    fn pace(&self, step: &Step) -> (Limit, f64) {
        let core = step.cycles as f64;
        let loads: Vec<Load> = (0..self.interface.ports).flat_map(|port| self.loads(step, port)).collect();
        let beyond_core = loads.iter().filter(|load| load.busy > core * CLEARLY_BUSIER);
        let busiest = beyond_core.max_by(|one, other| one.busy.total_cmp(&other.busy));
        let cycles = loads.iter().map(|load| load.busy + load.idle).fold(core, f64::max);
        (busiest.map_or(Limit::Core, |load| load.limit), cycles)
    }

    /// What a step asks of one port and of its streams.
    fn loads(&self, step: &Step, port: usize) -> Vec<Load> {
        let moving = step.transfers.iter().filter(|transfers| transfers.count > 0 && transfers.items > 0);
        let routes = moving.map(|transfers| (self.route(&transfers.stream), transfers));
        let (inward, outward): (Vec<_>, Vec<_>) = routes
            .filter(|(route, _)| route.shape.stream.port == port)
            .partition(|(route, _)| route.shape.stream.flow == Flow::Read);
        let reads: Vec<_> = inward.iter().map(|(route, transfers)| route.read(transfers)).collect();
        // An item that is wider than the bus is gathered a beat a cycle, even from a full buffer.
        let core = reads.iter().map(|read| read.beats).fold(step.cycles as f64, f64::max);
        let writes: Vec<_> = outward.iter().map(|(route, transfers)| route.write(transfers, core)).collect();
        let read_beats = self.beats_left_to_read(&inward, step.read_ahead);
        let (write_beats, write_bursts) = (sum(&writes, |write| write.beats), sum(&writes, |write| write.bursts));
        let reading = read_beats * self.channel.read_beat;
        let channel = reading + write_beats * self.channel.write_beat;

        let alone = reads.iter().chain(&writes).map(|traffic| traffic.alone);
        let least = alone.chain([core, channel, read_beats, write_beats]).fold(1.0, f64::max);
        let [_, write_beat] = self.beat_cycles(read_beats, write_beats, least, 1.0);
        let sending = write_beats * write_beat;
        // Until the busiest writer has a burst to send, the channel has only that stretch's reads to serve.
        let head = writes.iter().max_by(|one, other| one.beats.total_cmp(&other.beats)).map_or(0.0, |write| write.head);
        let unread = head * (1.0 - reading / core.max(1.0)).max(0.0);
        let trickle = trickle(&writes, write_beat);
        let tail = sum(&writes, |write| write.tail).max(sum(&reads, |read| read.tail));
        let granting = (write_bursts - WRITES_IN_FLIGHT) * LEAST_BURST.max(self.answer() / WRITES_IN_FLIGHT);
        let mut loads = vec![
            Load { limit: Limit::Core, busy: step.cycles as f64, idle: core - step.cycles as f64 + tail },
            Load { limit: Limit::Channel, busy: channel, idle: unread + trickle },
            Load { limit: Limit::Bus, busy: read_beats, idle: 0.0 },
            Load { limit: Limit::Bus, busy: write_beats, idle: head + sending - write_beats + trickle },
            Load { limit: Limit::Latency, busy: granting, idle: head },
        ];
        let beats = self.beat_cycles(read_beats, write_beats, least, MEETING_WHEN_STALLED);
        loads.extend(self.stream_loads(&reads, &writes, beats, core.max(sending).max(1.0)));
        loads
    }

    /// Each stream's own time, and its waits behind the others' bursts. The write bursts come over `span` cycles.
    fn stream_loads(&self, reads: &[Traffic], writes: &[Traffic], beats: [f64; 2], span: f64) -> Vec<Load> {
        let [read_beat, write_beat] = beats;
        let behind_writes = |waiter: &Traffic, write: &Traffic, slack: f64| {
            let after_head = (1.0 - write.head / span).max(0.0);
            let behind = |other: &Traffic| waiter.behind(other.bursts * after_head, other.burst() * write_beat - slack);
            write.head + sum(others(writes, write), behind)
        };
        let reading = reads.iter().map(|read| {
            let behind = sum(others(reads, read), |other| read.behind(other.bursts, other.burst() * read_beat));
            // A read whose items go straight on to a write also stalls whenever that write waits for the port.
            let fed = writes.iter().find(|write| read.turns > 0.0 && read.feeds == Some(write.stream));
            let stopped = fed.map_or(0.0, |write| {
                let by_words = Traffic { turns: write.turns, ..*read };
                behind_writes(&by_words, write, by_words.period())
            });
            (read.alone, behind + stopped)
        });
        let writing = writes.iter().map(|write| {
            // Only `WRITES_IN_FLIGHT` bursts may await their response, so each further batch of them takes a round trip.
            // While it waits behind another stream's burst, the responses catch up, so the count starts again.
            let stretches = sum(others(writes, write), |other| other.bursts).min(write.pieces).max(1.0);
            let trips = stretches * (write.bursts / stretches / WRITES_IN_FLIGHT).floor();
            let unanswered = trips * (self.answer() - WRITES_IN_FLIGHT * write.alone / write.bursts).max(0.0);
            // A word leaves its register a beat after the burst ahead of it ends.
            (write.alone + unanswered, behind_writes(write, write, -write_beat))
        });
        reading.chain(writing).map(|(busy, idle)| Load { limit: Limit::Latency, busy, idle }).collect()
    }

    /// The cycles for which a write burst counts as in flight.
    fn answer(&self) -> f64 {
        self.latency() + WRITE_RESPONSE
    }

    /// The mean cycles of a read's beat and of a write's, where these beats are spread over so many `cycles`.
    /// Those that meet alternate on the channel. `meeting` is 1 if they meet as often as by chance.
    fn beat_cycles(&self, reads: f64, writes: f64, cycles: f64, meeting: f64) -> [f64; 2] {
        let Channel { read_beat, write_beat, .. } = self.channel;
        let pair = (read_beat + write_beat).max(1.0);
        let pairs = meeting * reads.min(writes) * (reads.max(writes) * pair / cycles).min(1.0);
        [(read_beat.max(1.0), reads), (write_beat.max(1.0), writes)]
            .map(|(beat, beats)| beat + (pair - beat) * pairs / beats.max(1.0))
    }

    /// Those of a port's reads that do not reach their buffers in the cycles `ahead` of the step.
    fn beats_left_to_read(&self, reads: &[(Route, &Transfers)], ahead: u64) -> f64 {
        let (mut all, mut room, mut time) = (0.0, 0.0, 0.0_f64);
        for (route, transfers) in reads {
            let (count, beats) = (transfers.count as f64, route.beats(transfers) as f64);
            all += beats;
            room += beats.min(count * f64::from(route.shape.beats()));
            time = time.max(count * (ahead as f64 - route.first_item()));
        }
        all - f64::min(room, time / self.channel.read_beat.max(1.0))
    }
}

/// The cycles for which one thing is at work in a step, and those in which it must stand idle besides.
struct Load {
    limit: Limit,
    busy: f64,
    idle: f64,
}

/// The last words of a stream without a FIFO go between the others' last bursts, and then by themselves.
/// These are the cycles for which that leaves the bus idle.
fn trickle(writes: &[Traffic], write_beat: f64) -> f64 {
    let hidden_words = sum(writes, |write| write.backlog) / BURSTS_AHEAD;
    sum(writes.iter().filter(|write| write.turns > 0.0), |write| {
        let idle_share = (1.0 - write.beats * write_beat / write.alone.max(1.0)).max(0.0);
        (write.tail - hidden_words * write.period()).max(0.0) * idle_share
    })
}

fn sum<'a>(streams: impl IntoIterator<Item = &'a Traffic<'a>>, each: impl Fn(&Traffic) -> f64) -> f64 {
    streams.into_iter().map(each).sum()
}

fn others<'a>(streams: &'a [Traffic<'a>], one: &Traffic) -> impl Iterator<Item = &'a Traffic<'a>> {
    streams.iter().filter(|other| other.stream != one.stream)
}
