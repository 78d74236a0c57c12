//! Cuts a job into runs.

use anyhow::{Context, Result, ensure};

use super::run::ScanRun;
use crate::contract::cost::{Launch, largest};
use crate::kernels::sw::SwSize;
use crate::kernels::sw::scan::ScanDesign;
use crate::kernels::sw::scan::datapath::Datapath;

/// Keeps operations within 64 bits. It is weeks of work for the largest board.
const MOST_CELLS: u64 = 500_000_000_000_000_000;

pub fn launches(design: &ScanDesign, size: &SwSize, channel_bytes: u64) -> Result<Vec<Launch>> {
    let query_length = size.query_length.unwrap_or(design.max_query.into());
    let target_length = size.target_length.context("a job's size needs --target-length")?;
    let (queries, targets) = (size.queries.unwrap_or(1), size.targets.unwrap_or(1));
    let sizes = [
        ("--query-length", query_length),
        ("--queries", queries),
        ("--target-length", target_length),
        ("--targets", targets),
    ];
    for (flag, value) in sizes {
        ensure!(value > 0, "{flag} must be at least 1");
    }
    design.check_sizes(query_length, target_length.saturating_add(1))?;
    let cells = sizes.iter().try_fold(1u64, |cells, (_, value)| cells.checked_mul(*value));
    ensure!(
        cells.is_some_and(|cells| cells <= MOST_CELLS),
        "the job is above the limit of {MOST_CELLS:e} cells; estimate a part of it"
    );

    let (datapath, target_rows) = (Datapath::new(design), target_length + 1);
    let run =
        |targets| ScanRun { design: design.clone(), datapath: datapath.clone(), query_length, target_rows, targets };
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
    Ok([(targets / most, most), (1, targets % most)]
        .into_iter()
        .filter(|&(_, targets)| targets > 0)
        .map(launch)
        .collect())
}
