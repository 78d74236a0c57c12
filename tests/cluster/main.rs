//! `--shard` and `--merge`, through the binary.

mod alignments;
#[path = "../common/mod.rs"]
pub mod common;
mod pairs;
mod parts;

use std::path::Path;

use common::{Folder, words};

/// A folder with a copy of `examples/`, in which commands run.
struct Site(Folder);

struct Printed {
    stdout: String,
    stderr: String,
}

impl Site {
    fn new() -> Self {
        let folder = Folder::new();
        folder.tool("cp", &["-R", Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/.").to_str().unwrap(), "."]);
        Self(folder)
    }

    #[track_caller]
    fn exits(&self, code: i32, line: &str) -> Printed {
        let mut command = common::hdlgen();
        command.env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd").env_remove("OCL_ICD_FILENAMES");
        let run = command.current_dir(self.0.root()).args(words(line)).assert().code(code);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Printed { stdout: text(&run.get_output().stdout), stderr: text(&run.get_output().stderr) }
    }

    /// The output of an unsharded run.
    #[track_caller]
    fn whole(&self, line: &str) -> String {
        self.exits(0, &format!("{line} --engine model")).stdout
    }

    /// Writes `{prefix}1`, `{prefix}2`... and gives the flag that merges them, last first.
    #[track_caller]
    fn shards(&self, line: &str, prefix: &str, count: u32) -> String {
        (1..=count).rev().fold("--merge".to_owned(), |flag, number| {
            assert_eq!(self.whole(&format!("{line} --shard {number}/{count} -o {prefix}{number}")), "");
            format!("{flag} {prefix}{number}")
        })
    }

    #[track_caller]
    fn assert_merges(&self, line: &str, count: u32) {
        let merge = self.shards(line, "part", count);
        assert_eq!(self.exits(0, &format!("{line} {merge}")).stdout, self.whole(line), "{line} in {count} shards");
    }

    #[track_caller]
    fn assert_refused(&self, line: &str, message: &str) {
        let Printed { stdout, stderr } = self.exits(1, line);
        assert!(stdout.is_empty() && stderr.contains(message), "{line}: no {message:?} in:\n{stderr}");
    }

    /// Each shard's `updates`.
    fn shares(&self, line: &str, count: u32) -> Vec<u64> {
        let updates = |number| {
            self.whole(&format!("{line} --shard {number}/{count} -o part --stats stats.json"));
            serde_json::from_str::<serde_json::Value>(&self.0.read("stats.json")).unwrap()["updates"].as_u64().unwrap()
        };
        (1..=count).map(updates).collect()
    }
}
