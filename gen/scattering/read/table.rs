//! Tables of `x y z [weight]`, under any title. A header may name the columns, in any order.

use anyhow::{Result, bail, ensure};

use super::fields::{self, DecimalMark};
use super::lines::Lines;
use super::{check_count, curve_header, units, xyz};
use crate::scattering::element::Q_LIMIT;
use crate::scattering::sample::{Matter, Point, Sample};

const WEIGHT_NAMES: [&str; 6] = ["weight", "weights", "w", "density", "electrons", "rho"];
const ELEMENT_NAMES: [&str; 4] = ["element", "symbol", "species", "atom"];
/// A fourth column is the weight, unless it is one of these.
const LABEL_NAMES: [&str; 7] = ["id", "index", "serial", "number", "name", "label", "type"];
/// A line that names x, y and z beside one of these is a sentence, and may be only a title.
const SMALL_WORDS: [&str; 8] = ["of", "in", "the", "for", "from", "and", "are", "with"];
/// How a spreadsheet labels a row that sums up the others.
const SUMMARY_NAMES: [&str; 6] = ["total", "grand total", "subtotal", "sum", "mean", "average"];
pub const WEIGHT_LIMIT: f64 = 1e30;
/// Fewer particles may be in a curve's order by chance.
const FEWEST_CURVE_ROWS: usize = 10;

pub fn read(lines: &mut Lines, notes: &mut Vec<String>) -> Result<Sample> {
    let mut sample = Sample::new(Vec::new(), Matter::Weights(Vec::new()));
    let (mut head, mut layout) = (Head::default(), None);
    let mut mark = DecimalMark::default();
    while let Some(line) = lines.next()? {
        let row = fields::split(&line);
        if layout.is_none() && !head.takes(&line, &row).map_err(|cause| lines.error(cause))? {
            let found = TableColumns::of(&head, &line, &row).map_err(|cause| lines.error(cause))?;
            notes.extend(found.remarks.iter().map(|remark| format!("{}: {remark}", lines.name())));
            if found.element.is_some() {
                sample.matter = Matter::Atoms(Vec::new());
            }
            layout = Some(found);
        }
        // Files joined end to end repeat their header.
        if let Some(layout) =
            layout.as_ref().filter(|_| !row.is_empty() && line != head.header && line != head.unit_row)
        {
            layout.add(&row, &mut mark, &mut sample).map_err(|cause| lines.error(cause))?;
        }
    }
    ensure!(
        !(head.header.is_empty() && matches!(sample.matter, Matter::Weights(_)) && resembles_a_curve(&sample.points)),
        "{}: these rows look like q, I and sigma; a measured curve goes after --fit, and particles that look so need \
         the header x y z",
        lines.name()
    );
    Ok(sample)
}

/// In nine rows of ten the first column moves one way through the range of q, and the third is a plausible error.
fn resembles_a_curve(rows: &[Point]) -> bool {
    let nearly_all = |count: usize| 10 * (count + 1) >= 9 * rows.len();
    let steps =
        |is_step: fn(&f64, &f64) -> bool| rows.windows(2).filter(|pair| is_step(&pair[0][0], &pair[1][0])).count();
    rows.len() >= FEWEST_CURVE_ROWS
        && rows.iter().all(|&[q, _, sigma]| (0.0..Q_LIMIT).contains(&q) && sigma >= 0.0)
        && nearly_all(steps(f64::lt).max(steps(f64::gt)))
        && nearly_all(rows.iter().filter(|&&[_, _, sigma]| sigma > 0.0).count())
        && 2 * rows.iter().filter(|&&[_, intensity, sigma]| sigma < intensity).count() > rows.len()
}

/// What stands above the first row.
#[derive(Default)]
struct Head {
    header: String,
    /// A row below the header that gives each column's unit.
    unit_row: String,
    /// The unit that a title or a comment gives.
    remarked_unit: Option<f64>,
}

impl Head {
    /// False for the first row. A title stands above the header, so below that only comments and units are no rows.
    fn takes(&mut self, line: &str, row: &[&str]) -> Result<bool> {
        let has_separators = |line: &str| line.contains([';', '\t']) || line.contains(',') && !line.contains(", ");
        let is_sentence = self.header.to_lowercase().split(' ').any(|it| SMALL_WORDS.contains(&it));
        let is_firm = !self.header.is_empty() && (!is_sentence || has_separators(&self.header));
        let is_blank_row = has_separators(line) && row.len() > 1 && row.iter().all(|field| fields::is_missing(field));
        if is_data(row, &self.header) {
            return Ok(false);
        } else if names_axes(line) {
            line.clone_into(&mut self.header);
        } else if !self.header.is_empty() && unit_fields(line).iter().filter_map(|it| units::of_field(it)).count() >= 3
        {
            line.clone_into(&mut self.unit_row);
        } else if curve_header::named_columns(line).is_some() {
            bail!("the header names q and I, not x, y and z; a measured curve goes after --fit");
        } else if row.len() <= 4 && curve_header::names_an_angle(line) && !line.starts_with('#') {
            bail!("the header names an angle, not x, y and z; a measured curve goes after --fit");
        } else if is_firm && (is_blank_row || row.iter().any(|field| field.contains(char::is_alphanumeric))) {
            return Ok(false);
        } else {
            self.remarked_unit = units::in_remark(line)?.or(self.remarked_unit);
        }
        Ok(true)
    }

    /// The ångströms in the unit of each axis.
    fn units(&self) -> Result<[f64; 3]> {
        let (labels, below) = (fields::column_labels(&self.header), unit_fields(&self.unit_row));
        let Some(axes) = axis_columns(&fields::column_names(&self.header)) else {
            return Ok([self.remarked_unit.unwrap_or(1.0); 3]);
        };
        // Where blanks part the fields, a column without a unit leaves no trace in that row.
        let lengths: Vec<f64> = below.iter().filter_map(|field| units::of_field(field)).collect();
        let mut own = [None; 3];
        for (axis, at) in axes.into_iter().enumerate() {
            let in_row = match below.len() == labels.len() {
                true => units::of_field(&below[at]),
                false => lengths.get(axes.iter().filter(|&&other| other < at).count()).copied(),
            };
            own[axis] = units::of_label(&labels[at])?.or(in_row);
        }
        let others = labels.iter().filter(|label| !label.contains(['(', '[']) || label.starts_with(['(', '[']));
        let in_header = units::in_words(&others.cloned().collect::<Vec<_>>().join(" "));
        let shared = own.into_iter().flatten().next().or(in_header).or(self.remarked_unit);
        Ok(own.map(|unit| unit.or(shared).unwrap_or(1.0)))
    }
}

fn unit_fields(line: &str) -> Vec<String> {
    fields::split(line.trim_start_matches([' ', '#', '%'])).into_iter().map(str::to_owned).collect()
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

/// Generous, so that a damaged first row is reported and not taken for a title.
fn is_data(row: &[&str], header: &str) -> bool {
    let numbers = row.iter().filter(|field| fields::number(field).is_some()).count();
    let labelled = row.len() == 4 && row[0].len() <= 2;
    let is_damaged = |field: &&str| fields::is_missing(field) || field.contains(char::is_numeric);
    let is_all_damaged =
        (3..=4).contains(&row.len()) && row.iter().all(is_damaged) && (numbers > 0 || fields::is_missing(row[0]));
    is_all_damaged && row.iter().any(|field| field.contains(char::is_alphanumeric))
        || numbers >= 2 && (numbers + 1 >= row.len() || labelled || !header.is_empty() && numbers >= 3)
}

struct TableColumns {
    width: usize,
    axes: [usize; 3],
    weight: Option<usize>,
    element: Option<usize>,
    angstroms_per_unit: [f64; 3],
    remarks: Vec<String>,
}

impl TableColumns {
    fn of(head: &Head, line: &str, row: &[&str]) -> Result<TableColumns> {
        let (header, width) = (&head.header, row.len());
        let mut layout = TableColumns {
            width,
            axes: [0, 1, 2],
            weight: None,
            element: None,
            angstroms_per_unit: head.units()?,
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
        if let Some(axes) = axis_columns(&names).filter(|_| names.len() == width) {
            layout.assign_by_name(axes, &names, row);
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
        layout.remarks.extend(units::conversion(layout.angstroms_per_unit));
        Ok(layout)
    }

    /// For a header that names every column of the first `row`.
    fn assign_by_name(&mut self, axes: [usize; 3], names: &[String], row: &[&str]) {
        let width = self.width;
        let column = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
        self.axes = axes;
        self.weight = column(&WEIGHT_NAMES);
        let is_text = |at: &usize| fields::number(row[*at]).is_none();
        self.element = column(&ELEMENT_NAMES).filter(|at| is_text(at) && self.weight.is_none());
        let is_weight = |at: &usize| match names[*at].as_str() {
            _ if axes.contains(at) => false,
            "z" => width == 4,
            name => (*at, width) == (3, 4) && !LABEL_NAMES.contains(&name),
        };
        if let (None, Some(at)) = (self.weight.or(self.element), (0..width).find(is_weight)) {
            self.weight = Some(at);
            self.remarks.push(format!("took column {}, {}, as the weight", at + 1, fields::quote(&names[at])));
        }
        let used = |at: &usize| self.axes.contains(at) || [self.weight, self.element].contains(&Some(*at));
        let unused: Vec<_> = (0..width).filter(|at| !used(at)).map(|at| fields::quote(&names[at])).collect();
        if !unused.is_empty() {
            self.remarks.push(format!("ignored the columns {}", unused.join(", ")));
        }
    }

    fn add(&self, row: &[&str], mark: &mut DecimalMark, sample: &mut Sample) -> Result<()> {
        let (found, width) = (row.len(), self.width);
        ensure!(found == width, "the row has {found} fields and the first had {width}; mend it, or put # before it");
        if let Some(label) = SUMMARY_NAMES.iter().find(|name| row[0].trim_end_matches(':').eq_ignore_ascii_case(name)) {
            bail!("a row called '{label}' sums up the others, and is no particle; remove it, or put # before it");
        }
        sample.points.push(fields::scaled_point(self.axes.map(|at| row[at]), self.angstroms_per_unit)?);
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
