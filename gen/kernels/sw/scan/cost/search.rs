//! The designs that `explore` ranks and `estimate` suggests. None changes a score or a mode.

use std::collections::{BTreeSet, HashMap};
use std::iter::successors;

use anyhow::{Result, ensure};

use crate::boards::Board;
use crate::contract::Fits;
use crate::contract::cost::{evened, largest};
use crate::contract::interface::AxiWidth;
use crate::kernels::sw::SwSize;
use crate::kernels::sw::scan::params::{
    DEFAULT_PES, MAX_ARRAYS, MAX_PES, MAX_PORTS, MAX_QUERY, ScanDesign, ScanOptions,
};
use crate::kernels::sw::scan::registers::MANY_ARRAYS;

/// Beyond the fewest stripes that fit, so many more are tried one by one, and then ever more by halves.
const NEAR_STRIPES: u32 = 8;
/// A bus narrower than the memory controllers' needs a converter, so it must make room for this many times the PEs.
const WORTH_NARROWING: f64 = 1.03;

pub fn candidates(options: &ScanOptions, size: &SwSize, board: &Board, fits: Fits) -> Result<Vec<ScanDesign>> {
    let mut designs = on_one_bus(options, size, board, fits)?;
    if options.shell.axi_width.is_some() {
        return Ok(designs);
    }
    let mut most_pes = HashMap::new();
    for design in designs.iter().filter(|&design| fits(design)) {
        let most = most_pes.entry(design.ports).or_default();
        *most = design.total_pes().max(*most);
    }
    let gains = |design: &ScanDesign| {
        most_pes
            .get(&design.ports)
            .is_none_or(|&most| f64::from(design.total_pes()) >= WORTH_NARROWING * f64::from(most))
    };
    // Typed PEs that fit on no bus are refused as they were typed.
    let is_wanted = |design: &ScanDesign| gains(design) && (options.pes.is_none() || fits(design));
    for width in AxiWidth::ALL.into_iter().filter(|&width| width != AxiWidth::default()) {
        let mut narrow = options.clone();
        narrow.shell.axi_width = Some(width.bits());
        designs.extend(on_one_bus(&narrow, size, board, fits)?.into_iter().filter(is_wanted));
    }
    Ok(designs)
}

fn on_one_bus(options: &ScanOptions, size: &SwSize, board: &Board, fits: Fits) -> Result<Vec<ScanDesign>> {
    let typed = options.max_query.or(options.pes).unwrap_or(DEFAULT_PES);
    let query = size.query_length.map_or(typed, |length| length.clamp(1, MAX_QUERY.into()) as u32);
    // Each port needs a PE of its own.
    let enough = |others: Option<u32>| options.ports.unwrap_or(1).div_ceil(others.unwrap_or(1).max(1)).max(1);
    let least = ScanDesign::new(&ScanOptions {
        pes: options.pes.or(Some(enough(options.arrays))),
        arrays: options.arrays.or(options.pes.map(|pes| enough(Some(pes)))),
        max_query: options.max_query.or(Some(query)),
        ports: options.ports.or(Some(if options.score_only { 1 } else { fewest_ports(options) })),
        ..options.clone()
    })?;
    let (queries, there) = (size.queries.unwrap_or(1).max(1), board.memory.channels as u32);
    ensure!(
        options.ports.is_none_or(|ports| ports <= there),
        "the design does not fit {}: it needs {} DRAM channels of {there}; --ports {there} would fit",
        board.name,
        least.ports
    );
    let channels = if least.score_only { 1 } else { MAX_PORTS.min(there) };
    let ports = (1..=channels).filter(|&ports| ports <= 4 || ports.is_power_of_two() || ports == channels);

    let mut designs = Vec::new();
    for ports in options.ports.map_or_else(|| ports.collect(), |ports| vec![ports]) {
        let shaped = |pes, arrays| {
            // A design for a shorter query than its PEs would be no smaller.
            let max_query = options.max_query.unwrap_or(query.max(pes));
            ScanDesign { pes, arrays, ports, max_query, ..least.clone() }.checked().ok()
        };
        // Fewer PEs than ports make no design, which says nothing about more of them.
        let is_small =
            |pes: u32, arrays: u32| pes * arrays < ports || shaped(pes, arrays).is_some_and(|design| fits(&design));
        let lengths = || array_lengths(query, ports, |pes| is_small(pes, least.arrays));
        for pes in options.pes.map_or_else(lengths, |pes| vec![pes]) {
            let counts = || array_counts(queries, pes, ports, |arrays| is_small(pes, arrays));
            let counts = options.arrays.map_or_else(counts, |arrays| vec![arrays]);
            designs.extend(counts.into_iter().filter_map(|arrays| shaped(pes, arrays)));
        }
    }
    designs.push(least);
    Ok(designs)
}

/// The ports without which the typed PEs' directions would be too wide.
fn fewest_ports(options: &ScanOptions) -> u32 {
    let is_valid = |&ports: &u32| {
        ScanDesign::new(&ScanOptions { ports: Some(ports), pes: options.pes.or(Some(1)), ..options.clone() }).is_ok()
    };
    (1..=MAX_PORTS).find(is_valid).unwrap_or(1)
}

/// Lengths that cut the query into even stripes.
fn array_lengths(query: u32, ports: u32, fits: impl Fn(u32) -> bool) -> Vec<u32> {
    // One stripe needs no borders, so it may fit where two do not.
    let whole = (query <= MAX_PES && fits(query)).then_some(query);
    let Some(most) = whole.or_else(|| largest(1..=query.min(MAX_PES), &fits)) else { return Vec::new() };
    let fewest = query.div_ceil(most);
    let near = (fewest..fewest + NEAR_STRIPES).map(|stripes| query.div_ceil(stripes));
    let filling = full_words(1).chain(full_words(ports)).filter(|&pes| pes <= most);
    distinct(near.chain(filling.flat_map(|pes| [pes, evened(query.into(), pes)])))
}

/// The numbers of PEs that fill each port's word of directions, which is a power of two.
fn full_words(ports: u32) -> impl Iterator<Item = u32> {
    (0..=MAX_PES.ilog2()).map(move |shift| ports << shift)
}

/// Numbers of arrays that take the queries in even batches.
fn array_counts(queries: u64, pes: u32, ports: u32, fits: impl Fn(u32) -> bool) -> Vec<u32> {
    let Some(most) = largest(1..=queries.min(MAX_ARRAYS.into()) as u32, &fits) else { return Vec::new() };
    let fewer = successors(Some(most), |arrays| Some(arrays * 3 / 4).filter(|&arrays| arrays > 0));
    let filling = full_words(1).chain(full_words(ports).map(|total| total / pes));
    let counts = fewer.take(4).chain(filling.filter(|arrays| (1..=most).contains(arrays)));
    // So many arrays get deeper buffers, which may be worth leaving some of them empty.
    let buffered = (queries > 1 && fits(MANY_ARRAYS)).then_some(MANY_ARRAYS);
    distinct(counts.map(|arrays| evened(queries, arrays)).chain(buffered))
}

fn distinct(values: impl Iterator<Item = u32>) -> Vec<u32> {
    BTreeSet::from_iter(values).into_iter().collect()
}

/// Fewer arrays, or else one shorter array, which takes the same queries in stripes.
pub fn shrunk(design: &ScanDesign, fits: Fits) -> Option<ScanDesign> {
    let shaped = |pes: u32, arrays: u32, ports: u32| {
        ScanDesign { pes, arrays, ports: ports.min(pes * arrays), ..design.clone() }
            .checked()
            .ok()
            .filter(|design| fits(design))
    };
    let ports = (1..=design.ports).rev().find(|&ports| shaped(ports, 1, ports).is_some())?;
    match largest(1..=design.arrays, |arrays| shaped(design.pes, arrays, ports).is_some()) {
        Some(arrays) => shaped(design.pes, arrays, ports),
        None => shaped(largest(1..=design.pes, |pes| shaped(pes, 1, ports).is_some())?, 1, ports),
    }
}

pub fn alternatives(design: &ScanDesign, size: &SwSize, fits: Fits) -> Vec<ScanDesign> {
    let query = size.query_length.unwrap_or(design.max_query.into());
    let queries = size.queries.unwrap_or(1);
    let same = || design.clone();
    let with_pes = |pes| ScanDesign { pes, ..same() };
    let with_arrays = |arrays| ScanDesign { arrays, ..same() };
    // Up to twice as many, as far as they fit and the job can use them.
    let more = |units: u32, items: u64, with: &dyn Fn(u32) -> ScanDesign| {
        let most = largest(units..=2 * units, |units| with(units).checked().is_ok_and(|design| fits(&design)));
        with(evened(items, most.unwrap_or(units)))
    };
    let changes = [
        more(design.pes, query, &with_pes),
        more(design.arrays, queries, &with_arrays),
        // Results and borders are padded to a power of two of arrays.
        with_arrays(design.arrays.next_power_of_two() / 2),
        with_arrays(design.arrays.next_power_of_two()),
        ScanDesign { ports: 2 * design.ports, ..same() },
        ScanDesign { axi_width: AxiWidth::default(), ..same() },
        ScanDesign { score_only: true, ports: 1, ..same() },
    ];
    changes.into_iter().filter_map(|changed| changed.checked().ok()).filter(|changed| changed != design).collect()
}
