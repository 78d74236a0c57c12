//! Finds the points near a place, and keeps track of which belong together.

use std::collections::HashMap;

use super::sample::{Point, squared_distance};

/// Matter has fewer neighbours than this within any reach that is asked for. Atoms that were never placed, and so all
/// lie at the origin, must not take quadratic time.
const MOST_NEIGHBOURS: usize = 256;

pub type Cube = [i64; 3];

pub struct Neighbours<'a> {
    points: &'a [Point],
    reach: f64,
    cubes: HashMap<Cube, Vec<usize>>,
}

impl<'a> Neighbours<'a> {
    pub fn new(points: &'a [Point], reach: f64) -> Self {
        let mut cubes: HashMap<Cube, Vec<usize>> = HashMap::new();
        for (index, point) in points.iter().enumerate() {
            cubes.entry(cube_of(point, reach)).or_default().push(index);
        }
        Self { points, reach, cubes }
    }

    /// The other points within reach of this one, each with its distance.
    pub fn of(&self, index: usize) -> impl Iterator<Item = (usize, f64)> {
        let point = &self.points[index];
        let near = around(cube_of(point, self.reach)).filter_map(|cube| self.cubes.get(&cube)).flatten();
        let squares = near.map(|&other| (other, squared_distance(point, &self.points[other])));
        let within = squares.filter(move |&(other, square)| other != index && square <= self.reach * self.reach);
        within.take(MOST_NEIGHBOURS).map(|(other, square)| (other, square.sqrt()))
    }
}

pub fn cube_of(point: &Point, edge: f64) -> Cube {
    point.map(|value| (value / edge).floor() as i64)
}

/// A cube and the 26 that touch it.
pub fn around([x, y, z]: Cube) -> impl Iterator<Item = Cube> {
    (0..27).map(move |at| [x + at % 3 - 1, y + at / 3 % 3 - 1, z + at / 9 - 1])
}

/// Items that have been joined into clusters.
pub struct Clusters(Vec<usize>);

impl Clusters {
    pub fn new(items: usize) -> Self {
        Self((0..items).collect())
    }

    /// The same item for all of a cluster.
    pub fn leader(&mut self, mut item: usize) -> usize {
        while self.0[item] != item {
            self.0[item] = self.0[self.0[item]];
            item = self.0[item];
        }
        item
    }

    pub fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.leader(one), self.leader(other));
        self.0[one.max(other)] = one.min(other);
    }
}
