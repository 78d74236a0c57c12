//! A device that holds a known design, and the sums over all that it ran.

use anyhow::Result;

use super::{Device, Placement, host, layout, require};
use crate::interface::Interface;
use crate::job::{Counters, Job, Outcome};

#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    pub passes: u64,
    pub updates: u64,
    pub counters: Counters,
}

pub struct Session {
    device: Box<dyn Device>,
    interface: Interface,
    totals: Totals,
    progress: Box<dyn FnMut(u64)>,
}

impl Session {
    /// Trusts the device to hold the design. Call `check_identity` before relying on it.
    pub fn new(device: Box<dyn Device>, interface: Interface) -> Self {
        Self { device, interface, totals: Totals::default(), progress: Box::new(|_| {}) }
    }

    pub fn check_identity(&mut self) -> Result<()> {
        host::check_identity(self.device.as_mut(), &self.interface)
    }

    /// During a job and after it, `progress` hears of the updates made since it last did.
    pub fn on_progress(&mut self, progress: impl FnMut(u64) + 'static) {
        self.progress = Box::new(progress);
    }

    /// How large a job's buffers may be, together, and fit whichever ports they are behind.
    pub fn memory_bytes(&self) -> u64 {
        let sizes = (0..self.interface.ports).map(|port| self.device.memory(port)).map(|range| range.end - range.start);
        layout::job_bytes(&self.interface, sizes.min().unwrap_or(0))
    }

    /// Runs a job that must succeed.
    pub fn run(&mut self, job: &Job) -> Result<Outcome> {
        let outcome = self.attempt(job, Placement::Aligned)?;
        let errors = self.interface.error_bits().into_iter().filter(|bit| outcome.errors.iter().any(|e| e == bit.name));
        let errors: Vec<_> = errors.map(|error| format!("{} ({})", error.name, error.description)).collect();
        require!(errors.is_empty(), "the kernel ended with {}", errors.join(" and "));
        Ok(outcome)
    }

    /// Runs a job that may end with an error status.
    pub fn attempt(&mut self, job: &Job, placement: Placement) -> Result<Outcome> {
        let Self { device, interface, totals, progress } = self;
        let mut told = 0;
        let outcome = host::run(device.as_mut(), interface, job, placement, &mut |cycles| {
            let fraction = (cycles as f64 / job.ideal_cycles.max(1) as f64).min(1.0);
            let done = ((fraction * job.updates as f64) as u64).clamp(told, job.updates);
            progress(done - std::mem::replace(&mut told, done));
        })?;
        totals.passes += 1;
        totals.updates += job.updates;
        totals.counters.cycles += outcome.counters.cycles;
        totals.counters.bytes_read += outcome.counters.bytes_read;
        totals.counters.bytes_written += outcome.counters.bytes_written;
        progress(job.updates - told);
        Ok(outcome)
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn device(&mut self) -> &mut dyn Device {
        self.device.as_mut()
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }
}
