//! What PDB and mmCIF share: the choice of one model and one location for each atom, and dropping the waters.

use std::collections::{BTreeSet, HashMap, HashSet};

use anyhow::{Context, Result, bail};

use super::fields::{self, quote};
use super::{Selection, check_count};
use crate::scattering::element::Element;
use crate::scattering::residue::{self, Residue};
use crate::scattering::sample::{Matter, Point, Sample, SoluteAtom};
use crate::units::counted;

/// One atom record, in upper case.
pub struct Site<'a> {
    pub name: &'a str,
    pub element: &'a str,
    pub residue: &'a str,
    /// Chain, residue number and insertion code.
    pub place: &'a str,
    pub alternate: bool,
    pub coordinates: [&'a str; 3],
}

pub struct Sites {
    selection: Selection,
    models: Vec<u32>,
    points: Vec<Point>,
    atoms: Vec<SoluteAtom>,
    /// For each place with alternate locations: the residue met there first, and its atoms so far.
    alternates: HashMap<String, (String, HashSet<String>)>,
    other_residues: BTreeSet<String>,
    dropped_waters: usize,
    dropped_alternates: usize,
}

impl Sites {
    pub fn new(selection: Selection) -> Sites {
        Sites {
            selection,
            models: Vec::new(),
            points: Vec::new(),
            atoms: Vec::new(),
            alternates: HashMap::new(),
            other_residues: BTreeSet::new(),
            dropped_waters: 0,
            dropped_alternates: 0,
        }
    }

    pub fn start_model(&mut self, number: u32) {
        self.models.push(number);
    }

    pub fn current_model(&self) -> Option<u32> {
        self.models.last().copied()
    }

    pub fn add(&mut self, site: &Site) -> Result<()> {
        if self.models.is_empty() {
            self.start_model(1);
        }
        let wanted = match self.selection.model {
            Some(number) => self.current_model() == Some(number),
            None => self.models.len() == 1,
        };
        if !wanted {
            return Ok(());
        }
        if residue::is_water(site.residue) && !self.selection.keep_waters {
            self.dropped_waters += 1;
        } else if site.alternate && !self.is_first_location(site) {
            self.dropped_alternates += 1;
        } else {
            self.keep(site)?;
        }
        Ok(())
    }

    fn is_first_location(&mut self, site: &Site) -> bool {
        let first = || (site.residue.to_owned(), HashSet::new());
        let (residue, names) = self.alternates.entry(site.place.to_owned()).or_insert_with(first);
        residue == site.residue && names.insert(site.name.to_owned())
    }

    fn keep(&mut self, site: &Site) -> Result<()> {
        let element = Element::named(site.element).with_context(|| {
            format!("atom {} has the unknown element {}; give it its symbol", quote(site.name), quote(site.element))
        })?;
        self.points.push(fields::point(site.coordinates)?);
        let known = Residue::named(site.residue);
        if known.is_none() && element.symbol() == "C" {
            self.other_residues.insert(quote(site.residue));
        }
        let is_hydrogen = element == Element::HYDROGEN;
        let hydrogens = known.filter(|_| !is_hydrogen).map_or(0, |residue| residue.hydrogens(site.name));
        self.atoms.push(SoluteAtom { element, hydrogens, counted: is_hydrogen && known.is_some() });
        check_count(self.points.len())
    }

    pub fn finish(self, file: &str, notes: &mut Vec<String>) -> Result<Sample> {
        self.selection.check_model(file, &self.models, notes)?;
        if self.points.is_empty() && self.dropped_waters > 0 {
            bail!("{file}: no particles but waters, which are dropped; pass --keep-waters");
        }
        if self.dropped_waters > 0 {
            notes.push(format!("{file}: dropped {} of water", counted(self.dropped_waters as u64, "atom")));
        }
        if self.dropped_alternates > 0 {
            let count = counted(self.dropped_alternates as u64, "alternate");
            notes.push(format!("{file}: kept each atom's first location, and dropped {count}"));
        }
        if !self.other_residues.is_empty() {
            let names = self.other_residues.into_iter().take(8).collect::<Vec<_>>().join(", ");
            notes.push(format!("{file}: {names}: not standard residues, so they have only the file's hydrogens"));
        }
        Ok(Sample { points: self.points, matter: Matter::Solute(self.atoms) })
    }
}

/// The element of an atom that has only a name. `name` is a PDB's four columns, where the symbol is right-aligned in
/// the first two: ` CA ` is carbon and `CA  ` calcium.
pub fn element_from_name(name: &str, residue: &str) -> String {
    let letters: String = name.chars().skip_while(|letter| !letter.is_ascii_alphabetic()).take(2).collect();
    let one_letter = letters.get(..1).unwrap_or_default().to_owned();
    let two_letters = Element::named(&letters).is_some();
    let is_ion = name.trim() == residue;
    let is_long_hydrogen = one_letter == "H" && name.trim().len() == 4;
    let starts_left = name.starts_with(|letter: char| letter.is_ascii_alphabetic());
    // Some programs left-align every name, but a standard residue holds no metal.
    let may_be_heavy = Residue::named(residue).is_none() && starts_left && !is_long_hydrogen;
    let is_selenium = letters == "SE" && matches!(residue, "MSE" | "SEC");
    let charmm_ion = [("SOD", "NA"), ("POT", "K"), ("CLA", "CL"), ("CAL", "CA"), ("CES", "CS")];
    match charmm_ion.iter().find(|(ion, _)| is_ion && *ion == residue) {
        Some((_, symbol)) => (*symbol).to_owned(),
        None if two_letters && (is_ion || may_be_heavy || is_selenium) => letters,
        None => one_letter,
    }
}
