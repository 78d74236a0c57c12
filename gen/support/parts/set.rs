//! All the parts of one job.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;

use super::JobHashes;
use super::read::{NO_ROOM, Part};
use crate::support::cursor::Cursor;
use crate::support::shard::Shard;
use crate::support::units::counted;

const MOST_NAMED: usize = 8;

/// One whole part for each shard of a job.
///
/// Their records wait in one temporary file. So a bad part is found before any result is written, a part may be a
/// pipe, and any number of them can be read side by side.
pub struct Parts<S> {
    /// In the order of their shards. There is at least one.
    all: Vec<Part<S>>,
    parked: File,
}

impl<S: DeserializeOwned> Parts<S> {
    /// `command` is the one that must have written them. The paths may be in any order.
    pub fn read(paths: &[PathBuf], command: &str) -> Result<Self> {
        let mut parked = BufWriter::with_capacity(1 << 16, tempfile::tempfile().context(NO_ROOM)?);
        let mut all = paths.iter().map(|path| Part::read(path, command, &mut parked)).collect::<Result<Vec<_>>>()?;
        all.sort_by_key(|part| part.shard.number);
        check_complete(&all, common_count(&all)?)?;
        Ok(Self { all, parked: parked.into_inner().context(NO_ROOM)? })
    }

    pub fn all(&self) -> &[Part<S>] {
        &self.all
    }

    /// The first shard's part, for reading what all of them have in common.
    pub fn first(&self) -> &Part<S> {
        &self.all[0]
    }

    /// The cells or pairs that the shards computed between them.
    pub fn updates(&self) -> u64 {
        self.all.iter().fold(0, |sum, part| sum.saturating_add(part.updates))
    }

    /// Refuses the parts unless they are of this job.
    pub fn check_job(&self, job: &JobHashes) -> Result<()> {
        self.first().job.check(&self.first().name, job)
    }

    pub fn records<'a, R: DeserializeOwned>(&'a self, part: &'a Part<S>) -> impl Iterator<Item = Result<R>> + 'a {
        let bytes = Cursor { file: &self.parked, offset: part.records.start };
        BufReader::new(bytes.take(part.records.end - part.records.start)).lines().map(|line| {
            let line = line.context("cannot read the parts back from their temporary file")?;
            serde_json::from_str(&line).with_context(|| format!("{}: a record cannot be read", part.name))
        })
    }
}

/// How many shards there are, if all the parts are of one job. Otherwise a part of the minority is blamed.
fn common_count<S>(parts: &[Part<S>]) -> Result<u32> {
    let mut votes = BTreeMap::new();
    parts.iter().for_each(|part| *votes.entry((&part.job, part.shard.count)).or_insert(0) += 1);
    let usual = parts.iter().rev().max_by_key(|part| votes[&(&part.job, part.shard.count)]);
    let Part { name: usual_name, job: usual_job, shard: usual, .. } = usual.context("there is no part to merge")?;
    for Part { name, job, shard, .. } in parts {
        ensure!(
            job == usual_job,
            "{name}: a part of another job: it differs from {usual_name} in {}",
            job.differences(usual_job)
        );
        ensure!(
            shard.count == usual.count,
            "{name} is part {shard} and {usual_name} is part {usual}; give every shard the same N"
        );
    }
    Ok(usual.count)
}

/// For parts in the order of their shards.
fn check_complete<S>(parts: &[Part<S>], count: u32) -> Result<()> {
    if let Some([one, other]) = parts.windows(2).find(|pair| pair[0].shard == pair[1].shard) {
        bail!("{} and {} are both part {}; give each part once", one.name, other.name, one.shard);
    }
    let absent = (1..=count).filter(|number| parts.binary_search_by_key(number, |part| part.shard.number).is_err());
    let named: Vec<_> = absent.take(MOST_NAMED).map(|number| Shard { number, count }.to_string()).collect();
    let missing = u64::from(count) - parts.len() as u64;
    let more = if missing > named.len() as u64 { ", ..." } else { "" };
    ensure!(missing == 0, "{} missing beside {}: {}{more}", counted(missing, "part"), parts[0].name, named.join(", "));
    Ok(())
}
