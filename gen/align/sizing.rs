//! Fits a design to the input, or says why the input does not fit a design.

use anyhow::{Result, ensure};

use super::store::Store;
use crate::kernels::sw::{Design, Flags, MAX_QUERY};

/// Idle PEs cost simulation time, and each new size costs a build.
const FEWEST_PES: u32 = 32;
const MOST_PES: u32 = 256;

/// The design for the shortest queries. It checks the flags before any input is read.
pub fn smallest(flags: &Flags) -> Result<Design> {
    let pes = flags.pes.unwrap_or(flags.max_query.unwrap_or(FEWEST_PES).clamp(1, FEWEST_PES));
    Design::new(&Flags { pes: Some(pes), ..flags.clone() })
}

/// Raises `--pes` and `--max-query` where they were not given, in coarse steps so that builds are reused.
pub fn grow(mut design: Design, flags: &Flags, queries: &Store) -> Result<Design> {
    ensure!(
        queries.longest.length <= MAX_QUERY as usize,
        "{}, and a query may have {MAX_QUERY}; the long sequences go second, as the targets",
        queries.describe_longest()
    );
    let longest = queries.longest.length as u32;
    while flags.pes.is_none() && design.pes < longest.min(MOST_PES) {
        // Many arrays may leave no room for longer ones.
        let Ok(longer) = Design { pes: 2 * design.pes, ..design.clone() }.checked() else { break };
        design = longer;
    }
    let needed = if longest > design.pes { 4u32.pow((longest - 1).ilog(4) + 1).min(MAX_QUERY) } else { design.pes };
    Design { max_query: flags.max_query.unwrap_or(needed), ..design }.checked()
}

pub fn check_fit(design: &Design, queries: &Store, targets: &Store) -> Result<()> {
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
