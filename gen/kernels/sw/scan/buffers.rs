//! Sequences into a job's buffers, and hits out of them.

use anyhow::{Result, ensure};

use super::datapath::Datapath;
use super::params::{MAX_QUERY, ScanDesign};
use super::registers::{self, RESULT_BYTES};
use crate::contract::job::{Buffer, Job, Outcome};
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::targets::{END, target_buffer};

/// Starting the streams, draining the arrays and waiting for the last write.
const STRIPE_OVERHEAD_CYCLES: u64 = 64;

/// One run's sequences, as codes: a query for each array or fewer, and every query against every target.
#[derive(Debug, Clone, Copy)]
pub struct Batch<'a> {
    pub queries: &'a [&'a [u8]],
    pub targets: &'a [&'a [u8]],
    pub directions: bool,
}

impl ScanDesign {
    /// Refuses sizes that no job of this design can have.
    pub fn check_sizes(&self, query_length: u64, target_bytes: u64) -> Result<()> {
        ensure!(
            query_length <= u64::from(MAX_QUERY),
            "a query of {query_length} letters is above the limit of {MAX_QUERY}"
        );
        ensure!(
            query_length <= u64::from(self.max_query),
            "a query of {query_length} letters is longer than the design's {}; pass --max-query {query_length}",
            self.max_query
        );
        ensure!(
            target_bytes <= self.max_target_bytes(),
            "the targets take {target_bytes} bytes with their end marks, and a job of this design at most {}; cut them into shorter targets",
            self.max_target_bytes()
        );
        Ok(())
    }
}

impl Batch<'_> {
    pub fn query_length(&self) -> usize {
        self.queries.iter().map(|query| query.len()).max().unwrap_or(0)
    }

    pub fn target_bytes(&self) -> usize {
        self.targets.iter().map(|target| target.len() + 1).sum()
    }

    pub fn job(&self, design: &ScanDesign) -> Result<Job> {
        let (query_length, target_bytes) = (self.query_length(), self.target_bytes());
        design.check_sizes(query_length as u64, target_bytes as u64)?;
        ensure!(
            self.queries.len() <= design.arrays as usize,
            "one job takes a query for each array; pass --arrays {}",
            self.queries.len()
        );
        ensure!(!(self.directions && design.score_only), "a design made with --score-only gives no directions");

        let datapath = Datapath::new(design);
        let slots = datapath.slots as usize;
        let letter = |at: usize| self.queries.get(at % slots).and_then(|query| query.get(at / slots)).copied();
        let queries = (0..query_length * slots).map(|at| letter(at).unwrap_or(END)).collect();
        let mut buffers = vec![
            (registers::QUERIES.to_owned(), Buffer::Input(queries)),
            (registers::TARGETS.to_owned(), Buffer::Input(target_buffer(self.targets))),
            (registers::RESULTS.to_owned(), Buffer::Output(self.targets.len() * slots * RESULT_BYTES)),
        ];
        let stripes = design.stripes(query_length as u64);
        if stripes > 1 {
            buffers.push((
                registers::BORDERS.to_owned(),
                Buffer::Scratch(target_bytes * datapath.border_bits as usize / 8),
            ));
        }
        if self.directions {
            let bytes = design.direction_bytes(query_length as u64, target_bytes as u64) as usize;
            buffers.extend((0..design.ports).map(|port| (registers::directions(port), Buffer::Output(bytes))));
        }
        let scalars = [
            (registers::QUERY_LENGTH, query_length),
            (registers::TARGET_BYTES, target_bytes),
            (registers::TARGET_COUNT, self.targets.len()),
            (registers::WRITE_DIRECTIONS, self.directions.into()),
        ];
        let query_letters: usize = self.queries.iter().map(|query| query.len()).sum();
        let steps = target_bytes + self.targets.len() * slots + (2 * design.pes + datapath.sweep_steps()) as usize;
        // A step's directions and borders may take many beats of a narrow bus.
        let step_bits =
            u32::from(self.directions) * datapath.word_bits + u32::from(stripes > 1) * 2 * datapath.border_bits;
        let step_cycles = u64::from(step_bits.div_ceil(design.axi_width.bits()).max(1));
        Ok(Job {
            buffers,
            scalars: scalars.map(|(name, value)| (name.to_owned(), value as u32)).into(),
            lasting: Vec::new(),
            updates: query_letters as u64 * (target_bytes - self.targets.len()) as u64,
            ideal_cycles: stripes * (steps as u64 * step_cycles + STRIPE_OVERHEAD_CYCLES),
            unlucky_cycles: 0,
        })
    }

    /// Each query's hit on each target.
    pub fn hits(&self, design: &ScanDesign, outcome: &Outcome) -> Result<Vec<Vec<Hit>>> {
        let results = outcome.output(registers::RESULTS)?;
        let slots = Datapath::new(design).slots as usize;
        let of_query =
            |query| (0..self.targets.len()).map(|target| read_hit(results, target * slots + query)).collect();
        Ok((0..self.queries.len()).map(of_query).collect())
    }
}

/// Result number `index` of a results buffer.
pub fn read_hit(results: &[u8], index: usize) -> Hit {
    let (words, _) = results[index * RESULT_BYTES..].as_chunks();
    let [score, query_end, target_end] = [0, 1, 2].map(|field| u32::from_le_bytes(words[field]));
    Hit { score: score as i32, query_end, target_end }
}

#[cfg(test)]
mod tests {
    use super::super::params::tests::design;
    use super::*;

    #[test]
    fn a_jobs_ideal_time_allows_for_a_narrow_bus() {
        // 161 PEs of 4 bits are padded to 1,024: 16 beats for each of 5,001 rows and 161 steps of the flush.
        let batch = Batch { queries: &[&[0; 161]], targets: &[&[0; 5000]], directions: true };
        let cycles = batch.job(&design("--pes 161 --gap-open 5 --axi-width 64")).unwrap().ideal_cycles;
        assert!((82_592..90_000).contains(&cycles), "{cycles}");
    }
}
