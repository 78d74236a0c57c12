//! A run as the feeder's phases: for each stripe, load the queries, feed every row, flush, and wait for the writes.

use crate::contract::cost::{Launch, ReadWaits, Step, Transfers};
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::scan::datapath::Datapath;
use crate::kernels::sw::scan::registers::{self, RESULT_BYTES};

/// The sequencer's and the feeder's registers around each pass.
const PASS_CYCLES: u64 = 7;

pub struct ScanRun<'a> {
    design: &'a ScanDesign,
    datapath: Datapath,
    query_length: u64,
    /// The targets' letters and end marks.
    target_bytes: u64,
    targets: u64,
    directions: bool,
}

impl<'a> ScanRun<'a> {
    pub fn new(design: &'a ScanDesign, query_length: u64, target_bytes: u64, targets: u64, directions: bool) -> Self {
        Self { design, datapath: Datapath::new(design), query_length, target_bytes, targets, directions }
    }

    fn stripes(&self) -> u64 {
        self.design.stripes(self.query_length)
    }

    /// The first channel holds all buffers but the other ports' directions.
    pub fn channel_bytes(&self) -> u64 {
        let borders = if self.stripes() > 1 { self.target_bytes * u64::from(self.datapath.border_bits / 8) } else { 0 };
        (self.upload_bytes() + self.result_bytes() + borders).saturating_add(self.direction_bytes())
    }

    fn upload_bytes(&self) -> u64 {
        self.query_length * u64::from(self.datapath.slots) + self.target_bytes
    }

    fn result_bytes(&self) -> u64 {
        self.targets * u64::from(self.datapath.slots) * RESULT_BYTES as u64
    }

    /// Of each port.
    fn direction_bytes(&self) -> u64 {
        if self.directions { self.design.direction_bytes(self.query_length, self.target_bytes) } else { 0 }
    }

    pub fn launch(self) -> Launch {
        let (pes, stripes, sweep) =
            (u64::from(self.design.pes), self.stripes(), u64::from(self.datapath.sweep_steps()));
        let queries = Transfers { piece: pes, ..Transfers::of(registers::QUERIES, 1, self.query_length) };
        let streams: &[_] = if stripes > 1 { &[registers::TARGETS, registers::LEFT_BORDER] } else { &[] };
        // The first stripe's targets come while its query does. The others' have only the load to hide behind.
        let read_waits = ReadWaits { streams, count: stripes - 1, overlap: pes + sweep };
        let load = Step { cycles: self.query_length, transfers: vec![queries], read_waits, ..Step::default() };
        // A flush that makes directions goes at their pace, so `rows` counts it.
        let flush = if self.directions { 0 } else { pes };
        let around_rows = Step {
            cycles: stripes * (pes + flush + sweep + u64::from(self.datapath.drain_steps()) + PASS_CYCLES)
                - self.query_length,
            read_waits: ReadWaits { streams: &[registers::QUERIES], count: 1, overlap: 0 },
            write_waits: stripes,
            ..Step::default()
        };
        let mut steps = vec![load, around_rows];
        match stripes {
            1 => steps.push(self.rows(1, false, false)),
            _ => {
                steps.extend([self.rows(1, false, true), self.rows(stripes - 2, true, true), self.rows(1, true, false)])
            }
        }
        let directions = self.direction_bytes().saturating_mul(self.design.ports.into());
        Launch {
            upload_bytes: self.upload_bytes(),
            download_bytes: directions.saturating_add(self.result_bytes()),
            channel_bytes: self.channel_bytes(),
            steps,
            ..Launch::default()
        }
    }

    /// Every row through the arrays, in each of `stripes` that are alike in having a neighbour on either side.
    fn rows(&self, stripes: u64, has_left: bool, has_right: bool) -> Step {
        let (rows, slots) = (self.target_bytes, u64::from(self.datapath.slots));
        let each = |stream: &str, items| Transfers::of(stream, stripes, items);
        let in_targets = |stream| Transfers { piece: slots, ..each(stream, self.targets * slots) };
        let results = Transfers { gap: self.result_gap(has_left), ..in_targets(registers::RESULTS) };
        let mut transfers = vec![each(registers::TARGETS, rows), results];
        if has_left {
            let earlier = Transfers { feeds: Some(registers::RESULTS), ..in_targets(registers::EARLIER) };
            transfers.extend([each(registers::LEFT_BORDER, rows), earlier]);
        }
        if has_right {
            transfers.push(each(registers::RIGHT_BORDER, rows));
        }
        let mut cycles = rows;
        if self.directions {
            let pes = u64::from(self.design.pes);
            cycles += pes;
            transfers.extend((0..self.design.ports).map(|port| each(&registers::directions(port), rows + pes)));
        }
        let read_ahead = u64::from(self.design.pes + self.datapath.sweep_steps());
        Step { cycles: stripes * cycles, transfers, read_ahead, ..Step::default() }
    }

    /// An idle cycle precedes each target's results, and each earlier result that is gathered from two beats.
    /// It costs nothing where it falls in the stall after a beat, which depends on the stages of results.v.
    fn result_gap(&self, has_left: bool) -> f64 {
        let (slots, stages) = (self.datapath.slots, if self.datapath.striped { 4 } else { 2 });
        let in_beat = self.design.axi_width.bits() / (8 * RESULT_BYTES as u32);
        if slots == 1 || (has_left && in_beat == 0) {
            return 1.0 - 1.0 / f64::from(in_beat.max(stages));
        }
        let always_falls_in_stall = slots > stages && in_beat <= stages;
        if always_falls_in_stall { 0.0 } else { 1.0 / f64::from(slots) }
    }
}
