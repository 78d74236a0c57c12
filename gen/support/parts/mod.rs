//! The file that holds one shard's results: JSON lines, of which the first is a header and the last an end record.
//!
//! The records between them, and the header's `share`, belong to the command that wrote the part.

mod read;
mod set;
mod write;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

pub use self::set::Parts;
pub use self::write::PartWriter;
use super::digest::Digest;

const VERSION: u32 = 1;

/// The hash of each input, and of each setting that the results depend on, under the name that a message gives it.
///
/// Stored parts must keep opening, so a new setting is listed only where it is not at its default.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JobHashes(BTreeMap<String, String>);

impl JobHashes {
    pub fn new<'a>(hashes: impl IntoIterator<Item = (&'a str, String)>) -> Self {
        Self(hashes.into_iter().map(|(name, hash)| (name.to_owned(), hash)).collect())
    }

    /// Refuses the part that has these, unless they are the command's.
    pub fn check(&self, part: &str, command: &Self) -> Result<()> {
        ensure!(
            self == command,
            "{part}: a part of another job: it differs from this command in {}; merge with the shards' input and flags",
            self.differences(command)
        );
        Ok(())
    }

    /// The names of what differs, as a list to print.
    fn differences(&self, other: &Self) -> String {
        let names: BTreeSet<_> = self.0.keys().chain(other.0.keys()).map(String::as_str).collect();
        Vec::from_iter(names.into_iter().filter(|name| self.0.get(*name) != other.0.get(*name))).join(", ")
    }
}

#[derive(Serialize, Deserialize)]
struct Header<S> {
    /// The format's version.
    hdlgen_part: u32,
    command: String,
    shard: u32,
    shards: u32,
    job: JobHashes,
    share: S,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum LastLine {
    End { updates: u64, sha256: String },
}

impl LastLine {
    const START: &[u8] = br#"{"end":"#;

    /// `lines` has had every line before this one.
    fn new(mut lines: Digest, updates: u64) -> Self {
        lines.add(&updates.to_le_bytes());
        Self::End { updates, sha256: lines.hex() }
    }
}
