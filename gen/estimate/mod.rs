//! Speed and area before anything is built.

pub mod advice;
pub mod demand;
pub mod devices;
pub mod explore;
pub mod fit;
pub mod floorplan;
mod prediction;
mod remarks;
pub mod roofline;
pub mod synth;
mod timing;
mod traffic;

use std::time::Duration;

pub use prediction::{LAUNCH_SECONDS, Prediction};
pub use timing::Limit;

use crate::contract::Core;
use crate::shell;

/// Verilator's pace on one core of a recent processor. A cycle costs about in proportion to the design's LUTs.
const LUT_CYCLES_PER_SECOND: f64 = 3e9;

/// About how long Verilator takes for so many cycles.
pub fn simulation_time(design: &dyn Core, cycles: f64) -> Duration {
    let seconds = cycles * shell::area(design).total().lut as f64 / LUT_CYCLES_PER_SECOND;
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}
