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

use anyhow::Result;

pub use crate::align::AlignOptions;
pub use crate::align::formats::AlignmentRecord as Alignment;
use crate::align::run::{AlignRun, USUAL_TRACEBACK_MIB};
pub use crate::align::store::Sequences;
use crate::engines::Engine;
pub use crate::kernels::sw::SwSize as Size;
pub use crate::kernels::sw::matrix::MatrixSource;
use crate::kernels::sw::scan::ScanDesign;
pub use crate::kernels::sw::scan::ScanOptions as Options;
pub use crate::kernels::sw::scoring::{Mode, Preset, ScoringOptions};

/// A Smith-Waterman array.
pub type Design = super::design::Design<Size>;

impl Design {
    /// Fails for options that are out of range or do not go together.
    pub fn new(options: &Options) -> Result<Self> {
        ScanDesign::new(options).map(Self::of)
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
    let (design, traceback_mib, mut found) = (design.core().concrete()?, USUAL_TRACEBACK_MIB, Vec::new());
    let run = AlignRun { design, is_sized: false, queries, targets, options, traceback_mib, observer: &() };
    run.check(&mut Vec::new())?;
    run.search(engine, &mut found).map(|_| found)
}
