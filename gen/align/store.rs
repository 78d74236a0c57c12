//! A file's sequences, checked once and parked in a temporary file.
//!
//! So bad input is found before any work starts, standard input can be gone through once for each query, and memory
//! does not grow with the number of sequences.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};
use std::os::unix::fs::FileExt;
use std::path::Path;

use anyhow::{Context, Result};

use super::reader::Reader;
use super::sequence::Sequence;
use crate::kernels::sw::scoring::Scoring;
use crate::text;

const NO_ROOM: &str = "cannot keep the sequences in a temporary file; set TMPDIR to a folder with room for them";

pub struct Store {
    /// The user's name for the file.
    pub file: String,
    pub count: usize,
    pub letters: u64,
    pub longest: Longest,
    occurrences: [u64; 256],
    parked: File,
}

#[derive(Default)]
pub struct Longest {
    pub name: String,
    pub line: u64,
    pub length: usize,
}

/// Where a sequence lies in its store. Places sort in input order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(u64);

impl Store {
    /// Reads the whole file, telling `progress` of each sequence.
    pub fn load(path: &Path, scoring: &Scoring, progress: impl Fn()) -> Result<Self> {
        let file = text::name(path);
        let mut reader = Reader::new(text::open(path)?, &file, scoring)?;
        let mut parked = BufWriter::with_capacity(1 << 16, tempfile::tempfile().context(NO_ROOM)?);
        let (mut count, mut longest, mut occurrences) = (0, Longest::default(), [0; 256]);
        while let Some((sequence, line)) = reader.record()? {
            write(&mut parked, &sequence).context(NO_ROOM)?;
            count += 1;
            sequence.letters.iter().for_each(|&letter| occurrences[usize::from(letter)] += 1);
            if sequence.letters.len() > longest.length {
                longest = Longest { name: sequence.name, line, length: sequence.letters.len() };
            }
            progress();
        }
        let parked = parked.into_inner().context(NO_ROOM)?;
        Ok(Self { file, count, letters: occurrences.iter().sum(), longest, occurrences, parked })
    }

    pub fn sequences(&self) -> impl Iterator<Item = Result<(Place, Sequence)>> {
        let mut source = BufReader::with_capacity(1 << 16, Cursor { file: &self.parked, offset: 0 });
        (0..self.count).map(move |_| {
            let place = Place(source.get_ref().offset - source.buffer().len() as u64);
            Ok((place, read(&mut source)?))
        })
    }

    pub fn at(&self, place: Place) -> Result<Sequence> {
        read(&mut BufReader::with_capacity(1 << 10, Cursor { file: &self.parked, offset: place.0 }))
    }

    /// The file, line and name of the longest sequence, and its length, to open a message with.
    pub fn describe_longest(&self) -> String {
        format!("{}:{}: '{}' has {} letters", self.file, self.longest.line, self.longest.name, self.longest.length)
    }

    /// What the user should know about how these letters will be scored.
    pub fn notes(&self, scoring: &Scoring) -> Vec<String> {
        let total = |letters: &[u8]| letters.iter().map(|&letter| self.occurrences[usize::from(letter)]).sum::<u64>();
        let mut notes = Vec::new();
        let lacking: Vec<u8> = (0..=u8::MAX).filter(|&it| total(&[it]) > 0 && scoring.own_code(it).is_none()).collect();
        if let Some((matrix, wildcard)) = scoring.matrix().and_then(|matrix| Some((matrix.name(), matrix.wildcard()?)))
            && !lacking.is_empty()
        {
            let letters: Vec<_> = lacking.iter().map(|&letter| char::from(letter).to_string()).collect();
            let (letters, wildcard, total) = (letters.join(", "), char::from(wildcard), total(&lacking));
            notes.push(format!("{matrix} lacks {letters}: scored as its wildcard {wildcard} ({total} in all)"));
        }
        let bases = total(b"ACGTUN");
        if scoring.is_nucleotide() && bases * 2 < self.letters {
            notes.push("most letters are not A, C, G, T or N; for proteins pass --matrix BLOSUM62".into());
        } else if !scoring.is_nucleotide() && bases == self.letters && bases >= 50 {
            notes.push("this looks like DNA, but the matrix is for proteins; NUC.4.4 is for DNA".into());
        }
        notes.iter().map(|note| format!("{}: {note}", self.file)).collect()
    }
}

fn write(sink: &mut impl Write, sequence: &Sequence) -> io::Result<()> {
    for field in [sequence.name.as_bytes(), &sequence.letters, &sequence.qualities] {
        sink.write_all(&(field.len() as u32).to_le_bytes())?;
        sink.write_all(field)?;
    }
    Ok(())
}

fn read(source: &mut impl Read) -> Result<Sequence> {
    let mut field = || -> io::Result<Vec<u8>> {
        let mut length = [0; 4];
        source.read_exact(&mut length)?;
        let mut bytes = vec![0; u32::from_le_bytes(length) as usize];
        source.read_exact(&mut bytes)?;
        Ok(bytes)
    };
    let mut field = || field().context("cannot read the sequences back from their temporary file");
    Ok(Sequence { name: String::from_utf8(field()?)?, letters: field()?, qualities: field()? })
}

/// Reads at an offset of its own, so that several can share a file.
struct Cursor<'a> {
    file: &'a File,
    offset: u64,
}

impl Read for Cursor<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read_at(buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
