//! A set as classes of one weight each, so that the lanes only count.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::meeting::Meeting;
use super::space::Space;
use super::tree::Tree;
use crate::kernels::pp::tiled::TiledDesign;
use crate::kernels::pp::tiled::command::MOST_PARTICLES;
use crate::kernels::pp::{Particle, WEIGHT_BITS};

/// About what a batch costs beyond its rows: the launch, and clearing and reporting its bins.
const BATCH_CYCLES: f64 = 20_000.0;

/// Where weights are too many for a class each, they are written in digits, and a particle joins a class for each.
#[derive(Debug, Clone, Copy)]
pub struct Digits {
    bits: u32,
    pub classes: usize,
    /// Of all the classes together.
    pub members: u64,
}

impl Digits {
    /// The quickest for a set that meets so many `partners`.
    pub fn choose(design: &TiledDesign, set: &[Particle], partners: u64) -> Self {
        let mut weights = BTreeMap::<i32, u64>::new();
        for run in set.chunk_by(|a, b| a.weight == b.weight) {
            *weights.entry(run[0].weight).or_default() += run.len() as u64;
        }
        let with_bits = |bits| {
            let mut classes = BTreeMap::<i32, u64>::new();
            for (&weight, count) in &weights {
                digits(weight, bits).for_each(|digit| *classes.entry(digit).or_default() += count);
            }
            Self { bits, classes: classes.len(), members: classes.values().sum() }
        };
        // Each class leaves some lanes of a row empty, and has a batch with every other.
        let cycles = |it: &Self| {
            let held = it.members as f64 / f64::from(design.lanes) + it.classes as f64;
            held * partners as f64 / f64::from(design.arrays) + (it.classes as f64).powi(2) * BATCH_CYCLES
        };
        let whole = with_bits(*WEIGHT_BITS.end());
        (1..=8)
            .rev()
            .map(with_bits)
            .fold(whole, |best, other| if cycles(&other) < cycles(&best) { other } else { best })
    }
}

/// Parts that add up to the weight. None is 0.
fn digits(weight: i32, bits: u32) -> impl Iterator<Item = i32> {
    let part = move |place| weight.signum() * (weight.abs() & ((1 << bits) - 1) << place);
    (0..*WEIGHT_BITS.end()).step_by(bits as usize).map(part).filter(|&part| part != 0)
}

/// As much of a class as one batch takes.
struct Block {
    weight: i32,
    particles: Vec<Particle>,
    /// Grown for its first meeting, while earlier ones run.
    trees: OnceLock<Vec<Tree>>,
}

pub struct Classes {
    space: Arc<Space>,
    blocks: Vec<Block>,
    /// A particle in two classes meets itself. This is what that adds to the first bin of the set's own histogram.
    pub self_product: i128,
}

impl Classes {
    pub fn new(space: &Arc<Space>, set: &[Particle], partners: u64) -> Self {
        let bits = Digits::choose(&space.design, set, partners).bits;
        let (mut classes, mut self_product) = (BTreeMap::<i32, Vec<Particle>>::new(), 0);
        for run in set.chunk_by(|a, b| a.weight == b.weight) {
            let mut before = 0;
            for digit in digits(run[0].weight, bits) {
                classes.entry(digit).or_default().extend(run.iter().map(|particle| space.place(particle)));
                self_product += run.len() as i128 * i128::from(before * digit);
                before += digit;
            }
        }
        let longest = (MOST_PARTICLES - MOST_PARTICLES % space.design.lanes) as usize;
        let mut blocks = Vec::new();
        for (weight, class) in classes {
            let block = |part: &[Particle]| Block { weight, particles: part.to_vec(), trees: OnceLock::new() };
            blocks.extend(class.chunks(longest).map(block));
        }
        Self { space: space.clone(), blocks, self_product }
    }

    /// All the pairs with another set, or else within this one.
    pub fn meetings<'s>(&'s self, other: Option<&'s Self>) -> impl Iterator<Item = Meeting<'s>> {
        let meetings = self.trees().enumerate().flat_map(move |(index, (weight, tree))| {
            let partners = other.unwrap_or(self).trees().take(other.map_or(index + 1, |_| usize::MAX));
            partners.map(move |(times, partner)| Meeting::new(&self.space, tree, partner, weight * times))
        });
        meetings.filter(|meeting| meeting.pairs() > 0)
    }

    /// Of those meetings together.
    pub fn pairs(&self, other: Option<&Self>) -> u64 {
        let members = |classes: &Self| classes.blocks.iter().map(|block| block.particles.len() as u64).sum::<u64>();
        let own = members(self);
        other.map_or(own * own.saturating_sub(1) / 2, |other| own * members(other))
    }

    fn trees(&self) -> impl Iterator<Item = (i64, &Tree)> {
        self.blocks.iter().flat_map(|Block { weight, particles, trees }| {
            trees.get_or_init(|| Tree::grow(&self.space, particles.clone())).iter().map(|tree| ((*weight).into(), tree))
        })
    }
}
