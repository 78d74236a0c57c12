//! The cycles and bytes of a job's steps, behind the shell and a board's DRAM.

use crate::boards::{Clock, Memory};
use crate::contract::cost::{Launch, ReadWaits, Step, Transfers};
use crate::contract::interface::{Flow, Interface, Stream};
use crate::shell::{Storage, StreamShape};

// Pipeline depths in rtl-templates/common, in cycles.
/// From `ap_start` to the core's start, and from its done to `ap_done`.
const RUN: f64 = 9.0;
/// From a read's start to its first beat in the buffer, but for the arbiter's turn and the DRAM's latency.
const READ_START: f64 = 8.0;
/// From room in a read buffer to the beat that fills it, likewise.
const READ_REFILL: f64 = 10.0;
/// From a write's last item to idle, but for its beats and the DRAM's latency.
const WRITE_END: f64 = 10.0;
/// From a packed word to the register being free, when a stream has no FIFO.
const WRITE_HANDOVER: f64 = 7.0;
/// The least from one burst of a stream to its next.
const BURST_INTERVAL: f64 = 4.0;
/// The least for which a burst holds the write bus.
const LEAST_BURST: f64 = 3.0;
/// Bursts that may await their write response.
const WRITES_IN_FLIGHT: f64 = 30.0;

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

/// A DRAM channel, in the kernel's cycles.
#[derive(Debug, Clone, Copy)]
struct Channel {
    latency: u64,
    /// For how long a beat holds it.
    read_beat: f64,
    write_beat: f64,
}

#[derive(Debug, Clone, Default)]
pub struct Timing {
    /// Of one run of each launch.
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
                for (limit, cycles) in [self.pace(step), (Limit::Latency, self.waits(step))] {
                    timing.paced[limit as usize] += repeats * cycles;
                    run += cycles;
                }
                for transfers in &step.transfers {
                    let path = self.datapath(&transfers.stream);
                    let total = match path.stream.flow {
                        Flow::Read => &mut timing.bytes_read,
                        Flow::Write => &mut timing.bytes_written,
                    };
                    let bytes = beats(&path, transfers).saturating_mul((path.axi_width / 8).into());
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

    fn datapath(&self, name: &str) -> StreamShape<'a> {
        let stream = self.interface.streams.iter().find(|stream| stream.name == name);
        StreamShape {
            stream: stream.expect("a step uses its kernel's own streams"),
            axi_width: self.interface.axi_width,
        }
    }

    fn waits(&self, step: &Step) -> f64 {
        let ReadWaits { streams, count, overlap } = step.read_waits;
        let read = streams.iter().map(|name| self.first_item(&self.datapath(name))).fold(0.0, f64::max);
        count as f64 * (read - overlap as f64).max(0.0) + step.write_waits as f64 * (WRITE_END + self.latency())
    }

    /// The cycles from a read's start to its first item.
    fn first_item(&self, path: &StreamShape) -> f64 {
        let buffer = path.storage().delay().min(path.words());
        let conversion = if path.stream.item_bits == path.axi_width { 0 } else { path.beats_per_item() };
        READ_START + (self.round(path.stream) - 1.0) / 2.0 + self.latency() + f64::from(buffer + conversion)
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
        let core = step.cycles as f64;
        let moving = step.transfers.iter().filter(|transfers| transfers.count > 0 && transfers.items > 0);
        let paths = moving.map(|transfers| (self.datapath(&transfers.stream), transfers));
        let (reads, writes): (Vec<_>, Vec<_>) =
            paths.filter(|(path, _)| path.stream.port == port).partition(|(path, _)| path.stream.flow == Flow::Read);
        let writes: Vec<_> = writes.iter().map(|(path, transfers)| self.write(path, transfers, core)).collect();
        let all_writes = |each: fn(&Write) -> f64| writes.iter().map(each).sum::<f64>();
        let read_beats = self.beats_left_to_read(&reads, step.read_ahead);
        let write_beats = all_writes(|write| write.beats);

        // Until the busiest writer has a burst to send, the channel has only that stretch's reads to serve.
        let busiest = writes.iter().max_by(|one, other| one.beats.total_cmp(&other.beats));
        let (head, reading) = (busiest.map_or(0.0, |write| write.head), read_beats * self.channel.read_beat);
        let idle = head * (1.0 - reading / core.max(1.0)).max(0.0);
        let mut loads = vec![
            Load { limit: Limit::Core, busy: core, idle: all_writes(|write| write.tail) },
            Load { limit: Limit::Channel, busy: reading + write_beats * self.channel.write_beat, idle },
            Load { limit: Limit::Bus, busy: read_beats, idle: 0.0 },
            Load {
                limit: Limit::Bus,
                busy: all_writes(|write| write.beats.max(write.bursts * LEAST_BURST)),
                idle: head,
            },
        ];
        let reading = reads.iter().map(|(path, transfers)| (self.read_stalls(path, transfers), 0.0));
        let alone = reading.chain(writes.iter().map(|write| (write.alone, write.head)));
        loads.extend(alone.map(|(busy, idle)| Load { limit: Limit::Latency, busy, idle }));
        loads
    }

    /// Those of a port's reads that do not reach their buffers in the cycles `ahead` of the step.
    fn beats_left_to_read(&self, reads: &[(StreamShape, &Transfers)], ahead: u64) -> f64 {
        let (mut all, mut room, mut time) = (0.0, 0.0, 0.0_f64);
        for (path, transfers) in reads {
            let (count, beats) = (transfers.count as f64, beats(path, transfers) as f64);
            all += beats;
            room += beats.min(count * f64::from(path.beats()));
            time = time.max(count * (ahead as f64 - self.first_item(path)));
        }
        all - f64::min(room, time / self.channel.read_beat.max(1.0))
    }

    /// The cycles from one beat of a write burst to the next.
    fn sent(&self) -> f64 {
        self.channel.write_beat.max(1.0)
    }

    /// A port's arbiter offers its streams a cycle each, in turn. These are the cycles of one such round.
    fn round(&self, stream: &Stream) -> f64 {
        self.interface.streams.iter().filter(|other| (other.port, other.flow) == (stream.port, stream.flow)).count()
            as f64
    }

    /// A stream's bursts are whole rounds apart.
    fn in_whole_rounds(&self, stream: &Stream, cycles: f64) -> f64 {
        (cycles / self.round(stream)).ceil() * self.round(stream)
    }

    /// The cycles in which a read stream can deliver, given that it asks only for what its buffer has room for.
    /// None count if the buffer holds all that the core takes at a time.
    fn read_stalls(&self, path: &StreamShape, transfers: &Transfers) -> f64 {
        let items_a_beat = f64::from(path.axi_width) / f64::from(path.stream.item_bits);
        let buffered = f64::from(path.beats()) * items_a_beat;
        let round = self.latency() + READ_REFILL + f64::from(path.burst_beats()) * items_a_beat.max(1.0);
        let deliver = |items: f64| {
            let refills = ((items / buffered).ceil() - 1.0).max(0.0);
            refills * round + (items - refills * buffered)
        };
        let items = transfers.items as f64 - (transfers.shrink * (transfers.count - 1)) as f64 / 2.0;
        let piece = if transfers.piece == 0 { items } else { transfers.piece as f64 }.max(1.0);
        if piece <= buffered {
            return 0.0;
        }
        transfers.count as f64 * ((items / piece).floor() * deliver(piece) + deliver(items % piece))
    }

    /// Transfers whose items the core makes in `core` cycles.
    fn write(&self, path: &StreamShape, transfers: &Transfers, core: f64) -> Write {
        let (count, all_beats) = (transfers.count as f64, beats(path, transfers) as f64);
        let (beats, burst) = (all_beats / count, f64::from(path.burst_beats()));
        let mut beat = self.in_whole_rounds(path.stream, BURST_INTERVAL) / burst;
        if path.storage() == Storage::Registers {
            let word = self.in_whole_rounds(path.stream, f64::from(path.items_per_beat()) + WRITE_HANDOVER);
            beat =
                beat.max(word / f64::from(path.beats_per_item())).max((self.latency() + WRITE_END) / WRITES_IN_FLIGHT);
        }
        let made = core / all_beats;
        let piece = beats * transfers.piece as f64 / transfers.items as f64;
        // A burst is sent once it is whole. The last may be short, and so queue behind the one before.
        let last = (beats - 1.0) % burst + 1.0;
        let queued = if beats > burst { (burst * self.sent() - last * made).max(0.0) } else { 0.0 };
        let tail = (queued + last * self.sent()).max((piece - 1.0) * beat);
        Write {
            beats: all_beats,
            bursts: count * (beats / burst).ceil(),
            head: count * burst.max(piece).min(beats) * made,
            alone: count * (beats - 1.0) * beat,
            tail: count * tail,
        }
    }
}

/// The cycles for which one thing is at work in a step, and those in which it must stand idle besides.
struct Load {
    limit: Limit,
    busy: f64,
    idle: f64,
}

/// A step's transfers on one write stream.
struct Write {
    beats: f64,
    bursts: f64,
    /// The cycles before it has a burst to send.
    head: f64,
    /// To hand over all its bursts, on a port of its own.
    alone: f64,
    /// To send what is left when the core has made the last item.
    tail: f64,
}

fn beats(path: &StreamShape, transfers: &Transfers) -> u64 {
    transfers.beats(path.stream.item_bits, path.axi_width)
}
