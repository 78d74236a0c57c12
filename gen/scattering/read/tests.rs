//! The readers on files as people save them, on files that other tools misread, and on damaged ones.

use std::io::Cursor;

use super::super::curve::QUnit;
use super::super::sample::Matter;
use super::*;

const PDB: &str = "\
HEADER    A TEST
ATOM      1  N   SER A   1       1.000   2.000   3.000  1.00  0.00           N
ATOM      2  CA ASER A   1       2.500  -2.000   3.000  0.50  0.00           C
ATOM      3  CA BSER A   1       2.600  -2.100   3.100  0.50  0.00           C
HETATM    4  O   HOH A   2       9.000   9.000   9.000  1.00  0.00           O
HETATM    5 FE    FE A   3      -1.000   2.000   3.000  1.00  0.00          FE
END
";

const MMCIF: &str = "\
data_test
_struct.title
;A title that mentions
_atom_site.id
;
loop_
_atom_site.label_comp_id
_atom_site.label_atom_id
_atom_site.label_alt_id
_atom_site.type_symbol
_atom_site.auth_seq_id
_atom_site.Cartn_x
_atom_site.Cartn_y
_atom_site.Cartn_z
SER N . N 1 1 2 3
SER \"CA\" A C 1 2.5 -2 3 # a remark
SER CA B C 1
2.6 -2.1 3.1
HOH O . O 2 9 9 9
FE 'FE' ? Fe 3 -1 2 3.0
#
_cell.length_a 10
";

const XYZ: &str = "2\ntwo atoms\nAu 0 0 0.5\nO 1.5 -2 3\n";
const TABLE: &str = "0 0 0.5 2\n1.5 -2 3 -0.25\n";
const CURVE: &str = "0.01 10.5 0.5\n0.02 -9 0.25\n";

fn lines(text: impl Into<Vec<u8>>) -> Lines {
    Lines::new("f".to_owned(), crate::support::text::decoded(Cursor::new(text.into())).unwrap())
}

fn read_with(text: &str, selection: Selection) -> Result<(Sample, String)> {
    let mut notes = Vec::new();
    Ok((survey(&mut lines(text), &selection, &mut notes)?.0, notes.join("\n")))
}

#[track_caller]
fn read(text: &str) -> Sample {
    read_with(text, Selection::default()).unwrap_or_else(|error| panic!("{error} in\n{text}")).0
}

fn read_curve(text: &str) -> Result<(Curve, String)> {
    let mut notes = Vec::new();
    Ok((curve::read(&mut lines(text), &mut notes)?, notes.join("\n")))
}

/// A record that ends with its coordinates, and so has no element column.
fn bare_atom(serial: &str, name: &str, residue: &str) -> String {
    format!("ATOM  {serial:>5} {name} {residue:<4}A   1       1.000   2.000   3.000\n")
}

#[test]
fn a_structure_keeps_one_location_for_each_atom_and_no_water() {
    let (sample, notes) = read_with(PDB, Selection::default()).unwrap();
    assert_eq!(sample.points, [[1.0, 2.0, 3.0], [2.5, -2.0, 3.0], [-1.0, 2.0, 3.0]]);
    assert_eq!(sample.weights(), [7.0, 6.0, 26.0]);
    assert!(notes.contains("dropped 1 atom of water") && notes.contains("dropped 1 alternate"), "{notes}");
    assert_eq!(read(MMCIF), sample);
    let with_water = read_with(PDB, Selection { keep_waters: true, ..Selection::default() }).unwrap().0;
    assert_eq!(with_water.weights(), [7.0, 6.0, 8.0, 26.0]);
}

#[test]
fn without_an_element_column_the_name_and_its_place_tell_the_element() {
    let cases = [
        (" CA ", "ALA", 6),
        ("CA  ", "CA", 20),
        (" CA ", "LIG", 6),
        ("CA  ", "LIG", 20),
        ("HG11", "LIG", 1),
        ("1HB ", "ALA", 1),
        ("HG  ", "HG", 80),
        ("SE  ", "MSE", 34),
        ("CD1 ", "LEU", 6),
        ("SOD ", "SOD", 11),
        (" FE ", "HEM", 26),
        ("NA  ", "HEM", 7),
        (" NA ", "NA+", 11),
        (" CL ", "CL-", 17),
        (" NA ", "ION", 11),
        ("HG1 ", "LYSH", 1),
        ("CD  ", "GLH", 6),
        ("CE  ", "NMET", 6),
        ("PB  ", "ATP", 15),
        (" BR1", "LIG", 35),
        ("ZN  ", "ZN2", 30),
    ];
    for (name, residue, number) in cases {
        assert_eq!(read(&bare_atom("1", name, residue)).weights(), [f64::from(number)], "{name:?} of {residue}");
    }
}

#[test]
fn coordinates_that_run_into_each_other_are_told_apart_by_their_columns() {
    let text = bare_atom("1", " N  ", "GLY").replace("   1.000   2.000   3.000", "-100.000-200.000-300.000");
    assert_eq!(read(&text).points, [[-100.0, -200.0, -300.0]]);
    assert_eq!(read(&format!("  {text}{text}")).points.len(), 2);
}

#[test]
fn serial_numbers_past_99999_are_read() {
    let text: String = ["99999", "A0000", "*****"].map(|serial| bare_atom(serial, " N  ", "GLY")).concat();
    assert_eq!(read(&text).points.len(), 3);
}

#[test]
fn the_first_model_is_read_with_a_note_unless_another_is_picked() {
    let atom = bare_atom("1", " N  ", "GLY");
    let files = [
        format!("MODEL        1\n{atom}ENDMDL\nMODEL        2\n{atom}{atom}ENDMDL\nEND\n"),
        format!("{atom}END\n{atom}{atom}END\n"),
        "data_x\nloop_\n_atom_site.type_symbol _atom_site.Cartn_x _atom_site.Cartn_y _atom_site.Cartn_z\n\
         _atom_site.pdbx_PDB_model_num\nN 0 0 0 1\nN 0 0 0 2\nN 0 0 1 2\n"
            .to_owned(),
        format!("1\n\nC 0 0 0\n{XYZ}"),
    ];
    for file in files {
        let model = |model| read_with(&file, Selection { model, ..Selection::default() });
        let (first, notes) = model(None).unwrap();
        assert_eq!((first.points.len(), &*notes), (1, "f: read the first of 2 models; --model picks another"));
        assert_eq!(model(Some(2)).unwrap().0.points.len(), 2);
        assert_eq!(model(Some(3)).unwrap_err().to_string(), "f: no model 3; it has models 1 to 2");
    }
}

#[test]
fn hydrogens_are_counted_once_whether_the_file_has_them_or_not() {
    let text = [(" CB ", "ALA"), (" HB1", "ALA"), (" C1 ", "LIG"), (" H1 ", "LIG"), (" C5*", "DA")];
    let Matter::Solute(atoms) = read(&text.map(|(name, residue)| bare_atom("1", name, residue)).concat()).matter else {
        panic!("a PDB file holds a solute")
    };
    let found: Vec<_> = atoms.iter().map(|atom| (atom.hydrogens, atom.counted)).collect();
    assert_eq!(found, [(3, false), (0, true), (0, false), (0, false), (2, false)]);
}

#[test]
fn atoms_are_the_same_in_every_dialect_of_xyz() {
    let expected = read(XYZ);
    assert_eq!((expected.weights(), expected.points[1]), (vec![79.0, 8.0], [1.5, -2.0, 3.0]));
    for text in [
        "2\nLattice=\"9 0 0 0 9 0 0 0 9\" Properties=id:I:1:pos:R:3:species:S:1\n1 0 0 0.5 Au\n2 1.5 -2 3 O",
        "2\n\n79 0 0 0.5\n8 1.5 -2 3\n",
        "2\nAU1 0 0 0.5 7 7\no2 1.5 -2 3 7 7\n",
        "Au 0 0 0.5\nO 1.5 -2 3\n",
        "x,y,z,element\n0,0,0.5,Au\n1.5,-2,3,O\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

#[test]
fn a_header_names_the_columns_of_a_table_and_their_unit() {
    let expected = read(TABLE);
    assert_eq!((expected.weights(), expected.points[1]), (vec![2.0, -0.25], [1.5, -2.0, 3.0]));
    for text in [
        "id,Weight,X,Y,Z\n1,2,0,0,0.5\n2,-0.25,1.5,-2,3\n",
        ",x,y,z,w\n0,0,0,0.5,2\n1,1.5,-2,3,-0.25\n",
        "# x (nm) y (nm) z (nm) charge\n0 0 0.05 2\n0.15 -0.2 0.3 -0.25\n",
        "\"x\" \"y\" \"z\" \"w\"\n\"1\" 0 0 0.5 2\n\"2\" 1.5 -2 3 -0.25\n",
        "2\n0 0 0.5 2\n1.5 -2 3 -0.25\n",
    ] {
        assert_eq!(read(text), expected, "{text}");
    }
}

/// Each way of saving changes nothing that a reader gives.
#[test]
fn files_read_the_same_however_they_were_saved() {
    let any_file: [fn(&str) -> String; 7] = [
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| format!("\n{}", text.replace('\n', "\n\n")),
        |text| text.trim_end().to_owned() + "\x1a",
        |text| text.to_lowercase(),
        |text| text.to_uppercase(),
        |text| format!("Atomic model of run 7, 20 C\n{text}"),
    ];
    let rows: [fn(&str) -> String; 4] = [
        |text| text.replace(' ', "\t"),
        |text| text.replace(' ', ","),
        |text| text.replace(' ', ";").replace('.', ","),
        |text| text.replace('.', ","),
    ];
    for save in any_file {
        [PDB, MMCIF].iter().for_each(|text| assert_eq!(read(&save(text)), read(text)));
    }
    for save in any_file.iter().chain(&rows) {
        [XYZ, TABLE].iter().for_each(|text| assert_eq!(read(&save(text)), read(text)));
        assert_eq!(read_curve(&save(CURVE)).unwrap(), read_curve(CURVE).unwrap());
    }
}

#[test]
fn a_line_end_may_straddle_two_reads() {
    let text = format!("#{}\r\n0 0 x\r\n", "-".repeat((1 << 16) - 2));
    assert!(read_with(&text, Selection::default()).unwrap_err().to_string().starts_with("f:2: z is 'x'"));
}

#[test]
fn bad_particles_are_refused_with_file_line_and_cause() {
    let cases = [
        (XYZ.replace("O ", "Qq "), "f:4: 'Qq' is not a known element"),
        (XYZ.replace("1.5", "nan"), "f:4: x is 'nan', which is not finite"),
        (XYZ.replacen('2', "3", 1), "f:1: 3 atoms are announced, but the file ends after 2"),
        (XYZ.replacen('2', "1", 1), "f:4: a frame's count of atoms should stand here"),
        (XYZ.replacen('2', "999999999999", 1), "f:1: more than the limit of 100000000 particles"),
        (PDB.replace("  FE\n", "  QQ\n"), "f:6: atom 'FE' has the unknown element 'QQ'"),
        (PDB.replace("  2.500", "    inf"), "f:3: x is 'inf', which is not finite"),
        (PDB[..60].to_owned(), "f:2: the atom record is cut short"),
        (MMCIF.replace(" 3.0\n#", "\n#"), "f:22: the last atom has 7 of its 8 values"),
        ("data_x\nloop_\n_atom_site_fract_x\n0\n".into(), "f:3: this CIF holds a unit cell"),
        (TABLE.replace("0.5", "O.5"), "f:1: z is 'O.5', which is not a number"),
        (TABLE.replace(" -0.25", ""), "f:2: the row has 3 fields and the first had 4"),
        (TABLE.replace("1.5", "1,500"), "f:2: '1,500' mixes commas and points"),
        ("1,5,2,5,3,5\n".into(), "f:1: the row has 6 fields"),
        (format!("# q(1/A) I sigma\n{CURVE}"), "f:1: the header names q and I"),
        ("x,y,z\n#N/A,#N/A,#N/A\n1,2,3\n".into(), "f:2: x is '#N/A', which is not a number"),
        ("name,x,y,z\na,#N/A,#N/A,0\nb,1,2,3\n".into(), "f:2: x is '#N/A', which is not a number"),
        ("x y z\none two three\n1 2 3\n".into(), "f:2: x is 'one', which is not a number"),
        ("name,x,y,z\na,1,2,3\nTotal,1,2,3\n".into(), "f:3: a row called 'total' sums up the others"),
        ("NA NA 1\n1 2 3\n".into(), "f:1: x is 'NA', which is not a number"),
        ("x (px),y (px),z (px)\n1,2,3\n".into(), "f:2: the unit of 'x (px)' is not known"),
        ("x (m),y (m),z (m)\n1,2,3\n".into(), "f:2: a coordinate is beyond the limit"),
        ("2\nAtoms. Timestep: 0\n1 0 0 0\n2 0 0 1\n".into(), "f: the first column holds types"),
        (bare_atom("1", " BB ", "ALA"), "f:1: 'BB' in 'ALA' is a coarse-grained bead"),
        (bare_atom("1", "SC1 ", "LYS"), "f:1: 'SC1' in 'LYS' is a coarse-grained bead"),
        (bare_atom("1", " PO4", "POPC"), "f:1: 'PO4' in 'POPC' is a coarse-grained bead"),
        (format!("REMARK 350   BIOMT1   1  1.0  0.0\n{PDB}"), "f:1: BIOMT1, a serial and four numbers"),
        ("# nothing\n".into(), "f: no particles"),
        ("0\nempty\n".into(), "f: no particles"),
        (bare_atom("1", " O  ", "HOH"), "f: no particles but waters"),
        ("\0\0\0".into(), "f:1: binary data"),
        ("1".repeat(2 << 20), "f:1: a line longer than the limit of 1 MiB"),
        (format!("{TABLE}#DIV/0! 1 2 3\n"), "f:3: x is '#DIV/0!', which is not a number"),
        ("id,x,y,z,weight\n1,0,0,0,\n".into(), "f:2: the header names 5 columns, and one is empty"),
        ("x\ty\tz\tw\n1\t\t3\t4\n".into(), "f:2: the header names 4 columns, and one is empty"),
    ];
    for (text, expected) in cases {
        let message = read_with(&text, Selection::default()).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn unusable_rows_of_a_curve_are_skipped_and_counted() {
    let (curve, notes) =
        read_curve(&format!("{CURVE}0.03 nan 1\n0.04 5 0\nnan nan nan\n0.05 4\nn/a 4 1\n#N/A 4 1\nRg: 15\nend\n"))
            .unwrap();
    assert_eq!(curve, read_curve(CURVE).unwrap().0);
    assert!(notes.starts_with("f: skipped 6 of 8 rows (the first at line 3)"), "{notes}");
    assert!(read_curve("q I\n\n0.1 1 0\n").unwrap_err().to_string().starts_with("f:3: no usable row"));
    assert!(read_curve("a title\n").unwrap_err().to_string().starts_with("f: no usable row"));
}

#[test]
fn a_curve_of_two_columns_gets_stated_weights() {
    let (curve, notes) = read_curve("0.1 200\n").unwrap();
    assert_eq!(curve.points[0].sigma, 10.0);
    assert!(notes.contains("sigma as 5% of I"), "{notes}");
}

#[test]
fn a_header_names_the_columns_of_a_curve_and_its_unit() {
    let (curve, _) = read_curve(",q (1/nm),error,I(q)\n0,0.01,0.5,10.5\n1,0.02,0.25,-9\n").unwrap();
    assert_eq!((curve.points, curve.stated_unit), (read_curve(CURVE).unwrap().0.points, Some(QUnit::Nanometre)));
}

#[test]
fn the_unit_of_q_is_read_from_a_header_and_not_from_a_path() {
    let unit = |header| read_curve(&format!("{header}\n{CURVE}")).unwrap().0.stated_unit;
    for header in ["q(1/nm) I", "q [nm^-1]", "q/nm^{-1}", "q / nm⁻¹", "q in 1 / nm", "q_nm-1,I", "q (nm -1)"] {
        assert_eq!(unit(header), Some(QUnit::Nanometre), "{header}");
    }
    for header in ["q(1/A) I(1/cm)", "q (A^-1)", "q/Å⁻¹", "q in 1/Angstrom"] {
        assert_eq!(unit(header), Some(QUnit::Angstrom), "{header}");
    }
    for title in ["Parent(s): /data/2021/april/lys.dat", "run1/a.dat", "gold_10nm-1.dat", "/2021/nmr", "Sample A-1"] {
        assert_eq!(unit(title), None, "{title}");
    }
}

#[test]
fn a_curve_against_the_angle_is_refused() {
    for header in [
        "2theta I sigma",
        "# 2θ (deg)\tIntensity",
        "Angle,Counts",
        "2-Theta Angle (Degrees)\nIntensity\n2",
        "# 2th_deg I",
    ] {
        let message = read_curve(&format!("{header}\n{CURVE}")).unwrap_err().to_string();
        assert!(message.starts_with("f:1: the first column is an angle"), "{message}");
    }
    assert!(read_curve("Angle calibration\n2theta,I,q\n5,1,0.1\n").is_ok());
}

#[test]
fn a_column_that_is_not_called_weight_is_one_only_with_a_note() {
    for (text, weight, note) in [
        ("x,y,z,mass\n1,2,3,7\n", 7.0, "f: took column 4, 'mass', as the weight"),
        ("Z,x,y,z\n7,1,2,3\n", 7.0, "f: took column 1, 'z', as the weight"),
        ("x,y,z,id\n1,2,3,7\n", 1.0, "f: ignored the columns 'id'"),
    ] {
        let (sample, notes) = read_with(text, Selection::default()).unwrap();
        assert_eq!((sample.points[0], sample.weights()[0], &*notes), ([1.0, 2.0, 3.0], weight, note));
    }
}

#[test]
fn only_the_unit_of_the_coordinates_scales_them() {
    for (header, x) in [
        ("x (um),y (um),z (um),w", 1e6),
        ("x_pm y_pm z_pm w", 1.0),
        ("# x y z w in nm", 1000.0),
        ("x y z w\nnm nm nm", 1000.0),
        ("x,y,z,w\n(nm),(nm),(nm),e", 1000.0),
        ("# x y z w\n# [pm] [pm] [pm] [e]", 1.0),
        ("x (bohr) y (bohr) z (bohr) w", 100.0 * 0.529_177_210_9),
        ("x/mm,y/mm,z/mm,w", 1e9),
        ("# units: nanometres\nx y z w", 1000.0),
        ("x y z m", 100.0),
        ("x (A),y (A),z (A),radius (nm)", 100.0),
        ("# x y z w of a 2 nm sphere", 100.0),
        ("x,y,z,density (e/nm^3)", 100.0),
    ] {
        assert_eq!(read(&format!("{header}\n100 0 0 1\n")).points[0][0], x, "{header}");
    }
}

#[test]
fn metres_are_converted_and_so_is_an_xyz_that_says_bohr() {
    assert_eq!(read("x (m),y (m),z (m)\n3e-10,0,0\n").points, [[3.0, 0.0, 0.0]]);
    assert_eq!(read("1\ncoordinates in bohr\nC 1 0 0\n").points, [[0.529_177_210_9, 0.0, 0.0]]);
}

#[test]
fn a_remark_scales_the_coordinates_only_if_it_states_their_unit() {
    let scale =
        |remark: &str| read_with(&format!("# {remark}\n1 0 0\n"), Selection::default()).map(|it| it.0.points[0][0]);
    let others = "max gradient 0.0001 Hartree/Bohr|converted from bohr to angstrom|dipole_unit=\"e*bohr\"|units: metal|\
                  Atomic positions of Pmma ceria|Coordinates of a sub-nm cluster|radius in nm|coordinates in a box";
    others.split('|').for_each(|remark| assert_eq!(scale(remark).unwrap(), 1.0, "{remark}"));
    let in_nm = "units: nm|all values in nm|Coordinates (nm)|positions are given in nanometres|pos_x [nm],pos_y [nm]";
    in_nm.split('|').for_each(|remark| assert_eq!(scale(remark).unwrap(), 10.0, "{remark}"));
    assert_eq!([scale("units: mm").unwrap(), scale("in atomic units").unwrap()], [1e7, 0.529_177_210_9]);
    assert_eq!(read("1\nAtomic positions of Pm doped ceria\nC 1 0 0\n").points[0][0], 1.0);
    assert!(scale("units: furlong").is_err() && scale("units: nm, positions in pm").is_err());
}

#[test]
fn an_angle_or_a_resolution_is_known_under_any_header() {
    for header in ["Q_sample.tif: 2-theta\n2-Theta Angle (Degrees)", "# x: 2theta (deg)", "Pos. [°2Th.] Iobs"] {
        assert!(read_curve(&format!("{header}\n{CURVE}")).unwrap_err().to_string().contains("an angle"), "{header}");
    }
    for setting in ["# Pixel size (um) 172", "# Theta (deg) 0.0", "# 2theta = 0"] {
        assert_eq!(read_curve(&format!("{setting}\n{CURVE}")).unwrap().0.points[0].sigma, 0.5, "{setting}");
    }
    for header in ["q Iexp dq", "q S(q) dq", "# columns: q I dq", "<X> <Y> <dX>"] {
        assert!(read_curve(&format!("{header}\n{CURVE}")).unwrap().1.contains("no sigma column"), "{header}");
    }
}

#[test]
fn a_beamstops_shadow_has_next_to_no_weight() {
    let row = |index: usize| format!("{} {}\n", index + 1, [0.002, 0.001, 0.003].get(index).unwrap_or(&6.0));
    let (curve, _) = read_curve(&(0..40).map(row).collect::<String>()).unwrap();
    assert!(curve.points[..3].iter().all(|point| point.sigma == 6.0));
}

#[test]
fn no_row_below_a_header_is_a_title() {
    for first in ["\"a;1\",0,0,0", "\"a #1\",0,0,0", "\"a, b\",0,0,0"] {
        assert_eq!(read(&format!("name,x,y,z\n{first}\nb,1,0,0\nc,2,0,0\n")).points.len(), 3, "{first}");
    }
    assert_eq!(read("The x y z of run 7\nas exported\n1 2 3\n").points.len(), 1);
    assert!(read_curve(&format!("q I sigma\n0.005 #N/A 1\n{CURVE}")).unwrap().1.contains("skipped 1 of 3 rows"));
}

#[test]
fn only_the_error_of_the_intensity_is_sigma() {
    let sigma = |header: &str| read_curve(&format!("{header}\n0.1 200 3 4\n")).unwrap().0.points[0].sigma;
    assert_eq!(["q I dq", "q I sigma_q", "q,I,q_err", "q I Qdev", "q I fit"].map(sigma), [10.0; 5]);
    assert_eq!(["q I dq dI", "q I sigma_q sigma_I", "q,I,q_err,I_err"].map(sigma), [4.0; 3]);
    assert_eq!(["q I sigma(q)", "q I e", "Q I Idev Qdev"].map(sigma), [3.0; 3]);
}

#[test]
fn tables_with_byte_order_marks_may_be_joined() {
    assert_eq!(read(&"\u{feff}x,y,z\r\n1,2,3\r\n".repeat(2)).points, [[1.0, 2.0, 3.0]; 2]);
}

#[test]
fn a_curve_that_is_given_as_particles_is_refused() {
    let is_refused = |header: &str, row: fn(u32) -> String| {
        let text = (0..30).map(row).fold(header.to_owned(), |text, row| text + &row);
        read_with(&text, Selection::default()).is_err_and(|error| error.to_string().contains("--fit"))
    };
    let curve = |at| format!("0.{at:02} {} 0.5\n", 100 - at);
    assert!(is_refused("", curve) && is_refused("", |at| format!("0.{:02} 7 0.5 1\n", 30 - at)));
    assert!(!is_refused("x y z\n", curve));
    assert!(!is_refused("", |at| format!("{at} 0 0\n")) && !is_refused("", |at| format!("{at} 1 1\n")));
    assert!(!is_refused("", |at| format!("{} {} 1\n", at / 5, at % 5)));
}

#[test]
fn no_damage_makes_a_reader_panic_or_give_what_is_not_finite() {
    let pieces =
        ["\n", " ", ",", ";", "\"", "'", "é", "\u{2212}", "1e999", "nan", "#", "\t", "loop_", ":", "MODEL", "9"];
    let biomt = |row| format!("REMARK 350   BIOMT{} 1 {} {} {} 2\n", row + 1, row == 0, row == 1, row == 2);
    let rows = (0..3).map(biomt).collect::<String>().replace("true", "1").replace("false", "0");
    let (assembled, boxed) = (rows + PDB, format!("CRYST1   10.000   10.000   10.000  90.00  90.00  90.00 P 1\n{PDB}"));
    let extended = "1\nLattice=\"10 0 0 0 10 0 0 0 10\" Properties=species:S:1:pos:R:3\nC 0 0 0\n";
    let mut random = fastrand::Rng::with_seed(4);
    for text in [PDB, MMCIF, XYZ, TABLE, CURVE, extended, &assembled, &boxed, "x,y,z,atom\n1,2,3,C\n"].repeat(1000) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..random.usize(1..5) {
            let start = random.usize(..=bytes.len());
            let end = bytes.len().min(start + random.usize(..6));
            bytes.splice(start..end, pieces[random.usize(..pieces.len())].bytes());
        }
        if let Ok((sample, _)) = survey(&mut lines(bytes.clone()), &Selection::default(), &mut Vec::new()) {
            assert_eq!(sample.points.len(), sample.weights().len());
            assert!(sample.points.concat().iter().chain(&sample.weights()).all(|value| value.is_finite()));
        }
        if let Ok(curve) = curve::read(&mut lines(bytes), &mut Vec::new()) {
            assert!(curve.points.iter().all(|point| (point.q + point.intensity / point.sigma).is_finite()));
        }
    }
}
