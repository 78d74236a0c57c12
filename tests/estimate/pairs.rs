//! `estimate sw` and `explore sw` on lists of pairs.

use crate::common::{Folder, fails, json, stdout, words};
use crate::{assert_has, number, report};

const SHORT: &str = "--pairwise --queries 16384000 --query-length 150 --target-length 250 --preset short-reads";

#[test]
fn an_array_takes_a_cycle_for_each_target_letter_and_one_more() {
    let found = report(&format!("estimate sw {SHORT} --arrays 4"));
    assert_eq!(
        ["passes", "updates", "host_pairs"].map(|key| number(&found, key)),
        [1000.0, 16_384_000.0 * 37_500.0, 0.0]
    );
    assert!((1.0..1.005).contains(&(number(&found, "cycles") / (16_384_000.0 * 251.0 / 4.0))));
    assert_eq!(number(&found, "pairs_per_second"), 16_384_000.0 / number(&found, "total_seconds"));
    assert_has(
        &stdout(&words(&format!("estimate sw {SHORT} --arrays 4"))),
        &["pairs a second", "cores to feed the card"],
    );
}

#[test]
fn too_few_threads_hold_the_card_back() {
    let rate = |flags: &str| number(&report(&format!("estimate sw {SHORT} --arrays 8 {flags}")), "pairs_per_second");
    assert!(rate("--threads 1") < 0.3 * rate(""));
}

#[test]
fn explore_fills_the_board_with_arrays_and_scan_is_far_slower() {
    let best = |flags: &str| report(&format!("explore sw {SHORT} {flags}"))["designs"][0].clone();
    assert_eq!(best("")["flags"][1], "pairs");
    assert!(number(&best(""), "pairs_per_second") > 500.0 * number(&best("--core scan"), "pairs_per_second"));
}

#[test]
fn long_pairs_need_tiles() {
    let long = "estimate sw --pairwise --queries 1000 --query-length 10000 --target-length 10000 --preset dna";
    assert!(fails(&words(long), 1).contains("--heuristic"));
    // 52 tiles of 256 by 320, each 192 further along the query.
    assert_eq!(number(&report(&format!("{long} --heuristic")), "updates"), 1000.0 * 52.0 * 256.0 * 320.0);
    assert!(fails(&words(&format!("{long} --targets 9")), 1).contains("as many --targets as --queries"));
}

#[test]
fn explore_sizes_the_core_for_pairs_that_align_would_leave_to_the_host() {
    let found = report("explore sw --pairwise --queries 1000000 --query-length 600 --target-length 5000 --preset dna");
    assert!(found["designs"][0]["flags"][3] == "600" && found["designs"][0]["host_pairs"] == 0);
}

#[test]
fn no_number_of_cores_feeds_a_full_card_with_candidates() {
    let (folder, letters) = (Folder::new(), "GATTACA".repeat(9));
    let reads = folder.file("reads", String::from_iter((0..2000).map(|read| format!(">r{read}\n{letters}\n"))));
    let paf = folder.file("paf", String::from_iter((0..2000).map(|read| format!("r{read} 63 0 63 + r0 63 0 63\n"))));
    let found = json(&["estimate", "sw", &reads, &reads, "--candidates", &paf, "--arrays", "8"]);
    assert!(found["feeding_cores"].is_null() && number(&found, "pairs_per_second") < 400_000.0);
}
