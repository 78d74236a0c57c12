//! A mapper's candidates, checked against the reads and the reference, and put in the reads' order.
//!
//! The lines may come in any order, and neither they nor the reads need fit in memory: both are sorted by a hash of
//! the name in temporary files, and then matched.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::iter::Peekable;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::batch::{Proposal, Region};
use super::paf::{self, Line};
use crate::align::mates;
use crate::align::sequence::{Sequence, Strand};
use crate::align::store::{Offset, Sequences};
use crate::engines::sw::listed::tiles::Seed;
use crate::support::cursor::Cursor;
use crate::support::digest::Digest;
use crate::support::sorter::{Sorted, Sorter};
use crate::support::text;

pub const USUAL_MARGIN: u32 = 50;
/// Where the mapper left a read's end out, a region has room for one more letter in so many.
const TAIL_GROWTH: usize = 8;
/// Mates may share a name and a length, and their lines then count for both.
const MOST_NAMESAKES: usize = 2;
const NO_ROOM: &str = "cannot sort the candidates in a temporary file; set TMPDIR to a folder with room for them";

/// What a line says of a read's place. The sorter takes it as three words.
struct Place {
    /// Among the reference's sequences.
    target: usize,
    strand: Strand,
    quality: u8,
    /// The letters of the read and of the target, on their forward strands.
    letters: [Range<u32>; 2],
}

impl Place {
    /// A part's hash is of these words, so their layout must stay.
    fn pack(self) -> [u64; 3] {
        let head = (self.target as u64) << 9 | u64::from(self.strand == Strand::Reverse) << 8 | u64::from(self.quality);
        let [across, down] = self.letters.map(|it| u64::from(it.start) << 32 | u64::from(it.end));
        [head, across, down]
    }

    fn unpack([head, across, down]: [u64; 3]) -> Self {
        Self {
            target: (head >> 9) as usize,
            strand: if head >> 8 & 1 == 1 { Strand::Reverse } else { Strand::Forward },
            quality: head as u8,
            letters: [across, down].map(|ends| (ends >> 32) as u32..ends as u32),
        }
    }
}

pub struct Candidates<'a> {
    reference: &'a Sequences,
    /// Each target's place in the store, and its name and length.
    targets: Vec<(Offset, String, usize)>,
    /// The read's index, the line's number, and its packed `Place`.
    sorted: Sorted<5>,
    /// The letters of a target on either side of where the read should lie. None in global mode, which would align them.
    margin: Option<u32>,
}

impl<'a> Candidates<'a> {
    pub fn read(path: &Path, reads: &Sequences, reference: &'a Sequences, margin: Option<u32>) -> Result<Self> {
        let targets = reference.sequences().map(|found| found.map(|(at, target)| (at, target.name, target.length)));
        let (targets, file) = (targets.collect::<Result<Vec<_>>>()?, &text::name(path));
        let mut indices = HashMap::new();
        for (index, (_, name, _)) in targets.iter().enumerate() {
            indices.entry(name.as_str()).and_modify(|only| *only = None).or_insert(Some(index));
        }
        let (mut lines, names) = (Sorter::<8>::new().context(NO_ROOM)?, tempfile::tempfile().context(NO_ROOM)?);
        // The reads' names are kept only for the message about one that is missing.
        let (mut name_sink, mut name_at) = (BufWriter::new(&names), 0);
        paf::read(text::open(path)?, file, |Line { number, read, strand, target, quality }| {
            let (name, file) = (target.name, &reference.file);
            let index = indices.get(name).with_context(|| format!("{file} has no sequence named '{name}'"))?;
            let index = index.with_context(|| format!("{file} has two sequences named '{name}'; rename one"))?;
            let length = targets[index].2;
            ensure!(
                length == target.length as usize,
                "'{name}' has {} letters here, and {length} in {file}",
                target.length
            );
            let [high, low] = hash(read.name);
            let [head, across, down] =
                Place { target: index, strand, quality, letters: [read.letters, target.letters] }.pack();
            lines.push([high, low, number, read.length.into(), name_at, head, across, down]).context(NO_ROOM)?;
            name_at += read.name.len() as u64 + 1;
            writeln!(name_sink, "{}", read.name).context(NO_ROOM)
        })?;
        name_sink.flush().context(NO_ROOM)?;
        let (sorted, unmatched) = join(&lines.finish().context(NO_ROOM)?, &names_of(reads)?).context(NO_ROOM)?;
        if let Some(Unmatched { number, length, name_at, namesakes }) = unmatched {
            let name = BufReader::new(Cursor { file: &names, offset: name_at }).lines().next().context(NO_ROOM)??;
            let (reads, place) = (&reads.file, format!("{file}:{number}"));
            match namesakes[..] {
                [] => bail!("{place}: {reads} has no read named '{name}'"),
                [[_, other], ..] if namesakes.len() <= MOST_NAMESAKES => {
                    bail!("{place}: '{name}' has {length} letters here, and {other} in {reads}")
                }
                _ => bail!(
                    "{place}: {reads} has over {MOST_NAMESAKES} reads named '{name}'; give each a name of its own"
                ),
            }
        }
        Ok(Self { reference, targets, sorted, margin })
    }

    pub fn is_empty(&self) -> bool {
        self.sorted.count == 0
    }

    pub(super) fn regions(&self) -> Result<Regions<'_>> {
        let records: Box<dyn Iterator<Item = _> + Send> = Box::new(self.sorted.records().context(NO_ROOM)?);
        Ok(Regions { candidates: self, records: records.peekable() })
    }

    /// Of all that the regions depend on.
    pub fn digest(&self) -> Result<String> {
        let mut digest = Digest::default();
        for record in self.sorted.records()? {
            let [read, _, head, across, down] = record?;
            digest.add([read, head, across, down].map(u64::to_le_bytes).as_flattened());
        }
        digest.add(format!("{:?}", self.margin).as_bytes());
        Ok(digest.hex())
    }

    /// The whole read is laid along the target, with the margin on either side.
    fn region(&self, read: &Sequence, place: Place, region: &mut Region) -> Result<()> {
        let Place { target: index, strand, quality, letters } = place;
        let (at, name, length) = &self.targets[index];
        let [mut query, seeded] = letters.map(|it| it.start as usize..it.end as usize);
        if strand == Strand::Reverse {
            query = read.length - query.end..read.length - query.start;
        }
        let reach = |tail: usize| tail + self.margin.map_or(0, |margin| tail / TAIL_GROWTH + margin as usize);
        let letters =
            seeded.start.saturating_sub(reach(query.start))..(seeded.end + reach(read.length - query.end)).min(*length);
        let seed = Seed { query, target: seeded.start - letters.start..seeded.end - letters.start };
        (region.offset, region.proposal) = (letters.start, Some(Proposal { strand, seed, quality }));
        let target = &mut region.target;
        target.clear();
        target.name.push_str(name);
        (target.index, target.length) = (index, *length);
        self.reference.read_letters(*at, name, letters, &mut target.letters)
    }
}

pub struct Regions<'a> {
    candidates: &'a Candidates<'a>,
    records: Peekable<Box<dyn Iterator<Item = io::Result<[u64; 5]>> + Send + 'a>>,
}

impl Regions<'_> {
    pub fn reference(&self) -> &Sequences {
        self.candidates.reference
    }

    /// False if this read, at index `in_batch` of its batch, has no more. Those of earlier reads are passed over.
    pub fn next_of(&mut self, read: &Sequence, in_batch: usize, region: &mut Region) -> Result<bool> {
        while let Some(record) =
            self.records.next_if(|record| record.as_ref().map_or(true, |it| it[0] <= read.index as u64))
        {
            let [index, _, packed @ ..] =
                record.map_err(|cause| anyhow!("cannot read the sorted candidates back: {cause}"))?;
            if index == read.index as u64 {
                region.read = in_batch;
                return self.candidates.region(read, Place::unpack(packed), region).map(|()| true);
            }
        }
        Ok(false)
    }
}

/// Long enough that no two names share one.
fn hash(name: &str) -> [u64; 2] {
    [0_u8, 1].map(|half| {
        let mut hasher = DefaultHasher::new();
        (half, name).hash(&mut hasher);
        hasher.finish()
    })
}

/// The hash of each name by which a mapper may call a read, the read, and its length.
fn names_of(reads: &Sequences) -> Result<Sorted<4>> {
    let mut sorter = Sorter::new().context(NO_ROOM)?;
    for found in reads.sequences() {
        let (_, Sequence { index, name, length, .. }) = found?;
        for name in if reads.has_mates { mates::aliases(&name, index % 2) } else { vec![name] } {
            let [high, low] = hash(&name);
            sorter.push([high, low, index as u64, length as u64]).context(NO_ROOM)?;
        }
    }
    sorter.finish().context(NO_ROOM)
}

/// A line that fits no read, and the index and length of the first few that have its name.
struct Unmatched {
    number: u64,
    length: u64,
    name_at: u64,
    namesakes: Vec<[u64; 2]>,
}

/// Gives each line the index of the read that has its name and length. Also gives the first line that fits no read.
fn join(lines: &Sorted<8>, reads: &Sorted<4>) -> io::Result<(Sorted<5>, Option<Unmatched>)> {
    let (mut reads, mut joined) = (reads.records()?.peekable(), Sorter::new()?);
    let (mut latest, mut namesakes, mut unmatched) = (None, Vec::new(), None::<Unmatched>);
    for line in lines.records()? {
        let [high, low, number, length, name_at, head, across, down] = line?;
        if latest.replace([high, low]) != Some([high, low]) {
            namesakes.clear();
            while let Some(read) = reads.next_if(|read| read.as_ref().map_or(true, |it| it[..2] <= [high, low][..])) {
                let [own_high, own_low, read @ ..] = read?;
                namesakes.extend(
                    Some(read).filter(|_| [own_high, own_low] == [high, low] && namesakes.len() <= MOST_NAMESAKES),
                );
            }
        }
        let mut fitting =
            namesakes.iter().filter(|read| read[1] == length && namesakes.len() <= MOST_NAMESAKES).peekable();
        if fitting.peek().is_none() && unmatched.as_ref().is_none_or(|first| number < first.number) {
            unmatched = Some(Unmatched { number, length, name_at, namesakes: namesakes.clone() });
        }
        fitting.try_for_each(|read| joined.push([read[0], number, head, across, down]))?;
    }
    Ok((joined.finish()?, unmatched))
}
