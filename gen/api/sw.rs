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
use crate::align::formats::Sink;
use crate::align::listed::source::Source;
use crate::align::listed::{ListRun, Results};
use crate::align::run::{AlignRun, Task, USUAL_TRACEBACK_MIB};
pub use crate::align::store::Sequences;
use crate::engines::Engine;
use crate::engines::sw::design::{SwCore, SwDesign};
use crate::engines::sw::listed::ListDesign;
pub use crate::kernels::sw::SwSize as Size;
use crate::kernels::sw::filter::FilterDesign;
pub use crate::kernels::sw::filter::FilterOptions;
pub use crate::kernels::sw::matrix::MatrixSource;
use crate::kernels::sw::pairs::PairsDesign;
pub use crate::kernels::sw::pairs::PairsOptions;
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

    /// Arrays for lists of small pairs, with the traceback on the chip. [`align_pairwise`] runs it.
    pub fn pairs(options: &PairsOptions) -> Result<Self> {
        PairsDesign::new(options).map(Self::of)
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

/// Aligns query i to target i, on a design from [`Design::pairs`] or, far more slowly, from [`Design::new`].
pub fn align_pairwise(
    engine: &mut Engine,
    design: &Design,
    queries: &Sequences,
    targets: &Sequences,
    options: AlignOptions,
) -> Result<Vec<Alignment>> {
    let (design, traceback_mib, mut found) = (&ListDesign::of(design.core())?, USUAL_TRACEBACK_MIB, Vec::new());
    let (task, source) = (Task::Search, &mut Source::pairwise(queries, targets, 0..queries.count)?);
    let run = ListRun {
        design,
        is_sized: false,
        reference: None,
        task,
        options,
        heuristic: false,
        traceback_mib,
        observer: &(),
    };
    run.check(source)?;
    let render = |results: Results| {
        let mut batch = Vec::new();
        results(Sink::Alignments(&mut batch)).map(|()| batch)
    };
    let keep = |batch| {
        found.extend(batch);
        Ok(())
    };
    run.run(source, engine, render, keep).map(|_| found)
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
    run.run(engine, Task::Search, Sink::Alignments(&mut found)).map(|_| found)
}
