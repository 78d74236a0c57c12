//! Runs tiles on a device, in batches that are short enough for a watchdog.

use std::collections::BTreeMap;

use anyhow::Result;

use super::job::Job;
use super::kernel::{self, Shape, Variant};
use super::tiles::{TILE_WORDS, Tile};
use crate::engines::Observer;
use crate::engines::pp::terms::Terms;
use crate::kernels::pp::order::LEAF;
use crate::runtime::opencl::{Buffer, Gpu, Kernel, Launch};

/// How long a batch of tiles should run. A desktop's watchdog ends a kernel after about two seconds.
const BATCH_SECONDS: f64 = 0.1;
/// The device's speed is unknown at first, so a batch is at most this many times the one before it.
const BATCH_GROWTH: f64 = 8.0;
const MOST_BATCH_TILES: usize = 1 << 18;
/// Particles are sent this many at a time, so that the host holds no second copy of them.
const UPLOAD_PARTICLES: usize = 1 << 18;

/// A job's buffers and kernels on a device.
pub struct Launcher {
    pub job: Job,
    shape: Shape,
    points: Buffer,
    weights: Buffer,
    tiles: Buffer,
    totals: Buffer,
    /// Each is compiled when a tile first needs it.
    kernels: BTreeMap<Variant, Kernel>,
    /// The columns of a batch's tiles.
    batch_columns: u64,
}

impl Launcher {
    pub fn new(gpu: &Gpu, terms: &Terms, job: Job, shape: Shape) -> Result<Self> {
        let particles: usize = terms.sets.iter().map(Vec::len).sum();
        let [mut points, mut weights, tiles, totals] =
            gpu.buffers([4 * particles, particles, MOST_BATCH_TILES * TILE_WORDS, job.total_words()])?;
        let mut sent = 0;
        for part in terms.sets.iter().flat_map(|set| set.chunks(UPLOAD_PARTICLES)) {
            gpu.write(&mut points, 4 * sent, &part.iter().flat_map(|it| job.point(it)).collect::<Vec<_>>())?;
            gpu.write(&mut weights, sent, &part.iter().map(|it| it.weight.cast_unsigned()).collect::<Vec<_>>())?;
            sent += part.len();
        }
        let batch_columns = least_batch_columns(gpu);
        Ok(Self { job, shape, points, weights, tiles, totals, kernels: BTreeMap::new(), batch_columns })
    }

    /// Gives the totals of these tiles. Each batch is cut while the one before it runs.
    pub fn run(
        &mut self,
        gpu: &mut Gpu,
        mut tiles: impl Iterator<Item = Tile>,
        observer: &dyn Observer,
    ) -> Result<Vec<u32>> {
        gpu.clear(&mut self.totals)?;
        let mut batch = self.cut_batch(&mut tiles);
        while !batch.is_empty() {
            let launches = self.launch(gpu, &batch)?;
            let running = std::mem::replace(&mut batch, self.cut_batch(&mut tiles));
            let seconds = launches.into_iter().map(|launch| gpu.wait(launch)).sum::<Result<f64>>()?;
            observer.advance(running.iter().map(|tile| tile.pairs).sum());
            if !batch.is_empty() {
                let columns: u64 = running.iter().map(|tile| tile.columns).sum();
                let fitting = columns as f64 * BATCH_GROWTH.min(BATCH_SECONDS / seconds);
                self.batch_columns = least_batch_columns(gpu).max(fitting as u64);
            }
        }
        gpu.read(&self.totals)
    }

    /// Tiles of one variant are next to each other.
    fn cut_batch(&self, tiles: &mut impl Iterator<Item = Tile>) -> Vec<Tile> {
        let (mut batch, mut columns) = (Vec::new(), 0);
        while columns < self.batch_columns && batch.len() < MOST_BATCH_TILES {
            let Some(tile) = tiles.next() else { break };
            columns += tile.columns;
            batch.push(tile);
        }
        batch.sort_by_key(|tile| tile.variant);
        batch
    }

    fn launch(&mut self, gpu: &Gpu, batch: &[Tile]) -> Result<Vec<Launch>> {
        gpu.write(&mut self.tiles, 0, &batch.iter().flat_map(|tile| tile.words).collect::<Vec<_>>())?;
        let (mut launches, mut first) = (Vec::new(), 0);
        for alike in batch.chunk_by(|a, b| a.variant == b.variant) {
            let variant = alike[0].variant;
            if !self.kernels.contains_key(&variant) {
                let source = kernel::source(&self.job, &self.shape, variant)?;
                self.kernels.insert(variant, gpu.compile(&source, kernel::NAME, self.shape.threads)?);
            }
            let buffers = [&self.points, &self.weights, &self.tiles, &self.totals];
            // SAFETY: a tile names particles that were uploaded, and bins that its pairs' boxes and the job both have.
            launches.push(unsafe { gpu.launch(&self.kernels[&variant], &buffers, first, alike.len()) }?);
            first += alike.len() as u32;
        }
        Ok(launches)
    }
}

/// A whole tile for each compute unit: fewer would take no less time.
fn least_batch_columns(gpu: &Gpu) -> u64 {
    u64::from(gpu.info.compute_units.max(1)) * LEAF as u64
}
