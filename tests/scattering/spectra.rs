//! The fit's flags, the plot, and curves that cannot be used.

use crate::common::Folder;
use crate::{exits, model, piped};

const ALANINE: &str = "\
ATOM      1  CB  ALA A   1       0.000   0.000   0.000  1.00  0.00           C
HETATM    2  O   HOH A   2       0.000   0.000   3.000  1.00  0.00           O
";

/// The example's curve is 2e-6 of the exact sum, with noise as large as its sigma says.
#[test]
fn the_example_is_fitted_with_the_scale_that_made_it() {
    let fit = model("spectrum examples/gold.xyz --fit examples/gold.dat --json", &[]);
    assert!((fit.number("scale") / 2e-6 - 1.0).abs() < 0.01 && (0.7..1.3).contains(&fit.number("chi2")));
    assert!(fit.notes("--moments").json().get("c1").is_none());
}

/// A methyl group has 9 electrons, and displaces 16.44 + 3 x 5.15 cubic angstroms of water. A lone atom is wholly
/// accessible, and the water on it has 10 electrons and displaces 9.13 + 2 x 5.15.
#[test]
fn an_atom_in_solution_has_its_hydrogens_less_the_water_it_displaces_plus_its_layer() {
    let (displaced, layer) = (0.334 * 31.89, 10.0 - 0.334 * 19.43);
    for (flags, electrons) in [
        ("--vacuum", 6.0),
        ("--vacuum --keep-waters", 14.0),
        ("--c2 0", 9.0 - displaced),
        ("--c1 1.05 --c2 -2", 9.0 - 1.05f64.powi(3) * displaced - 2.0 * layer),
        ("", 9.0 - displaced + layer),
    ] {
        let forward = piped(&format!("spectrum {flags}"), ALANINE).rows()[0][1];
        assert!((forward.sqrt() - electrons.abs()).abs() < 0.01, "{flags}: {forward}");
    }
}

/// Two points 4 apart scatter 2 + 2 sin(4q) / 4q.
#[test]
fn offset_fits_a_constant_as_well() {
    let row = |q: f64| format!("{q} {} 0.1\n", 7.0 + 3.0 * (2.0 + 2.0 * (4.0 * q).sin() / (4.0 * q)));
    let folder = Folder::new();
    let curve = folder.file("curve", (1..50).map(|step| row(f64::from(step) / 25.0)).collect::<String>());
    let points = folder.file("points", "0 0 0\n0 0 4\n");
    let fit = model("spectrum {} --fit {} --json --offset", &[&points, &curve]);
    assert!((fit.number("scale") - 3.0).abs() < 1e-3 && (fit.number("offset") - 7.0).abs() < 1e-3);
    assert!(model("spectrum {} --fit {} --json", &[&points, &curve]).number("chi2") > 100.0);
}

#[test]
fn the_plot_has_the_curve_the_fit_and_the_residuals_and_a_files_name_stays_text() {
    let folder = Folder::new();
    let curve = folder.file("<a>&b.dat", include_str!("../../examples/gold.dat"));
    model("spectrum examples/gold.xyz --fit {} --plot {}", &[&curve, &folder.path("fit.svg")]);
    let svg = folder.read("fit.svg");
    assert!(
        ["gold.xyz against &lt;a&gt;&amp;b.dat", "fit, χ² = ", "residual / σ"].iter().all(|text| svg.contains(text))
    );
    // A dot for each of the 200 rows, in both panels, and one in the legend.
    assert_eq!(svg.matches("<circle").count(), 401);
}

#[test]
fn a_curve_that_cannot_be_fitted_is_refused_and_no_plot_is_left() {
    let folder = Folder::new();
    for (text, message) in [
        ("q I sigma\n0.1 nan 1\n0.2 1 0\n", "curve:2: no usable row"),
        ("0.1 1 1\n", "curve: this fit needs at least 2 usable rows, not 1"),
        ("0.1 1 1\n900 1 1\n", "form factors end at 75"),
    ] {
        let paths = [folder.file("curve", text), folder.path("fit.svg")];
        let line = "spectrum examples/gold.xyz --engine model --fit {} --plot {}";
        exits(1, line, &[&paths[0], &paths[1]], "").notes(message);
        assert!(!folder.root().join("fit.svg").exists());
    }
}

#[test]
fn a_grid_too_coarse_for_the_highest_q_gets_a_note() {
    let spectrum = |flags| piped(&format!("spectrum {flags}"), "0 0 0\n0 0 4\n");
    spectrum("--grid 1 --bin-width 1").notes("too coarse for an accurate I(q) up to q = 0.5");
    assert!(!spectrum("--grid 1/64 --bin-width 1/8").stderr.contains("too coarse"));
}

#[test]
fn messages_call_standard_input_by_that_name() {
    exits(1, "spectrum -", &[], "0 0 0\n0 0 x\n").notes("standard input:2: z is 'x'");
}
