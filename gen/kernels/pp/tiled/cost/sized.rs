//! A job of which only the size is known. A ball that `sim` can run is planned, and a larger one judged by its middle.

use std::sync::Arc;

use anyhow::Result;

use super::rough::{self, Scale};
use super::work::{self, Effort, Load};
use crate::contract::cost::Launch;
use crate::kernels::pp::Particle;
use crate::kernels::pp::tiled::command::MOST_PARTICLES;
use crate::kernels::pp::tiled::plan::{Classes, Reach, Space};
use crate::kernels::pp::tiled::{TiledDesign, ball};

/// `explore` tries several designs, and each should take a moment.
const EFFORT: Effort = Effort { commands: 4e6, probed: 4e6 };

pub fn launches(design: &TiledDesign, particles: u32) -> Result<Vec<Launch>> {
    // An eighth of a k-d tree has boxes of the same shapes.
    let halvings = (0..).find(|halvings| particles >> (3 * halvings) <= MOST_PARTICLES).unwrap_or(0);
    let (count, radius) = (particles >> (3 * halvings), ball::radius(design));
    let mut sets = vec![ball::middle(design, count, halvings, 1)];
    // The middle is judged within the whole ball's reach.
    let pole = |index: u32| {
        let [x, y, z] = [0, 1, 2].map(|axis| if axis == index / 2 { 2 * radius * (index % 2) } else { radius });
        Particle { x, y, z, weight: 1 }
    };
    sets.extend((halvings > 0).then(|| (0..6).map(pole).collect()));
    let space = Arc::new(Space::new(design, &Reach::of(&sets, design.bin_shift()))?);
    let classes = Classes::new(&space, &sets[0], count.into());
    let mut launches = if halvings == 0 {
        work::launches(classes.meetings(None).collect(), EFFORT)
    } else {
        // A particle is 3/4 of the radius from the centre, on average.
        let farther = 0.75 * f64::from((radius - (radius >> halvings)) >> design.bin_shift());
        let scale = Scale { times: f64::from(particles) / f64::from(count), farther };
        classes.meetings(None).map(|meeting| rough::launch(&meeting, scale)).collect()
    };
    if launches.is_empty() {
        // Without a pair, `sim` runs an empty batch.
        launches.push(work::launch(design, &vec![Load::default(); design.arrays as usize], [0; 2], 1));
    }
    launches[0].updates = u64::from(particles) * u64::from(particles.saturating_sub(1)) / 2;
    Ok(launches)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::pp::order;
    use crate::kernels::pp::tiled::params::tests::design;

    fn cycles(launches: &[Launch]) -> f64 {
        launches.iter().flat_map(|it| it.steps.iter().map(|step| (it.repeats * step.cycles) as f64)).sum()
    }

    fn planned(design: &TiledDesign, particles: u32, commands: f64) -> f64 {
        let mut sets = [ball::particles(design, particles, 1)];
        order::arrange(&mut sets[0]);
        let space = Arc::new(Space::new(design, &Reach::of(&sets, design.bin_shift())).unwrap());
        let classes = Classes::new(&space, &sets[0], particles.into());
        cycles(&work::launches(classes.meetings(None).collect(), Effort { commands, ..EFFORT }))
    }

    #[test]
    fn the_trees_alone_give_about_the_cycles_of_the_written_commands() {
        for flags in ["--lanes 354 --arrays 4 --bins 8192", "--lanes 256", "--lanes 64 --window 1024", "--bins 512"] {
            let error = planned(&design(flags), 60_000, 0.0) / planned(&design(flags), 60_000, f64::MAX) - 1.0;
            assert!(error.abs() < 0.03, "{flags}: {error}");
        }
    }

    #[test]
    #[ignore = "slow: `make verify` runs it"]
    fn the_middle_of_a_ball_gives_about_the_cycles_of_all_of_it() {
        for flags in ["--lanes 354 --arrays 4 --bins 8192", "--lanes 64 --window 1024"] {
            let (design, particles) = (design(flags), 1_200_000);
            let error = cycles(&launches(&design, particles).unwrap()) / planned(&design, particles, 0.0) - 1.0;
            assert!(error.abs() < 0.03, "{flags}: {error}");
        }
    }
}
