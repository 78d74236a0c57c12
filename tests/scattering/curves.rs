//! Measured curves that do not say everything: the unit of q, and sigma.

use crate::common::Folder;
use crate::{Printed, data, exits, model};

const GOLD: &str = "examples/gold.xyz";

/// The example's rows of `q I sigma`.
fn gold_rows() -> impl Iterator<Item = [f64; 3]> {
    let rows = include_str!("../../examples/gold.dat").lines().filter(|line| !line.starts_with('#'));
    rows.map(|row| row.split(' ').flat_map(str::parse).collect::<Vec<f64>>().try_into().unwrap())
}

#[track_caller]
fn fit(code: i32, structure: &str, rows: impl Iterator<Item = String>, flags: &str) -> Printed {
    let folder = Folder::new();
    let curve = folder.file("curve", rows.map(|row| row + "\n").collect::<String>());
    exits(code, &format!("spectrum {{}} --fit {{}} --json --engine model {flags}"), &[structure, &curve], "")
}

#[test]
fn the_unit_is_the_one_that_fits_clearly_better() {
    for (factor, unit) in [(1.0, "A"), (10.0, "nm")] {
        let wide_angle =
            || gold_rows().filter(|row| row[0] >= 0.8).map(|[q, i, sigma]| format!("{} {i} {sigma}", factor * q));
        let (guessed, told) = (fit(0, GOLD, wide_angle(), ""), fit(0, GOLD, wide_angle(), &format!("--q-unit {unit}")));
        assert_eq!(guessed.notes(&format!("in 1/{unit},")).json()["i_fitted"], told.json()["i_fitted"]);
        assert!(guessed.number("chi2") < 1.3);
    }
    // Errors that are far too small make both fits poor.
    let poor = fit(0, GOLD, gold_rows().map(|[q, i, sigma]| format!("{q} {i} {}", sigma / 30.0)), "");
    assert!(poor.notes("in 1/A,").number("chi2") > 500.0);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_proteins_curve_may_reach_3_inverse_angstroms() {
    let [lysozyme] = data(["6lyz.pdb"]);
    let rows = model("spectrum {} --q-max 3 --points 31", &[&lysozyme]).rows();
    let found = fit(0, &lysozyme, rows[1..].iter().map(|row| format!("{} {} {}", row[0], row[1], 0.02 * row[1])), "");
    assert_eq!(found.notes("in 1/A,").number("q_max"), 3.0);
}

#[test]
fn a_unit_that_the_fit_cannot_tell_is_asked_for() {
    let folder = Folder::new();
    let (point, flat) = (folder.file("point", "0 0 0"), || (1..30).map(|at| format!("0.{at:02} {} 1", 5 + at % 2)));
    fit(1, &point, flat(), "").notes("pass --q-unit A or --q-unit nm");
    fit(0, &point, flat(), "--q-unit A");
}

/// The example's curve is 2e-6 of the exact sum.
#[test]
fn without_sigma_no_single_point_decides_the_fit() {
    for stray in [1e-9, 0.0, -1e-3] {
        let rows = gold_rows().enumerate().map(|(at, [q, i, _])| format!("{q} {}", if at == 100 { stray } else { i }));
        let found = fit(0, GOLD, rows, "");
        assert!(
            (found.number("scale") / 2e-6 - 1.0).abs() < 0.02 && found.json()["q"].as_array().unwrap().len() == 200
        );
    }
}

#[test]
fn points_at_or_below_zero_are_plotted_as_residuals_and_counted() {
    let folder = Folder::new();
    let rows =
        gold_rows().enumerate().map(|(at, [q, i, sigma])| format!("{q} {} {sigma}\n", if at >= 197 { -i } else { i }));
    let curve = folder.file("curve", rows.collect::<String>());
    model("spectrum {} --fit {} --plot {}", &[GOLD, &curve, &folder.path("fit.svg")]).notes("3 points with I ≤ 0");
    let svg = folder.read("fit.svg");
    // 197 above, 200 below, and two in the legend.
    assert!(svg.contains("3 points with I ≤ 0") && svg.matches("<circle").count() == 399);
}
