//! Reads one part, and refuses it unless it is as it was written.

use std::io::{BufRead, Read, Seek, Write};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Header, JobHashes, LastLine, VERSION};
use crate::support::digest::Digest;
use crate::support::shard::Shard;
use crate::support::text;

pub(super) const NO_ROOM: &str = "cannot keep the parts in a temporary file; set TMPDIR to a folder with room for them";
/// So that some other file is not read whole in search of its first line's end.
const LONGEST_HEADER: u64 = 1 << 16;

pub struct Part<S> {
    /// The user's name for the file.
    pub name: String,
    /// What the command says of this shard's work.
    pub share: S,
    pub(super) shard: Shard,
    pub job: JobHashes,
    pub(super) updates: u64,
    /// Where its records were parked.
    pub(super) records: Range<u64>,
}

impl<S: DeserializeOwned> Part<S> {
    /// Copies the records to the end of `parked`.
    pub(super) fn read(path: &Path, command: &str, parked: &mut (impl Write + Seek)) -> Result<Self> {
        let (name, mut source) = (text::name(path), text::open(path)?);
        let (mut line, mut lines) = (Vec::new(), Digest::default());
        let cut = || format!("{name}: the part is cut short or damaged; run its shard again");

        let is_empty = !next_line(&mut source.by_ref().take(LONGEST_HEADER), &mut line).with_context(cut)?;
        ensure!(!is_empty, "{name}: the part is empty; run its shard again");
        let Header { shard, shards, job, share, .. } = header(&line, command).with_context(|| name.clone())?;
        lines.add(&line);

        let start = parked.stream_position().context(NO_ROOM)?;
        while next_line(&mut source, &mut line).with_context(cut)? && !line.starts_with(LastLine::START) {
            lines.add(&line);
            parked.write_all(&line).and_then(|()| parked.write_all(b"\n")).context(NO_ROOM)?;
        }
        let records = start..parked.stream_position().context(NO_ROOM)?;

        let last @ LastLine::End { updates, .. } = serde_json::from_slice(&line).ok().with_context(cut)?;
        ensure!(last == LastLine::new(lines, updates), "{name}: the part has changed since it was written");
        let goes_on = next_line(&mut source, &mut line).with_context(cut)?;
        ensure!(!goes_on, "{name}: there is more after the part's end; give each part as a file of its own");
        Ok(Self { name, share, shard: Shard { number: shard, count: shards }, job, updates, records })
    }
}

fn header<S: DeserializeOwned>(line: &[u8], command: &str) -> Result<Header<S>> {
    const DAMAGED: &str = "the part's header is cut short or damaged; run its shard again";
    ensure!(
        String::from_utf8_lossy(line).contains("\"hdlgen_part\""),
        "not a part; --merge takes the files that --shard wrote"
    );
    let fields: Value = serde_json::from_slice(line).ok().context(DAMAGED)?;
    let version = fields["hdlgen_part"].as_u64().context(DAMAGED)?;
    ensure!(
        version == u64::from(VERSION),
        "the part has format {version}, and this hdlgen reads {VERSION}; use a newer one"
    );
    if let Some(other) = fields["command"].as_str().filter(|other| *other != command) {
        bail!("a part of `hdlgen {other}`, not of `hdlgen {command}`");
    }
    let header: Header<S> = serde_json::from_value(fields).ok().context(DAMAGED)?;
    ensure!((1..=header.shards).contains(&header.shard), DAMAGED);
    Ok(header)
}

/// The next line that is not blank, without the space around it. False at the end, where `line` is left empty.
fn next_line(source: &mut impl BufRead, line: &mut Vec<u8>) -> std::io::Result<bool> {
    line.clear();
    while line.is_empty() && source.read_until(b'\n', line)? > 0 {
        line.truncate(line.trim_ascii_end().len());
        line.drain(..line.len() - line.trim_ascii_start().len());
    }
    Ok(!line.is_empty())
}
