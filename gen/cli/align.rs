//! `hdlgen align`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::board::NamedTarget;
use super::command::Command;
use super::design::DesignArgs;
use super::kernels::SwFlags;
use super::output;
use super::parts::{PartArgs, write_part};
use super::progress::{Terminal, with_notes};
use super::run::RunArgs;
use super::search::{HitFlags, JobFlags, parse_top, read_files};
use crate::align::formats::{AlignmentSink, Blast, Json, Pretty, Sam, Tsv};
use crate::align::parts::{self, AlignParts};
use crate::align::run::{AlignRun, Effort, Task, USUAL_TRACEBACK_MIB, check_strands};
use crate::align::sizing;
use crate::align::statistics::Statistics;
use crate::api::sw::AlignOptions;
use crate::engines::Engine;
use crate::engines::sw::design::{SwCore, SwDesign};
use crate::support::errors::Usage;
use crate::support::files::{self, Files};

/// What `--secondary` lists for a read without `--top`.
const MOST_PLACES: usize = 1000;

const AFTER_HELP: &str = "\
Without a score flag, the letters choose --preset dna or protein. A threshold that few pairs reach chooses --core filter.
--pes and --max-query are sized from the longest query, unless given.

Examples:
  hdlgen align reads.fastq.gz genome.fa --format sam -o reads.sam
  hdlgen align protein.fa database.fa --top 5
  hdlgen align proteins.fa database.fa --max-evalue 0.001 --format blast --engine model";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// A header, then a line for each query and target
    Tsv,
    /// The query above the target, for reading
    Pretty,
    /// Where each read belongs, for samtools and genome browsers
    Sam,
    /// BLAST's twelve tabular columns, with each query's best hit first
    Blast,
}

/// Align every query to every target on the Smith-Waterman kernel
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct AlignArgs {
    /// FASTA or FASTQ, gzipped or not; - for standard input
    queries: PathBuf,
    /// The same; long sequences and databases go here
    targets: PathBuf,
    /// How alignments are written
    #[arg(long, value_enum, default_value = "tsv", ignore_case = true)]
    format: OutputFormat,
    /// Write the alignments and the run's figures as one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    hits: HitFlags,
    /// In SAM, also list a read's other significant places
    #[arg(long)]
    secondary: bool,
    /// Keep only each query's K best targets; with --secondary, a read's K best places
    #[arg(long, value_name = "K", value_parser = parse_top)]
    top: Option<usize>,
    /// The host traces back, a block at a time, what has more directions than this
    #[arg(long, value_name = "MIB", default_value_t = USUAL_TRACEBACK_MIB)]
    max_traceback_mib: u64,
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
        files.prints_or_writes(&self.output).and(self.design.files()).and(self.run.files()).and(self.parts.files())
    }

    fn run(mut self) -> Result<()> {
        let job = JobFlags::take(&mut self.design.flags);
        let (options, choice) = (self.hits.options(&job, self.top), job.choice(&self.design)?);
        let named = self.design.target(&self.run.board)?;
        let mut engine = self.parts.engine(&self.run, &named.target)?;
        let may_choose = !engine.is_prebuilt() && self.task() == Task::Search && self.parts.to_merge().is_none();
        let choice = if may_choose { choice } else { choice.preferring_scan() };
        self.check_usage(&choice.smallest()?, options)?;

        let [queries, targets] = &read_files(&self.queries, &self.targets)?;
        let (mut design, is_sized) =
            (with_notes(|notes| choice.suited([queries, targets], options, notes))?, choice.is_open());
        let has_free_scores = matches!(design.core, SwCore::Filter(_)) || is_sized && !engine.is_prebuilt();
        if self.format == OutputFormat::Blast
            && has_free_scores
            && !job.names_matrix()
            && let Some(like_blast) = sizing::with_blasts_matrix(&design, [queries, targets])?
        {
            output::note("note: B, Z, J and X are scored as blastp scores them, with --matrix BLOSUM62-BLAST");
            design = like_blast;
        }
        let design = &design;
        let observer = &Terminal::new("aligning", &named, engine.choice());
        let run =
            AlignRun { design, is_sized, queries, targets, options, traceback_mib: self.max_traceback_mib, observer };
        with_notes(|notes| run.check(notes))?;
        if self.format == OutputFormat::Sam {
            Sam::check_names(queries, targets)?;
        }
        if self.format == OutputFormat::Blast {
            statistics(&run)?;
        }
        if let Some(shard) = self.parts.shard {
            return write_part(self.output.as_deref(), |sink| {
                let effort = parts::write(sink, &run, self.task(), shard, &mut engine)?;
                self.report(&run, effort, &mut engine, &named).map(drop)
            });
        }
        let parts = self.parts.to_merge().map(|paths| AlignParts::read(paths, &run, self.task())).transpose()?;
        if parts.is_none() {
            run.open(&mut engine, self.task())?;
        }
        output::stream(self.output.as_deref(), |sink| self.write(&run, parts.as_ref(), &mut engine, &named, sink))
    }
}

impl AlignArgs {
    fn task(&self) -> Task {
        let most_places = if self.secondary { self.top.unwrap_or(MOST_PLACES) } else { 1 };
        if self.format == OutputFormat::Sam { Task::Map { most_places } } else { Task::Search }
    }

    fn check_usage(&self, design: &SwDesign, options: AlignOptions) -> Result<()> {
        let score_only = options.score_only || design.score_only;
        let output_is = |kinds| self.output.as_ref().is_some_and(|path| files::has_extension(path, kinds));
        let is_sam = self.format == OutputFormat::Sam;
        if !is_sam && output_is(&["sam"]) {
            output::note("note: the output is not SAM, whatever its name; pass --format sam");
        }
        for (wrong, message) in [
            (output_is(&["bam", "cram"]), "for BAM or CRAM, pipe --format sam into samtools view or samtools sort"),
            (is_sam && score_only, "--format sam needs the traceback, which --score-only leaves out"),
            (
                self.format == OutputFormat::Blast && score_only,
                "--format blast needs the traceback, which --score-only leaves out",
            ),
            (!is_sam && self.secondary, "--secondary goes only with --format sam; the other formats list every target"),
        ] {
            ensure!(!wrong, Usage(message.to_owned()));
        }
        check_strands(options, &design.scoring)
    }

    /// The alignments come from the parts, if there are any.
    fn write(
        &self,
        run: &AlignRun,
        parts: Option<&AlignParts>,
        engine: &mut Engine,
        named: &NamedTarget,
        sink: &mut dyn Write,
    ) -> Result<()> {
        let scoring = &run.design.scoring;
        let mut search = |sink: &mut dyn AlignmentSink| match parts {
            Some(parts) => parts.search(sink),
            None => run.search(engine, sink),
        };
        let effort = match self.task() {
            Task::Search if self.json => {
                let mut json = Json::new(sink)?;
                let effort = search(&mut json)?;
                return json.finish(&self.report(run, effort, engine, named)?);
            }
            Task::Search if self.format == OutputFormat::Pretty => search(&mut Pretty { sink, scoring })?,
            Task::Search if self.format == OutputFormat::Blast => {
                let mut blast = Blast::new(sink, statistics(run)?);
                search(&mut blast).and_then(|effort| blast.flush().map(|()| effort))?
            }
            Task::Search => search(&mut Tsv::new(sink)?)?,
            Task::Map { most_places } => {
                let sam = &mut Sam::new(sink, run.targets, scoring.is_nucleotide())?;
                match parts {
                    Some(parts) => parts.map(sam)?,
                    None => run.map(engine, most_places, sam)?,
                }
            }
        };
        self.report(run, effort, engine, named).map(drop)
    }

    fn report(
        &self,
        run: &AlignRun,
        effort: Effort,
        engine: &mut Engine,
        named: &NamedTarget,
    ) -> Result<Map<String, Value>> {
        let own = [
            ("queries", run.queries.count.into()),
            ("targets", run.targets.count.into()),
            ("flags", run.design.core.as_core().flags().into()),
        ];
        let own = own.into_iter().chain(effort.host_pairs.map(|pairs| ("host_pairs", pairs.into())));
        let own = own.map(|(key, value)| (key.to_owned(), value)).chain(self.parts.keys()).collect();
        self.run.report(engine.close()?, &named.target, effort.updates, own)
    }
}

fn statistics(run: &AlignRun) -> Result<Statistics> {
    Statistics::new(&run.design.scoring, run.design.mode, run.targets)
}
