//! P(r), S(Q), F(Q), G(r) and thermal motion, against formulas and another program.

use std::f64::consts::PI;

use super::common::{self, Folder, words};
use super::{data, exits, model, piped};

const BOND: f64 = 2.5;
const DIMER: &str = "2\n\nAu 0 0 0\nAu 1.5 2 0\n";

fn damping(b_iso: f64, q: f64) -> f64 {
    (-b_iso * q * q / (8.0 * PI * PI)).exp()
}

#[track_caller]
fn follows(rows: &[Vec<f64>], formula: impl Fn(f64) -> f64, tolerance: f64) {
    assert!(rows.len() > 10);
    for row in rows {
        assert!((row[1] - formula(row[0])).abs() <= tolerance, "{row:?}, not {}", formula(row[0]));
    }
}

#[test]
fn a_dimers_structure_functions_are_its_one_damped_ripple() {
    let rows =
        |function| piped(&format!("spectrum --function {function} --q-min 0.5 --q-max 20 --b-iso 0.4"), DIMER).rows();
    let reduced = |q: f64| (q * BOND).sin() / BOND * damping(0.4, q);
    follows(&rows("sq"), |q| 1.0 + reduced(q) / q, 1e-6);
    follows(&rows("fq"), reduced, 1e-5);
    assert_eq!([0, 100].map(|row| rows("sq")[row][0]), [0.5, 20.0]);
}

#[test]
fn unlike_atoms_are_weighed_against_their_mean() {
    // At Q = 0 the form factors are 6 and 8 electrons: 1 + 2 x 48 / (2 x 7^2).
    let rows = piped("spectrum --function sq --q-min 0", "2\n\nC 0 0 0\nO 0 0 1\n").rows();
    assert!((rows[0][1] - (1.0 + 48.0 / 49.0)).abs() < 1e-3, "{:?}", rows[0]);
}

#[test]
fn a_dimers_g_is_the_transform_of_that_ripple() {
    let rows =
        piped("spectrum --function gr --q-min 1.5 --q-max 18 --q-damp 0.1 --r-max 8 --r-step 0.07", DIMER).rows();
    let integral = |q: f64, r: f64| ((r - BOND) * q).sin() / (r - BOND) - ((r + BOND) * q).sin() / (r + BOND);
    follows(&rows, |r| (integral(18.0, r) - integral(1.5, r)) / (PI * BOND) * (-0.005 * r * r).exp(), 1e-3);
}

#[test]
fn a_spheres_p_is_the_analytic_one() {
    let (count, radius) = (6000.0, 30.0);
    let sphere = common::stdout(&words("sphere --particles 6000 --radius 30 --max-weight 1"));
    let formula = |r: f64| {
        let x = (r / radius).min(2.0);
        count * (count - 1.0) * 3.0 * x * x / radius * (1.0 - 0.75 * x + x.powi(3) / 16.0)
    };
    // The second step is no multiple of the bins.
    for flags in ["", "--r-step 1.3"] {
        follows(&piped(&format!("spectrum --function pr {flags}"), &*sphere).rows(), formula, 0.025 * formula(radius));
    }
}

#[test]
fn p_is_weighted_by_contrast_and_leaves_out_each_particle_with_itself() {
    let rows = piped("spectrum --function pr --r-step 0.5", "0 0 0 3\n0 0 1.2 -2\n0 0 4.3 5\n").rows();
    let filled: Vec<_> = rows.iter().filter(|row| row[1] != 0.0).map(|row| (row[0], row[1])).collect();
    assert_eq!(filled, [(1.25, -24.0), (3.25, -40.0), (4.25, 60.0)]);
}

#[test]
fn the_b_that_made_a_curve_is_found_again() {
    let (folder, places) = (Folder::new(), [0.0, 2.0, 5.0, 9.0f64]);
    let intensity = |q: f64| {
        let pairs = places.iter().flat_map(|a| places.iter().filter(move |b| *b > a).map(move |b| q * (b - a)));
        7.0 * (4.0 + 2.0 * damping(0.83, q) * pairs.map(|x| x.sin() / x).sum::<f64>())
    };
    let curve: String =
        (1..200).map(|step| f64::from(step) / 20.0).map(|q| format!("{q} {} 0.01\n", intensity(q))).collect();
    let files = [folder.file("line", places.map(|x| format!("{x} 0 0\n")).concat()), folder.file("curve", curve)];
    let fit = |flags| model(&format!("spectrum {{}} --fit {{}} --q-unit A --json {flags}"), &[&files[0], &files[1]]);
    let (rigid, fitted) = (fit(""), fit("--b-iso fit --q-min 0.5"));
    assert!((fitted.number("b_iso") - 0.83).abs() < 1e-3 && (fitted.number("scale") - 7.0).abs() < 1e-3);
    assert!(fitted.number("chi2") < 1e-3 && fit("--b-iso 0.83").number("chi2") < 1e-3 && rigid.number("chi2") > 100.0);
    assert_eq!((&fitted.json()["q"][0], fitted.number("updates")), (&0.5.into(), 6.0));
}

#[test]
fn what_makes_no_sense_is_refused_with_the_reason() {
    let table = "0 0 0 1\n1 0 0 2\n";
    for (code, flags, input, reason) in [
        (1, "--function gr", table, "no density of atoms"),
        (1, "--function sq", &super::CARBON.to_string(), "pass --vacuum"),
        (1, "--chains A", DIMER, "only PDB and mmCIF"),
        (1, "--function pr --r-step 1e-6", table, "finer than the bins"),
        (1, "--function gr --r-step 1e-6", DIMER, "raise --r-step"),
        (2, "--function pr --b-iso 1", table, "no --b-iso"),
        (2, "--function pr --q-max 1", table, "no --q-min or --q-max"),
        (2, "--function gr --fit examples/gold.dat", DIMER, "a measured I(q)"),
        (2, "--function fq --q-damp 0.1", DIMER, "damps G(r)"),
        (2, "--function gr --points 9", DIMER, "--r-step"),
        (2, "--r-max 9", DIMER, "no --r-max"),
        (2, "--b-iso fit", DIMER, "give it with --fit"),
        (2, "--q-min 0.6", DIMER, "below --q-max"),
        (2, "examples/gold.xyz", DIMER, "give it with --fit"),
    ] {
        exits(code, &format!("spectrum - --engine model {flags}"), &[], input).notes(reason);
    }
    exits(2, "histogram - --model all", &[], DIMER).notes("only with `spectrum`");
}

/// From DebyeCalculator 1.1.1, in double precision with Q in steps of 0.002. It counts each pair once, so it gives half
/// of G, and for S half of S - 1.
#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_an_oxide_nanoparticle_is_as_debyecalculator_has_it() {
    let [oxide] = data(["AntiFluorite_Co2O_r10.xyz"]);
    let rows = |flags| model(&format!("spectrum {{}} --b-iso 0.3 {flags}"), &[&oxide]).rows();
    let (g, s) = (rows("--function gr --q-damp 0.04"), rows("--function sq --points 481"));
    for (r, half) in [(0.5, -0.2692), (1.85, -0.7979), (2.14, 1.1213), (3.02, -1.7716), (3.54, 2.6247), (10.0, 2.0846)]
    {
        let row = g.iter().find(|row| row[0] == r).unwrap();
        assert!((row[1] - 2.0 * half).abs() < 0.02, "{row:?}");
    }
    for (q, half) in [(1.0, -0.4699), (2.55, 0.5731), (4.15, -0.4145), (10.0, -0.326), (20.0, -0.0485)] {
        let row = s.iter().find(|row| row[0] == q).unwrap();
        assert!((row[1] - 1.0 - 2.0 * half).abs() < 0.003, "{row:?}");
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_lysozymes_p_starts_at_zero_and_gives_its_radius_of_gyration() {
    let [lysozyme] = data(["6lyz.pdb"]);
    let (rows, spectrum) =
        (model("spectrum {} --function pr", &[&lysozyme]).rows(), model("spectrum {} --json", &[&lysozyme]));
    let second_moment = rows.iter().map(|row| row[1] * row[0] * row[0]).sum::<f64>() * (rows[1][0] - rows[0][0]);
    assert!(((second_moment / spectrum.number("i0") / 2.0).sqrt() / spectrum.number("rg") - 1.0).abs() < 1e-3);
    assert_eq!(rows[0][1], 0.0);
}
