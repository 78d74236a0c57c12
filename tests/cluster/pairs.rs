//! `histogram` and `spectrum` in shards.

use crate::Site;
use crate::common::real_data;

/// Seeded rows of x y z weight, in a cube with this edge.
fn cloud(count: usize, edge: f64, weight: impl Fn(f64) -> f64) -> String {
    let mut random = fastrand::Rng::with_seed(5);
    let row = |_| {
        let [x, y, z, share] = [(); 4].map(|()| random.f64());
        format!("{:.3} {:.3} {:.3} {}\n", x * edge, y * edge, z * edge, weight(share))
    };
    (0..count).map(row).collect()
}

/// The example's curve without its header, with q multiplied.
fn curve(site: &Site, times: f64) -> String {
    let row = |row: &str| {
        let (q, rest) = row.split_once(' ').unwrap();
        format!("{:.5} {rest}\n", q.parse::<f64>().unwrap() * times)
    };
    site.0.read("gold.dat").lines().filter(|line| !line.starts_with('#')).map(row).collect()
}

#[test]
fn merged_parts_give_the_bytes_of_an_unsharded_run() {
    let site = Site::new();
    site.0.file("signed", cloud(300, 40.0, |share| (share * 20.0).round() - 7.0));
    // Weights over many decades make several terms, whose sums are added as floats.
    site.0.file("decades", cloud(300, 40.0, |share| 10f64.powf(6.0 * share)));
    site.0.file("salt.xyz", "3\n\nNa 0 0 0\nCl 2.8 0 0\nO 0 3 1\n");
    site.0.file("one", "1 2 3\n");
    for (line, counts) in [
        ("histogram signed --moments --grid 0.1 --bin-width 0.8", &[1, 4][..]),
        ("histogram decades", &[7]),
        ("histogram one", &[2]),
        ("spectrum decades --points 20", &[3]),
        ("spectrum salt.xyz", &[2, 9]),
        ("spectrum gold.xyz --fit gold.dat --offset", &[3]),
    ] {
        counts.iter().for_each(|&count| site.assert_merges(line, count));
    }
}

#[test]
fn shards_share_the_pairs_equally() {
    let site = Site::new();
    site.0.file("points", cloud(1000, 50.0, |_| 1.0));
    let shares = site.shares("histogram points", 4);
    assert_eq!(shares.iter().sum::<u64>(), 1000 * 999 / 2);
    assert!(shares.iter().all(|pairs| pairs.abs_diff(1000 * 999 / 8) < 1000), "{shares:?}");
}

#[test]
fn parts_of_the_model_the_simulator_and_two_opencl_devices_merge() {
    let (site, line) = (Site::new(), "histogram decades --grid 1 --bin-width 1");
    site.0.file("decades", cloud(200, 40.0, |share| 10f64.powf(6.0 * share)));
    let merge = site.shards(line, "part", 3);
    site.exits(0, &format!("{line} --device opencl:0 --device opencl:0 --shard 3/3 -o part3"));
    site.exits(0, &format!("{line} --lanes 2 --engine sim --shard 2/3 -o part2"));
    assert_eq!(site.exits(0, &format!("{line} {merge}")).stdout, site.whole(line));
}

#[test]
fn a_histogram_needs_the_parts_very_bins() {
    let site = Site::new();
    let merge = site.shards("histogram gold.xyz --grid 0.5 --bin-width 1", "part", 2);
    for flags in ["--grid 0.5 --bin-width 2", "--grid 0.25 --bin-width 1", "--grid 0.5 --bin-width 1 --moments"] {
        let message = format!("part1: made with --grid 0.5 --bin-width 1, and this command has {flags}");
        site.assert_refused(&format!("histogram gold.xyz {flags} {merge}"), &message);
    }
}

#[test]
fn parts_serve_any_curve_that_their_bins_are_fine_enough_for() {
    let site = Site::new();
    site.0.file("points", cloud(400, 100.0, |_| 1.0));
    let merge = site.shards("spectrum points --q-max 0.9", "part", 3);
    for flags in ["--q-max 0.4", "--fit gold.dat --q-max 0.6", "--q-max 0.4 --bin-width 0.25"] {
        let merged = site.exits(0, &format!("spectrum points {flags} {merge}"));
        assert_eq!(merged.stdout, site.whole(&format!("spectrum points {flags}")), "{flags}");
    }
    // 100 A in 15 bits, and 1/32 of 1/q rounded down.
    let made_with = "part1: made with --grid 0.00390625 --bin-width 0.03125";
    site.assert_refused(
        &format!("spectrum points --q-max 1.1 {merge}"),
        &format!("{made_with}, too coarse for q up to 1.1"),
    );
    for flags in ["--grid 1/64", "--bin-width 1/128", "--moments"] {
        site.assert_refused(&format!("spectrum points {flags} {merge}"), &format!("{made_with}, and this command has"));
    }
}

#[test]
fn other_bins_that_are_fine_enough_are_taken_as_they_are_with_a_note() {
    let site = Site::new();
    // The default is a grid of 1/2048 and bins of 1/128, though with moments 1/4 would do.
    for flags in ["--grid 0.0005 --bin-width 0.004", "--grid 0.00048828125 --bin-width 0.25"] {
        let line = format!("spectrum gold.xyz {flags}");
        let merged = site.exits(0, &format!("spectrum gold.xyz {}", site.shards(&line, "part", 2)));
        assert_eq!(merged.stdout, site.whole(&line));
        assert!(merged.stderr.contains(&format!("part1: made with {flags} --moments, which is fine enough")));
    }
    for flags in ["--bin-width 0.5", "--grid 0.25 --bin-width 0.25"] {
        let merge = site.shards(&format!("spectrum gold.xyz {flags}"), "part", 2);
        site.assert_refused(&format!("spectrum gold.xyz {merge}"), "too coarse for q up to 0.5");
    }
}

#[test]
fn the_merge_settles_a_unit_of_q_that_the_shards_guessed() {
    let site = Site::new();
    site.0.file("angstrom.dat", curve(&site, 1.0));
    site.0.file("nanometre.dat", curve(&site, 10.0));
    let line = |file| format!("spectrum gold.xyz --fit {file} --q-max 1.5");
    site.assert_merges(&line("angstrom.dat"), 2);
    site.assert_merges(&line("nanometre.dat"), 2);
    let shard = site.exits(0, &format!("{} --engine model --shard 1/2 -o part1", line("nanometre.dat")));
    assert!(shard.stderr.contains("the bins are for q in 1/A, a guess"), "{}", shard.stderr);
}

#[test]
fn parts_for_nanometres_never_make_a_curve_in_angstroms_pass_for_one() {
    let site = Site::new();
    site.0.file("points", cloud(400, 100.0, |_| 1.0));
    let spectrum = site.whole("spectrum points --q-max 1.5 --points 60");
    let row = |row: &str| format!("{row} {}\n", row.split_once(' ').unwrap().1.parse::<f64>().unwrap() / 20.0);
    site.0.file("own.dat", spectrum.lines().filter(|line| !line.starts_with('#')).skip(1).map(row).collect::<String>());
    let merge = site.shards("spectrum points --fit own.dat --q-unit nm", "part", 2);
    let message = "too coarse for q up to 1.5 1/A; run the shards again with this command, and with --q-unit";
    site.assert_refused(&format!("spectrum points --fit own.dat {merge}"), message);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_lysozyme_is_fitted_from_parts_that_were_made_without_a_curve() {
    let site = Site::new();
    for name in ["6lyz.pdb", "lyzexp.dat", "lyzexp_nm.dat"] {
        std::fs::copy(real_data(&format!("data/scattering/{name}")), site.0.path(name)).unwrap();
    }
    let merge = site.shards("spectrum 6lyz.pdb --q-max 0.9", "part", 5);
    for line in ["spectrum 6lyz.pdb --fit lyzexp.dat", "spectrum 6lyz.pdb --fit lyzexp_nm.dat --c1 1.01"] {
        assert_eq!(site.exits(0, &format!("{line} {merge}")).stdout, site.whole(line));
    }
    site.assert_refused(&format!("spectrum 6lyz.pdb --vacuum {merge}"), "differs from this command in particles");
}
