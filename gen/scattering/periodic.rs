//! Makes whole what a simulation's periodic box has cut.

use super::element::{Element, LONGEST_BOND};
use super::neighbours::{Neighbours, around};
use super::sample::{Point, dot};

/// Molecules this close, in Å, touch.
const CONTACT: f64 = 4.5;
/// Atoms that are closer than this share of a bond overlap.
const OVERLAP: f64 = 0.6;

/// A whole number of each of the box's edges.
type Shift = [i32; 3];

#[derive(Clone)]
pub struct Lattice {
    edges: [Point; 3],
    /// A point's dot product with one of these is how many of that edge it is from the origin.
    duals: [Point; 3],
}

impl Lattice {
    /// None for a box that is too small to hold a molecule, such as the cube of 1 Å that stands for no box at all.
    pub fn new(edges: [Point; 3]) -> Option<Self> {
        let volume = dot(&edges[0], &cross(&edges[1], &edges[2]));
        let duals = [0, 1, 2].map(|axis| cross(&edges[(axis + 1) % 3], &edges[(axis + 2) % 3]).map(|it| it / volume));
        duals.iter().all(|dual| dot(dual, dual).sqrt() * CONTACT < 0.5).then_some(Self { edges, duals })
    }

    /// From a, b and c in Å, and alpha, beta and gamma in degrees.
    pub fn of_cell([a, b, c, alpha, beta, gamma]: [f64; 6]) -> Option<Self> {
        let (sine, cosine) = gamma.to_radians().sin_cos();
        let x = beta.to_radians().cos();
        let y = (alpha.to_radians().cos() - x * cosine) / sine;
        Self::new([[a, 0.0, 0.0], [b * cosine, b * sine, 0.0], [c * x, c * y, c * (1.0 - x * x - y * y).sqrt()]])
    }

    /// Moves atoms by whole boxes: first to the atoms that they are bonded to, then `with_contacts` molecules to
    /// those that they touch. A crystal or a sheet, which goes on through the box, stays as it is.
    /// Gives a note if anything moved.
    pub fn make_whole(&self, points: &mut [Point], elements: &[Element], with_contacts: bool) -> Option<String> {
        let listed = points.to_vec();
        if self.join(points, elements, LONGEST_BOND, Element::bonds).is_some() && with_contacts {
            self.join(points, elements, CONTACT, |_, _, _| true);
        }
        let moved = points.iter().zip(&listed).filter(|(now, before)| now != before).count();
        (moved > 0)
            .then(|| format!("the periodic box cut the particle; {moved} of its atoms were moved to make it whole"))
    }

    /// None, with nothing moved, if no shifts bring all linked atoms together.
    fn join(
        &self,
        points: &mut [Point],
        elements: &[Element],
        reach: f64,
        linked: fn(Element, Element, f64) -> bool,
    ) -> Option<()> {
        let margins = self.duals.map(|dual| reach * dot(&dual, &dual).sqrt());
        let span = |dual: &Point| {
            let along = || points.iter().map(|point| dot(dual, point));
            along().fold(f64::MIN, f64::max) - along().fold(f64::MAX, f64::min)
        };
        if (0..3).all(|axis| span(&self.duals[axis]) + margins[axis] < 1.0) {
            return Some(());
        }
        let images = self.images(points, margins);
        let placed: Vec<Point> = images.iter().map(|&(atom, shift)| self.shifted(&points[atom], shift)).collect();
        let neighbours = Neighbours::new(&placed, reach);

        // Each atom's shift follows from that of the linked atom through which it is first reached.
        let mut shifts: Vec<Option<Shift>> = vec![None; points.len()];
        for first in 0..points.len() {
            let mut waiting = Vec::from_iter(shifts[first].is_none().then_some((first, [0; 3])));
            shifts[first].get_or_insert([0; 3]);
            while let Some((atom, shift)) = waiting.pop() {
                for (image, distance) in neighbours.of(atom) {
                    let (other, its_shift) = images[image];
                    let relative = [0, 1, 2].map(|axis| its_shift[axis] - images[atom].1[axis]);
                    let single = elements[atom].single_bond(elements[other]);
                    // Where the images overlap, the particle never was in this box.
                    if relative != [0; 3] && single.is_some_and(|single| distance < OVERLAP * single) {
                        return None;
                    }
                    if linked(elements[atom], elements[other], distance) {
                        let wanted = [0, 1, 2].map(|axis| shift[axis] + relative[axis]);
                        match shifts[other].replace(wanted) {
                            None => waiting.push((other, wanted)),
                            Some(earlier) if earlier != wanted => return None,
                            Some(_) => {}
                        }
                    }
                }
            }
        }
        points
            .iter_mut()
            .zip(shifts)
            .for_each(|(point, shift)| *point = self.shifted(point, shift.unwrap_or_default()));
        Some(())
    }

    /// Each atom with the shift that brings it into the box, then with those that bring it just outside.
    fn images(&self, points: &[Point], margins: [f64; 3]) -> Vec<(usize, Shift)> {
        let (mut inside, mut outside) = (Vec::new(), Vec::new());
        for (atom, point) in points.iter().enumerate() {
            let along = self.duals.map(|dual| dot(&dual, point));
            let home = along.map(|edges| -edges.floor() as i32);
            inside.push((atom, home));
            for step in around([0; 3]).filter(|step| *step != [0; 3]) {
                let shift = [0, 1, 2].map(|axis| home[axis] + step[axis] as i32);
                let is_near = |axis: usize| (along[axis] + f64::from(shift[axis]) - 0.5).abs() <= 0.5 + margins[axis];
                outside.extend((0..3).all(is_near).then_some((atom, shift)));
            }
        }
        [inside, outside].concat()
    }

    fn shifted(&self, point: &Point, shift: Shift) -> Point {
        [0, 1, 2]
            .map(|axis| point[axis] + (0..3).map(|edge| f64::from(shift[edge]) * self.edges[edge][axis]).sum::<f64>())
    }
}

fn cross(a: &Point, b: &Point) -> Point {
    [0, 1, 2].map(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}
