//! A chain and its targets into a job's buffers, and marks out of them.

use anyhow::Result;

use super::chain::Segment;
use super::cost::work;
use super::registers::{MARKS, PROFILE, TARGET_BYTES, TARGET_COUNT, TARGETS};
use super::shape::{SEGMENT_PES, Shape};
use super::{FilterDesign, TargetLoad};
use crate::contract::job::{Buffer, Job, Outcome};
use crate::kernels::sw::targets::target_buffer;

/// One run's chain of queries, and its targets.
#[derive(Clone, Copy)]
pub struct Batch<'a> {
    /// The first segments. The rest are empty.
    pub chain: &'a [Segment],
    /// Codes, of under 2^32 bytes with their end marks.
    pub targets: &'a [&'a [u8]],
    /// Of the queries in the chain, for the count of useful cells.
    pub query_letters: u64,
}

impl Batch<'_> {
    pub fn job(&self, design: &FilterDesign) -> Job {
        let (shape, load) = (Shape::of(design), TargetLoad::of(self.targets.iter().map(|target| target.len())));
        let mut profile = Vec::new();
        for segment in self.chain.iter().chain(std::iter::repeat(&Segment::EMPTY)).take(shape.segments as usize) {
            profile.extend(segment.costs.as_flattened().iter().map(|&cost| cost as u8));
            profile.extend([segment.open, segment.extend, segment.limit, segment.starts_query.into()]);
            profile.resize(profile.len().next_multiple_of(SEGMENT_PES as usize), 0);
        }
        let buffers = [
            (PROFILE, Buffer::Input(profile)),
            (TARGETS, Buffer::Input(target_buffer(self.targets))),
            (MARKS, Buffer::Output(self.targets.len() * shape.mark_bytes())),
        ];
        let scalars = [(TARGET_BYTES, load.bytes()), (TARGET_COUNT, load.count)];
        Job {
            buffers: buffers.map(|(name, buffer)| (name.to_owned(), buffer)).into(),
            scalars: scalars.map(|(name, value)| (name.to_owned(), value as u32)).into(),
            lasting: Vec::new(),
            updates: self.query_letters * load.letters,
            ideal_cycles: work::ideal_cycles(design, load),
            unlucky_cycles: 0,
        }
    }
}

impl FilterDesign {
    /// The targets of a job that this segment marked.
    pub fn marked<'o>(&self, outcome: &'o Outcome, segment: usize) -> Result<impl Iterator<Item = usize> + use<'o>> {
        let targets = outcome.output(MARKS)?.chunks_exact(Shape::of(self).mark_bytes()).enumerate();
        Ok(targets.filter(move |(_, marks)| marks[segment / 8] >> (segment % 8) & 1 == 1).map(|(target, _)| target))
    }
}
