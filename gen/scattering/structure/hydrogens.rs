//! The hydrogens of lipids, sugars and other ligands near pH 7, from the geometry of their bonds.

use super::{Atom, listed, points};
use crate::scattering::element::LONGEST_BOND;
use crate::scattering::neighbours::Neighbours;
use crate::scattering::sample::{Point, squared_distance};

const CARBON: u8 = 6;
const NITROGEN: u8 = 7;
const OXYGEN: u8 = 8;
const SULPHUR: u8 = 16;

/// By how many Å a bond is shorter than a single one, from where it is taken to be aromatic or double, and triple.
const MULTIPLE: f64 = 0.09;
const TRIPLE: f64 = 0.27;
/// Three bonds' angles add up to 360 degrees in a plane, and to 328 in a tetrahedron.
const PLANAR_DEGREES: f64 = 351.0;
const STRAIGHT_DEGREES: f64 = 158.0;
/// A metal this close, in Å, takes the place of a hydrogen.
const COORDINATION: f64 = 2.45;

/// To an atom that is neither hydrogen nor a metal.
struct Bond {
    to: usize,
    shortening: f64,
}

struct Molecules<'a> {
    atoms: &'a [Atom],
    neighbours: Neighbours<'a>,
}

/// Leaves alone a residue that has its hydrogens. One with only those on nitrogen and oxygen gets the rest.
pub fn add(atoms: &mut [Atom], note: &mut impl FnMut(String)) {
    let is_organic = |atom: &Atom| !atom.is_standard && atom.kind.element.number() == CARBON;
    if !atoms.iter().any(is_organic) {
        return;
    }
    let points = points(atoms);
    let molecules = Molecules { atoms, neighbours: Neighbours::new(&points, LONGEST_BOND) };
    let (mut counts, mut end) = (Vec::new(), 0);
    for residue in atoms.chunk_by(|one, other| one.site.is_in_residue_of(&other.site)) {
        end += residue.len();
        let members = end - residue.len()..end;
        let carbons = || members.clone().filter(|&atom| is_organic(&atoms[atom]));
        if carbons().next().is_some() && carbons().all(|carbon| molecules.listed_hydrogens(carbon) == 0) {
            let has_polar = residue.iter().any(Atom::is_hydrogen);
            let lacking = members.clone().filter(|&atom| !has_polar || is_organic(&atoms[atom]));
            counts.extend(lacking.map(|atom| (atom, molecules.hydrogens(atom))).filter(|(_, count)| *count > 0));
        }
    }
    counts.iter().for_each(|&(atom, count)| atoms[atom].kind.hydrogens = count);
    if !counts.is_empty() {
        let names = listed(counts.iter().map(|&(atom, _)| atoms[atom].site.residue));
        note(format!("{names}: not standard residues, so in solution their hydrogens follow from their bonds"));
    }
}

impl Molecules<'_> {
    fn number(&self, atom: usize) -> u8 {
        self.atoms[atom].kind.element.number()
    }

    fn bonded(&self, atom: usize) -> impl Iterator<Item = Bond> {
        let this = &self.atoms[atom];
        self.neighbours.of(atom).filter_map(move |(to, distance)| {
            let other = &self.atoms[to];
            // Molecules that share a site are never there together.
            let are_rivals = this.share + other.share <= 1.01 && !this.site.is_in_residue_of(&other.site);
            let shortening = this.kind.element.single_bond(other.kind.element)? - distance;
            (this.kind.element.bonds(other.kind.element, distance) && !are_rivals).then_some(Bond { to, shortening })
        })
    }

    fn listed_hydrogens(&self, atom: usize) -> usize {
        self.bonded(atom).filter(|bond| self.atoms[bond.to].is_hydrogen()).count()
    }

    fn bonds(&self, atom: usize) -> Vec<Bond> {
        self.bonded(atom).filter(|bond| !self.atoms[bond.to].is_hydrogen()).collect()
    }

    fn is_on_a_metal(&self, atom: usize) -> bool {
        let is_metal =
            |other: usize| self.atoms[other].kind.element.single_bond(self.atoms[atom].kind.element).is_none();
        self.neighbours.of(atom).any(|(other, distance)| distance < COORDINATION && is_metal(other))
    }

    fn degrees(&self, atom: usize, one: &Bond, other: &Bond) -> f64 {
        let [centre, one, other]: [&Point; 3] = [atom, one.to, other.to].map(|index| &self.atoms[index].site.point);
        let [a, b, across] =
            [(centre, one), (centre, other), (one, other)].map(|(from, to)| squared_distance(from, to));
        ((a + b - across) / (2.0 * (a * b).sqrt())).clamp(-1.0, 1.0).acos().to_degrees()
    }

    fn hydrogens(&self, atom: usize) -> u8 {
        match self.number(atom) {
            CARBON => self.on_carbon(atom).saturating_sub(self.is_on_a_metal(atom).into()),
            NITROGEN if !self.is_on_a_metal(atom) => self.on_nitrogen(atom),
            OXYGEN | SULPHUR => match &self.bonds(atom)[..] {
                // An acid has lost its hydrogen, and a carbonyl never had one.
                [bond] => {
                    u8::from(bond.shortening < 0.12 && self.number(bond.to) == CARBON && self.end_oxygens(bond.to) < 2)
                }
                _ => 0,
            },
            _ => 0,
        }
    }

    /// How many oxygens have no bond but to this atom.
    fn end_oxygens(&self, atom: usize) -> usize {
        self.bonds(atom).iter().filter(|bond| self.number(bond.to) == OXYGEN && self.bonds(bond.to).len() == 1).count()
    }

    fn on_carbon(&self, atom: usize) -> u8 {
        match &self.bonds(atom)[..] {
            [bond] if bond.shortening > TRIPLE => u8::from(self.number(bond.to) == CARBON),
            [bond] if bond.shortening > 0.13 => 2,
            [_] => 3,
            [one, other] if self.degrees(atom, one, other) > STRAIGHT_DEGREES => 0,
            [one, other] if one.shortening.max(other.shortening) > MULTIPLE => 1,
            [_, _] => 2,
            // A fullerene's carbon is not flat, but its bonds are short.
            three @ [_, _, _] if three.iter().all(|bond| self.number(bond.to) == CARBON && bond.shortening > 0.04) => 0,
            [a, b, c] => u8::from(
                self.degrees(atom, a, b) + self.degrees(atom, b, c) + self.degrees(atom, a, c) < PLANAR_DEGREES,
            ),
            _ => 0,
        }
    }

    fn on_nitrogen(&self, atom: usize) -> u8 {
        let is_amine = |bond: &Bond| bond.shortening < 0.04 && self.number(bond.to) == CARBON;
        let is_amide = |bond: &Bond| self.end_oxygens(bond.to) > 0;
        match &self.bonds(atom)[..] {
            [bond] if bond.shortening > TRIPLE - 0.03 => 0,
            [bond] => 2 + u8::from(is_amine(bond)),
            [one, other] if is_amine(one) && is_amine(other) => 2,
            // Otherwise two short bonds, or a double one, are those of a ring such as pyridine, or of an imine.
            [one, other] => u8::from(is_amide(one) || is_amide(other) || one.shortening.max(other.shortening) < 0.115),
            _ => 0,
        }
    }
}
