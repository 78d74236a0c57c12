//! What each output format looks like.

use std::process::Command;

use serde_json::json;

use crate::{Input, assert_says, common, lines};

#[test]
fn the_example_reads_align_where_they_were_cut_from() {
    let found = Input::examples("reads.fastq", "reference.fa").model("--both-strands --gap-open 3");
    assert!(
        found.starts_with("query\ttarget\tscore\tquery_start\tquery_end\ttarget_start\ttarget_end\tcigar\tstrand\n")
    );
    let answers = [
        "exact reference 120 1 60 101 160 60= +",
        "substitution reference 117 1 60 501 560 30=1X29= +",
        // Bases 930 and 933 are both T, and a tie puts the gap first.
        "deletion reference 115 1 60 901 963 29=3D31= +",
        "reverse reference 120 1 60 1501 1560 60= -",
    ];
    assert_eq!(lines(&found), answers);
}

#[test]
fn pretty_output_lays_the_query_above_the_target() {
    let input = Input::of(&["TTGGCATGTTCG", "N"], &["CCCGTACAGCCCC"]);
    let expected = "\
q0 against t0: score 14, query 3-12 (reverse strand), target 3-11
identical 8/10 (80.0%), gaps 1/10 (10.0%)

query  12 CGAACATGCC 3
          ||.||| |||
target  3 CGTACA-GCC 11

q1 against t0: score 0, no alignment

";
    assert_eq!(input.model("--both-strands --format pretty"), expected);
}

#[test]
fn pretty_positions_carry_on_from_block_to_block() {
    let sequence = "ACGGT".repeat(13);
    let found = Input::of(&[&sequence], &[format!("TT{sequence}")]).model("--format pretty");
    assert_says(&found, "query  61 ACGGT 65\n          |||||\ntarget 63 ACGGT 67\n");
}

#[test]
fn json_holds_the_alignments_and_what_stats_writes() {
    let input = Input::new(">\"q\\\nTTACGT\n", ">t\nGGGGACGT\n>\nN\n");
    let stats = input.folder.path("stats.json");
    let mut report = common::json(&[input.arguments("--engine model --stats"), vec![&stats]].concat());
    let alignments = report.as_object_mut().unwrap().remove("alignments").unwrap();
    let first = json!({"query": "\"q\\", "target": "t", "score": 8, "query_start": 3, "query_end": 6,
        "target_start": 5, "target_end": 8, "cigar": "4=", "strand": "+"});
    assert_eq!((&alignments[0], &alignments[1]["cigar"]), (&first, &json!(null)));
    assert_eq!(report, serde_json::from_str::<serde_json::Value>(&input.folder.read("stats.json")).unwrap());
}

/// Runs samtools, which must have nothing to complain of.
fn samtools(arguments: &[&str]) -> String {
    let output = Command::new("samtools").args(arguments).output().expect("samtools; `make test` installs it");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn sam_survives_a_trip_through_samtools() {
    let reads = "@clipped\nTTACGU\n+\nABCDEF\n@reverse\nNGGCTGTTNN\n+\n0123456789\n@none\nNN\n+\n!!\n@empty\n\n+\n\n";
    let input = Input::new(reads, ">a\nGGGGACGT\n>empty\n>b\nCCCAACAGCCCC\n");
    let sam = input.folder.file("out.sam", input.model("--format sam --both-strands --min-score 8 --gap 3"));
    let bam = input.folder.path("out.bam");
    samtools(&["view", "-b", "-o", &bam, &sam]);
    let records = [
        "clipped 0 a 5 255 2S4= * 0 0 TTACGT ABCDEF AS:i:8 NM:i:0",
        "reverse 16 b 4 255 2S7=1S * 0 0 NNAACAGCCN 9876543210 AS:i:14 NM:i:0",
        "none 4 * 0 0 * * 0 0 NN !!",
        "empty 4 * 0 0 * * 0 0 * *",
    ];
    assert_eq!(samtools(&["view", &bam]).replace('\t', " ").lines().collect::<Vec<_>>(), records);
}

#[test]
fn samtools_finds_the_same_edit_distances_in_the_reference() {
    let input = Input::new(include_str!("../../examples/reads.fastq"), include_str!("../../examples/reference.fa"));
    for mode in ["local", "global", "semi-global"] {
        let sam = input.folder.file("out.sam", input.model(&format!("--format sam --both-strands --mode {mode}")));
        // calmd complains of every NM that it would have written otherwise.
        assert_eq!(samtools(&["calmd", &sam, &input.targets]).matches("MD:Z:").count(), 4);
    }
}

#[test]
fn a_querys_first_best_alignment_is_its_only_primary_one() {
    let sam = Input::of(&["AAAA"], &["AA", "AAA", "AAA", "C"]).model("--format sam");
    let records = sam.lines().filter(|line| !line.starts_with('@'));
    assert_eq!(records.map(|line| line.split('\t').nth(1).unwrap()).collect::<Vec<_>>(), ["256", "0", "256"]);
}

#[test]
fn what_sam_cannot_hold_is_refused() {
    assert_says(&Input::new(">q\nA", ">t one\nA\n>t two\nC").stderr("--format sam", 1), "two targets are named 't'");
    assert_says(&Input::new(">@q\nA", ">t\nA").stderr("--format sam", 1), "no leading @");
    assert_says(&Input::new(">q\nA", ">t\nA").stderr("--format sam --score-only", 2), "needs the traceback");
}
