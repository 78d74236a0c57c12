//! A run as its slowest stage: the array, the walker, the recorder, or the room in the rings.

use anyhow::{Result, ensure};

use crate::contract::cost::{Launch, ReadWaits, Step, Transfers};
use crate::contract::interface::BUFFER_ALIGNMENT;
use crate::kernels::sw::pairs::buffers::usual_record_words;
use crate::kernels::sw::pairs::shape::{QUEUED, SEGMENT_PES, Shape};
use crate::kernels::sw::pairs::{PairsDesign, registers};
use crate::kernels::sw::scoring::Mode;
use crate::kernels::sw::{SwSize, batch_sizes};
use crate::shell::crossing;

/// The most in one job. A full board takes a millisecond for them, which is long beside a launch.
pub const BATCH_PAIRS: usize = 1 << 14;

// Pipeline depths in rtl-templates/pairs, in cycles.
/// What the walker takes for a pair beside its steps, and for each turn.
pub const WALK_CYCLES: u64 = 9;
pub const TURN_CYCLES: u64 = 7;
/// From the feeder's decision to the walker, beside the rows and the PEs, and from the walker back to it.
const ROUND_CYCLES: u64 = 18;
/// From the last word of the last record to the end.
const CLOSING_CYCLES: u64 = 8;

/// So many pairs that are alike.
#[derive(Debug, Clone, Copy)]
pub struct PairGroup {
    pub count: f64,
    pub columns: usize,
    pub rows: usize,
    /// Of a path.
    pub steps: f64,
    pub runs: f64,
}

impl PairGroup {
    /// Reads that lie in their targets, every other one with a gap.
    pub fn of_reads(count: f64, [columns, rows]: [usize; 2], mode: Mode) -> Self {
        // In global mode the letters that are left over at the far end are walked too.
        let spare = if mode == Mode::Global { columns.abs_diff(rows) as f64 / 2.0 } else { 0.0 };
        Self {
            count,
            columns,
            rows,
            steps: columns.min(rows) as f64 + spare,
            runs: if spare > 0.0 { 3.0 } else { 2.0 },
        }
    }

    fn walk(&self) -> f64 {
        WALK_CYCLES as f64 + self.steps + TURN_CYCLES as f64 * (self.runs - 1.0).max(0.0)
    }
}

/// These pairs in so many jobs that are alike.
pub fn launch(design: &PairsDesign, groups: &[PairGroup], jobs: u64, record_words: usize) -> Launch {
    let (shape, all) = (Shape::of(design), groups.iter().map(|group| group.count).sum::<f64>());
    let mean = |of: &dyn Fn(&PairGroup) -> f64| groups.iter().map(|group| group.count * of(group)).sum::<f64>() / all;
    let (steps, rows, walk) =
        (mean(&|it| it.columns.max(it.rows) as f64 + 1.0), mean(&|it| it.rows as f64), mean(&PairGroup::walk));
    let round = |group: &PairGroup| (group.rows as u64 + u64::from(design.pes) + ROUND_CYCLES) as f64 + group.walk();
    let in_rings = |group: &PairGroup| (shape.ring / (group.rows as u32 + SEGMENT_PES)).min(QUEUED);
    let stages = [steps + f64::from(shape.pause), walk, record_words as f64 + 1.0];
    let period = stages.into_iter().fold(mean(&|group| round(group) / f64::from(in_rings(group))), f64::max);

    // The pairs in each array's list. A whole number that came out a hair too high must not be rounded up.
    let in_list = (all / jobs as f64 / f64::from(design.arrays) - 1e-9).ceil();
    let padded = |bytes: f64| (bytes.round() as u64).next_multiple_of(BUFFER_ALIGNMENT as u64);
    let (list_bytes, result_bytes) =
        (padded(in_list * steps * shape.step_bytes() as f64), padded(in_list * 2.0 * record_words as f64));
    let of_array = |array| {
        let list = Transfers::of(&registers::list(array), 1, list_bytes / shape.step_bytes() as u64);
        [list, Transfers::of(&registers::records(array), 1, result_bytes / 2)]
    };
    // The first pair is queued whole while the array is flushed.
    let flush = u64::from(shape.flush_cycles);
    let read_waits = ReadWaits { streams: &["list0"], count: 1, overlap: flush.saturating_sub(steps as u64) };
    let first = Step { cycles: flush.max(steps as u64), read_waits, ..Step::default() };
    let transfers = (0..design.arrays).flat_map(of_array).collect();
    let feeding =
        Step { cycles: ((in_list - 1.0) * period + rows) as u64, transfers, read_ahead: flush, ..Step::default() };
    let unwritten = result_bytes / 2 - (in_list as u64 - 1) * record_words as u64;
    // The list goes there and the path comes back, and then the same for the news that it was recorded.
    let closing = CLOSING_CYCLES + 2 * u64::from(design.arrays + crossing::round_trip(design.arrays));
    let cycles = (mean(&round) - rows) as u64 + unwritten + closing;
    let [upload_bytes, download_bytes] = [list_bytes, result_bytes].map(|bytes| bytes * u64::from(design.arrays));
    Launch {
        repeats: jobs,
        updates: (all * mean(&|it| it.columns as f64 * it.rows as f64)).round() as u64,
        upload_bytes,
        download_bytes,
        channel_bytes: upload_bytes + download_bytes,
        steps: vec![first, feeding, Step { cycles, write_waits: 1, ..Step::default() }],
        resident_bytes: 0,
    }
}

/// How many pairs a size has, and their two lengths.
pub fn even_pairs(design: &PairsDesign, size: &SwSize) -> Result<[u64; 3]> {
    let [count, columns, rows] = size.pairs(design.pes.into())?;
    ensure!(
        design.takes(columns as usize, rows as usize),
        "the design takes pairs of up to {} and {} letters, so `align` would leave these to the host; \
         pass more --pes or --max-target",
        design.pes,
        design.max_target
    );
    Ok([count, columns, rows])
}

pub fn even_launches(design: &PairsDesign, size: &SwSize) -> Result<Vec<Launch>> {
    let [count, columns, rows] = even_pairs(design, size)?;
    let lengths = [columns as usize, rows as usize];
    let of_batches = |(jobs, pairs): (u64, u64)| {
        let group = PairGroup::of_reads((jobs * pairs) as f64, lengths, design.mode);
        launch(design, &[group], jobs, usual_record_words(lengths[0], false))
    };
    Ok(batch_sizes(count, BATCH_PAIRS as u64).map(of_batches).collect())
}
