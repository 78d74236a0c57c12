//! Two files of sequences and a design, on an engine.

use anyhow::{Result, ensure};

use super::formats::{AlignmentSink, Sam};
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

    /// Every query against every target.
    pub fn search(&self, engine: &mut Engine, sink: &mut dyn AlignmentSink) -> Result<Effort> {
        let options @ AlignOptions { both_strands, score_only, min_score, top } = self.options;
        let traced = match min_score {
            _ if score_only || self.design.score_only => 0,
            Some(_) => 1,
            None => self.targets.count.min(top.unwrap_or(usize::MAX)),
        };
        self.on(engine, both_strands, traced, |work, engine| Search { work, engine, options }.run(sink))
    }

    /// Where each read belongs, with up to `most_places` for each.
    pub fn map(&self, engine: &mut Engine, most_places: usize, sam: &mut Sam) -> Result<Effort> {
        let min_score = self.options.min_score;
        self.on(engine, self.design.scoring.is_nucleotide(), 1, |work, engine| {
            Mapping { work, engine, most_places, min_score }.run(|read, places| sam.read(read, places))
        })
    }

    /// `traced` is about how many hits of each query will be traced back.
    fn on(
        &self,
        engine: &mut Engine,
        both_strands: bool,
        traced: usize,
        run: impl FnOnce(&Work, &mut dyn SwEngine) -> Result<()>,
    ) -> Result<Effort> {
        let Self { design, queries, targets, observer, .. } = *self;
        let work = Work::new(design, [queries, targets], both_strands, observer);
        observer.planned(design, self.is_sized, work.cycles(queries.count as f64 * traced as f64));
        let mut engine = engine.for_sw(design, self.traceback_mib.saturating_mul(1 << 20), observer)?;
        observer.expect(work.scan_cells());
        run(&work, &mut *engine)?;
        Ok(Effort { updates: work.updates(), host_pairs: engine.host_pairs() })
    }
}
