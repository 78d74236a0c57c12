//! The hydrogens that each atom of a standard residue binds near pH 7.

use std::collections::HashMap;
use std::sync::LazyLock;

const BACKBONE: &str = "N:1 CA:1";
const RIBOSE: &str = "C1':1 C2':1 O2':1 C3':1 C4':1 C5':2";
const DEOXYRIBOSE: &str = "C1':1 C2':2 C3':1 C4':1 C5':2";

/// Residue names, the part they share with others, and their own part, which overrides it. Other atoms bind none.
const RESIDUES: &[(&str, &str, &str)] = &[
    ("ALA", BACKBONE, "CB:3"),
    ("ARG ARGN", BACKBONE, "CB:2 CG:2 CD:2 NE:1 NH1:2 NH2:2"),
    ("ASN", BACKBONE, "CB:2 ND2:2"),
    ("ASP CYX CYM CYS2", BACKBONE, "CB:2"),
    ("ASH ASPH ASPP", BACKBONE, "CB:2 OD2:1"),
    ("CYS CYSH", BACKBONE, "CB:2 SG:1"),
    ("GLN", BACKBONE, "CB:2 CG:2 NE2:2"),
    ("GLU", BACKBONE, "CB:2 CG:2"),
    ("GLH GLUH GLUP", BACKBONE, "CB:2 CG:2 OE2:1"),
    ("GLY", BACKBONE, "CA:2"),
    ("HIS HID HSD HISA HISD HIS1", BACKBONE, "CB:2 ND1:1 CD2:1 CE1:1"),
    ("HIE HSE HISB HISE", BACKBONE, "CB:2 NE2:1 CD2:1 CE1:1"),
    ("HIP HSP HISH HISP", BACKBONE, "CB:2 ND1:1 NE2:1 CD2:1 CE1:1"),
    ("ILE", BACKBONE, "CB:1 CG1:2 CG2:3 CD1:3 CD:3"),
    ("LEU", BACKBONE, "CB:2 CG:1 CD1:3 CD2:3"),
    ("LYN LYSN LSN", BACKBONE, "CB:2 CG:2 CD:2 CE:2 NZ:2"),
    ("LYS LYSH", BACKBONE, "CB:2 CG:2 CD:2 CE:2 NZ:3"),
    ("MET MSE", BACKBONE, "CB:2 CG:2 CE:3"),
    ("PHE", BACKBONE, "CB:2 CD1:1 CD2:1 CE1:1 CE2:1 CZ:1"),
    ("PRO", BACKBONE, "N:0 CB:2 CG:2 CD:2"),
    ("SEC", BACKBONE, "CB:2"),
    ("SER", BACKBONE, "CB:2 OG:1"),
    ("THR", BACKBONE, "CB:1 OG1:1 CG2:3"),
    ("TRP", BACKBONE, "CB:2 CD1:1 NE1:1 CE3:1 CZ2:1 CZ3:1 CH2:1"),
    ("TYR", BACKBONE, "CB:2 CD1:1 CD2:1 CE1:1 CE2:1 OH:1"),
    ("VAL", BACKBONE, "CB:1 CG1:3 CG2:3"),
    ("A RA ADE", RIBOSE, "C2:1 N6:2 C8:1"),
    ("C RC CYT", RIBOSE, "N4:2 C5:1 C6:1"),
    ("G RG GUA", RIBOSE, "N1:1 N2:2 C8:1"),
    ("U RU URA", RIBOSE, "N3:1 C5:1 C6:1"),
    ("DA", DEOXYRIBOSE, "C2:1 N6:2 C8:1"),
    ("DC", DEOXYRIBOSE, "N4:2 C5:1 C6:1"),
    ("DG", DEOXYRIBOSE, "N1:1 N2:2 C8:1"),
    ("DT T THY", DEOXYRIBOSE, "N3:1 C6:1 C7:3 C5M:3"),
];

/// A residue whose hydrogens are known.
pub struct Residue(HashMap<&'static str, u8>);

static BY_NAME: LazyLock<HashMap<&'static str, Residue>> = LazyLock::new(|| {
    let atom = |entry: &'static str| entry.split_once(':').and_then(|(name, count)| Some((name, count.parse().ok()?)));
    let mut residues = HashMap::new();
    for (names, shared, own) in RESIDUES {
        for name in names.split(' ') {
            residues.insert(name, Residue(shared.split(' ').chain(own.split(' ')).filter_map(atom).collect()));
        }
    }
    residues
});

impl Residue {
    /// Force fields mark a chain's ends, as in `NALA`, `CALA`, `DA5` and `RA3`.
    pub fn named(name: &str) -> Option<&'static Residue> {
        let amino_acid = || name.strip_prefix(['N', 'C']).filter(|rest| rest.len() == 3);
        let nucleotide = || name.strip_suffix(['3', '5']).filter(|rest| rest.len() <= 2);
        BY_NAME.get(name).or_else(|| BY_NAME.get(amino_acid().or_else(nucleotide)?))
    }

    /// Older files write the prime of a sugar's atom as a star.
    pub fn hydrogens(&self, atom: &str) -> u8 {
        self.0.get(atom.replace('*', "'").as_str()).copied().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The formula of the free molecule, less the water lost in the chain, with its charge at pH 7.
    #[test]
    fn each_residue_has_the_hydrogens_of_its_formula() {
        let formulas = "GLY3 ALA5 SER5 CYS5 ASP4 ASN6 THR7 PRO7 VAL9 GLU6 GLN8 MET9 LEU11 LYS13 HIS7 PHE9 ARG13 TYR9 \
                        TRP10 A11 C11 G11 U10 DA11 DC11 DG11";
        for formula in formulas.split(' ') {
            let (name, count) = formula.split_at(formula.find(|letter: char| letter.is_ascii_digit()).unwrap());
            assert_eq!(Residue::named(name).unwrap().0.values().sum::<u8>().to_string(), count, "{name}");
        }
    }
}
