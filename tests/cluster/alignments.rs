//! `align` in shards.

use fastrand::Rng;
use serde_json::Value;

use crate::Site;

fn bases(random: &mut Rng, length: usize) -> String {
    (0..length).map(|_| ['A', 'C', 'G', 'T'][random.usize(..4)]).collect()
}

fn fasta(all: impl IntoIterator<Item = String>) -> String {
    all.into_iter().enumerate().map(|(index, letters)| format!(">s{index}\n{letters}\n")).collect()
}

/// `few` has 3 sequences and `many` has 200. They are short, so that scores tie, and some are empty.
fn few_and_many() -> Site {
    let (site, random) = (Site::new(), &mut Rng::with_seed(1));
    site.0.file("few", fasta([12, 0, 20].map(|length| bases(random, length))));
    site.0.file("many", fasta((0..200).map(|index| bases(random, index % 25))));
    site
}

#[test]
fn shards_of_the_queries_or_of_the_targets_give_the_bytes_of_an_unsharded_run() {
    let site = few_and_many();
    for files in ["few many", "many few"] {
        for flags in [
            "",
            "--top 2 --both-strands --format pretty",
            "--top 7 --min-score 8 --score-only --both-strands",
            "--mode global --format pretty",
            "--mode semi-global --top 1",
        ] {
            site.assert_merges(&format!("align {files} --preset dna {flags}"), 4);
        }
    }
    site.assert_merges("align protein.fa proteins.fa --top 2 --format pretty", 3);
    // An E-value is among all the targets, whichever of them a shard has.
    site.assert_merges("align few many --preset dna --max-evalue 5 --format blast", 4);
}

#[test]
fn shards_without_sequences_merge_too() {
    let site = few_and_many();
    site.0.file("none", "");
    for line in ["align few few", "align none few --preset dna", "align reads.fastq reference.fa --format sam"] {
        site.assert_merges(line, 9);
    }
}

#[test]
fn shards_share_the_cells_equally_whichever_file_is_the_long_one() {
    let site = few_and_many();
    // 32 letters against 8 x (0 + 1 + ... + 24).
    let (cells, one_sequence) = (32 * 2400, 32 * 24);
    for files in ["few many", "many few"] {
        let shares = site.shares(&format!("align {files} --preset dna --score-only"), 5);
        assert_eq!(shares.iter().sum::<u64>(), cells);
        assert!(shares.iter().all(|share| share.abs_diff(cells / 5) <= one_sequence), "{shares:?}");
    }
}

/// The longest read of a pass sets the size of its tiles, and shards change which reads share a pass.
#[test]
fn reads_in_repeats_map_the_same_however_they_are_shared_out() {
    let (site, random) = (Site::new(), &mut Rng::with_seed(2));
    let (unit, tandem) = (bases(random, 150), bases(random, 11).repeat(9));
    let mut contig = || (0..8).map(|copy| bases(random, 400 + 37 * copy) + &unit[copy..] + &tandem).collect::<String>();
    let contigs = [contig(), contig()];
    let read = |index: usize| {
        let (length, contig) = (if index % 30 == 7 { 128 } else { 24 + index % 2 * 8 }, &contigs[index % 2]);
        let start = random.usize(..contig.len() - length);
        let mut read = contig[start..start + length].to_owned();
        read.replace_range(length / 2..length / 2 + index % 4, &bases(random, index % 3));
        read
    };
    site.0.file("reads", fasta((0..60).map(read).chain(["ACGT".repeat(6), String::new()])));
    site.0.file("contigs", fasta(contigs));
    let line = "align reads contigs --format sam --preset short-reads";
    for flags in ["", "--secondary --top 5", "--mode semi-global --secondary"] {
        site.assert_merges(&format!("{line} {flags}"), 5);
    }
    let sam = site.whole(&format!("{line} --secondary"));
    assert!(["\t4\t*\t", "\t256\t"].iter().all(|flag| sam.contains(flag)), "some reads have no place and some many");
}

#[test]
fn the_merge_chooses_the_format_and_the_designs_may_differ() {
    let (site, line) = (few_and_many(), "align few many --preset course --top 3");
    let merge = site.shards(line, "part", 2);
    site.exits(0, &format!("{line} --pes 32 --engine sim --shard 1/2 -o part1"));
    let pretty = format!("{line} --format pretty");
    assert_eq!(site.exits(0, &format!("{pretty} --pes 5 {merge}")).stdout, site.whole(&pretty));
    let [merged, whole] =
        [site.exits(0, &format!("{line} --json {merge}")).stdout, site.whole(&format!("{line} --json"))]
            .map(|text| serde_json::from_str::<Value>(&text).unwrap());
    assert_eq!(merged["alignments"], whole["alignments"]);
    assert!(merged["source"] == "parts" && merged["shards"] == 2 && merged["targets"] == 200, "{merged}");
}

#[test]
fn parts_of_other_sequences_or_settings_are_refused_with_what_differs() {
    let site = few_and_many();
    let merge = site.shards("align few many --preset dna", "part", 2);
    site.0.file("changed", site.0.read("many").replacen("AC", "CA", 1));
    for (arguments, what) in [
        ("few changed --preset dna", "TARGETS"),
        ("many many --preset dna", "QUERIES"),
        ("few many --preset dna --gap-extend 1", "scores"),
        ("few many --preset dna --mismatch 2", "scores"),
        ("few many --preset dna --mode global", "--mode"),
        ("few many --preset dna --both-strands", "--both-strands"),
        ("few many --preset dna --score-only", "--score-only"),
        ("few many --preset dna --min-score 3", "--min-score"),
        ("few many --preset dna --top 3", "--top"),
        ("few many --preset dna --format sam", "--format sam"),
    ] {
        let message = format!("part1: a part of another job: it differs from this command in {what}");
        site.assert_refused(&format!("align {arguments} {merge}"), &message);
    }
}

#[test]
fn more_parts_than_open_files_are_merged() {
    let (site, line) = (few_and_many(), "align few many --preset dna --top 4");
    let limited = format!("ulimit -n 20; exec \"$0\" {line} {} -o merged", site.shards(line, "part", 40));
    site.0.tool("sh", &["-c", &limited, env!("CARGO_BIN_EXE_hdlgen")]);
    assert_eq!(site.0.read("merged"), site.whole(line));
}
