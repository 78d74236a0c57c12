//! Writes a part as its records come.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::{Header, JobHashes, LastLine, VERSION};
use crate::support::digest::Digest;
use crate::support::shard::Shard;

pub struct PartWriter<'a> {
    sink: &'a mut dyn Write,
    lines: Digest,
}

impl<'a> PartWriter<'a> {
    pub fn new(
        sink: &'a mut dyn Write,
        command: &str,
        shard: Shard,
        job: JobHashes,
        share: impl Serialize,
    ) -> Result<Self> {
        let (mut writer, command) = (Self { sink, lines: Digest::default() }, command.to_owned());
        writer.record(&Header {
            hdlgen_part: VERSION,
            command,
            shard: shard.number,
            shards: shard.count,
            job,
            share,
        })?;
        Ok(writer)
    }

    pub fn record(&mut self, record: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(record)?;
        self.lines.add(line.as_bytes());
        Ok(writeln!(self.sink, "{line}")?)
    }

    /// `updates` are the cells or pairs that the shard computed.
    pub fn finish(self, updates: u64) -> Result<()> {
        Ok(writeln!(self.sink, "{}", serde_json::to_string(&LastLine::new(self.lines, updates))?)?)
    }
}
