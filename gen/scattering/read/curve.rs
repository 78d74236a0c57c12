//! Measured curves: rows of `q I [sigma]`, between any header and footer.

use anyhow::{Result, bail, ensure};

use super::fields::{self, DecimalMark};
use super::lines::Lines;
use crate::scattering::curve::{Curve, Measurement, QUnit};

const INTENSITY_NAMES: [&str; 3] = ["i", "iq", "intensity"];
const ROW_LIMIT: usize = 100_000;
/// What stands for sigma in a curve without it, as a fraction of I.
const ASSUMED_ERROR: f64 = 0.05;
/// Squares of ratios of numbers in this range stay finite.
const MAGNITUDE_LIMIT: f64 = 1e60;

/// A row that begins with a number. What is not a number is NaN.
struct Row {
    line: usize,
    q: f64,
    intensity: f64,
    sigma: Option<f64>,
}

pub fn read(lines: &mut Lines, notes: &mut Vec<String>) -> Result<Curve> {
    let (mut rows, mut stated_unit) = (Vec::new(), None);
    let (mut columns, mut has_header) = ([0, 1, 2], false);
    let mut mark = DecimalMark::default();
    while let Some(line) = lines.next()? {
        let row = fields::split(&line);
        let [q, intensity, sigma] = columns.map(|at| row.get(at).map(|field| fields::number(field)));
        match (q, intensity) {
            // Among the data, a row whose I is missing or damaged is counted; above them it is a title.
            (Some(Some(q)), intensity) if intensity.flatten().is_some() || !rows.is_empty() => {
                let (intensity, sigma) = (intensity.flatten(), sigma.map(|sigma| sigma.unwrap_or(f64::NAN)));
                if intensity.is_some() {
                    let mut used = columns.iter().filter_map(|at| row.get(*at));
                    used.try_for_each(|field| mark.check(field)).map_err(|cause| lines.error(cause))?;
                }
                if line.split(',').count() > 5 && !line.contains(['.', ';', '\t', ' ', '"']) {
                    return Err(lines.error("commas part the fields and the decimals; save it with semicolons"));
                }
                rows.push(Row { line: lines.number(), q, intensity: intensity.unwrap_or(f64::NAN), sigma });
            }
            // So is a row with a damaged q. A remark such as "Concentration: 3.5" is no row.
            (Some(None), Some(Some(_))) if (has_header || !rows.is_empty()) && !line.contains(':') => {
                rows.push(Row { line: lines.number(), q: f64::NAN, intensity: f64::NAN, sigma: sigma.flatten() });
            }
            _ if rows.is_empty() => {
                stated_unit = unit_in(&line).or(stated_unit);
                if let Some(named) = named_columns(&line) {
                    (columns, has_header) = (named, true);
                } else if names_an_angle(&line) {
                    return Err(lines.error("the first column is an angle; give q = 4 pi sin(theta) / wavelength"));
                }
            }
            _ => {}
        }
        ensure!(rows.len() <= ROW_LIMIT, lines.error(format!("more than the limit of {ROW_LIMIT} rows")));
    }
    let name = lines.name().to_owned();
    Ok(Curve { points: usable(&rows, &name, notes)?, name, stated_unit })
}

fn usable(rows: &[Row], file: &str, notes: &mut Vec<String>) -> Result<Vec<Measurement>> {
    let Some(first) = rows.first() else { bail!("{file}: no usable row; a curve has rows of q, I and sigma") };
    let has_sigma = 2 * rows.iter().filter(|row| row.sigma.is_some()).count() >= rows.len();
    let measurement = |row: &Row| {
        let sigma = if has_sigma { row.sigma? } else { ASSUMED_ERROR * row.intensity };
        let sound = (0.0..MAGNITUDE_LIMIT).contains(&row.q)
            && row.intensity.abs() < MAGNITUDE_LIMIT
            && (MAGNITUDE_LIMIT.recip()..MAGNITUDE_LIMIT).contains(&sigma);
        sound.then_some(Measurement { q: row.q, intensity: row.intensity, sigma })
    };
    let points: Vec<_> = rows.iter().filter_map(measurement).collect();
    let cause = format!(
        "a value that is no finite number, a negative q, or {} of 0 or less",
        if has_sigma { "a sigma" } else { "an I" }
    );
    ensure!(
        !points.is_empty(),
        "{file}:{}: no usable row: each has {cause}; if sigma is unknown, leave its column out",
        first.line
    );
    if let Some(bad) = rows.iter().find(|row| measurement(row).is_none()) {
        let (skipped, all) = (rows.len() - points.len(), rows.len());
        notes.push(format!("{file}: skipped {skipped} of {all} rows (the first at line {}) with {cause}", bad.line));
    }
    if !has_sigma {
        let percent = 100.0 * ASSUMED_ERROR;
        notes.push(format!(
            "{file}: no sigma column, so the fit takes sigma as {percent}% of I, and chi2 rests on that"
        ));
    }
    Ok(points)
}

/// The columns of q, I and sigma, if this header names the first two.
pub fn named_columns(line: &str) -> Option<[usize; 3]> {
    let names = fields::column_names(line);
    let column = |wanted: &[&str]| names.iter().position(|name| wanted.contains(&name.as_str()));
    let (q, intensity) = (column(&["q", "s"])?, column(&INTENSITY_NAMES)?);
    let sigma = column(&["sigma", "sig", "err", "error", "sd", "di", "std", "uncertainty"]);
    // In a sentence, such as "columns: q I sigma", a word's place says nothing.
    let is_sentence = !line.contains([',', ';', '\t']) || line.contains(':');
    (!is_sentence || q.min(intensity) == 0).then_some([q, intensity, sigma.unwrap_or(q.max(intensity) + 1)])
}

fn names_an_angle(line: &str) -> bool {
    const ANGLES: [&str; 9] = ["2theta", "2-theta", "twotheta", "two-theta", "2θ", "2th", "tth", "theta", "angle"];
    let is_intensity = |name: &str| INTENSITY_NAMES.contains(&name) || name == "counts";
    matches!(&fields::column_names(line)[..], [first, second, ..] if ANGLES.contains(&&**first) && is_intensity(second))
}

/// A unit stands apart from its neighbours: `/data/2021/april` holds none.
fn unit_in(line: &str) -> Option<QUnit> {
    let line = line.to_lowercase().replace(['^', '{', '}'], "").replace("⁻¹", "-1").replace(" -1", "-1");
    let line = line.replace("1 / ", "1/");
    let words: Vec<_> = line.split(|letter: char| !letter.is_alphanumeric() && !"/-".contains(letter)).collect();
    let any = |lengths: &[&str]| {
        // `q/nm-1` is q in 1/nm.
        let inverted = |word: &str| {
            let unit = word.strip_prefix("q/").or(word.strip_prefix("s/")).unwrap_or(word);
            unit.strip_prefix("1/").or(unit.strip_suffix("-1")).is_some_and(|length| lengths.contains(&length))
        };
        words.iter().any(|word| inverted(word))
    };
    let angstroms = ["å", "aa", "ang", "angstrom", "angstroms", "ångström"];
    // Without a bracket or a slash, `A-1` could be a sample's name.
    let plain_a = words.contains(&"1/a") || ["(a-1", "[a-1", "q/a-1"].iter().any(|it| line.contains(it));
    match (any(&["nm", "nanometer", "nanometre"]), plain_a || any(&angstroms)) {
        (true, false) => Some(QUnit::Nanometre),
        (false, true) => Some(QUnit::Angstrom),
        _ => None,
    }
}
