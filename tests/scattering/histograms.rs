//! Histograms worked by hand, their input, and the sphere.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::common::{self, Folder, words};
use crate::{exits, piped};

/// Distances of 5, 12 and 13.
const TRIANGLE: &str = "-1 -2 -3 2\n2 2 -3 -3\n2 2 9 5\n";
const PUBLISHED: &str = "histogram --grid 1 --bin-width 1";

#[test]
fn each_pair_adds_its_weight_product_to_the_floor_of_its_distance() {
    assert_eq!(piped(PUBLISHED, TRIANGLE).filled(), [(5.0, -6.0), (12.0, -15.0), (13.0, 10.0)]);
    let rows = piped("histogram --grid 1 --bin-width 4 --moments", TRIANGLE).rows();
    assert_eq!(rows[1], [4.0, 8.0, -6.0, -6.0 * 25.0]);
    assert_eq!(rows[3..], [[12.0, 16.0, -5.0, 10.0 * 169.0 - 15.0 * 144.0]]);
}

#[test]
fn an_atoms_weight_is_its_atomic_number() {
    assert_eq!(piped(PUBLISHED, "2\n\nAu 0 0 0\nO 0 0 2\n").filled(), [(2.0, 79.0 * 8.0)]);
}

#[test]
fn sums_are_in_the_files_own_units() {
    for (weights, sum) in
        [(["0.5", "0.5"], 0.25), (["0.3", "1.1"], 0.33), (["1e6", "3e6"], 3e12), (["1000.37", "0.001"], 1.00037)]
    {
        let particles = format!("0 0 0 {}\n0 0 1 {}\n", weights[0], weights[1]);
        assert_eq!(piped(PUBLISHED, &*particles).filled(), [(1.0, sum)]);
        assert_eq!(piped(&format!("{PUBLISHED} --json"), particles).number("weight_scale"), 1.0);
    }
    let with_moments = piped(&format!("{PUBLISHED} --moments"), "0 0 0 0.5\n0 0 2 0.5\n").rows();
    assert_eq!(with_moments[2], [2.0, 3.0, 0.25, 1.0]);
}

#[test]
fn one_particle_has_an_empty_histogram() {
    assert_eq!(piped(PUBLISHED, "1 2 3").rows(), [[0.0, 1.0, 0.0]]);
}

#[test]
fn a_far_particle_is_reached_through_windows() {
    let printed = piped(&format!("{PUBLISHED} --json"), "0 0 0\n0 0 1\n0 0 100000\n");
    let report = printed.json();
    let filled = report["bins"].as_array().unwrap().iter().filter(|bin| bin["sum"] == 1);
    assert_eq!(filled.map(|bin| bin["r_low"].as_f64().unwrap()).collect::<Vec<_>>(), [1.0, 99_999.0, 100_000.0]);
    assert!(printed.notes("--coord-bits 17").number("windows") > 1.0);
}

#[test]
fn a_file_reads_the_same_gzipped_or_in_utf16() {
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(TRIANGLE.as_bytes()).unwrap();
    let utf16 = format!("\u{feff}{TRIANGLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [gzip.finish().unwrap(), utf16] {
        assert_eq!(piped(PUBLISHED, saved).stdout, piped(PUBLISHED, TRIANGLE).stdout);
    }
}

#[test]
fn bad_input_is_named_by_file_line_and_cause_and_nothing_is_written() {
    let folder = Folder::new();
    for (text, message) in [
        ("1\n\nXx 0 0 0\n", "in:3: 'Xx' is not a known element"),
        ("0 0 0\n0 inf 0\n", "in:2: y is 'inf', which is not finite"),
        ("", "in: no particles"),
    ] {
        exits(1, "histogram {} -o {}", &[&folder.file("in", text), &folder.path("out")], "").notes(message);
        assert!(!folder.root().join("out").exists());
    }
    exits(1, "histogram - --grid 1 --bin-width 3", &[], TRIANGLE).notes("times a power of two; try 4");
    exits(2, "histogram - --grid 0", &[], "").notes("expected a length");
}

/// Of the pairs in a ball of radius R, 15/32 are closer than R.
#[test]
fn a_sphere_is_filled_evenly_and_comes_again_from_its_seed() {
    let sphere = |seed: u32| common::stdout(&words(&format!("sphere --particles 3000 --radius 32 --seed {seed}")));
    let bins = piped("histogram --bin-width 32", sphere(1)).filled();
    let pairs = 3000.0 * 2999.0 / 2.0;
    assert_eq!(bins.iter().map(|bin| bin.1).sum::<f64>(), pairs);
    assert!((bins[0].1 / pairs - 15.0 / 32.0).abs() < 0.02, "{bins:?}");
    assert!(sphere(1) == sphere(1) && sphere(1).lines().last() != sphere(2).lines().last());
}
