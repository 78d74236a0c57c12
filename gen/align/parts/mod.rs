//! A shard's alignments as a part, and the whole job's from all the parts.
//!
//! A part holds alignments, not text, so the merge chooses the format. It takes names and letters from the input.

mod merge;
mod record;
mod share;

use std::io::Write;
use std::ops::Range;

use anyhow::Result;

pub use self::merge::AlignParts;
use self::record::RecordSink;
use self::share::Share;
use super::AlignOptions;
use super::listed::candidates::Candidates;
use super::listed::source::Source;
use super::listed::{ListRun, Results};
use super::run::{AlignRun, Effort, Task};
use super::store::Sequences;
use crate::engines::{Engine, Observer};
use crate::kernels::sw::scoring::{Mode, Scoring};
use crate::support::digest::Digest;
use crate::support::parts::{JobHashes, PartWriter};
use crate::support::shard::Shard;

const COMMAND: &str = "align";

/// What the alignments depend on. The size of the design is not among it, so unlike cards can share a job.
pub struct Job<'a> {
    pub queries: &'a Sequences,
    pub targets: &'a Sequences,
    scoring: &'a Scoring,
    mode: Mode,
    task: Task,
    options: AlignOptions,
    /// Of the flags that list the pairs.
    listing: Vec<(&'static str, String)>,
}

impl<'a> Job<'a> {
    pub fn of_search(&AlignRun { design, queries, targets, options, .. }: &AlignRun<'a>, task: Task) -> Self {
        let options = AlignOptions { score_only: options.score_only || design.score_only, ..options };
        Self { queries, targets, scoring: &design.scoring, mode: design.mode, task, options, listing: Vec::new() }
    }

    pub fn of_list(
        run: &ListRun<'a>,
        [queries, targets]: [&'a Sequences; 2],
        candidates: Option<&Candidates>,
    ) -> Result<Self> {
        let (&ListRun { design, task, options, .. }, list) = (run, run.list_options()?);
        let listing = vec![
            ("--pairwise or --candidates", candidates.map_or_else(|| Ok(Digest::of(&[])), Candidates::digest)?),
            ("--heuristic and its --pes", Digest::of_json(&list.tiling)?),
        ];
        let options = AlignOptions { score_only: list.score_only, ..options };
        Ok(Self { queries, targets, scoring: design.scoring(), mode: design.mode(), task, options, listing })
    }

    /// Aligns the shard's share of `whole`. With an empty share, no device is opened.
    pub fn write(&self, sink: &mut dyn Write, whole: &AlignRun, shard: Shard, engine: &mut Engine) -> Result<Effort> {
        self.write_share(sink, shard, whole.observer, |share, part| {
            let own = &share.of.among(self).slice(share.indices.clone())?;
            let run = share.run(whole, own);
            run.open(engine, self.task)?;
            run.run(engine, self.task, RecordSink(|record| part.record(&record)).sink(self.task))
        })
    }

    /// The same for a list. `source` gives the pairs of some reads.
    pub fn write_list<'s>(
        &self,
        sink: &mut dyn Write,
        run: &ListRun,
        source: impl FnOnce(Range<usize>) -> Result<Source<'s>>,
        shard: Shard,
        engine: &mut Engine,
    ) -> Result<Effort> {
        self.write_share(sink, shard, run.observer, |share, part| {
            let render = |results: Results| {
                let mut records = Vec::new();
                let keep = |record| {
                    records.push(record);
                    Ok(())
                };
                results(RecordSink(keep).sink(self.task)).map(|()| records)
            };
            run.run(&mut source(share.indices.clone())?, engine, render, |records| {
                records.iter().try_for_each(|it| part.record(it))
            })
        })
    }

    fn write_share(
        &self,
        sink: &mut dyn Write,
        shard: Shard,
        observer: &dyn Observer,
        align: impl FnOnce(&Share, &mut PartWriter) -> Result<Effort>,
    ) -> Result<Effort> {
        let share = Share::of(self, shard)?;
        let mut part = PartWriter::new(sink, COMMAND, shard, self.hashes()?, &share)?;
        let effort = if share.indices.is_empty() {
            observer.note(&format!("no sequences fall to shard {shard}"));
            Effort { updates: 0, host_pairs: None }
        } else {
            align(&share, &mut part)?
        };
        part.finish(effort.updates).map(|()| effort)
    }

    /// A read's quality depends on all its targets, and a list is in the reads' order.
    fn keeps_queries_whole(&self) -> bool {
        self.task != Task::Search || !self.listing.is_empty()
    }

    fn hashes(&self) -> Result<JobHashes> {
        let &Self { options, task, .. } = self;
        let (is_mapping, top) = match task {
            Task::Search => (false, options.top),
            Task::Map(wanted) => (true, Some(wanted.most)),
        };
        let max_evalue = options.max_evalue.map(|most| Digest::of_json(&most)).transpose()?;
        let always = [
            ("QUERIES", hash_sequences(self.queries)?),
            ("TARGETS", hash_sequences(self.targets)?),
            ("scores", hash_scores(self.scoring)?),
            ("--mode", Digest::of_json(&self.mode)?),
            ("--format sam", Digest::of_json(&is_mapping)?),
            ("--both-strands", Digest::of_json(&(options.both_strands && !is_mapping))?),
            ("--score-only", Digest::of_json(&options.score_only)?),
            ("--min-score", Digest::of_json(&options.min_score)?),
            ("--top or --secondary", Digest::of_json(&top)?),
        ];
        let given = [
            max_evalue.map(|hash| ("--max-evalue", hash)),
            self.queries.has_mates.then(|| ("--mates", Digest::of(&[]))),
        ];
        Ok(JobHashes::new(always.into_iter().chain(given.into_iter().flatten()).chain(self.listing.clone())))
    }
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
