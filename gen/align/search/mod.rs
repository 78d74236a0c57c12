//! Every query against every target: scan in batches, filter, then trace back what is left.

mod selection;
mod tracing;
mod waiting;

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use self::selection::Candidate;
pub use self::selection::{AlignOptions, KeptHits, Ranked};
use self::waiting::Waiting;
use super::alignment::Alignment;
use super::formats::AlignmentSink;
use super::passes::{Hits, Pass};
use super::sequence::Sequence;
use super::work::{Query, Work};
use crate::engines::sw::grouping::BatchSize;
use crate::engines::sw::marks::Marker;
use crate::engines::sw::{Aligners, SwEngine};
use crate::kernels::sw::golden::Hit;
use crate::support::overlap::{Hand, overlap};

/// A query, and some of its targets with their alignments.
type Aligned = (Sequence, Vec<(Sequence, Alignment)>);
/// A query, and some of its hits with their targets.
type Untraced<'a> = (&'a Query, Vec<(Candidate, Sequence)>);
/// A group that has met every target.
type Finished = (Arc<Pass<()>>, Waiting);

pub struct Search<'a> {
    pub work: &'a Work<'a>,
    pub options: AlignOptions,
}

/// What each query keeps in memory through its pass. Without `--top`, its hits may wait in a file.
pub fn hits_a_query(options: AlignOptions, targets: usize) -> usize {
    options.top.map_or(0, |top| top.saturating_mul(2).min(targets))
}

/// Each target that has a hit, with its better strand and that one's hit. The forward strand wins a tie.
pub fn better_strands(strands: &[Hits]) -> impl Iterator<Item = (usize, usize, Hit)> + use<> {
    let each = strands
        .iter()
        .enumerate()
        .flat_map(|(strand, hits)| hits.iter().map(move |&(target, hit)| (target, strand, hit)));
    let mut all: Vec<_> = each.collect();
    all.sort_by_key(|&(target, _, hit)| (target, std::cmp::Reverse(hit.score)));
    all.dedup_by_key(|(target, ..)| *target);
    all.into_iter()
}

impl Search<'_> {
    /// Gives the sink every kept hit in input order, while the engine goes on.
    pub fn run(&self, aligners: &mut Aligners, sink: &mut dyn AlignmentSink) -> Result<()> {
        let mut write = |(query, found): Aligned| {
            found.into_iter().try_for_each(|(target, it)| sink.alignment(&query, &target, it))
        };
        let (marker, host) = (aligners.marker.as_deref_mut(), aligners.host);
        if let Some(engine) = aligners.hardware.as_deref_mut() {
            let trace_there = |hand: Hand<Aligned>| {
                self.scan(marker, engine, |engine, finished| {
                    self.each_lot(finished, |lot| lot.into_iter().try_for_each(|it| hand(self.align(engine, it)?)))
                })
            };
            return overlap(trace_there, write);
        }
        // The host traces a group back while the next is scanned.
        let trace = |lot: Vec<Untraced>| {
            lot.into_par_iter().map(|it| self.align(&mut { host }, it)).collect::<Result<Vec<_>>>()
        };
        overlap(
            |hand| self.scan(marker, &mut { host }, |_, finished| hand(finished)),
            |finished| self.each_lot(finished, |lot| trace(lot)?.into_iter().try_for_each(&mut write)),
        )
    }

    /// A pass over the targets for each group of queries.
    fn scan(
        &self,
        marker: Option<&mut (dyn Marker + '_)>,
        engine: &mut dyn SwEngine,
        mut finish: impl FnMut(&mut dyn SwEngine, Finished) -> Result<()>,
    ) -> Result<()> {
        let (work, mut waiting) = (self.work, None);
        let groups = work.groups(hits_a_query(self.options, work.targets.count), work.threshold.least_scores());
        let passes = groups.map(|queries| Ok(Pass { queries: queries?, overlap: None, extra: () }));
        work.each_batch(passes, marker, |batch| {
            let (pass, ends_pass) = (batch.pass.clone(), batch.ends_pass);
            let kept = waiting.get_or_insert_with(|| Waiting::new(pass.queries.len(), self.options));
            work.score(&batch, engine, |query, strands| {
                for (tile, strand, hit) in better_strands(strands).map(|(tile, it, hit)| (&batch.tiles[tile], it, hit))
                {
                    if work.threshold.accepts(hit.score, pass.queries[query].sequence.length, tile.letters.len()) {
                        kept.offer(query, Candidate { target: tile.target, strand: work.strands[strand], hit })?;
                    }
                }
                Ok(())
            })?;
            drop(batch);
            waiting.take_if(|_| ends_pass).map_or(Ok(()), |waiting| finish(engine, (pass, waiting)))
        })
    }

    /// Gives `take` a group's hits in order, with about a batch of targets at a time.
    fn each_lot(&self, (pass, mut waiting): Finished, mut take: impl FnMut(Vec<Untraced>) -> Result<()>) -> Result<()> {
        let (mut lot, mut letters, mut count) = (Vec::new(), 0, 0);
        for (index, query) in pass.queries.iter().enumerate() {
            let kept = waiting.take(index).map(|it| it.and_then(|it| Ok((it, self.work.targets.at(it.target)?))));
            for hits in BatchSize::USUAL.batches(kept, |(_, target)| target.length) {
                let hits = hits?;
                letters += hits.iter().map(|(_, target)| target.length).sum::<usize>();
                count += hits.len();
                lot.push((query, hits));
                if 2 * letters >= BatchSize::USUAL.letters || count >= BatchSize::USUAL.count {
                    (letters, count) = (0, 0);
                    take(std::mem::take(&mut lot))?;
                }
            }
        }
        take(lot)
    }

    fn align(&self, engine: &mut dyn SwEngine, (query, hits): Untraced) -> Result<Aligned> {
        let design = self.work.design;
        let alignments = match self.options.score_only || design.score_only {
            true => hits
                .iter()
                .map(|(it, _)| Alignment::scanned(design.mode, it.hit, it.strand, query.sequence.length))
                .collect(),
            false => self.work.alignments(engine, query, &hits)?,
        };
        let covered = |((_, target), it): ((_, Sequence), Alignment)| {
            (Sequence { letters: target.letters[it.traced_target()].to_vec(), qualities: Vec::new(), ..target }, it)
        };
        Ok((query.sequence.clone(), hits.into_iter().zip(alignments).map(covered).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::store::Sequences;
    use crate::align::threshold::Threshold;
    use crate::contract::job::BufferKey;
    use crate::engines::sw::cpu::AlignCpu;
    use crate::engines::sw::design::SwDesign;
    use crate::kernels::sw::scan::ScanDesign;
    use crate::kernels::sw::traceback::Step;
    use crate::support::errors::HardwareFault;

    /// The model, with every hit spoilt.
    struct Faulty<'a>(AlignCpu<'a>, fn(&mut Hit));

    impl SwEngine for Faulty<'_> {
        fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Vec<Vec<Hit>>> {
            let mut hits = self.0.scan(queries, targets, key)?;
            hits.iter_mut().flatten().for_each(self.1);
            Ok(hits)
        }

        fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
            self.0.trace(query, targets, query_ends)
        }
    }

    #[test]
    fn a_wrong_hit_is_a_hardware_fault() {
        let design = &SwDesign::scan(ScanDesign::new(&Default::default()).unwrap());
        let (scoring, mode) = (&design.scoring, design.mode);
        let reads = Sequences::read("examples/reads.fastq").unwrap();
        let faults: [fn(&mut Hit); 4] =
            [|hit| hit.score -= 1, |hit| hit.score = i32::MAX, |hit| hit.query_end = 0, |hit| hit.target_end = 61];
        for fault in faults {
            let (host, options) =
                (AlignCpu { scoring, mode, traceback_bytes: 1 << 20, observer: &() }, AlignOptions::default());
            let aligners = &mut Aligners { marker: None, hardware: Some(Box::new(Faulty(host, fault))), host };
            let work = &Work::new(
                design,
                [&reads, &reads],
                false,
                Threshold::new(options, scoring, mode, Some(&reads)).unwrap(),
                1,
                &(),
            );
            let result =
                Search { work, options }.run(aligners, &mut Vec::<crate::align::formats::AlignmentRecord>::new());
            assert!(result.unwrap_err().is::<HardwareFault>());
        }
    }
}
