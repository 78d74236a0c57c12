//! The model against Verilator and Yosys. `make bench-estimate` does the same on many random designs.

use crate::common::{Folder, json, stdout, words};
use crate::{assert_has, number, report};

const SW: &str = "sw --pes 24 --axi-width 64";
const SW_FOR_PROTEINS: &str =
    "sw --pes 6 --max-query 40 --arrays 2 --matrix BLOSUM62 --gap-open 11 --gap-extend 1 --axi-width 64";
const PP: &str = "pp --lanes 3 --bins 16 --coord-bits 6 --weight-bits 4 --moments --axi-width 64";
const PP_SPILLING: &str = "pp --lanes 9 --bins 128 --coord-bits 8 --weight-bits 12 --axi-width 256";

#[track_caller]
fn assert_times_agree(predicted: &serde_json::Value, simulated: &serde_json::Value, bound: &str) {
    assert_eq!((&predicted["bound"], &simulated["source"]), (&bound.into(), &"simulated".into()));
    for key in ["bytes_read", "bytes_written", "updates", "passes"] {
        assert_eq!(predicted[key], simulated[key], "{key}");
    }
    let error = number(predicted, "cycles") / number(simulated, "cycles") - 1.0;
    assert!(
        error.abs() <= if number(simulated, "seconds") > 1e-3 { 0.03 } else { 0.12 },
        "the cycles are off by {error}"
    );
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn bytes_are_exact_and_cycles_close() {
    let slow = Folder::new();
    let toml = stdout(&words("boards ku3 --toml"));
    let slow = slow.file("slow.toml", toml.replace("write_gb_per_s = 9.58", "write_gb_per_s = 0.9"));
    for (design, size, board, bound) in [
        (SW, "--query-length 20 --target-length 9000", "ku3", "compute"),
        (SW, "--query-length 24 --target-length 9000", &slow, "memory"),
        (SW, "--query-length 24 --target-length 3 --targets 2000", "7v3", "memory"),
        (SW_FOR_PROTEINS, "--query-length 33 --queries 2 --target-length 700 --targets 9", "u200", "memory"),
        // Five streams contend here.
        (SW_FOR_PROTEINS, "--query-length 14 --target-length 245 --targets 17", "ku3", "memory"),
        (SW_FOR_PROTEINS, "--query-length 19 --target-length 10 --targets 806 --clock 150", "9v3", "memory"),
        (SW_FOR_PROTEINS, "--query-length 8 --target-length 50 --targets 2500", "u280", "memory"),
        (SW, "--query-length 24 --target-length 400000", "ku3", "compute"),
        (PP, "--particles 900", "7v3", "compute"),
        (PP, "--particles 50", "ku3", "memory"),
        (PP_SPILLING, "--particles 1501", "9h7", "compute"),
    ] {
        let run = |command| json(&[&words(&format!("{command} {design} {size} --board"))[..], &[board]].concat());
        assert_times_agree(&run("estimate"), &run("sim"), bound);
    }
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_structure_file_counts_the_passes_that_spectrum_runs() {
    let folder = Folder::new();
    let atom = |index: u32| {
        let [x, y, z] = [37, 59, 83].map(|step| f64::from(index * step % 101) / 20.0);
        format!("{} {x} {y} {z}\n", ["C", "N", "O"][index as usize % 3])
    };
    let file = folder.file("three.xyz", format!("900\n\n{}", (0..900).map(atom).collect::<String>()));
    let flags = PP_SPILLING.replacen("pp", "--q-max 0.3 --grid 0.03125 --bin-width 0.03125", 1);
    let run = |command: &[&str]| json(&[command, &[&file], &words(&flags)].concat());
    let predicted = run(&["estimate", "pp"]);
    // Three elements make six histograms, and the longest distance, near 8 A, lies beyond one window of 4 A.
    assert!(number(&predicted, "passes") >= 12.0);
    let simulated = run(&["spectrum"]);
    assert_times_agree(&predicted, &simulated, "compute");
    // Each of the 900 particles has 8 bytes and goes to the device once. The three sets are padded to 64 bytes.
    assert_eq!([&predicted["pcie_bytes_to_card"], &simulated["pcie_bytes_to_card"]], [7200, 3 * 2432]);
}

#[track_caller]
fn assert_area_agrees(design: &str) {
    let found = report(&format!("synth {design} --area-only"));
    for key in ["bram36", "dsp"] {
        assert_eq!(found["estimate"][key], found[key], "{key} is counted, not fitted: mend the kernel's cost");
    }
    for key in ["lut", "ff", "carry4", "lut_sites"] {
        let error = number(&found["estimate"], key) / number(&found, key) - 1.0;
        assert!(error.abs() <= 0.1, "the model's {key} count has drifted by {error}: mend it, or run `make refit`");
    }
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_area_of_an_array_has_not_drifted() {
    assert_area_agrees(SW_FOR_PROTEINS);
    let text = stdout(&words(&format!("synth {SW_FOR_PROTEINS}")));
    assert_has(
        &text,
        &["synthesised", "predicted", "Yosys", "Vivado's counts will differ", "LUT site", "Longest path"],
    );
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_longest_path_is_the_sum_of_its_cells_delays() {
    let folder = Folder::new();
    let counter =
        "module counter (input clk, output reg [15:0] count); always @(posedge clk) count <= count + 1; endmodule";
    let found = json(&["synth", "sw", "--name", "counter", "--rtl", &folder.file("counter.v", counter)]);
    // From Yosys's cells_sim.v: the flip-flop, an inverter, then into, through and out of four CARRY4s.
    let picoseconds = 303 + 127 + 508 + 2 * 114 + 334;
    assert_eq!((number(&found["longest_path"], "ns") * 1e3).round(), f64::from(picoseconds));
    assert_eq!(found["longest_path"]["from"], "count[0]");
    assert_eq!([&found["lut"], &found["carry4"], &found["lut_sites"]], [1, 4, 16]);
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_area_of_lanes_has_not_drifted() {
    assert_area_agrees("pp --lanes 4 --axi-width 64");
    assert_area_agrees("pp --core tiled --lanes 12 --axi-width 64");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_area_of_a_chain_has_not_drifted() {
    assert_area_agrees("sw --core filter --pes 80 --axi-width 64");
    assert_area_agrees("sw --core pairs --pes 20 --preset dna --axi-width 64");
}
