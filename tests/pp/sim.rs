//! The pair-distance hardware in Verilator, against the golden model.

use assert_cmd::assert::Assert;

use crate::common::{Folder, hdlgen, json, stdout, words};
use crate::{SPILLING, TINY};

pub fn passes_the_suite(flags: &str) {
    let report = json(&words(&format!("sim pp {flags}")));
    assert!(report["checks"].as_u64().unwrap() > 200, "{report}");
}

#[test]
fn a_tiny_design_with_moments_passes_the_suite() {
    passes_the_suite(TINY);
}

#[test]
fn one_lane_of_the_narrowest_numbers_passes_the_suite() {
    passes_the_suite("--lanes 1 --bins 16 --coord-bits 2 --weight-bits 2 --axi-width 128");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_widest_numbers_pass_the_suite_on_a_bus_narrower_than_a_particle() {
    passes_the_suite("--lanes 2 --bins 32 --coord-bits 20 --weight-bits 16 --moments --axi-width 64");
}

#[test]
fn lanes_that_spill_pass_the_suite() {
    passes_the_suite(SPILLING);
}

/// Real banks are 256 lanes, too many to build here. Nine lanes in banks of four have two more reservoirs to cross.
#[test]
#[ignore = "slow: `make verify` runs it"]
fn several_banks_of_lanes_pass_the_suite() {
    let edits = [("BANK = 256", "BANK = 4"), ("PAUSE = ", "PAUSE = 16'd2 + "), ("SETTLED = ", "SETTLED = 16'd2 + ")];
    simulate_edited(SPILLING, &edits).success();
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_particle_is_read_once_to_be_held_and_once_for_each_later_row() {
    let report = json(&words("sim pp --particles 2000"));
    // 125 rows of 16: row r is passed by 16 r particles of 8 bytes. The histogram is 4097 words, padded to a beat.
    assert_eq!(report["updates"], 2000 * 1999 / 2);
    assert_eq!(report["bytes_read"], 8 * (2000 + 16 * (125 * 124 / 2)));
    assert_eq!(report["bytes_written"], 8 * 4096 + 64);
}

/// Runs the suite on a design's Verilog, with each first text replaced by the second.
fn simulate_edited(flags: &str, edits: &[(&str, &str)]) -> Assert {
    let (mut verilog, folder) = (stdout(&words(&format!("pp {flags}"))), Folder::new());
    for (old, new) in edits {
        assert!(verilog.contains(old), "{old}");
        verilog = verilog.replace(old, new);
    }
    hdlgen().args(words(&format!("sim pp {flags} --rtl"))).arg(folder.file("edited.v", verilog)).assert()
}

pub fn complaint(flags: &str, right: &str, wrong: &str) -> String {
    String::from_utf8_lossy(&simulate_edited(flags, &[(right, wrong)]).code(3).get_output().stderr).into_owned()
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_suite_notices_sweeps_that_never_interrupt_a_job() {
    let stuck = "timer_q + {{(PERIOD_BITS - 1){1'b0}}, finishing_q || !(&timer_q)}";
    let message = complaint(TINY, "timer_q + 1'b1", stuck);
    assert!(message.contains("before they overflow") && message.contains("the sum of bin"), "{message}");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_suite_notices_lanes_that_spill_their_latest_bin_and_not_their_fullest() {
    let message = complaint(SPILLING, "level >= leading_level_q", "1'b1");
    assert!(message.contains("in half of the turns") && message.contains("the sum of bin"), "{message}");
}
