//! Every query against every target: scan in batches, filter, then trace back what is left.

mod selection;
mod tracing;

use std::iter::Peekable;

use anyhow::Result;

pub use self::selection::Filter;
use self::selection::{Candidate, Selection};
use super::alignment::Alignment;
use super::engine::Engine;
use super::formats::Report;
use super::sequence::{Alphabet, Sequence, Strand};
use super::store::Store;
use super::window::Ceiling;
use crate::device::HardwareFault;
use crate::kernels::sw::Design;
use crate::kernels::sw::golden::{self, Hit};
use crate::kernels::sw::scoring::Mode;

/// A batch of targets stays within both of these, unless it is one long target.
const BATCH_LETTERS: usize = 1 << 21;
const BATCH_TARGETS: usize = 1 << 12;
/// Queries share a pass over the targets, as many as keep the hits that wait their turn under this count.
const WAITING_HITS: usize = 1 << 18;
const MOST_ROUNDS_A_PASS: usize = 32;

pub struct Options<'a> {
    /// The model works to the same design, so that both engines refuse the same input.
    pub design: &'a Design,
    pub both_strands: bool,
    pub score_only: bool,
    pub filter: Filter,
    /// The most that one window's directions may take.
    pub max_traceback_mib: u64,
}

pub struct Search<'a> {
    options: Options<'a>,
    queries: &'a Store,
    targets: &'a Store,
    alphabet: Alphabet,
}

/// What a search works with while it runs.
struct Run<'a> {
    search: &'a Search<'a>,
    engine: &'a mut dyn Engine,
    report: &'a mut dyn Report,
    more_cells: &'a dyn Fn(u64),
    updates: u64,
}

struct Query {
    sequence: Sequence,
    /// The forward strand, then the reverse if it is searched.
    strands: Vec<Oriented>,
    selection: Selection,
}

struct Oriented {
    strand: Strand,
    letters: Vec<u8>,
    codes: Vec<u8>,
    ceiling: Ceiling,
}

impl<'a> Search<'a> {
    /// Refuses what is sure to fail, before any work is done.
    pub fn new(options: Options<'a>, queries: &'a Store, targets: &'a Store) -> Result<Self> {
        let Options { design, filter, score_only, .. } = options;
        if design.mode == Mode::Global && !score_only && filter.min_score.is_none() && filter.top.is_none() {
            let (query, target) = (&queries.longest, &targets.longest);
            options.check_memory(&query.name, &target.name, query.length, target.length)?;
        }
        Ok(Self { options, queries, targets, alphabet: Alphabet::new(&design.scoring) })
    }

    fn strands(&self) -> &'static [Strand] {
        if self.options.both_strands { &[Strand::Forward, Strand::Reverse] } else { &[Strand::Forward] }
    }

    pub fn scan_cells(&self) -> u64 {
        (self.queries.letters * self.strands().len() as u64).saturating_mul(self.targets.letters)
    }

    /// Reports every kept hit in input order, and gives the number of cells computed.
    /// `more_cells` hears of the work beyond the scan as it becomes known.
    pub fn run(&self, engine: &mut dyn Engine, report: &mut dyn Report, more_cells: &dyn Fn(u64)) -> Result<u64> {
        let (arrays, filter) = (self.options.design.arrays as usize, self.options.filter);
        let waiting = self.targets.count.min(filter.top.unwrap_or(usize::MAX)).saturating_mul(arrays);
        let rounds = (WAITING_HITS / waiting).min(BATCH_LETTERS / (self.queries.longest.length * arrays).max(1));
        let group_size = arrays * rounds.clamp(1, MOST_ROUNDS_A_PASS);
        let mut run = Run { search: self, engine, report, more_cells, updates: self.scan_cells() };
        let mut queries = self.queries.sequences().map(|found| Ok(self.prepare(found?.1))).peekable();
        while queries.peek().is_some() {
            run.pass(&mut queries.by_ref().take(group_size).collect::<Result<Vec<_>>>()?)?;
        }
        Ok(run.updates)
    }

    fn prepare(&self, sequence: Sequence) -> Query {
        let orient = |&strand| {
            let letters = sequence.on(strand);
            let codes = self.alphabet.encode(&letters);
            Oriented { strand, ceiling: Ceiling::new(&self.options.design.scoring, &codes), letters, codes }
        };
        let strands = self.strands().iter().map(orient).collect();
        Query { sequence, strands, selection: Selection::new(self.options.filter) }
    }
}

impl Run<'_> {
    /// One pass over the targets for a group of queries.
    fn pass(&mut self, group: &mut [Query]) -> Result<()> {
        let search = self.search;
        let encoded =
            search.targets.sequences().map(|found| found.map(|(at, it)| (at, search.alphabet.encode(&it.letters))));
        let mut targets = encoded.peekable();
        while targets.peek().is_some() {
            let (places, codes): (Vec<_>, Vec<_>) =
                next_batch(&mut targets, |(_, codes)| codes.len())?.into_iter().unzip();
            let queries: Vec<&[u8]> = group.iter().flat_map(|query| &query.strands).map(|it| &it.codes[..]).collect();
            let hits = self.scan(&queries, &codes)?;
            drop(codes);
            for (query, hits) in group.iter_mut().zip(hits.chunks(search.strands().len())) {
                for (index, &target) in places.iter().enumerate() {
                    let best =
                        usize::from(hits.get(1).is_some_and(|reverse| reverse[index].score > hits[0][index].score));
                    query.selection.offer(Candidate { target, strand: search.strands()[best], hit: hits[best][index] });
                }
            }
            // Nothing comes before the first query's hits, so they need not wait.
            if search.options.filter.top.is_none() {
                self.report_kept(&mut group[0])?;
            }
        }
        for query in group {
            self.report_kept(query)?;
            self.report.end_query(&query.sequence)?;
        }
        Ok(())
    }

    /// An empty sequence has no cells, so the engine never sees one.
    fn scan(&mut self, queries: &[&[u8]], targets: &[Vec<u8>]) -> Result<Vec<Vec<Hit>>> {
        let Design { scoring, mode, .. } = self.search.options.design;
        let real_queries: Vec<&[u8]> = queries.iter().copied().filter(|query| !query.is_empty()).collect();
        let real_targets: Vec<&[u8]> = targets.iter().map(Vec::as_slice).filter(|target| !target.is_empty()).collect();
        let no_cells = real_queries.is_empty() || real_targets.is_empty();
        let found = if no_cells { Vec::new() } else { self.engine.scan(&real_queries, &real_targets)? };
        let mut found = found.into_iter().flatten();
        let mut hit = |query: &[u8], target: &[u8]| {
            if query.is_empty() || target.is_empty() {
                return Ok(golden::hit(scoring, *mode, query, target));
            }
            let inside = |hit: &Hit| hit.query_end as usize <= query.len() && hit.target_end as usize <= target.len();
            let outside = || HardwareFault("the kernel reported a best cell outside the matrix".into()).into();
            found.next().filter(inside).ok_or_else(outside)
        };
        queries.iter().map(|query| targets.iter().map(|target| hit(query, target)).collect()).collect()
    }

    fn report_kept(&mut self, query: &mut Query) -> Result<()> {
        let Search { options, targets, .. } = self.search;
        let mut kept = query.selection.take().into_iter().map(|it| Ok((it, targets.at(it.target)?))).peekable();
        while kept.peek().is_some() {
            let batch = next_batch(&mut kept, |(_, target)| target.letters.len())?;
            let length = query.sequence.letters.len();
            let alignments = match options.score_only {
                true => batch
                    .iter()
                    .map(|(it, _)| Alignment::scanned(options.design.mode, it.hit, it.strand, length))
                    .collect(),
                false => self.trace(query, &batch)?,
            };
            for ((_, target), alignment) in batch.iter().zip(alignments) {
                self.report.alignment(&query.sequence, target, alignment)?;
            }
        }
        Ok(())
    }
}

fn next_batch<T>(
    items: &mut Peekable<impl Iterator<Item = Result<T>>>,
    length: impl Fn(&T) -> usize,
) -> Result<Vec<T>> {
    let (mut batch, mut letters) = (Vec::new(), 0);
    while let Some(item) = items.next_if(|item| {
        letters += item.as_ref().map_or(0, &length);
        batch.is_empty() || (letters <= BATCH_LETTERS && batch.len() < BATCH_TARGETS)
    }) {
        batch.push(item?);
    }
    Ok(batch)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::align::formats::Tsv;
    use crate::align::model::Model;
    use crate::align::traceback::Step;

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
        let reads = Store::load(Path::new("examples/reads.fastq"), scoring, || ()).unwrap();
        let faults: [fn(&mut Hit); 4] =
            [|hit| hit.score -= 1, |hit| hit.score = i32::MAX, |hit| hit.query_end = 0, |hit| hit.target_end = 61];
        for fault in faults {
            let filter = Filter { min_score: None, top: None };
            let options = Options { design, both_strands: false, score_only: false, filter, max_traceback_mib: 1 };
            let mut engine = Faulty(Model { scoring, mode, progress: &|_| () }, fault);
            let search = Search::new(options, &reads, &reads).unwrap();
            let result = search.run(&mut engine, &mut Tsv::new(&mut Vec::new()).unwrap(), &|_| ());
            assert!(result.unwrap_err().is::<HardwareFault>());
        }
    }
}
