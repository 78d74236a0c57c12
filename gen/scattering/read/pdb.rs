//! The PDB format, by its fixed columns. Serial numbers are never read, so they may be written in any way.

use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::fields;
use super::lines::Lines;
use super::models::{self, Models};
use crate::scattering::periodic::Lattice;
use crate::scattering::structure::assembly::{Assembly, Operation, Part};
use crate::scattering::structure::{Label, Site, Structure};

const COORDINATES: [Range<usize>; 3] = [30..38, 38..46, 46..54];
const CELL: [Range<usize>; 6] = [6..15, 15..24, 24..33, 33..40, 40..47, 47..54];

/// The atoms go to `models`, and the structure has the rest.
pub fn read(lines: &mut Lines, models: &mut Models, wants_assemblies: bool) -> Result<Structure> {
    let (mut lattice, mut remarks) = (None, Remarks::default());
    // Trajectories often part their frames with END or ENDMDL alone.
    let (mut model_ended, mut block_ended, mut last_number) = (false, false, None);
    while let Some(line) = lines.next()? {
        let (typed, upper) = (line.trim_start(), line.trim_start().to_ascii_uppercase());
        let words = || upper.split_whitespace();
        if is_atom(&upper) && (typed.len() == line.len() || is_atom_with_coordinates(typed)) {
            match [&mut model_ended, &mut block_ended].map(std::mem::take) {
                [_, true] => models.start_block(),
                [true, _] => models.start(None),
                _ => {}
            }
            site(typed, lines.number()).and_then(|site| models.add(site)).map_err(|cause| lines.error(cause))?;
        } else if let Some(number) = model_number(&upper) {
            // After END, the same number again is where another file was joined on.
            if !(block_ended && last_number == Some(number)) {
                models.start(number);
                (model_ended, block_ended, last_number) = (false, false, Some(number));
            }
        } else if upper.starts_with("CRYST1") {
            models.cell = periodic_box(&upper);
            lattice = lattice.or(models.cell.clone());
        } else if wants_assemblies && words().take(2).eq(["REMARK", "350"]) {
            let text = typed.split_once("350").unwrap_or_default().1;
            remarks
                .add(text.trim())
                .map_err(|cause| lines.error(format!("{cause}; mend it, or pass --assembly none")))?;
        } else {
            model_ended |= words().next() == Some("ENDMDL");
            block_ended |= words().next() == Some("END");
        }
    }
    ensure!(remarks.rows.is_empty(), "{}: the last BIOMT lacks a row; mend it, or pass --assembly none", lines.name());
    remarks.assemblies.iter_mut().for_each(|assembly| assembly.parts.retain(|part| !part.operations.is_empty()));
    remarks.assemblies.retain(|assembly| !assembly.parts.is_empty());
    Ok(Structure { sites: Vec::new(), assemblies: remarks.assemblies, lattice })
}

pub fn is_atom_with_coordinates(line: &str) -> bool {
    is_atom(&line.to_ascii_uppercase()) && COORDINATES.iter().all(|at| fields::number(column(line, at)).is_some())
}

/// A long serial number may run into the record's name; a title such as "Atomic model" is no record.
fn is_atom(line: &str) -> bool {
    let Some(rest) = line.strip_prefix("ATOM").or_else(|| line.strip_prefix("HETATM")) else { return false };
    let serial = rest.split_whitespace().next().unwrap_or_default();
    serial.contains(|letter: char| letter.is_ascii_digit() || letter == '*') || line.len() >= COORDINATES[2].end
}

/// `Some` for a MODEL record, with its number if it has one.
fn model_number(line: &str) -> Option<Option<u32>> {
    match line.strip_prefix("MODEL")?.split_whitespace().next() {
        Some(word) => word.parse().ok().map(Some),
        None => Some(None),
    }
}

fn column<'a>(line: &'a str, at: &Range<usize>) -> &'a str {
    line.get(at.start..at.end.min(line.len())).unwrap_or_default().trim()
}

fn site(line: &str, number: usize) -> Result<Site> {
    let whole = line.len() >= COORDINATES[2].end && !line.trim_end().contains('\t');
    ensure!(whole, "the atom record is cut short or out of line: PDB wants x, y and z in columns 31 to 54");
    let field = |at: Range<usize>| column(line, &at);
    // Old files number their lines where the element now stands.
    let symbol = Some(field(76..78)).filter(|symbol| symbol.bytes().all(|letter| letter.is_ascii_alphabetic()));
    Ok(Site {
        name: Label::upper(field(12..16)),
        starts_left: field(12..13).starts_with(char::is_alphabetic),
        symbol: Label::upper(symbol.unwrap_or_default()),
        residue: Label::upper(field(17..21)),
        chain: Label::new(field(21..22)),
        author_chain: Label::new(field(21..22)),
        // Simulations tell their chains apart by the segment, in columns 73 to 76.
        place: models::hash((field(21..27), field(72..76))),
        alternate: field(16..17).chars().next(),
        occupancy: fields::number(field(54..60)),
        point: fields::point(COORDINATES.map(field))?,
        line: number,
    })
}

fn periodic_box(record: &str) -> Option<Lattice> {
    let has_symmetry = !matches!(&*column(record, &(55..66)).replace(' ', ""), "" | "P1");
    let cell = CELL.iter().map(|at| fields::number(column(record, at))).collect::<Option<Vec<_>>>()?;
    Lattice::of_cell(cell.try_into().ok()?).filter(|_| !has_symmetry)
}

/// The assemblies of REMARK 350.
#[derive(Default)]
struct Remarks {
    assemblies: Vec<Assembly>,
    /// Of the operation that is being read.
    rows: Vec<[f64; 4]>,
}

impl Remarks {
    fn add(&mut self, text: &str) -> Result<()> {
        let upper = text.to_ascii_uppercase();
        let mut listed = text.split_once(':').unwrap_or_default().1.split([',', ' ']).filter(|word| !word.is_empty());
        if upper.starts_with("BIOMOLECULE:") {
            let number = listed.next().and_then(|word| word.parse().ok()).context("BIOMOLECULE has no number")?;
            self.assemblies.push(Assembly { number, parts: Vec::new() });
        } else if upper.starts_with("APPLY THE FOLLOWING TO CHAINS") || upper.starts_with("AND CHAINS") {
            let label = |chain: &str| Label::new(if chain.eq_ignore_ascii_case("NULL") { "" } else { chain });
            self.part(upper.starts_with("APPLY")).chains.get_or_insert_default().extend(listed.map(label));
        } else if upper.starts_with("BIOMT") {
            let words: Vec<_> = upper.split_whitespace().collect();
            let numbers: Option<Vec<f64>> = words.iter().skip(2).take(4).map(|word| fields::number(word)).collect();
            let expected = format!("BIOMT{}", self.rows.len() + 1);
            let row = numbers.and_then(|numbers| numbers.try_into().ok()).filter(|_| words[0] == expected);
            self.rows.push(row.with_context(|| format!("{expected}, a serial and four numbers should stand here"))?);
            if let Ok(operation) = self.rows[..].try_into().map(Operation) {
                ensure!(operation.is_rigid(), "this BIOMT is no rotation");
                self.part(false).operations.push(operation);
                self.rows.clear();
            }
        }
        Ok(())
    }

    /// Files written by hand may have the operations alone.
    fn part(&mut self, is_new: bool) -> &mut Part {
        if self.assemblies.is_empty() {
            self.assemblies.push(Assembly { number: 1, parts: Vec::new() });
        }
        let last = self.assemblies.len() - 1;
        let parts = &mut self.assemblies[last].parts;
        if is_new || parts.is_empty() {
            parts.push(Part::default());
        }
        let last = parts.len() - 1;
        &mut parts[last]
    }
}
