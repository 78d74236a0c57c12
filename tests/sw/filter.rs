//! `--core filter`: its Verilog before outside tools, and in Verilator against the golden model.

use crate::common::{assert_no_tool_has_a_remark, fails, json, stdout, words};
use crate::simulation::passes_the_suite;

const SMALL: &str = "--core filter --pes 48 --axi-width 64";
/// Three sections, the last of one segment.
const LONG: &str = "--core filter --pes 528 --score-bits 7";

#[test]
fn verilator_icarus_and_yosys_have_no_remark() {
    for flags in
        [SMALL, "--core filter --pes 16 --score-bits 8 --axi-width 128", "--core filter --pes 272 --score-bits 7"]
    {
        assert_no_tool_has_a_remark(&format!("sw {flags}"));
    }
}

#[test]
fn the_file_is_the_same_for_any_scores_and_no_longer_for_more_pes() {
    let verilog = |flags: &str| stdout(&words(&format!("sw --core filter {flags}")));
    assert_eq!(verilog("--preset dna"), verilog("--matrix PAM30 --gap-open 10 --gap-extend 1"));
    assert!(verilog("--pes 8192").lines().count().abs_diff(verilog("--pes 512").lines().count()) < 10);
}

#[test]
fn what_only_the_other_core_does_is_refused() {
    assert!(fails(&words("sw --core filter --mode global"), 2).contains("use --core scan"));
    assert!(fails(&words("sw --score-bits 7 --arrays 2"), 2).contains("--core filter has no --arrays"));
}

#[test]
fn a_short_chain_passes_the_suite() {
    passes_the_suite(SMALL);
}

#[test]
fn one_segment_of_the_widest_scores_passes_the_suite() {
    passes_the_suite("--core filter --pes 16 --score-bits 8 --axi-width 128");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn several_sections_pass_the_suite() {
    passes_the_suite(LONG);
}

#[test]
fn a_size_takes_the_cycles_and_bytes_that_estimate_counts() {
    for size in ["--query-length 20 --queries 3 --target-length 300 --targets 40", "--target-length 5 --targets 900"] {
        let [predicted, simulated] =
            ["estimate", "sim"].map(|command| json(&words(&format!("{command} sw {SMALL} {size}"))));
        for key in ["updates", "passes", "bytes_read", "bytes_written"] {
            assert_eq!(predicted[key], simulated[key], "{key}");
        }
        let [predicted, simulated] = [predicted, simulated].map(|report| report["cycles"].as_f64().unwrap());
        assert!((predicted / simulated - 1.0).abs() < 0.03, "{size}: {predicted} for {simulated}");
    }
}
