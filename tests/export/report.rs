//! `hdlgen report`.

use std::fs;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};

use crate::common::{Folder, fails, hdlgen, json, real_data, stdout};

const UTILIZATION: &str = include_str!("reports/utilization.rpt");
const TIMING: &str = include_str!("reports/timing_summary.rpt");

fn folder_with(utilization: impl AsRef<[u8]>, timing: impl AsRef<[u8]>) -> Folder {
    let folder = Folder::new();
    folder.file("utilization.rpt", utilization);
    folder.file("timing_summary.rpt", timing);
    folder
}

fn report(folder: &Folder) -> Value {
    json(&["report", &folder.path("")])
}

fn counts(object: &Value) -> Value {
    json!(["lut", "ff", "bram36", "dsp", "uram"].map(|key| &object[key]))
}

fn close(value: &Value, expected: f64) -> bool {
    (value.as_f64().unwrap() / expected - 1.0).abs() < 1e-5
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_reports_give_the_figures_that_they_show() {
    let data = real_data("data/vivado");
    let read = |utilization: &str, timing: &str| {
        let [utilization, timing] = [format!("{utilization}_utilization.rpt"), format!("{timing}_timing_summary.rpt")]
            .map(|name| data.join(name).display().to_string());
        json(&["report", "--utilization", &utilization, "--timing", &timing])
    };
    let slacks =
        |it: &Value| json!(["timing_met", "wns_ns", "tns_ns", "failing_endpoints", "whs_ns"].map(|key| &it[key]));

    let artix = read("artix7", "artix7");
    assert_eq!(counts(&artix), json!([1009, 920, 0.0, 0, null]));
    assert_eq!(counts(&artix["available"]), json!([133_800, 267_600, 365.0, 740, null]));
    assert_eq!(slacks(&artix), json!([false, -3.463, -4.14, 10, 0.097]));
    assert!(close(&artix["clock_mhz"], 118.161) && artix["target_clock_mhz"] == 200.0);

    let kintex = read("kintex_usp", "kintex_usp");
    assert_eq!(counts(&kintex), json!([999, 920, 0.0, 0, 0]));
    assert_eq!(counts(&kintex["available"]), json!([162_720, 325_440, 360.0, 1368, 48]));
    assert_eq!(slacks(&kintex), json!([true, 0.184, 0.0, 0, 0.033]));
    assert!(close(&kintex["clock_mhz"], 207.641));

    let spartan = read("spartan7_2022", "artix7");
    assert_eq!(counts(&spartan), json!([1922, 1916, 9.0, 4, null]));
    assert_eq!(counts(&spartan["available"]), json!([32_600, 65_200, 75.0, 120, null]));
    assert!(fails(&["report", data.to_str().unwrap()], 1).contains("3 utilization reports; choose one"));
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_reports_that_are_cut_off_are_refused() {
    let data = real_data("data/vivado");
    let [utilization, timing] =
        ["artix7_utilization.rpt", "artix7_timing_summary.rpt"].map(|name| fs::read(data.join(name)).unwrap());
    for tenths in 1..10 {
        let cut = |bytes: &[u8]| bytes[..bytes.len() * tenths / 10].to_vec();
        for folder in [folder_with(cut(&utilization), &timing), folder_with(&utilization, cut(&timing))] {
            assert!(fails(&["report", &folder.path("")], 1).contains("cut off"), "{tenths}");
        }
    }
}

#[test]
fn a_whole_cards_reports_give_the_kernels_own_clock() {
    let folder = folder_with(UTILIZATION, TIMING);
    let report = report(&folder);
    assert_eq!(counts(&report), json!([12_000, 20_000, 64.5, 48, 2]));
    assert_eq!([&report["clock_mhz"], &report["target_clock_mhz"], &report["wns_ns"]], [250.0, 200.0, -0.25]);
    assert!(report["timing_met"] == false && report["board"] == "9v3" && report["source"] == "synthesised");
    assert!(report.get("estimate").is_none() && report.get("updates_per_second").is_none());
    let text = stdout(&["report", &folder.path("")]);
    assert!(text.contains("NOT met") && text.contains("axi_aclk reaches 235.3 MHz") && !text.contains("predicted"));
}

#[test]
fn a_design_file_adds_the_estimate_and_the_throughput() {
    let folder = folder_with(UTILIZATION, TIMING);
    let design = "lanes = 8\nbins = 256\ncoord_bits = 16\nweight_bits = 8\nmoments = false\nname = \"hdlgen_pp\"\naxi_width = 512";
    let path = folder.file("design.toml", format!("format = 1\nkernel = \"pp\"\n[design]\n{design}\n"));
    let (report, estimate) = (report(&folder), json(&["estimate", "pp", "--design", &path, "--particles", "100"]));
    assert_eq!(report["updates_per_second"], 8.0 * 250e6);
    assert_eq!(counts(&report["estimate"]), counts(&estimate));
    assert!(stdout(&["report", &folder.path("")]).contains("2 G pairs/s at most: 8 lanes x 250.0 MHz"));

    folder.file("design.toml", "format = 1\nkernel = \"fft\"\n[design]\n");
    assert!(fails(&["report", &folder.path("")], 1).contains("no kernel \"fft\""));
}

#[test]
fn reports_read_the_same_however_they_were_saved() {
    let clean = report(&folder_with(UTILIZATION, TIMING));
    let changes: [fn(&str) -> Vec<u8>; 6] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.replace('\n', "\n\n").trim_end().into(),
        |text| text.replace("  ", "\t").into(),
        |text| text.replace('.', ",").into(),
        |text| format!("1st run, 250 MHz\n{}", text.to_uppercase()).into(),
    ];
    for change in changes {
        let found = report(&folder_with(change(UTILIZATION), change(TIMING)));
        assert_eq!(counts(&found), counts(&clean));
        assert!(["clock_mhz", "wns_ns", "whs_ns", "available", "board"].iter().all(|key| found[key] == clean[key]));
    }
}

#[test]
fn a_missing_or_damaged_report_is_an_error_that_names_the_cause() {
    let unconstrained = TIMING.replace("   -0.250   -1.500                     12               130000", "NA NA NA NA");
    for (utilization, timing, cause) in [
        ("", TIMING, "utilization.rpt: the report is empty"),
        (&UTILIZATION[..2000], TIMING, "cut off before its section '5. Instantiated Netlists'"),
        (&UTILIZATION.replace("12000", "12,000"), TIMING, "utilization.rpt:26: \"12,000\" is no count of CLB LUTs"),
        (&UTILIZATION.replace("DSPs", "Other"), TIMING, "no table has a row 'DSPs'"),
        (&UTILIZATION.repeat(2), TIMING, "a second report starts here"),
        (TIMING, TIMING, "not from report_utilization"),
        (UTILIZATION, UTILIZATION, "not from report_timing_summary"),
        (UTILIZATION, &unconstrained, "timing_summary.rpt:16: no path was timed"),
        (UTILIZATION, &TIMING.replace("-1.500", "?"), "timing_summary.rpt:16: expected two slacks"),
    ] {
        let message = fails(&["report", &folder_with(utilization, timing).path("")], 1);
        assert!(message.contains(cause), "{message}");
    }
    let folder = Folder::new();
    assert!(fails(&["report", &folder.path("absent")], 1).contains("cannot read"));
    assert!(fails(&["report", &folder.path("")], 1).contains("no utilization report"));
    let file = folder.file("utilization.rpt", UTILIZATION);
    assert!(fails(&["report", &folder.path("")], 1).contains("no timing report"));
    assert!(fails(&["report", &file], 1).contains("is a file"));
    fails(&["report", "--utilization", &file], 2);
}

#[test]
fn a_projects_latest_stage_is_read_and_a_mixed_pair_is_noted() {
    let folder = Folder::new();
    for run in ["synth_1", "impl_1", "impl_1/deeper"] {
        fs::create_dir_all(folder.path(&format!("top.runs/{run}"))).unwrap();
    }
    for other in ["synth_1/top_utilization_synth", "impl_1/top_clock_utilization_routed", "impl_1/deeper/timing"] {
        folder.file(&format!("top.runs/{other}.rpt"), "not this one");
    }
    folder.file("top.runs/impl_1/top_utilization_placed.rpt", UTILIZATION);
    folder.file("top.runs/impl_1/top_timing_summary_routed.rpt", TIMING.replace("xcvu3p", "xcvu5p"));
    assert_eq!(report(&folder)["lut"], 12_000);
    let notes = hdlgen().args(["report", &folder.path("")]).output().unwrap().stderr;
    assert!(String::from_utf8_lossy(&notes).contains("not of one run"));
}

#[test]
fn a_vitis_build_folder_gives_its_routed_reports() {
    let (folder, link) = (Folder::new(), "build/_x/reports/link");
    ["imp", "syn"].iter().for_each(|stage| fs::create_dir_all(folder.path(&format!("{link}/{stage}"))).unwrap());
    for other in ["imp/impl_1_kernel_util_routed", "imp/impl_1_slr_util_routed", "syn/ulp_utilization_synth"] {
        folder.file(&format!("{link}/{other}.rpt"), "not this one");
    }
    folder.file(&format!("{link}/imp/impl_1_full_util_routed.rpt"), UTILIZATION);
    folder.file(&format!("{link}/imp/impl_1_hw_bb_locked_timing_summary_routed.rpt"), TIMING);
    assert_eq!(report(&folder)["lut"], 12_000);
}

#[test]
fn a_report_of_one_section_is_not_taken_for_one_that_is_cut_off() {
    let contents = "Table of Contents\n-----\n1. Summary\n\n1. Summary\n-----\n";
    let rows = ["CLB LUTs | 11", "CLB Registers | 22", "Block RAM Tile | 3", "DSPs | 4"]
        .map(|row| format!("| {row} | 99 |\n"));
    let text = format!("{contents}+--+\n| Site Type | Used | Available |\n+--+\n{}+--+\n", rows.concat());
    assert_eq!(counts(&report(&folder_with(text, TIMING))), json!([11, 22, 3.0, 4, null]));
}

#[test]
fn reports_of_a_whole_card_or_of_an_earlier_design_are_noted() {
    let folder = Folder::new();
    stdout(&["export", "pp", "--lanes", "1", "--bins", "16", "-o", &folder.path("")]);
    let notes = || String::from_utf8(hdlgen().args(["report", &folder.path("")]).output().unwrap().stderr).unwrap();
    let timing = folder.file("timing_summary.rpt", TIMING);
    folder.file("utilization.rpt", UTILIZATION);
    assert!(notes().contains("of the kernel hdlgen_pp alone") && !notes().contains("older"));

    folder.file("utilization.rpt", UTILIZATION.replace("-file", "-cells [get_cells card_i/kernel] -file"));
    let an_hour_ago = SystemTime::now() - Duration::from_secs(3600);
    fs::File::options().append(true).open(timing).unwrap().set_modified(an_hour_ago).unwrap();
    assert!(!notes().contains("alone") && notes().contains("older than"));
}
