//! The files themselves: which are taken, and how the others are refused.

use std::fs::{self, File};
use std::io;

use flate2::read::GzDecoder;
use sha2::{Digest, Sha256};

use crate::Site;
use crate::common::{self, words};

const GOLD: &str = "histogram gold.xyz --grid 1 --bin-width 1";
const READS: &str = "align reads.fastq reference.fa --format pretty";

fn unpacked(site: &Site, name: &str) -> String {
    io::read_to_string(GzDecoder::new(File::open(site.0.path(name)).unwrap())).unwrap()
}

/// With the end record that docs/cluster.md describes, as a faulty writer would leave it.
fn resealed(part: &str) -> String {
    let lines: Vec<&str> = part.lines().filter(|line| !line.starts_with("{\"end\"")).collect();
    let mut hash = Sha256::new();
    for field in lines.iter().map(|line| line.as_bytes()).chain([&0u64.to_le_bytes()[..]]) {
        hash.update((field.len() as u64).to_le_bytes());
        hash.update(field);
    }
    let hex: String = hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{}\n{{\"end\":{{\"updates\":0,\"sha256\":\"{hex}\"}}}}\n", lines.join("\n"))
}

#[test]
fn stored_parts_of_version_1_still_merge() {
    let merged = |line: &str| common::stdout(&words(&line.replace('@', "tests/cluster/version1/")));
    let histogram = merged("histogram @points.txt --grid 1 --bin-width 1 --merge @histogram-1.part @histogram-2.part");
    let filled: Vec<_> = histogram.lines().filter(|line| !line.starts_with('#') && !line.ends_with(" 0")).collect();
    // Weights 2, -3, 5 and 1. The last is 15 from the second and 15.8 from the first.
    assert_eq!(filled, ["3 4 5", "5 6 -6", "12 13 -15", "13 14 10", "15 16 -1"]);
    let table = merged("align @query.fa @targets.fa --preset dna --top 2 --merge @align-1.part @align-2.part");
    let rows: Vec<_> = table.lines().skip(1).map(|row| row.replace('\t', " ")).collect();
    assert_eq!(rows, ["query short 10 1 5 1 5 5= +", "query whole 16 1 8 3 10 8= +"]);
}

#[test]
fn a_missing_repeated_or_foreign_part_is_refused_by_name() {
    let site = Site::new();
    site.0.file("silver.xyz", site.0.read("gold.xyz").replacen("\nAu ", "\nAg ", 1));
    site.shards(GOLD, "p", 3);
    site.shards(GOLD, "half", 2);
    site.shards(&GOLD.replace("gold", "silver"), "silver", 3);
    site.shards(&GOLD.replace("--bin-width 1", "--bin-width 2"), "wide", 3);
    site.shards("spectrum gold.xyz", "spectrum", 1);
    fs::copy(site.0.path("p2"), site.0.path("copy")).unwrap();
    for (parts, message) in [
        ("p1 p3", "1 part missing beside p1: 2/3"),
        ("p2", "2 parts missing beside p2: 1/3, 3/3"),
        ("p1 p2 p3 copy", "p2 and copy are both part 2/3"),
        ("p1 p2 absent", "cannot read absent"),
        ("p1 half2 p3", "half2 is part 2/2 and p1 is part 1/3"),
        ("silver1 p2 p3", "silver1: a part of another job: it differs from p2 in particles"),
        ("p1 p2 wide3", "wide3: a part of another job: it differs from p1 in bins"),
        ("silver1 silver2 silver3", "silver1: a part of another job: it differs from this command in particles"),
        ("spectrum1", "spectrum1: a part of `hdlgen spectrum`, not of `hdlgen histogram`"),
        ("p1 p2 gold.dat", "gold.dat: not a part"),
    ] {
        site.assert_refused(&format!("{GOLD} -o result --merge {parts}"), message);
    }
    assert!(!site.0.root().join("result").exists());
}

#[test]
fn a_part_that_is_cut_anywhere_is_refused_by_name() {
    let site = Site::new();
    site.shards(READS, "p", 2);
    for whole in [fs::read(site.0.path("p2")).unwrap(), unpacked(&site, "p2").trim_end().into()] {
        let line_ends = (0..whole.len()).filter(|&at| whole[at] == b'\n').map(|at| at + 1);
        for length in (0..whole.len()).step_by(61).chain(line_ends).chain([whole.len() - 1]) {
            site.0.file("cut", &whole[..length.min(whole.len() - 1)]);
            site.assert_refused(&format!("{READS} --merge p1 cut"), "error: cut: the part");
        }
    }
}

#[test]
fn a_part_that_was_changed_is_refused_by_name() {
    let site = Site::new();
    site.shards(READS, "p", 2);
    let part = unpacked(&site, "p2");
    for (text, message) in [
        (part.replacen("\"score\":", "\"score\":1", 1), "bad: the part has changed since it was written"),
        (part.repeat(2), "bad: there is more after the part's end"),
        (part.replace("\"hdlgen_part\":1", "\"hdlgen_part\":2"), "bad: the part has format 2, and this hdlgen reads 1"),
        (part.replace("\"shard\":2", "\"shard\":0"), "bad: the part's header is cut short or damaged"),
    ] {
        site.0.file("bad", text);
        site.assert_refused(&format!("{READS} --merge p1 bad"), message);
    }
}

#[test]
fn a_whole_part_with_impossible_contents_is_an_error_and_leaves_no_result() {
    let site = Site::new();
    for (line, from, to, message) in [
        (GOLD, "\"sums\":[0", "\"sums\":[1", "do not add up"),
        (GOLD, "\"pairs\":", "\"pairs\":1", "do not add up"),
        (GOLD, "\"bin_shift\":0", "\"bin_shift\":99", "bins are impossible"),
        (GOLD, "\"order\":\"", "\"order\":\"0", "share the pairs out differently"),
        (READS, "\"end\":2", "\"end\":1", "do not meet the next part's"),
        (READS, "\"target\":0", "\"target\":1", "cannot have"),
        (READS, "\"query\":0", "\"query\":9", "cannot have"),
        (READS, "[101,160]", "[9101,9160]", "cannot have"),
        (READS, "[60,\"=\"]", "[61,\"=\"]", "cannot have"),
        (READS, "\"score\":", "\"points\":", "bad: a record cannot be read"),
    ] {
        site.shards(line, "p", 2);
        site.0.file("bad", resealed(&unpacked(&site, "p1").replacen(from, to, 1)));
        site.assert_refused(&format!("{line} -o result --merge bad p2"), message);
    }
    assert!(!site.0.root().join("result").exists());
}

#[test]
fn a_part_is_gzipped_once_and_may_be_unpacked_or_piped() {
    let site = Site::new();
    site.shards(GOLD, "p", 2);
    site.whole(&format!("{GOLD} --shard 1/2 -o p1.gz"));
    assert_eq!(unpacked(&site, "p1.gz"), unpacked(&site, "p1"));
    site.0.file("plain", unpacked(&site, "p1").replace('\n', "\r\n"));
    let piped = format!("\"$0\" {GOLD} --merge plain <(cat p2)");
    assert_eq!(site.0.tool("bash", &["-c", &piped, env!("CARGO_BIN_EXE_hdlgen")]), site.whole(GOLD));
}

#[test]
fn a_shard_without_its_device_leaves_no_part_and_a_merge_needs_no_device() {
    let (site, card) = (Site::new(), "--engine card --device ./absent");
    for line in [GOLD, READS] {
        site.assert_refused(&format!("{line} {card} --shard 1/2 -o failed"), "absent");
        assert!(!site.0.root().join("failed").exists());
        let merge = site.shards(line, "p", 2);
        assert_eq!(site.exits(0, &format!("{line} {card} {merge}")).stdout, site.whole(line));
    }
}

#[test]
fn slips_in_the_flags_are_usage_errors() {
    let site = Site::new();
    site.shards(GOLD, "p", 1);
    for (flags, message) in [
        ("--shard 0/2 -o p", "I from 1 to N"),
        ("--shard 3/2 -o p", "I from 1 to N"),
        ("--shard 2 -o p", "I from 1 to N"),
        ("--shard 1/2", "--output"),
        ("--shard 1/2 -o p --merge p1", "cannot be used with"),
        ("--merge p1 -o p1", "would replace p1, the file of --merge"),
    ] {
        let error = site.exits(2, &format!("{GOLD} {flags}")).stderr;
        assert!(error.contains(message), "{error}");
    }
}
