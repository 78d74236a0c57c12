//! SAM 1.6. A query's best alignment is its primary one, and a query without any is written as unmapped.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, ensure};

use super::{Report, or_star};
use crate::align::alignment::Alignment;
use crate::align::sequence::{Sequence, Strand};
use crate::align::store::Store;

const UNMAPPED: u16 = 0x4;
const REVERSE: u16 = 0x10;
const SECONDARY: u16 = 0x100;
const QUALITY_UNKNOWN: u8 = 255;
const MAX_QUERY_NAME: usize = 254;

pub struct Sam<'a> {
    sink: &'a mut dyn Write,
    nucleotides: bool,
    /// The present query's alignments, by target name: which is primary is known only at its end.
    waiting: Vec<(String, Alignment)>,
}

impl<'a> Sam<'a> {
    /// Refuses names that SAM would misread.
    pub fn check_names(queries: &Store, targets: &Store) -> Result<()> {
        for query in queries.sequences() {
            let (file, name) = (&queries.file, query?.1.name);
            let usable = name.len() <= MAX_QUERY_NAME && !name.starts_with('@');
            ensure!(
                usable,
                "{file}: in SAM a query's name has at most {MAX_QUERY_NAME} bytes and no leading @; rename '{name}'"
            );
        }
        let mut seen = HashSet::new();
        for target in targets.sequences() {
            let (file, name) = (&targets.file, target?.1.name);
            ensure!(!name.is_empty(), "{file}: a target has no name, which SAM needs; give it one");
            ensure!(
                !name.starts_with(['*', '=']),
                "{file}: in SAM no target's name starts with * or =; rename '{name}'"
            );
            ensure!(seen.insert(name.clone()), "{file}: two targets are named '{name}', which SAM forbids; rename one");
        }
        Ok(())
    }

    pub fn new(sink: &'a mut dyn Write, targets: &Store, nucleotides: bool) -> Result<Self> {
        writeln!(sink, "@HD\tVN:1.6\tSO:unsorted\tGO:query")?;
        for target in targets.sequences() {
            let (_, Sequence { name, letters, .. }) = target?;
            // SAM has no reference of length 0.
            if !letters.is_empty() {
                writeln!(sink, "@SQ\tSN:{name}\tLN:{}", letters.len())?;
            }
        }
        writeln!(sink, "@PG\tID:hdlgen\tPN:hdlgen\tVN:{}", env!("CARGO_PKG_VERSION"))?;
        Ok(Self { sink, nucleotides, waiting: Vec::new() })
    }

    /// The SEQ and QUAL fields. SAM has neither a U among bases nor a stop among amino acids.
    fn letters_and_qualities(&self, query: &Sequence, strand: Strand) -> String {
        let letter = |letter| match letter {
            b'U' if self.nucleotides => 'T',
            b'*' => 'X',
            _ => char::from(letter),
        };
        let qualities = query.qualities.iter().copied().map(char::from);
        let qualities: String = if strand == Strand::Forward { qualities.collect() } else { qualities.rev().collect() };
        let letters: String = query.on(strand).into_iter().map(letter).collect();
        format!("{}\t{}", or_star(Some(letters)), or_star(Some(qualities)))
    }
}

impl Report for Sam<'_> {
    fn alignment(&mut self, _query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        if alignment.query.start.is_some() && alignment.target.start.is_some() {
            self.waiting.push((target.name.clone(), alignment));
        }
        Ok(())
    }

    fn end_query(&mut self, query: &Sequence) -> Result<()> {
        let name = or_star(Some(&query.name));
        let waiting = std::mem::take(&mut self.waiting);
        let Some(primary) = (0..waiting.len()).rev().max_by_key(|&index| waiting[index].1.score) else {
            let read = self.letters_and_qualities(query, Strand::Forward);
            return Ok(writeln!(self.sink, "{name}\t{UNMAPPED}\t*\t0\t0\t*\t*\t0\t0\t{read}")?);
        };
        for (index, (target, Alignment { score, strand, query: span, target: place, cigar })) in
            waiting.iter().enumerate()
        {
            let strand = strand.unwrap_or(Strand::Forward);
            let mut flag = if index == primary { 0 } else { SECONDARY };
            let mut clipped = [span.start.unwrap_or(1) - 1, query.letters.len() - span.end.unwrap_or(0)];
            if strand == Strand::Reverse {
                flag |= REVERSE;
                clipped.reverse();
            }
            let [before, after] = clipped.map(|length| if length > 0 { format!("{length}S") } else { String::new() });
            let (position, read, edits) =
                (or_star(place.start), self.letters_and_qualities(query, strand), cigar.count("XID"));
            write!(self.sink, "{name}\t{flag}\t{target}\t{position}\t{QUALITY_UNKNOWN}\t{before}{cigar}{after}")?;
            writeln!(self.sink, "\t*\t0\t0\t{read}\tAS:i:{score}\tNM:i:{edits}")?;
        }
        Ok(())
    }
}
