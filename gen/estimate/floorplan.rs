//! Which SLR of a stacked FPGA each part of a design goes to. No array lies in two.

use std::collections::BTreeSet;

use serde::Serialize;

use super::demand::{Demand, Needs};
use crate::contract::Arrays;
use crate::contract::cost::{Resources, largest};
use crate::support::units::counted;

/// Up to this share of its room, a design is better left in one SLR than spread.
const ROOMY: f64 = 0.7;

/// What a design may take of each SLR, from SLR0 up.
#[derive(Debug, Clone)]
pub struct Slrs {
    pub limits: Vec<Resources>,
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Floorplan {
    /// The shell's SLR.
    pub shell: usize,
    /// Each array's. Empty if all of the design lies with the shell.
    pub arrays: Vec<usize>,
    /// The largest share that it takes of any resource of any SLR.
    pub fullest: f64,
}

impl Slrs {
    pub fn hold(&self, needs: &Needs) -> bool {
        self.unspread(needs).any(|plan| plan.fullest <= 1.0) || self.spreadable(needs).is_some()
    }

    pub fn plan(&self, needs: &Needs) -> Option<Floorplan> {
        let emptiest = || self.unspread(needs).min_by(|one, other| one.fullest.total_cmp(&other.fullest));
        let plan = self.unspread(needs).find(Floorplan::is_roomy).or_else(|| self.spread(needs)).or_else(emptiest);
        plan.filter(|plan| plan.fullest <= 1.0)
    }

    /// All of the design in each SLR in turn.
    fn unspread(&self, needs: &Needs) -> impl Iterator<Item = Floorplan> {
        let shares = self.limits.iter().map(|&limit| Demand::scarcest(needs.whole, limit).share());
        shares.enumerate().map(|(shell, fullest)| Floorplan { shell, arrays: Vec::new(), fullest })
    }

    /// The design's arrays, if it has any and each of them finds room.
    fn spreadable(&self, needs: &Needs) -> Option<Arrays> {
        needs.arrays.filter(|arrays| self.places(needs, arrays.count) >= u64::from(arrays.count))
    }

    /// Why they do not hold a design that the FPGA as a whole would.
    pub fn shortage(&self, needs: &Needs) -> String {
        if let Some(arrays) = needs.arrays {
            let (kind, places) = (array_noun(needs), self.places(needs, arrays.count));
            return format!("no {kind} may lie in two SLRs, and so {places} of its {} have room", arrays.count);
        }
        let largest = self.limits.iter().max_by_key(|limit| limit.lut).copied().unwrap_or_default();
        let short = Demand::each(needs.whole, largest).into_iter().filter(Demand::is_short);
        format!("its array must lie in one SLR, where it needs {}", Demand::describe(short).unwrap_or_default())
    }

    /// The shell's SLR in a spread design: the lowest from which the crossings reach the top one.
    /// The memory and PCIe lie low.
    fn shell(&self) -> usize {
        self.limits.len().saturating_sub(3)
    }

    /// The share of an SLR's scarcest resource that is taken with so many of the design's `count` arrays in it.
    fn fullness(&self, needs: &Needs, count: u32, slr: usize, arrays: u64) -> f64 {
        let (whole, core) = (needs.whole.named(), needs.core.named());
        let demand = |(at, (resource, available)): (usize, (&'static str, f64))| {
            let shell = if slr == self.shell() { whole[at].1 - core[at].1 } else { 0.0 };
            Demand { resource, needed: shell + core[at].1 * arrays as f64 / f64::from(count), available }.share()
        };
        self.limits[slr].named().into_iter().enumerate().map(demand).fold(0.0, f64::max)
    }

    /// For how many of `count` arrays there is room.
    fn places(&self, needs: &Needs, count: u32) -> u64 {
        let most = |slr| largest(0..=count, |arrays| self.fullness(needs, count, slr, arrays.into()) <= 1.0);
        (0..self.limits.len()).map(|slr| most(slr).map(u64::from)).sum::<Option<u64>>().unwrap_or(0)
    }

    /// Each array goes where it leaves the most room.
    fn spread(&self, needs: &Needs) -> Option<Floorplan> {
        let arrays = self.spreadable(needs)?;
        let mut held = vec![0; self.limits.len()];
        for _ in 0..arrays.count {
            let with_one_more = |&slr: &usize| self.fullness(needs, arrays.count, slr, held[slr] + 1);
            let emptiest = (0..held.len()).min_by(|one, other| with_one_more(one).total_cmp(&with_one_more(other)))?;
            held[emptiest] += 1;
        }
        let mut slrs: Vec<_> = (0..held.len()).flat_map(|slr| vec![slr; held[slr] as usize]).collect();
        // A chain crosses one border at a time. It climbs through the SLRs, and its last section steps back towards the shell.
        let way_back = slrs.iter().rposition(|&slr| slr == self.shell() + 1).filter(|_| arrays.is_chain);
        if let Some(section) = way_back {
            slrs[section..].rotate_left(1);
        }
        let fullest = (0..held.len()).map(|slr| self.fullness(needs, arrays.count, slr, held[slr])).fold(0.0, f64::max);
        Some(Floorplan { shell: self.shell(), arrays: slrs, fullest })
    }
}

impl Floorplan {
    /// Whether it all lies in one SLR, with room to spare.
    pub fn is_roomy(&self) -> bool {
        self.arrays.is_empty() && self.fullest <= ROOMY
    }

    /// Such as `the shell in SLR1, 2 arrays in SLR0, 1 array in SLR1; the fullest SLR is 60% full`.
    pub fn describe(&self, needs: &Needs) -> String {
        let percent = 100.0 * self.fullest;
        if self.arrays.is_empty() {
            return format!("all of it in SLR{}, which is {percent:.0}% full", self.shell);
        }
        let held = |slr| self.arrays.iter().filter(|&&other| other == slr).count() as u64;
        let describe = |slr| format!(", {} in SLR{slr}", counted(held(slr), array_noun(needs)));
        let arrays: String = BTreeSet::from_iter(self.arrays.iter().copied()).into_iter().map(describe).collect();
        format!("the shell in SLR{}{arrays}; the fullest SLR is {percent:.0}% full", self.shell)
    }
}

/// What messages call one of the design's arrays.
fn array_noun(needs: &Needs) -> &'static str {
    if needs.arrays.is_some_and(|arrays| arrays.is_chain) { "section" } else { "array" }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn luts(lut: u64) -> Resources {
        Resources { lut, ..Resources::default() }
    }

    fn slrs(limits: &[u64]) -> Slrs {
        Slrs { limits: limits.iter().copied().map(luts).collect() }
    }

    /// A shell of 10 LUTs.
    fn needs(count: u32, each: u64, is_chain: bool) -> Needs {
        let (core, arrays) = (u64::from(count) * each, Arrays { count, is_chain, instance: |_| String::new() });
        let arrays = (count > 1).then_some(arrays);
        Needs { area: Default::default(), whole: luts(core + 10), core: luts(core), ports: 1, arrays }
    }

    #[test]
    fn arrays_that_fit_the_chip_but_not_its_slrs_are_refused() {
        let chip = slrs(&[100, 100]);
        assert!(chip.hold(&needs(2, 60, false)) && chip.hold(&needs(3, 50, false)));
        assert!(
            !chip.hold(&needs(3, 60, false)) && !chip.hold(&needs(2, 95, false)) && !chip.hold(&needs(1, 91, false))
        );
        assert_eq!(chip.shortage(&needs(3, 60, false)), "no array may lie in two SLRs, and so 2 of its 3 have room");
        assert_eq!(
            chip.shortage(&needs(1, 91, false)),
            "its array must lie in one SLR, where it needs 101 LUTs of 100"
        );
    }

    #[test]
    fn a_design_stays_whole_while_that_leaves_room() {
        let plan = |count, each| slrs(&[50, 100, 100]).plan(&needs(count, each, false));
        let whole = |shell, fullest| Some(Floorplan { shell, arrays: Vec::new(), fullest });
        assert_eq!([plan(2, 10), plan(2, 30), plan(1, 38)], [whole(0, 0.6), whole(1, 0.7), whole(1, 0.48)]);
        assert_eq!([plan(1, 85), plan(1, 91)], [whole(1, 0.95), None]);
        assert_eq!(plan(5, 30), Some(Floorplan { shell: 0, arrays: vec![0, 1, 1, 2, 2], fullest: 0.8 }));
        let spread = "the shell in SLR0, 1 array in SLR1, 1 array in SLR2; the fullest SLR is 45% full";
        assert_eq!(plan(2, 45).unwrap().describe(&needs(2, 45, false)), spread);
    }

    #[test]
    fn a_chain_crosses_one_border_at_a_time_from_the_shell_and_back() {
        for limits in [&[100, 100][..], &[100, 44, 100], &[100; 4]] {
            for count in 21..=60 {
                let Floorplan { shell, arrays, .. } = slrs(limits).plan(&needs(count, 3, true)).unwrap();
                let way = [&[shell], &arrays[..], &[shell]].concat();
                assert_eq!(arrays.len(), count as usize);
                assert!(way.windows(2).all(|step| step[0].abs_diff(step[1]) <= 1), "{way:?}");
            }
        }
    }
}
