//! The hardware in Verilator, against the golden model. tests/align has it against rust-bio.

use crate::common::{Folder, fails, hdlgen, json, stdout, words};

const SMALL: &str = "--pes 32";

pub fn passes_the_suite(flags: &str) {
    let report = json(&words(&format!("sim sw {flags}")));
    assert!(report["checks"].as_u64().unwrap() > 100, "{report}");
}

#[test]
fn an_array_without_stripes_passes_the_suite() {
    passes_the_suite(SMALL);
}

#[test]
fn one_pe_on_the_narrowest_bus_passes_the_suite() {
    passes_the_suite("--pes 1 --max-query 9 --axi-width 64 --mode semi-global --score-only");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn words_wider_than_the_bus_pass_the_suite() {
    passes_the_suite("--pes 23 --max-query 50 --arrays 3 --ports 2 --axi-width 64 --match 1 --mismatch 0");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_largest_scores_pass_the_suite() {
    passes_the_suite(
        "--pes 10 --max-query 25 --axi-width 128 --match 127 --mismatch 127 --gap-open 127 --gap-extend 3",
    );
}

#[test]
fn free_gaps_pass_the_suite() {
    passes_the_suite("--pes 18 --axi-width 256 --match 1 --mismatch 5 --gap 0");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn ports_whose_registers_follow_the_identity_pass_the_suite() {
    passes_the_suite("--pes 24 --ports 24 --axi-width 64 --board 9h7");
}

/// Verilator is out of reach, so the run ends where the simulation would begin.
#[test]
fn a_long_simulation_says_so_before_it_starts() {
    let folder = Folder::new();
    for (size, is_long) in [("--target-length 1000", false), ("--target-length 1000 --targets 30000", true)] {
        let mut command = hdlgen();
        command.args(words(&format!("sim sw --pes 4096 --query-length 1 --score-only {size}")));
        let run = command.env("PATH", folder.root()).env("HDLGEN_CACHE", folder.root()).assert().code(1);
        let notes = String::from_utf8_lossy(&run.get_output().stderr);
        assert_eq!(notes.contains("this simulation will take about") && notes.contains("--engine model"), is_long);
    }
}

#[test]
fn a_sized_job_moves_the_bytes_of_its_layout() {
    let report = json(&words(&format!("sim sw {SMALL} --query-length 20 --target-length 999 --targets 3")));
    assert_eq!(report["updates"], 20 * 999 * 3);
    // In beats of 64 bytes: 20 of the query and 3,000 of targets; 48 of results, and 3,032 words of 8.
    assert_eq!(report["bytes_read"], 64 + 3008);
    assert_eq!(report["bytes_written"], 64 + 24_256);
}

#[test]
fn verilog_made_with_other_scores_fails_at_a_cell_that_can_be_found_again() {
    let folder = Folder::new();
    // With this design's identity, so that only its answers can give it away.
    let fingerprint = |verilog: &str| verilog.split_once("fingerprint       0x").unwrap().1[..8].to_owned();
    let [right, other] = ["", "--match 1"].map(|scores| stdout(&words(&format!("sw {SMALL} {scores}"))));
    let disguised = folder.file("other.v", other.replace(&fingerprint(&other), &fingerprint(&right)));
    let message = fails(&[&words(&format!("sim sw {SMALL} --rtl"))[..], &[&disguised]].concat(), 3);
    let failure = |message: &str| message.split_once("error: ").unwrap().1.to_owned();
    assert!(message.contains("the cell at query position"), "{message}");

    let command = message.lines().find_map(|line| line.strip_prefix("to reproduce: hdlgen ")).unwrap();
    let again = shlex::split(command).unwrap();
    assert_eq!(failure(&fails(&again.iter().map(String::as_str).collect::<Vec<_>>(), 3)), failure(&message));
}
