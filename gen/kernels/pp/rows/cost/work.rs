//! A job as the core's phases: a sweep, the rows, a last sweep and the report.

use std::collections::{BTreeMap, HashSet};

use crate::contract::cost::{Launch, ReadWaits, Step, Transfers};
use crate::contract::interface::{Flow, Stream};
use crate::kernels::pp::rows::RowsDesign;
use crate::kernels::pp::rows::registers::{HELD, PASSING, REPORT};
use crate::kernels::pp::rows::shape::{SPILL_TURNS, Shape};
use crate::kernels::pp::{Pass, Sets};

/// From start to the first row, and from the last row to done, apart from the sweeps and the report themselves.
const CONTROL_CYCLES: u64 = 11;

/// These passes, those of one size together. A pair is useful once, however many windows it is sent through.
/// A set stays on the device after its first pass, while `room` lasts.
pub fn launches<'a>(design: &RowsDesign, passes: impl Iterator<Item = Pass<'a>>, mut room: u64) -> Vec<Launch> {
    let (mut alike, mut resident) = (BTreeMap::<_, (u64, u64)>::new(), HashSet::new());
    let particle_bytes = Shape::of(design).particle_bytes();
    for Pass { sets, first_bin, .. } in passes {
        let [first, second] = sets.both().map(|set| set.len() as u64);
        let second = matches!(sets, Sets::Two(..)).then_some(second);
        let (repeats, resident_bytes) = alike.entry((first, second, first_bin == 0)).or_default();
        *repeats += 1;
        for (set, bytes) in sets.both().map(|set| ((set.as_ptr(), set.len()), set.len() as u64 * particle_bytes)) {
            if resident.contains(&set) {
                *resident_bytes += bytes;
            } else if bytes <= room {
                resident.insert(set);
                room -= bytes;
            }
        }
    }
    let repeated = |((first, second, is_first_window), (repeats, resident_bytes))| {
        let one = launch(design, first, second);
        Launch { repeats, resident_bytes, updates: if is_first_window { repeats * one.updates } else { 0 }, ..one }
    };
    alike.into_iter().map(repeated).collect()
}

/// One set, cut into blocks of at most `block`: each with itself, and each two of them once.
/// If `room` holds them all, each is uploaded only for its pass with itself.
pub fn in_blocks(design: &RowsDesign, particles: u64, block: u64, room: u64) -> Vec<Launch> {
    let (full, rest) = (particles / block, particles % block);
    let has_rest = u64::from(rest > 1 || full == 0);
    let passes = [
        (full, block, None),
        (full * full.saturating_sub(1) / 2, block, Some(block)),
        (has_rest, rest, None),
        (full * u64::from(rest > 0), rest, Some(block)),
    ];
    let repeated = |(repeats, first, second): (_, _, Option<_>)| {
        let one = launch(design, first, second);
        let are_resident = second.is_some() && particles * Shape::of(design).particle_bytes() <= room;
        let resident_bytes = if are_resident { repeats * one.upload_bytes } else { 0 };
        Launch { repeats, resident_bytes, updates: repeats * one.updates, ..one }
    };
    passes.into_iter().filter(|(repeats, ..)| *repeats > 0).map(repeated).collect()
}

/// One pass: `first` particles among themselves, or against `second` others.
pub fn launch(design: &RowsDesign, first: u64, second: Option<u64>) -> Launch {
    let shape = Shape::of(design);
    let (lanes, bins, pause) = (u64::from(design.lanes), u64::from(design.bins), u64::from(shape.pause_cycles()));
    let with_spills = |cycles: u64| cycles + if shape.spills { 2 * cycles / u64::from(SPILL_TURNS - 2) } else { 0 };

    // The first sweep hides the wait for the held particles. The first passing ones queue behind a bufferful of
    // those, which comes during the sweep and the holding before them: of one row, or in one set of two.
    let (bits, width) = (u64::from(shape.particle_bits()), u64::from(design.axi_width.bits()));
    let early_beats = first.min(buffered_particles(design)) * bits / width;
    let early_holding = if second.is_some() { lanes } else { 2 * lanes } * bits.div_ceil(width);
    // The first row asks for a second set after the sweep, so the two waits are one, which only the shorter of the
    // sweep and that row's holding hides.
    let overlap = if second.unwrap_or(0) > 0 { pause.min(first.min(lanes) * bits.div_ceil(width)) } else { pause };
    let clearing = Step {
        cycles: pause.max(early_beats.saturating_sub(early_holding)),
        read_waits: ReadWaits { streams: &[HELD], count: first.min(1), overlap },
        ..Step::default()
    };
    // In each later row, the wait for the passing particles overlaps the holding.
    let holding = |from: u64, to: u64, held: u64, fetched: u64| {
        let overlap = with_spills(held + 1 + u64::from(held < lanes));
        let count = if second == Some(0) { 0 } else { to.saturating_sub(from.max(1)) };
        let read_waits = ReadWaits { streams: &[PASSING], count, overlap };
        let transfers = vec![Transfers { piece: held, ..Transfers::of(HELD, 1, fetched) }];
        Step { cycles: (to - from) * (overlap + 1), transfers, read_waits, ..Step::default() }
    };
    let (full_rows, rows) = (first / lanes, first.div_ceil(lanes));
    let (longest, shrink) = second.map_or((rows.saturating_sub(1) * lanes, lanes), |second| (second, 0));
    let passing = Step {
        cycles: with_spills(rows * longest - shrink * rows * rows.saturating_sub(1) / 2),
        transfers: vec![Transfers { shrink, ..Transfers::of(PASSING, rows, longest) }],
        ..Step::default()
    };
    // The held particles are one transfer, so only whole beats of it go to the last row's step.
    let (rest, in_beat) = (first % lanes, width.div_ceil(bits));
    let last = rest - rest % in_beat;
    let feeding = [holding(0, full_rows, lanes, first - last), holding(full_rows, rows, rest, last), passing];

    let pauses = feeding.iter().map(|step| step.cycles).sum::<u64>() / ((1 << shape.period_bits) - pause);
    let sweeps = Step { cycles: pauses * pause + u64::from(shape.settle_cycles()) + CONTROL_CYCLES, ..Step::default() };
    let transfers = vec![Transfers::of(REPORT, 1, bins + 1)];
    let report = Step { cycles: bins + 1, transfers, write_waits: 1, ..Step::default() };
    let upload_bytes = (first + second.unwrap_or(0)) * shape.particle_bytes();
    let download_bytes = shape.histogram_bytes() as u64;
    Launch {
        repeats: 1,
        updates: second.map_or(first * first.saturating_sub(1) / 2, |second| first * second),
        upload_bytes,
        download_bytes,
        channel_bytes: upload_bytes + download_bytes,
        steps: [clearing].into_iter().chain(feeding).chain([sweeps, report]).collect(),
        resident_bytes: 0,
    }
}

fn buffered_particles(design: &RowsDesign) -> u64 {
    let (bits, width) = (Shape::of(design).particle_bits(), design.axi_width.bits());
    (Stream::beats_to_sustain(Flow::Read, f64::from(bits / 8), width) * width / bits).into()
}
