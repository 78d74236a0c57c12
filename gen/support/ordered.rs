//! Batches of work on several threads, with their results in order.

use std::sync::{Mutex, mpsc};
use std::thread;

use anyhow::{Result, anyhow};

/// Each of the `workers` has a batch of its own, which it has `fill` renew until that says false. `take` gets what
/// `work` makes of each. An error stops them all, after the batches before it have been taken.
pub fn in_order<Batch: Default, Made: Send>(
    workers: usize,
    fill: impl FnMut(&mut Batch) -> Result<bool> + Send,
    work: impl Fn(&mut Batch) -> Result<Made> + Sync,
    mut take: impl FnMut(Made) -> Result<()>,
) -> Result<()> {
    let (promises, promised) = mpsc::sync_channel(workers);
    let source = Mutex::new(Some((fill, promises)));
    // Fills the next batch, and gives the channel for its result. After the last batch or an error the source is not
    // put back, which ends the other workers and closes `promised`.
    let next = |batch: &mut Batch| {
        let mut guard = source.lock().ok()?;
        let (mut fill, promises) = guard.take()?;
        let filled = fill(batch);
        if let Ok(false) = filled {
            return None;
        }
        let (result, promise) = mpsc::sync_channel(1);
        promises.send(promise).ok()?;
        if let Err(error) = filled {
            let _ = result.send(Err(error));
            return None;
        }
        *guard = Some((fill, promises));
        Some(result)
    };
    thread::scope(|scope| {
        for _ in 0..workers {
            scope.spawn(|| {
                let batch = &mut Batch::default();
                while next(batch).is_some_and(|result| result.send(work(batch)).is_ok()) {}
            });
        }
        promised.into_iter().try_for_each(|promise| take(promise.recv().map_err(|_| anyhow!("a thread has failed"))??))
    })
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use anyhow::ensure;

    use super::*;

    #[test]
    fn results_keep_their_order_up_to_the_first_error_of_any_stage() {
        for (failing, taken_count) in [(None, 30), (Some("fill"), 9), (Some("work"), 9), (Some("take"), 9)] {
            let passes = |stage, number: u64| {
                ensure!(failing != Some(stage) || number != 10, stage);
                Ok(number)
            };
            let (mut numbers, mut taken) = (1..=30, Vec::new());
            let fill = |batch: &mut u64| {
                numbers.next().map_or(Ok(false), |it| passes("fill", it).map(|it| *batch = it).map(|()| true))
            };
            let work = |batch: &mut u64| {
                thread::sleep(Duration::from_micros(500 * (*batch % 4)));
                passes("work", *batch)
            };
            let ended = in_order(4, fill, work, |number| passes("take", number).map(|it| taken.push(it)));
            assert_eq!(ended.err().map(|error| error.to_string()).as_deref(), failing);
            assert_eq!(taken, Vec::from_iter(1..=taken_count));
        }
    }
}
