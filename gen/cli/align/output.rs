//! The flags that say how alignments are written.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Map, Value};

use crate::align::formats::{Format, ReadGroup, SamOptions, finish_json};
use crate::align::mates::USUAL_MAX_INSERT;
use crate::align::run::Task;
use crate::align::statistics::Statistics;
use crate::api::sw::{Mode, Sequences};
use crate::cli::output;
use crate::kernels::sw::scoring::Scoring;
use crate::support::errors::Usage;
use crate::support::files::{Files, has_extension};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum OutputFormat {
    /// A header, then a line for each query and target
    Tsv,
    /// The query above the target, for reading
    Pretty,
    /// Where each read belongs, for samtools and genome browsers
    Sam,
    /// BLAST's twelve tabular columns, with each query's highest score first
    Blast,
}

#[derive(clap::Args)]
pub struct OutputFlags {
    /// How alignments are written
    #[arg(long, value_enum, default_value = "tsv", ignore_case = true)]
    pub format: OutputFormat,
    /// Write the alignments and the run's figures as one JSON object
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// In SAM, also list a read's other significant places
    #[arg(long)]
    pub secondary: bool,
    /// For paired-end SAM: the mates of QUERIES, in the same order
    #[arg(long, value_name = "FILE")]
    pub mates: Option<PathBuf>,
    /// The longest fragment whose reads are a proper pair [default: 1000]
    #[arg(long, value_name = "LETTERS", requires = "mates")]
    max_insert: Option<u32>,
    /// SAM's read group: a name, or its fields as in '@RG\tID:lane\tSM:sample'
    #[arg(long, value_name = "RG")]
    read_group: Option<ReadGroup>,
}

impl OutputFlags {
    pub fn files(&self) -> Files {
        Files::default().reads("--mates", &self.mates).prints_or_writes(&self.output)
    }

    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    pub fn check_usage(&self, score_only: bool) -> Result<()> {
        let output_is = |kinds| self.output.as_ref().is_some_and(|path| has_extension(path, kinds));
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
            (!is_sam && self.mates.is_some(), "--mates goes only with --format sam"),
            (!is_sam && self.read_group.is_some(), "--read-group goes only with --format sam"),
        ] {
            ensure!(!wrong, Usage(message.to_owned()));
        }
        Ok(())
    }

    /// Refuses what it cannot write. SAM needs the `files`, and E-values count all that is `searched`.
    pub fn format<'a>(
        &'a self,
        scoring: &'a Scoring,
        mode: Mode,
        task: Task,
        files: Option<[&'a Sequences; 2]>,
        searched: Option<&Sequences>,
    ) -> Result<Format<'a>> {
        Ok(match (self.format, task, files) {
            (_, Task::Map(wanted), Some([queries, targets])) => {
                let max_insert = self.mates.as_ref().map(|_| self.max_insert.unwrap_or(USUAL_MAX_INSERT));
                let (nucleotides, read_group) = (scoring.is_nucleotide(), self.read_group.as_ref());
                let options = SamOptions { targets, nucleotides, most_places: wanted.most, max_insert, read_group };
                options.check_names(queries).map(|()| Format::Sam(options))?
            }
            (OutputFormat::Pretty, ..) => Format::Pretty(scoring),
            (OutputFormat::Blast, ..) => Format::Blast(Statistics::new(scoring, mode, searched)?),
            _ if self.json => Format::Json,
            _ => Format::Tsv,
        })
    }

    /// `body` writes the alignments, and gives the run's figures.
    pub fn write(
        &self,
        format: &Format,
        body: impl FnOnce(&mut dyn Write) -> Result<Map<String, Value>>,
    ) -> Result<()> {
        output::stream(self.path(), |out| {
            format.write_head(out)?;
            let figures = body(out)?;
            if self.json { finish_json(out, &figures) } else { Ok(()) }
        })
    }
}
