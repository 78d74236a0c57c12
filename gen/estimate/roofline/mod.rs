//! The roofline: what a board's DRAM and logic allow at each operational intensity.

mod space;
mod svg;

use std::fmt;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::boards::{Board, Clock};
use crate::support::units::{counted, figure, grouped};

/// A 32-bit addition or comparison takes a LUT a bit, or one DSP.
const LUTS_AN_OPERATION: f64 = 32.0;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Bound {
    Memory,
    Compute,
}

impl fmt::Display for Bound {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(match self {
            Self::Memory => "memory",
            Self::Compute => "compute",
        })
    }
}

/// One board's two limits.
#[derive(Debug, Clone)]
pub struct Roof {
    pub board: String,
    pub channels: usize,
    pub gb_per_s: f64,
    pub gops: f64,
    /// How `gb_per_s` was derived.
    pub slope_formula: String,
    /// How `gops` was derived.
    pub roof_formula: String,
}

impl Roof {
    pub fn new(board: &Board, clock: Clock, channels: usize) -> Result<Self> {
        board.check_clock(clock)?;
        let (memory, chip) = (board.memory, board.resources);
        let has = counted(memory.channels as u64, "DRAM channel");
        ensure!((1..=memory.channels).contains(&channels), "{} has {has}, so {channels} cannot be used", board.name);
        let gb_per_s = memory.peak_gb_per_s * channels as f64;
        let gops = (f64::from(chip.lut) / LUTS_AN_OPERATION + f64::from(chip.dsp)) * clock.mhz / 1e3;
        let used = counted(channels as u64, "channel");
        Ok(Self {
            board: board.name.clone(),
            channels,
            gb_per_s,
            gops,
            slope_formula: format!("{used} x {} GB/s peak", memory.peak_gb_per_s),
            roof_formula: format!(
                "({} LUTs / {LUTS_AN_OPERATION} + {} DSPs) x {} MHz = {} GOPS",
                grouped(chip.lut),
                grouped(chip.dsp),
                clock.mhz,
                figure(gops)
            ),
        })
    }

    /// The intensity at which the slope meets the roof.
    pub fn ridge(&self) -> f64 {
        self.gops / self.gb_per_s
    }

    /// The most GOPS that 32-bit code of this intensity can reach, and what stops it.
    pub fn attainable(&self, intensity: f64) -> (f64, Bound) {
        match intensity < self.ridge() {
            true => (intensity * self.gb_per_s, Bound::Memory),
            false => (self.gops, Bound::Compute),
        }
    }
}

/// A generated design's own limit: its PEs or lanes, all busy.
#[derive(Debug, Clone)]
pub struct DesignCeiling {
    pub formula: String,
    pub gops: f64,
}

#[derive(Debug, Clone)]
pub struct Point {
    pub label: String,
    /// Operations a byte. Zero and infinity are drawn at the chart's edge.
    pub intensity: f64,
    /// Without it, the point is drawn on every roof.
    pub gops: Option<f64>,
}

/// A chart; `svg` draws it.
#[derive(Debug, Clone, Default)]
pub struct Roofline {
    pub roofs: Vec<Roof>,
    pub ceilings: Vec<DesignCeiling>,
    pub points: Vec<Point>,
    /// The points are versions of one kernel, and an arrow leads from each to the next.
    pub is_sequence: bool,
}

impl Roofline {
    /// The GB/s of the fastest memory.
    pub fn steepest(&self) -> f64 {
        self.roofs.iter().map(|roof| roof.gb_per_s).fold(f64::MIN_POSITIVE, f64::max)
    }
}
