//! The cycles that half-full counters cost. They depend on every distance, so some lanes' are followed for a while.

use super::work::{DRAIN_PAUSE, Window};
use crate::kernels::pp::Particle;
use crate::kernels::pp::tiled::command::{Command, Kind};
use crate::kernels::pp::tiled::shape::{COUNTER_BITS, Shape};
use crate::kernels::pp::tiled::{Batch, TiledDesign};

/// Above this share of the cycles it matters which lane fills first, so more of them are followed.
const COSTLY: f64 = 0.03;
const MANY_LANES: usize = 32;

/// The cycles of such drains for each particle that a list fetches, judged by about the first `probed` of them.
pub fn drain_share(design: &TiledDesign, batch: &Batch, list: &[u64], probed: u64) -> f64 {
    let of_one = follow(design, batch, list, probed, 1);
    if of_one < COSTLY { of_one } else { follow(design, batch, list, probed / 2, MANY_LANES) }
}

fn follow(design: &TiledDesign, batch: &Batch, list: &[u64], probed: u64, lanes: usize) -> f64 {
    let (latency, per_step) = (Shape::of(design).latency(), 1.0 / (1 << design.bin_shift()) as f32);
    // Each bin's counters lie together.
    let (mut counters, mut window) = (vec![0u16; batch.bin_count as usize * lanes], Window::default());
    let (mut held, mut seen, mut cycles) = (Vec::<Particle>::new(), 0, 0);
    // The turns until the sequencer hears of a half-full counter.
    let mut alarm: Option<u32> = None;
    let runs = list.iter().filter_map(|&word| if let Command::Run(run) = Command::of(word) { Some(run) } else { None });
    for run in runs {
        let drained = window.move_to(run);
        counters[drained.start as usize * lanes..drained.end as usize * lanes].fill(0);
        let set = &if run.kind == Kind::Pass { batch.passing } else { batch.held }[run.members()];
        if run.kind != Kind::Pass {
            held = set.iter().step_by(set.len().div_ceil(lanes)).copied().collect();
        }
        for particle in set.iter().filter(|_| run.kind != Kind::Hold) {
            alarm = alarm.map(|turns| turns - 1);
            for (lane, held) in held.iter().enumerate() {
                let gap = |axis: usize| (particle.place()[axis] as f32 - held.place()[axis] as f32).powi(2);
                let counter = &mut counters[((gap(0) + gap(1) + gap(2)).sqrt() * per_step) as usize * lanes + lane];
                *counter += 1;
                alarm = alarm.or((*counter > 1 << (COUNTER_BITS - 1)).then_some(latency));
            }
            if alarm.take_if(|turns| *turns == 0).is_some() {
                counters[window.low as usize * lanes..(window.high as usize + 1) * lanes].fill(0);
                cycles += u64::from(window.high - window.low + 2 + DRAIN_PAUSE);
            }
        }
        seen += u64::from(run.items()) * run.fetches();
        if seen >= probed {
            break;
        }
    }
    cycles as f64 / seen.max(1) as f64
}
