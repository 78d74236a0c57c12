//! Inputs that other tools get wrong.

use std::fs;

use crate::common::Folder;
use crate::{Printed, data, model, piped};

/// An atom at `z`, with no element column. `name` has four columns, and a fifth for the alternate location.
fn atom(serial: &str, name: &str, residue: &str, z: f64) -> String {
    format!("ATOM  {serial:>5} {name:5}{residue:>3} A   1       0.000   0.000{z:8.3}\n")
}

fn histogram(records: &[String]) -> Printed {
    piped("histogram --grid 1 --bin-width 1", records.concat())
}

/// Fits the example's curve, with each row of `q I sigma` written by `rewrite`.
fn fit_rewritten(rewrite: impl Fn(usize, [f64; 3]) -> String) -> Printed {
    let rows = include_str!("../../examples/gold.dat").lines().filter(|line| !line.starts_with('#'));
    let rows = rows.map(|row| row.split(' ').flat_map(str::parse).collect::<Vec<f64>>().try_into().unwrap());
    let folder = Folder::new();
    let curve = folder.file("curve", rows.enumerate().map(|(at, row)| rewrite(at, row) + "\n").collect::<String>());
    model("spectrum examples/gold.xyz --fit {} --json", &[&curve])
}

#[test]
fn the_place_of_ca_in_its_columns_tells_carbon_from_calcium() {
    let beside_nitrogen = |name| histogram(&[atom("1", " N", "LIG", 0.0), atom("2", name, "LIG", 3.0)]).filled();
    assert_eq!([" CA", "CA"].map(beside_nitrogen), [[(3.0, 7.0 * 6.0)], [(3.0, 7.0 * 20.0)]]);
}

#[test]
fn an_atom_at_two_alternate_locations_is_one_atoms_worth() {
    let atoms = [atom("1", " N", "SER", 0.0), atom("2", " OG A", "SER", 3.0), atom("3", " OG B", "SER", 4.0)];
    assert_eq!(histogram(&atoms).filled(), [(3.0, 7.0 * 8.0)]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_of_models_of_different_sizes_the_first_is_read_unless_another_is_picked() {
    let [nmr] = data(["1LCD.pdb"]);
    let first = model("histogram {} --json --keep-waters", &[&nmr]);
    assert_eq!(first.notes("read the first of 3 models; --model picks another").number("particles"), 1137.0);
    assert_eq!(model("histogram {} --json --keep-waters --model 3", &[&nmr]).number("particles"), 1122.0);
}

#[test]
fn serial_numbers_past_99999_are_read() {
    let atoms = [atom("99999", " N", "GLY", 0.0), atom("A0000", " O", "GLY", 2.0)];
    assert_eq!(histogram(&atoms).filled(), [(2.0, 7.0 * 8.0)]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_curve_in_inverse_nanometres_gives_the_same_fit_with_a_note_unless_a_flag_overrides() {
    let [structure, angstroms, nanometres] = data(["6lyz.pdb", "lyzexp.dat", "lyzexp_nm.dat"]);
    let fit =
        |curve: &str, flags: &str| model(&format!("spectrum {{}} --fit {{}} --json {flags}"), &[&structure, curve]);
    let (expected, folder, text) = (fit(&angstroms, "").number("chi2"), Folder::new(), fs::read_to_string(&nanometres));
    let rows = text.as_ref().unwrap().lines().filter(|line| !line.contains("nm"));
    let unlabelled = folder.file("curve", rows.collect::<Vec<_>>().join("\n"));
    for (curve, reason) in [(&nanometres, "as its header says"), (&unlabelled, "as suits its range")] {
        let chi2 = fit(curve, "").notes(&format!("in 1/nm, {reason}")).number("chi2");
        assert!((chi2 / expected - 1.0).abs() < 1e-3, "{chi2}");
    }
    let overridden = fit(&nanometres, "--q-unit A --q-max 1");
    assert!(overridden.number("chi2") > 10.0 * expected && !overridden.stderr.contains("1/nm"));
}

#[test]
fn rows_of_nan_or_of_sigma_zero_are_skipped_and_counted() {
    let clean = fit_rewritten(|_, [q, i, sigma]| format!("{q} {i} {sigma}"));
    let dirty = fit_rewritten(|at, [q, i, sigma]| match at {
        5 => format!("nan nan nan\n{q} nan {sigma}\n{q} {i} 0\n{q} {i} {sigma}"),
        _ => format!("{q} {i} {sigma}"),
    });
    assert_eq!(dirty.notes("skipped 3 of 203 rows (the first at line 6)").number("chi2"), clean.number("chi2"));
}

#[test]
fn a_curve_of_two_columns_is_fitted_with_stated_weights() {
    let stated = fit_rewritten(|_, [q, i, _]| format!("{q} {i} {}", 0.05 * i));
    let bare = fit_rewritten(|_, [q, i, _]| format!("{q} {i}"));
    assert_eq!(bare.notes("takes sigma as 5% of I").number("chi2"), stated.number("chi2"));
}

#[test]
fn two_clumps_of_5000_have_exactly_25_million_pairs_in_one_bin() {
    let bins = piped("histogram", "0 0 0 1\n30 40 0 1\n".repeat(5000)).filled();
    assert_eq!(bins, [(0.0, 5000.0 * 4999.0), (50.0, 25_000_000.0)]);
}

#[test]
fn two_points_in_one_place_scatter_as_one() {
    let rows = piped("spectrum --q-max 10", "1.5 2 3 2\n1.5 2 3 3\n").rows();
    assert!(rows.len() > 100 && rows.iter().all(|row| row[1] == 25.0), "{rows:?}");
}
