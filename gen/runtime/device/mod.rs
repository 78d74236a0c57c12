//! A place that runs one design's jobs, in order.
//!
//! The kernel runs by itself, so no thread is needed to overlap it with the host: a job is uploaded while the one before
//! it runs, and is started before that one's outputs are downloaded.

use std::collections::VecDeque;

use anyhow::{Context, Result};

use super::bus::Bus;
use super::host;
use super::layout::{self, MemoryMap, Placement, Region};
use crate::boards::Clock;
use crate::contract::interface::Interface;
use crate::contract::job::{BufferKey, Counters, Job, Outcome};
use crate::support::Progress;
use crate::support::errors::require_working;

/// The sums over all that a device ran.
#[derive(Debug, Clone, Copy, Default)]
pub struct Totals {
    /// `simulated` or `card`.
    pub source: &'static str,
    /// A card's.
    pub clock: Option<Clock>,
    pub passes: u64,
    pub updates: u64,
    pub counters: Counters,
    pub bytes_uploaded: u64,
    pub bytes_downloaded: u64,
}

pub struct Device {
    bus: Box<dyn Bus>,
    interface: Interface,
    totals: Totals,
    /// Inputs that outlive their job, the most recently uploaded last.
    resident: Vec<Region>,
    /// The jobs whose buffers are in memory. The first is running.
    queue: VecDeque<(Job, MemoryMap)>,
    /// Jobs that had to end to make room, and that nobody has waited for yet.
    ended: VecDeque<Outcome>,
    has_failed: bool,
}

impl Device {
    /// Trusts the bus to lead to that design. Call `check_identity` before relying on it.
    pub fn new(bus: Box<dyn Bus>, interface: Interface) -> Self {
        let totals = Totals { source: bus.source(), clock: bus.clock(), ..Totals::default() };
        Self {
            bus,
            interface,
            totals,
            resident: Vec::new(),
            queue: VecDeque::new(),
            ended: VecDeque::new(),
            has_failed: false,
        }
    }

    pub fn check_identity(&mut self) -> Result<()> {
        host::check_identity(self.bus.as_mut(), &self.interface)
    }

    /// How large a job's buffers may be, together, and fit whichever ports they are behind.
    pub fn memory_bytes(&self) -> u64 {
        let sizes = (0..self.interface.ports).map(|port| self.bus.memory(port)).map(|range| range.end - range.start);
        layout::job_bytes(&self.interface, sizes.min().unwrap_or(0))
    }

    /// Uploads a job, which starts when those before it have ended. It waits for them only if memory is short.
    pub fn submit(&mut self, job: Job, placement: Placement, progress: Progress) -> Result<()> {
        if self.queue.is_empty() {
            // Another program's job may still be writing where these inputs would go.
            host::expect_idle(self.bus.as_mut())?;
        }
        let map = self.make_room(&job, placement, progress)?;
        self.totals.bytes_uploaded += host::upload(self.bus.as_mut(), &job, &map)?;
        self.resident.extend(map.regions.iter().filter(|it| it.key.is_some() && !it.is_resident).cloned());
        self.queue.push_back((job, map));
        if self.queue.len() == 1 { self.start_first() } else { Ok(()) }
    }

    /// The outcome of the oldest job that was submitted. An error status is part of it.
    pub fn wait(&mut self, progress: Progress) -> Result<Outcome> {
        self.ended.pop_front().map_or_else(|| self.end_first(progress), Ok)
    }

    /// Runs jobs that must succeed. Each is made, and the outcome before it is used, while the kernel is at work.
    pub fn run_all<T>(
        &mut self,
        jobs: impl IntoIterator<Item = Result<(T, Job)>>,
        progress: Progress,
        mut each: impl FnMut(T, Outcome) -> Result<()>,
    ) -> Result<()> {
        let run = || {
            let mut running = None;
            for next in jobs {
                let (tag, job) = next?;
                self.submit(job, Placement::Aligned, progress)?;
                running.replace(tag).map_or(Ok(()), |tag| each(tag, self.wait_for_success(progress)?))?;
            }
            running.map_or(Ok(()), |tag| each(tag, self.wait_for_success(progress)?))
        };
        run().inspect_err(|_| {
            // The next user must find a kernel that is idle, and none of these outcomes.
            self.queue.truncate(1);
            let _ = self.end_first(&|_| ());
            self.ended.clear();
            self.has_failed = true;
        })
    }

    /// Runs one job that must succeed.
    pub fn run(&mut self, job: Job, progress: Progress) -> Result<Outcome> {
        let mut only = Outcome::default();
        self.run_all([Ok((&mut only, job))], progress, |only, outcome| {
            *only = outcome;
            Ok(())
        })?;
        Ok(only)
    }

    /// Frees an input that no later job will read.
    pub fn forget(&mut self, key: BufferKey) {
        self.resident.retain(|region| region.key != Some(key));
    }

    /// After a failure its memory, or even its bitstream, may be another.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Counts on from what the same device did with another design.
    pub fn resume(&mut self, earlier: Totals) {
        self.totals = Totals { clock: self.totals.clock, ..earlier };
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn close(mut self) -> Result<Totals> {
        self.bus.close().map(|()| self.totals)
    }

    pub fn bus(&mut self) -> &mut dyn Bus {
        self.bus.as_mut()
    }

    pub fn interface(&self) -> &Interface {
        &self.interface
    }

    fn wait_for_success(&mut self, progress: Progress) -> Result<Outcome> {
        let outcome = self.wait(progress)?;
        let errors = self.interface.error_bits().into_iter().filter(|bit| outcome.errors.iter().any(|e| e == bit.name));
        let errors: Vec<_> = errors.map(|error| format!("{} ({})", error.name, error.description)).collect();
        require_working!(errors.is_empty(), "the kernel ended with {}", errors.join(" and "));
        Ok(outcome)
    }

    fn make_room(&mut self, job: &Job, placement: Placement, progress: Progress) -> Result<MemoryMap> {
        loop {
            let queued = || self.queue.iter().flat_map(|(_, map)| &map.regions);
            let taken = self.resident.iter().chain(queued()).collect();
            let shortage = match MemoryMap::new(&self.interface, job, placement, |port| self.bus.memory(port), taken) {
                Ok(map) => return Ok(map),
                Err(shortage) => shortage,
            };
            // Evict other files' buffers first, then the newest: a repeated scan reuses the oldest soonest.
            let is_needed = |it: &Region| job.lasting.iter().any(|(_, key)| Some(*key) == it.key);
            let is_related =
                |it: &Region| job.lasting.iter().any(|(_, key)| Some(key.whole) == it.key.map(|it| it.whole));
            let idle = self.resident.iter().enumerate().filter(|(_, it)| !queued().any(|used| used.holds(it)));
            match idle.max_by_key(|(_, it)| (!is_needed(it), !is_related(it))) {
                Some((at, it)) if !is_needed(it) || self.queue.is_empty() => drop(self.resident.remove(at)),
                _ if self.queue.is_empty() => return Err(shortage),
                _ => {
                    let outcome = self.end_first(progress)?;
                    self.ended.push_back(outcome);
                }
            }
        }
    }

    fn start_first(&mut self) -> Result<()> {
        let Some((job, map)) = self.queue.front() else { return Ok(()) };
        let started = host::set_arguments(self.bus.as_mut(), &self.interface, job, map).and_then(|()| self.bus.start());
        started.inspect_err(|_| self.queue.clear())
    }

    fn end_first(&mut self, progress: Progress) -> Result<Outcome> {
        let ((job, map), mut told) = (self.queue.pop_front().context("no job was submitted")?, 0);
        let waited = self.bus.wait_for_done(job.most_cycles(), &mut |cycles| {
            let fraction = (cycles as f64 / job.ideal_cycles.max(1) as f64).min(1.0);
            let done = ((fraction * job.updates as f64) as u64).clamp(told, job.updates);
            progress(done - std::mem::replace(&mut told, done));
        });
        let results = waited.and_then(|()| host::read_results(self.bus.as_mut(), &self.interface));
        let mut outcome = results.inspect_err(|_| self.queue.clear())?;
        self.start_first()?;
        outcome.outputs = host::download(self.bus.as_mut(), &job, &map)?;
        progress(job.updates - told);

        let totals = &mut self.totals;
        totals.passes += 1;
        totals.updates += job.updates;
        totals.counters.cycles += outcome.counters.cycles;
        totals.counters.bytes_read += outcome.counters.bytes_read;
        totals.counters.bytes_written += outcome.counters.bytes_written;
        totals.bytes_downloaded += outcome.outputs.iter().map(|(_, bytes)| bytes.len() as u64).sum::<u64>();
        Ok(outcome)
    }
}

#[cfg(test)]
mod tests;
