//! `hdlgen align`.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use super::board::Target;
use super::design::{self, DesignArgs};
use super::files::{self, Files};
use super::run::RunArgs;
use super::{Command, Usage, output, progress};
use crate::align::formats::{Json, Pretty, Report, Sam, Tsv};
use crate::align::hardware::Hardware;
use crate::align::model::Model;
use crate::align::search::{Filter, Options, Search};
use crate::align::sizing;
use crate::align::store::Store;
use crate::device::Session;
use crate::kernel::Kernel;
use crate::kernels::sw::Design;
use crate::kernels::sw::scoring::Scoring;

const AFTER_HELP: &str = "\
--pes and --max-query are sized from the longest query, unless given.

Examples:
  hdlgen align reads.fastq.gz genome.fa --both-strands --format sam -o reads.sam
  hdlgen align protein.fa database.fa --matrix BLOSUM62 --gap-open 11 --gap-extend 1 --top 5";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A header, then a line for each query and target
    Tsv,
    /// The query above the target, for reading
    Pretty,
    /// For samtools and genome browsers
    Sam,
}

/// Align every query to every target on the Smith-Waterman kernel
#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// FASTA or FASTQ, gzipped or not; - for standard input
    queries: PathBuf,
    /// The same; long sequences and databases go here
    targets: PathBuf,
    /// How alignments are written
    #[arg(long, value_enum, default_value = "tsv", ignore_case = true)]
    format: Format,
    /// Write the alignments and the run's figures as one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also try each query's reverse complement, and report the better strand
    #[arg(long)]
    both_strands: bool,
    /// Leave out hits that score less
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    min_score: Option<i32>,
    /// Keep only each query's K best targets
    #[arg(long, value_name = "K", value_parser = parse_top)]
    top: Option<usize>,
    /// Refuse a traceback whose directions take more memory
    #[arg(long, value_name = "MIB", default_value_t = 1024)]
    max_traceback_mib: u64,
    #[command(flatten, next_help_heading = "Design")]
    design: DesignArgs<Design>,
    #[command(flatten, next_help_heading = "Run")]
    run: RunArgs,
}

/// The input, and a design that takes it.
struct Work {
    design: Design,
    target: Target,
    score_only: bool,
    queries: Store,
    targets: Store,
}

impl Command for Args {
    fn files(&self) -> Files {
        let files = Files::default().reads("QUERIES", [&self.queries]).reads("TARGETS", [&self.targets]);
        files.prints_or_writes(&self.output).and(self.design.files()).and(self.run.files())
    }

    fn run(mut self) -> Result<()> {
        let work = self.load()?;
        let Work { design, queries, targets, score_only, target } = &work;
        let options = Options {
            design,
            both_strands: self.both_strands,
            score_only: *score_only,
            filter: Filter { min_score: self.min_score, top: self.top },
            max_traceback_mib: self.max_traceback_mib,
        };
        let search = Search::new(options, queries, targets)?;
        if self.format == Format::Sam {
            Sam::check_names(queries, targets)?;
        }
        output::stream(self.output.as_deref(), |sink| self.write(&work, &search, self.run.open(design, target)?, sink))
    }
}

impl Args {
    fn load(&mut self) -> Result<Work> {
        // Any design can give scores alone, so this one flag goes with --design.
        let score_only = std::mem::take(&mut self.design.flags.score_only);
        let fixed = self.design.fixed()?;
        self.design.flags.score_only = score_only;
        let target = self.design.target(&self.run.board)?;
        let (flags, is_sized) = (&self.design.flags, fixed.is_none());
        let mut design = fixed.map_or_else(|| sizing::smallest(flags), Ok)?;
        let score_only = score_only || design.score_only;
        self.check_usage(&design.scoring, score_only)?;
        let (queries, targets) = (read(&self.queries, &design.scoring)?, read(&self.targets, &design.scoring)?);
        if is_sized {
            design = sizing::grow(design, flags, &queries)?;
        }
        sizing::check_fit(&design, &queries, &targets)?;
        if is_sized {
            design::announce(&design, &target);
        }
        Ok(Work { design, target, score_only, queries, targets })
    }

    fn check_usage(&self, scoring: &Scoring, score_only: bool) -> Result<()> {
        let output_is = |kinds| self.output.as_ref().is_some_and(|path| files::has_extension(path, kinds));
        if self.format != Format::Sam && output_is(&["sam"]) {
            output::note("note: the output is not SAM, whatever its name; pass --format sam");
        }
        for (wrong, message) in [
            (output_is(&["bam", "cram"]), "for BAM or CRAM, pipe --format sam into samtools view or samtools sort"),
            (
                self.both_strands && !scoring.is_nucleotide(),
                "--both-strands is for DNA, and this matrix is for proteins",
            ),
            (
                self.format == Format::Sam && score_only,
                "--format sam needs the traceback, which --score-only leaves out",
            ),
        ] {
            ensure!(!wrong, Usage(message.to_owned()));
        }
        Ok(())
    }

    fn write(&self, work: &Work, search: &Search, session: Option<Session>, sink: &mut dyn Write) -> Result<()> {
        let scoring = &work.design.scoring;
        let align = |report: &mut dyn Report| self.align(work, search, session, report);
        match self.format {
            _ if self.json => {
                let mut json = Json::new(sink)?;
                let figures = align(&mut json)?;
                json.finish(&figures)
            }
            Format::Tsv => align(&mut Tsv::new(sink)?).map(drop),
            Format::Pretty => align(&mut Pretty { sink, scoring }).map(drop),
            Format::Sam => align(&mut Sam::new(sink, &work.targets, scoring.is_nucleotide())?).map(drop),
        }
    }

    /// Gives the run's figures.
    fn align(
        &self,
        Work { design, target, queries, targets, .. }: &Work,
        search: &Search,
        mut session: Option<Session>,
        report: &mut dyn Report,
    ) -> Result<Map<String, Value>> {
        let bar = progress::bar("aligning", search.scan_cells());
        let more_cells = |cells| bar.inc_length(cells);
        let updates = match &mut session {
            Some(session) => {
                let bar = bar.clone();
                session.on_progress(move |cells| bar.set_position(cells));
                search.run(&mut Hardware { design, session }, report, &more_cells)?
            }
            None => {
                let mut model =
                    Model { scoring: &design.scoring, mode: design.mode, progress: &|cells| bar.inc(cells) };
                search.run(&mut model, report, &more_cells)?
            }
        };
        let own =
            [("queries", queries.count.into()), ("targets", targets.count.into()), ("flags", design.flags().into())];
        self.run.finish(session, target, updates, own.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

fn parse_top(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|top| *top > 0).ok_or("expected a whole number from 1; leave --top out to keep every hit")
}

fn read(path: &Path, scoring: &Scoring) -> Result<Store> {
    let bar = progress::spinner("reading sequences");
    let store = Store::load(path, scoring, || bar.inc(1))?;
    drop(bar);
    store.notes(scoring).iter().for_each(|note| output::note(format_args!("note: {note}")));
    Ok(store)
}
