//! What `align` shares with `estimate sw` and `explore sw` for a list of pairs: its flags, its input and its design.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::output;
use super::progress::with_notes;
use super::search::read_files;
use crate::align::letters::scores_for;
use crate::align::listed::candidates::{Candidates, USUAL_MARGIN};
use crate::align::listed::sizing::ListChoice;
use crate::align::listed::source::Source;
use crate::api::sw::{AlignOptions, Mode, Sequences};
use crate::support::errors::Usage;
use crate::support::files::Files;

#[derive(clap::Args)]
pub struct ListFlags {
    /// Align only the regions and strands of TARGETS that a mapper such as minimap2 lists for each read
    #[arg(long, value_name = "FILE.paf", conflicts_with = "pairwise")]
    pub candidates: Option<PathBuf>,
    /// Letters of the target that a candidate gets on either side of the read; none in global mode [default: 50]
    #[arg(long, value_name = "LETTERS", requires = "candidates")]
    margin: Option<u32>,
    /// Long pairs with a known start, from --candidates or --mode global, go through in tiles, which is not always optimal
    #[arg(long)]
    pub heuristic: bool,
}

/// Reads and targets that are in their stores, and what pairs them.
#[derive(Clone, Copy)]
pub struct Stored<'a> {
    pub files: [&'a Sequences; 2],
    pub candidates: Option<&'a Candidates<'a>>,
}

impl<'a> Stored<'a> {
    /// The pairs of the reads with these indices.
    pub fn source(self, indices: Range<usize>) -> Result<Source<'a>> {
        let [reads, targets] = self.files;
        match self.candidates {
            Some(candidates) => Source::candidates(reads, candidates, indices),
            None => Source::pairwise(reads, targets, indices),
        }
    }

    /// The targets, if the pairs are regions of them.
    pub fn reference(self) -> Option<&'a Sequences> {
        self.candidates.map(|_| self.files[1])
    }
}

impl ListFlags {
    pub fn files(&self) -> Files {
        Files::default().reads("--candidates", &self.candidates)
    }

    /// Whether the job is a list.
    pub fn is_list(&self, pairwise: bool, options: AlignOptions) -> Result<bool> {
        let is_list = pairwise || self.candidates.is_some();
        ensure!(is_list || !self.heuristic, Usage("--heuristic goes with --pairwise or --candidates".to_owned()));
        let strands = "--candidates names each read's strand, so leave --both-strands out";
        ensure!(self.candidates.is_none() || !options.both_strands, Usage(strands.to_owned()));
        Ok(is_list)
    }

    /// Gives `work` all the pairs. They are streamed, unless there are candidates or mates or `must_store` says otherwise.
    pub fn with_source<T>(
        &self,
        [queries, targets]: [&Path; 2],
        mates: Option<&Path>,
        must_store: bool,
        mode: Mode,
        work: impl FnOnce(Source, Option<Stored>) -> Result<T>,
    ) -> Result<T> {
        if !must_store && self.candidates.is_none() && mates.is_none() {
            return work(Source::streamed(queries, targets)?, None);
        }
        let [reads, targets] = &read_files(queries, mates, targets)?;
        let margin = (mode != Mode::Global).then_some(self.margin.unwrap_or(USUAL_MARGIN));
        let candidates =
            self.candidates.as_ref().map(|path| Candidates::read(path, reads, targets, margin)).transpose()?;
        if candidates.as_ref().is_some_and(Candidates::is_empty) {
            output::note("note: the file of --candidates lists none, so nothing is aligned");
        }
        let stored = Stored { files: [reads, targets], candidates: candidates.as_ref() };
        work(stored.source(0..reads.count)?, Some(stored))
    }
}

/// Without any score among the flags, the letters choose a preset.
pub fn choose_scores(choice: &mut ListChoice, source: &Source) -> Result<()> {
    let Some(scoring) = choice.scoring_mut() else { return Ok(()) };
    with_notes(|notes| scores_for(scoring, source.censuses(), notes)).map(|chosen| *scoring = chosen)
}
