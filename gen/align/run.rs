//! Two files of sequences and a design, on an engine.

use anyhow::{Result, bail, ensure};

use super::formats::Sink;
use super::mapping::Mapping;
use super::search::{AlignOptions, Search};
use super::sizing;
use super::store::Sequences;
use super::threshold::Threshold;
use super::work::Work;
use crate::engines::sw::Aligners;
use crate::engines::sw::design::{SwCore, SwDesign};
use crate::engines::{Engine, Observer};
use crate::kernels::sw::scoring::Scoring;
use crate::support::errors::Usage;

pub const USUAL_TRACEBACK_MIB: u64 = 256;

#[derive(Clone, Copy)]
pub struct AlignRun<'a> {
    pub design: &'a SwDesign,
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
    Map(WantedPlaces),
}

/// How many of a read's places are reported.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WantedPlaces {
    pub most: usize,
    /// Those that have the best score, among which its mate may choose.
    pub most_ties: usize,
}

impl WantedPlaces {
    /// Whether one is, after so many others.
    pub fn keeps(self, earlier: usize, is_tie: bool) -> bool {
        earlier < self.most || (is_tie && earlier < self.most_ties)
    }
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
    /// Refuses what the design cannot take. It must pass before `run`.
    pub fn check(&self, notes: &mut Vec<String>) -> Result<()> {
        check_strands(self.options, &self.design.scoring)?;
        sizing::check_fit(self.design, [self.queries, self.targets], notes)?;
        self.threshold().map(drop)
    }

    /// Announces the work and opens the engine, so that nothing has been written if that fails.
    pub fn open(&self, engine: &mut Engine, task: Task) -> Result<()> {
        let (is_mapping, AlignOptions { score_only, top, .. }) = (task != Task::Search, self.options);
        let work = self.work(is_mapping, engine.devices())?;
        let traced_a_query = match top {
            _ if score_only || self.design.score_only => 0,
            _ if is_mapping || work.threshold.is_given() => 1,
            top => self.targets.count.min(top.unwrap_or(usize::MAX)),
        };
        let cycles = work.cycles(self.queries.count as f64 * traced_a_query as f64);
        self.observer.planned(self.design.core.as_core(), self.is_sized, cycles);
        if let (SwCore::Filter(design), false) = (&self.design.core, engine.is_model()) {
            if !is_mapping && work.threshold.least_scores()(self.queries.longest.length) <= 0 {
                self.observer.note(
                    "--core filter needs --max-evalue or a --min-score above 0; without, the host aligns every pair",
                );
            } else if self.queries.longest.length > design.pes as usize {
                self.observer
                    .note(&format!("the host aligns the queries that are longer than the chain of {} PEs", design.pes));
            }
        }
        engine.for_sw(self.design, 0, self.observer).map(drop)
    }

    /// Every query against every target, or where each read belongs. The sink is of the task's kind.
    pub fn run(&self, engine: &mut Engine, task: Task, sink: Sink) -> Result<Effort> {
        match (task, sink) {
            (Task::Map(wanted), Sink::Places(sink)) => {
                self.on(engine, true, |work, Aligners { marker, hardware, host }| {
                    let engine = if let Some(hardware) = hardware { &mut **hardware } else { host as _ };
                    Mapping { work, engine, wanted }.run(marker.as_deref_mut(), sink)
                })
            }
            (_, Sink::Alignments(sink)) => {
                self.on(engine, false, |work, aligners| Search { work, options: self.options }.run(aligners, sink))
            }
            (Task::Search, Sink::Places(_)) => bail!("a search gives no places"),
        }
    }

    pub(super) fn work(&self, is_mapping: bool, devices: usize) -> Result<Work<'_>> {
        let both_strands = self.options.both_strands || is_mapping && self.design.scoring.is_nucleotide();
        let threshold = self.threshold()?;
        Ok(Work::new(self.design, [self.queries, self.targets], both_strands, threshold, devices, self.observer))
    }

    fn threshold(&self) -> Result<Threshold> {
        Threshold::new(self.options, &self.design.scoring, self.design.mode, Some(self.targets))
    }

    fn on(
        &self,
        engine: &mut Engine,
        is_mapping: bool,
        run: impl FnOnce(&Work, &mut Aligners) -> Result<()>,
    ) -> Result<Effort> {
        let (work, is_model) = (self.work(is_mapping, engine.devices())?, engine.is_model());
        let mut aligners = engine.for_sw(self.design, self.traceback_mib.saturating_mul(1 << 20), self.observer)?;
        self.observer.expect(work.scan_cells());
        run(&work, &mut aligners)?;
        // Behind a filter, the only engine is the host.
        let host_pairs = aligners.hardware.map_or((!is_model).then(|| work.scanned_pairs()), |it| it.host_pairs());
        Ok(Effort { updates: work.updates(), host_pairs })
    }
}
