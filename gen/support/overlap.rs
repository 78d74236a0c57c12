//! Two stages of work at once.

use std::sync::mpsc;
use std::{panic, thread};

use anyhow::{Result, anyhow};

/// Hands an item to the next stage, and waits until that has taken it.
pub type Hand<'a, T> = &'a mut dyn FnMut(T) -> Result<()>;

/// Runs `produce` on a thread of its own, one item ahead of `consume`. An error in either stops both.
pub fn overlap<T: Send>(
    produce: impl FnOnce(Hand<T>) -> Result<()> + Send,
    consume: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let (sender, receiver) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        let producer = scope
            .spawn(move || produce(&mut |item| sender.send(item).map_err(|_| anyhow!("the next stage has ended"))));
        let consumed = receiver.into_iter().try_for_each(consume);
        consumed.and(producer.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    })
}
