//! The Verilog of `hdlgen pp`, before outside tools.

use crate::SPILLING;
use crate::common::{Folder, assert_no_tool_has_a_remark, fails, stdout, words};

/// Between them they take every branch of the templates and both ends of every range.
const DESIGNS: [&str; 6] = [
    "",
    "--lanes 1 --bins 16 --coord-bits 2 --weight-bits 2 --axi-width 64",
    "--lanes 3 --bins 32768 --coord-bits 20 --weight-bits 16 --moments --axi-width 128",
    "--lanes 9 --bins 1024 --coord-bits 10 --axi-width 256",
    "--lanes 2 --bins 8192 --coord-bits 17 --weight-bits 9 --axi-width 64",
    "--lanes 4 --bins 512 --coord-bits 3 --weight-bits 4 --moments",
];

#[test]
fn a_small_design_reads_as_it_was_reviewed() {
    let verilog = stdout(&words(&format!("pp {SPILLING}")));
    let head = verilog.split("`default_nettype").next().unwrap();
    // The shell's modules, before and after these, are the same for every kernel.
    let core = &verilog[verilog.find("// Delays data").unwrap()..verilog.find("// Reads the stream held").unwrap()];
    insta::assert_snapshot!(format!("{head}{core}"));
}

#[test]
fn verilator_icarus_and_yosys_have_no_remark() {
    DESIGNS.iter().for_each(|flags| assert_no_tool_has_a_remark(&format!("pp {flags}")));
}

#[test]
fn the_file_is_as_long_for_1024_lanes_as_for_one() {
    let lines = |lanes| stdout(&["pp", "--uf", lanes]).lines().count();
    assert_eq!(lines("1024"), lines("1"));
}

#[test]
fn two_named_designs_link_into_one() {
    let folder = Folder::new();
    folder.file("plain.v", stdout(&words("pp --name plain")));
    folder.file("crystal.v", stdout(&words("pp --name crystal --moments")));
    assert_eq!(folder.tool("iverilog", &words("-g2005 -o both.vvp plain.v crystal.v")), "");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_default_lane_keeps_its_arithmetic_in_three_dsps_and_its_bins_in_three_block_rams() {
    let folder = Folder::new();
    folder.generate("pp");
    let script = "read_verilog design.v; synth_xilinx -family xc7 -flatten -noiopad -top hdlgen_pp_lane; \
        select -assert-count 3 t:DSP48E1; select -assert-count 3 t:DSP48E1 r:PREG=1'1 %i; \
        select -assert-count 3 t:RAMB36E1; select -assert-none t:RAMB18E1; select -assert-max 450 t:LUT* t:INV t:SRL*";
    folder.tool("yosys", &["-q", "-p", script]);
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn the_emitted_root_is_exact_at_small_widths_and_around_every_square() {
    let folder = Folder::new();
    folder.generate("pp");
    folder.file("bench.sv", include_str!("root_bench.sv"));
    // Verilator cannot build in a folder with a space in its name.
    let build = tempfile::tempdir().unwrap();
    let build = build.path().to_str().unwrap();
    let sources = ["bench.sv", "design.v"];
    folder.tool("verilator", &[&words("--binary --top-module root_bench --Mdir")[..], &[build], &sources].concat());
    let printed = folder.tool(&format!("{build}/Vroot_bench"), &[]);
    let exhaustive = (3..=10).map(|bits| (bits, 1 << (2 * bits)));
    for (bits, count) in exhaustive.chain([17, 21].map(|bits| (bits, 3 << bits))) {
        assert!(printed.contains(&format!("{bits} bits: {count} right")), "{printed}");
    }
}

#[test]
fn a_design_out_of_range_is_refused_with_the_way_out() {
    assert!(fails(&words("pp --lanes 0"), 1).contains("--lanes must be 1 to 16384, not 0"));
    assert!(fails(&words("pp --bins 3000"), 1).contains("try 2048 or 4096"));
    assert!(fails(&words("sim pp --particles 16777217"), 1).contains("--particles must be 0 to 16777216"));
}
