//! Cuts a job into runs.

use anyhow::Result;

use super::run::ScanRun;
use crate::contract::cost::{Launch, largest};
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::{SwSize, batch_sizes};

pub fn launches(design: &ScanDesign, size: &SwSize, channel_bytes: u64) -> Result<Vec<Launch>> {
    let [query_length, queries, target_length, targets] = size.resolve(design.max_query.into())?;
    design.check_sizes(query_length, target_length + 1)?;

    let target_rows = target_length + 1;
    let run = |targets| ScanRun::new(design, query_length, targets * target_rows, targets, !design.score_only);
    let counted = targets.min(design.max_target_bytes() / target_rows) as u32;
    // A batch takes half the memory, so that the next can be uploaded meanwhile. One target that outgrows it is still timed.
    let fits_twice = |targets: u32| run(targets.into()).channel_bytes() <= channel_bytes / 2;
    let most = largest(1..=counted, fits_twice).map_or(1, u64::from);
    // A batch of targets stays on the device while all the queries go by.
    let rounds = queries.div_ceil(design.arrays.into());
    let launch = |(batches, targets)| Launch {
        repeats: batches * rounds,
        resident_bytes: batches * (rounds - 1) * targets * target_rows,
        updates: batches * targets * target_length * queries * query_length,
        ..run(targets).launch()
    };
    Ok(batch_sizes(targets, most).map(launch).collect())
}
