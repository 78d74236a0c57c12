//! What commit f0c8344 made still works: its Verilog under today's host code, and its design and board files.

#[path = "../common/mod.rs"]
pub mod common;

use common::{Folder, json, stdout, words};

#[test]
fn released_hardware_passes_the_suite_on_a_released_board() {
    for kernel in ["sw", "pp"] {
        let [design, verilog] = ["toml", "v.gz"].map(|kind| format!("tests/released/{kernel}.{kind}"));
        let line = format!("sim {kernel} --design {design} --rtl {verilog} --board tests/released/board.toml");
        let report = json(&words(&line));
        assert!(report["board"] == "u200" && report["checks"].as_u64() > Some(100), "{report}");
    }
}

#[test]
fn exporting_a_released_folder_again_adds_board_and_clock_to_its_design_file() {
    let own = Folder::new();
    let own = own.file("own.toml", include_str!("board.toml").replace("name = \"u200\"", "name = \"own\""));
    for (board, name) in [("7v3", "7v3"), (&*own, "own")] {
        let folder = Folder::new();
        let design = folder.file("design.toml", format!("# mine\n{}", include_str!("pp.toml")));
        stdout(&["export", "pp", "--design", &design, "--force", "-o", &folder.path("")]);
        stdout(&[
            "export",
            "pp",
            "--design",
            &design,
            "--board",
            board,
            "--clock",
            "180",
            "--force",
            "-o",
            &folder.path(""),
        ]);
        let report = json(&["estimate", "pp", "--particles", "99", "--design", &design]);
        assert_eq!((report["board"].as_str(), report["clock_mhz"].as_f64()), (Some(name), Some(180.0)));
        assert!(folder.read("design.toml").starts_with("# mine\n"));
    }
}
