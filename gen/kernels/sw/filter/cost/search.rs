//! The designs that `explore` ranks and `estimate` suggests.

use crate::contract::Fits;
use crate::contract::cost::largest;
use crate::contract::interface::AxiWidth;
use crate::kernels::sw::filter::params::{FilterDesign, FilterOptions, PES, SCORE_BITS};
use crate::kernels::sw::filter::shape::SEGMENT_PES;

/// A line of the profile a cycle, which is all that the core can take.
const FULL_BUS_BITS: u32 = 8 * SEGMENT_PES;

/// `asked` with other PEs and bits, where those were not given. `useful_pes` would hold all the queries at once.
pub fn candidates(asked: &FilterDesign, given: &FilterOptions, useful_pes: u64, fits: Fits) -> Vec<FilterDesign> {
    let useful_pes = useful_pes.clamp((*PES.start()).into(), (*PES.end()).into()) as u32;
    let mut designs = Vec::new();
    for score_bits in given.score_bits.map_or(SCORE_BITS, |bits| bits..=bits) {
        let design = FilterDesign { score_bits, ..asked.clone() };
        match longest(&design, useful_pes, fits).filter(|_| given.pes.is_none()) {
            Some(longest) => designs.extend(with_shorter(longest)),
            None => designs.push(FilterDesign { pes: given.pes.unwrap_or(*PES.start()), ..design }),
        }
    }
    designs
}

/// A slightly shorter chain may need no more passes, and much shorter ones are listed for comparison.
fn with_shorter(longest: FilterDesign) -> impl Iterator<Item = FilterDesign> {
    let segments = longest.pes / SEGMENT_PES;
    let mut lengths = [64, 63, 62, 60, 48, 32, 16, 8].map(|share| (segments * share).div_ceil(64)).to_vec();
    lengths.dedup();
    lengths.into_iter().map(move |segments| FilterDesign { pes: segments * SEGMENT_PES, ..longest.clone() })
}

/// The longest chain of up to so many PEs that fits.
pub fn longest(design: &FilterDesign, most_pes: u32, fits: Fits) -> Option<FilterDesign> {
    let with = |segments| FilterDesign { pes: segments * SEGMENT_PES, ..design.clone() };
    largest(1..=most_pes.min(*PES.end()).div_ceil(SEGMENT_PES), |segments| fits(&with(segments))).map(with)
}

pub fn alternatives(design: &FilterDesign, fits: Fits) -> Vec<FilterDesign> {
    let wider = FilterDesign { score_bits: design.score_bits + 1, ..design.clone() }.checked().ok();
    let bus = (design.axi_width.bits() < FULL_BUS_BITS)
        .then(|| FilterDesign { axi_width: AxiWidth::default(), ..design.clone() });
    [longest(design, 2 * design.pes, fits), wider, bus].into_iter().flatten().filter(|other| other != design).collect()
}
