//! A file's sequences, checked once and parked in a temporary file.
//!
//! So bad input is found before any work starts, standard input can be gone through once for each query, and memory
//! does not grow with the number of sequences.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::letters::Census;
use super::reader::Reader;
use super::sequence::Sequence;
use crate::contract::job::BufferKey;
use crate::support::cursor::Cursor;
use crate::support::text;

const NO_ROOM: &str = "cannot keep the sequences in a temporary file; set TMPDIR to a folder with room for them";
const LOST: &str = "cannot read the sequences back from their temporary file";

/// Sequences that have been checked. They wait in a temporary file, so a database need not fit in memory.
#[derive(Debug)]
pub struct Sequences {
    /// The user's name for the file.
    pub(crate) file: String,
    pub(crate) count: usize,
    /// In the whole file, of which these may be a slice.
    pub(crate) file_count: usize,
    /// Every second one is the mate of the one before.
    pub(crate) has_mates: bool,
    pub(crate) letters: u64,
    pub(crate) longest: Longest,
    pub(crate) census: Census,
    /// By which a device knows the batches that it has already.
    pub(crate) key: u64,
    parked: File,
    first: Offset,
}

#[derive(Debug, Clone, Default)]
pub struct Longest {
    pub name: String,
    pub line: u64,
    pub length: usize,
}

/// Where a sequence lies in its store. Offsets sort in input order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Offset(pub(super) u64);

impl Sequences {
    /// Reads a FASTA or FASTQ file, which may be gzipped.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(text::open(path.as_ref())?, text::name(path.as_ref()), || ())
    }

    /// From pairs of a name, which is one word, and its letters.
    pub fn new<N: AsRef<str>, L: AsRef<[u8]>>(named: impl IntoIterator<Item = (N, L)>) -> Result<Self> {
        let mut fasta = Vec::new();
        for (name, letters) in named {
            let (name, letters) = (name.as_ref(), letters.as_ref());
            ensure!(!name.contains(char::is_whitespace), "the name {name:?} is not one word");
            ensure!(letters.iter().all(|it| it.is_ascii_alphabetic() || *it == b'*'), "'{name}' has more than letters");
            fasta.extend([b">", name.as_bytes(), b"\n", letters, b"\n"].concat());
        }
        Self::load(Box::new(io::Cursor::new(fasta)), "the sequences".to_owned(), || ())
    }

    /// Reads all of `source`, telling `progress` of each sequence.
    pub(crate) fn load(source: Box<dyn BufRead + Send>, file: String, progress: impl Fn()) -> Result<Self> {
        let mut reader = Reader::new(source, &file)?;
        let mut parked = BufWriter::with_capacity(1 << 16, tempfile::tempfile().context(NO_ROOM)?);
        let (mut count, mut longest, sequence) = (0, Longest::default(), &mut Sequence::default());
        while let Some(line) = reader.record(sequence)? {
            write(&mut parked, count, sequence).context(NO_ROOM)?;
            count += 1;
            if sequence.length > longest.length {
                longest = Longest { name: sequence.name.clone(), line, length: sequence.length };
            }
            progress();
        }
        Self::of(parked, count, longest, reader.census)
    }

    /// Each of these pairs, which come from two files, as two sequences.
    pub(super) fn of_mates(
        [first, second]: [&Self; 2],
        pairs: impl Iterator<Item = Result<[Sequence; 2]>>,
    ) -> Result<Self> {
        let mut parked = BufWriter::with_capacity(1 << 16, tempfile::tempfile().context(NO_ROOM)?);
        for (number, pair) in pairs.enumerate() {
            (2 * number..)
                .zip(&pair?)
                .try_for_each(|(index, read)| write(&mut parked, index, read))
                .context(NO_ROOM)?;
        }
        let mut census = Census { file: format!("{} or {}", first.file, second.file), ..first.census.clone() };
        census.add(&second.census);
        let longest = if second.longest.length > first.longest.length { second } else { first }.longest.clone();
        Ok(Self { has_mates: true, ..Self::of(parked, 2 * first.count, longest, census)? })
    }

    fn of(parked: BufWriter<File>, count: usize, longest: Longest, census: Census) -> Result<Self> {
        let (file, letters, key) = (census.file.clone(), census.total(), BufferKey::new_whole());
        let parked = parked.into_inner().context(NO_ROOM)?;
        Ok(Self {
            file,
            count,
            file_count: count,
            has_mates: false,
            letters,
            longest,
            census,
            key,
            parked,
            first: Offset(0),
        })
    }

    /// 2 for mates, and otherwise 1.
    pub(super) fn reads_a_fragment(&self) -> usize {
        1 + usize::from(self.has_mates)
    }

    /// Some of them. `longest` and `census` still describe the whole file.
    pub(crate) fn slice(&self, indices: Range<usize>) -> Result<Self> {
        let (mut first, mut letters) = (None, 0);
        for found in self.sequences().take(indices.end).skip(indices.start) {
            let (place, sequence) = found?;
            first.get_or_insert(place);
            letters += sequence.letters.len() as u64;
        }
        Ok(Self {
            file: self.file.clone(),
            count: indices.len(),
            file_count: self.file_count,
            has_mates: self.has_mates,
            letters,
            longest: self.longest.clone(),
            census: self.census.clone(),
            key: BufferKey::new_whole(),
            parked: self.parked.try_clone().context(LOST)?,
            first: first.unwrap_or(self.first),
        })
    }

    pub(crate) fn sequences(&self) -> impl Iterator<Item = Result<(Offset, Sequence)>> {
        let mut source = BufReader::with_capacity(1 << 16, Cursor { file: &self.parked, offset: self.first.0 });
        (0..self.count).map(move |_| {
            let place = Offset(source.get_ref().offset - source.buffer().len() as u64);
            Ok((place, read(&mut source)?))
        })
    }

    pub(crate) fn at(&self, place: Offset) -> Result<Sequence> {
        read(&mut BufReader::with_capacity(1 << 10, Cursor { file: &self.parked, offset: place.0 }))
    }

    /// The name and some of the letters of one sequence, without reading the rest. The range may pass its end.
    pub(crate) fn part(&self, place: Offset, range: Range<usize>) -> Result<Sequence> {
        let mut source = Cursor { file: &self.parked, offset: place.0 };
        let mut part = || -> io::Result<_> {
            let (index, name, length) = (read_index(&mut source)?, read_field(&mut source)?, read_length(&mut source)?);
            let mut letters = vec![0; range.end.min(length).saturating_sub(range.start)];
            source.offset += range.start as u64;
            source.read_exact(&mut letters)?;
            Ok((index, name, length, letters))
        };
        let (index, name, length, letters) = part().context(LOST)?;
        Ok(Sequence { index, name: String::from_utf8(name)?, length, letters, qualities: Vec::new() })
    }

    /// Those letters alone, in one read of the file. The range lies within the sequence, which has this name.
    pub(crate) fn read_letters(
        &self,
        place: Offset,
        name: &str,
        range: Range<usize>,
        letters: &mut Vec<u8>,
    ) -> Result<()> {
        let before = size_of::<usize>() + 2 * size_of::<u32>() + name.len() + range.start;
        letters.resize(range.len(), 0);
        Cursor { file: &self.parked, offset: place.0 + before as u64 }.read_exact(letters).context(LOST)
    }

    /// The file, line and name of the longest sequence, and its length, to open a message with.
    pub(crate) fn describe_longest(&self) -> String {
        format!("{}:{}: '{}' has {} letters", self.file, self.longest.line, self.longest.name, self.longest.length)
    }
}

fn write(sink: &mut impl Write, index: usize, sequence: &Sequence) -> io::Result<()> {
    sink.write_all(&index.to_le_bytes())?;
    for field in [sequence.name.as_bytes(), &sequence.letters, &sequence.qualities] {
        sink.write_all(&(field.len() as u32).to_le_bytes())?;
        sink.write_all(field)?;
    }
    Ok(())
}

fn read(source: &mut impl Read) -> Result<Sequence> {
    let index = read_index(source).context(LOST)?;
    let mut field = || read_field(source).context(LOST);
    let (name, letters) = (String::from_utf8(field()?)?, field()?);
    Ok(Sequence { index, name, length: letters.len(), letters, qualities: field()? })
}

fn read_field(source: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; read_length(source)?];
    source.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn read_index(source: &mut impl Read) -> io::Result<usize> {
    let mut index = [0; size_of::<usize>()];
    source.read_exact(&mut index)?;
    Ok(usize::from_le_bytes(index))
}

fn read_length(source: &mut impl Read) -> io::Result<usize> {
    let mut length = [0; 4];
    source.read_exact(&mut length)?;
    Ok(u32::from_le_bytes(length) as usize)
}
