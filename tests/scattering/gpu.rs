//! `--engine gpu`, `--device` and `hdlgen devices`, on PoCL's CPU device, whatever else the machine has.

use assert_cmd::Command;
use serde_json::{Value, json};

use crate::common::{self, Folder, words};
use crate::{Printed, data, model};

const POCL: &str = "/etc/OpenCL/vendors/pocl.icd";

/// Sees only the drivers that this file or folder names.
fn with_drivers(drivers: &str, line: &str, paths: &[&str]) -> Command {
    let mut command = common::hdlgen();
    command.args(words(line)).args(paths).env("OCL_ICD_VENDORS", drivers).env_remove("OCL_ICD_FILENAMES");
    command
}

#[track_caller]
fn ends(command: &mut Command, code: i32) -> Printed {
    Printed::of(command.assert().code(code).get_output())
}

#[track_caller]
fn on_pocl(line: &str, paths: &[&str]) -> Printed {
    ends(&mut with_drivers(POCL, line, paths), 0)
}

fn sphere(folder: &Folder, flags: &str) -> String {
    folder.file("sphere", common::stdout(&words(&format!("sphere {flags}"))))
}

/// Runs with one of the faults of opencl_faults.c, on a driver that also refuses to release anything.
#[track_caller]
fn faulty(fault: &str, line: &str, paths: &[&str], code: i32) -> Printed {
    let (folder, source) = (Folder::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/scattering/opencl_faults.c"));
    let objects = ["CommandQueue", "Context", "Event", "Kernel", "MemObject", "Program"];
    folder.file("release.c", objects.map(|object| format!("int clRelease{object}() {{ return -5; }}\n")).concat());
    let flags = "release.c -Wall -Wextra -Werror -shared -fPIC -o faults.so -Wl,--no-as-needed -l:libOpenCL.so.1";
    folder.tool("cc", &[&[source], &words(flags)[..]].concat());
    ends(with_drivers(POCL, line, paths).env("OPENCL_DYLIB_PATH", folder.path("faults.so")).env("FAULT", fault), code)
}

#[test]
fn a_right_triangle_with_signed_weights_gives_the_sums_worked_out_by_hand() {
    let folder = Folder::new();
    let triangle = folder.file("triangle", "0 0 0 2\n3 0 0 -3\n0 4 0 5\n");
    let found = on_pocl("histogram --grid 1 --bin-width 1 --device opencl:0", &[&triangle]);
    assert_eq!(found.filled(), [(3.0, -6.0), (4.0, 10.0), (5.0, -15.0)]);
}

#[test]
fn histograms_and_spectra_have_the_models_bytes() {
    let folder = Folder::new();
    let sphere = sphere(&folder, "--particles 5000 --max-weight 2");
    for (line, input) in [
        ("histogram --grid 1 --bin-width 1", sphere.as_str()),
        ("histogram --bin-width 0.001953125 --moments", &sphere),
        ("spectrum --fit examples/gold.dat", "examples/gold.xyz"),
    ] {
        let expected = model(&format!("{line} {{}}"), &[input]).stdout;
        assert_eq!(on_pocl(&format!("{line} --device opencl:0"), &[input]).stdout, expected, "{line}");
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_lysozyme_in_solution_has_the_models_bytes_on_one_device_and_on_three() {
    let [structure, curve] = data(["6lyz.pdb", "lyzexp.dat"]);
    let expected = model("spectrum {} --fit {}", &[&structure, &curve]).stdout;
    for devices in [1, 3] {
        let line = format!("spectrum{} --fit", " --device opencl:0".repeat(devices));
        assert_eq!(on_pocl(&line, &[&curve, &structure]).stdout, expected);
    }
}

#[test]
fn the_report_names_the_device_and_its_time() {
    let report = on_pocl("histogram examples/gold.xyz --json --device opencl:0", &[]).json();
    let listed = on_pocl("devices --json", &[]).json();
    assert_eq!((&report["source"], &report["devices"][0]["name"]), (&json!("gpu"), &listed["opencl"][0]["name"]));
    assert!(Some(0.0) < report["seconds"].as_f64() && report["seconds"].as_f64() < report["wall_seconds"].as_f64());
    assert!(report.get("cycles").is_none() && report.get("board").is_none());
    assert_eq!(words(on_pocl("devices", &[]).stdout.lines().nth(1).unwrap())[..2], ["opencl:0", "cpu"]);
}

#[test]
fn without_a_gpu_the_error_says_what_is_missing() {
    let (folder, job) = (Folder::new(), "histogram examples/gold.xyz");
    let refused = |drivers: &str, flags| ends(&mut with_drivers(drivers, &format!("{job} {flags}"), &[]), 1);
    refused(POCL, "--engine gpu").notes("OpenCL has no GPU, only opencl:0");
    refused(POCL, "--device opencl:1").notes("there is no opencl:1");
    refused(&folder.path(""), "--engine gpu").notes("OpenCL has no device; install the GPU's driver");
    folder.file("libOpenCL.so.1", "");
    let mut unloadable = with_drivers(POCL, &format!("{job} --engine gpu"), &[]);
    ends(unloadable.env("LD_LIBRARY_PATH", folder.root()), 1).notes("libOpenCL.so.1 cannot be loaded");
    let listed = ends(&mut with_drivers(&folder.path(""), "devices --json", &[]), 0);
    assert_eq!(listed.notes("OpenCL has no device").json()["opencl"], json!([]));
}

#[test]
fn a_lost_device_and_a_full_one_are_errors_and_a_wrong_sum_is_a_hardware_fault() {
    let (folder, line) = (Folder::new(), "histogram examples/gold.xyz --device opencl:0 -o");
    for (fault, code, cause) in [("gone", 1, "was lost"), ("full", 1, "too little memory"), ("wrong", 3, "add up to")] {
        faulty(fault, line, &[&folder.path("out")], code).notes(cause);
        assert!(!folder.root().join("out").exists());
    }
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_simulator_and_two_opencl_devices_share_a_job() {
    let folder = Folder::new();
    let (sphere, stats) = (sphere(&folder, "--particles 1001 --max-weight 8"), folder.path("stats"));
    let line = "histogram --grid 1 --bin-width 1";
    let shared =
        on_pocl(&format!("{line} --device sim --device opencl:0 --device opencl:0 --stats"), &[&stats, &sphere]);
    assert_eq!(shared.stdout, model(&format!("{line} {{}}"), &[&sphere]).stdout);
    let stats: Value = serde_json::from_str(&folder.read("stats")).unwrap();
    let devices = stats["devices"].as_array().unwrap();
    assert_eq!(devices.iter().map(|it| &it["source"]).collect::<Vec<_>>(), ["simulated", "gpu", "gpu"]);
    assert!(devices.iter().all(|it| it["passes"].as_u64() > Some(0) && it["failed"] == false), "{stats}");
    assert!(stats["source"] == "mixed" && stats.get("seconds").is_none());
}

#[test]
fn one_device_redoes_what_another_lost_but_not_what_it_got_wrong() {
    let line = "histogram examples/gold.xyz --json";
    let two = &format!("{line} --device opencl:0 --device opencl:0");
    let redone = faulty("lost", two, &[], 0);
    let report = redone.notes("opencl:0 failed, and the other devices do its work").json();
    assert_eq!(report["bins"], model(line, &[]).json()["bins"]);
    assert_ne!(report["devices"][0]["failed"], report["devices"][1]["failed"]);
    faulty("gone", two, &[], 1).notes("no device is left");
    faulty("wrong", two, &[], 3).notes("opencl:0 gave a wrong answer");
}

#[test]
fn devices_that_do_not_suit_the_command_are_refused() {
    for (line, cause) in [
        ("histogram examples/gold.xyz --device gpu", "not sim, opencl:N, xrt:N or a card's path"),
        ("histogram examples/gold.xyz --device opencl:first", "opencl:N"),
        ("histogram examples/gold.xyz --engine model --device sim", "leave --engine out"),
        ("histogram examples/gold.xyz --device a/card --device a/card", "given twice"),
        ("histogram examples/gold.xyz --device sim --device sim --waves w.fst", "one simulator"),
        ("histogram examples/gold.xyz --device opencl:0 --timeout 5", "only with --engine card"),
        ("sim pp --engine gpu", "runs no Verilog"),
        ("sim pp --device sim --device sim", "one device at a time"),
    ] {
        ends(&mut with_drivers(POCL, line, &[]), 2).notes(cause);
    }
}
