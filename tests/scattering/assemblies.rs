//! Biological assemblies, from PDB and from mmCIF.

use crate::{Atom, CARBON, data, exits, in_vacuum, model};

/// REMARK 350 for an assembly whose operations shift these chains along x.
fn assembly(number: u32, chains: &str, shifts: &[f64]) -> String {
    let operation = |(serial, shift): (usize, &f64)| {
        let rows = [[1.0, 0.0, 0.0, *shift], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 0.0]];
        let row = |(at, [a, b, c, d]): (usize, [f64; 4])| {
            format!("REMARK 350   BIOMT{at} {serial:3} {a:9.6} {b:9.6} {c:9.6} {d:14.5}\n")
        };
        (1..).zip(rows).map(row).collect::<String>()
    };
    let operations: String = (1..).zip(shifts).map(operation).collect();
    format!("REMARK 350 BIOMOLECULE: {number}\nREMARK 350 APPLY THE FOLLOWING TO CHAINS: {chains}\n{operations}")
}

const OXYGEN_IN_B: Atom = Atom { name: " O", element: "O", place: "B   1", at: [0.0, 4.0, 0.0], ..CARBON };

#[test]
fn the_first_assembly_is_built_unless_another_or_none_is_asked_for() {
    let file = format!("{}{}{CARBON}{OXYGEN_IN_B}", assembly(1, "A", &[0.0, 4.0, 8.0]), assembly(2, "B", &[0.0, 4.0]));
    let formula = |flags| in_vacuum(flags, &*file).json()["formula"].clone();
    assert_eq!(["", "--assembly 2", "--assembly none"].map(formula), ["C3", "O2", "CO"]);
    exits(1, "histogram - --assembly 3", &[], file).notes("--assembly 3: no such assembly; the file has 1, 2");
    exits(1, "histogram - --assembly 1", &[], "0 0 0").notes("--assembly is for PDB and mmCIF");
}

#[test]
fn chains_that_differ_in_letter_case_are_different_chains() {
    let lower = Atom { place: "a   1", ..OXYGEN_IN_B };
    let file = format!("{}{}{CARBON}{lower}", assembly(1, "a", &[0.0, 4.0]), assembly(2, "A", &[0.0]));
    assert_eq!(in_vacuum("", file).json()["formula"], "O2");
}

#[test]
fn an_edited_file_is_not_trusted() {
    let added = format!("{}{CARBON}{OXYGEN_IN_B}", assembly(1, "A", &[0.0, 4.0]));
    assert_eq!(in_vacuum("", added).notes("no assembly names chain 'B'").json()["formula"], "CO");
    let removed = format!("{}{}{OXYGEN_IN_B}", assembly(1, "A", &[0.0, 4.0]), assembly(2, "B", &[0.0]));
    assert_eq!(in_vacuum("", removed).json()["formula"], "O");
    let joined = format!("{}{CARBON}END\n{}{OXYGEN_IN_B}END\n", assembly(1, "A", &[0.0]), assembly(1, "B", &[0.0]));
    assert_eq!(in_vacuum("", joined).json()["formula"], "CO");

    for (shift, fault) in [(0.5, "clash"), (80.0, "lie far apart")] {
        let moved = format!("{}{CARBON}", assembly(1, "A", &[0.0, shift]));
        exits(1, "spectrum -", &[], &*moved).notes(fault).notes("--assembly none");
        assert_eq!(in_vacuum("--assembly 1", moved).electrons(), 12.0);
    }
}

const MMCIF: &str = "data_t
loop_
_atom_site.type_symbol
_atom_site.label_comp_id
_atom_site.label_asym_id
_atom_site.auth_asym_id
_atom_site.Cartn_x
_atom_site.Cartn_y
_atom_site.Cartn_z
C ALA A X 3 0 0
ZN ZN B X 0 0 0.5
O ALA C X 3 3 3
loop_
_pdbx_struct_assembly_gen.assembly_id
_pdbx_struct_assembly_gen.oper_expression
_pdbx_struct_assembly_gen.asym_id_list
1 1-2
;A,
B
;
2 '(1,2)(S)' A
3 1 C
loop_
_pdbx_struct_oper_list.id
_pdbx_struct_oper_list.matrix[1][1] _pdbx_struct_oper_list.matrix[1][2] _pdbx_struct_oper_list.matrix[1][3]
_pdbx_struct_oper_list.vector[1]
_pdbx_struct_oper_list.matrix[2][1] _pdbx_struct_oper_list.matrix[2][2] _pdbx_struct_oper_list.matrix[2][3]
_pdbx_struct_oper_list.vector[2]
_pdbx_struct_oper_list.matrix[3][1] _pdbx_struct_oper_list.matrix[3][2] _pdbx_struct_oper_list.matrix[3][3]
_pdbx_struct_oper_list.vector[3]
1 1 0 0 0 0 1 0 0 0 0 1 0
2 -1 0 0 0 0 -1 0 0 0 0 1 0
S 1 0 0 1 0 1 0 0 0 0 1 0
";

#[test]
fn mmcif_builds_from_label_chains_and_applies_a_products_last_factor_first() {
    // The zinc lies on the axis, and is there once.
    let first = in_vacuum("", MMCIF);
    assert_eq!((&first.json()["formula"], first.number("dmax")), (&"C2Zn".into(), 6.0));
    // Shifted to x = 4, and then turned to -4.
    assert_eq!(in_vacuum("--assembly 2", MMCIF).number("dmax"), 8.0);
    exits(1, "spectrum -", &[], MMCIF.replace("1 1-2", "1 1-9")).notes("operation '3', which is not listed");
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_capsid_is_the_one_that_gemmi_builds() {
    let [capsid] = data(["5cvz.pdb"]);
    let whole = model("spectrum {} --vacuum --json --points 2 --grid 1 --bin-width 1", &[&capsid]);
    assert_eq!(whole.number("atoms"), 63_660.0);
    assert!((whole.number("rg") - 69.44).abs() < 0.01 && (whole.number("dmax") - 172.5).abs() < 0.05);
    assert_eq!(model("spectrum {} --json --assembly none", &[&capsid]).number("atoms"), 1061.0);
}
