//! Every query against every target: scan in batches, filter, then trace back what is left.

mod selection;
mod tracing;

use anyhow::Result;

pub use self::selection::Filter;
use self::selection::{Candidate, Selection};
use super::alignment::Alignment;
use super::engine::Engine;
use super::formats::Report;
use super::work::{self, Query, Work};

pub struct Search<'a> {
    pub work: &'a Work<'a>,
    pub engine: &'a mut dyn Engine,
    pub report: &'a mut dyn Report,
    pub score_only: bool,
    pub filter: Filter,
}

impl Search<'_> {
    /// Reports every kept hit in input order.
    pub fn run(mut self) -> Result<()> {
        let waiting = self.work.targets.count.min(self.filter.top.unwrap_or(usize::MAX));
        self.work.groups(waiting).try_for_each(|group| self.pass(&group?))
    }

    /// One pass over the targets for a group of queries.
    fn pass(&mut self, group: &[Query]) -> Result<()> {
        let work = self.work;
        let queries: Vec<&[u8]> = group.iter().flat_map(|query| &query.strands).map(|it| &it.codes[..]).collect();
        let mut selections: Vec<_> = group.iter().map(|_| Selection::new(self.filter)).collect();
        for batch in work.target_batches() {
            let (places, codes): (Vec<_>, Vec<_>) = batch?.into_iter().unzip();
            let hits = work.scan(self.engine, &queries, &codes.iter().map(Vec::as_slice).collect::<Vec<_>>())?;
            drop(codes);
            for (selection, hits) in selections.iter_mut().zip(hits.chunks(work.strands.len())) {
                for (index, &target) in places.iter().enumerate() {
                    let best =
                        usize::from(hits.get(1).is_some_and(|reverse| reverse[index].score > hits[0][index].score));
                    selection.offer(Candidate { target, strand: work.strands[best], hit: hits[best][index] });
                }
            }
            // Nothing comes before the first query's hits, so they need not wait.
            if self.filter.top.is_none() {
                self.report_kept(&group[0], &mut selections[0])?;
            }
        }
        group.iter().zip(&mut selections).try_for_each(|(query, selection)| self.report_kept(query, selection))
    }

    fn report_kept(&mut self, query: &Query, selection: &mut Selection) -> Result<()> {
        let Work { design, targets, .. } = self.work;
        let kept = selection.take().into_iter().map(|it| Ok((it, targets.at(it.target)?)));
        for batch in work::batches(kept, |(_, target)| target.letters.len()) {
            let (batch, length) = (batch?, query.sequence.letters.len());
            let alignments = match self.score_only {
                true => {
                    batch.iter().map(|(it, _)| Alignment::scanned(design.mode, it.hit, it.strand, length)).collect()
                }
                false => self.trace(query, &batch)?,
            };
            for ((_, target), alignment) in batch.iter().zip(alignments) {
                self.report.alignment(&query.sequence, target, alignment)?;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::align::formats::Tsv;
    use crate::align::model::Model;
    use crate::align::store::Store;
    use crate::align::traceback::Step;
    use crate::device::HardwareFault;
    use crate::kernels::sw::Design;
    use crate::kernels::sw::golden::Hit;

    /// The model, with every hit spoilt.
    struct Faulty<'a>(Model<'a>, fn(&mut Hit));

    impl Engine for Faulty<'_> {
        fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]]) -> Result<Vec<Vec<Hit>>> {
            let mut hits = self.0.scan(queries, targets)?;
            hits.iter_mut().flatten().for_each(self.1);
            Ok(hits)
        }

        fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
            self.0.trace(query, targets, query_ends)
        }
    }

    #[test]
    fn a_wrong_hit_is_a_hardware_fault() {
        let design = &Design::new(&Default::default()).unwrap();
        let (scoring, mode) = (&design.scoring, design.mode);
        let reads = Store::load(Path::new("examples/reads.fastq"), || ()).unwrap();
        let faults: [fn(&mut Hit); 4] =
            [|hit| hit.score -= 1, |hit| hit.score = i32::MAX, |hit| hit.query_end = 0, |hit| hit.target_end = 61];
        for fault in faults {
            let filter = Filter { min_score: None, top: None };
            let engine = &mut Faulty(Model { scoring, mode, traceback_bytes: 1 << 20, progress: &|_| () }, fault);
            let (work, mut table) = (&Work::new(design, [&reads, &reads], false), Vec::new());
            let report = &mut Tsv::new(&mut table).unwrap();
            let result = Search { work, engine, report, score_only: false, filter }.run();
            assert!(result.unwrap_err().is::<HardwareFault>());
        }
    }
}
