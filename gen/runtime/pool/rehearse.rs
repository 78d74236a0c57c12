//! A pool's run with predicted times in place of devices.

use anyhow::Result;

use super::deal::{Dealer, Divisible, Pace};

/// After so many pieces the pace is steady, and the rest of the work is taken to go on at it.
const MOST_PIECES: usize = 20_000;

#[derive(Clone, Copy)]
struct Running {
    cost: u64,
    seconds: f64,
    end: f64,
}

/// When so many devices would be done, if `seconds` is what the device with that index takes for a piece.
pub fn rehearse<Work: Divisible>(
    work: &Work,
    pieces: Vec<Work::Piece>,
    devices: usize,
    mut seconds: impl FnMut(usize, &Work::Piece) -> Result<f64>,
) -> Result<f64> {
    let (mut dealer, mut paces) = (Dealer::new(work, pieces), vec![Pace::default(); devices]);
    let (mut running, mut now) = (vec![None; devices], 0.0);
    for _ in 0..MOST_PIECES {
        for (at, slot) in running.iter_mut().enumerate().filter(|(_, slot)| slot.is_none()) {
            if let Some(piece) = dealer.deal(&paces[at], &paces) {
                let seconds = seconds(at, &piece)?;
                *slot = Some(Running { cost: work.cost(&piece), seconds, end: now + seconds });
            }
        }
        let busy = running.iter().enumerate().filter_map(|(at, slot)| Some((at, (*slot)?)));
        let Some((at, first)) = busy.min_by(|(_, a), (_, b)| a.end.total_cmp(&b.end)) else { return Ok(now) };
        paces[at].record(first.cost, first.seconds);
        (running[at], now) = (None, first.end);
    }
    Ok(dealer.whole_cost as f64 / paces.iter().filter_map(Pace::rate).sum::<f64>())
}
