//! The model's own filter: a quicker scan that marks the pairs which may reach their threshold.

use anyhow::Result;
use rayon::prelude::*;

use super::AlignCpu;
use super::abreast::Abreast;
use super::local::{parts, shared_passes};
use super::vectors::Vectors;
use crate::contract::job::BufferKey;
use crate::engines::sw::letters;
use crate::engines::sw::marks::{Marker, Marks, Wanted};

/// Once it has marked more than one cell in so many, scoring them again costs more than it saves.
const WORTH_WHILE: u64 = 12;

pub struct Sieve<'a> {
    host: AlignCpu<'a>,
    cells: u64,
    marked_cells: u64,
}

impl<'a> Sieve<'a> {
    pub fn new(host: AlignCpu<'a>) -> Self {
        Self { host, cells: 0, marked_cells: 0 }
    }
}

impl Marker for Sieve<'_> {
    fn mark(&mut self, wanted: &[Wanted], targets: &[&[u8]], _: Option<BufferKey>) -> Result<Marks> {
        let mut marks = vec![None; wanted.len()];
        let chosen: Vec<_> = (0..wanted.len()).filter(|&query| wanted[query].least > 0).collect();
        let queries: Vec<_> = chosen.iter().map(|&query| wanted[query].codes).collect();
        let passes = shared_passes(&queries);
        let threads = rayon::current_num_threads().div_ceil(passes.len().max(1));
        let is_worth_while = !queries.is_empty() && self.marked_cells <= self.cells / WORTH_WHILE;
        // Batches that go by unmarked count too: they dilute the marks, so that it is tried again.
        self.cells += letters(&queries) as u64 * letters(targets) as u64;
        let Some(parts) = parts(targets, letters(targets), threads).filter(|_| is_worth_while) else {
            return Ok(marks);
        };

        let AlignCpu { scoring, observer, .. } = self.host;
        let of_part = |part: &&[&[u8]]| {
            let abreast = Abreast::new(scoring, Vectors::widest(), part);
            passes
                .par_iter()
                .flat_map_iter(|queries| abreast.bounds(queries, &|cells| observer.advance(cells)))
                .collect()
        };
        let bounds: Vec<Vec<Vec<u8>>> = rayon::scope(|_| parts.par_iter().map(of_part).collect());
        for (index, query) in chosen.into_iter().enumerate() {
            let (Wanted { codes, least }, bounds) = (wanted[query], bounds.iter().flat_map(|part| &part[index]));
            let reaching = (0..).zip(bounds).filter(|&(_, &bound)| i32::from(bound) >= least.min(u8::MAX.into()));
            let marked = marks[query].insert(reaching.map(|(target, _)| target).collect::<Vec<u32>>());
            let rows: usize = marked.iter().map(|&target| targets[target as usize].len()).sum();
            self.marked_cells += codes.len() as u64 * rows as u64;
        }
        Ok(marks)
    }
}
