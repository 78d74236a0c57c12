//! Fits a design to the input, or says why the input does not fit a design.

use anyhow::{Result, ensure};

use super::letters;
use super::store::Sequences;
use crate::kernels::sw::scan::{MAX_QUERY, ScanDesign, ScanOptions};
use crate::kernels::sw::scoring::{Preset, ScoringOptions};

/// Idle PEs cost simulation time, and each new size costs a build.
const FEWEST_PES: u32 = 32;
const MOST_PES: u32 = 256;

/// The design for the shortest queries. It checks the flags before any input is read.
pub fn smallest(options: &ScanOptions) -> Result<ScanDesign> {
    let pes = options.pes.unwrap_or(options.max_query.unwrap_or(FEWEST_PES).clamp(1, FEWEST_PES));
    ScanDesign::new(&ScanOptions { pes: Some(pes), ..options.clone() })
}

/// A design for these sequences. Without any score among the options, their letters choose a preset.
pub fn suited(
    options: &ScanOptions,
    [queries, targets]: [&Sequences; 2],
    notes: &mut Vec<String>,
) -> Result<ScanDesign> {
    let mut options = options.clone();
    if options.scoring == ScoringOptions::default() {
        let preset = letters::preset(&queries.census, &targets.census)?;
        let (kind, name) = if preset == Preset::Dna { ("DNA", "dna") } else { ("protein", "protein") };
        notes.push(format!("the letters are {kind}, so the scores are those of --preset {name}"));
        options.scoring.preset = Some(preset);
    }
    grow(smallest(&options)?, &options, queries)
}

/// Raises `--pes` and `--max-query` where they were not given, in coarse steps so that builds are reused.
fn grow(mut design: ScanDesign, options: &ScanOptions, queries: &Sequences) -> Result<ScanDesign> {
    ensure!(
        queries.longest.length <= MAX_QUERY as usize,
        "{}, and a query may have {MAX_QUERY}; the long sequences go second, as the targets",
        queries.describe_longest()
    );
    let longest = queries.longest.length as u32;
    while options.pes.is_none() && design.pes < longest.min(MOST_PES) {
        // Many arrays may leave no room for longer ones.
        let Ok(longer) = ScanDesign { pes: 2 * design.pes, ..design.clone() }.checked() else { break };
        design = longer;
    }
    let needed = if longest > design.pes { 4u32.pow((longest - 1).ilog(4) + 1).min(MAX_QUERY) } else { design.pes };
    ScanDesign { max_query: options.max_query.unwrap_or(needed), ..design }.checked()
}

/// Refuses sequences whose letters or lengths this design cannot take.
pub fn check_fit(design: &ScanDesign, [queries, targets]: [&Sequences; 2], notes: &mut Vec<String>) -> Result<()> {
    for file in [queries, targets] {
        notes.extend(file.census.check(&design.scoring)?);
    }
    ensure!(
        queries.longest.length <= design.max_query as usize,
        "{}, and the design takes queries of up to {}; it needs --max-query {} or more",
        queries.describe_longest(),
        design.max_query,
        queries.longest.length
    );
    ensure!(
        (targets.longest.length as u64) < design.max_target_bytes(),
        "{}, and with these gap penalties a global score fits 32 bits only up to {}; try --mode semi-global",
        targets.describe_longest(),
        design.max_target_bytes() - 1
    );
    Ok(())
}
