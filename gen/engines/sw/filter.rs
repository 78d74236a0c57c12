//! The filter core as a marker, in the simulator or on a card.

use std::ops::Range;

use anyhow::Result;

use super::marks::{Marker, Marks, Wanted};
use crate::contract::job::BufferKey;
use crate::engines::Observer;
use crate::kernels::sw::filter::chain::{self, segments_for};
use crate::kernels::sw::filter::cost::work::launch;
use crate::kernels::sw::filter::{Batch, FilterDesign, TARGETS, TargetLoad};
use crate::kernels::sw::scoring::Scoring;
use crate::runtime::Device;

pub struct FilterEngine<'a> {
    pub design: &'a FilterDesign,
    pub scoring: &'a Scoring,
    pub device: &'a mut Device,
    pub observer: &'a dyn Observer,
}

/// Chains of queries on their way over the targets, and their marks so far.
struct Pass<'a> {
    wanted: &'a [Wanted<'a>],
    chains: &'a [Vec<usize>],
    targets: &'a [&'a [u8]],
    marks: &'a mut Marks,
}

impl Marker for FilterEngine<'_> {
    fn mark(&mut self, wanted: &[Wanted], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Marks> {
        let chains = &chain::pack(self.design, wanted.iter().map(|it| (it.codes.len(), it.least)));
        let mut marks = vec![None; wanted.len()];
        self.run(&mut Pass { wanted, chains, targets, marks: &mut marks }, 0..targets.len(), key).map(|()| marks)
    }
}

impl FilterEngine<'_> {
    /// Halves the targets until they fit the memory. One that does not by itself is marked, and so left to the host.
    fn run(&mut self, pass: &mut Pass, part: Range<usize>, key: Option<BufferKey>) -> Result<()> {
        let (design, &mut Pass { wanted, chains, targets, .. }) = (self.design, &mut *pass);
        let load = TargetLoad::of(targets[part.clone()].iter().map(|target| target.len()));
        if launch(design, load).channel_bytes > self.device.memory_bytes() {
            if part.len() > 1 {
                let middle = part.start.midpoint(part.end);
                return [part.start..middle, middle..part.end]
                    .into_iter()
                    .try_for_each(|half| self.run(pass, half, None));
            }
            for &query in chains.iter().flatten() {
                pass.marks[query].get_or_insert_default().extend(part.clone().map(|target| target as u32));
            }
            return Ok(());
        }
        // Targets without a key stay only through these chains.
        let (own_key, narrow) =
            (BufferKey { whole: BufferKey::new_whole(), part: [0; 2] }, design.narrow(self.scoring));
        let job = |queries: &Vec<usize>| {
            let queries = || queries.iter().map(|&query| wanted[query]);
            let chain = &Vec::from_iter(queries().flat_map(|it| narrow.segments(it.codes, it.least)));
            let query_letters = queries().map(|it| it.codes.len() as u64).sum();
            let mut job = Batch { chain, targets: &targets[part.clone()], query_letters }.job(design);
            job.lasting.push((TARGETS.to_owned(), key.unwrap_or(own_key)));
            job
        };
        let jobs = chains.iter().map(|queries| Ok((queries, job(queries))));
        self.device.run_all(jobs, &|cells| self.observer.advance(cells), |queries, outcome| {
            let mut segments = 0;
            for &query in queries {
                segments += segments_for(wanted[query].codes.len());
                let marked = design.marked(&outcome, segments - 1)?.map(|target| (part.start + target) as u32);
                pass.marks[query].get_or_insert_default().extend(marked);
            }
            Ok(())
        })?;
        self.device.forget(own_key);
        Ok(())
    }
}
