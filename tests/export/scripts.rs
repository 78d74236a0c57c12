//! Every script under tclsh, against the strict stand-ins in tools/.

use std::fs;

use assert_cmd::Command;

use crate::common::json;
use crate::{Export, FILTER, PAIRS, PP, SW, TILED, printed};

/// What the user brings. The ports are named as in the published files; the pin is none.
const MIG_PROJECT: &str = "<Project NoOfControllers=\"2\"><SystemClock>No Buffer</SystemClock>\
    <ReferenceClock>No Buffer</ReferenceClock><SysResetPolarity>ACTIVE HIGH</SysResetPolarity>\
    <ECC>Enabled</ECC><PortInterface>AXI</PortInterface></Project>";
const PORTS_7V3: &str = "refclk200_clk_n refclk400m0_n refclk400m1_n dram_0_on dram_1_on c0_ddr3_dm c1_ddr3_dm";

/// The ports of a channel `N`, and the memory's file.
type BoardFiles = (&'static str, &'static str);

/// Each board's part, and its files if it has a block design.
const BOARDS: [(&str, &str, Option<BoardFiles>); 8] = [
    ("7v3", "xc7vx690tffg1157-2", Some((PORTS_7V3, MIG_PROJECT))),
    ("ku3", "xcku060-ffva1156-2-e", Some(("cN_sys_clk_p cN_ddr3_dq cN_ddr3_dm", "CUSTOM_MT18KSF1G72HZ-1G6"))),
    ("8k5", "xcku115-flva1517-2-e", Some(("cN_sys_clk_p cN_ddr4_dq cN_ddr4_dm_n", "CUSTOM_DBI_MT40A1G8PM-083E"))),
    ("9v3", "xcvu3p-ffvc1517-2-i", Some(("cN_ddr4_sys_clk_p cN_ddr4_dq cN_ddr4_dm_n", "CUSTOM_DBI_K4A8G085WB-RC"))),
    ("9h7", "xcvu37p-fsvh2892-2-e", None),
    ("u200", "xcu200-fsgd2104-2-e", None),
    ("u250", "xcu250-figd2104-2L-e", None),
    ("u280", "xcu280-fsvh2892-2L-e", None),
];

fn add_board_files(export: &Export, board: &str, channels: usize) {
    let (ports, memory) = BOARDS.iter().find(|known| known.0 == board).and_then(|known| known.2).unwrap();
    let ports: Vec<_> = (0..channels).map(|channel| ports.replace('N', &channel.to_string())).collect();
    let place = |port| format!("set_property PACKAGE_PIN NONE [get_ports {port}]\r\n");
    export.write("board/my pcie [1].xdc", &["pcie100_clk_p", "perst_n"].map(place).concat());
    export.write("board/memory.xdc", &ports.iter().flat_map(|ports| ports.split(' ')).map(place).collect::<String>());
    export.write(if board == "7v3" { "board/mig.prj" } else { "board/memory.csv" }, memory);
}

#[track_caller]
fn assert_lines(log: &str, lines: &[&str]) {
    for line in lines {
        assert!(log.lines().any(|found| found == *line), "no line {line:?} in:\n{log}");
    }
}

fn every_script_runs(design: &str, top: &str, ports: usize) {
    for (board, part, card) in BOARDS {
        let export = Export::new(&format!("{design} --clock 160"), board);
        let (part, make) = (format!("part {part}"), |target| printed(&mut export.make(target), true));
        assert_lines(&make("ooc"), &[&part, "clock port:ap_clk 6.25"]);
        assert_eq!(json(&["report", &export.path("")])["estimate"]["source"], "predicted");
        assert_lines(&make("project"), &[&part]);
        assert_lines(&make("ip"), &[&part]);

        if card.is_some() {
            add_board_files(&export, board, ports);
            let log = make("bitstream");
            assert!(export.has(&format!("build/{top}.bit")) && export.has("reports/card/utilization.rpt"));
            let clock =
                ["setting kernel_clock CLKOUT1_REQUESTED_OUT_FREQ 160", "net kernel_clock/clk_out1 kernel/ap_clk"];
            assert_lines(&log, &clock);
            assert_lines(&log, &[&part, "address xdma/M_AXI_LITE kernel/s_axi_control 0x0 0x1000"]);
            // The host and each master find that master's channel at the address that the host code uses.
            for (port, base) in ["0x0", "0x200000000"].into_iter().enumerate().take(ports) {
                let channel = match board {
                    "7v3" => format!("memory/S{port}_AXI"),
                    "ku3" => format!("memory{port}/C0_DDR3_S_AXI"),
                    _ => format!("memory{port}/C0_DDR4_S_AXI"),
                };
                for master in ["xdma/M_AXI".to_owned(), format!("kernel/m_axi_gmem{port}")] {
                    assert_lines(&log, &[&format!("address {master} {channel} {base} 0x200000000")]);
                }
            }
        } else {
            assert!(printed(&mut export.make("bitstream"), false).contains("no block design for the whole card"));
        }

        if board.starts_with('u') {
            let last = format!("sp={top}_1.m_axi_gmem{0}:DDR[{0}]", ports - 1);
            assert_lines(&make("xclbin"), &["--kernel_frequency 160", &last]);
            assert!(export.has(&format!("build/{top}.xclbin")));
        } else {
            assert!(printed(&mut export.make("xclbin"), false).contains("no Vitis platform"));
        }
    }
}

#[test]
fn every_script_runs_for_the_array_on_every_board() {
    every_script_runs(&format!("{SW} --name Card"), "Card", 2);
}

#[test]
fn every_script_runs_for_the_histogram_on_every_board() {
    every_script_runs(PP, "hdlgen_pp", 1);
    every_script_runs(TILED, "hdlgen_pp", 2);
}

#[test]
fn every_script_of_a_filter_runs() {
    every_script_runs(FILTER, "hdlgen_sw", 1);
}

#[test]
fn every_script_of_a_pairs_core_runs() {
    every_script_runs(PAIRS, "hdlgen_sw", 1);
}

#[test]
fn the_7v3_gets_its_memory_powered_and_its_own_pcie_block() {
    let export = Export::new(PP, "7v3");
    add_board_files(&export, "7v3", 1);
    let power = ["setting high CONST_VAL 1", "net high/dout dram_0_on", "net high/dout dram_1_on"];
    let masks = ["setting no_masks CONST_VAL 0", "net no_masks/dout c0_ddr3_dm", "net no_masks/dout c1_ddr3_dm"];
    let log = printed(&mut export.make("card"), true);
    assert_lines(&log, &[&power[..], &masks, &["setting xdma pcie_blk_locn X0Y2"]].concat());
}

#[test]
fn negative_slack_fails_the_run_and_keeps_its_reports() {
    let export = Export::new(PP, "ku3");
    add_board_files(&export, "ku3", 1);
    printed(&mut export.make("bitstream"), true);
    for (variable, cause) in [
        ("SETUP_SLACK", "timing is not met: the worst setup slack is -0.004 ns"),
        ("HOLD_SLACK", "timing is not met: the worst hold slack is -0.004 ns"),
        ("PULSE_SLACK", "timing is not met, although setup and hold are: see the pulse width checks in reports/"),
    ] {
        for target in ["ooc", "bitstream"] {
            let log = printed(export.make(target).env(variable, "-0.004"), false);
            assert!(log.contains(cause), "{log}");
        }
        assert!(export.has("reports/timing_summary.rpt") && !export.has("build/hdlgen_pp.bit"));
    }
    assert!(printed(export.make("bitstream").env("RUN_PROGRESS", "50%"), false).contains("implementation failed"));
    assert!(!export.has("reports/card/timing_summary.rpt"));
    export.write("constraints/clock.xdc", "");
    assert!(printed(&mut export.make("ooc"), false).contains("not constrained"));
}

#[test]
fn a_card_names_the_files_that_it_lacks_and_holds_no_pin_itself() {
    for (board, ..) in BOARDS.iter().filter(|known| known.2.is_some()) {
        let export = Export::new(PP, board);
        let log = printed(&mut export.make("card"), false);
        assert!(log.contains("must place pcie100_clk_?, perst_n") && log.matches("github.com/").count() >= 2, "{log}");
        assert!(!export.has("build/card"));
        for file in ["constraints/card.xdc", "vivado/card.tcl"] {
            assert!(!export.read(file).contains("PACKAGE_PIN") && !export.read(file).contains(" LOC "));
        }
    }
    let export = Export::new(SW, "9v3");
    add_board_files(&export, "9v3", 1);
    export.write("board/comment.xdc", "# set_property PACKAGE_PIN NONE [get_ports c1_ddr4_dq]");
    let near_misses = "set_property CLOCK_DEDICATED_ROUTE FALSE [get_nets c1_ddr4_sys_clk_p]
        set_property PACKAGE_PIN NONE [get_ports {c1_ddr4_dqs_t[0]}]
        set_property PACKAGE_PIN NONE [get_ports {c1_ddr4_dm_dbi_n[0]}]";
    export.write("board/near.xdc", near_misses);
    export.write("board/memory.csv", "CUSTOM_OTHER");
    let log = printed(&mut export.make("card"), false);
    assert!(
        log.contains("must place c1_ddr4_sys_clk_?, c1_ddr4_dq, c1_ddr4_dm_n: ") && !log.contains("must place c0"),
        "{log}"
    );
    assert!(log.contains("hold CUSTOM_DBI_K4A8G085WB-RC") && log.contains("dm_dbi_n renamed dm_n"));
}

#[test]
fn a_script_runs_from_any_folder() {
    let export = Export::new(PP, "u200");
    for script in ["ooc", "project", "xo"] {
        let mut vivado = Command::new("tclsh");
        vivado.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/export/tools/vivado.tcl"));
        vivado.args(["-mode", "batch", "-source", &export.path(&format!("vivado/{script}.tcl"))]);
        printed(vivado.current_dir(export.scratch.root()), true);
    }
    assert!(export.has("reports/utilization.rpt") && export.has("build/hdlgen_pp.xo"));
}

#[test]
fn the_stand_ins_refuse_what_vivado_would() {
    let export = Export::new(PP, "8k5");
    add_board_files(&export, "8k5", 1);
    for (script, right, wrong, complaint) in [
        ("ooc", "place_design", "place_desing", "invalid command name"),
        ("ooc", "route_design", "route_design -fast", "unknown option -fast"),
        ("ooc", "read_verilog $rtl", "read_verilog [file normalize $rtl]", "list"),
        ("card", "axisten_freq", "axi_freq", "no setting axi_freq"),
        ("card", "kernel_clock/clk_out1 data_switch/aclk1", "xdma/axi_aclk data_switch/aclk1", "no clock in common"),
        ("card", "wire kernel_reset/peripheral_aresetn kernel/ap_rst_n", "", "nothing drives kernel/ap_rst_n"),
        ("card", "kernel_reset/peripheral_aresetn kernel", "xdma/axi_aresetn kernel", "on another clock"),
    ] {
        let path = format!("vivado/{script}.tcl");
        let text = export.read(&path);
        export.write(&path, &text.replacen(right, wrong, 1));
        let log = printed(&mut export.make(script), false);
        assert!(log.contains(complaint), "{log}");
        export.write(&path, &text);
    }
    fs::remove_file(export.path("rtl/hdlgen_pp.v")).unwrap();
    assert!(printed(&mut export.make("ip"), false).contains("no file 'rtl/hdlgen_pp.v'"));
}
