//! Awkward particles through the simulated tiled core. One design serves all of these tests.

use fastrand::Rng;

use crate::common::{self, Folder};
use crate::{data, exits, model};

const DESIGN: &str = "--core tiled --lanes 8 --arrays 2 --bins 1024 --window 128 --coord-bits 14 --axi-width 128";

fn cloud(count: usize, centre: [f64; 3], sides: [f64; 3], weight: impl Fn(usize) -> i32) -> String {
    let mut random = Rng::with_seed(count as u64);
    let line = |index| {
        let [x, y, z] = [0, 1, 2].map(|axis| centre[axis] + sides[axis] * (random.f64() - 0.5));
        format!("{x:.3} {y:.3} {z:.3} {}\n", weight(index))
    };
    (0..count).map(line).collect()
}

/// The hardware gives the bytes of the model, which knows nothing of classes or leaves, in about the predicted cycles.
#[track_caller]
fn is_exact(particles: &str) {
    let folder = Folder::new();
    let (file, stats) = (folder.file("particles.txt", particles), folder.path("stats.json"));
    let grid = "--grid 1/64 --bin-width 1/4";
    let simulated = exits(0, &format!("histogram {{}} {grid} {DESIGN} --stats {{}}"), &[&file, &stats], "");
    assert_eq!(simulated.stdout, model(&format!("histogram {{}} {grid} --core rows"), &[&file]).stdout);
    let stats: serde_json::Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
    let predicted = exits(0, &format!("estimate pp {{}} {grid} {DESIGN} --json"), &[&file], "");
    assert_eq!(
        (&predicted.json()["passes"], &predicted.json()["bytes_read"]),
        (&stats["passes"], &stats["bytes_read"])
    );
    let error = predicted.number("cycles") / stats["cycles"].as_f64().unwrap() - 1.0;
    assert!(error.abs() < 0.03, "the cycles are off by {error}");
}

#[test]
fn two_clumps_put_every_pair_in_one_bin() {
    is_exact(&(cloud(900, [0.0; 3], [0.0; 3], |_| 1) + &cloud(1100, [200.0, 0.0, 0.0], [0.0; 3], |_| 2)));
}

#[test]
fn two_small_clouds_fill_some_lanes_sooner_than_others() {
    is_exact(&(cloud(1500, [0.0; 3], [0.7; 3], |_| 1) + &cloud(1400, [9.0, 0.0, 0.0], [0.4; 3], |_| 1)));
}

/// Each 256 pairs drain the whole window.
#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_clump_in_the_widest_window_is_slow_but_no_hang() {
    let (line, particles) = ("histogram - --core tiled --lanes 2 --window 4096", "0 0 0\n".repeat(1100) + "400 0 0\n");
    assert_eq!(exits(0, line, &[], particles).filled(), [(0.0, 1100.0 * 1099.0 / 2.0), (400.0, 1100.0)]);
}

#[test]
fn a_size_that_no_design_has_is_refused_as_it_was_typed() {
    for (flags, message) in [
        ("--core tiled --bins 0", "must be 64 to 32768, not 0"),
        ("--coord-bits 10 --window 2048", "--window 2048 is more than the design's 1024 bins"),
    ] {
        exits(1, &format!("histogram - {flags}"), &[], "0 0 0\n0 0 9\n").notes(message);
    }
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_long_rod() {
    is_exact(&cloud(1500, [0.0; 3], [2.0, 240.0, 2.0], |_| 1));
}

#[test]
fn strays_far_from_a_clump_and_a_class_of_one() {
    let strays = cloud(12, [0.0; 3], [140.0; 3], |index| if index == 0 { 77 } else { 1 });
    is_exact(&(cloud(1200, [0.0; 3], [12.0; 3], |_| 1) + &strays));
}

#[test]
fn signed_weights_and_zeros() {
    is_exact(&cloud(2500, [0.0; 3], [15.0; 3], |index| index as i32 % 5 - 2));
}

#[test]
fn leaves_too_wide_for_the_window() {
    is_exact(&cloud(250, [0.0; 3], [140.0; 3], |_| -3));
}

#[test]
fn weights_that_are_all_different() {
    is_exact(&cloud(200, [0.0; 3], [8.0; 3], |index| 317 * index as i32 - 32768));
}

#[test]
fn particles_without_a_pair_or_a_weight_need_no_pass() {
    for particles in ["1 2 3 5\n", "0 0 0 0\n1 1 1 0\n"] {
        let simulated = exits(0, &format!("histogram - {DESIGN} --json"), &[], particles);
        assert_eq!((simulated.number("passes"), &simulated.json()["bins"][0]["sum"]), (0.0, &0.into()));
    }
}

#[test]
fn shards_and_several_devices_give_the_same_bytes() {
    let folder = Folder::new();
    let file = folder.file("particles.txt", cloud(700, [0.0; 3], [20.0; 3], |index| 1 + index as i32 % 3));
    let line = format!("histogram {{}} {DESIGN}");
    let (whole, parts) = (model(&line, &[&file]).stdout, [folder.path("1.part"), folder.path("2.part")]);
    assert_eq!(exits(0, &format!("{line} --device sim --device sim"), &[&file], "").stdout, whole);
    for (number, part) in (1..).zip(&parts) {
        exits(0, &format!("{line} --shard {number}/2 -o {{}}"), &[&file, part], "");
    }
    assert_eq!(exits(0, &format!("{line} --merge {{}} {{}}"), &[&file, &parts[0], &parts[1]], "").stdout, whole);
}

#[test]
fn distances_beyond_the_bins_are_refused_on_every_engine() {
    for engine in ["sim", "model"] {
        exits(
            1,
            &format!("histogram - --grid 1/64 --bin-width 1/8 {DESIGN} --engine {engine}"),
            &[],
            "0 0 0\n0 0 200\n",
        )
        .notes("take 1603 bins of --core tiled, and the design has 1024; use --bins 4096 --coord-bits 16");
    }
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn only_a_large_job_with_few_weights_and_no_design_flags_is_given_this_core() {
    let folder = Folder::new();
    for (particles, weights, flags, core) in [
        ("20000", "8", "", "--core tiled --lanes"),
        ("2000", "1", "", "--lanes"),
        ("20000", "30000", "", "--lanes"),
        ("20000", "1", "--bin-width 1/256", "--lanes"),
        ("20000", "8", "--lanes 16", "--lanes"),
        ("20000", "8", "--bins 4096", "--lanes"),
    ] {
        let file = folder.file("ball", common::stdout(&["sphere", "--particles", particles, "--max-weight", weights]));
        model(&format!("histogram {{}} {flags}"), &[&file]).notes(&format!("design: hdlgen pp {core}"));
    }
    // A card holds what it holds. There is none, but the design is told before that shows.
    let card = folder.path("absent");
    exits(1, "histogram {} --device {}", &[&folder.path("ball"), &card], "").notes("design: hdlgen pp --lanes");
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_lysozyme_and_its_hydration_layer_fit_the_measured_curve() {
    let [structure, curve] = data(["6lyz.pdb", "lyzexp.dat"]);
    let line = format!("spectrum {{}} --fit {{}} --json {DESIGN}");
    let (simulated, modelled) = (exits(0, &line, &[&structure, &curve], ""), model(&line, &[&structure, &curve]));
    assert!(simulated.number("chi2") <= 1.05 * 0.202);
    assert_eq!(simulated.json()["i_fitted"], modelled.json()["i_fitted"]);
}
