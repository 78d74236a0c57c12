//! A shard's histograms as a part, and the whole job's histograms from all the parts.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::grid::{GridOptions, LENGTHS};
use super::plan::Plan;
use crate::engines::pp::{TakeHistogram, Term, Terms, check_sum_rule};
use crate::engines::{Engine, Observer};
use crate::kernels::pp::{Histogram, MAX_BIN_SHIFT, Particle};
use crate::support::digest::Digest;
use crate::support::parts::{JobHashes, PartWriter, Parts};
use crate::support::shard::Shard;
use crate::support::units::figure;

/// How finely a part tells distances apart.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Binning {
    /// In Å.
    grid: f64,
    bin_shift: u32,
    moments: bool,
}

#[derive(Serialize, Deserialize)]
struct Share {
    bins: Binning,
    /// The hash of the particles in the order that they were shared out in, which another release may change.
    order: String,
}

/// What one shard found for one term. Empty bins at the end are left out.
#[derive(Serialize, Deserialize)]
struct TermRecord {
    sets: [usize; 2],
    pairs: u64,
    sums: Vec<i128>,
    moments: Vec<i128>,
}

/// What a spectrum asks of bins that were not made for it.
pub struct BinNeeds {
    /// By the user.
    pub given: GridOptions,
    pub q_max: f64,
    /// The widest bin that is accurate enough, in Å.
    pub widest: f64,
}

/// Makes the command's plan for other grid flags.
pub type Replan<'a> = &'a dyn Fn(GridOptions) -> Result<Plan>;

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

/// Computes the shard's pairs, and says how many there were. Without any, no device is opened.
pub fn write(
    sink: &mut dyn Write,
    command: &str,
    plan: &Plan,
    shard: Shard,
    engine: &mut Engine,
    observer: &dyn Observer,
) -> Result<u64> {
    let (terms, bins) = (&plan.terms, Binning::of(plan));
    let share = Share { bins, order: hash(&terms.sets) };
    let mut part = PartWriter::new(sink, command, shard, job_hashes(terms, bins)?, share)?;
    let counts: Vec<u64> = terms.pieces(shard).iter().map(|piece| terms.pairs_of(piece)).collect();
    let (total, mut counts, mut written) = (counts.iter().sum(), counts.into_iter(), Ok(()));
    if total > 0 {
        plan.run(engine, shard, observer, &mut |Term { first, second }, found| {
            if let (Some(pairs @ 1..), Ok(())) = (counts.next(), &written) {
                let [sums, moments] = [found.sums, found.moments].map(without_last_zeros);
                written = part.record(&TermRecord { sets: [first, second], pairs, sums, moments });
            }
        })?;
    }
    written.and_then(|()| part.finish(total)).map(|()| total)
}

/// All the parts of a `histogram` or a `spectrum`.
pub struct PairParts {
    parts: Parts<Share>,
    bins: Binning,
}

impl PairParts {
    pub fn read(paths: &[PathBuf], command: &str) -> Result<Self> {
        let parts = Parts::<Share>::read(paths, command)?;
        let (first, bins) = (parts.first(), parts.first().share.bins);
        let is_sound = LENGTHS.contains(&bins.grid) && bins.bin_shift <= MAX_BIN_SHIFT;
        ensure!(is_sound, "{}: the part's bins are impossible", first.name);
        for part in parts.all() {
            ensure!(
                part.share.order == first.share.order,
                "{} and {} share the pairs out differently; make all parts with one release of hdlgen",
                first.name,
                part.name
            );
        }
        Ok(Self { parts, bins })
    }

    /// Refuses the parts unless they have this plan's very bins.
    pub fn check_exact(&self, wanted: &Plan, replan: Replan) -> Result<()> {
        self.check_particles(wanted, replan)?;
        let asked = Binning::of(wanted);
        ensure!(self.bins == asked, "{}, and this command has {}", self.made_with(), asked.flags());
        Ok(())
    }

    /// A spectrum's plan: `wanted` if the parts' bins add up to its own, or else one on theirs if they meet its needs.
    pub fn suit(&self, wanted: Plan, needs: BinNeeds, replan: Replan, notes: &mut Vec<String>) -> Result<Plan> {
        let on_other_grid = self.check_particles(&wanted, replan)?;
        let (held, asked, made_with) = (self.bins, Binning::of(&wanted), self.made_with());
        let contradicted = || format!("{made_with}, and this command has {}", asked.flags());
        ensure!(held.moments || !asked.moments, contradicted());
        if held.grid == asked.grid && held.bin_shift <= asked.bin_shift {
            return Ok(wanted);
        }
        let BinNeeds { given, q_max, widest } = needs;
        let agrees = |flag: Option<f64>, value| flag.is_none_or(|flag| flag == value);
        ensure!(agrees(given.grid, held.grid) && agrees(given.bin_width, held.width()), contradicted());
        let plan = on_other_grid.map_or_else(|| replan(held.options()), Ok)?;
        ensure!(
            held.width() <= widest.max(asked.width())
                && (held.grid <= asked.grid || !plan.grid.is_too_coarse_for(q_max)),
            "{made_with}, too coarse for q up to {} 1/A; run the shards again with this command, \
             and with --q-unit if a curve does not state its unit",
            figure(q_max)
        );
        notes.push(format!(
            "{made_with}, which is fine enough; an unsharded run takes {}, so its last digits differ",
            asked.flags()
        ));
        Ok(plan)
    }

    /// Gives `take` each term's whole histogram, for a plan that came through `check_exact` or `suit`.
    pub fn histograms(&self, plan: &Plan, take: TakeHistogram) -> Result<()> {
        let (terms, joined) = (&plan.terms, plan.grid.bin_shift - self.bins.bin_shift);
        // The shards follow each other through the terms.
        let mut records = self.parts.all().iter().flat_map(|part| self.parts.records::<TermRecord>(part)).peekable();
        let unsound = || format!("{} and the other parts do not add up to this job", self.parts.first().name);
        for piece in terms.pieces(Shard::WHOLE) {
            let (mut whole, mut pairs) = (Histogram::zeros(terms.bins, terms.moments), 0u64);
            let sets = [piece.term.first, piece.term.second];
            while let Some(record) = records.next_if(|it| it.as_ref().map_or(true, |it| it.sets == sets)).transpose()? {
                pairs = pairs.saturating_add(record.pairs);
                add_joined(&mut whole.sums, &record.sums, joined);
                add_joined(&mut whole.moments, &record.moments, joined);
            }
            // Not the hardware's fault: each shard has passed this check already.
            ensure!(pairs == terms.pairs_of(&piece) && check_sum_rule(terms, &piece, &whole).is_ok(), unsound());
            take(piece.term, whole);
        }
        ensure!(records.next().is_none(), unsound());
        Ok(())
    }

    /// Particles are hashed on the grid. If the parts' is not that of `wanted`, this gives the plan on theirs.
    fn check_particles(&self, wanted: &Plan, replan: Replan) -> Result<Option<Plan>> {
        let other = (self.bins.grid != wanted.grid.step).then(|| replan(self.bins.options())).transpose();
        let other = other.with_context(|| format!("{}, which does not suit this command", self.made_with()))?;
        self.parts.check_job(&job_hashes(&other.as_ref().unwrap_or(wanted).terms, self.bins)?)?;
        Ok(other)
    }

    fn made_with(&self) -> String {
        format!("{}: made with {}", self.parts.first().name, self.bins.flags())
    }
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

fn without_last_zeros(mut values: Vec<i128>) -> Vec<i128> {
    values.truncate(values.iter().rposition(|value| *value != 0).map_or(0, |last| last + 1));
    values
}

/// Each 2^`shift` of the fine bins make one of the totals.
fn add_joined(totals: &mut [i128], fine: &[i128], shift: u32) {
    for (total, bins) in totals.iter_mut().zip(fine.chunks(1 << shift)) {
        *total = bins.iter().fold(*total, |sum, bin| sum.wrapping_add(*bin));
    }
}
