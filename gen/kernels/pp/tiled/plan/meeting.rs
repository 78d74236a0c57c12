//! All the pairs of two trees, or of one, dealt evenly to the arrays of as many batches as they need.

use rayon::prelude::*;

use super::row::Row;
use super::space::Space;
use super::tree::Tree;
use crate::kernels::pp::tiled::command::GROUP;
use crate::kernels::pp::tiled::shape::TOTAL_BITS;
use crate::kernels::pp::tiled::{Batch, TiledDesign};

/// An array's share of one batch. It keeps a list small, and a job short enough to show progress.
const LONGEST_LIST_CYCLES: u64 = 1 << 24;
/// The commands and the pauses of a row.
const ROW_CYCLES: u32 = 12;
/// Boxes whose radius is this share of all the bins fill a lane's counters evenly, so one window serves them best.
const STILL_SPREAD: f64 = 1.0 / 8.0;

impl TiledDesign {
    /// Short enough that an array's totals hold all its pairs, in whichever bins. A row may overshoot it a little.
    pub fn list_cycles(&self) -> u64 {
        let overshoot = 1 << 16;
        LONGEST_LIST_CYCLES.min((1 << TOTAL_BITS) / u64::from(self.lanes) - overshoot)
    }
}

pub struct Meeting<'a> {
    pub space: &'a Space,
    pub held: &'a Tree,
    pub passing: &'a Tree,
    /// The product of the two trees' weights.
    pub weight: i64,
    /// The highest bin of any window.
    pub top: u32,
    /// All its commands have one window.
    pub is_still: bool,
}

impl<'a> Meeting<'a> {
    /// Holds the tree for which that is quicker, and passes the other.
    pub fn new(space: &'a Space, one: &'a Tree, other: &'a Tree, weight: i64) -> Self {
        let holding = |held: &'a Tree, passing: &'a Tree| {
            let top = held.leaves.iter().map(|leaf| space.top(&leaf.hull)).fold(0, u32::max);
            let is_still = space.is_narrow && passing.cut(space, 0).spread >= STILL_SPREAD * f64::from(top);
            Self { space, held, passing, weight, top, is_still }
        };
        let (first, second) = (holding(one, other), holding(other, one));
        if first.cycles() <= second.cycles() { first } else { second }
    }

    pub fn pairs(&self) -> u64 {
        self.rows().map(|row| row.pairs()).sum()
    }

    /// Each is written when it is asked for.
    pub fn batches(self) -> impl Iterator<Item = Batch<'a>> {
        let (shares, arrays) = (self.shares(), self.space.design.arrays as usize);
        (0..shares.len()).step_by(arrays).map(move |first| {
            let shares = &shares[first..first + arrays];
            Batch {
                held: &self.held.particles,
                passing: &self.passing.particles,
                keys: Some([self.held.key, self.passing.key]),
                lists: shares.par_iter().map(|rows| self.list(rows)).collect(),
                bin_count: self.top + 1,
                pairs: shares.iter().flatten().map(Row::pairs).sum(),
            }
        })
    }

    /// Within one tree, a leaf meets itself and the particles before it.
    pub fn rows(&self) -> impl Iterator<Item = Row<'a>> + use<'a> {
        let Self { space, held, passing, .. } = *self;
        let is_own = std::ptr::eq(held, passing);
        held.leaves.iter().map(move |leaf| Row {
            leaf,
            is_own,
            cut: passing.cut(space, space.whole_radius(&leaf.hull)),
            passing: 0..if is_own { leaf.members.start } else { passing.particles.len() as u32 },
        })
    }

    /// A guess, which only has to deal the rows evenly.
    fn cycles(&self) -> f64 {
        self.rows().map(|row| self.fixed_cycles(&row) + row.passing.len() as f64 * row.cut.cycles_a_particle()).sum()
    }

    fn fixed_cycles(&self, row: &Row) -> f64 {
        let holding = row.leaf.members.len() as u32 * (1 + u32::from(row.is_own));
        let widths = row.cut.radii.len() as f64 * 2.0 * (row.cut.spread + f64::from(self.space.radius(&row.leaf.hull)));
        let draining = if self.is_still { 0.0 } else { widths.min(self.space.top(&row.leaf.hull).into()) };
        f64::from(ROW_CYCLES + holding) + draining
    }

    /// The rows of each array of each batch. A row is cut where a share is full.
    fn shares(&self) -> Vec<Vec<Row<'a>>> {
        let (design, cycles) = (&self.space.design, self.cycles());
        let batches = (cycles / (design.list_cycles() * u64::from(design.arrays)) as f64).ceil() as usize;
        let mut shares: Vec<Vec<Row>> = (0..batches * design.arrays as usize).map(|_| Vec::new()).collect();
        let (each, last, mut dealt) = (cycles / shares.len() as f64, shares.len() - 1, 0.0);
        for mut row in self.rows() {
            let mut share = ((dealt / each) as usize).min(last);
            dealt += self.fixed_cycles(&row);
            loop {
                let room = ((share + 1) as f64 * each - dealt) / row.cut.cycles_a_particle();
                let end = row.passing.start.saturating_add(room as u32 / GROUP * GROUP);
                let end = if share == last { row.passing.end } else { end.min(row.passing.end) };
                let part = Row { passing: row.passing.start..end, ..row };
                dealt += part.passing.len() as f64 * row.cut.cycles_a_particle();
                shares[share].extend((part.pairs() > 0).then_some(part));
                if end == row.passing.end {
                    break;
                }
                (row.is_own, row.passing.start, share) = (false, end, share + 1);
            }
        }
        shares
    }

    fn list(&self, rows: &[Row]) -> Vec<u64> {
        let mut list = Vec::new();
        for row in rows {
            if self.is_still { row.write_still(self.top, &mut list) } else { row.write_sliding(self.space, &mut list) }
        }
        list
    }
}
