//! Paths from the pairs core, in the simulator or on cards.

use anyhow::Result;

use crate::kernels::sw::pairs::cost::work::BATCH_PAIRS;
use crate::kernels::sw::pairs::{Lists, PairsDesign, most_record_words, usual_record_words};
use crate::kernels::sw::path::{Pair, Path};
use crate::runtime::pool::JobQueue;
use crate::support::errors::HardwareFault;

/// A path for each pair. The few whose runs outgrow the usual record are sent again, with records that hold any.
pub fn paths(design: &PairsDesign, queue: &JobQueue, pairs: &[Pair]) -> Result<Vec<Path>> {
    let longest = |pairs: &[Pair]| pairs.iter().map(|pair| pair.query.len()).fold(0, usize::max);
    let words = usual_record_words(longest(pairs), pairs.iter().any(|pair| pair.is_tile));
    let found = run(design, queue, pairs, words, true)?;
    let cut: Vec<_> = pairs.iter().zip(&found).filter(|(_, path)| path.is_none()).map(|(pair, _)| *pair).collect();
    let mut again = run(design, queue, &cut, most_record_words(longest(&cut)), false)?.into_iter();
    let endless = || HardwareFault::new("the kernel reported a path of more runs than it has letters").into();
    found.into_iter().map(|path| path.or_else(|| again.next().flatten()).ok_or_else(endless)).collect()
}

/// Runs the pairs in a job for each device, or in more where memory is short. Only a first try counts as useful cells.
fn run(
    design: &PairsDesign,
    queue: &JobQueue,
    pairs: &[Pair],
    words: usize,
    is_first_try: bool,
) -> Result<Vec<Option<Path>>> {
    let mut in_job = pairs.len().div_ceil(queue.devices.max(pairs.len().div_ceil(BATCH_PAIRS))).max(1);
    // Scopes run on rayon's threads, so that `--threads` holds.
    let lists = rayon::scope(|_| {
        loop {
            let lists: Vec<_> = pairs.chunks(in_job).map(|pairs| Lists::new(design, pairs, words)).collect();
            if in_job == 1 || lists.iter().all(|lists| lists.bytes() <= queue.memory_bytes) {
                return lists;
            }
            in_job /= 2;
        }
    });
    let outcomes = queue.run(lists.len(), |index| {
        let mut job = rayon::scope(|_| lists[index].job());
        job.updates *= u64::from(is_first_try);
        job
    })?;
    rayon::scope(|_| {
        let mut paths = Vec::with_capacity(pairs.len());
        lists.iter().zip(&outcomes).try_for_each(|(lists, outcome)| lists.paths(outcome, &mut paths)).map(|()| paths)
    })
}
