//! The designs that `explore` ranks and `estimate` suggests.

use std::collections::BTreeSet;

use crate::contract::Fits;
use crate::contract::cost::largest;
use crate::contract::interface::AxiWidth;
use crate::kernels::sw::pairs::params::{MOST_ARRAYS, PairsDesign, PairsOptions, max_target_for};

/// `asked` for queries and targets of each of these lengths, with any arrays and bus, as far as those were not given.
pub fn candidates(
    asked: &PairsDesign,
    given: &PairsOptions,
    [queries, targets]: [Vec<u32>; 2],
    fits: Fits,
) -> Vec<PairsDesign> {
    let or_given = |given: Option<u32>, tried: Vec<u32>| given.map_or(tried, |given| vec![given]);
    let widths = AxiWidth::ALL.into_iter().filter(|it| given.shell.axi_width.is_none_or(|given| given == it.bits()));
    // Deeper rings hold more pairs, so the array waits less for the walker.
    let rings: BTreeSet<_> = targets.into_iter().map(max_target_for).flat_map(|least| [least, 2 * least]).collect();
    let mut designs = vec![asked.clone()];
    for axi_width in widths {
        for pes in or_given(given.pes, queries.clone()) {
            for max_target in or_given(given.max_target, Vec::from_iter(rings.clone())) {
                let Ok(design) = (PairsDesign { axi_width, pes, max_target, ..asked.clone() }).checked() else {
                    continue;
                };
                let most = fullest(&design, MOST_ARRAYS, fits).map_or(1, |fullest| fullest.arrays);
                let mut counts = [8, 7, 6, 4, 2, 1].map(|eighths| (most * eighths).div_ceil(8)).to_vec();
                counts.dedup();
                designs.extend(
                    or_given(given.arrays, counts).into_iter().map(|arrays| PairsDesign { arrays, ..design.clone() }),
                );
            }
        }
    }
    designs
}

/// With as many arrays as fit, up to so many.
pub fn fullest(design: &PairsDesign, most: u32, fits: Fits) -> Option<PairsDesign> {
    let with = |arrays| PairsDesign { arrays, ..design.clone() };
    largest(1..=most.min(MOST_ARRAYS), |arrays| fits(&with(arrays))).map(with)
}

pub fn alternatives(design: &PairsDesign, fits: Fits) -> Vec<PairsDesign> {
    let changes = [
        fullest(design, 2 * design.arrays, fits),
        PairsDesign { max_target: 2 * design.max_target, ..design.clone() }.checked().ok(),
        Some(PairsDesign { axi_width: AxiWidth::default(), ..design.clone() }),
    ];
    changes.into_iter().flatten().filter(|other| other != design).collect()
}
