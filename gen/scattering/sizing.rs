//! The design for a job: which core, and how wide, where the flags leave that open.

use anyhow::{Result, anyhow};

use super::grid::{GridRoom, Purpose};
use super::weights;
use crate::boards::Board;
use crate::contract::{Fits, TimedDesigns, timed};
use crate::engines::pp::{PpDesign, Terms, rows, tiled};
use crate::kernels::pp;
use crate::kernels::pp::rows::{RowsDesign, RowsOptions};
use crate::kernels::pp::tiled::cost::search;
use crate::kernels::pp::tiled::plan::{Reach, Space};
use crate::kernels::pp::tiled::{TiledDesign, TiledOptions};
use crate::support::verilog;

/// Lanes times bins that fill about half the block RAM of the smallest board. Moments take a quarter as many.
const LANE_BINS: u32 = 16 * 32768;
/// Any card does fewer pairs than these in a moment, so the core that takes any job is the better one.
const FEWEST_TILED_PAIRS: u64 = 1 << 27;

/// What is known of the design beforehand.
#[derive(Debug, Clone)]
pub enum DesignChoice {
    Fixed(PpDesign),
    /// The options of the cores that may be chosen, at least one. What they leave open is sized from the input.
    Open {
        rows: Option<RowsOptions>,
        tiled: Option<TiledOptions>,
    },
}

impl DesignChoice {
    /// Takes `tiled` out of the choice, unless it is the only core in it.
    pub fn preferring_rows(self) -> Self {
        match self {
            Self::Open { rows: rows @ Some(_), .. } => Self::Open { rows, tiled: None },
            other => other,
        }
    }

    /// What it allows of a grid, and the bits of a weight if they are fixed. Fails for options that no design has.
    pub fn room(&self, purpose: Purpose) -> Result<(GridRoom, Option<u32>)> {
        let (coord_bits, moments, weight_bits) = match self {
            Self::Fixed(PpDesign::Rows(it)) => (Some(it.coord_bits), it.moments, Some(it.weight_bits)),
            Self::Fixed(PpDesign::Tiled(it)) => (Some(it.coord_bits), false, None),
            Self::Open { rows: Some(given), .. } => {
                RowsDesign::new(given)?;
                (given.coord_bits, given.moments || purpose.wants_moments(), given.weight_bits)
            }
            Self::Open { tiled, .. } => (tiled.as_ref().and_then(|given| given.coord_bits), false, None),
        };
        let bounds_distances = matches!(self, Self::Fixed(PpDesign::Tiled(_)) | Self::Open { rows: None, .. });
        Ok((GridRoom { coord_bits, bounds_distances, moments }, weight_bits))
    }

    pub fn design(&self, terms: &Terms) -> Result<PpDesign> {
        match self {
            Self::Fixed(PpDesign::Tiled(design)) => {
                Space::new(design, &Reach::of(&terms.sets, terms.bin_shift)).map(|space| PpDesign::Tiled(space.design))
            }
            Self::Fixed(design) => Ok(design.clone()),
            Self::Open { rows: Some(given), tiled } => {
                let tiled = tiled.as_ref().filter(|_| terms.pairs() >= FEWEST_TILED_PAIRS && !terms.moments);
                let sized = tiled.and_then(|given| size_tiled(given, terms).ok());
                let paying = sized.filter(|design| tiled::pays(design, terms));
                paying.map(PpDesign::Tiled).map_or_else(|| size_rows(given, terms).map(PpDesign::Rows), Ok)
            }
            Self::Open { tiled, .. } => {
                size_tiled(tiled.as_ref().ok_or(anyhow!("no core was left open"))?, terms).map(PpDesign::Tiled)
            }
        }
    }

    /// The designs worth ranking for these terms. A core that cannot take them leaves them to the other.
    pub fn candidates(&self, terms: &Terms, board: &Board, fits: Fits) -> Result<TimedDesigns<Terms>> {
        let Self::Open { rows, tiled } = self else { return Ok(vec![self.design(terms)?.timed()]) };
        let mut designs = Vec::new();
        if let Some(given) = rows {
            designs.extend(rows::candidates(&size_rows(given, terms)?, given, terms, fits)?);
        }
        if let Some(given) = tiled.as_ref().filter(|_| !terms.moments) {
            let sized = size_tiled(given, terms).into_iter();
            designs.extend(timed(sized.flat_map(|design| search::candidates(&design, given, board, fits))));
        }
        Ok(designs)
    }
}

/// Widths never go below the default design's, so that most inputs share a design, and its simulator or bitstream.
fn size_rows(given: &RowsOptions, terms: &Terms) -> Result<RowsDesign> {
    let default = RowsDesign::new(given)?;
    let affordable = LANE_BINS / default.lanes.next_power_of_two() / if terms.moments { 4 } else { 1 };
    let most_bins = affordable.clamp(default.bins, *pp::BINS.end());
    let particles = || terms.sets.iter().flatten();
    let farthest = particles().flat_map(|particle| particle.place()).fold(0, u32::max);
    let weight_bits =
        particles().map(|particle| weights::bits_for(particle.weight)).fold(default.weight_bits, u32::max);
    RowsDesign::new(&RowsOptions {
        bins: given.bins.or(Some(terms.bins.next_power_of_two().max(512).min(most_bins))),
        coord_bits: Some(default.coord_bits.max(verilog::bits_for(farthest.into()))),
        weight_bits: Some(weight_bits),
        moments: terms.moments,
        ..given.clone()
    })
}

fn size_tiled(given: &TiledOptions, terms: &Terms) -> Result<TiledDesign> {
    let reach = Reach::of(&terms.sets, terms.bin_shift);
    let (bins, coord_bits) = reach.size(given.bins, given.coord_bits);
    let bins =
        given.bins.unwrap_or(bins.max(given.window.unwrap_or(0).min(1 << coord_bits.min(pp::BINS.end().ilog2()))));
    let design = TiledDesign::new(&TiledOptions { bins: Some(bins), coord_bits: Some(coord_bits), ..given.clone() })?;
    Space::new(&design, &reach).map(|space| space.design)
}
