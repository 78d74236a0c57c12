//! The exported testbench, under Icarus.

use std::fs;

use crate::{Export, FILTER, PP, SW, TILED, printed};

/// Changes the lowest bit of a line of a `.mem` file.
fn corrupt(export: &Export, file: &str, line: usize) -> String {
    let text = export.read(file);
    let at = 129 * line + 127;
    let digit = u8::from_str_radix(&text[at..=at], 16).unwrap() ^ 1;
    export.write(file, &format!("{}{digit:x}{}", &text[..at], &text[at + 1..]));
    text
}

#[test]
fn the_testbench_passes_and_fails_on_a_corrupted_vector() {
    for design in [SW, FILTER, PP, TILED] {
        let export = Export::new(design, "ku3");
        let log = printed(&mut export.make("sim-icarus"), true);
        let jobs = log.lines().find_map(|line| line.strip_prefix("PASS: ")?.split(' ').next()?.parse::<u32>().ok());
        assert!(jobs >= Some(3) && !log.to_lowercase().contains("warning"), "{log}");

        let text = corrupt(&export, "sim/expected.mem", 1);
        let log = printed(&mut export.make("sim-icarus"), false);
        assert!(log.contains("line 2 of expected.mem") && log.contains("FAIL") && !log.contains("PASS"), "{log}");
        export.write("sim/expected.mem", &text);

        fs::remove_file(export.path("sim/mask.mem")).unwrap();
        assert!(printed(&mut export.make("sim-icarus"), false).contains("FAIL: a .mem file is missing"));
    }
}

#[test]
fn make_sim_judges_by_the_log_as_vivados_simulator_needs() {
    let export = Export::new("sw --pes 2 --score-only", "ku3");
    printed(&mut export.make("sim"), true);
    corrupt(&export, "sim/expected.mem", 0);
    printed(&mut export.make("sim"), false);
}

#[test]
fn the_testbench_fails_on_a_kernel_that_hangs_or_hides_an_error() {
    let export = Export::new("sw --pes 2 --score-only --axi-width 64", "ku3");
    let verilog = export.read("rtl/hdlgen_sw.v");
    for (right, wrong, complaint) in [
        (".done_o(core_done)", ".done_o()", "the kernel hangs"),
        (".status_i(status)", ".status_i(32'd0)", "register 110"),
    ] {
        assert!(verilog.contains(right));
        export.write("rtl/hdlgen_sw.v", &verilog.replace(right, wrong));
        let log = printed(&mut export.make("sim-icarus"), false);
        assert!(log.contains(complaint), "{log}");
    }
}
