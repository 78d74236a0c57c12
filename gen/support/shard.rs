//! One of several equal shares of a job.

use std::fmt;
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Shard {
    /// From 1 to `count`.
    pub number: u32,
    pub count: u32,
}

impl Shard {
    pub const WHOLE: Shard = Shard { number: 1, count: 1 };

    /// Its stretch of so much work. The stretches of all the shards follow each other, from 0 to `total`.
    pub fn of(self, total: u64) -> Range<u64> {
        self.of_job(0, 1, total)
    }

    /// The jobs that it has a share in, when `jobs` of equal size are laid end to end and cut into equal shards.
    pub fn jobs(self, jobs: usize) -> Range<usize> {
        let (number, count) = (self.number as usize, self.count as usize);
        (number - 1) * jobs / count..(number * jobs).div_ceil(count)
    }

    /// Its stretch of the `total` work of one of those jobs.
    pub fn of_job(self, job: usize, jobs: usize, total: u64) -> Range<u64> {
        let count = u128::from(self.count);
        // Each job has `count` slots, and each shard takes `jobs` of them. These are this job's in the first `number` shards.
        let slots = |number: u32| (u128::from(number) * jobs as u128).saturating_sub(job as u128 * count).min(count);
        let edge = |number| (u128::from(total) * slots(number) / count) as u64;
        edge(self.number - 1)..edge(self.number)
    }
}

/// The first place in `range` that `is_enough`, or else its end. All later places must be enough too.
pub fn first_reaching(range: Range<u64>, is_enough: impl Fn(u64) -> bool) -> u64 {
    let Range { start: mut low, end: mut high } = range;
    while low < high {
        let middle = low.midpoint(high);
        if is_enough(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
