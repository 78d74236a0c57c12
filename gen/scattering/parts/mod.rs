//! What a part holds of a shard's histograms.

mod merge;
mod write;

use anyhow::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub use self::merge::{BinNeeds, Held, PairParts};
pub use self::write::PairWriter;
use super::grid::GridOptions;
use super::plan::Plan;
use crate::engines::pp::Terms;
use crate::kernels::pp::Particle;
use crate::support::digest::Digest;
use crate::support::parts::JobHashes;

/// How finely a part tells distances apart.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Binning {
    /// In Å.
    grid: f64,
    bin_shift: u32,
    moments: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Share {
    bins: Binning,
    /// The hash of the particles in the order that they were shared out in, which another release may change.
    /// Empty in the header of a part of several models.
    order: String,
}

/// What one model's histograms are of. A part of one model has this in its header.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Model {
    /// Among all of the command's, from 0.
    index: usize,
    job: JobHashes,
    share: Share,
}

/// What one shard found for one term. Empty bins at the end are left out.
#[derive(Default, Serialize, Deserialize)]
struct TermRecord {
    /// In a part of several models, a record without pairs opens each.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    model: Option<Model>,
    sets: [usize; 2],
    pairs: u64,
    sums: Vec<i128>,
    moments: Vec<i128>,
}

impl Binning {
    fn of(plan: &Plan) -> Self {
        Self { grid: plan.grid.step, bin_shift: plan.grid.bin_shift, moments: plan.terms.moments }
    }

    fn width(self) -> f64 {
        self.grid * f64::from(self.bin_shift).exp2()
    }

    fn options(self) -> GridOptions {
        GridOptions { grid: Some(self.grid), bin_width: Some(self.width()) }
    }

    fn flags(self) -> String {
        format!("--grid {} --bin-width {}{}", self.grid, self.width(), if self.moments { " --moments" } else { "" })
    }
}

/// The header's hashes in a part of several models. Each model has its own.
fn hashes_of_several(models: usize) -> JobHashes {
    JobHashes::new([("the number of models", models.to_string())])
}

/// A histogram does not depend on the order within a set, so neither does the hash.
fn job_hashes(terms: &Terms, bins: Binning) -> Result<JobHashes> {
    let sorted = terms.sets.iter().cloned().map(|mut set| {
        set.par_sort_unstable_by_key(|particle| (particle.place(), particle.weight));
        set
    });
    Ok(JobHashes::new([("particles", hash(sorted)), ("bins", Digest::of_json(&bins)?)]))
}

fn hash(sets: impl IntoIterator<Item = impl AsRef<[Particle]>>) -> String {
    let mut digest = Digest::default();
    for set in sets {
        let words = set.as_ref().iter().map(|it| [it.x, it.y, it.z, it.weight.cast_unsigned()].map(u32::to_le_bytes));
        digest.add(Vec::from_iter(words).as_flattened().as_flattened());
    }
    digest.hex()
}
