//! The hits of a group's queries, until each query's turn comes. When they are many, they wait in a temporary file.

use std::fs::File;
use std::io::{Seek, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use anyhow::{Context, Result};

use super::selection::{AlignOptions, Candidate, KeptHits};
use crate::align::sequence::Strand;
use crate::align::store::Offset;
use crate::kernels::sw::golden::Hit;

const MOST_IN_MEMORY: usize = 1 << 18;
/// A candidate as 32-bit words.
const WORDS: usize = 6;
const NO_ROOM: &str = "cannot keep the hits in a temporary file; set TMPDIR to a folder with room for them";

pub struct Waiting {
    kept: Vec<KeptHits<Candidate>>,
    /// With `--top`, each query's hits are few, and any may still be dropped.
    may_park: bool,
    in_memory: usize,
    file: Option<File>,
    /// Each query's stretches of the file, in order.
    parked: Vec<Vec<Range<u64>>>,
}

impl Waiting {
    pub fn new(queries: usize, options: AlignOptions) -> Self {
        let (kept, may_park) = ((0..queries).map(|_| KeptHits::new(options)).collect(), options.top.is_none());
        Self { kept, may_park, in_memory: 0, file: None, parked: vec![Vec::new(); queries] }
    }

    /// A query's candidates come in the targets' order.
    pub fn offer(&mut self, query: usize, candidate: Candidate) -> Result<()> {
        self.kept[query].offer(candidate);
        self.in_memory += 1;
        if self.may_park && self.in_memory >= MOST_IN_MEMORY { self.park().context(NO_ROOM) } else { Ok(()) }
    }

    fn park(&mut self) -> std::io::Result<()> {
        let file = self.file.take().map_or_else(tempfile::tempfile, Ok)?;
        let (file, mut bytes) = (self.file.insert(file), Vec::new());
        let start = file.stream_position()?;
        for (kept, parked) in self.kept.iter_mut().zip(&mut self.parked) {
            let from = start + bytes.len() as u64;
            bytes.extend(kept.take().into_iter().flat_map(words).flat_map(u32::to_le_bytes));
            parked.extend(Some(from..start + bytes.len() as u64).filter(|stretch| !stretch.is_empty()));
        }
        self.in_memory = 0;
        file.write_all(&bytes)
    }

    /// What is kept of one query's, in the targets' order.
    pub fn take(&mut self, query: usize) -> impl Iterator<Item = Result<Candidate>> {
        let latest = self.kept[query].take();
        let read = |(file, stretch): (&File, &Range<u64>)| match read_back(file, stretch) {
            Ok(candidates) => candidates.into_iter().map(Ok).collect(),
            Err(error) => vec![Err(error)],
        };
        let stretches = self.file.iter().cycle().zip(&self.parked[query]);
        stretches.flat_map(read).chain(latest.into_iter().map(Ok))
    }
}

fn read_back(file: &File, stretch: &Range<u64>) -> Result<Vec<Candidate>> {
    let mut bytes = vec![0; (stretch.end - stretch.start) as usize];
    file.read_exact_at(&mut bytes, stretch.start).context("cannot read the hits back from their temporary file")?;
    let (words, _) = bytes.as_chunks::<4>();
    Ok(words.as_chunks::<WORDS>().0.iter().map(|it| candidate(it.map(u32::from_le_bytes))).collect())
}

fn words(Candidate { target: Offset(target), strand, hit }: Candidate) -> [u32; WORDS] {
    let is_reverse = u32::from(strand == Strand::Reverse);
    [target as u32, (target >> 32) as u32, is_reverse, hit.score as u32, hit.query_end, hit.target_end]
}

fn candidate([low, high, is_reverse, score, query_end, target_end]: [u32; WORDS]) -> Candidate {
    let strand = if is_reverse == 1 { Strand::Reverse } else { Strand::Forward };
    let hit = Hit { score: score as i32, query_end, target_end };
    Candidate { target: Offset(u64::from(high) << 32 | u64::from(low)), strand, hit }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parked_hits_come_back_whole_and_in_order() {
        let made = |index: u32| {
            let strand = [Strand::Forward, Strand::Reverse][index as usize % 2];
            let hit = Hit { score: 7 - index as i32, query_end: index % 11, target_end: index };
            Candidate { target: Offset(u64::from(index) << 20), strand, hit }
        };
        let (mut waiting, all) = (Waiting::new(4, AlignOptions::default()), 0..5 * MOST_IN_MEMORY as u32 / 2);
        all.clone().for_each(|index| waiting.offer(index as usize % 3, made(index)).unwrap());
        assert!(waiting.in_memory < MOST_IN_MEMORY);
        for query in 0..4 {
            let own = all.clone().filter(|index| *index as usize % 3 == query);
            assert!(waiting.take(query).map(Result::unwrap).eq(own.map(made)));
        }
    }
}
