//! How a search is cut: the queries into groups that share a pass over the targets, and those into batches.

use std::iter::{Peekable, repeat_n};

use anyhow::Result;

use super::design::SwCore;
use crate::contract::cost::largest;
use crate::kernels::sw::filter::chain::{pack, pes_for};

/// A batch stays within both of these, unless it is one long sequence.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BatchSize {
    pub letters: usize,
    pub count: usize,
}

impl BatchSize {
    pub const USUAL: Self = Self { letters: 1 << 21, count: 1 << 12 };
    /// A long chain takes tens of thousands of cycles to load and drain, and its results are small.
    pub const OF_FILTER: Self = Self { letters: 1 << 23, count: 1 << 15 };

    /// Sequences of these lengths, in batches.
    pub fn batches<T>(
        self,
        items: impl Iterator<Item = Result<T>>,
        length: impl Fn(&T) -> usize,
    ) -> impl Iterator<Item = Result<Vec<T>>> {
        let mut items = items.peekable();
        std::iter::from_fn(move || items.peek().is_some().then(|| self.next_batch(&mut items, &length)))
    }

    fn next_batch<T>(
        self,
        items: &mut Peekable<impl Iterator<Item = Result<T>>>,
        length: impl Fn(&T) -> usize,
    ) -> Result<Vec<T>> {
        let (mut batch, mut letters) = (Vec::new(), 0);
        // A batch that is full does not look at the next sequence, which may be long.
        while letters < self.letters
            && let Some(item) = items.next_if(|item| {
                letters += item.as_ref().map_or(0, &length);
                batch.is_empty() || (letters <= self.letters && batch.len() < self.count)
            })
        {
            batch.push(item?);
        }
        Ok(batch)
    }
}

/// A group has at most so many hits in memory at a time, unless it is one round of the arrays or one chain.
pub const MOST_HITS: usize = 1 << 21;
/// A group that is sorted into so many rounds has nearly equal lengths in each.
const ROUNDS: usize = 64;
/// With fewer queries than these, reading the targets again would hold the model up.
const ENOUGH_QUERIES: usize = 256;
/// Chains of so many PEs together pack well. The last group's tracebacks overlap nothing, so more would not be better.
const CHAINED_PES: usize = 1 << 15;

#[derive(Clone, Copy)]
pub struct Grouping<'a> {
    pub core: &'a SwCore,
    pub strands: usize,
    pub devices: usize,
    /// What each query keeps in memory through its pass.
    pub hits_a_query: usize,
    pub targets: usize,
}

impl Grouping<'_> {
    pub fn batch_size(&self) -> BatchSize {
        if matches!(self.core, SwCore::Filter(_)) { BatchSize::OF_FILTER } else { BatchSize::USUAL }
    }

    /// The queries in groups, in their order. `describe` gives one's length and least score.
    pub fn groups<T>(
        self,
        queries: impl Iterator<Item = Result<T>>,
        describe: impl Fn(&T) -> (usize, i32),
    ) -> impl Iterator<Item = Result<Vec<T>>> {
        let (mut queries, mut ahead) = (queries.peekable(), Vec::new());
        let mut next = move || {
            let mut described: Vec<_> = ahead.iter().map(&describe).collect();
            let mut letters: usize = described.iter().map(|&(length, _)| self.room_for(length)).sum();
            while !self.is_enough(ahead.len(), letters)
                && let Some(query) = queries.next().transpose()?
            {
                described.push(describe(&query));
                letters += self.room_for(described[ahead.len()].0);
                ahead.push(query);
            }
            let count = if queries.peek().is_some() { self.whole_passes(&described) } else { ahead.len() };
            Ok(Some(ahead.drain(..count).collect::<Vec<_>>()).filter(|group| !group.is_empty()))
        };
        std::iter::from_fn(move || next().transpose())
    }

    /// What a query adds to its group: its letters, or for the filter the PEs of all its strands.
    fn room_for(&self, length: usize) -> usize {
        if matches!(self.core, SwCore::Filter(_)) {
            pes_for(length.max(1) as u64) as usize * self.strands
        } else {
            length
        }
    }

    fn is_enough(&self, queries: usize, letters: usize) -> bool {
        match self.core {
            SwCore::Scan(design) => {
                let (arrays, hits) =
                    (design.arrays as usize, self.hits_a_query.max(self.targets.min(self.batch_size().count)));
                let is_many = queries >= ENOUGH_QUERIES.max(ROUNDS * arrays) || letters >= BatchSize::USUAL.letters;
                queries > 0
                    && queries.is_multiple_of(arrays)
                    && (is_many || (queries + arrays).saturating_mul(hits) > MOST_HITS)
            }
            SwCore::Filter(design) => {
                let pes = design.pes as usize;
                letters > self.most_chains(pes) * pes
                    || (letters > pes && queries.saturating_mul(self.hits_a_query) > MOST_HITS)
            }
        }
    }

    fn most_chains(&self, pes: usize) -> usize {
        CHAINED_PES.div_ceil(pes) * self.devices
    }

    /// How many of these queries leave no chain nearly empty.
    fn whole_passes(&self, queries: &[(usize, i32)]) -> usize {
        let SwCore::Filter(design) = self.core else { return queries.len() };
        let needed = |count: u32| {
            pack(design, queries[..count as usize].iter().flat_map(|&query| repeat_n(query, self.strands))).len()
        };
        let held = queries.iter().filter(|&&(length, least)| design.takes(length, least));
        let full = held.map(|&(length, _)| self.room_for(length)).sum::<usize>() / design.pes as usize;
        largest(1..=queries.len() as u32, |count| needed(count) <= full.max(1)).unwrap_or(1) as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::sw::{filter, scan};

    fn sizes(core: SwCore, lengths: impl Iterator<Item = usize>) -> Vec<usize> {
        let grouping = Grouping { core: &core, strands: 1, devices: 1, hits_a_query: 0, targets: 1 << 20 };
        grouping.groups(lengths.map(Ok), |&length| (length, 50)).map(|group| group.unwrap().len()).collect()
    }

    #[test]
    fn a_group_is_whole_rounds_of_the_arrays_however_many_targets_there_are() {
        let options = scan::ScanOptions { arrays: Some(50), score_only: true, ..Default::default() };
        let core = SwCore::Scan(scan::ScanDesign::new(&options).unwrap());
        assert_eq!(sizes(core, repeat_n(100, 1234)), [500, 500, 234]);
    }

    #[test]
    fn a_group_is_whole_chains() {
        let options = filter::FilterOptions { pes: Some(4096), ..Default::default() };
        // Each of 8 chains holds 5 of these.
        assert_eq!(
            sizes(SwCore::Filter(filter::FilterDesign::new(&options).unwrap()), repeat_n(700, 100)),
            [40, 40, 20]
        );
    }
}
