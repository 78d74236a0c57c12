//! Plans, carried out by the definition of their commands, against the golden histogram.

use std::sync::Arc;

use fastrand::Rng;

use super::{Classes, Digits, Reach, Space};
use crate::kernels::pp::tiled::params::tests::design;
use crate::kernels::pp::tiled::{TiledDesign, ball, expected};
use crate::kernels::pp::{Limits, Particle, Pass, Sets, golden};

/// The weighted sums in the job's own bins, and how many commands they took.
fn carry_out(design: &TiledDesign, sets: &[Vec<Particle>], bin_shift: u32) -> (Vec<i128>, usize) {
    let space = Arc::new(Space::new(design, &Reach::of(sets, bin_shift)).unwrap());
    let classes: Vec<_> = sets.iter().map(|set| Classes::new(&space, set, 1 << 30)).collect();
    let (mut sums, mut commands) = (vec![0; design.bins as usize], 0);
    for meeting in classes[0].meetings(classes.get(1)) {
        let weight = i128::from(meeting.weight);
        for batch in meeting.batches() {
            let mut pairs = 0;
            for list in &batch.lists {
                commands += list.len();
                for (bin, count) in expected::counts(design, &batch, list).unwrap().into_iter().enumerate() {
                    sums[bin >> space.merge] += weight * i128::from(count);
                    pairs += u64::from(count);
                }
            }
            assert_eq!(pairs, batch.pairs);
        }
    }
    sums[0] -= if sets.len() == 1 { classes[0].self_product } else { 0 };
    (sums, commands)
}

fn check(design: &TiledDesign, sets: &[Vec<Particle>], bin_shift: u32) -> usize {
    let both = if let [first, second] = sets { Sets::Two(first, second) } else { Sets::One(&sets[0]) };
    let limits = Limits { bins: design.bins, coord_bits: 20, weight_bits: 16, moments: false };
    let (sums, commands) = carry_out(design, sets, bin_shift);
    let golden = golden::histogram(&limits, &Pass { sets: both, bin_shift, first_bin: 0 });
    assert!(sums == golden.sums && golden.outside == 0, "{:?}, shift {bin_shift}", design.arguments());
    commands
}

/// Up to four clumps, rods or sheets within a cube, each with its own kind of weights.
fn scatter(random: &mut Rng, edge: u32) -> Vec<Particle> {
    let mut set = Vec::new();
    for _ in 0..random.u32(1..=4) {
        let sides = [(); 3].map(|()| edge >> random.choice([0, 0, 2, 5, 20]).unwrap());
        let corner = sides.map(|side| 1000 + random.u32(..=edge - side));
        let weights = random.choice([1..=1, -3..=-3, 0..=2, -40..=40, -32768..=32767]).unwrap();
        for _ in 0..random.choice([1, 3, 30, 150]).unwrap() {
            let [x, y, z] = [0, 1, 2].map(|axis| corner[axis] + random.u32(..=sides[axis]));
            set.push(Particle { x, y, z, weight: random.i32(weights.clone()) });
        }
    }
    set
}

#[test]
fn any_particles_are_exact_on_any_design() {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let (bin_bits, shift, bin_shift) = (random.u32(6..=10), random.u32(..4), random.u32(..5));
        let (lanes, arrays, window) = (2 * random.u32(1..=20), random.u32(1..=3), 1 << random.u32(5..=bin_bits));
        let (bins, bits) = (1 << bin_bits, bin_bits + shift);
        let design =
            design(&format!("--lanes {lanes} --arrays {arrays} --bins {bins} --window {window} --coord-bits {bits}"));
        // A cube whose diagonal takes all the bins, or half of them.
        let edge = (((bins - 5) << shift.min(bin_shift)) * 4 / 7) >> random.u32(..2);
        let sets: Vec<_> = (0..random.u32(1..=2)).map(|_| scatter(random, edge)).collect();
        check(&design, &sets, bin_shift);
    }
}

#[test]
fn strays_pass_the_others_rather_than_each_being_held() {
    let (design, random) = (design("--lanes 32 --window 256"), &mut Rng::with_seed(1));
    let mut within = |count, edge| -> Vec<_> {
        let place = |_| [(); 3].map(|()| 16_000 - edge / 2 + random.u32(..edge));
        (0..count).map(place).map(|[x, y, z]| Particle { x, y, z, weight: 1 }).collect()
    };
    let (clump, strays) = (within(3200, 500), within(32, 32_000));
    // A row for each of 100 leaves, with a command for each stray and a few more, and the strays among themselves.
    assert!(check(&design, &[[clump, strays].concat()], 4) < 100 * (32 + 8) + 32 * 32);
}

#[test]
fn a_long_meeting_is_dealt_evenly_and_within_what_a_total_holds() {
    let design = design("--lanes 384 --arrays 3");
    let set = ball::particles(&design, 200_000, 1);
    let space = Arc::new(Space::new(&design, &Reach::of(std::slice::from_ref(&set), 4)).unwrap());
    let classes = Classes::new(&space, &set, 200_000);
    let pairs: Vec<u64> = classes.meetings(None).flat_map(|meeting| meeting.batches()).map(|it| it.pairs).collect();
    assert_eq!((pairs.len(), pairs.iter().sum()), (2, 200_000 * 199_999 / 2));
    assert!(pairs.iter().all(|&pairs| pairs < 3 << 32) && pairs[0].abs_diff(pairs[1]) < pairs[0] / 10);
}

#[test]
fn few_weights_are_a_class_each_and_many_are_written_in_digits() {
    let choose = |weights: i32| {
        let particle = |index| Particle { weight: 1 + index / (65536 / weights), ..Particle::default() };
        let digits = Digits::choose(&design("--lanes 256"), &(0..65536).map(particle).collect::<Vec<_>>(), 65536);
        (digits.classes, digits.members)
    };
    assert_eq!(choose(8), (8, 65536));
    let (classes, members) = choose(16384);
    assert!(classes < 100 && members < 5 * 65536, "{classes} classes, {members} members");
}

#[test]
fn distances_beyond_the_bins_are_refused_with_a_design_that_has_them() {
    let rod = [vec![Particle::default(), Particle { x: 50_000, ..Particle::default() }]];
    let message = Space::new(&design(""), &Reach::of(&rod, 3)).unwrap_err().to_string();
    assert_eq!(
        message,
        "these distances take 6253 bins of --core tiled, and the design has 4096; \
         use --bins 8192 --coord-bits 16, a wider --bin-width, or --core rows"
    );
}
