//! Sorts more records than memory should hold, through a temporary file.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};

use super::cursor::Cursor;

/// The records that are sorted at a time.
const RUN: usize = if cfg!(test) { 100 } else { 1 << 16 };

pub struct Sorter<const WORDS: usize> {
    held: Vec<[u64; WORDS]>,
    sorted: Sorted<WORDS>,
}

/// Sorted runs, end to end.
pub struct Sorted<const WORDS: usize> {
    file: File,
    pub count: usize,
}

impl<const WORDS: usize> Sorter<WORDS> {
    pub fn new() -> io::Result<Self> {
        Ok(Self { held: Vec::new(), sorted: Sorted { file: tempfile::tempfile()?, count: 0 } })
    }

    pub fn push(&mut self, record: [u64; WORDS]) -> io::Result<()> {
        self.held.push(record);
        if self.held.len() == RUN { self.write_run() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<Sorted<WORDS>> {
        self.write_run().map(|()| self.sorted)
    }

    fn write_run(&mut self) -> io::Result<()> {
        self.held.sort_unstable();
        self.sorted.count += self.held.len();
        let mut sink = BufWriter::with_capacity(1 << 16, &self.sorted.file);
        self.held.drain(..).try_for_each(|record| sink.write_all(record.map(u64::to_le_bytes).as_flattened()))?;
        sink.flush()
    }
}

impl<const WORDS: usize> Sorted<WORDS> {
    /// The least first.
    pub fn records(&self) -> io::Result<impl Iterator<Item = io::Result<[u64; WORDS]>> + Send> {
        let run = |first: usize| {
            let mut source = BufReader::new(Cursor { file: &self.file, offset: (8 * WORDS * first) as u64 });
            (first..self.count.min(first + RUN)).map(move |_| {
                let mut bytes = [[0; 8]; WORDS];
                source.read_exact(bytes.as_flattened_mut()).map(|()| bytes.map(u64::from_le_bytes))
            })
        };
        let (mut runs, mut heads) = (Vec::from_iter((0..self.count).step_by(RUN).map(run)), BinaryHeap::new());
        for (number, run) in runs.iter_mut().enumerate() {
            heads.extend(run.next().transpose()?.map(|record| Reverse((record, number))));
        }
        Ok(std::iter::from_fn(move || {
            let Reverse((least, number)) = heads.pop()?;
            let next = runs[number].next().transpose();
            Some(next.map(|next| heads.extend(next.map(|record| Reverse((record, number))))).map(|()| least))
        }))
    }
}

#[test]
fn records_come_back_sorted_from_any_number_of_runs() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in [0, 1, RUN, RUN + 1, 7 * RUN - 1] {
        let mut records: Vec<_> = (0..count).map(|_| [random.u64(..9), random.u64(..)]).collect();
        let mut sorter = Sorter::new().unwrap();
        records.iter().for_each(|&record| sorter.push(record).unwrap());
        records.sort();
        assert_eq!(Vec::from_iter(sorter.finish().unwrap().records().unwrap().map(Result::unwrap)), records);
    }
}
