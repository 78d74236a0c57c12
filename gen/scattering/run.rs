//! Sends a plan's passes to an engine, and joins blocks and windows into one histogram for each term.

use anyhow::{Result, ensure};

use super::plan::{Plan, Term};
use crate::device::{HardwareFault, Session};
use crate::kernels::pp::{self, Design, Histogram, Particle, Pass, Sets, model};

pub enum Engine<'a> {
    Device(&'a mut Session),
    /// The fast model, which tells of each batch of pairs that it has done.
    Model(&'a (dyn Fn(u64) + Sync)),
}

impl Engine<'_> {
    /// The model has no block RAM to save, so it takes the widest windows. The sums are the same. Its quick paths
    /// want room for the distances between the corners of boxes, which reach further than any pair.
    fn design(&self, plan: &Plan) -> Design {
        let widest = (2 * plan.grid.bins).next_power_of_two().clamp(*pp::BINS.start(), *pp::BINS.end());
        match self {
            Engine::Device(_) => plan.design.clone(),
            Engine::Model(_) => Design { bins: widest, ..plan.design.clone() },
        }
    }

    /// The pairs that this engine will go through, windows included.
    pub fn work(&self, plan: &Plan) -> u64 {
        plan.pairs().saturating_mul(plan.grid.bins.div_ceil(self.design(plan).bins).into())
    }

    /// All the grid's bins for one term.
    pub fn histogram(&mut self, plan: &Plan, term: Term) -> Result<Histogram> {
        let design = self.design(plan);
        let block = plan.design.block(match self {
            Engine::Device(session) => session.memory_bytes(),
            Engine::Model(_) => u64::MAX,
        })?;
        gather(plan, term, block, design.bins, |pass| match self {
            Engine::Device(session) => Histogram::read(&design, &session.run(&pass.job(&design)?)?),
            Engine::Model(progress) => pass.check(&design).map(|()| model::histogram(&design, pass, *progress)),
        })
    }
}

fn gather(
    plan: &Plan,
    term: Term,
    block: usize,
    window: u32,
    mut run: impl FnMut(&Pass) -> Result<Histogram>,
) -> Result<Histogram> {
    let bins = plan.grid.bins as usize;
    let (mut sums, mut moments) = (vec![0i128; bins], vec![0i128; if plan.design.moments { bins } else { 0 }]);
    let mut inside = 0;
    for pass in plan.passes_of(term, block, window) {
        let part = run(&pass)?;
        for (totals, part) in [(&mut sums, &part.sums), (&mut moments, &part.moments)] {
            let totals = totals.iter_mut().skip(pass.first_bin as usize);
            totals.zip(part).for_each(|(total, part)| *total = total.wrapping_add(*part));
        }
        inside += i128::from(pass.sets.pairs()) - i128::from(part.outside);
    }
    // The host knows both totals from the weights alone, so a faulty card does not go unnoticed.
    let sets = plan.particles(term);
    let (found, expected) = (sums.iter().fold(0i128, |all, sum| all.wrapping_add(*sum)), total_product(sets));
    ensure!(
        (inside, found) == (sets.pairs().into(), expected),
        HardwareFault(format!(
            "the bins hold {inside} pairs that add up to {found}, but there are {} that add up to {expected}",
            sets.pairs()
        ))
    );
    Ok(Histogram { sums, moments, outside: 0 })
}

/// The sum of the weight products of all pairs.
fn total_product(sets: Sets) -> i128 {
    match sets {
        Sets::One(set) => (weight_sum(set, 1).pow(2) - weight_sum(set, 2)) / 2,
        Sets::Two(first, second) => weight_sum(first, 1) * weight_sum(second, 1),
    }
}

/// The sum of the weights, each raised to `power`.
pub fn weight_sum(set: &[Particle], power: u32) -> i128 {
    set.iter().map(|particle| i128::from(particle.weight).pow(power)).sum()
}

#[cfg(test)]
mod tests {
    use super::super::grid::{GridFlags, Purpose};
    use super::super::plan::{Group, Hardware};
    use super::*;
    use crate::kernels::pp::golden;

    /// Two sets of 40 and 23 particles, over four windows of 16 bins.
    fn plan() -> Plan {
        let mut random = fastrand::Rng::with_seed(3);
        let points: Vec<_> = (0..63).map(|_| [(); 3].map(|()| f64::from(random.u8(..36)))).collect();
        let groups = [0..40, 40..63].map(|members| Group {
            weights: members.clone().map(|_| f64::from(random.i8(..))).collect(),
            members: members.collect(),
        });
        let hardware = Hardware::Open(pp::Flags { bins: Some(16), moments: true, ..Default::default() });
        let flags = GridFlags { grid: Some(1.0), bin_width: Some(1.0) };
        Plan::new(&points, &groups, Purpose::Histogram, flags, &hardware).unwrap()
    }

    #[test]
    fn blocks_and_windows_add_up_to_one_pass_over_everything() {
        let plan = plan();
        assert_eq!(plan.windows(), 4);
        let (wide, bins) = (Design { bins: 64, ..plan.design.clone() }, plan.grid.bins as usize);
        for term in plan.terms() {
            let whole = golden::histogram(&wide, &Pass { sets: plan.particles(term), bin_shift: 0, first_bin: 0 });
            for block in [1, 7, 39, 40] {
                let joined = gather(&plan, term, block, 16, |pass| Ok(golden::histogram(&plan.design, pass))).unwrap();
                assert_eq!((&joined.sums[..], &joined.moments[..]), (&whole.sums[..bins], &whole.moments[..bins]));
            }
        }
    }

    #[test]
    fn a_small_memory_cuts_the_sets_into_blocks_that_fit_it() {
        let plan = plan();
        let passes: Vec<_> = plan.passes(16 * 64 + 2 * 20 * 16).unwrap().collect();
        assert_eq!(passes.len(), (3 + 4 + 3) * 4);
        assert!(passes.iter().flat_map(|pass| pass.sets.both()).all(|set| set.len() <= 20));
        assert!(plan.passes(1000).is_err());
    }

    #[test]
    fn an_engine_that_miscounts_is_a_hardware_fault() {
        let plan = plan();
        let faults: [fn(&mut Histogram); 2] = [|part| part.sums[3] += 1, |part| part.outside += 1];
        for fault in faults {
            let result = gather(&plan, Term { first: 0, second: 0 }, 40, 16, |pass| {
                let mut part = golden::histogram(&plan.design, pass);
                fault(&mut part);
                Ok(part)
            });
            assert!(result.unwrap_err().is::<HardwareFault>());
        }
    }
}
