//! The hardware against the golden model: a kernel's cases under every kind of memory, and faults that suit any kernel.

mod faults;
mod registers;

use anyhow::{Context, Result, bail};
use fastrand::Rng;

use crate::device::simulator::{Simulator, Stalls, Timing};
use crate::device::{HardwareFault, Placement, Session, require};
use crate::job::{Case, Expected, Outcome};

/// A longer case is there to fill a counter, and runs behind the first kind of memory only.
const LONG_CYCLES: u64 = 200_000;

/// How the simulated memory behaves. Without a timing it has the board's.
struct Memory {
    name: &'static str,
    timing: Option<Timing>,
    stalls: Stalls,
}

const MEMORIES: [Memory; 5] = {
    const PERFECT: Option<Timing> = Some(Timing::PERFECT);
    [
        Memory { name: "no stalls", timing: None, stalls: Stalls::NONE },
        Memory { name: "instant memory", timing: PERFECT, stalls: Stalls::NONE },
        Memory { name: "short stalls", timing: PERFECT, stalls: Stalls { percent: [40; 5], longest: 2 } },
        Memory { name: "slow reads", timing: None, stalls: Stalls { percent: [70, 80, 10, 10, 10], longest: 40 } },
        Memory { name: "slow writes", timing: PERFECT, stalls: Stalls { percent: [10, 10, 70, 80, 80], longest: 100 } },
    ]
};

type Place = fn(u64) -> Placement;
type Steps<'a> = Box<dyn Fn(&mut Session, &mut Rng) -> Result<()> + 'a>;

/// One named check.
pub struct Trial<'a> {
    pub name: String,
    steps: Steps<'a>,
}

impl<'a> Trial<'a> {
    fn new(name: impl Into<String>, steps: impl Fn(&mut Session, &mut Rng) -> Result<()> + 'a) -> Self {
        Self { name: name.into(), steps: Box::new(steps) }
    }

    /// Its stalls and addresses follow from the seed and its name, whichever trials ran before it.
    pub fn run(&self, session: &mut Session, seed: u64) -> Result<()> {
        let seed = self.name.bytes().fold(seed, |seed, byte| Rng::with_seed(seed ^ u64::from(byte)).u64(..));
        (self.steps)(session, &mut Rng::with_seed(seed))
    }
}

/// One job as real work would run it.
pub fn single(case: &Case) -> Trial<'_> {
    Trial::new(&case.name, move |session, _| run_case(session, case, Placement::Aligned))
}

/// About how many cycles the simulated suite takes, without its stalls.
pub fn suite_cycles(cases: &[Case]) -> u64 {
    let all_rounds = |cycles| if cycles > LONG_CYCLES { cycles } else { cycles * MEMORIES.len() as u64 };
    cases.iter().map(|case| all_rounds(case.job.ideal_cycles)).sum()
}

/// Every case under every memory, and the faults. A card has only the memory that it has, and no faults on demand.
pub fn suite(cases: &[Case], simulated: bool) -> Vec<Trial<'_>> {
    let placements: [(&str, Place); 3] = [
        ("aligned", |_| Placement::Aligned),
        ("across 4 KiB", Placement::AcrossPages),
        ("across 4 GiB", Placement::Across4Gib),
    ];
    let mut trials = Vec::new();
    let rounds = if simulated { MEMORIES.len() } else { placements.len() };
    for (round, memory) in MEMORIES.iter().enumerate().take(rounds) {
        for (index, case) in cases.iter().enumerate() {
            if round > 0 && case.job.ideal_cycles > LONG_CYCLES {
                continue;
            }
            let (place_name, place) = placements[(round + index) % placements.len()];
            let conditions = if simulated { format!("{}, {place_name}", memory.name) } else { place_name.to_owned() };
            trials.push(Trial::new(format!("{} ({conditions})", case.name), move |session, random| {
                if let Some(simulator) = session.device().simulator() {
                    memory.apply(simulator, random)?;
                }
                run_case(session, case, place(random.u64(..)))
            }));
        }
        // Each kind of check comes once before any is repeated, so that broken hardware fails early.
        if simulated && round == 0 {
            trials.extend(faults::trials(cases));
        }
    }
    trials
}

impl Memory {
    fn apply(&self, simulator: &mut Simulator, random: &mut Rng) -> Result<()> {
        simulator.open_address_space();
        simulator.set_timing(self.timing)?;
        simulator.set_stalls(self.stalls, random.u64(..))
    }
}

fn run_case(session: &mut Session, case: &Case, placement: Placement) -> Result<()> {
    judge(case, &session.attempt(&case.job, placement)?)
}

/// Holds an outcome to the case's golden answer.
fn judge(case: &Case, outcome: &Outcome) -> Result<()> {
    let (found, golden) = (error_list(&outcome.errors), error_list(&case.errors));
    require!(found == golden, "the status register shows {found}, but should show {golden}");
    for expected in &case.outputs {
        let found = outcome.output(&expected.argument)?.get(..expected.bytes.len());
        let found = found.with_context(|| format!("'{}' is shorter than its golden answer", expected.argument))?;
        if let Some(bit) = first_wrong_bit(expected, found) {
            bail!(HardwareFault((expected.explain)(bit, &expected.bytes, found)));
        }
    }
    Ok(())
}

fn error_list(errors: &[String]) -> String {
    let mut errors = errors.to_vec();
    errors.sort();
    if errors.is_empty() { "no error".to_owned() } else { errors.join(" and ") }
}

fn first_wrong_bit(expected: &Expected, found: &[u8]) -> Option<usize> {
    expected.bytes.iter().zip(found).enumerate().find_map(|(index, (golden, found))| {
        let matters = expected.mask.as_ref().and_then(|mask| mask.get(index)).unwrap_or(&u8::MAX);
        let wrong = (golden ^ found) & matters;
        (wrong != 0).then(|| 8 * index + wrong.trailing_zeros() as usize)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_wrong_bit_is_one_that_matters() {
        let expected = |mask| Expected {
            argument: String::new(),
            bytes: vec![0x00, 0xf0],
            mask,
            explain: Box::new(|_, _, _| String::new()),
        };
        assert_eq!(first_wrong_bit(&expected(None), &[0x00, 0xf0]), None);
        assert_eq!(first_wrong_bit(&expected(None), &[0x04, 0x30]), Some(2));
        assert_eq!(first_wrong_bit(&expected(Some(vec![0xfb, 0x80])), &[0x04, 0x30]), Some(15));
    }
}
