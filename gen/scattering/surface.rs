//! How much of each atom the solvent can reach, by Shrake and Rupley's dots.

use std::f64::consts::PI;

use rayon::prelude::*;

use super::neighbours::Neighbours;
use super::sample::{Point, squared_distance};

/// So that a count of open dots is a signed 8-bit weight as it stands.
pub const DOTS: usize = 127;
/// The radius of the probe, in Å, as in FoXS.
const PROBE: f64 = 1.8;

/// For each atom, how many of its `DOTS` no other atom covers.
pub fn open_dots(points: &[Point], radii: &[f64]) -> Vec<usize> {
    let neighbours = Neighbours::new(points, 2.0 * (radii.iter().copied().fold(0.0, f64::max) + PROBE));
    let directions = directions();
    let count = |(index, centre): (usize, &Point)| {
        let reach = radii[index] + PROBE;
        let mut open: Vec<Point> = directions.iter().map(|to| [0, 1, 2].map(|i| centre[i] + reach * to[i])).collect();
        for (other, distance) in neighbours.of(index) {
            let cover = radii[other] + PROBE;
            if distance < reach + cover {
                open.retain(|dot| squared_distance(dot, &points[other]) >= cover * cover);
            }
            if open.is_empty() {
                break;
            }
        }
        open.len()
    };
    points.par_iter().enumerate().map(count).collect()
}

/// Spread evenly over a sphere, along a golden spiral.
fn directions() -> Vec<Point> {
    let direction = |index: usize| {
        let z = 1.0 - (2 * index + 1) as f64 / DOTS as f64;
        let (sine, cosine) = (index as f64 * PI * (3.0 - 5f64.sqrt())).sin_cos();
        let ring = (1.0 - z * z).sqrt();
        [ring * cosine, ring * sine, z]
    };
    (0..DOTS).map(direction).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Of two spheres of radius R at distance d, each loses a cap of 1/2 - d/4R of its surface.
    #[test]
    fn a_neighbour_covers_a_cap_and_a_distant_atom_nothing() {
        let open = open_dots(&[[-1.0, 0.0, 0.0], [1.1, 2.8, 0.0], [9.0, 9.0, -9.0]], &[1.7; 3]);
        assert!(open[..2].iter().all(|&dots| (dots as f64 / DOTS as f64 - 0.75).abs() < 0.02), "{open:?}");
        assert_eq!(open[2], DOTS);
    }
}
