//! The designs that `explore` ranks and `estimate` suggests. Each costs a whole plan, so they are few.

use crate::boards::Board;
use crate::contract::cost::largest;
use crate::contract::interface::AxiWidth;
use crate::contract::{Core, Fits};
use crate::kernels::pp::tiled::command::GROUP;
use crate::kernels::pp::tiled::params::{ARRAYS, LANES, PORTS, TiledDesign, TiledOptions, WINDOW};

/// Shorter arrays have smaller leaves, which suit sparse particles and fine bins, but each has its own controller.
const LONGEST_ARRAYS: [u32; 3] = [*LANES.end(), 256, 128];
/// An array reads a particle a cycle, and its commands. A bus has this many bits for each, so that it never waits.
const BUS_BITS_AN_ARRAY: u32 = 80;

/// `asked` with other lanes, arrays, ports, window and bus, where those were not given.
pub fn candidates(asked: &TiledDesign, given: &TiledOptions, board: &Board, fits: Fits) -> Vec<TiledDesign> {
    let channels = (board.memory.channels as u32).min(*PORTS.end());
    let with = |lanes: u32, arrays: u32, window: u32| {
        let ports = given.ports.unwrap_or(arrays.min(channels));
        let bus = (arrays.div_ceil(ports) * BUS_BITS_AN_ARRAY).next_power_of_two();
        let axi_width = AxiWidth::try_from(bus).ok().filter(|_| given.shell.axi_width.is_none());
        TiledDesign { lanes, arrays, ports, window, axi_width: axi_width.unwrap_or(asked.axi_width), ..asked.clone() }
    };
    let arrays = given.arrays.map_or(given.ports.unwrap_or(1)..=*ARRAYS.end(), |arrays| arrays..=arrays);
    // Only a multiple of the SLRs fills them evenly.
    let more_arrays = board.slrs.as_ref().map_or(2, |slrs| slrs.percent.len() as u32);
    // Of the designs whose arrays are at most so long, the one with the most lanes.
    let fullest = |longest: u32, window: u32| {
        let lanes = given.lanes.map_or(*LANES.start()..=longest, |lanes| lanes..=lanes);
        let filled = |arrays| {
            let twins = largest(lanes.start() / 2..=lanes.end() / 2, |twins| fits(&with(2 * twins, arrays, window)))?;
            Some(with(2 * twins, arrays, window))
        };
        let enough = largest(arrays.clone(), |arrays| fits(&with(*lanes.end(), arrays, window)));
        let fewest = enough.unwrap_or(*arrays.start());
        (fewest..=*arrays.end().min(&(fewest + more_arrays))).rev().filter_map(filled).max_by_key(worth)
    };
    let mut designs: Vec<_> = LONGEST_ARRAYS.into_iter().filter_map(|longest| fullest(longest, asked.window)).collect();
    let Some(first) = designs.first().cloned() else { return vec![asked.clone()] };
    if given.window.is_none() && asked.window < asked.bins.min(*WINDOW.end()) {
        designs.extend(fullest(*LANES.end(), 2 * asked.window));
    }
    if given.arrays.is_none() {
        designs.push(with(first.lanes, (first.arrays / 2).max(*arrays.start()), asked.window));
    }
    let mut distinct = Vec::new();
    for design in designs {
        if !distinct.contains(&design) {
            distinct.push(design);
        }
    }
    distinct
}

/// Its lanes, less a hundredth if its leaves do not start at whole groups of particles.
fn worth(design: &TiledDesign) -> u64 {
    design.units() * if design.lanes.is_multiple_of(GROUP) { 100 } else { 99 }
}

pub fn shrunk(design: &TiledDesign, fits: Fits) -> Option<TiledDesign> {
    let with =
        |twins, arrays| TiledDesign { lanes: 2 * twins, arrays, ports: design.ports.min(arrays), ..design.clone() };
    let twins = design.lanes / 2;
    match largest(1..=design.arrays, |arrays| fits(&with(twins, arrays))) {
        Some(arrays) => Some(with(twins, arrays)),
        None => largest(1..=twins, |twins| fits(&with(twins, 1))).map(|twins| with(twins, 1)),
    }
}

pub fn alternatives(design: &TiledDesign, fits: Fits) -> Vec<TiledDesign> {
    let with_twins = |twins| TiledDesign { lanes: 2 * twins, ..design.clone() };
    let twins = largest(design.lanes / 2..=design.lanes.min(LANES.end() / 2), |twins| fits(&with_twins(twins)));
    let others = [
        with_twins(twins.unwrap_or(design.lanes / 2)),
        TiledDesign { arrays: 2 * design.arrays, ..design.clone() },
        TiledDesign { ports: 2 * design.ports, ..design.clone() },
        TiledDesign { window: 2 * design.window, ..design.clone() },
    ];
    let widest_bus = (design.axi_width.bits() < design.arrays.div_ceil(design.ports) * BUS_BITS_AN_ARRAY)
        .then(|| TiledDesign { axi_width: AxiWidth::default(), ..design.clone() });
    others
        .into_iter()
        .chain(widest_bus)
        .filter_map(|other| other.checked().ok())
        .filter(|other| other != design)
        .collect()
}
