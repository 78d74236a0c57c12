//! XYZ and extended XYZ: frames of a count, a comment and that many atoms.

use std::collections::BTreeSet;
use std::ops::Range;

use anyhow::{Context, Result, ensure};

use super::fields::{self, DecimalMark, quote};
use super::lines::Lines;
use super::{check_count, units};
use crate::scattering::element::Element;
use crate::scattering::periodic::Lattice;
use crate::scattering::sample::{Matter, Point, Sample};

/// The index of the count line, if these first lines of a file are XYZ.
pub fn find_start(head: &[&str]) -> Option<usize> {
    let is_row = |line: &str| fields::split(line).iter().filter(|field| fields::number(field).is_some()).count() >= 3;
    let start = head.iter().take_while(|line| !is_row(line)).position(|line| count(line).is_some())?;
    let comment = head.get(start + 1).copied().unwrap_or_default();
    let first = head.iter().skip(start + 2).map(|line| fields::split(line)).find(|row| !row.is_empty());
    // A table may have a count too: then a row of numbers stands in the comment's place, or its rows are too short.
    let all_numbers = |row: &[&str]| row.len() >= 3 && row.iter().all(|field| fields::number(field).is_some());
    let is_table =
        first.is_some_and(|row| all_numbers(&row) && (row.len() < 4 || all_numbers(&fields::split(comment))));
    (properties(comment).is_some() || !is_table).then_some(start)
}

/// Hands on the frames that are `wanted`, counted from 0, each with its notes. Gives how many there are.
pub fn read(
    lines: &mut Lines,
    title_lines: usize,
    wanted: Range<usize>,
    take: &mut dyn FnMut(usize, Sample, Vec<String>) -> Result<()>,
) -> Result<usize> {
    (0..title_lines).try_for_each(|_| lines.next().map(drop))?;
    let mut frames = 0;
    while let Some(line) = next_row(lines)? {
        let announced = count(&line).ok_or_else(|| {
            lines.error("a frame's count of atoms should stand here; does the count above match the atoms?")
        })?;
        check_count(announced).map_err(|cause| lines.error(cause))?;
        let frame = Frame::open(lines, announced)?;
        if wanted.contains(&frames) {
            let mut notes = Vec::new();
            let sample = frame.read(lines, &mut notes)?;
            take(frames, sample, notes)?;
        } else {
            (0..announced).try_for_each(|found| frame.row(lines, found).map(drop))?;
        }
        frames += 1;
    }
    Ok(frames)
}

/// A frame whose atoms come next.
struct Frame {
    announced: usize,
    count_line: usize,
    comment: String,
    columns: XyzColumns,
}

impl Frame {
    /// Takes the comment below the count.
    fn open(lines: &mut Lines, announced: usize) -> Result<Frame> {
        let (count_line, comment) = (lines.number(), comment(lines)?);
        let columns = XyzColumns::of(&comment).map_err(|cause| lines.error(cause))?;
        Ok(Frame { announced, count_line, comment, columns })
    }

    /// The next atom's line, after `found` others.
    fn row(&self, lines: &mut Lines, found: usize) -> Result<String> {
        let Frame { announced, count_line, .. } = self;
        next_row(lines)?.with_context(|| {
            format!("{}:{count_line}: {announced} atoms are announced, but the file ends after {found}", lines.name())
        })
    }

    fn read(&self, lines: &mut Lines, notes: &mut Vec<String>) -> Result<Sample> {
        let (Frame { comment, columns, .. }, file) = (self, lines.name().to_owned());
        let (mut points, mut atoms) = (Vec::new(), Vec::new());
        let (mut mark, mut all_numbered) = (DecimalMark::default(), !columns.is_by_number);
        for found in 0..self.announced {
            let line = self.row(lines, found)?;
            let (element, point) = columns.atom(&line, &mut mark).map_err(|cause| lines.error(cause))?;
            all_numbered = all_numbered && fields::split(&line)[columns.element].parse::<u8>().is_ok();
            atoms.push(element);
            points.push(point);
        }
        ensure!(
            !(all_numbered && are_types(&atoms)),
            "{file}: the first column holds types, as LAMMPS numbers them, and no elements; put each type's symbol in \
             its place, as `dump_modify element` does"
        );
        let mut remarks = Vec::from_iter(units::conversion([columns.unit; 3]));
        if comment.to_ascii_lowercase().contains("lattice=") {
            remarks.push("the lattice is not repeated; the atoms scatter as one finite particle".to_owned());
            let lattice = periodic_box(comment, columns.unit);
            remarks.extend(lattice.and_then(|lattice| lattice.make_whole(&mut points, &atoms, true)));
        }
        notes.extend(remarks.iter().map(|remark| format!("{file}: {remark}")));
        Ok(Sample::new(points, Matter::Atoms(atoms)))
    }
}

/// Numbers that count up from 1, or that would make a particle of nothing but the five lightest elements.
fn are_types(atoms: &[Element]) -> bool {
    let numbers: BTreeSet<u8> = atoms.iter().map(|element| element.number()).collect();
    numbers.last().is_some_and(|&highest| highest <= 5 || numbers.contains(&2) || usize::from(highest) == numbers.len())
}

/// Extended XYZ gives the box as `Lattice="ax ay az bx by bz cx cy cz"`, and may say that it is not periodic.
fn periodic_box(comment: &str, unit: f64) -> Option<Lattice> {
    let comment = comment.to_ascii_lowercase();
    let value = |key: &str| comment.split_once(key)?.1.split('"').nth(1);
    let numbers: Option<Vec<f64>> =
        value("lattice=")?.split_whitespace().map(|word| Some(fields::number(word)? * unit)).collect();
    let mut edges: [[f64; 3]; 3] = numbers?.as_chunks().0.try_into().ok()?;
    // Along an edge that is not periodic, the next box is out of reach.
    let flags = value("pbc=").unwrap_or_default().split_whitespace();
    edges
        .iter_mut()
        .zip(flags)
        .filter(|(_, flag)| flag.starts_with('f'))
        .for_each(|(edge, _)| *edge = edge.map(|it| it * 1e6));
    Lattice::new(edges)
}

/// An element, which may carry a label's number, as `C12` does.
pub fn element(label: &str) -> Result<Element> {
    let symbol = label.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '_');
    Element::named(label).or_else(|| Element::named(symbol)).with_context(|| {
        format!("{} is not a known element; use a symbol from H to Cf, or a table of x y z weight", quote(label))
    })
}

fn count(line: &str) -> Option<usize> {
    match fields::split(line)[..] {
        [count] => count.parse().ok(),
        _ => None,
    }
}

fn next_row(lines: &mut Lines) -> Result<Option<String>> {
    while let Some(line) = lines.next()? {
        if !line.trim_start().starts_with('#') && line.contains(char::is_alphanumeric) {
            return Ok(Some(line));
        }
    }
    Ok(None)
}

/// The comment may be empty, lost, or set off by blank lines: it is whatever comes next that is no atom and no count.
fn comment(lines: &mut Lines) -> Result<String> {
    let is_atom = |line: &str| XyzColumns::PLAIN.atom(line, &mut DecimalMark::default()).is_ok();
    let head = lines.peek(3)?;
    let taken = match head[..] {
        [first, ..] if is_atom(first) && !first.trim_start().starts_with(|first: char| first.is_ascii_digit()) => 0,
        // A file with a blank line after every line.
        [first, second, third] if first.trim().is_empty() && third.trim().is_empty() && !is_atom(second) => 2,
        _ => 1,
    };
    let mut comment = String::new();
    for _ in 0..taken {
        comment = lines.next()?.unwrap_or_default();
    }
    Ok(comment)
}

fn properties(comment: &str) -> Option<String> {
    let comment = comment.to_ascii_lowercase();
    let value = comment.split_once("properties")?.1.trim_start().strip_prefix('=')?;
    Some(value.split_whitespace().next()?.trim_matches(['"', '\'']).to_owned())
}

/// The columns of the element and of x.
struct XyzColumns {
    element: usize,
    position: usize,
    /// The element's column is stated to hold atomic numbers.
    is_by_number: bool,
    /// The ångströms in the coordinates' unit.
    unit: f64,
}

impl XyzColumns {
    const PLAIN: XyzColumns = XyzColumns { element: 0, position: 1, is_by_number: false, unit: 1.0 };

    /// Extended XYZ lists its columns as `Properties=name:type:width:...`.
    fn of(comment: &str) -> Result<XyzColumns> {
        let unit = units::in_remark(comment)?.unwrap_or(1.0);
        let Some(properties) = properties(comment) else { return Ok(XyzColumns { unit, ..XyzColumns::PLAIN }) };
        let (mut starts, mut next) = (Vec::new(), 0);
        for property in properties.split(':').collect::<Vec<_>>().chunks(3) {
            let width: Option<u16> = property.get(2).and_then(|width| width.parse().ok());
            starts.push((property[0], next));
            next += usize::from(width.context("Properties must be a list of name:type:width")?);
        }
        let start = |wanted: &str| starts.iter().find(|(name, _)| *name == wanted).map(|(_, start)| *start);
        Ok(XyzColumns {
            element: ["species", "element", "z"].into_iter().find_map(start).context("Properties has no species")?,
            position: ["pos", "positions"].into_iter().find_map(start).context("Properties has no pos")?,
            is_by_number: start("species").or(start("element")).is_none(),
            unit,
        })
    }

    fn atom(&self, line: &str, mark: &mut DecimalMark) -> Result<(Element, Point)> {
        let row = fields::split(line);
        let needed = (self.element + 1).max(self.position + 3);
        ensure!(row.len() >= needed, "an atom needs {needed} fields (element, x, y, z), and this has {}", row.len());
        let coordinates = [0, 1, 2].map(|axis| row[self.position + axis]);
        let atom = (element(row[self.element])?, fields::scaled_point(coordinates, [self.unit; 3])?);
        coordinates.into_iter().try_for_each(|field| mark.check(field))?;
        Ok(atom)
    }
}
