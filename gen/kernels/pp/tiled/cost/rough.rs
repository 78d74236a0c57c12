//! A meeting's cycles from its trees alone, for plans with too many commands to write out.

use super::work::{self, DRAIN_PAUSE, HOLD_PAUSE, Load};
use crate::contract::cost::Launch;
use crate::kernels::pp::tiled::command::{GROUP, MOST_PARTICLES};
use crate::kernels::pp::tiled::plan::Meeting;

/// The share of the cycles that half-full counters take, where particles are spread evenly.
const HALF_FULL_SHARE: f64 = 0.011;
/// The share of its highest bin over which a row's window slides, on average.
const ROW_SPAN: f64 = 0.9;

/// The trees may be a sample: the middle of a ball that has `times` their particles, as densely.
#[derive(Clone, Copy)]
pub struct Scale {
    pub times: f64,
    /// The bins by which a leaf of that ball reaches farther, on average.
    pub farther: f64,
}

impl Scale {
    pub const REAL: Self = Self { times: 1.0, farther: 0.0 };
}

pub fn commands(meeting: &Meeting) -> f64 {
    meeting.rows().map(|row| 2.0 + row.passing.len() as f64 * row.cut.boxes_a_particle).sum()
}

/// All its batches, taken to be alike.
pub fn launch(meeting: &Meeting, Scale { times, farther }: Scale) -> Launch {
    let (space, design) = (meeting.space, &meeting.space.design);
    let (mut cycles, mut commands, mut items) = (0.0, 0.0, 0.0);
    for row in meeting.rows() {
        let (particles, radius) = (times * row.passing.len() as f64, f64::from(space.radius(&row.leaf.hull)));
        let held = row.leaf.members.len().next_multiple_of(GROUP as usize) as f64 * f64::from(1 + u8::from(row.is_own));
        let (boxes, fetched) = (particles * row.cut.boxes_a_particle, particles * row.cut.items_a_particle);
        let reach = ROW_SPAN * (f64::from(space.top(&row.leaf.hull)) + farther);
        let drained = if meeting.is_still { 0.0 } else { reach.min((boxes + 1.0) * 2.0 * (row.cut.spread + radius)) };
        let moves = boxes.min(drained / f64::from(space.grain()));
        let pauses = f64::from(DRAIN_PAUSE) * moves + f64::from(HOLD_PAUSE) + HALF_FULL_SHARE * particles;
        let passing = (boxes + fetched + drained + pauses).max(boxes * work::fetch_cycles(design) as f64);
        cycles += times * (2.0 + held + passing);
        commands += times * (2.0 + boxes);
        items += times * (held + fetched);
    }
    let repeats = (cycles / (design.list_cycles() * u64::from(design.arrays)) as f64).ceil() as u64;
    let share = |all: f64| (all / (repeats * u64::from(design.arrays)) as f64) as u64;
    let load = Load { cycles: share(cycles), commands: share(commands), items: share(items) };
    let sets = [meeting.held, meeting.passing].map(|tree| (times * tree.particles.len() as f64) as u64);
    let blocks = sets.map(|set| set.min(MOST_PARTICLES.into()));
    let bin_count = (meeting.top + 1 + farther as u32).min(design.bins);
    let one = work::launch(design, &vec![load; design.arrays as usize], blocks, bin_count);
    let again = (repeats * (blocks[0] + blocks[1])).saturating_sub(sets[0] + sets[1]);
    Launch { repeats, resident_bytes: work::set_bytes(design, again), ..one }
}
