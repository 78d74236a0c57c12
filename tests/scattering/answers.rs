//! Default flags against answers from outside: the exact Debye sum, and FoXS.

use std::collections::HashMap;
use std::f64::consts::PI;
use std::fs;

use crate::{data, model, piped};

/// Structure, curve, and the chi-squared of FoXS 2.24.
const FITS: [(&str, &str, f64); 4] = [
    ("6lyz.pdb", "lyzexp.dat", 0.202),
    ("2epe.pdb", "2epe.dat", 1.114),
    ("3KFO.pdb", "23922_merge.dat", 8.76),
    ("3KFO-fill.B99990005.pdb", "23922_merge.dat", 1.312),
];

/// The relative errors of rows of `q I`, in rising order, against the Debye sum over every pair's own distance.
/// Each particle's form factor is its fourth number times `form_factor` of the row.
fn errors(rows: &[Vec<f64>], particles: &[Vec<f64>], form_factor: impl Fn(usize) -> f64) -> Vec<f64> {
    // Equal distances, as a crystal's are, share one sine.
    let mut products: HashMap<u64, f64> = HashMap::new();
    for (index, a) in particles.iter().enumerate() {
        for b in &particles[..index] {
            let square: f64 = (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum();
            *products.entry((square * 1e8).round() as u64).or_default() += a[3] * b[3];
        }
    }
    let pairs: Vec<_> = products.into_iter().map(|(square, sum)| ((square as f64 / 1e8).sqrt(), sum)).collect();
    let self_pairs: f64 = particles.iter().map(|particle| particle[3].powi(2)).sum();
    let error = |(index, row): (usize, &Vec<f64>)| {
        let sinc = |x: f64| if x == 0.0 { 1.0 } else { x.sin() / x };
        let sum: f64 = pairs.iter().map(|(distance, product)| product * sinc(row[0] * distance)).sum();
        (row[1] / (form_factor(index).powi(2) * (self_pairs + 2.0 * sum)) - 1.0).abs()
    };
    let mut errors: Vec<f64> = rows.iter().enumerate().map(error).collect();
    errors.sort_by(f64::total_cmp);
    errors
}

fn numbers(line: &str) -> Vec<f64> {
    line.split_whitespace().flat_map(str::parse).collect()
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_gold_crystal_follows_the_exact_debye_sum() {
    let [gold] = data(["au_sphere_r23.xyz"]);
    let text = fs::read_to_string(&gold).unwrap();
    let atoms: Vec<_> = text.lines().skip(2).map(|line| [numbers(line), vec![1.0]].concat()).collect();
    let rows = model("spectrum {} --q-max 10", &[&gold]).rows();
    let one_atom = piped(&format!("spectrum --q-max 10 --points {}", rows.len()), "Au 0 0 0").rows();
    let errors = errors(&rows, &atoms, |row| one_atom[row][1].sqrt());
    let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
    println!("gold, {} values of q: median error {:.4}%, worst {:.4}%", rows.len(), 100.0 * median, 100.0 * worst);
    assert!(atoms.len() == 3043 && median <= 0.001 && worst <= 0.01, "{median} {worst}");
}

#[test]
fn an_atom_of_gold_scatters_as_the_international_tables_say() {
    const CROMER_MANN: [(f64, f64); 5] =
        [(16.8819, 0.4611), (18.5913, 8.6216), (25.5582, 1.4826), (5.86, 36.3956), (12.0658, 0.0)];
    for row in piped("spectrum --q-max 10 --points 11", "Au 0 0 0").rows() {
        let expected: f64 = CROMER_MANN.iter().map(|(a, b)| a * (-b * (row[0] / (4.0 * PI)).powi(2)).exp()).sum();
        assert!((row[1].sqrt() / expected - 1.0).abs() < 0.003, "{row:?}, not {expected} squared");
    }
}

/// Contrasts of both signs that are no whole numbers, at random and on a lattice of voxels.
#[test]
fn tables_of_real_weights_follow_the_exact_debye_sum() {
    let mut random = fastrand::Rng::with_seed(1);
    for on_lattice in [false, true] {
        let particle = |index: usize| {
            let voxel = [index % 8, index / 8 % 8, index / 64];
            let place = voxel.map(|at| 3.7 * if on_lattice { at as f64 } else { 8.0 * random.f64() });
            [&place[..], &[3.0 * random.f64() - 1.0]].concat()
        };
        let particles: Vec<_> = (0..512).map(particle).collect();
        let table: String = particles.iter().map(|p| format!("{} {} {} {}\n", p[0], p[1], p[2], p[3])).collect();
        let printed = piped("spectrum --q-max 2 --points 41", table);
        let worst = errors(&printed.notes("weights were scaled by").rows(), &particles, |_| 1.0)[40];
        assert!(worst < 0.003, "lattice {on_lattice}: {worst}");
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_measured_curves_fit_within_five_percent_of_foxs() {
    for (structure, curve, foxs) in FITS {
        let [structure, curve] = data([structure, curve]);
        let printed = model("spectrum {} --fit {}", &[&structure, &curve]);
        // From the table's own columns, so that a wrong formula cannot flatter it.
        let rows = printed.rows();
        let chi2 = rows.iter().map(|row| ((row[1] - row[3]) / row[2]).powi(2)).sum::<f64>() / rows.len() as f64;
        assert!(chi2 <= 1.05 * foxs, "{structure}: {chi2}");
        let stated = printed.stdout.lines().find_map(|line| line.strip_prefix("# chi2 = ")).unwrap();
        assert!((stated.parse::<f64>().unwrap() / chi2 - 1.0).abs() < 1e-4);
        assert!(!printed.stderr.contains("skipped"), "{}", printed.stderr);
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_protein_is_the_same_from_pdb_and_from_mmcif() {
    let [pdb, mmcif] = data(["6lyz.pdb", "6LYZ.cif"]);
    assert_eq!(model("spectrum {}", &[&pdb]).stdout, model("spectrum {}", &[&mmcif]).stdout);
}
