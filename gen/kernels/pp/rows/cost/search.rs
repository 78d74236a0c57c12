//! The designs that `explore` ranks and `estimate` suggests.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::contract::cost::largest;
use crate::contract::interface::AxiWidth;
use crate::contract::{Core, Fits};
use crate::kernels::pp::BINS;
use crate::kernels::pp::rows::params::{LANES, RowsDesign, RowsOptions};
use crate::kernels::pp::rows::shape::Shape;

/// Beyond the fewest rows that fit, so many more are tried one by one.
const NEAR_ROWS: u64 = 8;
/// Windows of this many bins already leave most of a block RAM empty, so smaller ones only add passes.
const SMALLEST_WINDOW: u32 = 256;
/// A pass of fewer cycles than this is not cut into more windows: their launches would cost more than they save.
const SHORT_PASS: u64 = 65536;

/// For sets of these sizes whose histograms of `bins` are filled a window at a time, so that any `--bins` will do.
pub fn windowed_candidates(
    planned: &RowsDesign,
    given: &RowsOptions,
    sets: &[u64],
    bins: u32,
    fits: Fits,
) -> Result<Vec<RowsDesign>> {
    let whole = bins.next_power_of_two().clamp(*BINS.start(), *BINS.end());
    let mean_pairs = (sets.iter().sum::<u64>() / sets.len().max(1) as u64).pow(2);
    let (mut bins, mut designs) = (given.bins.unwrap_or(whole), Vec::new());
    loop {
        let found = lanes_and_buses(&RowsDesign { bins, ..planned.clone() }, given, sets, fits)?;
        let is_short = found.iter().any(|design| mean_pairs < SHORT_PASS * design.units() && fits(design));
        designs.extend(found);
        if is_short || given.bins.is_some() || bins <= SMALLEST_WINDOW {
            return Ok(designs);
        }
        bins /= 2;
    }
}

/// `asked` with other lanes and another bus, where those were not given. The other options change the answer.
pub fn lanes_and_buses(asked: &RowsDesign, given: &RowsOptions, sets: &[u64], fits: Fits) -> Result<Vec<RowsDesign>> {
    let mut widths = vec![asked.axi_width];
    if given.shell.axi_width.is_none() {
        // A bus that carries a particle a cycle is enough.
        widths.push(AxiWidth::try_from(Shape::of(asked).particle_bits())?);
    }
    let with_lanes = |axi_width| {
        let design = RowsDesign { axi_width, ..asked.clone() };
        let lanes = match given.lanes {
            Some(lanes) => BTreeSet::from([lanes]),
            None => lane_counts(shrunk(&design, fits).map_or(1, |most| most.lanes), sets),
        };
        lanes.into_iter().map(move |lanes| design.with_lanes(lanes))
    };
    Ok(widths.into_iter().flat_map(with_lanes).collect())
}

fn lane_counts(most: u32, sets: &[u64]) -> BTreeSet<u32> {
    let fewer = (0..).map(|power| 1 << power).take_while(|&lanes| lanes < most);
    // A small set's last row should be full too, and each lane lengthens its sweeps.
    let even = sets.iter().flat_map(|&particles| {
        let rows = particles.div_ceil(most.into()).max(1);
        (rows..rows + NEAR_ROWS).map(move |rows| particles.div_ceil(rows).max(1) as u32)
    });
    fewer.chain(even).chain([most]).collect()
}

pub fn shrunk(design: &RowsDesign, fits: Fits) -> Option<RowsDesign> {
    largest(LANES, |lanes| fits(&design.with_lanes(lanes))).map(|lanes| design.with_lanes(lanes))
}

pub fn alternatives(design: &RowsDesign, fits: Fits) -> Vec<RowsDesign> {
    let up_to_twice = design.lanes..=(2 * design.lanes).min(*LANES.end());
    let more_lanes = largest(up_to_twice, |lanes| fits(&design.with_lanes(lanes))).unwrap_or(design.lanes);
    let widest_bus = RowsDesign { axi_width: AxiWidth::default(), ..design.clone() };
    let fewer_windows = RowsDesign { bins: (2 * design.bins).min(*BINS.end()), ..design.clone() };
    [design.with_lanes(more_lanes), widest_bus, fewer_windows].into_iter().filter(|other| other != design).collect()
}

impl RowsDesign {
    fn with_lanes(&self, lanes: u32) -> Self {
        Self { lanes, ..self.clone() }
    }
}
