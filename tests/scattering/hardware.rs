//! Through the simulated kernel. Two designs serve all of these tests.

use crate::common::{self, Folder};
use crate::{data, design_file, exits, model};

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_lysozyme_fits_its_measured_curve_through_the_hardware() {
    let [structure, curve] = data(["6lyz.pdb", "lyzexp.dat"]);
    let line = "spectrum {} --fit {} --json";
    let (simulated, modelled) = (exits(0, line, &[&structure, &curve], ""), model(line, &[&structure, &curve]));
    let report = simulated.json();
    assert!(simulated.number("chi2") <= 1.05 * 0.202);
    assert_eq!((&report["source"], &report["i_fitted"]), (&"simulated".into(), &modelled.json()["i_fitted"]));
    // 1,001 atoms, and the water on some of them. No lane does more than a pair a cycle.
    let pairs = simulated.number("updates");
    assert!(pairs > 1001.0 * 1000.0 / 2.0 && 16.0 * simulated.number("cycles") >= pairs);
}

#[test]
fn the_published_method_gives_the_same_bytes_on_both_engines() {
    let folder = Folder::new();
    let sphere = folder.file("sphere", common::stdout(&common::words("sphere --particles 1001 --max-weight 8")));
    let line = "histogram {} --grid 1 --bin-width 1";
    let simulated = exits(0, line, &[&sphere], "");
    simulated.notes("design: hdlgen pp --lanes 16 --bins 512\n");
    simulated.notes("for a card: hdlgen export pp --lanes 16 --bins 512 --board ku3 -o ");
    assert_eq!(simulated.stdout, model(line, &[&sphere]).stdout);
}

#[test]
fn a_fixed_design_with_few_bins_takes_a_crystal_in_windows() {
    let folder = Folder::new();
    let design = design_file(&folder, 64, 16, true);
    let line = "spectrum examples/gold.xyz --fit examples/gold.dat --json";
    let fixed = exits(0, &format!("{line} --design {{}}"), &[&design], "");
    assert!(fixed.number("passes") > 1.0 && fixed.number("passes") == fixed.number("windows"));
    assert_eq!(fixed.json()["i_fitted"], model(line, &[]).json()["i_fitted"]);
    assert!(!fixed.stderr.contains("design:"), "{}", fixed.stderr);
}

#[test]
fn a_fixed_design_refuses_what_it_cannot_hold_and_says_why() {
    let folder = Folder::new();
    let design = design_file(&folder, 64, 8, false);
    let refused = |line: &str, particles: &str| exits(1, &format!("{line} - --design {{}}"), &[&design], particles);
    refused("histogram", "0 0 0 200\n1 1 1 1").notes("a weight of 200 needs a design with --weight-bits 9");
    refused("histogram --grid 1", "0 0 0\n0 0 256").notes("takes 9 bits, and the design has at most 8");
    refused("spectrum --q-max 10", "0 0 0\n0 0 100").notes("lower --q-max");
    exits(2, "histogram examples/gold.xyz --design {} --lanes 4", &[&design], "").notes("--design fixes");
}

/// Verilator is out of reach, so the run ends where the simulation would begin.
#[test]
fn a_long_simulation_says_so_before_it_starts() {
    let folder = Folder::new();
    for (particles, is_long) in [("5000", false), ("300000", true)] {
        let sphere = folder.file("sphere", common::stdout(&["sphere", "--particles", particles]));
        let mut command = common::hdlgen();
        command.args(["histogram", &sphere]).env("PATH", folder.root()).env("HDLGEN_CACHE", folder.root());
        let notes = String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap();
        assert_eq!(notes.contains("this simulation will take about") && notes.contains("--engine model"), is_long);
    }
}
