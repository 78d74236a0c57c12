//! The jobs that test a design, with their golden answers.

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::buffers;
use super::params::RowsDesign;
use super::registers::{BAD_BIN_SHIFT, BAD_FIRST_BIN, HISTOGRAM, PARTICLE_OUT_OF_RANGE, TOO_MANY_PARTICLES};
use super::shape::{HEADROOM_BITS, SPILL_TURNS, Shape};
use crate::contract::job::{Case, Expected};
use crate::kernels::pp::{MAX_BIN_SHIFT, MAX_PARTICLES, Particle, Pass, Sets, golden};

/// The most lane-cycles that the suite spends on one case, which is some seconds of simulation.
const LONGEST_CASE: u64 = 40 << 20;

pub fn suite(design: &RowsDesign, seed: u64) -> Vec<Case> {
    let mut suite = Suite::new(design, seed);
    suite.set_sizes();
    suite.windows();
    suite.extremes();
    suite.repeated_bins();
    suite.bin_edges();
    suite.impossible_jobs();
    suite.spills();
    suite.full_bins();
    suite.cases
}

pub fn sized(design: &RowsDesign, count: u32, seed: u64) -> Result<Case> {
    ensure!(
        count <= MAX_PARTICLES,
        "--particles must be 0 to {MAX_PARTICLES} for one pass, not {count}; use `estimate`"
    );
    let mut suite = Suite::new(design, seed);
    let set = suite.cloud(count, design.coord_bits);
    Ok(case(design, format!("{count} random particles"), &suite.whole(Sets::One(&set))))
}

fn case(design: &RowsDesign, name: String, pass: &Pass) -> Case {
    let (owned, first_bin) = (design.clone(), u64::from(pass.first_bin));
    let explain = move |bit: usize, golden: &[u8], hardware: &[u8]| {
        let shape = Shape::of(&owned);
        let (word, entry) = (bit / shape.word_bits() as usize, bit as u64 / u64::from(shape.entry_bits()));
        let tallies = shape.tallies();
        let what = if entry == u64::from(owned.bins) {
            "the count of pairs outside the window".to_owned()
        } else {
            format!("the {} of bin {}", tallies[word % tallies.len()].name, first_bin + entry)
        };
        let [golden, hardware] = [golden, hardware].map(|bytes| buffers::words(&owned, bytes)[word]);
        format!("{what} is {hardware}, and should be {golden}")
    };
    let bytes = golden::histogram(&design.limits(), pass).bytes(design);
    let outputs = vec![Expected { argument: HISTOGRAM.to_owned(), bytes, mask: None, explain: Box::new(explain) }];
    Case { name, job: pass.unchecked_job(design), errors: Vec::new(), outputs }
}

struct Suite<'a> {
    design: &'a RowsDesign,
    shape: Shape,
    random: Rng,
    cases: Vec<Case>,
}

impl<'a> Suite<'a> {
    fn new(design: &'a RowsDesign, seed: u64) -> Self {
        Self { design, shape: Shape::of(design), random: Rng::with_seed(seed), cases: Vec::new() }
    }

    /// Random particles in a cube of 2^`bits` steps.
    fn cloud(&mut self, count: u32, bits: u32) -> Vec<Particle> {
        let side = 1 << bits.min(self.design.coord_bits);
        let corner = [(); 3].map(|()| self.random.u32(..=self.design.limits().max_coordinate() + 1 - side));
        let particle = |_| {
            let [x, y, z] = corner.map(|low| low + self.random.u32(..side));
            Particle { x, y, z, weight: self.random.i32(self.design.limits().weights()) }
        };
        (0..count).map(particle).collect()
    }

    /// The pass with the narrowest bins that leave no pair outside.
    fn whole<'s>(&self, sets: Sets<'s>) -> Pass<'s> {
        Pass { sets, bin_shift: self.shape.root_bits.saturating_sub(self.shape.bin_bits), first_bin: 0 }
    }

    fn add(&mut self, name: impl Into<String>, pass: Pass) {
        self.cases.push(case(self.design, name.into(), &pass));
    }

    fn set_sizes(&mut self) {
        let (lanes, bits) = (self.design.lanes, self.design.coord_bits);
        // The last is longer than a stream's buffer and than a 4 KiB page.
        let mut counts = vec![0, 1, 2, lanes - 1, lanes, lanes + 1, 2 * lanes, 3 * lanes + 2, 600];
        counts.sort_unstable();
        counts.dedup();
        for count in counts {
            let set = self.cloud(count, bits);
            self.add(format!("one set of {count}"), self.whole(Sets::One(&set)));
        }
        for (a, b) in [(0, 5), (5, 0), (1, 1), (lanes, 9), (2 * lanes + 1, 1), (lanes + 2, 1100)] {
            let (first, second) = (self.cloud(a, bits), self.cloud(b, bits));
            self.add(format!("{a} against {b}"), self.whole(Sets::Two(&first, &second)));
        }
        let set = self.cloud(5, bits);
        self.add("one set, with a count_b to ignore", self.whole(Sets::One(&set)));
        self.set_scalar("count_b", u32::MAX);
    }

    fn windows(&mut self) {
        let Shape { root_bits, bin_bits, .. } = self.shape;
        let bins = self.design.bins;
        for bin_shift in (0..=root_bits).chain([MAX_BIN_SHIFT]) {
            // Some pairs in the first window and some beyond it, where the grid reaches that far.
            let set = self.cloud(40, bin_bits + bin_shift + 1);
            let pass = Pass { sets: Sets::One(&set), bin_shift, first_bin: 0 };
            self.add(format!("bins of 2^{bin_shift} steps"), pass);
            if bin_bits + bin_shift < root_bits {
                self.add(format!("the second window, bins of 2^{bin_shift} steps"), Pass { first_bin: bins, ..pass });
            }
        }

        let mut set = self.cloud(60, self.design.coord_bits);
        set.extend(self.corners());
        let longest = (3 * u64::from(self.design.limits().max_coordinate()).pow(2)).isqrt() as u32;
        let beyond = (1 << root_bits).max(bins);
        for (name, bin_shift, first_bin) in [
            ("a window in the middle", 0, longest / 3 / bins * bins),
            ("the last window", 0, longest / bins * bins),
            ("a window beyond every distance", 0, beyond),
            ("a window shifted beyond every distance", root_bits.saturating_sub(bin_bits), bins),
            ("a window beyond 32 bits", MAX_BIN_SHIFT, 1 << 31),
        ] {
            self.add(name, Pass { sets: Sets::One(&set), bin_shift, first_bin });
        }
    }

    /// The grid's corners, each with the least and the greatest weight.
    fn corners(&self) -> Vec<Particle> {
        let (far, weights) = (self.design.limits().max_coordinate(), self.design.limits().weights());
        let corner = |index: u32| {
            let [x, y, z] = [0, 1, 2].map(|axis| (index >> axis & 1) * far);
            Particle { x, y, z, weight: if index < 8 { *weights.start() } else { *weights.end() } }
        };
        (0..16).map(corner).collect()
    }

    fn extremes(&mut self) {
        let corners = self.corners();
        self.add("the grid's corners", self.whole(Sets::One(&corners)));
        self.add("the grid's corners against themselves", self.whole(Sets::Two(&corners, &corners)));
    }

    /// Every order of hits that the forwarding can meet: few bins, and a long stream.
    fn repeated_bins(&mut self) {
        let held = self.cloud(self.design.lanes + 1, self.design.coord_bits);
        for places in [1, 2, 4] {
            let spots = self.cloud(places, self.design.coord_bits);
            let mut passing = self.cloud(300, 0);
            for particle in &mut passing {
                *particle = Particle { weight: particle.weight, ..spots[self.random.usize(..spots.len())] };
            }
            self.add(format!("consecutive hits on {places} bins"), self.whole(Sets::Two(&held, &passing)));
        }
        // Idle turns and the start of a sweep use bin 0 too.
        let clump = self.cloud(self.design.lanes + 9, 0);
        self.add("all particles in one place", self.whole(Sets::One(&clump)));
    }

    /// Distances that are whole numbers, and those just short of them: (2k^2)^2 + (2k)^2 = (2k^2 + 1)^2 - 1.
    fn bin_edges(&mut self) {
        let far = self.design.limits().max_coordinate();
        let origin = [Particle { weight: 1, ..Particle::default() }];
        let steps = (1..).take_while(|k| 2 * k * k < far);
        let at = |x, y, weight| Particle { x, y, z: 0, weight };
        let set: Vec<_> = steps.flat_map(|k| [at(2 * k * k, 2 * k, 1), at(0, 2 * k * k + 1, -2)]).collect();
        for first_bin in [0, far / 2 / self.design.bins * self.design.bins] {
            let pass = Pass { sets: Sets::Two(&origin, &set), bin_shift: 0, first_bin };
            self.add(format!("either side of whole distances from {first_bin}"), pass);
        }
    }

    /// More than a lane's bins can hold without spilling, in orders that a careless choice of bin would lose to.
    fn spills(&mut self) {
        if !self.shape.spills {
            return;
        }
        let (corners, capacity) = (self.corners(), 1 << HEADROOM_BITS);
        let held = vec![corners[0]; self.design.lanes as usize];
        // Whichever few turns a lane looked at, in one of these it would see only the two bins that stay small.
        let half = (SPILL_TURNS as usize - 2) / 2;
        let light: Vec<_> = (0..half).map(|turn| Particle { weight: -1, ..corners[turn % 2] }).collect();
        let [greatest, least] = [7, 15].map(|corner| vec![corners[corner]; half]);
        for (name, turns) in [("greatest", [greatest, light.clone()]), ("least", [light, least])] {
            let passing = turns.concat().repeat(2 * capacity / half);
            self.add(format!("the {name} sum, in half of the turns"), self.whole(Sets::Two(&held, &passing)));
        }
        // A bin just below zero has its top bits set, and must not pass for a full one.
        let faint = [0, 1, 3].map(|corner| Particle { weight: 1, ..corners[corner] });
        let passing = [&[corners[7]][..], &faint, &faint].concat().repeat(2 * capacity);
        self.add("the greatest sum among small negative ones", self.whole(Sets::Two(&held, &passing)));
        let spots = self.cloud(3, self.design.coord_bits);
        let heavy = |_| Particle { weight: corners[0].weight, ..spots[self.random.usize(..spots.len())] };
        let passing: Vec<_> = (0..4 * capacity).map(heavy).collect();
        self.add("three bins that fill at once", self.whole(Sets::Two(&held, &passing)));
    }

    /// The largest products in one bin, for longer than a lane's bins could hold them.
    fn full_bins(&mut self) {
        let (lanes, period) = (self.design.lanes, 1u64 << self.shape.period_bits);
        let turns = period + period / 8;
        if turns * u64::from(lanes) > LONGEST_CASE {
            return;
        }
        let corners = self.corners();
        let held = vec![corners[0]; lanes as usize];
        let passing = vec![corners[7]; turns as usize];
        self.add("the greatest sums, drained before they overflow", self.whole(Sets::Two(&held, &passing)));
        if 8 * turns * u64::from(lanes) > LONGEST_CASE {
            return;
        }
        let passing = vec![corners[15]; turns as usize];
        self.add("the least sums, drained before they overflow", self.whole(Sets::Two(&held, &passing)));
        let set = self.cloud((6 * period * u64::from(lanes)).isqrt() as u32, 3);
        self.add("drains in the middle of rows", Pass { sets: Sets::One(&set), bin_shift: 0, first_bin: 0 });
    }

    fn impossible_jobs(&mut self) {
        let set = self.cloud(self.design.lanes + 2, self.design.coord_bits);
        let pass = self.whole(Sets::Two(&set, &set));
        for (scalar, value, error) in [
            ("count_a", MAX_PARTICLES + 1, TOO_MANY_PARTICLES),
            ("count_b", MAX_PARTICLES + 1, TOO_MANY_PARTICLES),
            ("count_a", 1 << 31, TOO_MANY_PARTICLES),
            ("bin_shift", MAX_BIN_SHIFT + 1, BAD_BIN_SHIFT),
            ("bin_shift", 1 << 31, BAD_BIN_SHIFT),
            ("first_bin", 1, BAD_FIRST_BIN),
            ("first_bin", self.design.bins / 2, BAD_FIRST_BIN),
        ] {
            self.refuse(format!("{scalar} of {value}"), pass, error);
            self.set_scalar(scalar, value);
        }

        let (beyond, weights, good) =
            (self.design.limits().max_coordinate() + 1, self.design.limits().weights(), set[0]);
        let mut misfits = Vec::new();
        if self.design.coord_bits < self.shape.field_bits {
            misfits.extend([
                ("x", Particle { x: beyond, ..good }),
                ("y", Particle { y: beyond, ..good }),
                ("z", Particle { z: 1 << (self.shape.field_bits - 1), ..good }),
            ]);
        }
        if self.design.weight_bits < self.shape.field_bits {
            misfits.push(("weight", Particle { weight: weights.end() + 1, ..good }));
            misfits.push(("negative weight", Particle { weight: weights.start() - 1, ..good }));
        }
        for (index, (field, misfit)) in misfits.into_iter().enumerate() {
            let spoilt = [good, misfit];
            let sets = if index % 2 == 0 { Sets::Two(&set, &spoilt) } else { Sets::Two(&spoilt, &set) };
            self.refuse(format!("a particle's {field} out of range"), self.whole(sets), PARTICLE_OUT_OF_RANGE);
        }
        self.refuse("a refusal after a bad particle".into(), Pass { first_bin: 1, ..pass }, BAD_FIRST_BIN);
        self.add("a good job after the refusals", pass);

        self.add("the largest count_b, against nothing", self.whole(Sets::Two(&[], &set)));
        self.set_scalar("count_b", MAX_PARTICLES);
    }

    fn refuse(&mut self, name: String, pass: Pass, error: &str) {
        let job = pass.unchecked_job(self.design);
        self.cases.push(Case { name, job, errors: vec![error.to_owned()], outputs: Vec::new() });
    }

    /// Changes an argument of the latest case.
    fn set_scalar(&mut self, name: &str, value: u32) {
        self.cases.last_mut().into_iter().for_each(|case| case.job.set_scalar(name, value));
    }
}
