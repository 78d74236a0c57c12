//! `hdlgen align`.

mod list;
mod output;

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Map, Value, json};

use self::output::OutputFlags;
pub use self::output::OutputFormat;
use super::board_flags::NamedTarget;
use super::command::Command;
use super::design::DesignArgs;
use super::kernels::SwFlags;
use super::list::ListFlags;
use super::output::note;
use super::parts::{PartArgs, write_part};
use super::progress::{Terminal, with_notes};
use super::run::RunArgs;
use super::search::{HitFlags, JobFlags, parse_top, read_files};
use crate::align::mates::MOST_TIES;
use crate::align::parts::{AlignParts, Job};
use crate::align::run::{AlignRun, Effort, Task, USUAL_TRACEBACK_MIB, WantedPlaces, check_strands};
use crate::align::sizing;
use crate::api::sw::AlignOptions;
use crate::contract::Core;
use crate::engines::Engine;
use crate::engines::sw::design::SwCore;
use crate::kernels::sw::scoring::Scoring;
use crate::support::files::Files;
use crate::support::json::joined;

/// What `--secondary` lists for a read without `--top`.
const MOST_PLACES: usize = 1000;

const BLASTS_NOTE: &str = "note: B, Z, J and X are scored as blastp scores them, with --matrix BLOSUM62-BLAST";

const AFTER_HELP: &str = "\
Without a score flag, the letters choose --preset dna or protein. A threshold that few pairs reach chooses --core filter,
and a list of pairs --core pairs. --pes and --max-query are sized from the longest query, unless given.

Examples:
  hdlgen align examples/reads.fastq examples/reference.fa --format sam -o reads.sam
  hdlgen align examples/reads.fastq examples/reference.fa --candidates examples/hits.paf
  hdlgen align examples/protein.fa examples/proteins.fa --top 2 --engine model
  hdlgen align examples/protein.fa examples/proteins.fa --max-evalue 0.001 --format blast";

/// Align every query to every target, or a list of pairs
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct AlignArgs {
    /// FASTA or FASTQ, gzipped or not; - for standard input
    queries: PathBuf,
    /// The same; long sequences and databases go here
    targets: PathBuf,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    hits: HitFlags,
    /// Keep only each query's K best targets; with --secondary, a read's K best places
    #[arg(long, value_name = "K", value_parser = parse_top)]
    top: Option<usize>,
    /// The host traces back, a block at a time, what has more directions than this
    #[arg(long, value_name = "MIB", default_value_t = USUAL_TRACEBACK_MIB)]
    max_traceback_mib: u64,
    /// Align query i to target i alone
    #[arg(long, help_heading = "Lists of pairs")]
    pairwise: bool,
    #[command(flatten, next_help_heading = "Lists of pairs")]
    list: ListFlags,
    #[command(flatten, next_help_heading = "Design")]
    design: DesignArgs<SwFlags>,
    #[command(flatten, next_help_heading = "Run")]
    run: RunArgs,
    #[command(flatten, next_help_heading = "Cluster")]
    parts: PartArgs,
}

impl Command for AlignArgs {
    fn files(&self) -> Files {
        let files = Files::default().reads("QUERIES", [&self.queries]).reads("TARGETS", [&self.targets]);
        files
            .and(self.list.files())
            .and(self.output.files())
            .and(self.design.files())
            .and(self.run.files())
            .and(self.parts.files())
    }

    fn run(mut self) -> Result<()> {
        let job = JobFlags::take(&mut self.design.flags);
        let (options, named) = (self.hits.options(&job, self.top), &self.design.target(&self.run.board)?);
        let engine = &mut self.parts.engine(&self.run, &named.target)?;
        match self.list.is_list(self.pairwise, options)? {
            true => self.align_list(job.list_choice(&self.design)?, options, engine, named),
            false => self.align_all(&job, options, engine, named),
        }
    }
}

impl AlignArgs {
    /// Every query against every target.
    fn align_all(
        &self,
        flags: &JobFlags,
        options: AlignOptions,
        engine: &mut Engine,
        named: &NamedTarget,
    ) -> Result<()> {
        let (task, choice) = (self.task(), flags.choice(&self.design)?);
        let may_choose = !engine.is_prebuilt() && task == Task::Search && self.parts.to_merge().is_none();
        let choice = if may_choose { choice } else { choice.preferring_scan() };
        let smallest = choice.smallest()?;
        self.check_usage(&smallest.scoring, smallest.score_only, options)?;

        let [queries, targets] = &read_files(&self.queries, self.output.mates.as_deref(), &self.targets)?;
        let mut design = with_notes(|notes| choice.suited([queries, targets], options, notes))?;
        let is_sized = choice.is_open();
        let has_free_scores = matches!(design.core, SwCore::Filter(_)) || (is_sized && !engine.is_prebuilt());
        if self.output.format == OutputFormat::Blast
            && has_free_scores
            && !flags.names_matrix()
            && let Some(like_blast) = sizing::with_blasts_matrix(&design, [queries, targets])?
        {
            note(BLASTS_NOTE);
            design = like_blast;
        }
        let (design, observer) = (&design, &Terminal::new("aligning", named, engine.choice()));
        let run =
            &AlignRun { design, is_sized, queries, targets, options, traceback_mib: self.max_traceback_mib, observer };
        with_notes(|notes| run.check(notes))?;
        let format =
            &self.output.format(&design.scoring, design.mode, task, Some([queries, targets]), Some(targets))?;
        let report = |effort, engine: &mut Engine| {
            self.report(design.core.as_core(), [queries.count, targets.count], effort, engine, named)
        };

        let job = &Job::of_search(run, task);
        if let Some(shard) = self.parts.shard {
            return write_part(self.output.path(), |sink| {
                report(job.write(sink, run, shard, engine)?, engine).map(drop)
            });
        }
        let parts = self.parts.to_merge().map(|paths| AlignParts::read(paths, job)).transpose()?;
        if parts.is_none() {
            run.open(engine, task)?;
        }
        self.output.write(format, |out| {
            let effort = format.write_body(out, |sink| match &parts {
                Some(parts) => parts.run(sink),
                None => run.run(engine, task, sink),
            });
            report(effort?, engine)
        })
    }

    fn task(&self) -> Task {
        let most = if self.output.secondary { self.top.unwrap_or(MOST_PLACES) } else { 1 };
        let most_ties = if self.output.mates.is_some() { MOST_TIES } else { 0 };
        if self.output.format == OutputFormat::Sam { Task::Map(WantedPlaces { most, most_ties }) } else { Task::Search }
    }

    fn check_usage(&self, scoring: &Scoring, design_is_score_only: bool, mut options: AlignOptions) -> Result<()> {
        options.score_only |= design_is_score_only;
        self.output.check_usage(options.score_only)?;
        check_strands(options, scoring)
    }

    fn report(
        &self,
        design: &dyn Core,
        [queries, targets]: [usize; 2],
        effort: Effort,
        engine: &mut Engine,
        named: &NamedTarget,
    ) -> Result<Map<String, Value>> {
        let mut own = json!({ "queries": queries, "targets": targets, "flags": design.flags() });
        if let Some(pairs) = effort.host_pairs {
            own["host_pairs"] = json!(pairs);
        }
        self.run.report(engine.close()?, &named.target, effort.updates, joined([own, self.parts.keys()]))
    }
}
