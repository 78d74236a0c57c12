//! The hardware against the golden model: a kernel's cases under every kind of memory, and faults that suit any kernel.

mod faults;
mod judge;
mod registers;
mod scene;
mod trial;
pub mod verdict;

pub use self::trial::Trial;
use self::trial::{MEMORIES, run_case};
use crate::contract::job::Case;
use crate::runtime::Placement;

/// A longer case is there to fill a counter, and runs behind the first kind of memory only.
const LONG_CYCLES: u64 = 200_000;

/// A placement from a seed.
type SeededPlacement = fn(u64) -> Placement;

/// One job as real work would run it.
pub fn single(case: &Case) -> Trial<'_> {
    Trial::new(&case.name, move |device, _, progress| run_case(device, case, Placement::Aligned, progress))
}

/// About how many cycles the simulated suite takes, without its stalls.
pub fn suite_cycles(cases: &[Case]) -> u64 {
    let all_rounds = |cycles| if cycles > LONG_CYCLES { cycles } else { cycles * MEMORIES.len() as u64 };
    cases.iter().map(|case| all_rounds(case.job.ideal_cycles)).sum()
}

/// Every case under every memory, and the faults. A card has only the memory that it has, and no faults on demand.
pub fn suite(cases: &[Case], simulated: bool) -> Vec<Trial<'_>> {
    let placements: [(&str, SeededPlacement); 3] = [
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
            trials.push(Trial::new(format!("{} ({conditions})", case.name), move |device, random, progress| {
                if let Some(simulator) = device.bus().simulator() {
                    memory.apply(simulator, random)?;
                }
                run_case(device, case, place(random.u64(..)), progress)
            }));
        }
        // Each kind of check comes once before any is repeated, so that broken hardware fails early.
        if simulated && round == 0 {
            trials.extend(faults::trials(cases));
        }
    }
    trials
}
