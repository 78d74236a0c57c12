//! Water, the massless sites of its models, and free ions.

use super::residue::Residue;
use super::{Atom, Site, listed, points};
use crate::scattering::neighbours::{Clusters, Neighbours};
use crate::support::units::counted;

/// In the archive, in force fields, and for the dummy atoms that mark a membrane.
pub const WATERS: &str = "HOH DOD WAT WTR H2O D2O OH2 SOL SOLV TIP TIP2 TIP3 TIP4 TIP5 TP3 TP4 TP5 T3P T4P T5P T4E T3H HO4 HO5 \
                      SPC SPCE SPCF OPC OPC3 OP3 FB3 FB4 SWM4 SWM6 W WN WF PW SW TW DUM";
const WATER_OXYGENS: [&str; 2] = ["OW", "OH2"];
const MASSLESS_NAMES: [&str; 9] = ["M", "MW", "OM", "EP", "EPW", "LP", "LPH", "VS", "DOH"];
const MOLECULAR_IONS: [&str; 6] = ["SO4", "PO4", "NO3", "NH4", "CO3", "SCN"];
/// Elements that are never an ion by themselves.
const COVALENT: [&str; 9] = ["H", "B", "C", "N", "O", "Si", "P", "S", "Se"];
/// An ion this close to another atom, in Å, is bound to it.
const BINDING: f64 = 3.5;
/// So many ions together are a cluster, and no salt.
const SMALLEST_CLUSTER: usize = 4;

/// Some of the names are a ligand's too, which has carbon, or tungsten's.
pub fn is_water(residue: &[Site]) -> bool {
    let first_letter = |site: &Site| site.name.chars().find(char::is_ascii_alphabetic);
    let count =
        |letter| residue.iter().filter(|site| first_letter(site) == Some(letter) && site.symbol.len() < 2).count();
    let is_named = residue[0].is_named_water() && count('C') == 0 && &*residue[0].symbol != "W";
    let has_its_atoms = count('O') == 1 && (count('H') == 2 || WATER_OXYGENS.contains(&&*residue[0].name));
    is_named
        || (has_its_atoms
            && count('O') + count('H') + residue.iter().filter(|site| is_massless(site)).count() >= residue.len())
}

/// A lone pair, a charge beside a water's oxygen, or one of GROMACS's dummy masses.
fn is_massless(site: &Site) -> bool {
    let stem = site.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_dummy_mass = || stem.starts_with('M') && Residue::named(&site.residue).is_some();
    // OM is also a ligand's oxygen, and M a crystallographer's metal.
    let is_unmistakable = || stem.starts_with(['L', 'E']) || site.is_named_water();
    (MASSLESS_NAMES.contains(&stem) && (is_unmistakable() || stem == "MW")) || (stem.len() > 1 && is_dummy_mass())
}

/// Massless sites go even where the waters are kept.
pub fn without_water(mut sites: Vec<Site>, keep: bool, note: &mut impl FnMut(String)) -> Vec<Site> {
    if !keep {
        let listed = sites.len();
        let residues = sites.chunk_by(Site::is_in_residue_of);
        let is_kept: Vec<bool> =
            residues.flat_map(|residue| std::iter::repeat_n(!is_water(residue), residue.len())).collect();
        let mut is_kept = is_kept.into_iter();
        sites.retain(|_| is_kept.next() == Some(true));
        if sites.len() < listed {
            note(format!("dropped {} of water", counted((listed - sites.len()) as u64, "atom")));
        }
    }
    sites.retain(|site| !is_massless(site));
    sites
}

/// Drops the ions that are bound to nothing, unless the file holds nothing else.
pub fn drop_free_ions(atoms: &mut Vec<Atom>, note: &mut impl FnMut(String)) {
    // How much of an ion each atom is: 0 in the solute.
    let mut ions: Vec<f64> = Vec::new();
    for residue in atoms.chunk_by(|one, other| one.site.is_in_residue_of(&other.site)) {
        let each = match residue {
            [first, ..] if MOLECULAR_IONS.contains(&&*first.site.residue) => 1.0 / residue.len() as f64,
            _ => f64::from(residue.iter().all(|atom| !COVALENT.contains(&atom.kind.element.letters()))),
        };
        ions.extend(residue.iter().map(|atom| each * atom.share));
    }
    if ions.iter().all(|&ion| ion == 0.0) {
        return;
    }
    let points = points(atoms);
    let (neighbours, mut clusters) = (Neighbours::new(&points, BINDING), Clusters::new(atoms.len()));
    for ion in (0..atoms.len()).filter(|&atom| ions[atom] > 0.0) {
        let touching = neighbours.of(ion).filter(|&(other, _)| ions[other] > 0.0 || !atoms[other].is_hydrogen());
        touching.for_each(|(other, _)| clusters.join(ion, other));
    }
    let mut sizes = vec![0.0; atoms.len()];
    for (atom, &ion) in ions.iter().enumerate() {
        sizes[clusters.leader(atom)] += if ion > 0.0 { ion } else { f64::INFINITY };
    }
    if sizes.iter().all(|&size| size < SMALLEST_CLUSTER as f64 - 0.5) {
        return;
    }
    let mut is_free = (0..atoms.len()).map(|atom| sizes[clusters.leader(atom)] < SMALLEST_CLUSTER as f64 - 0.5);
    let free: Vec<Atom> = atoms.extract_if(.., |_| is_free.next() == Some(true)).collect();
    if !free.is_empty() {
        let (count, names) = (counted(free.len() as u64, "atom"), listed(free.iter().map(|atom| atom.site.residue)));
        note(format!("dropped {count} of free ions ({names}); --keep-waters keeps them"));
    }
}
