//! Several devices on one job. Each takes the next piece when it is free, and the others redo a failed one's.

mod deal;
mod queue;
mod rehearse;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

use anyhow::{Error, Result};
use deal::{Dealer, Pace};
pub use deal::{Divisible, Row};
pub use queue::JobQueue;
pub use rehearse::rehearse;

use crate::support::errors::HardwareFault;

/// What the pool knows of a device. It lasts from one job to the next.
#[derive(Debug, Clone)]
pub struct Standing {
    /// As `--device` names it.
    pub name: String,
    pub is_lost: bool,
    pace: Pace,
}

impl Standing {
    pub fn new(name: String) -> Self {
        Self { name, is_lost: false, pace: Pace::default() }
    }

    /// Gives up on a device that failed, and says so. A wrong answer stays an error: it casts doubt on all the rest.
    pub fn lose(&mut self, error: Error, has_others: bool, note: &dyn Fn(&str)) -> Result<()> {
        let is_wrong = error.downcast_ref::<HardwareFault>().is_some_and(|fault| !fault.is_breakdown());
        if is_wrong || !has_others {
            let verdict = if is_wrong { "gave a wrong answer" } else { "failed, and no device is left" };
            return Err(error.context(format!("{} {verdict}", self.name)));
        }
        self.is_lost = true;
        note(&format!("{} failed, and the other devices do its work: {error:#}", self.name));
        Ok(())
    }
}

/// At least one device that is not lost, each with what works on it.
pub struct Pool<'a, Member>(pub Vec<(Member, &'a mut Standing)>);

impl<Member: Send> Pool<'_, Member> {
    /// Gives `take` pieces that make up `pieces`, each once and in any order, with what `perform` made of them.
    pub fn run<Work: Divisible, Made: Send>(
        &mut self,
        work: &Work,
        pieces: Vec<Work::Piece>,
        note: &dyn Fn(&str),
        perform: impl Fn(&mut Member, &Work::Piece) -> Result<Made> + Sync,
        mut take: impl FnMut(Work::Piece, Made),
    ) -> Result<()> {
        let living = self.0.iter_mut().filter(|(_, standing)| !standing.is_lost);
        let (mut free, mut standings): (Vec<_>, Vec<_>) = living.map(|(member, it)| (Some(member), it)).unzip();
        let (mut dealer, perform) = (Dealer::new(work, pieces), &perform);
        let (report, reports) = mpsc::channel();
        thread::scope(|scope| {
            let mut busy = 0;
            loop {
                let paces: Vec<Pace> = standings.iter().filter(|it| !it.is_lost).map(|it| it.pace).collect();
                for (at, slot) in free.iter_mut().enumerate().filter(|(_, slot)| slot.is_some()) {
                    let Some(piece) = dealer.deal(&standings[at].pace, &paces) else { continue };
                    let (Some(member), report) = (slot.take(), report.clone()) else { continue };
                    busy += 1;
                    scope.spawn(move || {
                        let began = Instant::now();
                        let made = panic::catch_unwind(AssertUnwindSafe(|| perform(member, &piece)));
                        report.send((at, member, piece, made, began.elapsed())).ok()
                    });
                }
                if busy == 0 {
                    return Ok(());
                }
                let (at, member, piece, made, time) = reports.recv()?;
                busy -= 1;
                match made.unwrap_or_else(|cause| panic::resume_unwind(cause)) {
                    Ok(made) => {
                        standings[at].pace.record(work.cost(&piece), time.as_secs_f64());
                        free[at] = Some(member);
                        take(piece, made);
                    }
                    Err(error) => {
                        standings[at].lose(error, paces.len() > 1, note)?;
                        dealer.put_back(piece);
                    }
                }
            }
        })
    }
}

#[cfg(test)]
mod tests;
