//! Rows of numbers as people save them: any separator, decimal commas, quotes, comments.

use anyhow::{Result, bail, ensure};

use crate::scattering::sample::Point;
use crate::support::text;

/// Further out than this, a double no longer resolves the finest grid.
pub const COORDINATE_LIMIT: f64 = 1e9;

/// The fields of a line, without a `#` comment or trailing empty fields.
pub fn split(line: &str) -> Vec<&str> {
    let line = text::without_comment(line).trim_end();
    let mut fields = if has_outside_quotes(line, ';') {
        split_outside_quotes(line, ';')
    } else if line.contains(',') && !has_decimal_commas(line) {
        split_outside_quotes(line, ',')
    } else if line.contains('\t') && line.contains('"') {
        split_outside_quotes(line, '\t')
    } else {
        words(line).collect()
    };
    for field in &mut fields {
        *field = field.trim().trim_matches('"').trim();
    }
    while fields.last() == Some(&"") {
        fields.pop();
    }
    fields
}

/// Where tabs part the fields, a no-break space parts the thousands of a number.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let tabbed = line.contains('\t');
    let parts = move |letter: char| letter.is_whitespace() && (letter.is_ascii() || !tabbed);
    line.split(parts).filter(|word| !word.trim().is_empty())
}

/// Blanks separate the fields, and every comma lies inside a number.
fn has_decimal_commas(line: &str) -> bool {
    let mut with_comma = words(line).filter(|word| word.contains(','));
    words(line).nth(1).is_some()
        && with_comma.all(|word| !word.ends_with(',') && number(word.trim_matches('"')).is_some())
}

fn has_outside_quotes(line: &str, separator: char) -> bool {
    line.contains(separator) && line.split('"').step_by(2).any(|outside| outside.contains(separator))
}

fn split_outside_quotes(line: &str, separator: char) -> Vec<&str> {
    let mut quoted = false;
    let separates = |letter| {
        quoted ^= letter == '"';
        letter == separator && !quoted
    };
    line.split(separates).collect()
}

/// Also takes a decimal comma, thousands that are plainly parted, Fortran's `D` exponent and a typographic minus.
/// It may be `nan` or infinite.
pub fn number(field: &str) -> Option<f64> {
    let plain = |field: &str| field.replace(',', ".").replace(['D', 'd'], "e").replace('\u{2212}', "-").parse().ok();
    field.parse().ok().or_else(|| plain(field)).or_else(|| plain(&without_thousands(field)?))
}

/// For `1,234.5`, `1.234,5`, `1'234.5`, and `1 234,5` or `1 234` with a no-break space.
fn without_thousands(field: &str) -> Option<String> {
    let separator = field.chars().find(|letter| ",.'\u{a0}\u{202f}".contains(*letter))?;
    let is_three_digits = |group: &str| group.bytes().take_while(u8::is_ascii_digit).count() == 3;
    // Without a decimal mark after it, `1,234,567` could be three fields.
    let is_plain = !matches!(separator, ',' | '.') || decimal_mark(field) != Some(separator);
    (is_plain && field.split(separator).skip(1).all(is_three_digits)).then(|| field.replace(separator, ""))
}

fn decimal_mark(field: &str) -> Option<char> {
    field.chars().rfind(|letter| matches!(letter, '.' | ','))
}

pub fn finite(field: &str, what: &str) -> Result<f64> {
    match number(field) {
        Some(value) if value.is_finite() => Ok(value),
        Some(_) => bail!("{what} is {}, which is not finite; mend or remove the line", quote(field)),
        None => bail!("{what} is {}, which is not a number; mend or remove the line", quote(field)),
    }
}

pub fn point(fields: [&str; 3]) -> Result<Point> {
    scaled_point(fields, [1.0; 3])
}

/// With the ångströms in each axis's unit.
pub fn scaled_point(fields: [&str; 3], units: [f64; 3]) -> Result<Point> {
    let point =
        [finite(fields[0], "x")? * units[0], finite(fields[1], "y")? * units[1], finite(fields[2], "z")? * units[2]];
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
        if let Some(mark) = decimal_mark(field) {
            ensure!(
                *self.0.get_or_insert(mark) == mark,
                "{} mixes commas and points with the numbers before it; use one decimal mark and no thousands separator",
                quote(field)
            );
        }
        Ok(())
    }
}

/// The labels of a header line, which may be a comment, in lower case. A unit in brackets stays with its column.
pub fn column_labels(line: &str) -> Vec<String> {
    let line = line.trim_start_matches([' ', '#', '%']).to_lowercase();
    let fields = match line.contains('\t') {
        true => line.trim_end().split('\t').collect(),
        false => split(&line),
    };
    let mut labels: Vec<String> = Vec::new();
    for field in fields.into_iter().map(|field| field.trim().trim_matches('"')) {
        match labels.last_mut().filter(|_| field.starts_with(['(', '['])) {
            Some(label) => *label += field,
            None => labels.push(field.to_owned()),
        }
    }
    labels
}

/// The first word of each label.
pub fn column_names(line: &str) -> Vec<String> {
    let name = |label: &String| label.split(['(', '[', '/', ' ', '_']).next().unwrap_or_default().to_owned();
    column_labels(line).iter().map(name).collect()
}

/// What people and spreadsheets write for a number that they lack.
pub fn is_missing(field: &str) -> bool {
    field.starts_with('#')
        || ["na", "n/a", "null", "none", "?", "-"].iter().any(|mark| field.eq_ignore_ascii_case(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_may_be_parted_where_the_decimal_mark_is_plain() {
        for row in ["7,\"1,234.5\"", "7 1,234.5", "7;1.234,5", "7\t1\u{a0}234,5", "7;1'234.5", "7\u{a0}1234.5"] {
            assert_eq!(split(row).into_iter().map(number).collect::<Vec<_>>(), [7.0, 1234.5].map(Some), "{row}");
        }
        assert_eq!(["1,234,567", "1,23.5", "1.2.3"].map(number), [None; 3]);
    }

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
