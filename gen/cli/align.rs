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
use crate::align::engine::Engine;
use crate::align::formats::{Json, Pretty, Report, Sam, Tsv};
use crate::align::hardware::Hardware;
use crate::align::mapping::Mapping;
use crate::align::model::Model;
use crate::align::search::{Filter, Search};
use crate::align::store::Store;
use crate::align::work::Work;
use crate::align::{letters, sizing};
use crate::device::Session;
use crate::kernel::Kernel;
use crate::kernels::sw::Design;
use crate::kernels::sw::scoring::{Preset, Scoring, ScoringFlags};

/// What `--secondary` lists for a read without `--top`.
const MOST_PLACES: usize = 1000;

const AFTER_HELP: &str = "\
Without a score flag, the letters choose --preset dna or protein. --pes and --max-query are sized from the longest query, unless given.

Examples:
  hdlgen align reads.fastq.gz genome.fa --format sam -o reads.sam
  hdlgen align protein.fa database.fa --top 5";

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Format {
    /// A header, then a line for each query and target
    Tsv,
    /// The query above the target, for reading
    Pretty,
    /// Where each read belongs, for samtools and genome browsers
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
    /// Also try each query's reverse complement, and report the better strand; SAM always does
    #[arg(long)]
    both_strands: bool,
    /// In SAM, also list a read's other significant places
    #[arg(long)]
    secondary: bool,
    /// Leave out hits that score less. In SAM this decides which reads are mapped, in place of what chance gives
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    min_score: Option<i32>,
    /// Keep only each query's K best targets; with --secondary, a read's K best places
    #[arg(long, value_name = "K", value_parser = parse_top)]
    top: Option<usize>,
    /// The host traces back, a block at a time, what has more directions than this
    #[arg(long, value_name = "MIB", default_value_t = 256)]
    max_traceback_mib: u64,
    #[command(flatten, next_help_heading = "Design")]
    design: DesignArgs<Design>,
    #[command(flatten, next_help_heading = "Run")]
    run: RunArgs,
}

/// The input, and a design that takes it.
struct Input {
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
        let input = self.load()?;
        let Input { design, target, queries, targets, .. } = &input;
        let is_sam = self.format == Format::Sam;
        if is_sam {
            Sam::check_names(queries, targets)?;
        }
        let work =
            Work::new(design, [queries, targets], self.both_strands || (is_sam && design.scoring.is_nucleotide()));
        self.run.warn_if_long(design, || Ok(work.cycles(self.tracebacks(&input))))?;
        output::stream(self.output.as_deref(), |sink| self.write(&input, work, self.run.open(design, target)?, sink))
    }
}

impl Args {
    fn load(&mut self) -> Result<Input> {
        // Any design can give scores alone, so this one flag goes with --design.
        let score_only = std::mem::take(&mut self.design.flags.score_only);
        let fixed = self.design.fixed()?;
        let (target, is_sized) = (self.design.target(&self.run.board)?, fixed.is_none());
        let flags = &mut self.design.flags;
        flags.score_only = score_only;
        let mut design = fixed.map_or_else(|| sizing::smallest(flags), Ok)?;
        let score_only = score_only || design.score_only;
        self.check_usage(&design.scoring, score_only)?;

        let (queries, targets) = (read(&self.queries)?, read(&self.targets)?);
        ensure!(targets.count > 0, "{}: holds no sequences; FASTA or FASTQ is expected", targets.file);
        if queries.count == 0 {
            output::note(format_args!("note: {} holds no sequences, so there is nothing to align", queries.file));
        }
        if is_sized && self.design.flags.scoring == ScoringFlags::default() {
            let preset = letters::preset(&queries.census, &targets.census)?;
            let (kind, name) = if preset == Preset::Dna { ("DNA", "dna") } else { ("protein", "protein") };
            output::note(format_args!("note: the letters are {kind}, so the scores are those of --preset {name}"));
            self.design.flags.scoring.preset = Some(preset);
            design = sizing::smallest(&self.design.flags)?;
            self.check_strands(&design.scoring)?;
        }
        for file in [&queries, &targets] {
            file.census.check(&design.scoring)?.iter().for_each(|note| output::note(format_args!("note: {note}")));
        }
        if is_sized {
            design = sizing::grow(design, &self.design.flags, &queries)?;
        }
        sizing::check_fit(&design, &queries, &targets)?;
        if is_sized {
            design::announce(&design, &target);
        }
        Ok(Input { design, target, score_only, queries, targets })
    }

    fn check_usage(&self, scoring: &Scoring, score_only: bool) -> Result<()> {
        let output_is = |kinds| self.output.as_ref().is_some_and(|path| files::has_extension(path, kinds));
        let is_sam = self.format == Format::Sam;
        if !is_sam && output_is(&["sam"]) {
            output::note("note: the output is not SAM, whatever its name; pass --format sam");
        }
        for (wrong, message) in [
            (output_is(&["bam", "cram"]), "for BAM or CRAM, pipe --format sam into samtools view or samtools sort"),
            (is_sam && score_only, "--format sam needs the traceback, which --score-only leaves out"),
            (!is_sam && self.secondary, "--secondary goes only with --format sam; the other formats list every target"),
        ] {
            ensure!(!wrong, Usage(message.to_owned()));
        }
        self.check_strands(scoring)
    }

    fn check_strands(&self, scoring: &Scoring) -> Result<()> {
        let message = "--both-strands is for DNA, and these scores are for proteins";
        ensure!(!self.both_strands || scoring.is_nucleotide(), Usage(message.to_owned()));
        Ok(())
    }

    /// About how many hits will be traced back.
    fn tracebacks(&self, Input { queries, targets, score_only, .. }: &Input) -> f64 {
        let each = match self.top {
            _ if *score_only => 0,
            _ if self.format == Format::Sam || self.min_score.is_some() => 1,
            top => targets.count.min(top.unwrap_or(usize::MAX)),
        };
        queries.count as f64 * each as f64
    }

    fn write(&self, input: &Input, work: Work, session: Option<Session>, sink: &mut dyn Write) -> Result<()> {
        let (scoring, score_only) = (&input.design.scoring, input.score_only);
        let filter = Filter { min_score: self.min_score, top: self.top };
        let search = |work, session, report: &mut dyn Report| {
            self.align(input, work, session, |work, engine| Search { work, engine, report, score_only, filter }.run())
        };
        match self.format {
            _ if self.json => {
                let mut json = Json::new(sink)?;
                let figures = search(work, session, &mut json)?;
                json.finish(&figures)
            }
            Format::Tsv => search(work, session, &mut Tsv::new(sink)?).map(drop),
            Format::Pretty => search(work, session, &mut Pretty { sink, scoring }).map(drop),
            Format::Sam => {
                let mut sam = Sam::new(sink, &input.targets, scoring.is_nucleotide())?;
                let most_places = if self.secondary { self.top.unwrap_or(MOST_PLACES) } else { 1 };
                let map = |work: &Work, engine: &mut dyn Engine| {
                    let mapping = Mapping { work, engine, most_places, min_score: self.min_score };
                    mapping.run(|read, places| sam.read(read, places))
                };
                self.align(input, work, session, map).map(drop)
            }
        }
    }

    /// Gives `run` its engine, under a progress bar, and gives the run's figures.
    fn align(
        &self,
        Input { design, target, queries, targets, .. }: &Input,
        work: Work,
        mut session: Option<Session>,
        run: impl FnOnce(&Work, &mut dyn Engine) -> Result<()>,
    ) -> Result<Map<String, Value>> {
        let bar = progress::bar("aligning", work.scan_cells());
        let more_cells = |cells| bar.inc_length(cells);
        let work = work.telling(&more_cells);
        let traceback_bytes = self.max_traceback_mib.saturating_mul(1 << 20);
        let mut model =
            Model { scoring: &design.scoring, mode: design.mode, traceback_bytes, progress: &|cells| bar.inc(cells) };
        let mut own = vec![
            ("queries", queries.count.into()),
            ("targets", targets.count.into()),
            ("flags", design.flags().into()),
        ];
        match &mut session {
            Some(session) => {
                let bar = bar.clone();
                session.on_progress(move |cells| bar.inc(cells));
                let mut hardware = Hardware { design, session, host: model, host_pairs: 0 };
                run(&work, &mut hardware)?;
                own.push(("host_pairs", hardware.host_pairs.into()));
            }
            None => run(&work, &mut model)?,
        }
        bar.finish_and_clear();
        let own = own.into_iter().map(|(key, value)| (key.to_owned(), value)).collect();
        self.run.finish(session, target, work.updates(), own)
    }
}

fn parse_top(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|top| *top > 0).ok_or("expected a whole number from 1; leave --top out to keep every hit")
}

fn read(path: &Path) -> Result<Store> {
    let spinner = progress::spinner("reading sequences");
    Store::load(path, || spinner.inc(1))
}
