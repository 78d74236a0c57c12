//! SAM 1.6: a line for each place of a read, or one that says that it has none.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::{PlaceSink, or_star};
use crate::align::alignment::{Alignment, Cigar};
use crate::align::mapping::ReadPlace;
use crate::align::sequence::{Sequence, Strand};
use crate::align::store::Sequences;

const UNMAPPED: u16 = 0x4;
const REVERSE: u16 = 0x10;
const SECONDARY: u16 = 0x100;
const MAX_QUERY_NAME: usize = 254;
/// Printable ASCII that the specification keeps out of names.
const NOT_IN_QUERY_NAMES: &str = "@";
const NOT_IN_TARGET_NAMES: &str = "\\,\"'`()[]{}<>";

pub struct Sam<'a> {
    sink: &'a mut dyn Write,
    nucleotides: bool,
}

impl<'a> Sam<'a> {
    /// Refuses names that SAM forbids.
    pub fn check_names(queries: &Sequences, targets: &Sequences) -> Result<()> {
        for query in queries.sequences() {
            let (file, name) = (&queries.file, query?.1.name);
            check_letters(file, "query", &name, NOT_IN_QUERY_NAMES)?;
            ensure!(
                name.len() <= MAX_QUERY_NAME,
                "{file}: in SAM a query's name has at most {MAX_QUERY_NAME} bytes; rename '{name}'"
            );
        }
        let mut seen = HashSet::new();
        for target in targets.sequences() {
            let (file, name) = (&targets.file, target?.1.name);
            check_letters(file, "target", &name, NOT_IN_TARGET_NAMES)?;
            ensure!(!name.is_empty(), "{file}: a target has no name, which SAM needs; give it one");
            ensure!(
                !name.starts_with(['*', '=']),
                "{file}: in SAM no target's name starts with * or =; rename '{name}'"
            );
            ensure!(seen.insert(name.clone()), "{file}: two targets are named '{name}', which SAM forbids; rename one");
        }
        Ok(())
    }

    pub fn new(sink: &'a mut dyn Write, targets: &Sequences, nucleotides: bool) -> Result<Self> {
        writeln!(sink, "@HD\tVN:1.6\tSO:unsorted\tGO:query")?;
        for target in targets.sequences() {
            let (_, Sequence { name, letters, .. }) = target?;
            // SAM has no reference of length 0.
            if !letters.is_empty() {
                writeln!(sink, "@SQ\tSN:{name}\tLN:{}", letters.len())?;
            }
        }
        writeln!(sink, "@PG\tID:hdlgen\tPN:hdlgen\tVN:{}", env!("CARGO_PKG_VERSION"))?;
        Ok(Self { sink, nucleotides })
    }

    /// SAM has neither a U among bases nor a stop among amino acids.
    fn spelt(&self, letter: u8) -> char {
        match letter {
            b'U' if self.nucleotides => 'T',
            b'*' => 'X',
            _ => char::from(letter),
        }
    }

    /// The SEQ and QUAL fields.
    fn letters_and_qualities(&self, query: &Sequence, strand: Strand) -> String {
        let qualities = query.qualities.iter().copied().map(char::from);
        let qualities: String = if strand == Strand::Forward { qualities.collect() } else { qualities.rev().collect() };
        let letters: String = query.on(strand).into_iter().map(|letter| self.spelt(letter)).collect();
        format!("{}\t{}", or_star(Some(letters)), or_star(Some(qualities)))
    }

    /// NM as samtools counts it, whatever the scores make of the letters: equal codes match, but N never does.
    fn edits(&self, cigar: &Cigar, read: &[u8], target: &[u8]) -> usize {
        let is_unknown = |letter: u8| self.nucleotides && matches!(letter, b'N' | b'X');
        let (mut read, mut target) = (read.iter().copied(), target.iter().copied());
        let is_edit = |operation: &char| {
            let ours = (*operation != 'D').then(|| read.next()).flatten();
            let theirs = (*operation != 'I').then(|| target.next()).flatten();
            ours.zip(theirs).is_none_or(|(ours, theirs)| self.spelt(ours) != self.spelt(theirs) || is_unknown(ours))
        };
        cigar.operations().filter(is_edit).count()
    }
}

impl PlaceSink for Sam<'_> {
    /// The first place is the primary one.
    fn read(&mut self, read: &Sequence, places: &[ReadPlace]) -> Result<()> {
        let name = or_star(Some(&read.name));
        if places.is_empty() {
            let letters = self.letters_and_qualities(read, Strand::Forward);
            writeln!(self.sink, "{name}\t{UNMAPPED}\t*\t0\t0\t*\t*\t0\t0\t{letters}")?;
        }
        for (index, ReadPlace { target, alignment, quality }) in places.iter().enumerate() {
            let strand = alignment.strand.unwrap_or(Strand::Forward);
            let flag = if index > 0 { SECONDARY } else { 0 } | if strand == Strand::Reverse { REVERSE } else { 0 };
            let Clipped { before, skipped, cigar, after } = Clipped::of(alignment, read.letters.len());
            let edits = self.edits(&cigar, &read.on(strand)[before..], &target.letters[skipped..]);
            let [before, after] =
                [before, after].map(|length| if length > 0 { format!("{length}S") } else { String::new() });
            let (position, score) = (alignment.target.start.unwrap_or(1) + skipped, alignment.score);
            write!(self.sink, "{name}\t{flag}\t{}\t{position}\t{quality}\t{before}{cigar}{after}", target.name)?;
            writeln!(self.sink, "\t*\t0\t0\t{}\tAS:i:{score}\tNM:i:{edits}", self.letters_and_qualities(read, strand))?;
        }
        Ok(())
    }
}

fn check_letters(file: &str, kind: &str, name: &str, forbidden: &str) -> Result<()> {
    match name.chars().find(|&letter| !letter.is_ascii_graphic() || forbidden.contains(letter)) {
        Some(letter) => bail!("{file}: SAM forbids {letter:?} in a {kind}'s name; rename '{name}'"),
        None => Ok(()),
    }
}

/// An alignment from its first pair to its last. A gap at either end is no edit, but says where the read lies.
struct Clipped {
    /// The read's letters, along the target.
    before: usize,
    /// The target's letters in a gap at the start.
    skipped: usize,
    cigar: Cigar,
    after: usize,
}

impl Clipped {
    fn of(alignment: &Alignment, length: usize) -> Self {
        let runs = &alignment.cigar.0;
        let is_pairs = |(_, operation): &(usize, char)| matches!(operation, '=' | 'X');
        let first = runs.iter().position(is_pairs).unwrap_or(0);
        let cigar = Cigar(runs[first..runs.iter().rposition(is_pairs).map_or(0, |last| last + 1)].to_vec());
        let leading = Cigar(runs[..first].to_vec());
        let unaligned = match alignment.strand {
            Some(Strand::Reverse) => length - alignment.query.end.unwrap_or(length),
            _ => alignment.query.start.unwrap_or(1) - 1,
        };
        let before = unaligned + leading.count("I");
        Self { before, skipped: leading.count("D"), after: length - before - cigar.count("=XI"), cigar }
    }
}
