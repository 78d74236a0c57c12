//! Each read against only the targets that are listed for it: its own, or the regions that a mapper proposes.
//!
//! A `source` fills batches from a `stream` or a store, and from the `candidates` of a `paf`. `sizing` finds a design for
//! the first. Several threads then take a `batch` each through the engine, to alignments or `places`, and to text.

mod batch;
pub mod candidates;
mod paf;
mod places;
mod plan;
pub mod sizing;
pub mod source;
mod stream;

use anyhow::Result;

use self::batch::{Batch, Encoded};
use self::source::Source;
use super::AlignOptions;
use super::formats::Sink;
use super::mapping::Chance;
use super::run::{Effort, Task, check_strands};
use super::sequence::Alphabet;
use super::store::Sequences;
use super::threshold::Threshold;
use crate::engines::sw::listed::{ListDesign, ListOptions};
use crate::engines::{Engine, Observer};
use crate::support::ordered::in_order;

/// Gives one batch's results to a sink.
pub type Results<'a> = &'a mut dyn FnMut(Sink) -> Result<()>;

#[derive(Clone, Copy)]
pub struct ListRun<'a> {
    pub design: &'a ListDesign,
    /// The design was sized from the sequences, not fixed beforehand.
    pub is_sized: bool,
    /// What the candidates lie on.
    pub reference: Option<&'a Sequences>,
    pub task: Task,
    pub options: AlignOptions,
    pub heuristic: bool,
    /// The host keeps no more directions than this at a time.
    pub traceback_mib: u64,
    pub observer: &'a dyn Observer,
}

/// What every batch is worked with.
struct Context<'a> {
    run: ListRun<'a>,
    alphabet: Alphabet,
    threshold: Threshold,
    /// For reads that are placed on a reference.
    chance: Option<Chance<'a>>,
}

impl<'a> ListRun<'a> {
    /// Refuses what the design cannot take, as far as the first batch shows. Then it announces the work.
    pub fn check(&self, source: &Source) -> Result<()> {
        source.check_letters(self.design.scoring())?;
        check_strands(self.options, self.design.scoring())?;
        self.threshold()?;
        if self.list_options()?.tiling.is_some_and(|tiling| !tiling.is_anchored(self.reference.is_some())) {
            self.observer
                .note("--heuristic needs a known start, from --mode global or --candidates, so every pair is exact");
        }
        // A pair takes about as many cycles as its longer side has letters, unless it is left to the host.
        let on_core =
            source.first().lengths().filter(|&[columns, rows]| self.heuristic || self.design.takes(columns, rows));
        let cycles = on_core.map(|[columns, rows]| columns.max(rows)).sum::<usize>() as f64
            * self.strands() as f64
            * source.batches;
        let arrays = if let ListDesign::Pairs(design) = self.design { design.arrays } else { 1 };
        self.observer.planned(self.design.as_core(), self.is_sized, cycles / f64::from(arrays));
        Ok(())
    }

    /// Opens the engine, so that nothing has been written if that fails.
    pub fn open(&self, engine: &mut Engine) -> Result<()> {
        engine.with_lists(self.design, self.list_options()?, self.observer, |_| Ok(()))
    }

    /// `render` is given each batch's results on some thread, and `take` what it made of them, in the reads' order.
    pub fn run<Made: Send>(
        &self,
        source: &mut Source,
        engine: &mut Engine,
        render: impl Fn(Results) -> Result<Made> + Sync,
        take: impl FnMut(Made) -> Result<()>,
    ) -> Result<Effort> {
        let (context, scoring) = (&self.context()?, self.design.scoring());
        let effort = engine.with_lists(self.design, self.list_options()?, self.observer, |aligner| {
            let fill = |(batch, _): &mut (Batch, Encoded)| {
                Ok(source.fill(batch)? && source.check_letters(scoring).map(|_| true)?)
            };
            // Scopes run on rayon's threads, so that `--threads` holds.
            let work = |(batch, encoded): &mut (Batch, Encoded)| {
                rayon::scope(|_| encoded.prepare(batch, context))?;
                let mut paths = aligner.align(&encoded.listed(batch))?;
                rayon::scope(|_| render(&mut |sink| encoded.report(batch, &mut paths, context, sink)))
            };
            in_order(aligner.batches_at_once(), fill, work, take)?;
            Ok(Effort { updates: aligner.cells(), host_pairs: aligner.host_pairs() })
        })?;
        source.check_letters(scoring)?.iter().for_each(|note| self.observer.note(note));
        Ok(effort)
    }

    pub fn list_options(&self) -> Result<ListOptions> {
        Ok(ListOptions {
            tiling: self.heuristic.then(|| self.design.tiling()).transpose()?,
            score_only: self.options.score_only || self.design.is_score_only(),
            traceback_bytes: self.traceback_mib.saturating_mul(1 << 20),
        })
    }

    /// Those that are tried for each pair. A candidate names its own.
    fn strands(&self) -> usize {
        let both = self.options.both_strands || (self.task != Task::Search && self.design.scoring().is_nucleotide());
        1 + usize::from(both && self.reference.is_none())
    }

    fn threshold(&self) -> Result<Threshold> {
        Threshold::new(self.options, self.design.scoring(), self.design.mode(), self.reference)
    }

    fn context(&self) -> Result<Context<'a>> {
        let (scoring, placed_on) = (self.design.scoring(), self.reference.filter(|_| self.task != Task::Search));
        let chance =
            placed_on.map(|reference| Chance::new(scoring, reference, 1 + usize::from(scoring.is_nucleotide())));
        Ok(Context {
            run: *self,
            alphabet: Alphabet::new(scoring),
            threshold: self.threshold()?,
            chance: chance.transpose()?,
        })
    }
}
