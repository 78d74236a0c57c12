//! Two files of sequences and a design, on an engine.

use anyhow::{Result, ensure};

use super::formats::{AlignmentSink, PlaceSink};
use super::mapping::Mapping;
use super::search::{AlignOptions, Search};
use super::sizing;
use super::store::Sequences;
use super::work::Work;
use crate::engines::sw::SwEngine;
use crate::engines::{Engine, Observer};
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::scoring::Scoring;
use crate::support::errors::Usage;

pub const USUAL_TRACEBACK_MIB: u64 = 256;

pub struct AlignRun<'a> {
    pub design: &'a ScanDesign,
    /// The design was sized from the sequences, not fixed beforehand.
    pub is_sized: bool,
    pub queries: &'a Sequences,
    pub targets: &'a Sequences,
    pub options: AlignOptions,
    /// The host traces back what has more directions than this.
    pub traceback_mib: u64,
    pub observer: &'a dyn Observer,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Every query against every target.
    Search,
    /// Where each read belongs.
    Map { most_places: usize },
}

/// What a run did, beyond what its device counted.
pub struct Effort {
    pub updates: u64,
    pub host_pairs: Option<u64>,
}

pub fn check_strands(options: AlignOptions, scoring: &Scoring) -> Result<()> {
    let message = "--both-strands is for DNA, and these scores are for proteins";
    ensure!(!options.both_strands || scoring.is_nucleotide(), Usage(message.to_owned()));
    Ok(())
}

impl AlignRun<'_> {
    /// Refuses what the design cannot take. It must pass before `search` or `map`.
    pub fn check(&self, notes: &mut Vec<String>) -> Result<()> {
        check_strands(self.options, &self.design.scoring)?;
        sizing::check_fit(self.design, [self.queries, self.targets], notes)
    }

    /// Announces the work and opens the engine, so that nothing has been written if that fails.
    pub fn open(&self, engine: &mut Engine, task: Task) -> Result<()> {
        let is_mapping = task != Task::Search;
        let AlignOptions { score_only, min_score, top, .. } = self.options;
        let traced_a_query = match top {
            _ if score_only || self.design.score_only => 0,
            _ if is_mapping || min_score.is_some() => 1,
            top => self.targets.count.min(top.unwrap_or(usize::MAX)),
        };
        let cycles = self.work(is_mapping).cycles(self.queries.count as f64 * traced_a_query as f64);
        self.observer.planned(self.design, self.is_sized, cycles);
        engine.for_sw(self.design, 0, self.observer).map(drop)
    }

    /// Every query against every target.
    pub fn search(&self, engine: &mut Engine, sink: &mut dyn AlignmentSink) -> Result<Effort> {
        self.on(engine, false, |work, engine| Search { work, engine, options: self.options }.run(sink))
    }

    /// Where each read belongs, with up to `most_places` for each.
    pub fn map(&self, engine: &mut Engine, most_places: usize, sink: &mut dyn PlaceSink) -> Result<Effort> {
        let min_score = self.options.min_score;
        self.on(engine, true, |work, engine| Mapping { work, engine, most_places, min_score }.run(sink))
    }

    fn work(&self, is_mapping: bool) -> Work<'_> {
        let both_strands = self.options.both_strands || is_mapping && self.design.scoring.is_nucleotide();
        Work::new(self.design, [self.queries, self.targets], both_strands, self.observer)
    }

    fn on(
        &self,
        engine: &mut Engine,
        is_mapping: bool,
        run: impl FnOnce(&Work, &mut dyn SwEngine) -> Result<()>,
    ) -> Result<Effort> {
        let work = self.work(is_mapping);
        let mut engine = engine.for_sw(self.design, self.traceback_mib.saturating_mul(1 << 20), self.observer)?;
        self.observer.expect(work.scan_cells());
        run(&work, &mut *engine)?;
        Ok(Effort { updates: work.updates(), host_pairs: engine.host_pairs() })
    }
}
