//! Rows of numbers as people save them: any separator, decimal commas, quotes, comments.

use anyhow::{Result, bail, ensure};

use crate::scattering::sample::Point;

/// Further out than this, a double no longer resolves the finest grid.
const COORDINATE_LIMIT: f64 = 1e9;

/// The fields of a line, without a `#` comment or trailing empty fields.
pub fn split(line: &str) -> Vec<&str> {
    let line = line.split('#').next().unwrap_or_default().trim_end();
    let mut fields = if line.contains(';') {
        split_outside_quotes(line, ';')
    } else if line.contains(',') && !has_decimal_commas(line) {
        split_outside_quotes(line, ',')
    } else if line.contains('\t') && line.contains('"') {
        split_outside_quotes(line, '\t')
    } else {
        line.split_whitespace().collect()
    };
    for field in &mut fields {
        *field = field.trim().trim_matches('"').trim();
    }
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// Blanks separate the fields, and every comma lies inside a number.
fn has_decimal_commas(line: &str) -> bool {
    let mut with_comma = line.split_whitespace().filter(|word| word.contains(','));
    line.split_whitespace().nth(1).is_some()
        && with_comma.all(|word| !word.ends_with(',') && number(word.trim_matches('"')).is_some())
}

fn split_outside_quotes(line: &str, separator: char) -> Vec<&str> {
    let mut quoted = false;
    let separates = |letter| {
        quoted ^= letter == '"';
        letter == separator && !quoted
    };
    line.split(separates).collect()
}

/// Also takes a decimal comma, Fortran's `D` exponent and a typographic minus. It may be `nan` or infinite.
pub fn number(field: &str) -> Option<f64> {
    let plain = || field.replace(',', ".").replace(['D', 'd'], "e").replace('\u{2212}', "-").parse().ok();
    field.parse().ok().or_else(plain)
}

pub fn finite(field: &str, what: &str) -> Result<f64> {
    match number(field) {
        Some(value) if value.is_finite() => Ok(value),
        Some(_) => bail!("{what} is {}, which is not finite; mend or remove the line", quote(field)),
        None => bail!("{what} is {}, which is not a number; mend or remove the line", quote(field)),
    }
}

pub fn point(fields: [&str; 3]) -> Result<Point> {
    let point = [finite(fields[0], "x")?, finite(fields[1], "y")?, finite(fields[2], "z")?];
    let near = point.iter().all(|value| value.abs() <= COORDINATE_LIMIT);
    ensure!(near, "a coordinate is beyond the limit of {COORDINATE_LIMIT:e} A");
    Ok(point)
}

/// A user's text for a message: short, and with nothing that a terminal would obey.
pub fn quote(field: &str) -> String {
    format!("'{}'", field.chars().take(40).filter(|letter| !letter.is_control()).collect::<String>())
}

/// Holds a file to one decimal mark: beside `1.5`, `1,234` could be a thousand and more.
#[derive(Default)]
pub struct DecimalMark(Option<char>);

impl DecimalMark {
    pub fn check(&mut self, field: &str) -> Result<()> {
        if let Some(mark) = field.chars().find(|letter| matches!(letter, '.' | ',')) {
            ensure!(
                *self.0.get_or_insert(mark) == mark,
                "{} mixes commas and points with the numbers before it; use one decimal mark and no thousands separator",
                quote(field)
            );
        }
        Ok(())
    }
}

/// The column names of a header line, which may be a comment, in lower case and without units.
pub fn column_names(line: &str) -> Vec<String> {
    let line = line.trim_start_matches([' ', '#', '%']).to_lowercase();
    let fields = match line.contains('\t') {
        true => line.trim_end().split('\t').collect(),
        false => split(&line),
    };
    let name = |field: &str| {
        let field = field.trim().trim_matches('"');
        field.split(['(', '[', '/', ' ', '_']).next().unwrap_or_default().to_owned()
    };
    fields.into_iter().filter(|field| !field.starts_with(['(', '['])).map(name).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_save_a_row_gives_the_same_numbers() {
        let rows = [
            " 1.5  -2  30",
            "1.5\t-2\t3e1\t",
            "1.5,-2,30,,",
            "1.5, -2, 30 # a remark",
            "1,5;-2;30,0",
            "1,5\t-2\t30",
            "1,5 \u{2212}2 3,0D+01",
            "\"1,5\",\"-2\",\"30\"",
        ];
        for row in rows {
            assert_eq!(split(row).into_iter().map(number).collect::<Vec<_>>(), [1.5, -2.0, 30.0].map(Some), "{row}");
        }
    }
}
