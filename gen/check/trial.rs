//! One named check, and the kinds of memory that it may run behind.

use anyhow::Result;
use fastrand::Rng;

use super::judge::judge;
use crate::contract::job::Case;
use crate::runtime::simulator::{DramSpeed, Simulator, Stalls};
use crate::runtime::{Device, Placement};
use crate::support::Progress;

/// How the simulated memory behaves. Without a timing it has the board's.
pub struct MemoryStyle {
    pub name: &'static str,
    pub timing: Option<DramSpeed>,
    pub stalls: Stalls,
}

pub const MEMORIES: [MemoryStyle; 5] = {
    const PERFECT: Option<DramSpeed> = Some(DramSpeed::PERFECT);
    [
        MemoryStyle { name: "no stalls", timing: None, stalls: Stalls::NONE },
        MemoryStyle { name: "instant memory", timing: PERFECT, stalls: Stalls::NONE },
        MemoryStyle { name: "short stalls", timing: PERFECT, stalls: Stalls { percent: [40; 5], longest: 2 } },
        MemoryStyle { name: "slow reads", timing: None, stalls: Stalls { percent: [70, 80, 10, 10, 10], longest: 40 } },
        MemoryStyle {
            name: "slow writes",
            timing: PERFECT,
            stalls: Stalls { percent: [10, 10, 70, 80, 80], longest: 100 },
        },
    ]
};

impl MemoryStyle {
    pub fn apply(&self, simulator: &mut Simulator, random: &mut Rng) -> Result<()> {
        simulator.open_address_space();
        simulator.set_timing(self.timing)?;
        simulator.set_stalls(self.stalls, random.u64(..))
    }
}

type Steps<'a> = Box<dyn Fn(&mut Device, &mut Rng, Progress) -> Result<()> + 'a>;

/// One named check.
pub struct Trial<'a> {
    pub name: String,
    steps: Steps<'a>,
}

impl<'a> Trial<'a> {
    pub(super) fn new(
        name: impl Into<String>,
        steps: impl Fn(&mut Device, &mut Rng, Progress) -> Result<()> + 'a,
    ) -> Self {
        Self { name: name.into(), steps: Box::new(steps) }
    }

    /// Its stalls and addresses follow from the seed and its name, whichever trials ran before it.
    pub fn run(&self, device: &mut Device, seed: u64, progress: Progress) -> Result<()> {
        let seed = self.name.bytes().fold(seed, |seed, byte| Rng::with_seed(seed ^ u64::from(byte)).u64(..));
        (self.steps)(device, &mut Rng::with_seed(seed), progress)
    }
}

pub fn run_case(device: &mut Device, case: &Case, placement: Placement, progress: Progress) -> Result<()> {
    device.submit(case.job.clone(), placement, progress)?;
    judge(case, &device.wait(progress)?)
}
