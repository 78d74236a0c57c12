//! A search of real files, as far as its time depends on them: the runs of either core, and the host's share.

use std::collections::BTreeMap;
use std::iter::repeat_n;

use anyhow::{Result, ensure};

use super::design::{SwCore, TRACE_JOB_BYTES};
use super::grouping::Grouping;
use super::sample::SampledQuery;
use crate::contract::cost::{HostWork, Launch};
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::kernels::sw::SwSize;
use crate::kernels::sw::filter::chain::pack;
use crate::kernels::sw::filter::{self, FilterDesign, TargetLoad};
use crate::kernels::sw::longest_first;
use crate::kernels::sw::scan::{self, ScanDesign, ScanRun};
use crate::kernels::sw::scoring::Scoring;

// What one thread of the host is assumed to do in a second. `make bench-search` measures them.
const SCANNED_CELLS: f64 = 15e9;
pub const SCORED_CELLS: f64 = 5e9;
pub const TRACED_CELLS: f64 = 2e9;

pub const NOTHING_TO_MARK: &str = "--core filter would leave every query to the host: it needs --max-evalue or a \
                                   --min-score above 0, and at least as many --pes as some query has letters";

pub struct SearchPlan {
    pub scoring: Scoring,
    /// Each one's length and least score.
    pub queries: Vec<(usize, i32)>,
    pub strands: usize,
    pub hits_a_query: usize,
    /// The targets in the batches of each core.
    pub scan_batches: Vec<TargetLoad>,
    pub filter_batches: Vec<TargetLoad>,
    pub sample: Vec<SampledQuery>,
    pub traceback_bytes: u64,
    pub threads: usize,
}

impl SearchPlan {
    pub fn targets(&self) -> TargetLoad {
        self.scan_batches.iter().copied().fold(TargetLoad::default(), TargetLoad::plus)
    }

    pub fn query_letters(&self) -> u64 {
        self.queries.iter().map(|&(length, _)| (length * self.strands) as u64).sum()
    }

    /// The queries' lengths and least scores, in groups. Each strand is a query of its own.
    fn groups(&self, core: &SwCore, devices: usize) -> Result<Vec<Vec<(usize, i32)>>> {
        let Self { strands, hits_a_query, .. } = *self;
        let grouping = Grouping { core, strands, devices, hits_a_query, targets: self.targets().count as usize };
        let groups = grouping.groups(self.queries.iter().copied().map(Ok), |&query| query);
        groups.map(|group| Ok(group?.into_iter().flat_map(|query| repeat_n(query, strands)).collect())).collect()
    }

    /// The passes of each group, where groups are cut for so many devices.
    pub fn passes(&self, core: &SwCore, devices: usize) -> Result<Vec<Vec<HeldQueries>>> {
        let of_group = |group: Vec<(usize, i32)>| {
            let lengths: Vec<_> = group.iter().map(|&(length, _)| length).collect();
            let members = match core {
                SwCore::Filter(design) => pack(design, group.into_iter()),
                SwCore::Scan(design) => {
                    longest_first(&lengths).chunks(design.arrays as usize).map(<[_]>::to_vec).collect()
                }
            };
            let pass = |members: Vec<usize>| HeldQueries {
                longest: lengths[members[0]] as u64,
                letters: members.iter().map(|&query| lengths[query] as u64).sum(),
            };
            members.into_iter().map(pass).collect()
        };
        Ok(self.groups(core, devices)?.into_iter().map(of_group).collect())
    }

    /// These passes over all the targets. All batches but the last count as alike, and so do passes of as many stripes.
    pub fn scans(&self, core: &SwCore, groups: &[Vec<HeldQueries>], channel_bytes: u64) -> Vec<Launch> {
        let mut alike = BTreeMap::<u64, (u64, HeldQueries)>::new();
        for pass in groups.iter().flatten() {
            let kind = if let SwCore::Scan(design) = core { design.stripes(pass.longest) } else { 0 };
            let (count, sum) = alike.entry(kind).or_default();
            (*count, sum.longest, sum.letters) = (*count + 1, sum.longest + pass.longest, sum.letters + pass.letters);
        }
        let batches = if let SwCore::Scan(_) = core { &self.scan_batches } else { &self.filter_batches };
        let (full, last) = batches.split_at(batches.len().saturating_sub(1));
        // What the memory cannot keep goes up again for each group.
        let uploads = if self.targets().bytes() < channel_bytes { 1 } else { groups.len() as u64 };
        let mut launches = Vec::new();
        for batches in [full, last].into_iter().filter(|batches| !batches.is_empty()) {
            let (all, count) =
                (batches.iter().copied().fold(TargetLoad::default(), TargetLoad::plus), batches.len() as u64);
            let (load, mut uploads) = (all.share(count), uploads);
            for (passes, sum) in alike.values() {
                let one = match core {
                    SwCore::Filter(design) => filter::cost::work::launch(design, load),
                    SwCore::Scan(design) => {
                        ScanRun::new(design, sum.longest.div_ceil(*passes), load.bytes(), load.count, false).launch()
                    }
                };
                let resident_bytes = count * passes.saturating_sub(uploads) * load.bytes();
                uploads = uploads.saturating_sub(*passes);
                launches.push(Launch {
                    repeats: count * passes,
                    resident_bytes,
                    updates: sum.letters * all.letters,
                    ..one
                });
            }
        }
        launches
    }

    /// The scan core's tracebacks, and the pairs and cells of those that are too large for it.
    pub fn tracebacks(&self, design: &ScanDesign) -> (Vec<Launch>, [f64; 2]) {
        let (core, bytes) = (SwCore::Scan(design.clone()), design.direction_sizer());
        // By stripes: jobs, and their columns, rows and targets together.
        let (mut alike, mut on_host) = (BTreeMap::<u64, [f64; 4]>::new(), [0.0; 2]);
        for SampledQuery { weight, windows, window_weight, .. } in self.sample.iter().filter(|_| !design.score_only) {
            let copies = window_weight.max(1.0);
            for (members, columns) in core.trace_jobs(windows, (TRACE_JOB_BYTES as f64 / copies) as u64) {
                let (count, columns) = (members.len() as f64, columns.len() as u64);
                let rows: u64 = windows[members].iter().map(|window| window.target.len() as u64 + 1).sum();
                if count == 1.0 && bytes(columns, rows) > self.traceback_bytes {
                    on_host = [on_host[0] + weight * copies, on_host[1] + weight * copies * (columns * rows) as f64];
                    continue;
                }
                let jobs = (copies * bytes(columns, rows) as f64 / TRACE_JOB_BYTES as f64).clamp(1.0, copies);
                let more = [jobs, jobs * columns as f64, copies * rows as f64, copies * count];
                let sums = alike.entry(design.stripes(columns)).or_default();
                sums.iter_mut().zip(more).for_each(|(sum, more)| *sum += weight * more);
            }
        }
        let launch = |[jobs, sums @ ..]: [f64; 4]| {
            let [columns, rows, targets] = sums.map(|sum| (sum / jobs).round() as u64);
            Launch { repeats: jobs.round() as u64, ..ScanRun::new(design, columns, rows, targets, true).launch() }
        };
        (alike.into_values().map(launch).collect(), on_host)
    }

    /// What a filter leaves to the host: whole queries, marked pairs, and every traceback.
    fn left_to_host(&self, design: &FilterDesign) -> HostWork {
        let (targets, narrow) = (self.targets(), design.narrow(&self.scoring));
        let mut work = HostWork { threads: self.threads, ..HostWork::default() };
        for &(length, _) in self.queries.iter().filter(|&&(length, least)| length > 0 && !design.takes(length, least)) {
            work.pairs += (self.strands as u64 * targets.count) as f64;
            work.scanned_cells += (length * self.strands) as f64 * targets.letters as f64;
        }
        for query @ SampledQuery { length, weight, target_weight, windows, window_weight, .. } in &self.sample {
            for rows in query.marked(design, &narrow).into_iter().flatten() {
                work.pairs += weight * target_weight;
                work.scored_cells += weight * target_weight * *length as f64 * rows as f64;
            }
            let cells: f64 = windows.iter().map(|it| it.query.len() as f64 * it.target.len() as f64).sum();
            work.traced_cells += weight * window_weight * cells;
        }
        work
    }

    /// The scoring of a batch overlaps the next one's scan, and a group's tracebacks the next group's.
    fn with_seconds(&self, mut work: HostWork, groups: &[Vec<(usize, i32)>]) -> HostWork {
        let threads = self.threads as f64;
        let scoring = (work.scanned_cells / SCANNED_CELLS + work.scored_cells / SCORED_CELLS) / threads;
        let tracing = work.traced_cells / TRACED_CELLS / threads;
        let of_queries = |group: Option<&Vec<(usize, i32)>>| {
            group.into_iter().flatten().map(|&(length, _)| length as f64).sum::<f64>()
                / self.query_letters().max(1) as f64
        };
        let of_targets =
            |batch: Option<&TargetLoad>| batch.map_or(0, |it| it.letters) as f64 / self.targets().letters.max(1) as f64;
        work.seconds = scoring + tracing;
        work.first_share = of_queries(groups.first()) * of_targets(self.filter_batches.first());
        work.last_seconds = of_queries(groups.last()) * (tracing + scoring * of_targets(self.filter_batches.last()));
        work
    }

    fn launches(&self, core: SwCore, channel_bytes: u64) -> Result<Vec<Launch>> {
        Ok(self.scans(&core, &self.passes(&core, 1)?, channel_bytes))
    }
}

/// The queries that the core holds at one time.
#[derive(Debug, Clone, Copy, Default)]
pub struct HeldQueries {
    pub longest: u64,
    pub letters: u64,
}

impl Timed<SearchPlan> for FilterDesign {
    fn launches(&self, plan: &SearchPlan, channel_bytes: u64) -> Result<Vec<Launch>> {
        let launches = plan.launches(SwCore::Filter(self.clone()), channel_bytes)?;
        ensure!(!launches.is_empty(), NOTHING_TO_MARK);
        Ok(launches)
    }

    fn alternatives(&self, _: &SearchPlan, fits: Fits) -> TimedDesigns<SearchPlan> {
        timed(filter::cost::search::alternatives(self, fits))
    }

    fn host_work(&self, plan: &SearchPlan) -> Result<Option<HostWork>> {
        let groups = plan.groups(&SwCore::Filter(self.clone()), 1)?;
        Ok(Some(plan.with_seconds(plan.left_to_host(self), &groups)))
    }
}

impl Timed<SearchPlan> for ScanDesign {
    fn launches(&self, plan: &SearchPlan, channel_bytes: u64) -> Result<Vec<Launch>> {
        Ok(plan
            .launches(SwCore::Scan(self.clone()), channel_bytes)?
            .into_iter()
            .chain(plan.tracebacks(self).0)
            .collect())
    }

    fn alternatives(&self, plan: &SearchPlan, fits: Fits) -> TimedDesigns<SearchPlan> {
        let queries = Some((plan.queries.len() * plan.strands) as u64);
        timed(scan::alternatives(self, &SwSize { queries, ..SwSize::default() }, fits))
    }

    fn host_work(&self, plan: &SearchPlan) -> Result<Option<HostWork>> {
        // The kernel waits for each of these.
        let [pairs, traced_cells] = plan.tracebacks(self).1;
        let seconds = traced_cells / TRACED_CELLS;
        Ok(Some(HostWork { threads: 1, pairs, traced_cells, seconds, last_seconds: seconds, ..HostWork::default() }))
    }
}
