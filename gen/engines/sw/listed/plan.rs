//! A list of pairs, as far as its time depends on them: the core's runs, and the host's share.

use anyhow::{Result, ensure};

use super::ListDesign;
use super::tiles::{TILE_PES, Tiling};
use crate::contract::cost::{Feeding, HostWork, Launch};
use crate::contract::{Fits, Timed, TimedDesigns, timed};
use crate::engines::sw::plan::{SCORED_CELLS, TRACED_CELLS};
use crate::kernels::sw::pairs::cost::work::{BATCH_PAIRS, PairGroup, launch};
use crate::kernels::sw::pairs::{self, PairsDesign, most_record_words, usual_record_words};
use crate::kernels::sw::scan::{ScanDesign, ScanRun};
use crate::kernels::sw::scoring::Mode;

/// A batch ends at `BATCH_PAIRS`, or with so many letters.
pub const BATCH_LETTERS: usize = 1 << 24;
/// The runs in a long read's path, for each letter: a tenth are errors, and two in three of those gaps.
const NOISY_RUNS: f64 = 0.13;
/// The words of a record that hold no run.
const RECORD_OVERHEAD: f64 = 5.0;

// What one thread of the host is assumed to take, in seconds. `make bench-pairs` measures them.
/// Reading, packing and writing: for a pair, and for each of its letters.
const FED_PAIR: f64 = 500e-9;
const FED_LETTER: f64 = 2e-9;
/// The share of that which one thread must do: cutting the larger file into blocks.
const SERIAL_SHARE: f64 = 0.05;
/// For a pair that goes through temporary files, which one thread does too.
const STORED_PAIR: f64 = 2.5e-6;
/// Following tiles and joining them, for each letter of the query.
const TILED_LETTER: f64 = 12e-9;

pub struct ListPlan {
    pub groups: Vec<PairGroup>,
    /// A mapper has found a cell of each path.
    pub has_seeds: bool,
    /// The input is checked and sorted first, and is not streamed.
    pub is_stored: bool,
    /// As the user counts them, whatever the strands.
    pub pairs: u64,
    pub batches: u64,
    pub heuristic: bool,
    pub threads: usize,
}

/// Where a design's pairs go.
#[derive(Default)]
struct Routes {
    whole: Vec<PairGroup>,
    tiled: Vec<PairGroup>,
    host: Vec<PairGroup>,
}

/// So many long pairs with a noisy read's paths. An estimate assumes those where a pair is too large to align.
pub fn noisy(count: f64, [columns, rows]: [usize; 2]) -> PairGroup {
    let steps = columns.min(rows) as f64;
    PairGroup { count, columns, rows, steps, runs: NOISY_RUNS * steps }
}

impl ListPlan {
    /// So many pairs of these two lengths.
    pub fn even([count, columns, rows]: [u64; 3], mode: Mode, heuristic: bool, threads: usize) -> Self {
        let lengths = [columns as usize, rows as usize];
        let is_long = heuristic && columns > u64::from(TILE_PES);
        let group =
            if is_long { noisy(count as f64, lengths) } else { PairGroup::of_reads(count as f64, lengths, mode) };
        let in_batch = (BATCH_LETTERS as u64).div_ceil(columns + rows).min(BATCH_PAIRS as u64);
        Self {
            groups: vec![group],
            has_seeds: true,
            is_stored: false,
            pairs: count,
            batches: count.div_ceil(in_batch),
            heuristic,
            threads,
        }
    }

    fn tiling(&self, design: &ListDesign) -> Result<Option<Tiling>> {
        Ok(self.heuristic.then(|| design.tiling()).transpose()?.filter(|it| it.is_anchored(self.has_seeds)))
    }

    fn routes(&self, design: &ListDesign) -> Result<Routes> {
        let (mut routes, has_tiles) = (Routes::default(), self.tiling(design)?.is_some());
        for &group in self.groups.iter().filter(|group| group.columns > 0 && group.rows > 0) {
            match design.takes(group.columns, group.rows) {
                true => routes.whole.push(group),
                false if has_tiles => routes.tiled.push(group),
                false => routes.host.push(group),
            }
        }
        Ok(routes)
    }

    fn on_pairs(&self, design: &PairsDesign) -> Result<Vec<Launch>> {
        let listed = &ListDesign::Pairs(design.clone());
        let (Routes { whole, tiled, .. }, mut launches) = (self.routes(listed)?, Vec::new());
        // A batch has a job only if some pair needs it.
        let mut add = |groups: &[PairGroup], jobs: u64, words| {
            let jobs = jobs.min(total(groups, |_| 1.0).round() as u64);
            launches.extend((jobs > 0).then(|| launch(design, groups, jobs, words)));
        };
        let longest = whole.iter().map(|group| group.columns).fold(0, usize::max);
        let (words, jobs) =
            (usual_record_words(longest, false), (total(&whole, |_| 1.0) / BATCH_PAIRS as f64).ceil() as u64);
        add(&whole, self.batches.max(jobs), words);
        let cut: Vec<_> = whole.into_iter().filter(|group| group.runs + RECORD_OVERHEAD > words as f64).collect();
        add(&cut, self.batches, most_record_words(longest));
        if let Some(tiling @ Tiling { columns, rows, .. }) = self.tiling(listed)? {
            let tiles = |group: &PairGroup| {
                let (count, runs) =
                    (group.count * tiling.rounds(group.columns) as f64, group.runs / group.steps.max(1.0));
                PairGroup { count, columns, rows, steps: columns as f64, runs: runs * columns as f64 }
            };
            let rounds = tiled.iter().map(|group| tiling.rounds(group.columns) as u64).fold(0, u64::max);
            add(&Vec::from_iter(tiled.iter().map(tiles)), self.batches * rounds, usual_record_words(columns, true));
        }
        Ok(launches)
    }

    /// A scan and a traceback for each pair, which are taken to be of the mean lengths.
    fn on_scan(&self, design: &ScanDesign) -> Result<Vec<Launch>> {
        let whole = &self.routes(&ListDesign::Scan(design.clone()))?.whole;
        let count = total(whole, |_| 1.0);
        let [columns, rows] = [total(whole, |it| it.columns as f64), total(whole, |it| it.rows as f64)]
            .map(|sum| (sum / count).round() as u64);
        let run = |directions: bool| Launch {
            repeats: count.round() as u64,
            updates: if directions { 0 } else { total(whole, cells) as u64 },
            ..ScanRun::new(design, columns, rows + 1, 1, directions).launch()
        };
        Ok([false, true]
            .into_iter()
            .filter(|&directions| count > 0.0 && !(directions && design.score_only))
            .map(run)
            .collect())
    }

    /// Each batch's share overlaps the others', but for the start of the first and the end of the last.
    fn host_work(&self, design: &ListDesign) -> Result<Option<HostWork>> {
        let Routes { tiled, host, .. } = &self.routes(design)?;
        let fed = total(&self.groups, |it| FED_PAIR + FED_LETTER * (it.columns + it.rows) as f64);
        let stored = if self.is_stored { STORED_PAIR * self.pairs as f64 } else { 0.0 };
        let thread_seconds = fed + stored + total(tiled, |it| TILED_LETTER * it.columns as f64);
        let aligned = total(host, cells);
        let all = thread_seconds + aligned / SCORED_CELLS + aligned / TRACED_CELLS;
        let (threads, last_seconds) = (self.threads.min(self.batches as usize), thread_seconds / self.batches as f64);
        let serial_seconds = fed * SERIAL_SHARE + stored;
        let seconds =
            (thread_seconds / threads as f64 + (all - thread_seconds) / self.threads as f64).max(serial_seconds);
        Ok(Some(HostWork {
            threads: self.threads,
            pairs: total(host, |_| 1.0),
            scanned_cells: aligned,
            traced_cells: aligned,
            seconds,
            last_seconds,
            feeding: Some(Feeding { pairs: self.pairs, thread_seconds, serial_seconds }),
            ..HostWork::default()
        }))
    }
}

fn total(groups: &[PairGroup], of: impl Fn(&PairGroup) -> f64) -> f64 {
    groups.iter().map(|group| group.count * of(group)).sum()
}

fn cells(group: &PairGroup) -> f64 {
    group.columns as f64 * group.rows as f64
}

fn unless_empty(launches: Vec<Launch>) -> Result<Vec<Launch>> {
    let way_out = "pass more --pes or --max-target, or --heuristic with --candidates or --mode global";
    ensure!(
        !launches.is_empty(),
        "every pair is too large for the design, so the host would align them all; {way_out}"
    );
    Ok(launches)
}

impl Timed<ListPlan> for PairsDesign {
    fn launches(&self, plan: &ListPlan, _: u64) -> Result<Vec<Launch>> {
        unless_empty(plan.on_pairs(self)?)
    }

    fn alternatives(&self, _: &ListPlan, fits: Fits) -> TimedDesigns<ListPlan> {
        timed(pairs::cost::search::alternatives(self, fits))
    }

    fn host_work(&self, plan: &ListPlan) -> Result<Option<HostWork>> {
        plan.host_work(&ListDesign::Pairs(self.clone()))
    }

    fn assumption(&self, plan: &ListPlan) -> Option<&'static str> {
        let has_tiles = plan.routes(&ListDesign::Pairs(self.clone())).is_ok_and(|routes| !routes.tiled.is_empty());
        has_tiles.then_some(
            "this takes long pairs to have 10% errors and a known start (--mode global or --candidates), and their tiles \
             never to need the host",
        )
    }
}

impl Timed<ListPlan> for ScanDesign {
    fn launches(&self, plan: &ListPlan, _: u64) -> Result<Vec<Launch>> {
        unless_empty(plan.on_scan(self)?)
    }

    fn host_work(&self, plan: &ListPlan) -> Result<Option<HostWork>> {
        plan.host_work(&ListDesign::Scan(self.clone()))
    }
}
