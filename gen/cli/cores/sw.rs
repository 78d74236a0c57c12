//! The flags that all Smith-Waterman cores share.

use clap::ValueEnum;
use clap::builder::PossibleValue;

use super::flags::ShellFlags;
use crate::api::sw::{MatrixSource, Mode, Preset, ScoringOptions, Size};

#[derive(Default, PartialEq, clap::Args)]
pub struct SwShared {
    /// Processing elements in an array, one for each query letter: 1 to 131072. Filter: a multiple of 16. Pairs: to 1024 [default: 256, or 160 for pairs]
    #[arg(long, value_name = "N")]
    pub pes: Option<u32>,
    /// Arrays, each with its own query, on one stream of targets. Pairs: each with its own list [default: 1]
    #[arg(long, value_name = "K")]
    pub arrays: Option<u32>,
    #[command(flatten)]
    pub scores: ScoreFlags,
    /// Which parts of query and target are aligned [default: local]
    #[arg(long)]
    pub mode: Option<Mode>,
    #[command(flatten)]
    pub shell: ShellFlags,
}

#[derive(Default, PartialEq, clap::Args)]
pub struct ScoreFlags {
    /// Scores for a kind of work; the flags below change single ones
    #[arg(long, ignore_case = true)]
    preset: Option<Preset>,
    /// What a pair of equal bases earns [default: 2]
    #[arg(long = "match", value_name = "SCORE", allow_negative_numbers = true)]
    matched: Option<i32>,
    /// What a pair of unequal bases costs; a penalty may have either sign [default: 1]
    #[arg(long, value_name = "PENALTY", allow_negative_numbers = true)]
    mismatch: Option<i32>,
    /// What each letter of a gap costs [default: 1]
    #[arg(long, value_name = "PENALTY", allow_negative_numbers = true, conflicts_with_all = ["gap_open", "gap_extend"])]
    gap: Option<i32>,
    /// What a gap's first letter costs. A gap of k costs open + (k - 1) x extend, so BLAST's 11/1 is 12/1 here
    #[arg(long, value_name = "PENALTY", allow_negative_numbers = true)]
    gap_open: Option<i32>,
    /// What each further letter of a gap costs [default: 1]
    #[arg(long, value_name = "PENALTY", allow_negative_numbers = true)]
    gap_extend: Option<i32>,
    /// BLOSUM45, 50, 62, 80 or 90, BLOSUM62-BLAST, PAM30, 70 or 250, NUC.4.4, a file in NCBI's format, or letters and rows as in AC:3,-1:-2,4; needs the gap penalties stated
    #[arg(long, value_name = "NAME|FILE", conflicts_with_all = ["matched", "mismatch"])]
    pub matrix: Option<MatrixSource>,
}

impl SwShared {
    pub fn scoring(&self) -> ScoringOptions {
        self.scores.options()
    }
}

impl ScoreFlags {
    pub fn options(&self) -> ScoringOptions {
        let Self { preset, matched, mismatch, gap, .. } = *self;
        let (gap_open, gap_extend) = (self.gap_open.or(gap), self.gap_extend.or(gap));
        ScoringOptions { preset, matched, mismatch, gap_open, gap_extend, matrix: self.matrix.clone() }
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct SwSizeFlags {
    /// Letters in each query [default: --max-query]
    #[arg(long, value_name = "LETTERS")]
    query_length: Option<u64>,
    /// How many queries [default: 1]
    #[arg(long, value_name = "N")]
    queries: Option<u64>,
    /// Letters in each target
    #[arg(long, value_name = "LETTERS")]
    target_length: Option<u64>,
    /// How many targets [default: 1]
    #[arg(long, value_name = "N")]
    targets: Option<u64>,
    /// Each query meets a target of its own, and not every target
    #[arg(long)]
    pub pairwise: bool,
}

impl From<SwSizeFlags> for Size {
    fn from(SwSizeFlags { query_length, queries, target_length, targets, pairwise }: SwSizeFlags) -> Self {
        Self { query_length, queries, target_length, targets, pairwise }
    }
}

impl ValueEnum for Mode {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Local, Self::Global, Self::SemiGlobal]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Local => ("local", "The best-scoring parts of query and target (Smith-Waterman)"),
            Self::Global => ("global", "The whole query against the whole target (Needleman-Wunsch)"),
            Self::SemiGlobal => ("semi-global", "The whole query, anywhere in the target"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}

impl ValueEnum for Preset {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Course, Self::Dna, Self::ShortReads, Self::Protein]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        let (name, help) = match self {
            Self::Course => {
                ("course", "Match 2, mismatch 1, gaps of 1: small hardware, but unrelated sequences score well")
            }
            Self::Dna => ("dna", "Match 2, mismatch 3, open 7, extend 2, as in BLASTN"),
            Self::ShortReads => ("short-reads", "Match 1, mismatch 4, open 7, extend 1, as in BWA-MEM"),
            Self::Protein => ("protein", "BLOSUM62, open 12, extend 1, as in BLASTP"),
        };
        Some(PossibleValue::new(name).help(help))
    }
}
