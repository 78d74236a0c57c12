//! Particles of one weight as a tree of boxes: the leaves that an array holds, and the boxes that pass them.

use std::ops::Range;
use std::sync::OnceLock;

use rayon::prelude::*;

use super::space::{GRAINS_A_WINDOW, Hull, Space};
use crate::contract::job::BufferKey;
use crate::kernels::pp::Particle;
use crate::kernels::pp::order::{Bounds, Boxes};
use crate::kernels::pp::tiled::command::{GROUP, LONGEST_RUN};

/// A crumb is a leaf that fills at most a quarter of the lanes. With more than one in so many, they get their own tree.
const TOO_MANY_CRUMBS: usize = 64;

#[derive(Debug, Clone)]
pub struct Node {
    pub members: Range<u32>,
    pub hull: Hull,
}

pub struct Tree {
    pub particles: Vec<Particle>,
    pub key: BufferKey,
    /// In the order of the particles, and between them they have all.
    pub leaves: Vec<Node>,
    /// Each before its parts. None is too long for one command.
    nodes: Vec<Node>,
    cuts: [OnceLock<Cut>; GRAINS_A_WINDOW as usize / 2 + 1],
}

/// All of a tree's particles, in order, as the fewest boxes within some radius. Lengths are in bins.
#[derive(Default)]
pub struct Cut {
    /// Of each box, and then the end of the last.
    pub firsts: Vec<u32>,
    pub centres: [Vec<f32>; 3],
    pub radii: Vec<f32>,
    /// The mean radius of a particle's box.
    pub spread: f64,
    pub boxes_a_particle: f64,
    /// What is fetched, with its padding.
    pub items_a_particle: f64,
}

impl Tree {
    /// One tree, or two if some particles are too far from the others for a full leaf. In a tree of their own these
    /// can pass, at a command each, where each would be held for a whole row.
    pub fn grow(space: &Space, particles: Vec<Particle>) -> Vec<Self> {
        let whole = Self::new(space, particles);
        let is_crumb = |leaf: &&Node| 4 * leaf.members.len() <= space.design.lanes as usize;
        let (crumbs, full): (Vec<_>, Vec<_>) = whole.leaves.iter().partition(is_crumb);
        if full.is_empty() || crumbs.len() <= 1 + full.len() / TOO_MANY_CRUMBS {
            return vec![whole];
        }
        let members = |leaves: Vec<&Node>| leaves.into_iter().flat_map(|leaf| whole.members(leaf)).copied().collect();
        [full, crumbs].map(|leaves| Self::new(space, members(leaves))).into()
    }

    fn new(space: &Space, mut particles: Vec<Particle>) -> Self {
        let lanes = space.design.lanes as usize;
        let boxes = Boxes { leaf: lanes, finest: lanes.min(GROUP as usize) };
        boxes.sort(&mut particles);
        let longest = lanes << (LONGEST_RUN as usize / lanes).ilog2();
        let grow = |(index, particles)| {
            let mut branch = Branch { space, boxes, nodes: Vec::new(), leaves: Vec::new() };
            branch.add(particles, (index * longest) as u32, false);
            (branch.nodes, branch.leaves)
        };
        let (nodes, leaves): (Vec<_>, Vec<_>) = particles.par_chunks_mut(longest).enumerate().map(grow).unzip();
        let key = BufferKey { whole: BufferKey::new_whole(), part: [0; 2] };
        Self { particles, key, leaves: leaves.concat(), nodes: nodes.concat(), cuts: [const { OnceLock::new() }; _] }
    }

    fn members(&self, node: &Node) -> &[Particle] {
        &self.particles[node.members.start as usize..node.members.end as usize]
    }

    /// The boxes that fit a window beside a held leaf of this radius.
    pub fn cut(&self, space: &Space, held_radius: u32) -> &Cut {
        if space.is_narrow {
            return self.cuts[0].get_or_init(|| self.within(space, f32::INFINITY));
        }
        // Each end of a window is rounded outwards and has a bin to spare, and its start is a multiple of the grain.
        let room = (space.design.window - 5 - space.grain()) / 2 - held_radius;
        let steps = room / space.grain();
        self.cuts[steps as usize].get_or_init(|| self.within(space, (steps * space.grain()) as f32))
    }

    fn within(&self, space: &Space, most: f32) -> Cut {
        let (mut cut, mut next) = (Cut::default(), 0);
        for (index, node) in self.nodes.iter().enumerate() {
            let (Range { start, end }, radius) = (node.members.clone(), space.radius(&node.hull));
            if start < next {
                continue;
            } else if radius <= most {
                cut.push(space, start..end, node.hull.centre, radius);
            } else if self.nodes.get(index + 1).is_none_or(|part| part.members.start != start) {
                (start..end).for_each(|at| cut.push(space, at..at + 1, self.particles[at as usize].place(), 0.0));
            } else {
                continue;
            }
            next = end;
        }
        cut.firsts.push(next);
        cut.spread /= f64::from(next);
        cut.items_a_particle /= f64::from(next);
        cut.boxes_a_particle = cut.radii.len() as f64 / f64::from(next);
        cut
    }
}

impl Cut {
    /// A command takes about two cycles beyond its items: its own, and a move of the window or a wait.
    pub fn cycles_a_particle(&self) -> f64 {
        self.items_a_particle + 2.0 * self.boxes_a_particle
    }

    fn push(&mut self, space: &Space, members: Range<u32>, centre: [u32; 3], radius: f32) {
        self.firsts.push(members.start);
        self.centres.iter_mut().zip(centre).for_each(|(axis, steps)| axis.push(space.in_bins(steps as f32)));
        self.radii.push(radius);
        self.spread += members.len() as f64 * f64::from(radius);
        let items = members.end.next_multiple_of(GROUP) - members.start / GROUP * GROUP;
        self.items_a_particle += f64::from(items);
    }
}

struct Branch<'a> {
    space: &'a Space,
    boxes: Boxes,
    nodes: Vec<Node>,
    leaves: Vec<Node>,
}

impl Branch<'_> {
    fn add(&mut self, particles: &mut [Particle], first: u32, is_in_leaf: bool) {
        let node = Node { members: first..first + particles.len() as u32, hull: Hull::around(particles) };
        let fits_lanes = !is_in_leaf && particles.len() <= self.boxes.leaf;
        let is_leaf = fits_lanes && self.space.can_hold(&node.hull);
        self.leaves.extend(is_leaf.then(|| node.clone()));
        self.nodes.push(node);
        let middle = match is_leaf || is_in_leaf {
            true if particles.len() <= self.boxes.finest => return,
            false if fits_lanes => self.halve_the_room(particles),
            _ => self.boxes.middle(particles.len()),
        };
        let (low, high) = particles.split_at_mut(middle);
        self.add(low, first, is_leaf || is_in_leaf);
        self.add(high, first + middle as u32, is_leaf || is_in_leaf);
    }

    /// Cuts a leaf that is too wide at the middle of its box, which parts a stray from a clump in one step.
    fn halve_the_room(&self, particles: &mut [Particle]) -> usize {
        let bounds = Bounds::of(&*particles);
        let (axis, centre) = (bounds.longest_axis(), bounds.centre());
        particles.sort_unstable_by_key(|it| (it.place()[axis], it.place()));
        let middle = particles.partition_point(|it| it.place()[axis] <= centre[axis]);
        <[_; 2]>::from(particles.split_at_mut(middle)).into_iter().for_each(|half| self.boxes.sort(half));
        middle
    }
}
