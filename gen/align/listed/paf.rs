//! Reads PAF, in which mappers such as minimap2 list where reads may belong, a line at a time.

use std::io::{BufRead, Read};
use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::align::sequence::Strand;

/// A line may hold the whole alignment of a chromosome.
const MAX_LINE_BYTES: u64 = 1 << 28;
/// Those that say where a read lies. The mapping quality is the twelfth.
const NEEDED_COLUMNS: usize = 9;
/// In PAF and in SAM alike.
pub const UNKNOWN_QUALITY: u8 = 255;

/// One sequence's four columns.
pub struct Side<'a> {
    pub name: &'a str,
    pub length: u32,
    /// From 0, on the forward strand.
    pub letters: Range<u32>,
}

pub struct Line<'a> {
    pub number: u64,
    pub read: Side<'a>,
    pub strand: Strand,
    pub target: Side<'a>,
    pub quality: u8,
}

/// Gives `take` each line that has a place. Its errors get the file and the line.
pub fn read(mut source: impl BufRead, file: &str, mut take: impl FnMut(Line) -> Result<()>) -> Result<()> {
    let mut bytes = Vec::new();
    for number in 1.. {
        bytes.clear();
        let mut next = || {
            let count = source.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).context("cannot read on")?;
            ensure!((count as u64) < MAX_LINE_BYTES, "longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
            parse(&String::from_utf8_lossy(&bytes), number)?.map_or(Ok(()), &mut take).map(|()| count > 0)
        };
        if !next().map_err(|cause| anyhow!("{file}:{number}: {cause:#}"))? {
            break;
        }
    }
    Ok(())
}

/// None for a blank line, a comment, or a read without a place.
fn parse(text: &str, number: u64) -> Result<Option<Line<'_>>> {
    // Where files were joined end to end, their byte-order marks and DOS's end-of-file marks open lines.
    let text = text.trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\x1a'));
    let columns: Vec<_> = text.split_whitespace().take(12).collect();
    let strand = match columns.get(4).filter(|_| columns.len() >= NEEDED_COLUMNS) {
        Some(&"+") => Strand::Forward,
        Some(&"-") => Strand::Reverse,
        Some(&"*") => return Ok(None),
        _ if text.is_empty() || text.starts_with('#') => return Ok(None),
        _ if text.contains('\0') => bail!("binary data, not PAF; of compressed files only gzip is read"),
        _ if text.starts_with('@')
            || (columns.len() >= 11 && columns[2].parse::<u32>().is_err() && columns[1].parse::<u16>().is_ok()) =>
        {
            bail!("this looks like SAM, and --candidates takes PAF; run minimap2 without -a")
        }
        Some(other) => bail!("the strand in column 5 is {other:?}, and should be + or -"),
        None => bail!("a line of PAF has 12 columns, and this has {}", columns.len()),
    };
    let whole = |at: usize| {
        columns[at]
            .parse::<u32>()
            .map_err(|_| anyhow!("column {} is {:?}, and should be a whole number", at + 1, columns[at]))
    };
    let side = |at: usize| {
        let (name, length, letters) = (columns[at], whole(at + 1)?, whole(at + 2)?..whole(at + 3)?);
        let Range { start, end } = letters;
        ensure!(start <= end && end <= length, "'{name}' has {length} letters, and so no range from {start} to {end}");
        Ok(Side { name, length, letters })
    };
    let quality = if columns.len() > 11 { whole(11)?.try_into().unwrap_or(UNKNOWN_QUALITY) } else { UNKNOWN_QUALITY };
    Ok(Some(Line { number, read: side(0)?, strand, target: side(5)?, quality }))
}
