//! Two files of sequences in place of a SIZE, and lists of pairs.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{Estimated, JobArgs, Workload};
use crate::align::listed::ListRun;
use crate::align::listed::sizing::ListChoice;
use crate::align::run::{AlignRun, Task, USUAL_TRACEBACK_MIB};
use crate::align::sizing;
use crate::cli::align::OutputFormat;
use crate::cli::design::DesignArgs;
use crate::cli::kernels::{Cores, KernelFlags, SwFlags};
use crate::cli::list::{ListFlags, Stored, choose_scores};
use crate::cli::progress::with_notes;
use crate::cli::search::{HitFlags, JobFlags, parse_top, read_files};
use crate::engines::sw::design::SwDesign;
use crate::engines::sw::listed::ListDesign;
use crate::engines::sw::listed::plan::ListPlan;
use crate::engines::sw::plan::SearchPlan;
use crate::estimate::Prediction;
use crate::estimate::explore::Explorer;
use crate::kernels::sw::{SwSize, pairs, scan};
use crate::support::errors::Usage;
use crate::support::files::Files;

const NO_CELLS: &str = "these files make no cells, so there is nothing to estimate";
const NEEDS_FILES: &str = "--min-score, --max-evalue, --both-strands and --candidates need the two files of sequences";

#[derive(clap::Args)]
pub struct SequenceInput {
    /// In place of a size: count what `align` would run on these two files, with the same flags
    #[arg(value_name = "QUERIES", requires = "target_file", conflicts_with_all = ["query_length", "queries", "target_length", "targets"])]
    query_file: Option<PathBuf>,
    /// The second of those files
    #[arg(value_name = "TARGETS")]
    target_file: Option<PathBuf>,
    #[command(flatten)]
    hits: HitFlags,
    #[command(flatten)]
    list: ListFlags,
    /// For a list: the mates of QUERIES, which are pairs to align too
    #[arg(long, value_name = "FILE", requires = "query_file")]
    mates: Option<PathBuf>,
    /// `align`'s --top: only so many hits of each query are traced back
    #[arg(long, value_name = "K", value_parser = parse_top, requires = "query_file")]
    top_hits: Option<usize>,
    /// As `align`'s. In a search, all but sam take the same work
    #[arg(long, value_enum, ignore_case = true, requires = "query_file")]
    format: Option<OutputFormat>,
    /// The host's threads, for what it does in the hardware's place
    #[arg(long, value_name = "N", default_value_t = 16, value_parser = clap::value_parser!(u16).range(1..))]
    threads: u16,
    #[arg(skip)]
    job: JobFlags,
}

impl SequenceInput {
    /// The search's plan, the designs that the flags allow, and the one that `align` would take. None without files.
    fn plan(&self, design: &DesignArgs<SwFlags>) -> Result<Option<(SearchPlan, sizing::DesignChoice, SwDesign)>> {
        let Some((queries, targets)) = self.query_file.as_ref().zip(self.target_file.as_ref()) else {
            ensure!(self.hits == HitFlags::default(), Usage(NEEDS_FILES.to_owned()));
            return Ok(None);
        };
        let mapping = "the passes of --format sam depend on where the reads belong; estimate --both-strands --top-hits 1, which is near";
        ensure!(self.format != Some(OutputFormat::Sam) && self.mates.is_none(), Usage(mapping.to_owned()));
        let (options, choice) = (self.hits.options(&self.job, self.top_hits), self.job.choice(design)?);
        choice.smallest()?;
        let [queries, targets] = &read_files(queries, None, targets)?;
        ensure!(queries.letters > 0 && targets.letters > 0, NO_CELLS);
        with_notes(|notes| {
            let (design, traceback_mib) = (choice.suited([queries, targets], options, notes)?, USUAL_TRACEBACK_MIB);
            let run =
                AlignRun { design: &design, is_sized: true, queries, targets, options, traceback_mib, observer: &() };
            run.check(notes)?;
            Ok(Some((run.plan(self.threads.into())?, choice, design)))
        })
    }

    /// The same for a list of pairs. None for any other job.
    fn list_plan(
        &self,
        size: &SwSize,
        design: &DesignArgs<SwFlags>,
    ) -> Result<Option<(ListPlan, ListChoice, ListDesign)>> {
        let (mut options, heuristic, threads) =
            (self.hits.options(&self.job, self.top_hits), self.list.heuristic, self.threads.into());
        if !self.list.is_list(size.pairwise, options)? {
            return Ok(None);
        }
        let mut choice = self.job.list_choice(design)?;
        let mode = choice.for_lengths([], heuristic)?.mode();
        let Some((queries, targets)) = self.query_file.as_ref().zip(self.target_file.as_ref()) else {
            ensure!(self.hits == HitFlags::default() && size.pairwise, Usage(NEEDS_FILES.to_owned()));
            let sizes @ [_, columns, rows] = size.pairs(design.flags.shared.pes.unwrap_or(pairs::USUAL_PES).into())?;
            let design = choice.for_lengths([[columns as usize, rows as usize]], heuristic)?;
            return Ok(Some((ListPlan::even(sizes, mode, heuristic, threads), choice, design)));
        };
        let (mates, is_sam) = (self.mates.as_deref(), self.format == Some(OutputFormat::Sam));
        self.list.with_source([queries, targets], mates, is_sam, mode, |mut source, stored| {
            choose_scores(&mut choice, &source)?;
            let (design, reference) = (choice.suited(&source, heuristic)?, stored.and_then(Stored::reference));
            options.both_strands |= is_sam && design.scoring().is_nucleotide();
            let (task, traceback_mib) = (Task::Search, USUAL_TRACEBACK_MIB);
            let run = ListRun {
                design: &design,
                is_sized: true,
                reference,
                task,
                options,
                heuristic,
                traceback_mib,
                observer: &(),
            };
            run.check(&source)?;
            let plan = run.plan(&mut source, threads)?;
            ensure!(plan.groups.iter().any(|group| group.columns > 0 && group.rows > 0), NO_CELLS);
            Ok(Some((plan, choice, design)))
        })
    }
}

impl Workload for SwFlags {
    type Input = SequenceInput;

    fn input_files(input: &SequenceInput) -> Files {
        Files::default()
            .reads("QUERIES", &input.query_file)
            .reads("TARGETS", &input.target_file)
            .reads("--mates", &input.mates)
            .and(input.list.files())
    }

    fn take_job_flags(job: &mut JobArgs<Self>, flags: &mut Self) {
        if job.input.query_file.is_some() || job.size.pairwise {
            job.input.job = JobFlags::take(flags);
        }
    }

    /// For a size alone, any core but `scan` must be asked for: a filter gives no scores, and `pairs` is for --pairwise.
    fn cores_for_size(&self) -> Result<Cores<'_, Self>> {
        let mut open = self.open_cores()?;
        let is_only_choice = open.len() == 1;
        open.retain(|core| is_only_choice || core.name() == scan::WORDING.name);
        Ok(open)
    }

    fn estimate(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        cards: usize,
    ) -> Result<Estimated> {
        if let Some((plan, _, suited)) = job.input.list_plan(&job.size.into(), design)? {
            return Estimated::new(&plan, suited.timed(), explorer, cards);
        }
        let Some((plan, _, suited)) = job.input.plan(design)? else {
            return job.estimate_size(design, explorer, cards);
        };
        Estimated::new(&plan, suited.core.timed(), explorer, cards)
    }

    fn explore(
        job: &JobArgs<Self>,
        design: &DesignArgs<Self>,
        explorer: &Explorer,
        most: usize,
    ) -> Result<Vec<Prediction>> {
        if let Some((plan, choice, suited)) = job.input.list_plan(&job.size.into(), design)? {
            return explorer.best(&plan, |fits| Ok(choice.candidates(&suited, &plan, fits)), most);
        }
        let Some((plan, choice, suited)) = job.input.plan(design)? else {
            return job.explore_size(design, explorer, most);
        };
        explorer.best(&plan, |fits| choice.candidates(&suited, &plan, &explorer.target.board, fits), most)
    }
}
