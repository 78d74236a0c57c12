//! Which of a structure's atoms scatter, and as what.

use crate::{Atom, CARBON, data, in_vacuum, model, piped};

fn other<'a>(name: &'a str, residue: &'a str, element: &'a str, x: f64) -> Atom<'a> {
    Atom { name, residue, element, place: "A   2", at: [x, 0.0, 0.0], ..CARBON }
}

#[test]
fn blocks_between_ends_are_frames_only_if_they_repeat() {
    let (a, b) = (CARBON, Atom { place: "B   1", at: [4.0, 0.0, 0.0], ..CARBON });
    assert_eq!(in_vacuum("", format!("{a}END\n{b}END\n")).electrons(), 12.0);
    assert_eq!(in_vacuum("", format!("{a}END\n{a}END\n")).notes("first of 2 models").electrons(), 6.0);
    let moved = Atom { at: [7.0, 0.0, 0.0], ..b };
    let second = in_vacuum("--model 2", format!("{a}END\n{b}END\n{a}END\n{moved}END\n"));
    assert_eq!((second.electrons(), second.number("dmax")), (12.0, 7.0));
}

#[test]
fn solvent_is_left_out_under_all_its_names() {
    for residue in ["HOH", "SOLV", "SPCE", "OPC", "TIP5", "T3P", "W", "DUM"] {
        assert_eq!(in_vacuum("", format!("{CARBON}{}", other(" O", residue, "O", 3.0))).electrons(), 6.0, "{residue}");
    }
    let unnamed = [other(" O", "XYZ", "O", 3.0), other(" H1", "XYZ", "H", 4.0), other(" H2", "XYZ", "H", 2.0)];
    assert_eq!(in_vacuum("", format!("{CARBON}{}{}{}", unnamed[0], unnamed[1], unnamed[2])).electrons(), 6.0);
    // In the archive, OPC is a lipid.
    assert_eq!(in_vacuum("", format!("{CARBON}{}", other(" C1", "OPC", "C", 3.0))).electrons(), 12.0);
}

#[test]
fn a_water_models_massless_site_is_dropped() {
    for site in [" MW", " EPW", " M", " OM"] {
        let atoms = [" OW", " HW1", " HW2", site].map(|name| other(name, "TIP4", "", 3.0).to_string());
        assert_eq!(in_vacuum("--keep-waters", atoms.concat()).json()["formula"], "H2O", "{site}");
    }
}

#[test]
fn free_ions_are_solvent_and_bound_metals_are_not() {
    let (water, far, near) = (
        Atom { place: "A   3", ..other(" O", "HOH", "O", 3.0) },
        other(" K", "K", "K", 20.0),
        other("ZN", "ZN", "ZN", 2.1),
    );
    assert_eq!(in_vacuum("", format!("{CARBON}{water}{far}")).notes("free ions ('K')").electrons(), 6.0);
    assert_eq!(in_vacuum("--keep-waters", format!("{CARBON}{water}{far}")).electrons(), 33.0);
    assert_eq!(in_vacuum("", format!("{CARBON}{near}")).electrons(), 36.0);
    assert_eq!(in_vacuum("", format!("{far}")).electrons(), 19.0);
    let cluster: String = [20.0, 22.9, 25.8, 28.7].map(|x| other("AU", "AU", "AU", x).to_string()).concat();
    assert_eq!(in_vacuum("", format!("{CARBON}{cluster}")).json()["formula"], "CAu4");
}

#[test]
fn what_a_periodic_box_has_cut_is_made_whole() {
    let cell = |group: &str| format!("CRYST1   30.000   30.000   30.000  90.00  90.00  90.00 {group:11}   1\n");
    let at = |x, name, place| Atom { name, place, at: [x, 5.0, 5.0], ..CARBON };
    let dmax = |text: String| (in_vacuum("", text).number("dmax") * 1000.0).round() / 1000.0;
    let (bond, contact) = (
        format!("{}{}", at(29.5, " CA", "A   1"), at(1.0, " C", "A   1")),
        format!("{}{}", at(29.0, " CA", "A   1"), at(3.0, " CA", "B   1")),
    );
    assert_eq!([dmax(cell("P 1") + &bond), dmax(cell("P 1") + &contact)], [1.5, 4.0]);
    assert_eq!(dmax(cell("P 21 21 21") + &bond), 28.5);
    // A chain that goes on through the box is a crystal.
    let endless: String = (0..20).map(|step| at(1.5 * f64::from(step), " CA", "A   1").to_string()).collect();
    assert_eq!(dmax(cell("P 1") + &endless), 28.5);
    assert_eq!(dmax("2\nLattice=\"30 0 0 0 30 0 0 0 30\"\nC 29.5 0 0\nC 1 0 0\n".to_owned()), 1.5);
}

#[test]
fn a_shared_site_is_weighed_and_a_standard_residue_stays_whole() {
    let half = |atom| Atom { occupancy: 0.5, ..atom };
    let (iron, nickel) = (half(other("FE", "FE", "FE", 0.0)), half(other("NI", "NI", "NI", 0.0)));
    let shared = in_vacuum("", format!("{iron}{nickel}"));
    assert_eq!((shared.electrons(), &shared.json()["formula"]), (27.0, &"Fe0.5Ni0.5".into()));
    let lettered = format!("{}{}", Atom { alternate: 'A', ..iron }, Atom { alternate: 'B', ..nickel });
    assert_eq!(in_vacuum("", lettered).electrons(), 27.0);
    assert_eq!(in_vacuum("", format!("{}", half(CARBON))).electrons(), 6.0);
    // A column of zeros, or of charges, is no occupancy.
    for (ours, theirs) in [(0.0, 0.0), (-0.3, 0.5)] {
        let text = format!("{}{}", Atom { occupancy: ours, ..CARBON }, Atom { occupancy: theirs, ..iron });
        assert_eq!(in_vacuum("", text).electrons(), 32.0);
    }
}

#[test]
fn of_alternate_locations_the_likeliest_is_kept() {
    for residue in ["SER", "LIG"] {
        let at = |alternate, x, occupancy| Atom { alternate, occupancy, ..other(" OG", residue, "O", x) };
        let found = in_vacuum("", format!("{CARBON}{}{}", at('A', 3.0, 0.2), at('B', 4.0, 0.8)));
        assert_eq!((found.electrons(), found.number("dmax")), (14.0, 4.0), "{residue}");
    }
}

#[test]
fn a_column_of_elements_that_was_guessed_from_the_names_is_overruled() {
    assert_eq!(in_vacuum("", Atom { element: "CA", ..CARBON }.to_string()).json()["formula"], "C");
}

fn molecule(atoms: &[(&str, [f64; 3])]) -> String {
    atoms
        .iter()
        .map(|&(element, at)| Atom { name: element, residue: "LIG", element, at, ..CARBON }.to_string())
        .collect()
}

#[test]
fn a_ligand_gets_the_hydrogens_of_its_formula() {
    let zigzag = |step: i32| [1.27 * f64::from(step), 0.85 * f64::from(step % 2), 0.0];
    let ring = |radius: f64, pucker: f64, step: i32| {
        let (sine, cosine) = (f64::from(step) * std::f64::consts::FRAC_PI_3).sin_cos();
        [radius * cosine, radius * sine, pucker * f64::from(step % 2)]
    };
    let carbons =
        |count, place: &dyn Fn(i32) -> [f64; 3]| (0..count).map(|step| ("C", place(step))).collect::<Vec<_>>();
    for (atoms, formula) in [
        (carbons(10, &zigzag), "C10H22"),
        (carbons(6, &|step| ring(1.39, 0.0, step)), "C6H6"),
        (carbons(6, &|step| ring(1.45, 0.5, step)), "C6H12"),
        (vec![("C", [0.0; 3]), ("C", [1.33, 0.0, 0.0])], "C2H4"),
        (vec![("C", [0.0; 3]), ("C", [1.52, 0.0, 0.0]), ("O", [2.0, 1.35, 0.0])], "C2H6O"),
        // Acetate, as at pH 7, and acetamide.
        (vec![("C", [0.0; 3]), ("C", [1.52, 0.0, 0.0]), ("O", [2.1, 1.1, 0.0]), ("O", [2.1, -1.1, 0.0])], "C2H3O2"),
        (vec![("C", [0.0; 3]), ("C", [1.52, 0.0, 0.0]), ("O", [2.1, 1.08, 0.0]), ("N", [2.2, -1.15, 0.0])], "C2H5NO"),
        // Its own hydrogens are all that it gets.
        (vec![("C", [0.0; 3]), ("C", [1.52, 0.0, 0.0]), ("H", [-0.4, 1.0, 0.0])], "C2H"),
    ] {
        assert_eq!(piped("spectrum --json --points 2", molecule(&atoms)).json()["formula"], formula);
    }
    // Decane has 82 electrons, and displaces 10 x 16.44 + 22 x 5.15 cubic angstroms of water with 92.75.
    let tail = piped("spectrum --json --points 2 --c2 0", molecule(&carbons(10, &zigzag)));
    assert_eq!(tail.electrons(), 11.0);
}

#[test]
fn a_spectrum_opens_with_its_particle() {
    // Carbon monoxide stretched to 7 A: the centre of its 6 + 8 electrons is 4 A from the carbon.
    let atoms = "2\n\nC 0 0 0\nO 7 0 0\n";
    let opening = "# particle: 2 atoms, CO, 28.01 Da, Rg 3.464 A, Dmax 7 A, I(0) 195.9";
    assert!(piped("spectrum", atoms).stdout.starts_with(opening));
    let report = piped("spectrum --json", atoms);
    assert!((report.number("rg") - 12f64.sqrt()).abs() < 1e-3 && (report.number("i0") - 196.0).abs() < 0.1);
    assert!(piped("spectrum --json", "0 0 0 1\n0 0 1 -1\n").json()["rg"].is_null());
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_lysozyme_has_its_known_formula() {
    // Hen lysozyme is C613H959N193O185S10 and 14,313 Da, give or take the hydrogens of its charges and bridges.
    let [lysozyme] = data(["6lyz.pdb"]);
    let report = model("spectrum {} --json", &[&lysozyme]);
    let formula = report.json()["formula"].as_str().unwrap().to_owned();
    assert!(
        formula.starts_with("C613H9")
            && formula.ends_with("N193O185S10")
            && (report.number("mass") - 14_313.0).abs() < 10.0
    );
    assert!((report.number("i0") / report.json()["i"][0].as_f64().unwrap() - 1.0).abs() < 1e-9);
}

#[test]
fn waters_and_model_records_do_not_decide_between_frames_and_parts() {
    let waters = |chain: char| {
        let water = |number| Atom { place: &format!("{chain}{number:4}"), ..other(" O", "HOH", "O", 9.0) }.to_string();
        (2..9).map(water).collect::<String>()
    };
    let (a, b, [w, x]) = (CARBON, Atom { place: "B   1", at: [4.0, 0.0, 0.0], ..CARBON }, ['W', 'X'].map(waters));
    assert_eq!(in_vacuum("", format!("{a}{w}END\n{a}{x}END\n")).electrons(), 6.0);
    assert_eq!(in_vacuum("", format!("{a}{w}END\n{b}{w}END\n")).electrons(), 12.0);
    let file = |atom| format!("MODEL        1\n{atom}ENDMDL\nEND\n");
    assert_eq!([b, a].map(|second| in_vacuum("", file(a) + &file(second)).electrons()), [12.0, 6.0]);
}

#[test]
fn bond_lengths_tell_a_metal_from_a_light_atom_of_the_same_name() {
    let formula =
        |atoms: &[Atom]| in_vacuum("", atoms.iter().map(Atom::to_string).collect::<String>()).json()["formula"].clone();
    assert_eq!(formula(&[other("PB", "UNL", "", 0.0), other("S", "UNL", "", 2.97)]), "PbS");
    assert_eq!(formula(&[other(" CD", "UNL", "", 0.0), other(" SE", "UNL", "", 2.6)]), "CdSe");
    assert_eq!(formula(&[other("BE", "BEF", "", 0.0), other(" F1", "BEF", "", 1.55)]), "BeF");
    assert_eq!(formula(&[other(" N", "SEP", "N", 0.0), other(" CA", "SEP", "CA", 1.46)]), "CN");
    assert_eq!(formula(&[CARBON, other(" SOD", "SOD", "S", 20.0)]), "C");
    let gold = [0.0, 2.9, 5.8, 8.7].map(|x| other("AU", "AU", "AU", x));
    assert_eq!(formula(&[&gold[..], &[other("NA", "NA", "NA", 30.0)]].concat()), "Au4");
}

#[test]
fn a_location_of_no_occupancy_is_not_the_likeliest() {
    let at = |alternate, occupancy, x| Atom { name: " CB", alternate, occupancy, at: [x, 0.0, 0.0], ..CARBON };
    let first = Atom { occupancy: 1.01, ..CARBON };
    for [a, b] in [[0.0, 1.0], [0.2, 0.8]] {
        assert_eq!(in_vacuum("", format!("{first}{}{}", at('A', a, 1.0), at('B', b, 2.0))).number("dmax"), 2.0);
    }
}
