//! Lists of pairs in, a path for each out: on the pairs core, in tiles, or on the host.

mod core;
mod design;
mod exact;
pub mod plan;
pub mod tiles;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use anyhow::Result;

pub use self::design::ListDesign;
use self::tiles::{Seed, Tiling};
use super::SwEngine;
use super::cpu::AlignCpu;
use super::design::SwDesign;
use crate::engines::engine::Crew;
use crate::engines::worker::Opened;
use crate::engines::{Engine, Observer};
use crate::kernels::sw::pairs::PairsDesign;
use crate::kernels::sw::path::{Pair, Path};
use crate::kernels::sw::scoring::Mode;
use crate::runtime::pool::JobQueue;

/// Two sequences of codes, and where a mapper found them alike.
pub struct Listed<'a> {
    pub pair: Pair<'a>,
    pub seed: Option<Seed>,
}

#[derive(Debug, Clone, Copy)]
pub struct ListOptions {
    /// None where every pair is to be exact.
    pub tiling: Option<Tiling>,
    /// Paths may then come without their runs.
    pub score_only: bool,
    /// The most that one traceback's directions may take at a time.
    pub traceback_bytes: u64,
}

enum Hardware<'a> {
    Pairs(&'a PairsDesign, &'a JobQueue),
    Scan(Mutex<Box<dyn SwEngine + 'a>>),
}

/// Many threads may use it at once, and so keep the devices busy.
pub struct ListAligner<'a> {
    design: &'a ListDesign,
    options: ListOptions,
    hardware: Option<Hardware<'a>>,
    observer: &'a dyn Observer,
    cells: AtomicU64,
    host_pairs: AtomicU64,
}

impl Engine {
    /// Opens the devices, and keeps them at work while `work` runs.
    pub(crate) fn with_lists<T>(
        &mut self,
        design: &ListDesign,
        options: ListOptions,
        observer: &dyn Observer,
        work: impl FnOnce(&ListAligner) -> Result<T>,
    ) -> Result<T> {
        self.refuse_gpu()?;
        let pairs = match design {
            _ if self.is_model() => return work(&ListAligner::new(design, options, None, observer)),
            ListDesign::Pairs(pairs) => pairs,
            ListDesign::Scan(scan) => {
                let (scan, notes) = (SwDesign::scan(scan.clone()), NotesOnly(observer));
                let engine = self.for_sw(&scan, options.traceback_bytes, &notes)?.hardware;
                let hardware = engine.map(|engine| Hardware::Scan(Mutex::new(engine)));
                return work(&ListAligner::new(design, options, hardware, observer));
            }
        };
        let opened = match self.crew(pairs, observer, |opened| opened)? {
            Crew::One(only) => vec![(only, None)],
            Crew::Several(pool) => pool.0.into_iter().map(|(opened, standing)| (opened, Some(standing))).collect(),
        };
        let devices = opened.into_iter().filter_map(|(opened, standing)| match opened {
            Opened::Core(device, _) => Some((&mut **device, standing)),
            Opened::Cpu | Opened::Gpu(_) => None,
        });
        JobQueue::serve(devices.collect(), &|cells| observer.advance(cells), &|text| observer.note(text), |queue| {
            work(&ListAligner::new(design, options, Some(Hardware::Pairs(pairs, queue)), observer))
        })
    }
}

/// Passes on notes, but no progress, which is counted by whole pairs.
struct NotesOnly<'a>(&'a dyn Observer);

impl Observer for NotesOnly<'_> {
    fn note(&self, text: &str) {
        self.0.note(text);
    }
}

impl<'a> ListAligner<'a> {
    fn new(
        design: &'a ListDesign,
        options: ListOptions,
        hardware: Option<Hardware<'a>>,
        observer: &'a dyn Observer,
    ) -> Self {
        Self { design, options, hardware, observer, cells: 0.into(), host_pairs: 0.into() }
    }

    /// A path for each. It is the golden model's, unless it was made of tiles.
    pub fn align(&self, listed: &[Listed]) -> Result<Vec<Path>> {
        let long = |listed: &[&Listed]| {
            let Some(tiling) = self.options.tiling else {
                return self.leave_to_host(listed.iter().map(|it| it.pair));
            };
            let on_host = |tiles: &[&Pair]| self.leave_to_host(tiles.iter().map(|tile| **tile));
            let tiled =
                tiling.align(self.design.scoring(), listed, |tiles| self.route(tiles, |tile| *tile, on_host))?;
            let lost = listed.iter().zip(&tiled).filter(|(_, path)| path.is_none()).map(|(it, _)| it.pair);
            let mut exact = self.leave_to_host(lost)?.into_iter();
            Ok(tiled.into_iter().filter_map(|path| path.or_else(|| exact.next())).collect())
        };
        self.route(listed, |it| it.pair, long)
    }

    /// The core aligns those that it takes, and `others` the rest.
    fn route<'p, T>(
        &self,
        all: &[T],
        pair: impl Fn(&T) -> Pair<'p>,
        others: impl FnOnce(&[&T]) -> Result<Vec<Path>>,
    ) -> Result<Vec<Path>> {
        let fits = |it: &&T| self.design.takes(pair(it).query.len(), pair(it).target.len());
        let fitting = self.on_core(&Vec::from_iter(all.iter().filter(fits).map(&pair)))?;
        if fitting.len() == all.len() {
            return Ok(fitting);
        }
        let (mut fitting, mut others) =
            (fitting.into_iter(), others(&Vec::from_iter(all.iter().filter(|it| !fits(it))))?.into_iter());
        Ok(all.iter().filter_map(|it| if fits(&it) { fitting.next() } else { others.next() }).collect())
    }

    /// For pairs that the design does not take. They are counted in `host_pairs`.
    fn leave_to_host<'p>(&self, pairs: impl Iterator<Item = Pair<'p>>) -> Result<Vec<Path>> {
        let pairs = &Vec::from_iter(pairs);
        self.host_pairs.fetch_add(pairs.iter().filter(|pair| pair.cells() > 0).count() as u64, Relaxed);
        self.count(pairs);
        self.on_host(pairs)
    }

    /// The cells of all the pairs and tiles so far.
    pub fn cells(&self) -> u64 {
        self.cells.load(Relaxed)
    }

    /// How many the host has aligned in the hardware's place. None without hardware.
    pub fn host_pairs(&self) -> Option<u64> {
        let traced = match self.hardware.as_ref()? {
            Hardware::Scan(engine) => engine.lock().ok().and_then(|engine| engine.host_pairs()).unwrap_or(0),
            Hardware::Pairs(..) => 0,
        };
        Some(self.host_pairs.load(Relaxed) + traced)
    }

    /// So many keep all busy: one for each of the host's threads, and for each device one that runs and one that waits.
    pub fn batches_at_once(&self) -> usize {
        rayon::current_num_threads()
            + if let Some(Hardware::Pairs(_, queue)) = self.hardware { 2 * queue.devices } else { 0 }
    }

    fn on_core(&self, pairs: &[Pair]) -> Result<Vec<Path>> {
        self.count(pairs);
        match &self.hardware {
            None => self.on_host(pairs),
            Some(Hardware::Pairs(design, queue)) => core::paths(design, queue, pairs),
            Some(Hardware::Scan(engine)) => {
                let engine = &mut **engine.lock().unwrap_or_else(PoisonError::into_inner);
                pairs.iter().map(|pair| self.exact(engine, pair)).collect()
            }
        }
    }

    fn host(&self, mode: Mode) -> AlignCpu<'a> {
        AlignCpu { scoring: self.design.scoring(), mode, traceback_bytes: self.options.traceback_bytes, observer: &() }
    }

    fn count(&self, pairs: &[Pair]) {
        let cells = pairs.iter().map(Pair::cells).sum();
        self.cells.fetch_add(cells, Relaxed);
        self.observer.expect(cells);
    }
}
