//! The plain histogram: all particles together, with their own weights or their atomic numbers.

use std::fmt;

use anyhow::Result;
use serde::Serialize;

use super::grid::{GridOptions, Purpose};
use super::plan::{Group, Plan};
use super::sample::Sample;
use super::sizing::DesignChoice;
use super::source::PairSource;
use crate::engines::Observer;
use crate::support::units::rounded;

/// A sum in the units of the file's weights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Sum {
    /// Of whole weights that the kernel takes as they are.
    Exact(i128),
    /// Of any other weights.
    Real(f64),
}

impl fmt::Display for Sum {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Sum::Exact(sum) => sum.fmt(formatter),
            Sum::Real(sum) if *sum == 0.0 || (1e-6..1e21).contains(&sum.abs()) => sum.fmt(formatter),
            Sum::Real(sum) => write!(formatter, "{sum:e}"),
        }
    }
}

/// The pairs within a range of distances.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Bin {
    /// The shortest distance, in Å.
    pub r_low: f64,
    /// Where the next bin starts.
    pub r_high: f64,
    /// Of the pairs' weight products, each unordered pair once.
    pub sum: Sum,
    /// Of weight product x squared distance in steps of `GridOptions::grid`, on a design with moments.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moment: Option<Sum>,
}

pub fn plan(sample: &Sample, options: GridOptions, choice: &DesignChoice) -> Result<Plan> {
    let all = Group { members: (0..sample.points.len()).collect(), weights: sample.weights() };
    Plan::new(&sample.points, &[all], Purpose::Histogram, options, choice)
}

/// From distance 0 to the last bin that holds anything.
pub fn compute(plan: &Plan, mut source: PairSource, observer: &dyn Observer) -> Result<Vec<Bin>> {
    let is_exact = plan.sets.iter().all(|set| set.scale.factor == 1.0);
    let zero = if is_exact { Sum::Exact(0) } else { Sum::Real(0.0) };
    let bins = plan.grid.bins as usize;
    let (mut sums, mut moments) = (vec![zero; bins], vec![zero; if plan.terms.moments { bins } else { 0 }]);
    source.histograms(plan, observer, &mut |term, part| {
        for (total, &added) in sums.iter_mut().zip(&part.sums).chain(moments.iter_mut().zip(&part.moments)) {
            match total {
                Sum::Exact(sum) => *sum += added,
                Sum::Real(sum) => *sum += added as f64 / plan.factor(term),
            }
        }
    })?;
    let last = |values: &[Sum]| values.iter().rposition(|value| *value != zero).unwrap_or(0);
    // Without the noise of binary arithmetic.
    let tidy = |sum: &Sum| if let Sum::Real(sum) = *sum { Sum::Real(rounded(sum, 15)) } else { *sum };
    let edge = |index: usize| rounded(index as f64 * plan.grid.bin_width(), 13);
    let bin = |index| Bin {
        r_low: edge(index),
        r_high: edge(index + 1),
        sum: tidy(&sums[index]),
        moment: moments.get(index).map(tidy),
    };
    Ok((0..=last(&sums).max(last(&moments))).map(bin).collect())
}
