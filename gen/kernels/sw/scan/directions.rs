//! The buffers of directions: how large they are, and where each cell lies in them.

use anyhow::Result;

use super::datapath::Datapath;
use super::{Batch, ScanDesign, registers};
use crate::contract::interface::BUFFER_ALIGNMENT;
use crate::contract::job::Outcome;

impl ScanDesign {
    /// The bytes of directions that each port writes for a query of this length and these bytes of targets.
    pub fn direction_bytes(&self, query_length: u64, target_bytes: u64) -> u64 {
        self.stripes(query_length) * self.stripe_bytes(target_bytes)
    }

    /// Gives the same for all the ports together. It works the widths out once, for those who ask often.
    pub fn direction_sizer(&self) -> impl Fn(u64, u64) -> u64 {
        let word_bits = Datapath::new(self).word_bits;
        move |columns, rows| self.stripes(columns) * self.padded_words(rows, word_bits) * u64::from(self.ports)
    }

    fn stripe_bytes(&self, target_bytes: u64) -> u64 {
        self.padded_words(target_bytes, Datapath::new(self).word_bits)
    }

    fn padded_words(&self, target_bytes: u64, word_bits: u32) -> u64 {
        ((target_bytes + u64::from(self.pes)) * u64::from(word_bits / 8)).next_multiple_of(BUFFER_ALIGNMENT as u64)
    }
}

impl Batch<'_> {
    pub fn directions<'o>(&self, design: &ScanDesign, outcome: &'o Outcome) -> Result<Directions<'o>> {
        let ports = (0..design.ports).map(|port| outcome.output(&registers::directions(port)));
        Ok(Directions { ports: ports.collect::<Result<_>>()?, layout: DirectionLayout::new(design, self) })
    }
}

/// The directions that a job wrote.
pub struct Directions<'o> {
    ports: Vec<&'o [u8]>,
    layout: DirectionLayout,
}

impl Directions<'_> {
    /// One cell's direction. Everything counts from 0.
    pub fn get(&self, query: usize, target: usize, row: usize, column: usize) -> u8 {
        let (port, bit) = self.layout.place(query, self.layout.first_rows[target] + row, column);
        self.layout.read(self.ports[port], bit)
    }
}

/// Where each cell's direction lies.
#[derive(Clone)]
pub struct DirectionLayout {
    /// Each target's first byte among all the targets'.
    pub first_rows: Vec<usize>,
    pub pes: usize,
    pub pes_per_port: usize,
    pub cell_bits: usize,
    pub word_bits: usize,
    pub stripe_bits: usize,
}

impl DirectionLayout {
    pub fn new(design: &ScanDesign, batch: &Batch) -> Self {
        let first_rows =
            batch.targets.iter().scan(0, |next, target| Some(std::mem::replace(next, *next + target.len() + 1)));
        Self {
            first_rows: first_rows.collect(),
            pes: design.pes as usize,
            pes_per_port: design.pes_per_port() as usize,
            cell_bits: design.direction_bits() as usize,
            word_bits: Datapath::new(design).word_bits as usize,
            stripe_bits: 8 * design.stripe_bytes(batch.target_bytes() as u64) as usize,
        }
    }

    /// The port and the bit for an array, a byte of the targets and a query position.
    pub fn place(&self, array: usize, row: usize, column: usize) -> (usize, usize) {
        let (stripe, pe) = (column / self.pes, column % self.pes);
        let place = array * self.pes + pe;
        let word = stripe * self.stripe_bits + (row + pe) * self.word_bits;
        (place / self.pes_per_port, word + place % self.pes_per_port * self.cell_bits)
    }

    pub fn read(&self, bytes: &[u8], bit: usize) -> u8 {
        bytes[bit / 8] >> (bit % 8) & self.cell_mask()
    }

    pub fn cell_mask(&self) -> u8 {
        (1 << self.cell_bits) - 1
    }
}
