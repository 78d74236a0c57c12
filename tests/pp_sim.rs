//! The pair-distance hardware in Verilator, against the golden model.

pub mod common;

use common::{Folder, fails, json, stdout, words};

const TINY: &str = "--lanes 3 --bins 16 --coord-bits 6 --weight-bits 4 --moments --axi-width 64";

fn passes_the_suite(flags: &str) {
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
fn the_widest_numbers_pass_the_suite_on_a_bus_narrower_than_a_particle() {
    passes_the_suite("--lanes 2 --bins 32 --coord-bits 20 --weight-bits 16 --moments --axi-width 64");
}

#[test]
fn more_lanes_than_share_a_window_pass_the_suite() {
    passes_the_suite("--lanes 9 --bins 64 --coord-bits 10 --weight-bits 9 --axi-width 256");
}

#[test]
fn the_default_design_passes_the_suite() {
    passes_the_suite("");
}

#[test]
fn a_particle_is_read_once_to_be_held_and_once_for_each_later_row() {
    let report = json(&words("sim pp --particles 2000"));
    // 125 rows of 16: row r is passed by 16 r particles of 8 bytes. The histogram is 4097 words, padded to a beat.
    assert_eq!(report["updates"], 2000 * 1999 / 2);
    assert_eq!(report["bytes_read"], 8 * (2000 + 16 * (125 * 124 / 2)));
    assert_eq!(report["bytes_written"], 8 * 4096 + 64);
}

#[test]
fn the_suite_notices_broken_forwarding_and_late_drains() {
    let verilog = stdout(&words(&format!("pp {TINY}")));
    for (right, wrong) in [
        (".b_i(address3_q)", ".b_i(address2_q)"),
        ("timer_q + 1'b1", "timer_q + {{(PERIOD_BITS - 1){1'b0}}, finishing_q || !(&timer_q)}"),
    ] {
        assert!(verilog.contains(right), "{right}");
        let folder = Folder::new();
        let broken = folder.file("broken.v", verilog.replace(right, wrong));
        let message = fails(&[&words(&format!("sim pp {TINY} --rtl"))[..], &[&broken]].concat(), 3);
        assert!(message.contains("the sum of bin"), "{message}");
    }
}
