//! Pair distances: designs, histograms and X-ray spectra.
//!
//! ```
//! use hdlgen::{Engine, pp};
//!
//! let pair = pp::Particles::weighted([([0.0, 0.0, 0.0], 2.0), ([3.0, 4.0, 0.0], 7.0)])?;
//! let mut engine = Engine::model();
//!
//! let bins = pp::histogram(&mut engine, None, &pair, Default::default())?;
//! let last = bins.last().unwrap();
//! assert_eq!((last.r_low, last.sum), (5.0, pp::Sum::Exact(14)));
//!
//! let spectrum = pp::spectrum(&mut engine, None, &pair, &Default::default())?;
//! assert_eq!((spectrum.q[0], spectrum.intensity[0]), (0.0, 81.0));
//! # hdlgen::Result::Ok(())
//! ```

use std::path::Path;
use std::sync::Mutex;

use anyhow::Result;

use crate::engines::pp::PpDesign;
use crate::engines::{Engine, with_notes};
pub use crate::kernels::pp::PpSize as Size;
use crate::kernels::pp::rows::RowsDesign;
pub use crate::kernels::pp::rows::RowsOptions as Options;
use crate::kernels::pp::tiled::TiledDesign;
pub use crate::kernels::pp::tiled::TiledOptions;
pub use crate::scattering::curve::QUnit;
pub use crate::scattering::grid::GridOptions;
use crate::scattering::histogram;
pub use crate::scattering::histogram::{Bin, Sum};
use crate::scattering::job::Job;
pub use crate::scattering::options::{BIso, SpectrumOptions};
use crate::scattering::read::{self, Frames, Selection};
use crate::scattering::sample::Sample;
use crate::scattering::sizing::DesignChoice;
use crate::scattering::source::PairSource;
use crate::support::text;

/// A pair-distance histogram's hardware.
pub type Design = super::design::Design<Size>;

impl Design {
    /// A design of `--core rows`. Fails for options that are out of range.
    pub fn new(options: &Options) -> Result<Self> {
        RowsDesign::new(options).map(Self::of)
    }

    /// The same for `--core tiled`.
    pub fn tiled(options: &TiledOptions) -> Result<Self> {
        TiledDesign::new(options).map(Self::of)
    }
}

/// Atoms or weighted points.
#[derive(Debug, Clone)]
pub struct Particles {
    pub(crate) sample: Sample,
    /// What messages call them.
    pub(crate) name: String,
    notes: Vec<String>,
}

impl Particles {
    /// Reads PDB, mmCIF, XYZ or a table. Of a structure it takes what scatters in solution, as the commands do.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let mut notes = Vec::new();
        let read = Self::select(path.as_ref(), &Selection::default(), &mut notes)?;
        Ok(Self { notes, ..read })
    }

    /// From positions in Å, each with its weight.
    pub fn weighted(points: impl IntoIterator<Item = ([f64; 3], f64)>) -> Result<Self> {
        let (points, weights) = points.into_iter().unzip();
        Ok(Self { sample: read::weighted(points, weights)?, name: "the particles".to_owned(), notes: Vec::new() })
    }

    /// What a user should hear about the file, such as that waters were left out.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    pub(crate) fn select(path: &Path, selection: &Selection, notes: &mut Vec<String>) -> Result<Self> {
        Ok(Self { sample: read::particles(path, selection, notes)?, name: text::name(path), notes: Vec::new() })
    }
}

/// Intensity against q.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Spectrum {
    /// In 1/Å.
    pub q: Vec<f64>,
    /// In electrons squared, or as fitted to a measured curve.
    pub intensity: Vec<f64>,
    /// How well the spectrum fits the measured curve, if there is one.
    pub chi2: Option<f64>,
    /// What a user should hear, such as the unit that q was taken to be in.
    pub notes: Vec<String>,
}

/// The bins from distance 0 to the last that holds anything. Without a design, one is sized from the particles.
pub fn histogram(
    engine: &mut Engine,
    design: Option<&Design>,
    particles: &Particles,
    grid: GridOptions,
) -> Result<Vec<Bin>> {
    let plan = histogram::plan(&particles.sample, grid, &choice(design, engine)?)?;
    histogram::compute(&plan, PairSource::Engine(engine), &())
}

/// The X-ray spectrum, fitted if the options name a curve. Without a design, one is sized from the particles.
pub fn spectrum(
    engine: &mut Engine,
    design: Option<&Design>,
    particles: &Particles,
    options: &SpectrumOptions,
) -> Result<Spectrum> {
    let heard = Mutex::new(Vec::new());
    let (choice, frames) = (choice(design, engine)?, Frames::of(particles.sample.clone(), particles.name.clone()));
    let job = with_notes(&heard, |notes| Job::new(options, &choice, notes))?;
    let found = job.compute(&[frames], &mut PairSource::Engine(engine), &heard)?.remove(0);
    let (notes, chi2) = (heard.into_inner().unwrap_or_default(), found.fitted.map(|(.., fit)| fit.chi2));
    Ok(Spectrum { notes, q: found.places, intensity: found.values, chi2 })
}

fn choice(fixed: Option<&Design>, engine: &Engine) -> Result<DesignChoice> {
    let tiled = (!engine.is_prebuilt()).then(TiledOptions::default);
    let open = DesignChoice::Open { rows: Some(Options::default()), tiled };
    fixed.map_or(Ok(open), |design| PpDesign::of(design.core()).map(DesignChoice::Fixed))
}
