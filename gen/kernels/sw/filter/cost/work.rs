//! A run as the core's phases: the profile, every row, and the last target's way through the chain.

use anyhow::{Result, ensure};

use crate::contract::cost::{Launch, ReadWaits, Step, Transfers};
use crate::kernels::sw::filter::FilterDesign;
use crate::kernels::sw::filter::chain::segments_for;
use crate::kernels::sw::filter::registers::{MARKS, PROFILE, TARGETS};
use crate::kernels::sw::filter::shape::{QUEUE_MARGIN, SECTION_SEGMENTS, SEGMENT_PES, Shape};
use crate::kernels::sw::{SwSize, batch_sizes};

/// The registers between the phases, and around them.
const CONTROL_CYCLES: u64 = 6;

/// What the core's time depends on in some targets.
#[derive(Debug, Clone, Copy, Default)]
pub struct TargetLoad {
    pub count: u64,
    pub letters: u64,
    /// With the end marks, and the pauses of those that are short.
    pub rows: u64,
}

impl TargetLoad {
    pub fn of(lengths: impl Iterator<Item = usize>) -> Self {
        lengths.map(|length| Self::alike(1, length as u64)).fold(Self::default(), Self::plus)
    }

    fn alike(count: u64, length: u64) -> Self {
        Self { count, letters: count * length, rows: count * (length + 1).max(SECTION_SEGMENTS.into()) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { count: self.count + other.count, letters: self.letters + other.letters, rows: self.rows + other.rows }
    }

    /// One of so many equal parts.
    pub fn share(self, parts: u64) -> Self {
        Self { count: self.count / parts, letters: self.letters / parts, rows: self.rows / parts }
    }

    pub fn bytes(self) -> u64 {
        self.letters + self.count
    }
}

pub fn ideal_cycles(design: &FilterDesign, load: TargetLoad) -> u64 {
    steps(design, load).iter().map(|step| step.cycles).sum()
}

/// One run, without its repeats and its useful cells.
pub fn launch(design: &FilterDesign, load: TargetLoad) -> Launch {
    let shape = Shape::of(design);
    let upload_bytes = u64::from(shape.lines() * SEGMENT_PES) + load.bytes();
    let download_bytes = load.count * shape.mark_bytes() as u64;
    let channel_bytes = upload_bytes + download_bytes;
    Launch { upload_bytes, download_bytes, channel_bytes, steps: steps(design, load).into(), ..Launch::default() }
}

fn steps(design: &FilterDesign, load: TargetLoad) -> [Step; 3] {
    let shape = Shape::of(design);
    let (lines, flush, words) = (u64::from(shape.lines()), u64::from(shape.flush_cycles()), u64::from(shape.words));
    // The chain is flushed meanwhile.
    let beats = lines * u64::from((8 * SEGMENT_PES).div_ceil(design.axi_width.bits()));
    let read_waits = ReadWaits { streams: &[PROFILE], count: 1, overlap: flush.saturating_sub(beats) };
    let transfers = vec![Transfers::of(PROFILE, 1, lines)];
    let loading = Step { cycles: flush.max(beats), transfers, read_waits, ..Step::default() };

    let crossing = flush + u64::from(SECTION_SEGMENTS.min(shape.segments));
    // Short targets wait for their marks to be collected, or for room in the queues.
    let in_chain = u64::from(shape.queue_targets() - QUEUE_MARGIN);
    let (rounds, last_round) = (load.count.saturating_sub(1) / in_chain, load.count.saturating_sub(1) % in_chain + 1);
    let queued = rounds * crossing + last_round * (load.rows / load.count.max(1));
    let transfers = vec![Transfers::of(TARGETS, 1, load.bytes()), Transfers::of(MARKS, 1, load.count * words)];
    let cycles = load.rows.max(load.count * (words + 1)).max(queued);
    let feeding = Step { cycles, transfers, read_ahead: loading.cycles, ..Step::default() };

    let cycles = crossing + u64::from(shape.collecting_cycles()) + CONTROL_CYCLES;
    [loading, feeding, Step { cycles, write_waits: 1, ..Step::default() }]
}

/// Queries of one length against targets of one length.
pub struct EvenJob {
    pub query_length: u64,
    pub queries: u64,
    pub target_length: u64,
    pub targets: u64,
    /// How many of the queries one chain holds.
    pub in_chain: u64,
}

impl EvenJob {
    pub fn new(design: &FilterDesign, size: &SwSize) -> Result<Self> {
        let [query_length, queries, target_length, targets] = size.resolve(design.pes.into())?;
        ensure!(
            query_length <= u64::from(design.pes),
            "a query of {query_length} letters is longer than the chain of {}, so `align` would leave it to the host; \
             pass more --pes",
            design.pes
        );
        ensure!(target_length < u64::from(u32::MAX), "--target-length must be under {}", u32::MAX);
        let in_chain = (segments_for(design.pes as usize) / segments_for(query_length as usize)) as u64;
        Ok(Self { query_length, queries, target_length, targets, in_chain })
    }

    pub fn launches(&self, design: &FilterDesign, channel_bytes: u64) -> Vec<Launch> {
        let Self { query_length, queries, target_length, targets, in_chain } = *self;
        // A batch takes half the memory, so that the next can be uploaded meanwhile. It stays while all the chains go by.
        let target_bytes = target_length + 1 + Shape::of(design).mark_bytes() as u64;
        let most = ((channel_bytes / 2).min(u32::MAX.into()) / target_bytes).clamp(1, targets);
        let chains = queries.div_ceil(in_chain);
        let batches = |(batches, targets)| {
            let load = TargetLoad::alike(targets, target_length);
            Launch {
                repeats: batches * chains,
                resident_bytes: batches * (chains - 1) * load.bytes(),
                updates: batches * load.letters * queries * query_length,
                ..launch(design, load)
            }
        };
        batch_sizes(targets, most).map(batches).collect()
    }
}
