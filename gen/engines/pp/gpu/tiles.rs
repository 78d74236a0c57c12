//! Cuts a piece into tiles. A tile is two leaves of neighbours, so its pairs fall in few bins.

use std::ops::Range;

use super::job::Job;
use super::kernel::{MOST_COPIES, Planes, Shape, Variant};
use crate::engines::pp::terms::{Piece, Terms};
use crate::kernels::pp::Particle;
use crate::kernels::pp::order::{Bounds, LEAF};

pub const TILE_WORDS: usize = 8;

/// One work-group's work.
pub struct Tile {
    pub variant: Variant,
    /// The kernel's `Tile`.
    pub words: [u32; TILE_WORDS],
    /// What its time grows with: a missing row costs as much as any other.
    pub columns: u64,
    /// How many of the piece's pairs are done when it is.
    pub pairs: u64,
}

/// At most `LEAF` particles in a row.
#[derive(Clone)]
struct Leaf {
    /// Within their set.
    members: Range<usize>,
    /// Where they start on the device.
    first: u32,
    bounds: Bounds,
    has_one_weight: bool,
}

pub struct Tiler<'a> {
    terms: &'a Terms,
    /// For each set.
    leaves: Vec<Vec<Leaf>>,
    shift: u32,
    bins: u32,
    /// The room for bins of a tile that is weighted, and of one that is counted.
    plane_words: [u32; 2],
}

impl<'a> Tiler<'a> {
    /// The sets follow each other on the device.
    pub fn new(terms: &'a Terms, job: &Job, shape: &Shape) -> Self {
        let mut next = 0;
        let cut = |set: &Vec<Particle>| {
            let first = next;
            next += set.len();
            leaf_members(set).map(|members| Leaf::new(set, first + members.start, members)).collect()
        };
        let plane_words = [false, true].map(|is_counted| Planes::new(job, shape, is_counted).words);
        Self { terms, leaves: terms.sets.iter().map(cut).collect(), shift: job.shift, bins: job.bins, plane_words }
    }

    pub fn tiles(&self, piece: &Piece) -> impl Iterator<Item = Tile> {
        let [row_set, column_set] = self.terms.rows_and_columns(piece.term);
        let rows = self.leaves_within(row_set, piece.rows.clone());
        let is_one_set = row_set == column_set;
        let partners = if is_one_set { piece.rows.start } else { self.terms.sets[column_set].len() };
        let mut leaves = self.leaves_within(column_set, 0..partners);
        let first_row = leaves.len();
        leaves.extend(rows);
        let columns = move |row: usize| 0..if is_one_set { row + 1 } else { first_row };
        let pairs = (first_row..leaves.len()).flat_map(move |row| columns(row).map(move |column| (row, column)));
        pairs.flat_map(move |(row, column)| self.windows(&leaves[row], &leaves[column]))
    }

    fn leaves_within(&self, set: usize, within: Range<usize>) -> Vec<Leaf> {
        let clip = |leaf: &Leaf| match leaf.members.start.max(within.start)..leaf.members.end.min(within.end) {
            members if members.is_empty() => None,
            members if members == leaf.members => Some(leaf.clone()),
            members => {
                let first = leaf.first as usize + members.start - leaf.members.start;
                Some(Leaf::new(&self.terms.sets[set], first, members))
            }
        };
        self.leaves[set].iter().filter_map(clip).collect()
    }

    /// One tile, or several if local memory cannot hold all the bins that the two leaves reach.
    fn windows(&self, one: &Leaf, other: &Leaf) -> impl Iterator<Item = Tile> + use<> {
        let (rows, columns) = if one.members.len() >= other.members.len() { (one, other) } else { (other, one) };
        let [(first_row, rows_count), (first_column, columns_count)] =
            [rows, columns].map(|leaf| (leaf.first, leaf.members.len() as u32));
        let pairs =
            if first_row == first_column { rows_count * (rows_count - 1) / 2 } else { rows_count * columns_count };
        let is_counted = rows.members.len() == LEAF && rows.has_one_weight && columns.has_one_weight;
        let room = self.plane_words[usize::from(is_counted)];
        let Range { start, end } = rows.bounds.bins(&columns.bounds, self.shift);
        let end = end.min(self.bins);
        let windows = (end - start).div_ceil(room);
        let width = (end - start).div_ceil(windows);
        let copies = 1 << (room / width).min(MOST_COPIES).ilog2();
        (start..end).step_by(width as usize).map(move |first_bin| Tile {
            variant: Variant { is_counted, is_clipped: windows > 1 },
            words: [
                first_row,
                rows_count,
                first_column,
                columns_count,
                first_bin,
                width.min(end - first_bin),
                copies,
                4 * copies,
            ],
            columns: columns_count.into(),
            pairs: if first_bin == start { pairs.into() } else { 0 },
        })
    }
}

impl Leaf {
    fn new(set: &[Particle], first: usize, members: Range<usize>) -> Self {
        let particles = &set[members.clone()];
        let has_one_weight = particles.iter().all(|particle| particle.weight == particles[0].weight);
        Self { members, first: first as u32, bounds: Bounds::of(particles), has_one_weight }
    }
}

/// The boxes that `arrange` made: those of each common weight, and then those of the rest.
fn leaf_members(set: &[Particle]) -> impl Iterator<Item = Range<usize>> {
    let common = set.chunk_by(|a, b| a.weight == b.weight).map(<[_]>::len).take_while(|&run| run >= LEAF);
    let spans = common.chain([set.len()]).scan(0, |start, length| {
        let end = set.len().min(*start + length);
        Some(std::mem::replace(start, end)..end)
    });
    spans.flat_map(|span| span.clone().step_by(LEAF).map(move |start| start..span.end.min(start + LEAF)))
}
