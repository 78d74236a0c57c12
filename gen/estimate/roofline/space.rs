//! Finds free places for the labels on a chart.

use std::ops::Range;

pub const LINE_HEIGHT: i32 = 19;

pub type Pixel = (i32, i32);

/// The chart's pixels, and what already covers them.
pub struct Space {
    across: Range<i32>,
    up: Range<i32>,
    ink: Vec<Pixel>,
    labels: Vec<(Range<i32>, Range<i32>)>,
}

impl Space {
    pub fn new((across, up): (Range<i32>, Range<i32>)) -> Self {
        Self { across, up, ink: Vec::new(), labels: Vec::new() }
    }

    /// A label avoids ink where it can.
    pub fn add_ink(&mut self, pixels: &[Pixel]) {
        self.ink.extend(pixels);
    }

    /// A dot is avoided as another label is: before any ink.
    pub fn add_dot(&mut self, (x, y): Pixel, radius: i32) {
        self.labels.push((x - radius..x + radius, y - radius..y + radius));
    }

    pub fn add_line(&mut self, [from, to]: [Pixel; 2]) {
        const STEPS: i32 = 100;
        let between = |from: i32, to: i32, step: i32| from + (to - from) * step / STEPS;
        self.ink.extend((0..=STEPS).map(|step| (between(from.0, to.0, step), between(from.1, to.1, step))));
    }

    /// Takes the nearest free place for a label. Gives the middle of its edge towards the dot.
    pub fn place(&mut self, dot: Pixel, width: i32) -> Pixel {
        let overlap = |a: &Range<i32>, b: &Range<i32>| a.start < b.end && b.start < a.end;
        let rows = (0..12).flat_map(|row| [row * LINE_HEIGHT + 2, -(row + 1) * LINE_HEIGHT - 2]);
        let corners = rows.flat_map(|down| [(dot.0 + 12, dot.1 + down), (dot.0 - 12 - width, dot.1 + down)]);
        let extent = |(x, y): Pixel| (x..x + width, y..y + LINE_HEIGHT);
        let harm = |corner: &Pixel| {
            let (across, up) = extent(*corner);
            let outside = across.start < self.across.start
                || across.end > self.across.end
                || up.start < self.up.start
                || up.end > self.up.end;
            let on_labels = self.labels.iter().any(|other| overlap(&across, &other.0) && overlap(&up, &other.1));
            (outside, on_labels, self.ink.iter().any(|(x, y)| across.contains(x) && up.contains(y)))
        };
        let corner = corners.min_by_key(harm).unwrap_or(dot);
        self.labels.push(extent(corner));
        (if corner.0 > dot.0 { corner.0 } else { corner.0 + width }, corner.1 + LINE_HEIGHT / 2)
    }
}
