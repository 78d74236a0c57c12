//! The built-in boards, and a user's own.

use crate::common::{Folder, fails, json, stdout, words};
use crate::{assert_has, report};

const NAMES: [&str; 8] = ["7v3", "ku3", "8k5", "9v3", "9h7", "u200", "u250", "u280"];

fn ku3() -> String {
    stdout(&words("boards ku3 --toml"))
}

fn estimate_on(board: &str) -> Vec<&str> {
    [&words("estimate sw --target-length 100000 --board")[..], &[board]].concat()
}

#[test]
fn every_figure_of_every_board_has_a_source() {
    assert_has(&stdout(&["boards"]), &NAMES);
    for name in NAMES {
        let details = stdout(&["boards", name]);
        assert!(!details.contains("no source given"), "{details}");
        assert_has(&details, &["memory.latency_ns", "* unconfirmed"]);
    }
}

#[test]
fn the_7v3_has_its_published_figures_and_marks_the_unconfirmed() {
    let board = &report("boards 7V3")["boards"][0];
    assert_eq!(board["resources"], serde_json::json!({ "lut": 433200, "ff": 866400, "bram36": 1470, "dsp": 3600 }));
    assert_has(&stdout(&words("boards 7v3")), &["540.0*", "10.67 "]);
}

#[test]
fn an_unknown_board_lists_the_known_ones() {
    assert_has(&fails(&estimate_on("ku4"), 1), &NAMES);
    assert_has(&fails(&estimate_on("absent.toml"), 1), &["absent.toml"]);
}

#[test]
fn a_board_file_gives_what_the_built_in_board_does_however_it_was_saved() {
    let (folder, toml) = (Folder::new(), ku3());
    let utf16 = format!("\u{feff}{toml}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [toml.clone().into_bytes(), format!("\u{feff}{}", toml.replace('\n', "\r\n")).into_bytes(), utf16] {
        assert_eq!(json(&estimate_on(&folder.file("own.toml", bytes))), json(&estimate_on("ku3")));
    }
}

#[test]
fn a_bad_board_file_names_the_file_and_the_key() {
    let (folder, toml) = (Folder::new(), ku3());
    for (right, wrong, message) in [
        ("lut = 331_680", "lut = \"many\"", "at `lut = \"many\"`"),
        ("lut = 331_680", "luts = 331_680", "unknown field `luts`"),
        ("lut = 331_680", "", "missing field `lut`"),
        ("lut = 331_680", "lut = -1", "at `lut = -1`"),
        ("channels = 2", "channels = 0", "`memory.channels` is 0"),
        ("latency_ns = 232.0", "latency_ns = nan", "`memory.latency_ns` is NaN"),
        ("read_gb_per_s = 10.34", "read_gb_per_s = 20", "`memory.read_gb_per_s` is 20; it must be from 0.01 to 12.8"),
        ("lanes = 8", "lanes = 3", "`pcie.lanes` is 3"),
        ("name = \"ku3\"", "name = \"[exit]\"", "`name` is"),
        ("format = 1", "format = 2", "`format` is 2"),
    ] {
        assert!(toml.contains(right), "{right}");
        let file = folder.file("own.toml", toml.replacen(right, wrong, 1));
        assert_has(&fails(&estimate_on(&file), 1), &["own.toml", message]);
    }
}
