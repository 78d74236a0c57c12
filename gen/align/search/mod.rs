//! Every query against every target: scan in batches, filter, then trace back what is left.

mod selection;
mod tracing;

use anyhow::Result;

use self::selection::Candidate;
pub use self::selection::{AlignOptions, KeptHits, Ranked};
use super::alignment::Alignment;
use super::formats::AlignmentSink;
use super::sequence::Sequence;
use super::work::{self, Query, Work};
use crate::engines::sw::SwEngine;
use crate::support::overlap::{Hand, overlap};

/// A query, and some of its targets with their alignments.
type Aligned = (Sequence, Vec<(Sequence, Alignment)>);

pub struct Search<'a> {
    pub work: &'a Work<'a>,
    pub engine: &'a mut dyn SwEngine,
    pub options: AlignOptions,
}

impl Search<'_> {
    /// Gives the sink every kept hit in input order, while the engine goes on.
    pub fn run(mut self, sink: &mut dyn AlignmentSink) -> Result<()> {
        let (work, top) = (self.work, self.options.top.unwrap_or(usize::MAX));
        overlap(
            |hand| work.groups(work.targets.count.min(top)).try_for_each(|group| self.pass(&group?, hand)),
            |(query, found): Aligned| {
                found.into_iter().try_for_each(|(target, it)| {
                    let target = Sequence { letters: target.letters[it.traced_target()].to_vec(), ..target };
                    sink.alignment(&query, &target, it)
                })
            },
        )
    }

    /// One pass over the targets for a group of queries.
    fn pass(&mut self, group: &[Query], hand: Hand<Aligned>) -> Result<()> {
        let work = self.work;
        let queries: Vec<&[u8]> = group.iter().flat_map(|query| &query.strands).map(|it| &it.codes[..]).collect();
        let mut selections: Vec<_> = group.iter().map(|_| KeptHits::new(self.options)).collect();
        work.each_batch(0, |batch, key| {
            let (places, codes): (Vec<_>, Vec<_>) = batch.into_iter().unzip();
            let hits =
                work.scan(self.engine, &queries, &codes.iter().map(Vec::as_slice).collect::<Vec<_>>(), Some(key))?;
            drop(codes);
            for (selection, hits) in selections.iter_mut().zip(hits.chunks(work.strands.len())) {
                for (index, &target) in places.iter().enumerate() {
                    let best =
                        usize::from(hits.get(1).is_some_and(|reverse| reverse[index].score > hits[0][index].score));
                    selection.offer(Candidate { target, strand: work.strands[best], hit: hits[best][index] });
                }
            }
            // Nothing comes before the first query's hits, so they need not wait.
            if self.options.top.is_none() { self.hand_on(&group[0], &mut selections[0], hand) } else { Ok(()) }
        })?;
        group.iter().zip(&mut selections).try_for_each(|(query, selection)| self.hand_on(query, selection, hand))
    }

    fn hand_on(&mut self, query: &Query, selection: &mut KeptHits<Candidate>, hand: Hand<Aligned>) -> Result<()> {
        let Work { design, targets, .. } = self.work;
        let kept = selection.take().into_iter().map(|it| Ok((it, targets.at(it.target)?)));
        for batch in work::batches(kept, |(_, target)| target.letters.len()) {
            let (batch, length) = (batch?, query.sequence.letters.len());
            let alignments = match self.options.score_only || design.score_only {
                true => {
                    batch.iter().map(|(it, _)| Alignment::scanned(design.mode, it.hit, it.strand, length)).collect()
                }
                false => self.trace(query, &batch)?,
            };
            hand((query.sequence.clone(), batch.into_iter().map(|(_, target)| target).zip(alignments).collect()))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::align::formats::Tsv;
    use crate::align::store::Sequences;
    use crate::contract::job::BufferKey;
    use crate::engines::sw::cpu::AlignCpu;
    use crate::kernels::sw::golden::Hit;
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
        let design = &ScanDesign::new(&Default::default()).unwrap();
        let (scoring, mode) = (&design.scoring, design.mode);
        let reads = Sequences::read("examples/reads.fastq").unwrap();
        let faults: [fn(&mut Hit); 4] =
            [|hit| hit.score -= 1, |hit| hit.score = i32::MAX, |hit| hit.query_end = 0, |hit| hit.target_end = 61];
        for fault in faults {
            let engine = &mut Faulty(AlignCpu { scoring, mode, traceback_bytes: 1 << 20, observer: &() }, fault);
            let (work, mut table) = (&Work::new(design, [&reads, &reads], false, &()), Vec::new());
            let report = &mut Tsv::new(&mut table).unwrap();
            let result = Search { work, engine, options: AlignOptions::default() }.run(report);
            assert!(result.unwrap_err().is::<HardwareFault>());
        }
    }
}
