//! Tables of `x y z [weight]`, under any title. A header may name the columns, in any order.

use anyhow::{Result, bail, ensure};

use super::fields::{self, DecimalMark};
use super::lines::Lines;
use super::{check_count, curve, xyz};
use crate::scattering::sample::{Matter, Sample};

const WEIGHT_NAMES: [&str; 6] = ["weight", "weights", "w", "density", "electrons", "rho"];
const ELEMENT_NAMES: [&str; 4] = ["element", "symbol", "species", "atom"];
const WEIGHT_LIMIT: f64 = 1e30;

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
                notes.push(format!("{}: its header names q and I; a measured curve goes after --fit", lines.name()));
            }
            // Files joined end to end repeat their header.
            Some(layout) if !row.is_empty() && line != header => {
                layout.add(&row, &mut mark, &mut sample).map_err(|cause| lines.error(cause))?;
            }
            _ => {}
        }
    }
    Ok(sample)
}

fn names_axes(line: &str) -> bool {
    let names = fields::column_names(line);
    ["x", "y", "z"].iter().all(|axis| names.iter().any(|name| name == axis))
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
        if let (true, Some(x), Some(y), Some(z)) =
            (names.len() == width, column(&["x"]), column(&["y"]), column(&["z"]))
        {
            layout.axes = [x, y, z];
            let fourth = (width == 4 && x.max(y).max(z) == 2).then_some(3);
            layout.element = column(&ELEMENT_NAMES).filter(|at| fields::number(row[*at]).is_none());
            layout.weight = column(&WEIGHT_NAMES).or(fourth.filter(|_| layout.element.is_none()));
            layout.element = layout.element.filter(|_| layout.weight.is_none());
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
        if header.to_lowercase().split(|letter: char| !letter.is_alphabetic()).any(|word| word == "nm") {
            layout.angstroms_per_unit = 10.0;
            layout.remarks.push("the header says nm, so the coordinates were multiplied by 10".to_owned());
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
