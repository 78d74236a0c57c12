//! The greatest distance between any two points, without trying every pair.

use super::grid::Extent;
use super::sample::{Point, corners, squared_distance};

const LEAF_POINTS: usize = 24;
/// Pairs that could be longer by less than this share are not tried, which keeps a hollow sphere quick.
const TOLERANCE: f64 = 1e-5;

pub fn diameter(points: &[Point]) -> f64 {
    let furthest = |from: &Point| {
        points.iter().fold(points[0], |best, point| {
            if squared_distance(from, point) > squared_distance(from, &best) { *point } else { best }
        })
    };
    let Extent { centre, diameter: bound, .. } = Extent::of(points);
    let one = furthest(&centre);
    let mut square = squared_distance(&one, &furthest(&one));
    // A longer pair has both ends at least this far out.
    let least_radius = (square.sqrt() - bound / 2.0).max(0.0);
    let mut outer: Vec<Point> =
        points.iter().filter(|it| squared_distance(it, &centre) >= least_radius.powi(2)).copied().collect();
    if !outer.is_empty() {
        let tree = Tree::of(&mut outer);
        lengthen(&tree, &tree, &mut square);
    }
    square.sqrt()
}

struct Tree<'a> {
    low: Point,
    high: Point,
    branches: Branches<'a>,
}

enum Branches<'a> {
    Leaf(&'a [Point]),
    Halves(Box<[Tree<'a>; 2]>),
}

impl<'a> Tree<'a> {
    fn of(points: &'a mut [Point]) -> Self {
        let [low, high] = corners(points);
        if points.len() <= LEAF_POINTS {
            return Tree { low, high, branches: Branches::Leaf(points) };
        }
        let longest = (0..3).max_by(|&a, &b| (high[a] - low[a]).total_cmp(&(high[b] - low[b]))).unwrap_or(0);
        let half = points.len() / 2;
        points.select_nth_unstable_by(half, |a, b| a[longest].total_cmp(&b[longest]));
        let (first, second) = points.split_at_mut(half);
        Tree { low, high, branches: Branches::Halves(Box::new([Tree::of(first), Tree::of(second)])) }
    }
}

/// Raises `square` to that of the longest pair with an end in each tree.
fn lengthen(one: &Tree, other: &Tree, square: &mut f64) {
    let reach = |axis: usize| (one.high[axis] - other.low[axis]).max(other.high[axis] - one.low[axis]).powi(2);
    if (0..3).map(reach).sum::<f64>() <= *square * (1.0 + 2.0 * TOLERANCE) {
        return;
    }
    match (&one.branches, &other.branches) {
        (Branches::Halves(halves), _) => halves.iter().for_each(|half| lengthen(other, half, square)),
        (_, Branches::Halves(_)) => lengthen(other, one, square),
        (Branches::Leaf(one), Branches::Leaf(other)) => {
            *square =
                one.iter().flat_map(|a| other.iter().map(move |b| squared_distance(a, b))).fold(*square, f64::max);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_the_longest_of_all_pairs() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in (1..400).step_by(7) {
            let edges = [(); 3].map(|()| 1.0 + 9.0 * random.f64());
            let points: Vec<Point> = (0..count).map(|_| edges.map(|edge| edge * random.f64())).collect();
            let longest =
                points.iter().flat_map(|a| points.iter().map(move |b| squared_distance(a, b))).fold(0.0, f64::max);
            assert!((diameter(&points) - longest.sqrt()).abs() <= TOLERANCE * longest.sqrt());
        }
    }
}
