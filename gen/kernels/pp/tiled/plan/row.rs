//! The commands that hold one leaf and pass boxes by it.

use std::ops::Range;

use super::space::{ROUNDING, Space};
use super::tree::{Cut, Node};
use crate::kernels::pp::tiled::command::{Kind, Run, place_word};

/// A row, or the part of one that falls to an array.
pub struct Row<'a> {
    pub leaf: &'a Node,
    /// The leaf is also paired with itself.
    pub is_own: bool,
    pub cut: &'a Cut,
    pub passing: Range<u32>,
}

impl Row<'_> {
    pub fn pairs(&self) -> u64 {
        let held = self.leaf.members.len() as u64;
        held * self.passing.len() as u64 + if self.is_own { held * (held - 1) / 2 } else { 0 }
    }

    /// With one window for all, which no row has to drain.
    pub fn write_still(&self, top: u32, list: &mut Vec<u64>) {
        self.hold([0, top], list);
        list.extend(self.boxes().map(|index| self.pass(index, [0, top])));
    }

    /// With a window that slides outwards, and is never wider than it has to be.
    pub fn write_sliding(&self, space: &Space, list: &mut Vec<u64>) {
        let (radius, top) = (space.whole_radius(&self.leaf.hull), space.top(&self.leaf.hull));
        let (boxes, grain_bits) = (self.boxes(), space.grain().ilog2());
        let centre = self.leaf.hull.centre.map(|steps| space.in_bins(steps as f32));
        let [xs, ys, zs] = self.cut.centres.each_ref().map(|axis| &axis[boxes.clone()]);
        let margin = radius as f32 + 1.0 + ROUNDING;
        let window = |(((x, y), z), radius): (((&f32, &f32), &f32), &f32)| {
            let distance = ((x - centre[0]).powi(2) + (y - centre[1]).powi(2) + (z - centre[2]).powi(2)).sqrt();
            [(distance - radius - margin) as u32 >> grain_bits, top.min((distance + radius + margin) as u32)]
        };
        let windows: Vec<_> = xs.iter().zip(ys).zip(zs).zip(&self.cut.radii[boxes.clone()]).map(window).collect();
        let order = nearest_first(&windows);

        let first = order.first().filter(|_| !self.is_own).map(|&index| windows[index as usize]);
        let [low, mut high] = first.unwrap_or([0, top.min(2 * radius + 1)]);
        self.hold([low << grain_bits, high], list);
        list.extend(order.into_iter().map(|index| {
            let [low, own_high] = windows[index as usize];
            high = high.max(own_high);
            self.pass(boxes.start + index as usize, [low << grain_bits, high])
        }));
    }

    fn boxes(&self) -> Range<usize> {
        if self.passing.is_empty() {
            return 0..0;
        }
        let before = |particle: u32| self.cut.firsts.partition_point(|&first| first < particle);
        before(self.passing.start + 1) - 1..before(self.passing.end)
    }

    fn hold(&self, [low, high]: [u32; 2], list: &mut Vec<u64>) {
        let kind = if self.is_own { Kind::HoldAndPair } else { Kind::Hold };
        let Range { start, end } = self.leaf.members;
        list.extend([
            place_word(self.leaf.hull.centre),
            Run { kind, first: start, count: end - start, low, high }.word(),
        ]);
    }

    fn pass(&self, index: usize, [low, high]: [u32; 2]) -> u64 {
        let first = self.cut.firsts[index].max(self.passing.start);
        Run { kind: Kind::Pass, first, count: self.cut.firsts[index + 1].min(self.passing.end) - first, low, high }
            .word()
    }
}

/// A counting sort by the windows' starts, which are few.
fn nearest_first(windows: &[[u32; 2]]) -> Vec<u32> {
    let mut places = vec![0; windows.iter().map(|&[low, _]| low as usize + 1).max().unwrap_or(0)];
    windows.iter().for_each(|&[low, _]| places[low as usize] += 1);
    // Each count becomes the sum of those before it.
    places.iter_mut().fold(0, |before, place| before + std::mem::replace(place, before));
    let mut order = vec![0; windows.len()];
    for (index, &[low, _]) in (0..).zip(windows) {
        order[places[low as usize]] = index;
        places[low as usize] += 1;
    }
    order
}
