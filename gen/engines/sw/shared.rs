//! Several devices as one engine: they share out the queries, or the targets where queries are few.

use std::ops::Range;

use anyhow::Result;

use super::marks::{Marker, Marks, Wanted};
use super::{SwEngine, letters};
use crate::contract::job::BufferKey;
use crate::engines::Observer;
use crate::kernels::sw::filter::FilterDesign;
use crate::kernels::sw::filter::chain::pack;
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::traceback::Step;
use crate::runtime::pool::{Pool, Row};

/// With so many rounds of queries for each device, all end at about the same time.
const ROUNDS_PER_DEVICE: usize = 8;

pub struct SharedScan<'a> {
    pub pool: Pool<'a, Box<dyn SwEngine + 'a>>,
    /// The queries that a device scans at a time.
    pub round: usize,
    pub observer: &'a dyn Observer,
}

/// Sharing out the queries lets every device keep the same targets, so that is preferred.
pub fn shares_queries(rounds: usize, targets: usize, devices: usize) -> bool {
    rounds >= targets.min(ROUNDS_PER_DEVICE * devices)
}

/// What the devices make of ranges of things with these costs, in their order.
fn share<Member: Send, Made: Send>(
    pool: &mut Pool<Member>,
    observer: &dyn Observer,
    costs: impl Iterator<Item = u64>,
    perform: impl Fn(&mut Member, Range<usize>) -> Result<Made> + Sync,
) -> Result<Vec<(Range<usize>, Made)>> {
    let (row, mut all) = (Row::new(costs), Vec::new());
    pool.run(
        &row,
        vec![row.whole()],
        &|text| observer.note(text),
        |member, range| perform(member, range.clone()),
        |range, made| all.push((range.clone(), made)),
    )?;
    all.sort_by_key(|(range, _)| range.start);
    Ok(all)
}

impl<'a> SharedScan<'a> {
    fn share<Made: Send>(
        &mut self,
        costs: impl Iterator<Item = u64>,
        perform: impl Fn(&mut Box<dyn SwEngine + 'a>, Range<usize>) -> Result<Made> + Sync,
    ) -> Result<impl Iterator<Item = Made>> {
        Ok(share(&mut self.pool, self.observer, costs, perform)?.into_iter().map(|(_, made)| made))
    }
}

impl SwEngine for SharedScan<'_> {
    fn scan(&mut self, queries: &[&[u8]], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Vec<Vec<Hit>>> {
        let (round, rounds) = (self.round, queries.chunks(self.round));
        if shares_queries(rounds.len(), targets.len(), self.pool.0.len()) {
            let rows = letters(targets) as u64;
            let parts = self.share(rounds.map(|round| letters(round) as u64 * rows), |engine, Range { start, end }| {
                engine.scan(&queries[start * round..queries.len().min(end * round)], targets, key)
            });
            return Ok(parts?.flatten().collect());
        }
        let (columns, mut hits) = (letters(queries) as u64, vec![Vec::new(); queries.len()]);
        let parts = self.share(targets.iter().map(|target| target.len() as u64 * columns), |engine, range| {
            // The next scan may cut the targets elsewhere, so the key is of no use.
            engine.scan(queries, &targets[range], None)
        });
        parts?.for_each(|part| hits.iter_mut().zip(part).for_each(|(hits, part)| hits.extend(part)));
        Ok(hits)
    }

    fn trace(&mut self, query: &[u8], targets: &[&[u8]], query_ends: &[usize]) -> Result<Vec<Vec<Step>>> {
        let costs = targets.iter().map(|target| target.len() as u64 * query.len() as u64);
        let parts = self.share(costs, |engine, range| engine.trace(query, &targets[range.clone()], &query_ends[range]));
        Ok(parts?.flatten().collect())
    }

    fn host_pairs(&self) -> Option<u64> {
        self.pool.0.iter().map(|(engine, _)| engine.host_pairs()).sum()
    }
}

pub struct SharedFilter<'a> {
    pub pool: Pool<'a, Box<dyn Marker + 'a>>,
    pub design: &'a FilterDesign,
    pub observer: &'a dyn Observer,
}

impl Marker for SharedFilter<'_> {
    fn mark(&mut self, wanted: &[Wanted], targets: &[&[u8]], key: Option<BufferKey>) -> Result<Marks> {
        let chains = pack(self.design, wanted.iter().map(|it| (it.codes.len(), it.least)));
        let mut marks = vec![None; wanted.len()];
        if chains.len() >= self.pool.0.len() {
            let members = |range: Range<usize>| chains[range].iter().flatten().copied();
            let costs = chains.iter().map(|_| (letters(targets) + targets.len()) as u64);
            let parts = share(&mut self.pool, self.observer, costs, |marker, range| {
                marker.mark(&members(range).map(|query| wanted[query]).collect::<Vec<_>>(), targets, key)
            })?;
            for (query, found) in parts.into_iter().flat_map(|(range, part)| members(range).zip(part)) {
                marks[query] = found;
            }
            return Ok(marks);
        }
        let costs = targets.iter().map(|target| target.len() as u64 + 1);
        let parts =
            share(&mut self.pool, self.observer, costs, |marker, range| marker.mark(wanted, &targets[range], None))?;
        for (range, part) in parts {
            for (marks, found) in marks.iter_mut().zip(part).filter_map(|(marks, found)| Some((marks, found?))) {
                marks.get_or_insert_default().extend(found.into_iter().map(|target| target + range.start as u32));
            }
        }
        Ok(marks)
    }
}
