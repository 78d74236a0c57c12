//! What each output format looks like.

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
    assert_eq!(input.model("--both-strands --format pretty --preset course"), expected);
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
