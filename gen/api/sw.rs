//! Smith-Waterman: designs, and aligning sequences on them.
//!
//! ```
//! use hdlgen::{Engine, sw};
//!
//! let mut options = sw::Options::default();
//! options.scoring.preset = Some(sw::Preset::Dna);
//! let design = sw::Design::new(&options)?;
//!
//! let reads = sw::Sequences::new([("read", "GATTACA")])?;
//! let genome = sw::Sequences::new([("genome", "CCGATTACAGG")])?;
//! let found = sw::align(&mut Engine::model(), &design, &reads, &genome, Default::default())?;
//! assert_eq!((found[0].score, found[0].target_start), (14, Some(3)));
//! assert_eq!(found[0].cigar.as_deref(), Some("7="));
//! # hdlgen::Result::Ok(())
//! ```

use anyhow::{Result, bail};

pub use crate::align::AlignOptions;
pub use crate::align::formats::AlignmentRecord as Alignment;
use crate::align::run::{AlignRun, USUAL_TRACEBACK_MIB};
pub use crate::align::store::Sequences;
use crate::engines::Engine;
use crate::engines::sw::design::{SwCore, SwDesign};
pub use crate::kernels::sw::SwSize as Size;
use crate::kernels::sw::filter::FilterDesign;
pub use crate::kernels::sw::filter::FilterOptions;
pub use crate::kernels::sw::matrix::MatrixSource;
use crate::kernels::sw::scan::ScanDesign;
pub use crate::kernels::sw::scan::ScanOptions as Options;
use crate::kernels::sw::scoring::Scoring;
pub use crate::kernels::sw::scoring::{Mode, Preset, ScoringOptions};

/// A Smith-Waterman array.
pub type Design = super::design::Design<Size>;

impl Design {
    /// Fails for options that are out of range or do not go together.
    pub fn new(options: &Options) -> Result<Self> {
        ScanDesign::new(options).map(Self::of)
    }

    /// A chain that marks pairs, with whatever scores a job loads. [`search`] runs it.
    pub fn filter(options: &FilterOptions) -> Result<Self> {
        FilterDesign::new(options).map(Self::of)
    }
}

/// Aligns every query to every target, with the design's scores and mode. The result is in the input's order.
///
/// A card or a simulator keeps the targets, so further calls with the same `targets` do not upload them again.
pub fn align(
    engine: &mut Engine,
    design: &Design,
    queries: &Sequences,
    targets: &Sequences,
    options: AlignOptions,
) -> Result<Vec<Alignment>> {
    let SwCore::Scan(design) = SwCore::of(design.core())? else {
        bail!("a filter has no scores of its own; call `search`")
    };
    run(engine, &SwDesign::scan(design), [queries, targets], options)
}

/// The same on a filter, with these scores. `options` should have a threshold, or the host aligns every pair.
pub fn search(
    engine: &mut Engine,
    filter: &Design,
    scoring: &ScoringOptions,
    queries: &Sequences,
    targets: &Sequences,
    options: AlignOptions,
) -> Result<Vec<Alignment>> {
    let SwCore::Filter(design) = SwCore::of(filter.core())? else {
        bail!("this design has its own scores; call `align`")
    };
    run(engine, &SwDesign::filter(design, Scoring::new(scoring)?), [queries, targets], options)
}

fn run(
    engine: &mut Engine,
    design: &SwDesign,
    [queries, targets]: [&Sequences; 2],
    options: AlignOptions,
) -> Result<Vec<Alignment>> {
    let (traceback_mib, mut found) = (USUAL_TRACEBACK_MIB, Vec::new());
    let run = AlignRun { design, is_sized: false, queries, targets, options, traceback_mib, observer: &() };
    run.check(&mut Vec::new())?;
    run.search(engine, &mut found).map(|_| found)
}
