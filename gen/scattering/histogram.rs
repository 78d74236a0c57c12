//! The plain histogram: all particles in one set, with their own weights or their atomic numbers.

use anyhow::Result;

use super::grid::{GridFlags, Purpose};
use super::plan::{Group, Hardware, Plan, Term};
use super::sample::Sample;

/// The plan's only term.
pub const TERM: Term = Term { first: 0, second: 0 };

pub fn plan(sample: &Sample, flags: GridFlags, hardware: &Hardware) -> Result<Plan> {
    let all = Group { members: (0..sample.points.len()).collect(), weights: sample.weights() };
    Plan::new(&sample.points, &[all], Purpose::Histogram, flags, hardware)
}
