//! Devices that run the jobs of many threads. Each takes the next when it is free, and uploads one while it runs another.

use std::iter::{from_fn, once};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::{panic, thread};

use anyhow::{Context, Result};
use crossbeam_channel::{Receiver, Sender};

use super::Standing;
use crate::contract::job::{Job, Outcome};
use crate::runtime::Device;
use crate::support::Progress;

/// A device that fails drops the senders of its jobs.
type Request = (Sender<Outcome>, Job);

pub struct JobQueue {
    requests: Sender<Request>,
    pub devices: usize,
    /// The most that a job's buffers may take.
    pub memory_bytes: u64,
}

impl JobQueue {
    /// Keeps the devices at work while `work` runs. One with a standing may fail, if another is left.
    pub fn serve<T>(
        devices: Vec<(&mut Device, Option<&mut Standing>)>,
        progress: Progress,
        note: &(dyn Fn(&str) + Sync),
        work: impl FnOnce(&JobQueue) -> Result<T>,
    ) -> Result<T> {
        let (requests, waiting) = crossbeam_channel::unbounded();
        let memory_bytes = devices.iter().map(|(device, _)| device.memory_bytes()).min().unwrap_or(0);
        let queue = JobQueue { requests, devices: devices.len(), memory_bytes };
        let [idle, living] = &[devices.len(); 2].map(AtomicUsize::new);
        thread::scope(|scope| {
            let start = move |(device, standing): (_, Option<_>)| {
                let waiting = waiting.clone();
                scope.spawn(move || match (run_jobs(device, &waiting, idle, progress), standing) {
                    (Err(error), Some(standing)) => {
                        Standing::lose(standing, error, living.fetch_sub(1, SeqCst) > 1, note)
                    }
                    (ended, _) => ended,
                })
            };
            let threads: Vec<_> = devices.into_iter().map(start).collect();
            // The braces move the queue, so it is dropped as `work` ends, even by a panic. That ends the threads.
            let result = work(&{ queue });
            // Why the last device failed says more than that it did.
            threads
                .into_iter()
                .try_for_each(|it| it.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
                .and(result)
        })
    }

    /// The outcomes of so many jobs, which must succeed. A job is made again if its device fails.
    pub fn run(&self, count: usize, make: impl Fn(usize) -> Job) -> Result<Vec<Outcome>> {
        let submit = |index| {
            let (reply, outcome) = crossbeam_channel::bounded(1);
            self.requests.send((reply, make(index))).ok().map(|()| outcome).context("no device is left")
        };
        let wait = |(index, mut outcome): (usize, Receiver<Outcome>)| loop {
            match outcome.recv() {
                Ok(outcome) => return Ok(outcome),
                Err(_) => outcome = submit(index)?,
            }
        };
        (0..count).map(submit).collect::<Result<Vec<_>>>()?.into_iter().enumerate().map(wait).collect()
    }
}

/// A busy device leaves a further job to an idle one.
fn run_jobs(device: &mut Device, waiting: &Receiver<Request>, idle: &AtomicUsize, progress: Progress) -> Result<()> {
    for first in waiting {
        idle.fetch_sub(1, SeqCst);
        let further = from_fn(|| (idle.load(SeqCst) == 0).then(|| waiting.try_recv().ok()).flatten());
        device.run_all(once(first).chain(further).map(Ok), progress, |reply, outcome| {
            // Whoever asked may have given up since.
            let _ = reply.send(outcome);
            Ok(())
        })?;
        idle.fetch_add(1, SeqCst);
    }
    Ok(())
}
