//! The jobs that test a design, with their golden answers.

use anyhow::{Result, anyhow, ensure};
use fastrand::Rng;

use super::command::{Command, Kind, LONGEST_RUN, MOST_PARTICLES, Run, place_word};
use super::plan::{Classes, Meeting, Reach, Space};
use super::registers::{
    BAD_BIN_COUNT, BAD_COMMAND, HISTOGRAM, OUTSIDE_WINDOW, PARTICLE_OUT_OF_RANGE, TOO_MANY_PARTICLES,
};
use super::shape::COUNTER_BITS;
use super::{Batch, TiledDesign, ball, expected};
use crate::contract::job::{Case, Expected};
use crate::kernels::pp::{COORD_BITS, Particle};

pub fn suite(design: &TiledDesign, seed: u64) -> Result<Vec<Case>> {
    let mut suite = Suite { design, random: Rng::with_seed(seed), cases: Vec::new() };
    suite.plans()?;
    suite.runs()?;
    suite.windows()?;
    suite.bin_edges()?;
    suite.full_counters()?;
    suite.lies()?;
    suite.impossible_jobs()?;
    Ok(suite.cases)
}

/// The batches of a ball, or an empty one if it has no pair.
pub fn sized(design: &TiledDesign, count: u32, seed: u64) -> Result<Vec<Case>> {
    let most = MOST_PARTICLES;
    ensure!(count <= most, "--particles must be 0 to {most} for --core tiled, not {count}; use `estimate`");
    let name = format!("a ball of {count}");
    let cases = planned(design, &name, &[ball::particles(design, count, seed)])?;
    let empty = Batch { bin_count: 1, ..batch(design, [&[], &[]], &[]) };
    if cases.is_empty() { Ok(vec![case(design, name, &empty)?]) } else { Ok(cases) }
}

/// What the host makes of one set, or of two.
fn planned(design: &TiledDesign, name: &str, sets: &[Vec<Particle>]) -> Result<Vec<Case>> {
    let space = Space::new(design, &Reach::of(sets, design.bin_shift()))?.into();
    let classes: Vec<_> = sets.iter().map(|set| Classes::new(&space, set, set.len() as u64)).collect();
    let batches = classes[0].meetings(classes.get(1)).flat_map(Meeting::batches);
    let numbered = |(number, batch)| case(design, format!("{name}, batch {number}"), &Batch { keys: None, ..batch });
    (1..).zip(batches).map(numbered).collect()
}

fn case(design: &TiledDesign, name: String, batch: &Batch) -> Result<Case> {
    let output = |(array, list): (usize, &Vec<u64>)| {
        let counts = expected::counts(design, batch, list).map_err(|error| anyhow!("'{name}' would raise {error}"))?;
        let explain = move |bit: usize, golden: &[u8], hardware: &[u8]| {
            let [golden, hardware] = [golden, hardware].map(|bytes| u32::from_le_bytes(bytes.as_chunks().0[bit / 32]));
            format!("bin {} of array {array} has {hardware} pairs, and should have {golden}", bit / 32)
        };
        let bytes = counts.into_iter().flat_map(u32::to_le_bytes).collect();
        Ok(Expected { argument: format!("{HISTOGRAM}{array}"), bytes, mask: None, explain: Box::new(explain) })
    };
    let outputs = batch.lists.iter().enumerate().map(output).collect::<Result<_>>()?;
    Ok(Case { name, job: batch.job(design), errors: Vec::new(), outputs })
}

/// With the same commands for every array, and the fewest bins that they need.
fn batch<'a>(design: &TiledDesign, [held, passing]: [&'a [Particle]; 2], commands: &[Command]) -> Batch<'a> {
    let (list, highs): (Vec<_>, Vec<_>) = (commands.iter())
        .map(|command| match *command {
            Command::Centre(place) => (place_word(place), 0),
            Command::Run(run) => (run.word(), run.high),
        })
        .unzip();
    let bin_count = highs.into_iter().fold(0, u32::max).min(design.bins - 1) + 1;
    Batch { held, passing, keys: None, lists: vec![list; design.arrays as usize], bin_count, pairs: 0 }
}

fn run(kind: Kind, first: u32, count: u32, [low, high]: [u32; 2]) -> Command {
    Command::Run(Run { kind, first, count, low, high })
}

fn at([x, y, z]: [u32; 3]) -> Particle {
    Particle { x, y, z, weight: 1 }
}

struct Suite<'a> {
    design: &'a TiledDesign,
    random: Rng,
    cases: Vec<Case>,
}

impl Suite<'_> {
    /// The steps in so many bins.
    fn steps(&self, bins: u32) -> u32 {
        bins << self.design.bin_shift()
    }

    fn cloud(&mut self, count: u32, corner: [u32; 3], sides: [u32; 3]) -> Vec<Particle> {
        (0..count).map(|_| at([0, 1, 2].map(|axis| corner[axis] + self.random.u32(..=sides[axis])))).collect()
    }

    fn add(&mut self, name: impl Into<String>, sets: [&[Particle]; 2], commands: &[Command]) -> Result<()> {
        self.cases.push(case(self.design, name.into(), &batch(self.design, sets, commands))?);
        Ok(())
    }

    fn plans(&mut self) -> Result<()> {
        let (design, lanes) = (self.design, self.design.lanes);
        for count in [0, 2, lanes + 1, 2 * lanes + 5] {
            self.cases.extend(sized(design, count, self.random.u64(..))?);
        }
        let (long, small) = (self.steps(ball::diameter(design)), self.steps(design.window.min(256) / 8));
        let dense = self.cloud(3 * lanes + 2, [0; 3], [small; 3]);
        let strays = self.cloud(5, [0; 3], [long / 2; 3]);
        let shapes = [
            ("a rod", vec![self.cloud(2 * lanes + 60, [0; 3], [small / 4, long, small / 4])]),
            ("a clump with strays", vec![[dense.clone(), strays].concat()]),
            ("two sets", vec![dense, self.cloud(700, [0; 3], [2 * small; 3])]),
        ];
        for (name, sets) in shapes {
            self.cases.extend(planned(design, name, &sets)?);
        }
        Ok(())
    }

    /// Runs that start and end anywhere in a group, and leave some lanes empty, in each corner of the grid.
    fn runs(&mut self) -> Result<()> {
        let (lanes, bins) = (self.design.lanes, self.design.window.min(128));
        let (side, window) = (self.steps(bins / 2 - 2), [0, bins - 1]);
        let far = (1 << self.design.coord_bits) - 1 - side;
        for corner in 0..8 {
            let least = [0, 1, 2].map(|axis| (corner >> axis & 1) * far);
            let (held, passing) = (self.cloud(lanes + 16, least, [side; 3]), self.cloud(40, least, [side; 3]));
            let mut commands = vec![Command::Centre(least.map(|axis| axis + side / 2))];
            for count in [lanes, 1, lanes - 1, self.random.u32(1..=lanes)] {
                let kind = if self.random.bool() { Kind::Hold } else { Kind::HoldAndPair };
                commands.push(run(kind, self.random.u32(..16), count, window));
                let passes = (0..self.random.u32(..3)).map(|_| (self.random.u32(..20), self.random.u32(1..=20)));
                commands.extend(passes.map(|(first, count)| run(Kind::Pass, first, count, window)));
            }
            commands.extend([run(Kind::HoldAndPair, 16, lanes, window), run(Kind::Pass, 39, 1, window)]);
            commands.extend((corner % 2 == 0).then_some(Command::Centre([0; 3])));
            self.add(format!("runs of many lengths in corner {corner}"), [&held, &passing], &commands)?;
        }
        let passing = self.cloud(LONGEST_RUN + 7, [0; 3], [side; 3]);
        let hold = [Command::Centre([side / 2; 3]), run(Kind::Hold, 0, lanes, window)];
        self.add(
            "the longest run",
            [&passing, &passing],
            &[&hold[..], &[run(Kind::Pass, 7, LONGEST_RUN, window)]].concat(),
        )
    }

    /// Windows that grow, shrink, slide and jump, each as tight at one end as the rule allows.
    fn windows(&mut self) -> Result<()> {
        let TiledDesign { lanes, bins, window, .. } = *self.design;
        let held = vec![at([0; 3]); lanes as usize];
        let mut distances: Vec<u32> = vec![0, 1, 2, bins - 2, bins - 2, window, 1, window - 1];
        for _ in 0..40 {
            let last = distances[distances.len() - 1];
            distances.push((last + self.random.u32(..14)).saturating_sub(4).min(bins - 2));
        }
        distances.iter_mut().for_each(|distance| *distance = (bins - 2).min(*distance));
        let passing: Vec<_> = distances.iter().map(|&bins| at([0, self.steps(bins), 0])).collect();
        let mut commands = vec![run(Kind::Hold, 0, lanes, [0, 0])];
        for (index, &distance) in (0..).zip(&distances) {
            let spare = if index % 16 == 5 { window - 3 } else { self.random.u32(..8) };
            let (low, high) = (distance.saturating_sub(1), distance + 1);
            let ends = if self.random.bool() { [low.saturating_sub(spare), high] } else { [low, high + spare] };
            commands.push(run(Kind::Pass, index, 1, [ends[0], ends[1].min(bins - 1)]));
        }
        self.add("windows that move every way", [&held, &passing], &commands)
    }

    /// Distances that start a bin, and those just short of them: (2k^2)^2 + (2k)^2 = (2k^2 + 1)^2 - 1.
    fn bin_edges(&mut self) -> Result<()> {
        let (shift, bins) = (self.design.bin_shift(), self.design.bins);
        let edges = (1..bins - 2).step_by((bins / 64) as usize).map(|bin| bin << shift);
        let near = |edge: u32| [[edge, 0, 0], [0, 0, edge - 1], [(2 * edge - 2).isqrt(), edge - 1, 0]];
        let passing: Vec<_> = edges.flat_map(near).map(at).collect();
        let window = |it: &Particle| {
            let bin = it.x.max(it.y).max(it.z) >> shift;
            [bin.saturating_sub(1), bin + 2]
        };
        let passes = (0..).zip(&passing).map(|(index, it)| run(Kind::Pass, index, 1, window(it)));
        let commands: Vec<_> = [run(Kind::Hold, 0, 2, [0, 0])].into_iter().chain(passes).collect();
        self.add("either side of the bins' edges", [&[at([0; 3]); 2], &passing], &commands)
    }

    /// More hits on a few counters than they hold, in every order that the forwarding can meet.
    fn full_counters(&mut self) -> Result<()> {
        let (lanes, count) = (self.design.lanes, 3 << COUNTER_BITS);
        let held = vec![at([0; 3]); lanes as usize];
        for (places, holding) in [(1, lanes), (1, 1), (2, lanes), (3, lanes)] {
            let step = self.steps(1);
            let passing: Vec<_> = (0..count).map(|_| at([step * (4 + self.random.u32(..places)), 0, 0])).collect();
            let passes = [(0, count), (3, 300), (0, 8)].map(|(first, count)| run(Kind::Pass, first, count, [3, 7]));
            let commands = [&[run(Kind::Hold, 0, holding, [3, 7])][..], &passes].concat();
            self.add(format!("{holding} held, and every pair in {places} bins"), [&held, &passing], &commands)?;
        }
        // Each lane in turn is the only one whose counter fills.
        let passing = self.cloud(count, [self.steps(9), 0, 0], [0; 3]);
        let passing: Vec<_> =
            (0..).zip(passing).map(|(index, it)| if index % 2 == 0 { it } else { at([0, it.x, 0]) }).collect();
        for lane in [0, 1, lanes - 1] {
            let place = |index| at([if index == lane { 0 } else { self.steps(3) }, 0, 0]);
            let held: Vec<_> = (0..lanes).map(place).collect();
            let commands = [run(Kind::Hold, 0, lanes, [5, 13]), run(Kind::Pass, 0, count, [5, 13])];
            self.add(format!("lane {lane} fills first"), [&held, &passing], &commands)?;
        }
        Ok(())
    }

    /// Lists that are wrong by one, in one array, between commands that are right.
    fn lies(&mut self) -> Result<()> {
        let TiledDesign { lanes, window, bins, .. } = *self.design;
        // The held particles reach 2 bins from the centre, and the passing ones are at 10, or beyond the bins.
        let mut held = vec![at([0; 3]); lanes as usize + 1];
        held[1] = at([0, 0, self.steps(3) - 1]);
        let far = (1 << self.design.coord_bits) - 1;
        let passing = [vec![at([self.steps(10), 0, 0]); 9], vec![at([far; 3])]].concat();
        let (hold, pass) = (run(Kind::Hold, 0, 2, [0, 0]), run(Kind::Pass, 0, 9, [7, 13]));
        let lies = [
            ("a window that starts too high", vec![run(Kind::Pass, 4, 1, [8, 13])], OUTSIDE_WINDOW),
            ("a window that ends too low", vec![run(Kind::Pass, 4, 1, [7, 12])], OUTSIDE_WINDOW),
            ("a window narrower than the leaf", vec![run(Kind::HoldAndPair, 0, 2, [0, 1])], OUTSIDE_WINDOW),
            ("a distance beyond the bins", vec![run(Kind::Pass, 9, 1, [bins - window, bins - 1])], OUTSIDE_WINDOW),
            ("a centre far away", vec![Command::Centre([0, self.steps(20), 0]), hold, pass], OUTSIDE_WINDOW),
            ("a window that is too wide", vec![run(Kind::Pass, 0, 1, [0, window])], BAD_COMMAND),
            ("a window that ends before it starts", vec![run(Kind::Hold, 0, 1, [5, 4])], BAD_COMMAND),
            ("a run beyond set_a", vec![run(Kind::Hold, lanes, 2, [0, 0])], BAD_COMMAND),
            ("a run beyond set_b", vec![run(Kind::Pass, 2, 9, [7, 13])], BAD_COMMAND),
            ("a run beyond any set", vec![run(Kind::Pass, MOST_PARTICLES - 1, 2, [7, 13])], BAD_COMMAND),
            ("more held than there are lanes", vec![run(Kind::Hold, 0, lanes + 1, [0, 0])], BAD_COMMAND),
            ("a pass after a new centre", vec![Command::Centre([0; 3]), pass], BAD_COMMAND),
        ];
        let honest = batch(self.design, [&held, &passing], &[hold, pass]);
        let after = [Command::Centre([0; 3]), hold, pass];
        for (name, lie, error) in lies {
            let mut spoilt = batch(self.design, [&held, &passing], &[&[hold, pass], &lie[..], &after].concat());
            let liar = self.random.usize(..spoilt.lists.len());
            let others = spoilt.lists.iter_mut().enumerate().filter(|(array, _)| *array != liar);
            others.for_each(|(_, list)| list.clone_from(&honest.lists[0]));
            self.refuse(name, &spoilt, error);
        }
        self.refuse("a pass before any hold", &batch(self.design, [&held, &passing], &[pass, hold]), BAD_COMMAND);
        self.refuse("a window beyond bin_count", &Batch { bin_count: 13, ..honest.clone() }, BAD_COMMAND);
        self.cases.push(case(self.design, "the same commands without a lie".to_owned(), &honest)?);
        Ok(())
    }

    fn impossible_jobs(&mut self) -> Result<()> {
        let (good, window) = ([at([1; 3]); 2], [0, 8]);
        let commands = [run(Kind::Hold, 0, 2, window), run(Kind::Pass, 0, 2, window)];
        let fair = batch(self.design, [&good, &good], &commands);
        for (scalar, value, error) in [
            ("count_a", MOST_PARTICLES + 1, TOO_MANY_PARTICLES),
            ("count_b", MOST_PARTICLES + 1, TOO_MANY_PARTICLES),
            ("count_a", 1 << 31, TOO_MANY_PARTICLES),
            ("bin_count", 0, BAD_BIN_COUNT),
            ("bin_count", self.design.bins + 1, BAD_BIN_COUNT),
            ("bin_count", 1 << 31 | 9, BAD_BIN_COUNT),
        ] {
            self.refuse(&format!("{scalar} of {value}"), &fair, error);
            self.set_scalar(scalar, value);
        }
        for axis in (0..3).filter(|_| self.design.coord_bits < *COORD_BITS.end()) {
            let bit = self.random.u32(self.design.coord_bits..*COORD_BITS.end());
            let spoilt = [good[0], at([0, 1, 2].map(|other| u32::from(other == axis) << bit))];
            let sets = if axis == 1 { [&spoilt[..], &good] } else { [&good[..], &spoilt] };
            let name = format!("coordinate {axis} out of range");
            self.refuse(&name, &batch(self.design, sets, &commands), PARTICLE_OUT_OF_RANGE);
        }
        self.refuse("a refusal after a bad particle", &fair, BAD_BIN_COUNT);
        self.set_scalar("bin_count", 0);
        self.add("the largest counts, of which little is read", [&good, &good], &commands)?;
        ["count_a", "count_b"].into_iter().for_each(|scalar| self.set_scalar(scalar, MOST_PARTICLES));
        Ok(())
    }

    fn refuse(&mut self, name: &str, batch: &Batch, error: &str) {
        let (name, errors) = (name.to_owned(), vec![error.to_owned()]);
        self.cases.push(Case { name, job: batch.job(self.design), errors, outputs: Vec::new() });
    }

    /// Changes an argument of the latest case.
    fn set_scalar(&mut self, name: &str, value: u32) {
        self.cases.last_mut().into_iter().for_each(|case| case.job.set_scalar(name, value));
    }
}
