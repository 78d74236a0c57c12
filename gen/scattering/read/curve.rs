//! Measured curves: rows of `q I [sigma]`, between any header and footer.

use anyhow::{Result, bail, ensure};

use super::curve_header::{named_columns, other_axis_in, sigma_beside_dq, unit_in};
use super::fields::{self, DecimalMark};
use super::lines::Lines;
use crate::scattering::curve::{Curve, Measurement};

const ROW_LIMIT: usize = 100_000;
/// What stands for sigma in a curve without it, as a fraction of I.
const ASSUMED_ERROR: f64 = 0.05;
/// A point without sigma is compared with so many on either side.
const NEIGHBOURS: usize = 3;
/// No curve falls by this factor from one point to the next.
const STEP: f64 = 30.0;
/// Squares of ratios of numbers in this range stay finite.
const MAGNITUDE_LIMIT: f64 = 1e60;

/// A row that begins with a number. What is not a number is NaN.
struct CurveRow {
    line: usize,
    q: f64,
    intensity: f64,
    sigma: Option<f64>,
}

pub fn read(lines: &mut Lines, notes: &mut Vec<String>) -> Result<Curve> {
    let (mut rows, mut stated_unit) = (Vec::new(), None);
    let (mut columns, mut has_header) = ([0, 1, 2], false);
    // The line that names another axis than q, unless one names q too.
    let (mut other_axis, mut mentions_q) = (None, false);
    let mut mark = DecimalMark::default();
    while let Some(line) = lines.next()? {
        let row = fields::split(&line);
        let [q, intensity, sigma] = columns.map(|at| row.get(at).map(|field| fields::number(field)));
        // Among the data, and below a header, a damaged row is counted. Above them it is a title.
        let is_among_data = !rows.is_empty() || has_header && row.len() > 1;
        let is_blank = || row.len() > 1 && row.iter().all(|field| fields::is_missing(field));
        match (q, intensity) {
            (Some(Some(q)), intensity)
                if intensity.flatten().is_some()
                    || is_among_data
                    || row.get(1).is_some_and(|it| fields::is_missing(it)) =>
            {
                let (intensity, sigma) = (intensity.flatten(), sigma.map(|sigma| sigma.unwrap_or(f64::NAN)));
                if intensity.is_some() {
                    let mut used = columns.iter().filter_map(|at| row.get(*at));
                    used.try_for_each(|field| mark.check(field)).map_err(|cause| lines.error(cause))?;
                }
                if line.split(',').count() > 5 && !line.contains(['.', ';', '\t', ' ', '"']) {
                    return Err(lines.error("commas part the fields and the decimals; save it with semicolons"));
                }
                rows.push(CurveRow { line: lines.number(), q, intensity: intensity.unwrap_or(f64::NAN), sigma });
            }
            // A remark such as "Concentration: 3.5" is no row.
            (Some(None), Some(intensity))
                if (intensity.is_some() && !line.contains(':') && (is_among_data || fields::is_missing(row[0])))
                    || is_blank() =>
            {
                rows.push(CurveRow { line: lines.number(), q: f64::NAN, intensity: f64::NAN, sigma: sigma.flatten() });
            }
            _ if rows.is_empty() => {
                stated_unit = unit_in(&line).or(stated_unit);
                if let Some(named) = named_columns(&line) {
                    (columns, has_header) = (named, true);
                } else if let Some(sigma) = sigma_beside_dq(&line) {
                    columns[2] = sigma;
                } else if let Some(axis) = other_axis_in(&line) {
                    other_axis =
                        Some(lines.error(format!("the first column is {axis}; give q = 4 pi sin(theta) / wavelength")));
                }
                // Fit2D's first line is the image's name and a colon.
                let opens_with_q = fields::column_names(&line).first().is_some_and(|name| name == "q");
                mentions_q |= has_header || opens_with_q && !line.contains(':');
            }
            _ => {}
        }
        ensure!(rows.len() <= ROW_LIMIT, lines.error(format!("more than the limit of {ROW_LIMIT} rows")));
    }
    if let Some(error) = other_axis.filter(|_| !mentions_q) {
        return Err(error);
    }
    let name = lines.name().to_owned();
    Ok(Curve { points: usable(rows, &name, notes)?, name, stated_unit })
}

/// A share of I would let one I near zero decide the fit, so such a point is given what its neighbours are.
fn assume_sigmas(rows: &mut [CurveRow]) {
    let mut sound: Vec<&mut CurveRow> = rows.iter_mut().filter(|row| (row.q + row.intensity).is_finite()).collect();
    sound.sort_by(|one, other| one.q.total_cmp(&other.q));
    let intensities: Vec<f64> = sound.iter().map(|row| row.intensity).collect();
    for (index, row) in sound.iter_mut().enumerate() {
        let near = &intensities[index.saturating_sub(NEIGHBOURS)..intensities.len().min(index + NEIGHBOURS + 1)];
        let mut sizes: Vec<f64> = near.iter().map(|intensity| intensity.abs()).collect();
        sizes.sort_by(f64::total_cmp);
        let (own, usual) = (row.intensity.abs(), sizes[sizes.len() / 2]);
        let adjacent = [index.wrapping_sub(1), index + 1].map(|at| intensities.get(at).map_or(0.0, |it| it.abs()));
        // A true minimum has flanks.
        let is_stray = own < usual / 6.0 || own < adjacent[0].min(adjacent[1]) / 2.0;
        // Where the curve crosses zero, its noise is as large as itself.
        let share = if near.iter().any(|&intensity| intensity < 0.0) { 1.0 } else { ASSUMED_ERROR };
        row.sigma = Some(share * if is_stray || share == 1.0 { usual } else { own });
    }
    // A beamstop's shadow or a detector's gap is a short run far below what is on either side.
    let is_smooth = |one: &f64, other: &f64| one.abs().max(other.abs()) <= STEP * one.abs().min(other.abs());
    let mut start: usize = 0;
    for run in intensities.chunk_by(is_smooth) {
        let sides = [start.wrapping_sub(1), start + run.len()].into_iter().filter_map(|at| intensities.get(at));
        let side = sides.fold(f64::INFINITY, |least, side| least.min(side.abs()));
        if 10 * run.len() <= intensities.len() && run.iter().all(|own| STEP * own.abs() < side) {
            sound[start..start + run.len()].iter_mut().for_each(|row| row.sigma = Some(side));
        }
        start += run.len();
    }
}

fn usable(mut rows: Vec<CurveRow>, file: &str, notes: &mut Vec<String>) -> Result<Vec<Measurement>> {
    let has_sigma = 2 * rows.iter().filter(|row| row.sigma.is_some()).count() >= rows.len();
    if !has_sigma {
        assume_sigmas(&mut rows);
    }
    let Some(first) = rows.first() else { bail!("{file}: no usable row; a curve has rows of q, I and sigma") };
    let measurement = |row: &CurveRow| {
        let sigma = row.sigma?;
        let sound = (0.0..MAGNITUDE_LIMIT).contains(&row.q)
            && row.intensity.abs() < MAGNITUDE_LIMIT
            && (MAGNITUDE_LIMIT.recip()..MAGNITUDE_LIMIT).contains(&sigma);
        sound.then_some(Measurement { q: row.q, intensity: row.intensity, sigma })
    };
    let points: Vec<_> = rows.iter().filter_map(measurement).collect();
    let cause = "a value that is no finite number, a negative q, or a sigma of 0 or less";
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
