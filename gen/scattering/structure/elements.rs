//! Each atom's element: the file's, or else what its name and its residue's chemistry allow.

use anyhow::{Result, anyhow, bail};

use super::residue::Residue;
use super::{Atom, Site, solvent};
use crate::scattering::element::Element;
use crate::scattering::sample::{SoluteAtom, squared_distance};

/// Residues of one ion that are not named by its symbol.
const IONS: [(&str, &str); 10] = [
    ("SOD", "NA"),
    ("POT", "K"),
    ("CLA", "CL"),
    ("CAL", "CA"),
    ("CES", "CS"),
    ("LIT", "LI"),
    ("RUB", "RB"),
    ("BAR", "BA"),
    ("IP", "NA"),
    ("IM", "CL"),
];
/// Cofactors whose names hold no metal but iron or magnesium.
const COFACTORS: &str = "ATP ADP AMP ANP AGS ACP GTP GDP GMP GNP GSP CTP CDP UTP UDP TTP NAD NAI NAP NDP FAD FMN COA SAM SAH \
                         HEM HEC HEA HEME CLA BCL";
/// Two letters that are far more often this element than the first letter's with a position.
const USUALLY_WHOLE: [&str; 8] = ["FE", "CL", "BR", "CU", "NI", "CO", "SE", "SI"];
/// Programs that guess the column from the name alone find these metals in amino acids.
const MISREAD: [&str; 8] = ["CA", "CD", "CE", "NE", "ND", "HE", "HG", "HO"];
/// The longest bond, in Å, that each light element makes to its nearest neighbour.
const LIGHT_BONDS: [(&str, f64); 8] =
    [("H", 1.4), ("B", 1.7), ("C", 1.62), ("N", 1.6), ("O", 1.7), ("F", 1.5), ("P", 1.75), ("S", 1.87)];
/// The longest bond to a metal, in Å.
const COORDINATION: f64 = 3.2;
/// A bonded atom is looked for within so many records.
const NEARBY_RECORDS: usize = 64;

pub fn identify(sites: Vec<Site>, file: &str) -> Result<Vec<Atom>> {
    // Some programs start every name on the left, and then its place says nothing.
    let is_misplaced = |site: &Site| site.starts_left && site.name.len() < 4 && two_letters(site).is_none();
    let places_tell = !sites.iter().any(is_misplaced);
    let mut atoms = Vec::with_capacity(sites.len());
    for residue in sites.chunk_by(Site::is_in_residue_of) {
        let (standard, is_water) = (Residue::named(&residue[0].residue), solvent::is_water(residue));
        let is_standard = standard.is_some() || is_water;
        for (index, site) in residue.iter().enumerate() {
            let element = element(residue, index, is_standard, places_tell)
                .map_err(|cause| anyhow!("{file}:{}: {cause}", site.line))?;
            let hydrogens = match (element.number(), standard) {
                (1, _) => 0,
                (_, Some(standard)) => standard.hydrogens(&site.name),
                (number, None) => 2 * u8::from(is_water && number == 8),
            };
            let kind = SoluteAtom { element, hydrogens, counted: is_standard && element == Element::HYDROGEN };
            atoms.push(Atom { site: *site, kind, is_standard, share: 1.0 });
        }
    }
    Ok(atoms)
}

fn element(residue: &[Site], index: usize, is_standard: bool, places_tell: bool) -> Result<Element> {
    let site @ Site { name, symbol, .. } = &residue[index];
    let is_from_name = name.starts_with(&**symbol);
    if (is_from_name || name.starts_with("GL")) && is_bead(site) {
        bail!(
            "{name} in {} is a coarse-grained bead, not an atom; map the model back to atoms and name their elements \
             in columns 77 and 78, or give a table of x y z weight",
            site.residue
        );
    }
    let is_no_metal =
        || MISREAD.contains(&&**symbol) && (is_standard || is_bonded_as_light(residue, index) == Some(true));
    let is_misread = is_from_name && (is_no_metal() || residue.len() == 1 && ion(site, 1).is_some());
    if !symbol.is_empty() && !is_misread {
        return Element::named(symbol)
            .ok_or_else(|| anyhow!("atom {name} has the unknown element {symbol}; give it its symbol"));
    }
    let letters = name.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
    let (light, heavy) = (letters.get(..1).and_then(Element::named), two_letters(site));
    let ion = ion(site, residue.len());
    let found = match (light, heavy) {
        _ if is_standard => light.filter(|_| letters != "SE").or(heavy),
        _ if ion.is_some() => ion,
        (Some(light), Some(heavy)) => Some(if is_heavy(residue, index, places_tell) { heavy } else { light }),
        _ => light.or(heavy),
    };
    found.ok_or_else(|| {
        anyhow!("the name {name} in {} tells no element; give its symbol in columns 77 and 78", site.residue)
    })
}

/// Martini's names for the backbone, side chains, head groups and water.
fn is_bead(site: &Site) -> bool {
    let stem = site.name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let in_standard_residue = || Residue::named(&site.residue).is_some();
    match stem {
        "BAS" | "SI" | "SID" => in_standard_residue(),
        "GL" => site.residue.len() == 4 || site.symbol.is_empty(),
        "BB" | "SC" => in_standard_residue() || site.symbol.is_empty() && stem == "BB",
        _ => {
            site.symbol.is_empty()
                && (["PO4", "ROH"].contains(&&*site.name) || [&*site.name, &*site.residue] == ["W"; 2])
        }
    }
}

fn two_letters(site: &Site) -> Option<Element> {
    site.name.get(..2).filter(|two| two.bytes().all(|letter| letter.is_ascii_alphabetic())).and_then(Element::named)
}

/// The element of a residue such as `NA+`, `ZN2`, `SOD` or `ION`.
fn ion(site: &Site, atoms: usize) -> Option<Element> {
    let [name, residue] =
        [&site.name, &site.residue].map(|text| text.trim_end_matches(|it: char| !it.is_ascii_alphabetic()));
    let symbol = IONS.iter().find(|(ion, _)| *ion == name).map_or(name, |(_, symbol)| symbol);
    let is_named_for_it = name == residue || IONS.contains(&(residue, name)) && atoms == 1 || residue == "ION";
    Element::named(symbol).filter(|_| is_named_for_it)
}

/// The other atoms of the residue within this many Å.
fn near(residue: &[Site], index: usize, reach: f64) -> impl Iterator<Item = &Site> {
    let nearby = residue.iter().take(index + NEARBY_RECORDS).skip(index.saturating_sub(NEARBY_RECORDS));
    let site = &residue[index];
    nearby.filter(move |other| other.name != site.name && squared_distance(&site.point, &other.point) < reach * reach)
}

/// None if the name's first letter is no light element.
fn is_bonded_as_light(residue: &[Site], index: usize) -> Option<bool> {
    let (_, longest) = LIGHT_BONDS.iter().find(|(symbol, _)| residue[index].name.starts_with(symbol))?;
    Some(near(residue, index, *longest).next().is_some())
}

/// For a name such as `CA` or `HG1`, whose first letter is an element and whose first two are another.
fn is_heavy(residue: &[Site], index: usize, places_tell: bool) -> bool {
    let (site, two) = (&residue[index], &residue[index].name[..2]);
    let Some(is_bonded) = is_bonded_as_light(residue, index) else { return true };
    // Silicon's bonds are as short as sulphur's, and beryllium's as boron's.
    if is_bonded && two != "SI" && &*site.name != "BE" {
        return false;
    }
    if COFACTORS.split(' ').any(|name| name == &*site.residue) {
        return two == "FE";
    }
    let is_whole = |site: &Site| USUALLY_WHOLE.iter().any(|whole| site.name.starts_with(whole));
    let is_placed_as_heavy = places_tell && site.starts_left && site.name.len() < 4;
    let is_coordinated = near(residue, index, COORDINATION).any(|other| !places_tell || is_whole(other));
    is_whole(site) || is_placed_as_heavy || is_coordinated
}
