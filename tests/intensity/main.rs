//! `hdlgen intensity`, through the binary.

#[path = "../common/mod.rs"]
pub mod common;

mod classes;
mod dialects;
mod generator;
mod hls;
mod idioms;
mod interpreter;
mod kernels;
mod known_answers;
mod loops;
mod output;
mod properties;
mod refusals;
mod rules;

use common::{Folder, fails, json, words};
use serde_json::Value;

/// Arithmetic, comparison, indexing, bytes read, bytes written.
type Counts = [u64; 5];

fn counts(case: &Value) -> Counts {
    ["arithmetic", "comparison", "indexing", "bytes_read", "bytes_written"].map(|key| case[key].as_u64().expect(key))
}

fn cases(report: &Value) -> [Counts; 2] {
    [counts(&report["best"]), counts(&report["worst"])]
}

#[track_caller]
fn report_on(path: &str, flags: &str) -> Value {
    json(&[&["intensity", path], &words(flags)[..]].concat())
}

#[track_caller]
fn report(source: &str, flags: &str) -> Value {
    report_on(&Folder::new().file("k.c", source), flags)
}

#[track_caller]
fn cpp_report(source: &str, flags: &str) -> Value {
    report_on(&Folder::new().file("k.cpp", source), flags)
}

/// The counts of a kernel whose best and worst case must be the same.
#[track_caller]
fn exact(source: &str, flags: &str) -> Counts {
    let [best, worst] = cases(&report(source, flags));
    assert_eq!(best, worst, "{source}");
    best
}

/// The source, saved as k.c, must be refused with a message that has all these parts.
#[track_caller]
fn refused(source: &str, flags: &str, parts: &[&str]) {
    let folder = Folder::new();
    let message = fails(&[&["intensity", &folder.file("k.c", source)], &words(flags)[..]].concat(), 1);
    for part in parts {
        assert!(message.contains(part), "no {part:?} in: {message}");
    }
}
