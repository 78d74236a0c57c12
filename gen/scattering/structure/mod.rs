//! From the atoms that a PDB or mmCIF file lists to the particle that scatters in the tube.

pub mod assembly;
mod elements;
mod hydrogens;
mod locations;
mod residue;
mod solvent;

use std::fmt;

use anyhow::{Context, Result, bail, ensure};

use self::assembly::{Assembly, AssemblyChoice};
use super::element::Element;
use super::periodic::Lattice;
use super::sample::{Matter, Point, Sample, SoluteAtom};

/// A short name from a file, without a heap allocation for every atom.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Label([u8; 8]);

impl Label {
    /// Longer names are cut, and what is not printable ASCII becomes `?`.
    pub fn new(text: &str) -> Label {
        let mut letters = text.chars().map(|letter| if matches!(letter, ' '..='~') { letter as u8 } else { b'?' });
        Label([(); 8].map(|()| letters.next().unwrap_or(0)))
    }

    pub fn upper(text: &str) -> Label {
        Label(Label::new(text).0.map(|byte| byte.to_ascii_uppercase()))
    }
}

impl std::ops::Deref for Label {
    type Target = str;

    fn deref(&self) -> &str {
        str::from_utf8(&self.0[..self.0.iter().position(|&byte| byte == 0).unwrap_or(self.0.len())]).unwrap_or_default()
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "'{}'", &**self)
    }
}

/// One atom record. All but the chain is in upper case.
#[derive(Clone, Copy)]
pub struct Site {
    pub name: Label,
    /// The name starts in the first of PDB's four columns, as that of a two-letter element does.
    pub starts_left: bool,
    /// The element, if the file states it.
    pub symbol: Label,
    pub residue: Label,
    pub chain: Label,
    /// The chain as its authors call it, which in mmCIF may be another name.
    pub author_chain: Label,
    /// A hash of chain, residue number and insertion code.
    pub place: u64,
    pub alternate: Option<char>,
    pub occupancy: Option<f64>,
    pub point: Point,
    pub line: usize,
}

impl Site {
    pub fn is_named_water(&self) -> bool {
        solvent::WATERS.split(' ').any(|name| name == &*self.residue)
    }

    fn is_in_residue_of(&self, other: &Site) -> bool {
        (self.place, self.residue) == (other.place, other.residue)
    }
}

/// A site whose element is known.
#[derive(Clone, Copy)]
struct Atom {
    site: Site,
    kind: SoluteAtom,
    /// It is in an amino acid, a nucleotide or a water.
    is_standard: bool,
    share: f64,
}

/// One model of a file.
#[derive(Clone, Default)]
pub struct Structure {
    pub sites: Vec<Site>,
    pub assemblies: Vec<Assembly>,
    /// The periodic box, if the file has a cell without symmetry.
    pub lattice: Option<Lattice>,
}

impl Structure {
    /// Only these chains, unless none is named.
    pub fn cut_to(mut self, chains: &[String], file: &str) -> Result<Structure> {
        let has = || self.sites.iter().map(|site| site.author_chain);
        if let Some(chain) = chains.iter().find(|chain| !has().any(|own| *own == ***chain)) {
            bail!("{file}: there is no chain '{chain}'; it has {}", listed(has()));
        }
        self.sites.retain(|site| chains.is_empty() || chains.iter().any(|chain| *site.author_chain == **chain));
        Ok(self)
    }

    /// The sample is empty if there are no sites.
    pub fn particle(
        self,
        choice: Option<AssemblyChoice>,
        keep_solvent: bool,
        file: &str,
        notes: &mut Vec<String>,
    ) -> Result<Sample> {
        let mut note = |text: String| notes.push(format!("{file}: {text}"));
        let had_sites = !self.sites.is_empty();
        let sites = solvent::without_water(self.sites, keep_solvent, &mut note);
        ensure!(
            !had_sites || !sites.is_empty(),
            "{file}: no particles but waters, which are dropped; pass --keep-waters"
        );
        let mut atoms = locations::one_for_each_atom(elements::identify(sites, file)?, &mut note);
        if let Some(lattice) = self.lattice {
            let (mut points, elements): (Vec<_>, Vec<_>) =
                atoms.iter().map(|it| (it.site.point, it.kind.element)).unzip();
            // An assembly's operations expect the molecules where the file has them.
            lattice.make_whole(&mut points, &elements, self.assemblies.is_empty()).into_iter().for_each(&mut note);
            atoms.iter_mut().zip(points).for_each(|(atom, point)| atom.site.point = point);
        }
        if !keep_solvent {
            solvent::drop_free_ions(&mut atoms, &mut note);
        }
        hydrogens::add(&mut atoms, &mut note);

        let copies = assembly::build(&atoms, &self.assemblies, choice, &mut note).with_context(|| file.to_owned())?;
        let mut shares: Vec<f64> = copies.iter().map(|copy| atoms[copy.atom].share).collect();
        if shares.iter().all(|&share| share == 1.0) {
            shares = Vec::new();
        }
        let (points, kinds) = copies.iter().map(|copy| (copy.point, atoms[copy.atom].kind)).unzip();
        Ok(Sample { points, matter: Matter::Solute(kinds), shares })
    }
}

impl Atom {
    fn is_hydrogen(&self) -> bool {
        self.kind.element == Element::HYDROGEN
    }
}

fn points(atoms: &[Atom]) -> Vec<Point> {
    atoms.iter().map(|atom| atom.site.point).collect()
}

/// A few of the names, for a note.
fn listed(names: impl IntoIterator<Item = Label>) -> String {
    let names = std::collections::BTreeSet::from_iter(names);
    names.iter().take(8).map(Label::to_string).collect::<Vec<_>>().join(", ")
}
