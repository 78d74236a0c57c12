//! Which sequences fall to a shard.

use std::ops::Range;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::Job;
use crate::align::run::AlignRun;
use crate::align::store::Sequences;
use crate::support::shard::Shard;

/// Queries are plentiful where a share has room for so many of the longest.
const PLENTY: f64 = 16.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Queries,
    Targets,
}

/// A run of the sequences of one file, against all of the other.
#[derive(Serialize, Deserialize)]
pub struct Share {
    pub of: Side,
    pub indices: Range<usize>,
}

impl Side {
    /// Queries are preferred: a shard of the targets traces back its own `--top`, most of which the merge drops.
    fn to_split(job: &Job, shards: u32) -> Side {
        let largest_piece = |all: &Sequences| weight(all.longest.length) as f64 / total_weight(all).max(1) as f64;
        let [query, target] = [job.queries, job.targets].map(largest_piece);
        let by_queries = job.keeps_queries_whole() || query * PLENTY * f64::from(shards) <= 1.0 || query <= target;
        if by_queries { Side::Queries } else { Side::Targets }
    }

    pub fn among<'a>(self, job: &Job<'a>) -> &'a Sequences {
        if self == Side::Queries { job.queries } else { job.targets }
    }
}

impl Share {
    /// The sequences whose middle lies in the shard's stretch of all the letters.
    pub fn of(job: &Job, shard: Shard) -> Result<Share> {
        let side = Side::to_split(job, shard.count);
        let all = side.among(job);
        let (stretch, mut before, mut indices) = (shard.of(total_weight(all)), 0, 0..0);
        for found in all.sequences() {
            let own = weight(found?.1.letters.len());
            let middle = before + own / 2;
            if middle >= stretch.end {
                break;
            }
            indices = indices.start + usize::from(middle < stretch.start)..indices.end + 1;
            before += own;
        }
        Ok(Share { of: side, indices })
    }

    /// `whole`, with the share's `own` sequences in place of their file.
    pub fn run<'a>(&self, whole: &AlignRun<'a>, own: &'a Sequences) -> AlignRun<'a> {
        match self.of {
            Side::Queries => AlignRun { queries: own, ..*whole },
            Side::Targets => AlignRun { targets: own, ..*whole },
        }
    }
}

/// An empty sequence has results too.
fn weight(letters: usize) -> u64 {
    letters as u64 + 1
}

fn total_weight(all: &Sequences) -> u64 {
    all.letters + all.count as u64
}
