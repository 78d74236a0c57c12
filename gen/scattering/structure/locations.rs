//! Alternate locations and occupancies.

use std::collections::HashMap;

use super::{Atom, Label};
use crate::support::units::counted;

/// Keeps each atom at its likeliest location, and weighs the atoms outside standard residues by their occupancy.
/// A standard residue is whole in solution, however well a crystal showed it.
pub fn one_for_each_atom(mut atoms: Vec<Atom>, note: &mut impl FnMut(String)) -> Vec<Atom> {
    // Programs also keep charges and flags in that column.
    let are_occupancies = atoms.iter().filter_map(|atom| atom.site.occupancy).all(|it| (0.0..=1.05).contains(&it));
    if !are_occupancies && atoms.iter().any(|atom| !atom.is_standard) {
        note("the column of occupancies has values outside 0 to 1, so no atom is weighed by it".to_owned());
    }
    let mut places: HashMap<u64, Vec<usize>> = HashMap::new();
    for (index, atom) in atoms.iter_mut().enumerate() {
        atom.share = atom.site.occupancy.filter(|&share| are_occupancies && share > 0.0).unwrap_or(1.0).min(1.0);
        if atom.site.alternate.is_some() {
            places.entry(atom.site.place).or_default().push(index);
        }
    }
    places.values().for_each(|members| choose(&mut atoms, members));

    let listed = atoms.len();
    atoms.retain(|atom| atom.share > 0.0);
    if atoms.len() < listed {
        note(format!(
            "kept each atom's likeliest location, and dropped {}",
            counted((listed - atoms.len()) as u64, "alternate")
        ));
    }
    atoms.iter_mut().filter(|atom| atom.is_standard).for_each(|atom| atom.share = 1.0);
    let partial = atoms.iter().filter(|atom| atom.share < 1.0).count();
    if partial > 0 {
        note(format!("weighed {} outside standard residues by occupancy", counted(partial as u64, "atom")));
    }
    atoms
}

/// Gives the atoms of one place that are left out a share of 0. A location is chosen for the residue as a whole, so
/// that its atoms stay bonded.
fn choose(atoms: &mut [Atom], members: &[usize]) {
    let mut totals: HashMap<(Label, Option<char>), (f64, f64)> = HashMap::new();
    for Atom { site, .. } in members.iter().map(|&index| &atoms[index]) {
        let (sum, count) = totals.entry((site.residue, site.alternate)).or_default();
        (*sum, *count) = (*sum + site.occupancy.unwrap_or(1.0), *count + 1.0);
    }
    // In thousandths, so that equal occupancies tie, and the first location wins.
    let mean = |&index: &usize| {
        let (sum, count) = totals[&(atoms[index].site.residue, atoms[index].site.alternate)];
        -(1000.0 * sum / count).round() as i64
    };
    let mut likeliest_first = members.to_vec();
    likeliest_first.sort_by_key(|index| (mean(index), atoms[*index].site.alternate));

    // Different ligands or metals that share a site are all kept, if each has its own part of it.
    let is_shared = members.iter().all(|&index| !atoms[index].is_standard && atoms[index].share < 1.0);
    let (residue, mut kept) = (atoms[likeliest_first[0]].site.residue, HashMap::new());
    for index in likeliest_first {
        let Atom { site, kind, share, .. } = atoms[index];
        let first = *kept.entry((site.residue, site.name, is_shared.then_some(kind.element))).or_insert(index);
        atoms[index].share = 0.0;
        if is_shared || site.residue == residue {
            atoms[first].share = (atoms[first].share + share).min(1.0);
        }
    }
}
