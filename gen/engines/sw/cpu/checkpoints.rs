//! A matrix's directions from the last row up, in bounded memory.
//!
//! Only one block of rows has its directions at a time. The fronts above some of the earlier rows are kept, and a block
//! is computed from the nearest. The directions are the whole matrix's, so ties fall as they do there.

use super::lanes::Lanes;
use super::striped::{DirectionRows, Front, Profile};

/// With room for fewer, the same rows would be computed too often.
const FEWEST_FRONTS: usize = 4;

pub struct Checkpoints<'a, V> {
    profile: &'a Profile<V>,
    target: &'a [u8],
    block_rows: usize,
    /// How many fronts one sweep leaves behind.
    fronts_a_sweep: usize,
    /// From the top down.
    fronts: Vec<Front<V>>,
    block: Option<DirectionRows<V>>,
}

impl<'a, V: Lanes> Checkpoints<'a, V> {
    /// A block, and the fronts of one sweep, take about `bytes` each.
    pub fn new(profile: &'a Profile<V>, target: &'a [u8], bytes: usize) -> Self {
        let (rows, fronts) = profile.room(bytes);
        let (block_rows, fronts_a_sweep) = (rows.max(1), fronts.max(FEWEST_FRONTS));
        Self { profile, target, block_rows, fronts_a_sweep, fronts: Vec::new(), block: None }
    }

    /// The row must be no later than the one asked for before.
    pub fn get(&mut self, row: usize, column: usize) -> u8 {
        self.block.take_if(|block| row < block.first_row);
        if let Some(block) = &self.block {
            return block.get(row, column);
        }
        let block = self.block_that_ends_at(row + 1);
        self.block.insert(block).get(row, column)
    }

    fn block_that_ends_at(&mut self, end: usize) -> DirectionRows<V> {
        let mut front = self.fronts.pop().unwrap_or_else(|| self.profile.top());
        while end - front.rows > self.block_rows {
            let stride = (end - front.rows).div_ceil(self.fronts_a_sweep).max(self.block_rows);
            while end - front.rows > stride {
                self.fronts.push(front.clone());
                let codes = &self.target[front.rows..][..stride];
                self.profile.advance(&mut front, codes);
            }
        }
        let codes = &self.target[front.rows..end];
        self.profile.directions(front, codes)
    }
}
