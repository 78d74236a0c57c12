//! Tables of `x y z [weight]`, under any title. A header may name the columns, in any order.

use anyhow::{Result, bail, ensure};

use super::fields::{self, DecimalMark};
use super::lines::Lines;
use super::{check_count, curve, xyz};
use crate::scattering::element::Q_LIMIT;
use crate::scattering::sample::{Matter, Point, Sample};

const WEIGHT_NAMES: [&str; 6] = ["weight", "weights", "w", "density", "electrons", "rho"];
const ELEMENT_NAMES: [&str; 4] = ["element", "symbol", "species", "atom"];
/// A fourth column is the weight, unless it is one of these.
const LABEL_NAMES: [&str; 7] = ["id", "index", "serial", "number", "name", "label", "type"];
const ANGSTROMS_PER_UNIT: [(&str, f64); 5] =
    [("pm", 0.01), ("nm", 10.0), ("um", 1e4), ("\u{b5}m", 1e4), ("\u{3bc}m", 1e4)];
const WEIGHT_LIMIT: f64 = 1e30;
/// Fewer particles may be in a curve's order by chance.
const FEWEST_CURVE_ROWS: usize = 20;

pub fn read(lines: &mut Lines, notes: &mut Vec<String>) -> Result<Sample> {
    let mut sample = Sample { points: Vec::new(), matter: Matter::Weights(Vec::new()) };
    let (mut header, mut layout) = (String::new(), None);
    let mut mark = DecimalMark::default();
    while let Some(line) = lines.next()? {
        let row = fields::split(&line);
        if layout.is_none() && is_data(&row, &header) {
            let found = Layout::of(&header, &line, &row).map_err(|cause| lines.error(cause))?;
            notes.extend(found.remarks.iter().map(|remark| format!("{}: {remark}", lines.name())));
            if found.element.is_some() {
                sample.matter = Matter::Atoms(Vec::new());
            }
            layout = Some(found);
        }
        match &layout {
            None if names_axes(&line) => header = line,
            None if curve::named_columns(&line).is_some() => {
                return Err(lines.error("the header names q and I, not x, y and z; a measured curve goes after --fit"));
            }
            // Files joined end to end repeat their header.
            Some(layout) if !row.is_empty() && line != header => {
                layout.add(&row, &mut mark, &mut sample).map_err(|cause| lines.error(cause))?;
            }
            _ => {}
        }
    }
    if header.is_empty() && matches!(sample.matter, Matter::Weights(_)) && resembles_a_curve(&sample.points) {
        let remark = "read as x y z, though it looks like q, I and sigma; a measured curve goes after --fit";
        notes.push(format!("{}: {remark}", lines.name()));
    }
    Ok(sample)
}

/// The first column rises through the range of q, and the third is positive.
fn resembles_a_curve(rows: &[Point]) -> bool {
    let is_measurement = |&[q, _, sigma]: &Point| (0.0..Q_LIMIT).contains(&q) && sigma > 0.0;
    rows.len() >= FEWEST_CURVE_ROWS
        && rows.iter().all(is_measurement)
        && rows.is_sorted_by(|one, next| one[0] < next[0])
}

fn names_axes(line: &str) -> bool {
    axis_columns(&fields::column_names(line)).is_some()
}

/// A run of x, y and z comes first, as `Z` may also be the atomic number.
fn axis_columns(names: &[String]) -> Option<[usize; 3]> {
    let column = |axis| names.iter().position(|name| name == axis);
    match names.windows(3).position(|run| run == ["x", "y", "z"]) {
        Some(x) => Some([x, x + 1, x + 2]),
        None => Some([column("x")?, column("y")?, column("z")?]),
    }
}

/// The coordinates' unit, unless it is Å. Beside a number it is something else's: `a 2 nm sphere`, `e/nm^3`.
fn unit_in(header: &str) -> Option<(&'static str, f64)> {
    let header = header.to_lowercase();
    let words: Vec<_> = header.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    let is_number = |at: usize| words.get(at).is_some_and(|word| word.starts_with(char::is_numeric));
    let mut alone = (1..words.len()).filter(|at| !is_number(at - 1) && !is_number(at + 1));
    alone.find_map(|at| ANGSTROMS_PER_UNIT.into_iter().find(|(unit, _)| *unit == words[at]))
}

/// Generous, so that a damaged first row is reported and not taken for a title.
fn is_data(row: &[&str], header: &str) -> bool {
    let numbers = row.iter().filter(|field| fields::number(field).is_some()).count();
    let labelled = row.len() == 4 && row[0].len() <= 2;
    numbers >= 2 && (numbers + 1 >= row.len() || labelled || !header.is_empty() && numbers >= 3)
}

struct Layout {
    width: usize,
    axes: [usize; 3],
    weight: Option<usize>,
    element: Option<usize>,
    angstroms_per_unit: f64,
    remarks: Vec<String>,
}

impl Layout {
    fn of(header: &str, line: &str, row: &[&str]) -> Result<Layout> {
        let width = row.len();
        let mut layout = Layout {
            width,
            axes: [0, 1, 2],
            weight: None,
            element: None,
            angstroms_per_unit: 1.0,
            remarks: Vec::new(),
        };
        let mut names = fields::column_names(header);
        // R numbers the rows, in quotes, and gives that column no name.
        if names.len() + 1 == width && header.starts_with('"') && line.starts_with('"') {
            names.insert(0, String::new());
        }
        let has_empty_cell = line.ends_with([',', ';', '\t']) || line.starts_with('\t') || line.contains("\t\t");
        if names.len() > width && has_empty_cell && header.contains([',', ';', '\t']) {
            bail!("the header names {} columns, and one is empty; fill it in, or remove it", names.len());
        }
        let column = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
        if let Some(axes) = axis_columns(&names).filter(|_| names.len() == width) {
            layout.axes = axes;
            layout.weight = column(&WEIGHT_NAMES);
            let is_text = |at: &usize| fields::number(row[*at]).is_none();
            layout.element = column(&ELEMENT_NAMES).filter(|at| is_text(at) && layout.weight.is_none());
            let is_weight = |at: &usize| match names[*at].as_str() {
                _ if axes.contains(at) => false,
                "z" => width == 4,
                name => (*at, width) == (3, 4) && !LABEL_NAMES.contains(&name),
            };
            if let (None, Some(at)) = (layout.weight.or(layout.element), (0..width).find(is_weight)) {
                layout.weight = Some(at);
                layout.remarks.push(format!("took column {}, {}, as the weight", at + 1, fields::quote(&names[at])));
            }
            let used = |at: &usize| layout.axes.contains(at) || [layout.weight, layout.element].contains(&Some(*at));
            let unused: Vec<_> = (0..width).filter(|at| !used(at)).map(|at| fields::quote(&names[at])).collect();
            if !unused.is_empty() {
                layout.remarks.push(format!("ignored the columns {}", unused.join(", ")));
            }
        } else if width == 4 && fields::number(row[0]).is_none() && row[0].starts_with(char::is_alphabetic) {
            (layout.element, layout.axes) = (Some(0), [1, 2, 3]);
        } else if width == 4 {
            layout.weight = Some(3);
        } else if width != 3 {
            bail!(
                "the row has {width} fields, not x y z [weight]; name the columns in a header, and with decimal commas \
                 part the fields by semicolons or tabs"
            );
        }
        if !header.is_empty() && !header.starts_with('#') && names.len() != width {
            layout
                .remarks
                .push(format!("the header does not name the rows' {width} columns, so their order is assumed"));
        }
        if let Some((unit, factor)) = unit_in(header) {
            layout.angstroms_per_unit = factor;
            layout.remarks.push(format!("the header says {unit}, so the coordinates were multiplied by {factor}"));
        }
        Ok(layout)
    }

    fn add(&self, row: &[&str], mark: &mut DecimalMark, sample: &mut Sample) -> Result<()> {
        let (found, width) = (row.len(), self.width);
        ensure!(found == width, "the row has {found} fields and the first had {width}; mend it, or put # before it");
        let point = fields::point(self.axes.map(|at| row[at]))?;
        sample.points.push(point.map(|value| value * self.angstroms_per_unit));
        match (&mut sample.matter, self.element) {
            (Matter::Atoms(atoms), Some(at)) => atoms.push(xyz::element(row[at])?),
            (Matter::Weights(weights), _) => weights.push(self.weight.map_or(Ok(1.0), |at| weight(row[at]))?),
            _ => unreachable!("the layout chose the kind of matter"),
        }
        self.axes.iter().chain(&self.weight).try_for_each(|at| mark.check(row[*at]))?;
        check_count(sample.points.len())
    }
}

fn weight(field: &str) -> Result<f64> {
    let weight = fields::finite(field, "the weight")?;
    ensure!(weight.abs() <= WEIGHT_LIMIT, "the weight is beyond the limit of {WEIGHT_LIMIT:e}; use another unit");
    Ok(weight)
}
