//! The PDB format, by its fixed columns. Serial numbers are never read, so they may be written in any way.

use std::ops::Range;

use anyhow::{Result, ensure};

use super::fields;
use super::lines::Lines;
use super::sites::{Site, Sites, element_from_name};

const COORDINATES: [Range<usize>; 3] = [30..38, 38..46, 46..54];

pub fn read(lines: &mut Lines, sites: &mut Sites) -> Result<()> {
    // Trajectories often part their frames with END or ENDMDL alone.
    let mut ended = false;
    while let Some(mut line) = lines.next()? {
        line.make_ascii_uppercase();
        let next_model = sites.current_model().map_or(1, |number| number.saturating_add(1));
        if is_atom(&line) {
            if std::mem::take(&mut ended) {
                sites.start_model(next_model);
            }
            add(&line, sites).map_err(|cause| lines.error(cause))?;
        } else if let Some(number) = model_number(&line) {
            sites.start_model(number.unwrap_or(next_model));
            ended = false;
        } else if matches!(line.split_whitespace().next(), Some("END" | "ENDMDL")) {
            ended = true;
        }
    }
    Ok(())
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

fn add(line: &str, sites: &mut Sites) -> Result<()> {
    let whole = line.len() >= COORDINATES[2].end && !line.trim_end().contains('\t');
    ensure!(whole, "the atom record is cut short or out of line: PDB wants x, y and z in columns 31 to 54");
    let (name, residue) = (line.get(12..16).unwrap_or_default(), column(line, &(17..21)));
    // Old files number their lines where the element now stands.
    let element = match column(line, &(76..78)) {
        symbol if !symbol.is_empty() && symbol.bytes().all(|letter| letter.is_ascii_alphabetic()) => symbol.to_owned(),
        _ => element_from_name(name, residue),
    };
    sites.add(&Site {
        name: name.trim(),
        element: &element,
        residue,
        place: column(line, &(21..27)),
        alternate: !column(line, &(16..17)).is_empty(),
        coordinates: COORDINATES.each_ref().map(|at| column(line, at)),
    })
}
