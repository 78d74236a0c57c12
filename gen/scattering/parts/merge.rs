//! Adds the parts of all shards up to the whole job's histograms.

use std::iter::Peekable;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::{Binning, Model, Share, TermRecord, hashes_of_several, job_hashes};
use crate::engines::pp::{TakeHistogram, check_sum_rule};
use crate::kernels::pp::{Histogram, MAX_BIN_SHIFT};
use crate::scattering::grid::{GridOptions, LENGTHS};
use crate::scattering::plan::Plan;
use crate::support::parts::Parts;
use crate::support::shard::Shard;
use crate::support::units::figure;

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

/// All the parts of a `histogram` or a `spectrum`.
pub struct PairParts {
    parts: Parts<Share>,
    has_several: bool,
}

/// Each record, with its part's name.
type Records<'a> = Peekable<Box<dyn Iterator<Item = (&'a str, Result<TermRecord>)> + 'a>>;

/// What the parts hold of one model.
pub struct Held<'a> {
    all: &'a PairParts,
    /// Of the first part that has some of it.
    name: &'a str,
    model: Model,
    records: Records<'a>,
}

impl PairParts {
    /// The command has so many models.
    pub fn read(paths: &[PathBuf], command: &str, models: usize) -> Result<Self> {
        let parts = Parts::<Share>::read(paths, command)?;
        if models > 1 || parts.first().share.order.is_empty() {
            parts.check_job(&hashes_of_several(models))?;
        }
        parts.all().iter().try_for_each(|part| {
            check_order([&parts.first().name, &part.name], part.share.order == parts.first().share.order)
        })?;
        Ok(Self { parts, has_several: models > 1 })
    }

    /// Of the first model.
    pub fn held(&self) -> Result<Held<'_>> {
        let first = self.parts.first();
        let model = Model { index: 0, job: first.job.clone(), share: first.share.clone() };
        let mut held = Held { all: self, name: &first.name, model, records: self.records() };
        held.select(0).map(|()| held)
    }

    /// The shards follow each other through the models, and through each one's terms.
    fn records(&self) -> Records<'_> {
        let parts = self.parts.all().iter();
        let all = parts.flat_map(|part| self.parts.records(part).map(|record| (part.name.as_str(), record)));
        (Box::new(all) as Box<dyn Iterator<Item = _>>).peekable()
    }
}

fn check_order([first, other]: [&str; 2], is_same: bool) -> Result<()> {
    ensure!(is_same, "{first} and {other} share the pairs out differently; make all parts with one release of hdlgen");
    Ok(())
}

impl Held<'_> {
    /// Goes to the start of a model's records.
    pub fn select(&mut self, index: usize) -> Result<()> {
        if index <= self.model.index {
            self.records = self.all.records();
        }
        while self.all.has_several {
            let (name, record) = self.records.next().with_context(|| self.unsound())?;
            if let Some(model) = record?.model.filter(|model| model.index == index) {
                (self.name, self.model) = (name, model);
                break;
            }
        }
        let is_sound = LENGTHS.contains(&self.bins().grid) && self.bins().bin_shift <= MAX_BIN_SHIFT;
        ensure!(is_sound, "{}: the part's bins are impossible", self.name);
        Ok(())
    }

    fn bins(&self) -> Binning {
        self.model.share.bins
    }

    fn unsound(&self) -> String {
        format!("{} and the other parts do not add up to this job", self.name)
    }

    /// The model's next record, if it is of these sets or any are wanted.
    fn next_record(&mut self, sets: Option<[usize; 2]>) -> Result<Option<TermRecord>> {
        let index = self.model.index;
        let is_next = |record: &TermRecord| match &record.model {
            Some(model) => model.index == index,
            None => sets.is_none_or(|sets| record.sets == sets),
        };
        while let Some((name, record)) = self.records.next_if(|(_, record)| record.as_ref().map_or(true, is_next)) {
            let record = record?;
            let Some(model) = &record.model else { return Ok(Some(record)) };
            model.job.check(name, &self.model.job)?;
            check_order([self.name, name], model.share == self.model.share)?;
        }
        Ok(None)
    }

    /// Refuses the parts unless they have this plan's very bins.
    pub fn check_exact(&self, wanted: &Plan, replan: Replan) -> Result<()> {
        self.check_particles(wanted, replan)?;
        let asked = Binning::of(wanted);
        ensure!(self.bins() == asked, "{}, and this command has {}", self.made_with(), asked.flags());
        Ok(())
    }

    /// A spectrum's plan: `wanted` if the parts' bins add up to its own, or else one on theirs if they meet its needs.
    pub fn suit(&self, wanted: Plan, needs: BinNeeds, replan: Replan, notes: &mut Vec<String>) -> Result<Plan> {
        let on_other_grid = self.check_particles(&wanted, replan)?;
        let (held, asked, made_with) = (self.bins(), Binning::of(&wanted), self.made_with());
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
    pub fn histograms(&mut self, plan: &Plan, take: TakeHistogram) -> Result<()> {
        let (terms, joined) = (&plan.terms, plan.grid.bin_shift - self.bins().bin_shift);
        for piece in terms.pieces(Shard::WHOLE) {
            let (mut whole, mut pairs) = (Histogram::zeros(terms.bins, terms.moments), 0u64);
            while let Some(record) = self.next_record(Some([piece.term.first, piece.term.second]))? {
                pairs = pairs.saturating_add(record.pairs);
                add_joined(&mut whole.sums, &record.sums, joined);
                add_joined(&mut whole.moments, &record.moments, joined);
            }
            // Not the hardware's fault: each shard has passed this check already.
            ensure!(pairs == terms.pairs_of(&piece) && check_sum_rule(terms, &piece, &whole).is_ok(), self.unsound());
            take(piece.term, whole);
        }
        ensure!(self.next_record(None)?.is_none(), self.unsound());
        Ok(())
    }

    /// Particles are hashed on the grid. If the parts' is not that of `wanted`, this gives the plan on theirs.
    fn check_particles(&self, wanted: &Plan, replan: Replan) -> Result<Option<Plan>> {
        let other = (self.bins().grid != wanted.grid.step).then(|| replan(self.bins().options())).transpose();
        let other = other.with_context(|| format!("{}, which does not suit this command", self.made_with()))?;
        self.model.job.check(self.name, &job_hashes(&other.as_ref().unwrap_or(wanted).terms, self.bins())?)?;
        Ok(other)
    }

    fn made_with(&self) -> String {
        format!("{}: made with {}", self.name, self.bins().flags())
    }
}

/// Each 2^`shift` of the fine bins make one of the totals.
fn add_joined(totals: &mut [i128], fine: &[i128], shift: u32) {
    for (total, bins) in totals.iter_mut().zip(fine.chunks(1 << shift)) {
        *total = bins.iter().fold(*total, |sum, bin| sum.wrapping_add(*bin));
    }
}
