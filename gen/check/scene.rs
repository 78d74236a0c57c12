//! A job on the simulator's bus, step by step, so that something can go wrong between the steps.

use anyhow::Result;
use fastrand::Rng;

use super::judge::judge;
use crate::contract::interface::Interface;
use crate::contract::interface::registers::{AP_IDLE, CONTROL};
use crate::contract::job::{Case, Outcome};
use crate::runtime::simulator::Simulator;
use crate::runtime::{Bus, MemoryMap, Placement, host};
use crate::support::errors::require;

/// A simulated kernel, and the job that the fault strikes.
pub struct Scene<'a> {
    pub simulator: &'a mut Simulator,
    pub interface: &'a Interface,
    pub random: &'a mut Rng,
    pub victim: &'a Case,
}

impl Scene<'_> {
    pub fn upload(&mut self) -> Result<MemoryMap> {
        let (job, memory) = (&self.victim.job, |port| self.simulator.memory(port));
        let map = MemoryMap::new(self.interface, job, Placement::AcrossPages(0), memory, Vec::new())?;
        host::upload(self.simulator, job, &map)?;
        host::set_arguments(self.simulator, self.interface, job, &map).map(|()| map)
    }

    pub fn start(&mut self) -> Result<()> {
        self.simulator.start()
    }

    pub fn finish(&mut self, map: &MemoryMap) -> Result<Outcome> {
        self.simulator.wait_for_done(self.victim.job.most_cycles(), &mut |_| {})?;
        let results = host::read_results(self.simulator, self.interface)?;
        Ok(Outcome { outputs: host::download(self.simulator, &self.victim.job, map)?, ..results })
    }

    /// Runs the victim without any fault, and gives its cycles.
    pub fn run(&mut self) -> Result<u64> {
        let map = self.upload()?;
        self.start()?;
        let outcome = self.finish(&map)?;
        judge(self.victim, &outcome)?;
        Ok(outcome.counters.cycles)
    }

    /// The kernel is idle, and stays so.
    pub fn expect_rest(&mut self, when: &str) -> Result<()> {
        let before = self.simulator.observe()?;
        self.simulator.idle(200)?;
        let control = self.simulator.read_register(CONTROL)?;
        require!(control == AP_IDLE, "{when} the control register reads {control:#x}, not just ap_idle");
        let after = self.simulator.observe()?;
        let moved = (after.bytes_read, after.bytes_written) != (before.bytes_read, before.bytes_written);
        require!(!moved && !after.memory_busy, "{when} the kernel still uses memory");
        Ok(())
    }
}
