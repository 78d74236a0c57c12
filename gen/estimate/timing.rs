//! The cycles and bytes of a job's steps, behind the shell and a board's DRAM.

use crate::boards::{Clock, Memory};
use crate::cost::{Launch, Step, Transfers};
use crate::interface::{Flow, Interface};
use crate::shell::{Datapath, Storage};

// Pipeline depths in rtl-templates/common, in cycles.
/// From `ap_start` to the core's start, and from its done to `ap_done`.
const RUN: f64 = 9.0;
/// From a read's start to its first item, but for the DRAM's latency.
const READ_START: f64 = 12.0;
/// From room in a read buffer to the beat that fills it, likewise.
const READ_REFILL: f64 = 10.0;
/// From a write's last item to idle, but for its beats and the DRAM's latency.
const WRITE_END: f64 = 10.0;
/// From a packed word to the register being free, when a stream has no FIFO.
const WRITE_HANDOVER: f64 = 8.0;
/// The least from one burst of a stream to its next.
const BURST_INTERVAL: f64 = 6.0;
/// Bursts that may await their write response.
const WRITES_IN_FLIGHT: f64 = 30.0;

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
    /// The cycles in which each `Limit` set the pace.
    paced: [f64; LIMITS.len()],
    pub bytes_read: u64,
    pub bytes_written: u64,
}

impl Timing {
    pub fn cycles(&self) -> u64 {
        self.paced.iter().sum::<f64>().round() as u64
    }

    /// What sets the pace for longest.
    pub fn limit(&self) -> Limit {
        let cycles = |limit: &Limit| self.paced[*limit as usize];
        LIMITS.into_iter().max_by(|one, other| cycles(one).total_cmp(&cycles(other))).unwrap_or(Limit::Core)
    }
}

/// A design's ports, each with a DRAM channel of its own.
pub struct Bus<'a> {
    interface: &'a Interface,
    latency: f64,
    /// The cycles for which a beat holds its channel.
    read_beat: f64,
    write_beat: f64,
}

/// What a step asks of one port, in cycles.
#[derive(Clone, Copy, Default)]
struct PortLoad {
    channel: f64,
    read_bus: f64,
    write_bus: f64,
    /// Before its busiest write stream has a burst to send, and that stream's beats.
    idle_at_first: (f64, f64),
}

impl<'a> Bus<'a> {
    pub fn new(interface: &'a Interface, memory: &Memory, clock: Clock) -> Self {
        let beat = |gb_per_s| f64::from(interface.axi_width / 8) / clock.bytes_per_cycle(gb_per_s);
        let latency = clock.cycles(memory.latency_ns) as f64;
        Self { interface, latency, read_beat: beat(memory.read_gb_per_s), write_beat: beat(memory.write_gb_per_s) }
    }

    pub fn time(&self, launches: &[Launch]) -> Timing {
        let mut timing = Timing::default();
        for launch in launches {
            let repeats = launch.repeats as f64;
            timing.paced[Limit::Core as usize] += repeats * RUN;
            for step in &launch.steps {
                let (limit, cycles) = self.pace(step);
                timing.paced[limit as usize] += repeats * cycles;
                timing.paced[Limit::Latency as usize] += repeats * self.waits(step);
                for transfers in &step.transfers {
                    let path = self.datapath(transfers);
                    let total = match path.stream.flow {
                        Flow::Read => &mut timing.bytes_read,
                        Flow::Write => &mut timing.bytes_written,
                    };
                    let bytes = beats(&path, transfers).saturating_mul((path.axi_width / 8).into());
                    *total = total.saturating_add(bytes.saturating_mul(launch.repeats));
                }
            }
        }
        timing
    }

    fn datapath(&self, transfers: &Transfers) -> Datapath<'a> {
        let stream = self.interface.streams.iter().find(|stream| stream.name == transfers.stream);
        Datapath { stream: stream.expect("a step uses its kernel's own streams"), axi_width: self.interface.axi_width }
    }

    fn waits(&self, step: &Step) -> f64 {
        let read = (READ_START + self.latency - step.read_wait_overlap as f64).max(0.0);
        step.read_waits as f64 * read + step.write_waits as f64 * (WRITE_END + self.latency)
    }

    /// The slowest of the core, each stream by itself, and each port.
    fn pace(&self, step: &Step) -> (Limit, f64) {
        let core = step.cycles as f64;
        let mut ports = vec![PortLoad::default(); self.interface.ports];
        let mut paces = vec![(Limit::Core, core)];
        for transfers in step.transfers.iter().filter(|transfers| transfers.count > 0 && transfers.items > 0) {
            let path = self.datapath(transfers);
            let (count, beats) = (transfers.count as f64, beats(&path, transfers) as f64);
            let port = &mut ports[path.stream.port];
            if path.stream.flow == Flow::Read {
                port.channel += beats * self.read_beat;
                port.read_bus += beats;
                let stalls = self.read_stalls(&path, transfers);
                paces.push((Limit::Latency, stalls));
                continue;
            }
            let Write { head, alone, tail } = self.write(&path, transfers, beats / count, core / count);
            port.channel += beats * self.write_beat;
            port.write_bus += beats;
            if beats > port.idle_at_first.1 {
                port.idle_at_first = (count * head, beats);
            }
            paces.extend([(Limit::Core, core + count * tail), (Limit::Latency, count * (head + alone))]);
        }
        for PortLoad { channel, read_bus, write_bus, idle_at_first: (head, _) } in ports {
            paces.extend([(Limit::Channel, head + channel), (Limit::Bus, read_bus.max(head + write_bus))]);
        }
        paces.into_iter().fold((Limit::Core, 0.0), |slowest, pace| if pace.1 > slowest.1 { pace } else { slowest })
    }

    /// The cycles in which a read stream can deliver, given that it asks only for what its buffer has room for.
    fn read_stalls(&self, path: &Datapath, transfers: &Transfers) -> f64 {
        let items_a_beat = f64::from(path.axi_width) / f64::from(path.stream.item_bits);
        let buffered = f64::from(path.beats()) * items_a_beat;
        let round = self.latency + READ_REFILL + f64::from(path.burst_beats()) * items_a_beat.max(1.0);
        let deliver = |items: f64| {
            let refills = ((items / buffered).ceil() - 1.0).max(0.0);
            refills * round + (items - refills * buffered)
        };
        let items = transfers.items as f64 - (transfers.shrink * (transfers.count - 1)) as f64 / 2.0;
        let piece = if transfers.piece == 0 { items } else { transfers.piece as f64 }.max(1.0);
        transfers.count as f64 * ((items / piece).floor() * deliver(piece) + deliver(items % piece))
    }

    /// One transfer of `beats`, whose items the core makes in `core` cycles.
    fn write(&self, path: &Datapath, transfers: &Transfers, beats: f64, core: f64) -> Write {
        let (burst, sent) = (f64::from(path.burst_beats()), self.write_beat.max(1.0));
        let beat = match path.storage() {
            Storage::Registers => {
                let (packed, beats) = (f64::from(path.items_per_beat()), f64::from(path.beats_per_item()));
                let word = packed + WRITE_HANDOVER + (beats - 1.0) * BURST_INTERVAL;
                (word / beats).max((self.latency + WRITE_END) / WRITES_IN_FLIGHT)
            }
            Storage::Distributed | Storage::Block => BURST_INTERVAL / burst,
        };
        let made = core / beats;
        let piece = beats * transfers.piece as f64 / transfers.items as f64;
        // A burst is sent once it is whole. The last may be short, and so queue behind the one before.
        let last = (beats - 1.0) % burst + 1.0;
        let queued = if beats > burst { (burst * sent - last * made).max(0.0) } else { 0.0 };
        let tail = (queued + last * sent).max((piece - 1.0) * beat);
        Write { head: burst.max(piece).min(beats) * made, alone: (beats - 1.0) * beat, tail }
    }
}

/// The cycles of one write transfer.
struct Write {
    /// Before it has a burst to send.
    head: f64,
    /// To hand over all its bursts, on a port of its own.
    alone: f64,
    /// To send what is left when the core has made the last item.
    tail: f64,
}

fn beats(path: &Datapath, transfers: &Transfers) -> u64 {
    transfers.beats(path.stream.item_bits, path.axi_width)
}
