//! Runs trials until one fails, and says how to see that failure again.

use anyhow::Result;

use super::trial::Trial;
use crate::runtime::Device;
use crate::support::Progress;
use crate::support::errors::HardwareFault;

pub struct Examination<'a> {
    pub trials: &'a [Trial<'a>],
    pub seed: u64,
    /// The command that runs these trials with this seed.
    pub command: String,
}

impl Examination<'_> {
    /// A simulation of another design still runs until it gives a wrong answer, which says more than its identity does.
    pub fn run(&self, device: &mut Device, progress: Progress, passed: impl Fn()) -> Result<()> {
        let simulated = device.bus().simulator().is_some();
        let reproduction = format!("to reproduce: {}", self.command);
        let reproducible = |fault| HardwareFault::new(format!("{fault}\n{reproduction}")).into();
        let identity = match device.check_identity() {
            // Nothing guards a card's memory from a kernel that reads its arguments differently.
            Err(error) if !simulated || !error.is::<HardwareFault>() => return Err(error),
            identity => identity,
        };
        for trial in self.trials {
            match trial.run(device, self.seed, progress) {
                Ok(()) => passed(),
                Err(error) if error.is::<HardwareFault>() => {
                    let mut lines = vec![format!("the check '{}' failed: {error:#}", trial.name)];
                    lines.extend(identity.err().map(|error| format!("note: {error}")));
                    lines.push(reproduction);
                    if self.trials.len() > 1 {
                        let only = shlex::try_quote(&trial.name)?;
                        lines.push(match simulated {
                            true => format!("to trace it alone, add: --only {only} --waves failure.fst"),
                            false => format!("to run it alone, add: --only {only}"),
                        });
                    }
                    return Err(HardwareFault::new(lines.join("\n")).into());
                }
                // A violation while the identity was read has ended the simulator, and is the real cause.
                Err(error) => return identity.map_err(reproducible).and(Err(error)),
            }
        }
        identity.map_err(reproducible)
    }
}
