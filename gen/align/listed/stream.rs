//! A file's sequences as they are read, on threads of their own. Nothing is kept, so the file may be of any length.
//!
//! One thread would parse too slowly for a card. So the text is cut into blocks where a record seems to start, and
//! several threads parse a block each. A cut within a record leaves the block before it unfinished. From a block that
//! fails for that or any other reason, one thread reads on, and so finds what is really wrong.

use std::io::{self, BufRead, Read};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{mem, thread};

use anyhow::{Context, Result, anyhow};
use crossbeam_channel::{Receiver, Sender};

use super::batch::Reused;
use crate::align::letters::Census;
use crate::align::reader::Reader;
use crate::align::sequence::Sequence;
use crate::support::ordered::in_order;
use crate::support::text;

const BLOCK_BYTES: usize = if cfg!(test) { 40 } else { 1 << 18 };
const LOTS_AHEAD: usize = 4;
/// So many keep up with the thread that cuts.
const MOST_PARSERS: usize = 6;

/// Some sequences in a row.
#[derive(Default)]
struct Lot {
    sequences: Reused<Sequence>,
    /// What they are parsed from, and the lines before it.
    text: Vec<u8>,
    lines_before: u64,
}

pub struct Stream {
    /// Each with its own letters. An empty one is the last.
    lots: Receiver<Result<(Lot, Census)>>,
    /// Lots go back, so that their buffers are used again.
    spent: Sender<Lot>,
    lot: Lot,
    taken: usize,
    earlier: usize,
    has_ended: bool,
    /// Of the sequences so far, and a few more.
    pub census: Census,
}

impl Stream {
    pub fn open(path: &Path) -> Self {
        let (file, path) = (text::name(path), path.to_owned());
        Self::of(move || text::open(&path), file)
    }

    /// Opening a pipe waits for its writer, who may want the other file opened first.
    fn of(open: impl FnOnce() -> Result<Box<dyn BufRead + Send>> + Send + 'static, file: String) -> Self {
        let ((hand, lots), (spent, returned)) =
            (crossbeam_channel::bounded(LOTS_AHEAD), crossbeam_channel::unbounded());
        let census = Census::new(&file);
        // It is not waited for: after an error elsewhere, it may be stuck on a pipe.
        thread::spawn(move || {
            let spare = || returned.try_recv().unwrap_or_default();
            let give = |lot| hand.send(Ok(lot)).map_err(|_| anyhow!("nobody reads on"));
            if let Err(error) = open().and_then(|source| read(source, &file, &spare, &give)) {
                let _ = hand.send(Err(error));
            }
        });
        Self { lots, spent, lot: Lot::default(), taken: 0, earlier: 0, has_ended: false, census }
    }

    /// Puts the next one in this one's place. False at the end of the file.
    pub fn next(&mut self, sequence: &mut Sequence) -> Result<bool> {
        if self.taken == self.lot.sequences.len() && !self.has_ended {
            let (lot, census) =
                self.lots.recv().with_context(|| format!("cannot read on in {}", self.census.file))??;
            self.census.add(&census);
            (self.has_ended, self.earlier, self.taken) = (lot.sequences.is_empty(), self.earlier + self.taken, 0);
            let _ = self.spent.send(mem::replace(&mut self.lot, lot));
        }
        if !self.has_ended {
            mem::swap(sequence, &mut self.lot.sequences[self.taken]);
            (sequence.index, self.taken) = (self.earlier + self.taken, self.taken + 1);
        }
        Ok(!self.has_ended)
    }
}

fn read(
    mut source: Box<dyn BufRead + Send>,
    file: &str,
    spare: &(dyn Fn() -> Lot + Sync),
    give: &dyn Fn((Lot, Census)) -> Result<()>,
) -> Result<()> {
    // What follows the latest cut, and the lines before it.
    let (mut rest, mut lines) = (Vec::new(), 0);
    let (has_failed, mut failed) = (AtomicBool::new(false), None::<Lot>);
    let cut = |lot: &mut Lot| {
        if has_failed.load(Relaxed) {
            return Ok(false);
        }
        let before = rest.len();
        rest.reserve(BLOCK_BYTES);
        source.by_ref().take(BLOCK_BYTES as u64).read_to_end(&mut rest).map_err(|cause| {
            anyhow!("{file}:{}: cannot read on: {cause}", lines + 1 + bytecount::count(&rest, b'\n') as u64)
        })?;
        let Some(start) = last_record(&rest).filter(|_| rest.len() > before) else { return Ok(false) };
        *lot = spare();
        lot.text.clear();
        lot.text.extend_from_slice(&rest[start..]);
        mem::swap(&mut lot.text, &mut rest);
        lot.text.truncate(start);
        lot.lines_before = lines;
        lines += bytecount::count(&lot.text, b'\n') as u64;
        Ok(true)
    };
    let parse = |lot: &mut Lot| {
        let mut lot = mem::take(lot);
        let Lot { sequences, text, lines_before } = &mut lot;
        // A scope runs on rayon's threads, so that `--threads` holds.
        let census = rayon::scope(|_| fill(&mut Reader::after(&text[..], file, *lines_before)?, sequences, usize::MAX));
        Ok((lot, census))
    };
    let take = |(lot, census): (Lot, Result<Census>)| {
        match (&mut failed, census) {
            (None, Ok(census)) if !lot.sequences.is_empty() => give((lot, census))?,
            (None, _) => failed = Some(lot),
            (Some(failed), _) => failed.text.extend(lot.text),
        }
        has_failed.store(failed.is_some(), Relaxed);
        Ok(())
    };
    in_order(rayon::current_num_threads().min(MOST_PARSERS), cut, parse, take)?;

    let Lot { text, lines_before, .. } = failed.unwrap_or(Lot { lines_before: lines, ..Lot::default() });
    let mut reader = Reader::after(io::Cursor::new([text, rest].concat()).chain(source), file, lines_before)?;
    loop {
        let mut lot = spare();
        let (census, is_last) = (fill(&mut reader, &mut lot.sequences, BLOCK_BYTES)?, lot.sequences.is_empty());
        give((lot, census))?;
        if is_last {
            return Ok(());
        }
    }
}

/// Where the last line starts that looks like a header: a `>` in FASTA, or an `@` two lines above a `+`.
fn last_record(text: &[u8]) -> Option<usize> {
    let is_fasta = text.iter().find(|byte| matches!(byte, b'>' | b'@')) == Some(&b'>');
    let mut later = [0; 2];
    memchr::memrchr_iter(b'\n', text).map(|end| end + 1).find(|&start| {
        let first = text.get(start).copied().unwrap_or(0);
        let [below, two_below] = later;
        later = [first, below];
        is_fasta && first == b'>' || first == b'@' && two_below == b'+'
    })
}

/// With sequences of about so many bytes, and gives their letters.
fn fill(reader: &mut Reader<impl BufRead>, sequences: &mut Reused<Sequence>, most_bytes: usize) -> Result<Census> {
    // No format that streams shows qualities, so they all go through one buffer.
    let (mut qualities, mut bytes) = (Vec::new(), 0);
    sequences.clear();
    while bytes < most_bytes {
        let record = |sequence: &mut Sequence| {
            mem::swap(&mut sequence.qualities, &mut qualities);
            let line = reader.record(sequence)?;
            mem::swap(&mut sequence.qualities, &mut qualities);
            bytes += size_of::<Sequence>() + sequence.length;
            Ok(line.is_some())
        };
        if !sequences.push_with(record)? {
            break;
        }
    }
    let fresh = Census::new(&reader.census.file);
    Ok(mem::replace(&mut reader.census, fresh))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The records, or the error.
    fn outcome(mut next: impl FnMut(&mut Sequence) -> Result<bool>) -> Result<Vec<(usize, String, Vec<u8>)>, String> {
        let (mut records, sequence) = (Vec::new(), &mut Sequence::default());
        while next(sequence).map_err(|error| error.to_string())? {
            records.push((sequence.index, sequence.name.clone(), sequence.letters.clone()));
        }
        Ok(records)
    }

    #[test]
    fn blocks_give_what_one_reader_gives_wherever_they_are_cut() {
        let sound = [
            ">a x\nACGT\nGN\n",
            ">b\n",
            "@c\nACG\n+\n@II\n",
            "@d\nAC\n+\n>I\n",
            "@e\nA\nC\nG\n+\n@\nI\n+\n",
            "# note\n",
            "\n",
        ];
        let broken = ["@f\nAC\n+\nI\n", "A-C\n", "words here\n", "@g\nAC\n", "#>h\nAC\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..1500 {
            let piece = |_| if random.u8(..60) == 0 { broken[random.usize(..5)] } else { sound[random.usize(..7)] };
            let text: String = (0..25).map(piece).collect();
            let source = io::Cursor::new(text.clone());
            let mut stream = Stream::of(|| Ok(Box::new(source)), "f".to_owned());
            let found = outcome(|sequence| stream.next(sequence));
            match Reader::new(text.as_bytes(), "f") {
                Err(error) => assert_eq!(found, Err(error.to_string()), "{text:?}"),
                Ok(mut reader) => {
                    assert_eq!(found, outcome(|sequence| Ok(reader.record(sequence)?.is_some())), "{text:?}");
                    let letters = |census: &Census| (census.occurrences, census.first_lines.clone());
                    assert!(found.is_err() || letters(&stream.census) == letters(&reader.census), "{text:?}");
                }
            }
        }
    }
}
