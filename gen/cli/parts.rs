//! `--shard` and `--merge`, which spread one command over several machines.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

use super::output;
use super::run::RunArgs;
use crate::boards::Target;
use crate::engines::Engine;
use crate::support::files::{Files, has_extension};
use crate::support::shard::Shard;

#[derive(clap::Args)]
pub struct PartArgs {
    /// Do share I of N, counted from 1, and write it to -o as a part for --merge
    #[arg(long, value_name = "I/N", value_parser = parse_shard, requires = "output")]
    pub shard: Option<Shard>,
    /// Finish the same command from the parts of all its shards, without any device
    #[arg(long, value_name = "PART", num_args = 1.., conflicts_with = "shard")]
    merge: Vec<PathBuf>,
}

impl PartArgs {
    pub fn files(&self) -> Files {
        Files::default().reads("--merge", &self.merge)
    }

    pub fn to_merge(&self) -> Option<&[PathBuf]> {
        Some(&self.merge[..]).filter(|paths| !paths.is_empty())
    }

    /// A merge may run on a machine that lacks the shards' device, so there the flags that choose one are passed over.
    pub fn engine(&self, run: &RunArgs, target: &Target) -> Result<Engine> {
        run.limit_threads()?;
        if self.merge.is_empty() { run.engine(target) } else { Ok(Engine::model()) }
    }

    /// The keys that `--shard` or `--merge` adds to a report, or replaces in it.
    pub fn keys(&self) -> Value {
        match (self.shard, self.merge.len()) {
            (Some(Shard { number, count }), _) => json!({ "shard": number, "shards": count }),
            (None, 0) => json!({}),
            (None, count) => json!({ "source": "parts", "shards": count }),
        }
    }
}

/// As `output::stream`, but gzipped whatever the name.
pub fn write_part<T>(path: Option<&Path>, produce: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if path.is_some_and(|path| has_extension(path, &["gz"])) {
        return output::stream(path, produce);
    }
    output::stream(path, |sink| output::gzipped(sink, produce))
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    let shard = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
    let shard = shard.filter(|(number, count)| (1..=*count).contains(number));
    shard.map(|(number, count)| Shard { number, count }).ok_or("expected I/N with I from 1 to N, such as 1/8")
}
