//! SAM 1.6: a line for each place of a read, or one that says that it has none.

use std::collections::HashSet;
use std::io::Write;

use anyhow::{Result, bail, ensure};

use super::line::Line;
use super::{PlaceSink, ReadGroup};
use crate::align::alignment::Cigar;
use crate::align::mapping::ReadPlace;
use crate::align::mates;
use crate::align::sequence::{Sequence, Strand};
use crate::align::store::Sequences;

const PAIRED: u16 = 0x1;
const PROPER: u16 = 0x2;
const UNMAPPED: u16 = 0x4;
const MATE_UNMAPPED: u16 = 0x8;
const REVERSE: u16 = 0x10;
const MATE_REVERSE: u16 = 0x20;
const FIRST: u16 = 0x40;
const LAST: u16 = 0x80;
const SECONDARY: u16 = 0x100;
const MAX_QUERY_NAME: usize = 254;
/// Printable ASCII that the specification keeps out of names.
const NOT_IN_QUERY_NAMES: &str = "@";
const NOT_IN_TARGET_NAMES: &str = "\\,\"'`()[]{}<>";

pub struct SamOptions<'a> {
    pub targets: &'a Sequences,
    pub nucleotides: bool,
    /// For each read.
    pub most_places: usize,
    /// Of a proper pair, where every second read is the mate of the one before.
    pub max_insert: Option<u32>,
    pub read_group: Option<&'a ReadGroup>,
}

impl SamOptions<'_> {
    /// Refuses names that SAM forbids.
    pub fn check_names(&self, queries: &Sequences) -> Result<()> {
        let targets = self.targets;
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

    pub(super) fn write_head(&self, sink: &mut dyn Write) -> Result<()> {
        writeln!(sink, "@HD\tVN:1.6\tSO:unsorted\tGO:query")?;
        for target in self.targets.sequences() {
            let (_, Sequence { name, letters, .. }) = target?;
            // SAM has no reference of length 0.
            if !letters.is_empty() {
                writeln!(sink, "@SQ\tSN:{name}\tLN:{}", letters.len())?;
            }
        }
        self.read_group.iter().try_for_each(|group| writeln!(sink, "@RG\t{}", group.fields))?;
        Ok(writeln!(sink, "@PG\tID:hdlgen\tPN:hdlgen\tVN:{}", env!("CARGO_PKG_VERSION"))?)
    }
}

pub struct Sam<'a> {
    sink: &'a mut dyn Write,
    options: &'a SamOptions<'a>,
    line: Line,
    /// A read whose mate comes next.
    waiting: Option<(Sequence, Vec<ReadPlace>)>,
}

/// A read's mate, and its primary place.
#[derive(Clone, Copy)]
struct Mate<'a> {
    is_last: bool,
    length: usize,
    place: Option<&'a ReadPlace>,
}

impl PlaceSink for Sam<'_> {
    fn read(&mut self, read: &Sequence, places: Vec<ReadPlace>) -> Result<()> {
        let Some(max_insert) = self.options.max_insert else { return self.lines(&read.name, read, &places, None) };
        let Some((first, first_places)) = self.waiting.take() else {
            self.waiting = Some((read.clone(), places));
            return Ok(());
        };
        let (reads, mut places) = ([&first, read], [first_places, places]);
        mates::prefer_proper(&mut places, max_insert);
        let name = mates::common_name(reads.map(|read| read.name.as_str())).unwrap_or(&first.name);
        [[0, 1], [1, 0]].into_iter().try_for_each(|[own, other]| {
            let mate = Mate { is_last: other == 1, length: reads[other].length, place: places[other].first() };
            self.lines(name, reads[own], &places[own], Some(mate))
        })
    }
}

impl<'a> Sam<'a> {
    pub fn new(sink: &'a mut dyn Write, options: &'a SamOptions) -> Self {
        Self { sink, options, line: Line::default(), waiting: None }
    }

    /// The first place is the primary one.
    fn lines(&mut self, name: &str, read: &Sequence, places: &[ReadPlace], mate: Option<Mate>) -> Result<()> {
        if places.is_empty() {
            return self.line(name, read, None, false, mate);
        }
        let mut listed = places.iter().take(self.options.most_places).enumerate();
        listed.try_for_each(|(index, place)| self.line(name, read, Some(place), index > 0, mate))
    }

    /// The mate's fields are those that `samtools fixmate` would write. So a read without a place stands at its mate's.
    fn line(
        &mut self,
        name: &str,
        read: &Sequence,
        place: Option<&ReadPlace>,
        is_secondary: bool,
        mate: Option<Mate>,
    ) -> Result<()> {
        let (mut line, mates_place) = (std::mem::take(&mut self.line), mate.and_then(|mate| mate.place));
        let (is_reverse, both) = (place.is_some_and(ReadPlace::is_reverse), place.zip(mates_place));
        line.text(name).number(self.flags(place, is_secondary, mate));

        let position = |place: Option<&ReadPlace>| place.map_or(0, |it| it.alignment.paired_target().start + 1);
        let (own, next) = (place.or(mates_place), mate.and(mates_place.or(place)));
        let [own_name, next_name] = [own, next].map(|place| place.map_or("", |it| &it.target.name));
        let cigar = place.map(|it| it.alignment.clipped(read.length)).unwrap_or_default();
        line.text(own_name).number(position(own)).number(place.map_or(0, |it| it.quality)).cigar(&cigar);
        line.text(if next.is_some() && next_name == own_name { "=" } else { next_name }).number(position(next));
        line.number(both.and_then(|(own, other)| mates::template_length(own, other)).unwrap_or(0));

        let letters = read.on(if is_reverse { Strand::Reverse } else { Strand::Forward });
        line.field(|line| line.extend(letters.iter().map(|&letter| self.spelt(letter))));
        line.field(
            |line| if is_reverse { line.extend(read.qualities.iter().rev()) } else { line.extend(&read.qualities) },
        );
        if let Some(ReadPlace { target, alignment, .. }) = place {
            let skipped = alignment.paired_target().start - alignment.traced_target().start;
            line.tagged("AS:i:", alignment.score)
                .tagged("NM:i:", self.edits(&cigar, &letters, &target.letters[skipped..]));
        }
        if let Some(group) = self.options.read_group {
            line.prefix("RG:Z:").text(&group.id);
        }
        if let Some(mate) = mate.filter(|_| own.is_some()) {
            mates_place.iter().for_each(|it| _ = line.tagged("MQ:i:", it.quality));
            line.prefix("MC:Z:").cigar(&mates_place.map(|it| it.alignment.clipped(mate.length)).unwrap_or_default());
        }
        line.end(self.sink).map(|()| self.line = line)
    }

    fn flags(&self, place: Option<&ReadPlace>, is_secondary: bool, mate: Option<Mate>) -> u16 {
        let mates_place = mate.and_then(|mate| mate.place);
        let is_proper = match (place, mates_place, self.options.max_insert) {
            (Some(own), Some(other), Some(most)) => mates::is_proper(own, other, most),
            _ => false,
        };
        let flags = [
            (PAIRED, mate.is_some()),
            (PROPER, is_proper && !is_secondary),
            (UNMAPPED, place.is_none()),
            (MATE_UNMAPPED, mate.is_some() && mates_place.is_none()),
            (REVERSE, place.is_some_and(ReadPlace::is_reverse)),
            (MATE_REVERSE, mates_place.is_some_and(ReadPlace::is_reverse)),
            (FIRST, mate.is_some_and(|mate| mate.is_last)),
            (LAST, mate.is_some_and(|mate| !mate.is_last)),
            (SECONDARY, is_secondary),
        ];
        flags.into_iter().filter(|(_, is_set)| *is_set).fold(0, |all, (flag, _)| all | flag)
    }

    /// SAM has neither a U among bases nor a stop among amino acids.
    fn spelt(&self, letter: u8) -> u8 {
        match letter {
            b'U' if self.options.nucleotides => b'T',
            b'*' => b'X',
            _ => letter,
        }
    }

    /// NM as samtools counts it, whatever the scores make of the letters: equal codes match, but N never does.
    fn edits(&self, cigar: &Cigar, mut read: &[u8], mut target: &[u8]) -> usize {
        let is_edit = |&(&ours, &theirs): &(&u8, &u8)| {
            self.spelt(ours) != self.spelt(theirs) || (self.options.nucleotides && matches!(ours, b'N' | b'X'))
        };
        let of_run = |&(length, operation): &(usize, char)| {
            let ours = read.split_off(..if operation == 'D' { 0 } else { length }).unwrap_or_default();
            let theirs =
                target.split_off(..if matches!(operation, 'I' | 'S') { 0 } else { length }).unwrap_or_default();
            if matches!(operation, 'I' | 'D') { length } else { ours.iter().zip(theirs).filter(is_edit).count() }
        };
        cigar.0.iter().map(of_run).sum()
    }
}

fn check_letters(file: &str, kind: &str, name: &str, forbidden: &str) -> Result<()> {
    match name.chars().find(|&letter| !letter.is_ascii_graphic() || forbidden.contains(letter)) {
        Some(letter) => bail!("{file}: SAM forbids {letter:?} in a {kind}'s name; rename '{name}'"),
        None => Ok(()),
    }
}
