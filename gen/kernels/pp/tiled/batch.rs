//! One run of the core: how it becomes a job, and an outcome a count for each bin.

use anyhow::{Result, ensure};

use super::command::place_word;
use super::cost::work;
use super::params::TiledDesign;
use super::registers::{COMMAND_COUNT, COMMANDS, HISTOGRAM, SETS};
use crate::contract::job::{Buffer, BufferKey, Job, Outcome};
use crate::kernels::pp::Particle;

/// The core only counts, so it never sees a weight.
#[derive(Debug, Clone)]
pub struct Batch<'a> {
    pub held: &'a [Particle],
    pub passing: &'a [Particle],
    /// For the held and the passing set, if later batches have them too.
    pub keys: Option<[BufferKey; 2]>,
    /// The commands' words, for each array.
    pub lists: Vec<Vec<u64>>,
    pub bin_count: u32,
    pub pairs: u64,
}

impl Batch<'_> {
    pub fn job(&self, design: &TiledDesign) -> Job {
        let (ideal_cycles, unlucky_cycles) = work::cycle_bounds(design, self);
        let mut job = Job { updates: self.pairs, ideal_cycles, unlucky_cycles, ..Job::default() };
        let counts = [self.bin_count, self.held.len() as u32, self.passing.len() as u32];
        job.scalars.extend(["bin_count", "count_a", "count_b"].map(str::to_owned).into_iter().zip(counts));
        for (index, (name, set)) in SETS.into_iter().zip([self.held, self.passing]).enumerate() {
            let packed = bytes(set.iter().map(|particle| place_word(particle.place())));
            for name in (0..design.ports).map(|port| format!("{name}{port}")) {
                job.lasting.extend(self.keys.map(|keys| (name.clone(), keys[index])));
                job.buffers.push((name, Buffer::Input(packed.clone())));
            }
        }
        for (array, list) in self.lists.iter().enumerate() {
            job.scalars.push((format!("{COMMAND_COUNT}{array}"), list.len() as u32));
            job.buffers.push((format!("{COMMANDS}{array}"), Buffer::Input(bytes(list.iter().copied()))));
            job.buffers.push((format!("{HISTOGRAM}{array}"), Buffer::Output(4 * self.bin_count as usize)));
        }
        job
    }
}

fn bytes(words: impl Iterator<Item = u64>) -> Vec<u8> {
    words.map(u64::to_le_bytes).collect::<Vec<_>>().into_flattened()
}

impl TiledDesign {
    /// The pairs in each of a batch's bins, over all the arrays.
    pub fn counts(&self, outcome: &Outcome, bin_count: u32) -> Result<Vec<u64>> {
        let mut counts = vec![0; bin_count as usize];
        for array in 0..self.arrays {
            let words = outcome.output(&format!("{HISTOGRAM}{array}"))?.as_chunks().0;
            ensure!(words.len() >= counts.len(), "a histogram has {} bins, not {bin_count}", words.len());
            counts.iter_mut().zip(words).for_each(|(count, &word)| *count += u64::from(u32::from_le_bytes(word)));
        }
        Ok(counts)
    }
}
