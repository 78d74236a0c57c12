//! Fits a design to the input, or says why the input does not fit a design.

use anyhow::{Result, ensure};

use super::AlignOptions;
use super::letters;
use super::run::{AlignRun, USUAL_TRACEBACK_MIB};
use super::store::Sequences;
use crate::engines::sw::design::{SwCore, SwDesign};
use crate::engines::sw::sample::host_share;
use crate::kernels::sw::filter::{FilterDesign, FilterOptions, SCORE_BITS};
use crate::kernels::sw::matrix::MatrixSource;
use crate::kernels::sw::scan::{MAX_QUERY, ScanDesign, ScanOptions};
use crate::kernels::sw::scoring::{Scoring, ScoringOptions};

/// Idle PEs cost simulation time, and each new size costs a build.
const FEWEST_PES: u32 = 32;
const MOST_PES: u32 = 256;
/// Verilator needs a megabyte for each PE that it builds.
const MOST_CHAINED_PES: u32 = 2048;
/// A filter is chosen if it leaves the host at most this share of the cells, in a sample of so many.
const MOST_HOST_SHARE: f64 = 0.25;
const SAMPLED_CELLS: f64 = 1e9;

pub const BLASTS_MATRIX: &str = "BLOSUM62-BLAST";

/// What the flags leave open.
pub enum DesignChoice {
    /// With the scores for a core that loads its own.
    Stored(SwCore, ScoringOptions),
    Scan(ScanOptions),
    Filter(FilterOptions, ScoringOptions),
    Either(ScanOptions, FilterOptions),
}

impl DesignChoice {
    /// For hardware that was made beforehand, or a job that is no search: `scan`, unless another core was named.
    pub fn preferring_scan(self) -> Self {
        if let Self::Either(scan, _) = self { Self::Scan(scan) } else { self }
    }

    pub fn is_open(&self) -> bool {
        !matches!(self, Self::Stored(..))
    }

    /// The design for the shortest queries. It checks the flags before any input is read.
    pub fn smallest(&self) -> Result<SwDesign> {
        self.with_scores(|scoring| Ok(scoring.clone()), 1)
    }

    /// A design for these sequences. Without any score among the flags, their letters choose a preset.
    pub fn suited(
        &self,
        [queries, targets]: [&Sequences; 2],
        options: AlignOptions,
        notes: &mut Vec<String>,
    ) -> Result<SwDesign> {
        ensure!(
            queries.longest.length <= MAX_QUERY as usize,
            "{}, and a query may have {MAX_QUERY}; the long sequences go second, as the targets",
            queries.describe_longest()
        );
        let scores = |given: &ScoringOptions| letters::scores_for(given, [&queries.census, &targets.census], notes);
        let longest = queries.longest.length as u32;
        let design = self.with_scores(scores, longest)?;
        // `--pes` alone describes an array of `scan`.
        let Self::Either(_, given @ FilterOptions { pes: None, .. }) = self else { return Ok(design) };
        if options.min_score.is_none_or(|least| least <= 0) && options.max_evalue.is_none() {
            return Ok(design);
        }
        let options = AlignOptions { score_only: true, ..options };
        let traceback_mib = USUAL_TRACEBACK_MIB;
        let run = AlignRun { design: &design, is_sized: true, queries, targets, options, traceback_mib, observer: &() };
        run.check(&mut Vec::new())?;
        let (sample, least) = (run.sample(SAMPLED_CELLS)?, chain_for(given, longest)?);
        let mut chains = SCORE_BITS.map(|score_bits| FilterDesign { score_bits, ..least.clone() });
        let chain = chains.find(|chain| host_share(&sample, chain, &design.scoring) <= MOST_HOST_SHARE);
        Ok(chain.map_or(design.clone(), |chain| SwDesign::filter(chain, design.scoring)))
    }

    fn with_scores(
        &self,
        scores: impl FnOnce(&ScoringOptions) -> Result<ScoringOptions>,
        longest: u32,
    ) -> Result<SwDesign> {
        Ok(match self {
            Self::Stored(SwCore::Scan(design), _) => SwDesign::scan(design.clone()),
            Self::Stored(SwCore::Filter(design), given) => {
                SwDesign::filter(design.clone(), Scoring::new(&scores(given)?)?)
            }
            Self::Filter(options, given) => {
                SwDesign::filter(chain_for(options, longest)?, Scoring::new(&scores(given)?)?)
            }
            Self::Scan(options) | Self::Either(options, _) => SwDesign::scan(arrays_for(
                &ScanOptions { scoring: scores(&options.scoring)?, ..options.clone() },
                longest,
            )?),
        })
    }
}

fn chain_for(options: &FilterOptions, longest: u32) -> Result<FilterDesign> {
    let pes = options.pes.unwrap_or(longest.next_power_of_two().clamp(MOST_PES, MOST_CHAINED_PES));
    FilterDesign::new(&FilterOptions { pes: Some(pes), ..options.clone() })
}

/// Raises `--pes` and `--max-query` where they were not given, in coarse steps so that builds are reused.
pub(super) fn arrays_for(options: &ScanOptions, longest: u32) -> Result<ScanDesign> {
    let pes = options.pes.unwrap_or(options.max_query.unwrap_or(FEWEST_PES).clamp(1, FEWEST_PES));
    let mut design = ScanDesign::new(&ScanOptions { pes: Some(pes), ..options.clone() })?;
    while options.pes.is_none() && design.pes < longest.min(MOST_PES) {
        // Many arrays may leave no room for longer ones.
        let Ok(longer) = ScanDesign { pes: 2 * design.pes, ..design.clone() }.checked() else { break };
        design = longer;
    }
    let needed = if longest > design.pes { 4u32.pow((longest - 1).ilog(4) + 1).min(MAX_QUERY) } else { design.pes };
    ScanDesign { max_query: options.max_query.unwrap_or(needed), ..design }.checked()
}

/// The preset's BLOSUM62 as blastp has it, if that scores some letter of these files in another way.
pub fn with_blasts_matrix(design: &SwDesign, files: [&Sequences; 2]) -> Result<Option<SwDesign>> {
    if design.scoring.matrix().is_none() || !files.iter().any(|file| file.census.has_ambiguous_amino_acids()) {
        return Ok(None);
    }
    let matrix = Some(MatrixSource::from(BLASTS_MATRIX));
    let scoring = Scoring::new(&ScoringOptions { matrix, ..design.scoring.options() })?;
    Ok(Some(match design.core.clone() {
        SwCore::Scan(arrays) => SwDesign::scan(ScanDesign { scoring, ..arrays }),
        SwCore::Filter(chain) => SwDesign::filter(chain, scoring),
    }))
}

/// Refuses sequences whose letters or lengths this design cannot take.
pub fn check_fit(design: &SwDesign, [queries, targets]: [&Sequences; 2], notes: &mut Vec<String>) -> Result<()> {
    for file in [queries, targets] {
        notes.extend(file.census.check(&design.scoring)?);
    }
    let SwCore::Scan(design) = &design.core else { return Ok(()) };
    ensure!(
        queries.longest.length <= design.max_query as usize,
        "{}, and the design takes queries of up to {}; it needs --max-query {} or more",
        queries.describe_longest(),
        design.max_query,
        queries.longest.length
    );
    ensure!(
        (targets.longest.length as u64) < design.max_target_bytes(),
        "{}, and with these gap penalties a global score fits 32 bits only up to {}; try --mode semi-global",
        targets.describe_longest(),
        design.max_target_bytes() - 1
    );
    Ok(())
}
