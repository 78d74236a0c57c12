//! A job as the feeder's phases: for each stripe, load the queries, feed every row, flush, and wait for the writes.

use anyhow::{Context, Result, ensure};

use crate::cost::{Launch, ReadWaits, Step, Transfers};
use crate::kernels::sw::datapath::{DRAIN_STEPS, Datapath};
use crate::kernels::sw::registers::{self, RESULT_BYTES};
use crate::kernels::sw::{Design, Size};

/// Keeps operations and bytes within 64 bits. It is weeks of work for the largest board.
const MOST_CELLS: u64 = 500_000_000_000_000_000;
/// The sequencer's and the feeder's registers around each pass.
const PASS_CYCLES: u64 = 7;

pub fn launches(design: &Design, size: &Size) -> Result<Vec<Launch>> {
    let query_length = size.query_length.unwrap_or(design.max_query.into());
    let target_length = size.target_length.context("a job's size needs --target-length")?;
    let (queries, targets) = (size.queries.unwrap_or(1), size.targets.unwrap_or(1));
    let sizes = [
        ("--query-length", query_length),
        ("--queries", queries),
        ("--target-length", target_length),
        ("--targets", targets),
    ];
    for (flag, value) in sizes {
        ensure!(value > 0, "{flag} must be at least 1");
    }
    design.check_sizes(query_length, target_length.saturating_add(1))?;
    let cells = sizes.iter().try_fold(1u64, |cells, (_, value)| cells.checked_mul(*value));
    ensure!(
        cells.is_some_and(|cells| cells <= MOST_CELLS),
        "the job is above the limit of {MOST_CELLS:e} cells; estimate a part of it"
    );

    let mut launches = Vec::new();
    for (target_batches, targets) in batches(targets, design.max_target_bytes() / (target_length + 1)) {
        let run = Run::new(design, query_length, targets, targets * (target_length + 1));
        for (query_batches, queries) in batches(queries, design.arrays.into()) {
            let updates = queries * query_length * targets * target_length;
            launches.push(Launch { repeats: target_batches * query_batches, updates, ..run.launch() });
        }
    }
    Ok(launches)
}

/// How many batches there are of each size: the full ones, and one for the rest.
fn batches(total: u64, most: u64) -> impl Iterator<Item = (u64, u64)> {
    [(total / most, most), (1, total % most)].into_iter().filter(|&(count, size)| count > 0 && size > 0)
}

struct Run<'a> {
    design: &'a Design,
    datapath: Datapath,
    query_length: u64,
    targets: u64,
    target_bytes: u64,
}

impl<'a> Run<'a> {
    fn new(design: &'a Design, query_length: u64, targets: u64, target_bytes: u64) -> Self {
        Self { design, datapath: Datapath::new(design), query_length, targets, target_bytes }
    }

    fn launch(&self) -> Launch {
        let (pes, slots) = (u64::from(self.design.pes), u64::from(self.datapath.slots));
        let (stripes, sweep) = (self.design.stripes(self.query_length), u64::from(self.datapath.sweep_steps()));
        let queries = Transfers { piece: pes, ..Transfers::of(registers::QUERIES, 1, self.query_length) };
        let read_waits = ReadWaits { streams: &[registers::QUERIES], count: 1, overlap: 0 };
        let load = Step { cycles: self.query_length, transfers: vec![queries], read_waits, ..Step::default() };
        let streams: &[_] = if stripes > 1 { &[registers::TARGETS, "left_border"] } else { &[] };
        // The first stripe's targets come while its query does. The others' have only the load to hide behind.
        let around_rows = Step {
            cycles: stripes * (2 * pes + sweep + u64::from(DRAIN_STEPS) + PASS_CYCLES) - self.query_length,
            read_waits: ReadWaits { streams, count: stripes - 1, overlap: pes + sweep },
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
        if self.datapath.directions {
            // The flush makes directions too, so it goes at their pace.
            steps[1].cycles -= stripes * pes;
        }
        let ports = if self.datapath.directions { self.design.ports } else { 0 };
        let directions = self.design.direction_bytes(self.query_length, self.target_bytes);
        Launch {
            upload_bytes: self.query_length * slots + self.target_bytes,
            download_bytes: directions
                .saturating_mul(ports.into())
                .saturating_add(self.targets * slots * RESULT_BYTES as u64),
            steps,
            ..Launch::default()
        }
    }

    /// Every row through the arrays, in each of `stripes` that are alike in having a neighbour on either side.
    fn rows(&self, stripes: u64, has_left: bool, has_right: bool) -> Step {
        let (rows, slots) = (self.target_bytes, u64::from(self.datapath.slots));
        let each = |stream: &str, items| Transfers::of(stream, stripes, items);
        let results =
            Transfers { piece: slots, gaps: self.result_gaps(), ..each(registers::RESULTS, self.targets * slots) };
        let mut transfers = vec![each(registers::TARGETS, rows), results];
        if has_left {
            transfers.extend([each("left_border", rows), each("earlier", self.targets * slots)]);
        }
        if has_right {
            transfers.push(each("right_border", rows));
        }
        // A target's results leave one a cycle, with a cycle before them.
        let mut cycles = rows.max(self.targets * (slots + 1));
        if self.datapath.directions {
            let pes = u64::from(self.design.pes);
            cycles += pes;
            transfers.extend((0..self.design.ports).map(|port| each(&registers::directions(port), rows + pes)));
        }
        let read_ahead = u64::from(self.design.pes + self.datapath.sweep_steps());
        Step { cycles: stripes * cycles, transfers, read_ahead, ..Step::default() }
    }

    /// The cycle between two targets' results leaves a gap in their pipeline, unless the stream has just stalled it.
    /// Where the gaps fall soon repeats, so a few beats give their average.
    fn result_gaps(&self) -> f64 {
        const BEATS: u32 = 64;
        let a_beat = (self.design.axi_width.bits() / (8 * RESULT_BYTES as u32)).max(1);
        let stages = if self.datapath.striped { 4 } else { 2 };
        let (mut pipeline, mut sent, mut gaps) = (0u32, 0, 0);
        for _ in 0..BEATS {
            let (mut taken, mut resting) = (0, false);
            while taken < a_beat {
                let leaving = pipeline >> (stages - 1) & 1;
                (taken, gaps) = (taken + leaving, gaps + 1 - leaving);
                pipeline = pipeline << 1 | u32::from(!resting);
                sent += u32::from(!resting);
                resting = !resting && sent % self.datapath.slots == 0;
            }
        }
        f64::from(gaps - stages) / f64::from(BEATS)
    }
}
