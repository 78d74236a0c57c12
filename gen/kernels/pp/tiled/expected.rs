//! What a command list means, by its definition in the manual, one pair at a time.

use super::command::{Command, Kind, Run};
use super::registers::{BAD_COMMAND, OUTSIDE_WINDOW};
use super::{Batch, TiledDesign};
use crate::kernels::pp::Particle;

/// One array's histogram, or the error that its list must raise.
pub fn counts(design: &TiledDesign, batch: &Batch, list: &[u64]) -> Result<Vec<u32>, &'static str> {
    let bin = |a: [u32; 3], b: [u32; 3]| {
        let square = (0..3).map(|axis| u64::from(a[axis].abs_diff(b[axis])).pow(2)).sum::<u64>();
        (square.isqrt() >> design.bin_shift()) as u32
    };
    let (mut counts, mut centre, mut radius) = (vec![0; batch.bin_count as usize], [0; 3], 0);
    let mut held: &[Particle] = &[];
    for &word in list {
        let run @ Run { kind, low, high, .. } = match Command::of(word) {
            Command::Run(run) => run,
            Command::Centre(place) => {
                (centre, held) = (place, &[]);
                continue;
            }
        };
        let set = if kind == Kind::Pass { batch.passing } else { batch.held };
        let particles = set.get(run.members()).ok_or(BAD_COMMAND)?;
        if kind != Kind::Pass {
            held = particles;
            radius = held.iter().map(|it| bin(it.place(), centre)).fold(0, u32::max);
        }
        let has_window = low <= high && high - low < design.window && high < batch.bin_count;
        if !has_window || held.is_empty() || held.len() > design.lanes as usize {
            return Err(BAD_COMMAND);
        }
        for (index, particle) in particles.iter().enumerate().filter(|_| kind != Kind::Hold) {
            let distance = bin(particle.place(), centre);
            if distance.saturating_sub(radius + 1) < low || distance + radius + 1 > high {
                return Err(OUTSIDE_WINDOW);
            }
            let partners = if kind == Kind::Pass { held } else { &held[..index] };
            partners.iter().for_each(|partner| counts[bin(particle.place(), partner.place()) as usize] += 1);
        }
    }
    Ok(counts)
}
