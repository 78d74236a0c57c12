//! The designs that `explore` ranks and `estimate` suggests. None changes a score or a mode.

use std::iter::successors;

use anyhow::Result;

use crate::boards::Board;
use crate::cost::{Fits, largest};
use crate::interface::AxiWidth;
use crate::kernels::sw::{DEFAULT_PES, Design, Flags, MAX_ARRAYS, MAX_PES, MAX_PORTS, MAX_QUERY, Size};

/// Beyond the fewest stripes that fit, so many more are tried one by one, and then ever more by halves.
const NEAR_STRIPES: u32 = 8;

pub fn candidates(flags: &Flags, size: &Size, board: &Board, fits: Fits<Design>) -> Result<Vec<Design>> {
    let typed = flags.max_query.or(flags.pes).unwrap_or(DEFAULT_PES);
    let query = size.query_length.map_or(typed, |length| length.clamp(1, MAX_QUERY.into()) as u32);
    let ports = flags.ports.unwrap_or(1);
    let least = Design::new(&Flags {
        pes: flags.pes.or(Some(ports.div_ceil(flags.arrays.unwrap_or(1).max(1)).max(1))),
        max_query: flags.max_query.or(Some(query)),
        ports: flags.ports.or(Some(if flags.score_only { 1 } else { fewest_ports(flags) })),
        ..flags.clone()
    })?;
    let queries = size.queries.unwrap_or(1).max(1);
    let channels = if least.score_only { 1 } else { MAX_PORTS.min(board.memory.channels as u32) };
    let ports = (1..=channels).filter(|&ports| ports <= 4 || ports.is_power_of_two() || ports == channels);

    let mut designs = Vec::new();
    for ports in flags.ports.map_or_else(|| ports.collect(), |ports| vec![ports]) {
        let shaped = |pes, arrays| {
            // A design for a shorter query than its PEs would be no smaller.
            let max_query = flags.max_query.unwrap_or(query.max(pes));
            Design { pes, arrays, ports, max_query, ..least.clone() }.checked().ok()
        };
        // Fewer PEs than ports make no design, which says nothing about more of them.
        let is_small =
            |pes: u32, arrays: u32| pes * arrays < ports || shaped(pes, arrays).is_some_and(|design| fits(&design));
        let lengths = || array_lengths(query, |pes| is_small(pes, least.arrays));
        for pes in flags.pes.map_or_else(lengths, |pes| vec![pes]) {
            let counts = || array_counts(queries, |arrays| is_small(pes, arrays));
            let counts = flags.arrays.map_or_else(counts, |arrays| vec![arrays]);
            designs.extend(counts.into_iter().filter_map(|arrays| shaped(pes, arrays)));
        }
    }
    // The memory controllers are 512 bits wide, so a narrower bus is a last resort.
    if let (None, true, Ok(narrowest)) = (flags.shell.axi_width, designs.is_empty(), AxiWidth::try_from(64)) {
        let mut narrow = flags.clone();
        narrow.shell.axi_width = Some(narrowest);
        return candidates(&narrow, size, board, fits);
    }
    designs.push(least);
    Ok(designs)
}

/// The ports without which the typed PEs' directions would be too wide.
fn fewest_ports(flags: &Flags) -> u32 {
    let is_valid =
        |&ports: &u32| Design::new(&Flags { ports: Some(ports), pes: flags.pes.or(Some(1)), ..flags.clone() }).is_ok();
    (1..=MAX_PORTS).find(is_valid).unwrap_or(1)
}

/// Lengths that cut the query into even stripes.
fn array_lengths(query: u32, fits: impl Fn(u32) -> bool) -> Vec<u32> {
    // One stripe needs no borders, so it may fit where two do not.
    let whole = (query <= MAX_PES && fits(query)).then_some(query);
    let Some(most) = whole.or_else(|| largest(1..=query.min(MAX_PES), &fits)) else { return Vec::new() };
    let fewest = query.div_ceil(most);
    let near = (fewest..fewest + NEAR_STRIPES).map(|stripes| query.div_ceil(stripes));
    // A power of two of PEs fills the words of directions.
    let powers = (0..=most.ilog2()).map(|shift| 1 << shift);
    distinct(near.chain(powers))
}

/// Numbers of arrays that take the queries in even batches.
fn array_counts(queries: u64, fits: impl Fn(u32) -> bool) -> Vec<u32> {
    let Some(most) = largest(1..=queries.min(MAX_ARRAYS.into()) as u32, fits) else { return Vec::new() };
    let evened = |arrays: u32| queries.div_ceil(queries.div_ceil(arrays.into())) as u32;
    let fewer = successors(Some(most), |arrays| Some(arrays * 3 / 4).filter(|&arrays| arrays > 0));
    let powers = (0..=most.ilog2()).map(|shift| 1 << shift);
    distinct(fewer.take(4).chain(powers).map(evened))
}

fn distinct(values: impl Iterator<Item = u32>) -> Vec<u32> {
    std::collections::BTreeSet::from_iter(values).into_iter().collect()
}

/// Fewer arrays, or else one shorter array, which takes the same queries in stripes.
pub fn shrunk(design: &Design, fits: Fits<Design>) -> Option<Design> {
    let shaped = |pes: u32, arrays: u32, ports: u32| {
        Design { pes, arrays, ports: ports.min(pes * arrays), ..design.clone() }.checked().ok().filter(fits)
    };
    let ports = (1..=design.ports).rev().find(|&ports| shaped(ports, 1, ports).is_some())?;
    match largest(1..=design.arrays, |arrays| shaped(design.pes, arrays, ports).is_some()) {
        Some(arrays) => shaped(design.pes, arrays, ports),
        None => shaped(largest(1..=design.pes, |pes| shaped(pes, 1, ports).is_some())?, 1, ports),
    }
}

pub fn alternatives(design: &Design, size: &Size) -> Vec<Design> {
    let query = size.query_length.unwrap_or(design.max_query.into());
    let queries = size.queries.unwrap_or(1);
    let doubled = |value: u32, useful: u64, most: u32| u64::from((2 * value).min(most)).min(useful) as u32;
    let same = || design.clone();
    let changes = [
        Design { pes: doubled(design.pes, query, MAX_PES), ..same() },
        Design { arrays: doubled(design.arrays, queries, MAX_ARRAYS), ..same() },
        Design { ports: 2 * design.ports, ..same() },
        Design { axi_width: AxiWidth::default(), ..same() },
        Design { score_only: true, ports: 1, ..same() },
    ];
    changes.into_iter().filter_map(|changed| changed.checked().ok()).collect()
}
