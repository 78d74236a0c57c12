//! One pass of feeder.v and results.v over a replay of the shell.

use super::run::Run;
use crate::cost::Channel;
use crate::interface::Interface;
use crate::kernels::sw::datapath::{DRAIN_STEPS, Datapath};
use crate::kernels::sw::registers;
use crate::shell::Storage;
use crate::shell::replay::{Place, Queue, Replay};

/// From the feeder's deciding on a step to the push of what it made.
const PUSH_CYCLES: usize = 4;
/// The most entries in the RAM of the results' queue at which it shows room.
const ROOMY_QUEUE: u32 = 24;
/// In the sequencer, from all being quiet to the next pass.
const TURNAROUND_CYCLES: u64 = 4;

#[derive(Clone, Copy)]
pub struct Stripe<'a> {
    pub run: &'a Run,
    pub interface: &'a Interface,
    /// From 0.
    pub number: u64,
    /// In place of the run's own.
    pub target_rows: u64,
    pub targets: u64,
}

/// The streams that a pass uses.
struct Streams {
    queries: Place,
    targets: Place,
    results: Place,
    left_border: Option<Place>,
    earlier: Option<Place>,
    right_border: Option<Place>,
    directions: Option<Place>,
}

/// What a step makes.
#[derive(Clone, Copy, Default)]
struct Pushes {
    directions: bool,
    border: bool,
    result: bool,
}

impl Stripe<'_> {
    /// From its start to that of the next.
    pub fn cycles(&self, channel: Channel) -> u64 {
        let mut shell = Replay::new(self.interface, channel);
        let streams = self.start(&mut shell);
        let began = shell.now();
        let (mut feeder, mut results) = (Feeder::new(self), Results::new(self));
        let mut pushes = [Pushes::default(); PUSH_CYCLES];
        shell.tick();
        while !(feeder.is_idle() && shell.writes_are_stored()) {
            let made = std::mem::take(&mut pushes[shell.now() as usize % PUSH_CYCLES]);
            pushes[shell.now() as usize % PUSH_CYCLES] = feeder.tick(&mut shell, &streams, results.has_room);
            for (stream, is_made) in [(streams.directions, made.directions), (streams.right_border, made.border)] {
                if let (Some(stream), true) = (stream, is_made) {
                    shell.writer(stream).give();
                }
            }
            results.tick(&mut shell, &streams, made.result);
            shell.tick();
        }
        shell.now() - began + TURNAROUND_CYCLES
    }

    pub fn rows(&self) -> u64 {
        self.targets * self.target_rows
    }

    fn start(&self, shell: &mut Replay) -> Streams {
        let (pes, rows, results) =
            (u64::from(self.run.design.pes), self.rows(), self.targets * u64::from(self.run.datapath.slots));
        let (is_first, is_last) = (self.number == 0, self.number + 1 == self.run.stripes());
        let place = |name: &str| Replay::place(self.interface, name);
        let [queries, targets, written] = [registers::QUERIES, registers::TARGETS, registers::RESULTS]
            .map(|name| place(name).expect("every design has these streams"));
        let streams = Streams {
            queries,
            targets,
            results: written,
            left_border: place(registers::LEFT_BORDER).filter(|_| !is_first),
            earlier: place(registers::EARLIER).filter(|_| !is_first),
            right_border: place(registers::RIGHT_BORDER).filter(|_| !is_last),
            directions: place(&registers::directions(0)),
        };
        self.resume_queries(shell, queries);
        for (stream, items) in [(Some(targets), rows), (streams.left_border, rows), (streams.earlier, results)] {
            if let Some(stream) = stream {
                shell.reader(stream).start(items);
            }
        }
        let offset = self.number * self.run.design.stripe_bytes(rows);
        for (stream, items, offset) in
            [(Some(written), results, 0), (streams.right_border, rows, 0), (streams.directions, rows + pes, offset)]
        {
            if let Some(stream) = stream {
                shell.writer(stream).start(items, offset);
            }
        }
        streams
    }

    /// The queries are one transfer for all stripes, so a later stripe finds their buffer full.
    fn resume_queries(&self, shell: &mut Replay, queries: Place) {
        let loaded = self.number * u64::from(self.run.design.pes);
        let mut skipped = loaded % shell.reader(queries).items_per_beat();
        shell.reader(queries).start(self.run.query_length - loaded + skipped);
        while self.number > 0 && (skipped > 0 || !shell.reads_are_buffered()) {
            if skipped > 0 && shell.reader(queries).try_take() {
                skipped -= 1;
            }
            shell.tick();
        }
    }
}

/// Counts its steps: it loads, sweeps, feeds, flushes and drains.
struct Feeder {
    step: u64,
    /// The first step that is no load, the first that feeds a row, the first after those, and the end.
    loaded: u64,
    feeding: u64,
    flushing: u64,
    end: u64,
    /// The steps that push the first word of directions and the first border.
    first_word: u64,
    first_border: u64,
    next_result: u64,
    results_left: u64,
    target_rows: u64,
    had_room: bool,
    has_seen_targets_end: bool,
}

impl Feeder {
    fn new(stripe: &Stripe) -> Self {
        let (pes, lookahead) = (u64::from(stripe.run.design.pes), u64::from(stripe.run.datapath.lookahead));
        let feeding = pes + u64::from(stripe.run.datapath.sweep_steps());
        let first_border = feeding + pes + lookahead;
        Self {
            step: 0,
            loaded: pes,
            feeding,
            flushing: feeding + stripe.rows(),
            end: feeding + stripe.rows() + pes + u64::from(DRAIN_STEPS),
            first_word: feeding + lookahead + 2,
            first_border,
            next_result: first_border + stripe.target_rows + 1,
            results_left: stripe.targets,
            target_rows: stripe.target_rows,
            had_room: true,
            has_seen_targets_end: false,
        }
    }

    fn is_idle(&self) -> bool {
        self.step == self.end
    }

    fn tick(&mut self, shell: &mut Replay, streams: &Streams, results_have_room: bool) -> Pushes {
        let outlets = [streams.directions, streams.right_border];
        let has_room = results_have_room && outlets.into_iter().flatten().all(|stream| shell.writer(stream).is_ready());
        let had_room = std::mem::replace(&mut self.had_room, has_room);
        if self.step == self.flushing && !std::mem::replace(&mut self.has_seen_targets_end, true) {
            return Pushes::default();
        }
        let inlets = match self.step {
            step if step < self.loaded && !shell.reader(streams.queries).is_idle() => [Some(streams.queries), None],
            step if (self.feeding..self.flushing).contains(&step) => [Some(streams.targets), streams.left_border],
            _ => [None, None],
        };
        if !had_room || self.is_idle() || !inlets.into_iter().flatten().all(|stream| shell.reader(stream).is_valid()) {
            return Pushes::default();
        }
        for stream in inlets.into_iter().flatten() {
            shell.reader(stream).try_take();
        }

        let (step, rows) = (self.step, self.flushing - self.feeding);
        let result = step == self.next_result && self.results_left > 0;
        if result {
            (self.next_result, self.results_left) = (step + self.target_rows, self.results_left - 1);
        }
        self.step += 1;
        Pushes {
            directions: (self.first_word..self.first_word + rows + self.loaded).contains(&step),
            border: (self.first_border..self.first_border + rows).contains(&step),
            result,
        }
    }
}

/// Sends each queued target's results down a pipeline that moves when the stream is ready.
struct Results {
    queue: Queue,
    has_room: bool,
    slots: u32,
    slots_left: u32,
    stages: u32,
    /// A bit for each stage that holds a result.
    pipeline: u32,
}

impl Results {
    fn new(stripe: &Stripe) -> Self {
        let Datapath { slots, striped, .. } = stripe.run.datapath;
        let queue = Queue::new(Storage::Distributed);
        Self { queue, has_room: true, slots, slots_left: 0, stages: if striped { 4 } else { 2 }, pipeline: 0 }
    }

    fn tick(&mut self, shell: &mut Replay, streams: &Streams, is_pushed: bool) {
        self.has_room = self.queue.in_ram() <= ROOMY_QUEUE;
        let is_ready = shell.writer(streams.results).is_ready();
        let sends =
            self.slots_left > 0 && is_ready && streams.earlier.is_none_or(|stream| shell.reader(stream).try_take());
        if is_ready {
            if self.pipeline >> (self.stages - 1) & 1 == 1 {
                shell.writer(streams.results).give();
            }
            self.pipeline = self.pipeline << 1 | u32::from(sends);
        }
        if sends {
            self.slots_left -= 1;
            if self.slots_left == 0 {
                self.queue.pop();
            }
        } else if self.slots_left == 0 && self.queue.is_valid() {
            self.slots_left = self.slots;
        }
        if is_pushed {
            self.queue.push();
        }
        self.queue.tick();
    }
}
