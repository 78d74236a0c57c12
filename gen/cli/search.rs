//! What `align` shares with `estimate sw` and `explore sw`: the two files, the choice of hits, and that of a design.

use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::design::{self, DesignArgs};
use super::kernels::SwFlags;
use super::{output, progress};
use crate::align::listed::sizing::ListChoice;
use crate::align::mates::interleaved;
use crate::align::sizing::DesignChoice;
use crate::api::sw::{AlignOptions, Options, PairsOptions, ScoringOptions, Sequences};
use crate::engines::sw::design::SwCore;
use crate::engines::sw::listed::ListDesign;
use crate::kernels::sw::{filter, pairs, scan};
use crate::support::text;

#[derive(Default, PartialEq, clap::Args)]
pub struct HitFlags {
    /// Also try each query's reverse complement, and report the better strand; SAM always does
    #[arg(long)]
    both_strands: bool,
    /// Leave out hits that score less. In SAM this decides which reads are mapped, in place of what chance gives
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    min_score: Option<i32>,
    /// Leave out hits whose E-value, as BLAST reckons it, is higher. In SAM it acts as --min-score does
    #[arg(long, value_name = "E", allow_negative_numbers = true, value_parser = parse_evalue)]
    max_evalue: Option<f64>,
}

impl HitFlags {
    pub fn options(&self, job: &JobFlags, top: Option<usize>) -> AlignOptions {
        let Self { both_strands, min_score, max_evalue } = *self;
        AlignOptions { both_strands, score_only: job.score_only, min_score, max_evalue, top }
    }
}

/// The design flags that may belong to the job instead, and so may go with `--design`.
#[derive(Default)]
pub struct JobFlags {
    score_only: bool,
    scoring: ScoringOptions,
}

impl JobFlags {
    pub fn take(flags: &mut SwFlags) -> Self {
        let scoring = std::mem::take(&mut flags.shared.scores).options();
        Self { score_only: std::mem::take(&mut flags.scan.score_only), scoring }
    }

    pub fn names_matrix(&self) -> bool {
        self.scoring.matrix.is_some()
    }

    /// `design` holds the other flags.
    pub fn choice(&self, design: &DesignArgs<SwFlags>) -> Result<DesignChoice> {
        let (flags, scoring) = (&design.flags, self.scoring.clone());
        if let Some(fixed) = design.fixed()? {
            let core = SwCore::of(fixed.core())?;
            ensure!(matches!(core, SwCore::Filter(_)) || scoring == ScoringOptions::default(), design::conflict());
            return Ok(DesignChoice::Stored(core, scoring));
        }
        let mut arrays = flags.scan_options();
        (arrays.scoring, arrays.score_only) = (scoring.clone(), self.score_only);
        let is_local = filter::check_mode(flags.shared.mode);
        Ok(match design.allows([&scan::WORDING, &filter::WORDING])? {
            [true, true] if is_local.is_ok() => DesignChoice::Either(arrays, flags.filter_options()),
            [true, _] => DesignChoice::Scan(arrays),
            [false, true] => is_local.map(|()| DesignChoice::Filter(flags.filter_options(), scoring))?,
            [false, false] => bail!(SwCore::refusal()),
        })
    }

    /// The same for a list of pairs.
    pub fn list_choice(&self, design: &DesignArgs<SwFlags>) -> Result<ListChoice> {
        let (flags, scoring) = (&design.flags, self.scoring.clone());
        if let Some(fixed) = design.fixed()? {
            ensure!(scoring == ScoringOptions::default(), design::conflict());
            return ListDesign::of(fixed.core()).map(ListChoice::Stored);
        }
        match design.allows([&pairs::WORDING, &scan::WORDING])? {
            [true, _] => Ok(ListChoice::Pairs(PairsOptions { scoring, ..flags.pairs_options() })),
            [_, true] => Ok(ListChoice::Scan(Options { scoring, score_only: self.score_only, ..flags.scan_options() })),
            _ => bail!(ListDesign::refusal()),
        }
    }
}

/// The queries and the targets. With `mates`, each query is followed by its mate.
pub fn read_files(queries: &Path, mates: Option<&Path>, targets: &Path) -> Result<[Sequences; 2]> {
    let read = |path| {
        let spinner = progress::spinner("reading sequences");
        Sequences::load(text::open(path)?, text::name(path), || spinner.inc(1))
    };
    let (mut queries, targets) = (read(queries)?, read(targets)?);
    if let Some(mates) = mates {
        queries = interleaved(&queries, &read(mates)?)?;
    }
    ensure!(targets.count > 0, "{}: holds no sequences; FASTA or FASTQ is expected", targets.file);
    if queries.count == 0 {
        output::note(format_args!("note: {} holds no sequences, so there is nothing to align", queries.file));
    }
    Ok([queries, targets])
}

pub fn parse_top(text: &str) -> Result<usize, &'static str> {
    text.parse().ok().filter(|top| *top > 0).ok_or("expected a whole number from 1; leave --top out to keep every hit")
}

fn parse_evalue(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|most: &f64| *most > 0.0 && most.is_finite())
        .ok_or("expected a number above 0, such as 1e-5")
}
