//! What a search would be, without running it: every length, and the hits of an even sample of the pairs.

use std::cmp::Reverse;

use anyhow::Result;

use super::passes::Hits;
use super::run::AlignRun;
use super::search::{better_strands, hits_a_query};
use super::work::{Query, Work};
use crate::engines::sw::grouping::BatchSize;
use crate::engines::sw::plan::SearchPlan;
use crate::engines::sw::sample::SampledQuery;
use crate::kernels::sw::filter::TargetLoad;
use crate::kernels::sw::golden::Hit;

/// A prediction's sample: about a second of the model's work.
const PLANNED_CELLS: f64 = 3e10;
/// In a sample, and in one whose every pair is traced back.
const MOST_PAIRS: f64 = 2e6;
const MOST_TRACED_PAIRS: f64 = 1e5;
const MOST_QUERIES: usize = 1 << 14;
/// The targets are thinned out first, until a query meets only so many.
const ENOUGH_TARGETS: usize = 256;
/// The queries take turns among so many sets of targets, so that a few odd targets do not sway the sample.
const MOST_SETS: usize = 16;
/// At most so many letters of a target are sampled. One that is cut counts as marked.
const LONGEST_TARGET: usize = 1 << 22;
/// The narrowest filter marks from this score on, whatever the threshold. Lower ones matter only where they pass it.
const ALWAYS_MARKED: i32 = 64;

impl AlignRun<'_> {
    /// For a host with so many threads.
    pub fn plan(&self, threads: usize) -> Result<SearchPlan> {
        let work = self.work(false, 1)?;
        let mut least = work.threshold.least_scores();
        let queries = self.queries.sequences().map(|found| found.map(|(_, query)| (query.length, least(query.length))));
        let loads = |size: BatchSize| -> Result<_> {
            let batches = size.batches(self.targets.sequences().map(|found| Ok(found?.1.length)), |&length| length);
            batches.map(|lengths| Ok(TargetLoad::of(lengths?.into_iter()))).collect()
        };
        Ok(SearchPlan {
            scoring: self.design.scoring.clone(),
            queries: queries.collect::<Result<_>>()?,
            strands: work.strands.len(),
            hits_a_query: hits_a_query(self.options, self.targets.count),
            scan_batches: loads(BatchSize::USUAL)?,
            filter_batches: loads(BatchSize::OF_FILTER)?,
            sample: self.sample(PLANNED_CELLS)?,
            traceback_bytes: self.traceback_mib.saturating_mul(1 << 20),
            threads,
        })
    }

    /// Of about so many cells, or the whole search if that is smaller.
    pub fn sample(&self, cells: f64) -> Result<Vec<SampledQuery>> {
        let (work, AlignRun { queries, targets, options, .. }) = (self.work(false, 1)?, self);
        let pairs = (queries.count * work.strands.len()) as f64 * targets.count as f64;
        let traces_all = self.is_traced() && options.top.is_none() && !work.threshold.is_given();
        let most_pairs = if traces_all { MOST_TRACED_PAIRS } else { MOST_PAIRS };
        let thinning = (work.scan_cells() as f64 / cells).max(pairs / most_pairs).max(1.0);
        let target_step = (thinning.ceil() as usize).min(targets.count / ENOUGH_TARGETS).max(1);
        let query_step = ((thinning / target_step as f64).round() as usize).max(queries.count.div_ceil(MOST_QUERIES));
        let query_step = query_step.clamp(1, queries.count.max(1));

        let (mut least, mut sets) = (work.threshold.least_scores(), Vec::<Set>::new());
        for (index, found) in queries.sequences().skip(query_step / 2).step_by(query_step).enumerate() {
            let set = index % MOST_SETS.min(target_step);
            sets.resize_with(sets.len().max(set + 1), Set::default);
            sets[set].queries.push(work.prepare(found?.1, &mut least));
        }
        let columns = sets.iter().flat_map(|set| &set.queries).map(|query| query.sequence.length as f64).sum::<f64>();
        // A few long sequences may still be far too many cells.
        let (most_rows, count) = ((4.0 * cells / columns.max(1.0)) as usize, sets.len());
        sets.iter_mut().for_each(|set| set.longest = most_rows.clamp(1, LONGEST_TARGET));
        for (index, found) in targets.sequences().enumerate().filter(|(index, _)| index % target_step < count) {
            let set = &mut sets[index % target_step];
            if set.rows <= most_rows {
                set.add(&work, &found?.1.letters)?;
            }
        }
        let mut sample = Vec::new();
        for set in &mut sets {
            set.scan(&work)?;
            for (query, hits) in set.queries.iter().zip(set.hits.chunks(work.strands.len())) {
                sample.extend(self.sampled(&work, query, hits, set, queries.letters as f64 / columns.max(1.0)));
            }
        }
        Ok(sample)
    }

    fn is_traced(&self) -> bool {
        !self.options.score_only && !self.design.score_only
    }

    /// One for each strand of a query of this set.
    fn sampled(&self, work: &Work, query: &Query, hits: &[Hits], set: &Set, weight: f64) -> Vec<SampledQuery> {
        let Set { lengths, longest, .. } = set;
        let (length, least, top) = (query.sequence.length, query.least, self.options.top.unwrap_or(usize::MAX));
        let rows: usize = lengths.iter().sum();
        let target_weight = self.targets.letters as f64 / rows.max(1) as f64;
        let mut kept: Vec<_> = better_strands(hits).filter(|_| self.is_traced()).collect();
        kept.retain(|&(target, _, hit)| work.threshold.accepts(hit.score, length, lengths[target]));
        let all = (kept.len() as f64 * target_weight).min(top as f64);
        kept.sort_by_key(|(.., hit)| Reverse(hit.score));
        kept.truncate(top);
        let window_weight = all / kept.len().max(1) as f64;
        let of_strand = |(strand, hits): (usize, &Hits)| {
            let (own, ceiling) = (kept.iter().filter(|(_, own, _)| *own == strand), &query.strands[strand].ceiling);
            let mut windows: Vec<_> = own.map(|&(.., hit)| ceiling.window(self.design.mode, hit)).collect();
            windows.retain(|window| !window.is_empty());
            windows.sort_by_key(|window| window.query.end);
            let score = |&(target, hit): &(usize, Hit)| {
                (if lengths[target] > *longest { i32::MAX } else { hit.score }, lengths[target])
            };
            let scores = hits.iter().filter(|_| least > 0).map(score).collect();
            SampledQuery { length, least, weight, rows, target_weight, scores, windows, window_weight }
        };
        hits.iter().enumerate().map(of_strand).collect()
    }
}

/// Some queries, and the targets that they meet.
#[derive(Default)]
struct Set {
    queries: Vec<Query>,
    lengths: Vec<usize>,
    /// The letters that are sampled of one at most, and of them all.
    longest: usize,
    rows: usize,
    /// The codes of the latest, which have not been scanned yet.
    waiting: Vec<Vec<u8>>,
    waiting_rows: usize,
    /// For each strand of each query, those that a filter or the threshold may care for.
    hits: Vec<Hits>,
}

impl Set {
    fn add(&mut self, work: &Work, letters: &[u8]) -> Result<()> {
        let codes = work.alphabet.encode(&letters[..letters.len().min(self.longest)]);
        (self.rows, self.waiting_rows) = (self.rows + codes.len(), self.waiting_rows + codes.len());
        self.lengths.push(letters.len());
        self.waiting.push(codes);
        if self.waiting_rows * MOST_SETS >= BatchSize::OF_FILTER.letters { self.scan(work) } else { Ok(()) }
    }

    fn scan(&mut self, work: &Work) -> Result<()> {
        let strands = self.queries.iter().flat_map(|query| query.strands.iter().map(|it| (&it.codes[..], query.least)));
        let (codes, least): (Vec<_>, Vec<_>) = strands.unzip();
        let targets: Vec<_> = self.waiting.iter().map(Vec::as_slice).collect();
        let (found, first) =
            (work.scan(&mut work.quiet_host(), &codes, &targets, None)?, self.lengths.len() - targets.len());
        self.hits.resize(codes.len(), Vec::new());
        for ((hits, found), least) in self.hits.iter_mut().zip(found).zip(least) {
            let matters = |(target, hit): &(usize, Hit)| {
                hit.score >= least.min(ALWAYS_MARKED) || self.lengths[*target] > self.longest
            };
            hits.extend((first..).zip(found).filter(matters));
        }
        (self.waiting, self.waiting_rows) = (Vec::new(), 0);
        Ok(())
    }
}
