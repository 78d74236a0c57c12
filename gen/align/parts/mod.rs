//! A shard's alignments as a part, and the whole job's from all the parts.
//!
//! A part holds alignments, not text, so the merge chooses the format. It takes names and letters from the input.

mod merge;
mod record;
mod share;

use std::io::Write;

use anyhow::Result;

pub use self::merge::AlignParts;
use self::record::PartSink;
pub use self::share::Share;
use super::run::{AlignRun, Effort, Task};
use super::store::Sequences;
use crate::engines::Engine;
use crate::kernels::sw::scoring::Scoring;
use crate::support::digest::Digest;
use crate::support::parts::{JobHashes, PartWriter};
use crate::support::shard::Shard;

const COMMAND: &str = "align";

/// Aligns the shard's share of `whole`. With an empty share, no device is opened.
pub fn write(sink: &mut dyn Write, whole: &AlignRun, task: Task, shard: Shard, engine: &mut Engine) -> Result<Effort> {
    let (share, own) = Share::of(whole, task, shard)?;
    let mut part = PartSink(PartWriter::new(sink, COMMAND, shard, job_hashes(whole, task)?, &share)?);
    let run = share.run(whole, &own);
    let effort = if own.count == 0 {
        whole.observer.note(&format!("no sequences fall to shard {shard}"));
        Effort { updates: 0, host_pairs: None }
    } else {
        run.open(engine, task)?;
        match task {
            Task::Search => run.search(engine, &mut part)?,
            Task::Map { most_places } => run.map(engine, most_places, &mut part)?,
        }
    };
    part.0.finish(effort.updates).map(|()| effort)
}

/// What the alignments depend on. The size of the design is not among it, so unlike cards can share a job.
fn job_hashes(run: &AlignRun, task: Task) -> Result<JobHashes> {
    let AlignRun { design, options, .. } = run;
    let (is_mapping, top) = match task {
        Task::Search => (false, options.top),
        Task::Map { most_places } => (true, Some(most_places)),
    };
    let max_evalue = options.max_evalue.map(|most| Digest::of_json(&most)).transpose()?;
    let always = [
        ("QUERIES", hash_sequences(run.queries)?),
        ("TARGETS", hash_sequences(run.targets)?),
        ("scores", hash_scores(&design.scoring)?),
        ("--mode", Digest::of_json(&design.mode)?),
        ("--format sam", Digest::of_json(&is_mapping)?),
        ("--both-strands", Digest::of_json(&(options.both_strands && !is_mapping))?),
        ("--score-only", Digest::of_json(&(options.score_only || design.score_only))?),
        ("--min-score", Digest::of_json(&options.min_score)?),
        ("--top or --secondary", Digest::of_json(&top)?),
    ];
    Ok(JobHashes::new(always.into_iter().chain(max_evalue.map(|hash| ("--max-evalue", hash)))))
}

fn hash_sequences(all: &Sequences) -> Result<String> {
    let mut digest = Digest::default();
    for found in all.sequences() {
        let (_, sequence) = found?;
        [sequence.name.as_bytes(), &sequence.letters, &sequence.qualities].iter().for_each(|field| digest.add(field));
    }
    Ok(digest.hex())
}

/// By the letters' scores, since the file of a matrix may have another name on each machine.
fn hash_scores(scoring: &Scoring) -> Result<String> {
    let codes = || (b'A'..=b'Z').chain([b'*']).map(|letter| scoring.encode(letter));
    let score = |query: Option<u8>, target| query.zip(target).map(|(query, target)| scoring.score(query, target));
    let table: Vec<_> = codes().flat_map(|query| codes().map(move |target| score(query, target))).collect();
    Ok(Digest::of_json(&(table, scoring.matrix().is_some(), scoring.gap_open, scoring.gap_extend))?)
}
