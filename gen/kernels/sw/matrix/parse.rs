//! Reads a matrix in NCBI's format, or as a spreadsheet saves it.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{MAX_SCORE, Matrix, UncheckedMatrix, built_in, check_letters, is_letter};
use crate::support::text;

impl Matrix {
    /// Reads a line of letters, then a row of scores for each. A copy of a built-in matrix takes its name.
    pub fn parse(name: &str, text: &str) -> Result<Self> {
        let uncommented = text.lines().map(text::without_comment);
        let mut lines = (1..).zip(uncommented);
        let Some((number, header, letters)) = lines.find_map(|(n, line)| Some((n, line, column_letters(line)?))) else {
            bail!("{name}: found no line of column letters, such as `A R N D ...`; a matrix is in NCBI's format");
        };
        check_letters(&letters).with_context(|| format!("{name}:{number}"))?;
        let commas_separate = header.contains(',');
        let mut rows = vec![None; letters.len()];
        for (number, line) in lines {
            read_row(&fields(line, commas_separate), &letters, &mut rows)
                .with_context(|| format!("{name}:{number}"))?;
        }
        let scores = rows.into_iter().zip(letters.chars());
        let scores =
            scores.map(|(row, letter)| row.ok_or_else(|| anyhow!("{name}: the row for '{letter}' is missing")));
        let table = UncheckedMatrix { name: name.to_owned(), scores: scores.collect::<Result<_>>()?, letters };
        let matrix = Self::try_from(table).with_context(|| name.to_owned())?;
        Ok(built_in().find(|known| *known == matrix).unwrap_or(matrix))
    }
}

fn fields(line: &str, commas_separate: bool) -> Vec<&str> {
    let separates = |c: char| c.is_whitespace() || matches!(c, ';' | '"' | '|') || (c == ',' && commas_separate);
    line.split(separates).filter(|field| !field.is_empty()).collect()
}

fn letter(field: &str) -> Option<char> {
    match field.to_ascii_uppercase().as_bytes() {
        &[byte] if is_letter(byte) => Some(char::from(byte)),
        _ => None,
    }
}

/// The letters of a header line. A spreadsheet may have a word in the corner.
fn column_letters(line: &str) -> Option<String> {
    let fields = fields(line, true);
    let corner = usize::from(letter(fields.first()?).is_none());
    let letters: String = fields[corner..].iter().map(|field| letter(field)).collect::<Option<_>>()?;
    (letters.len() >= 2).then_some(letters)
}

/// Rows may come in any order if they start with their letter, and in the columns' order if not.
fn read_row(fields: &[&str], letters: &str, rows: &mut [Option<Vec<i32>>]) -> Result<()> {
    let Some(first) = fields.first() else { return Ok(()) };
    let (index, numbers) = match letter(first) {
        Some(label) => (letters.find(label).with_context(|| format!("row '{label}' has no column"))?, &fields[1..]),
        None => {
            let next = rows.iter().position(Option::is_none);
            (next.context("text after the last row; remove it, or start it with #")?, fields)
        }
    };
    let label = &letters[index..=index];
    ensure!(rows[index].is_none(), "a second row for '{label}'");
    let scores = numbers.iter().map(|field| whole_score(field)).collect::<Result<Vec<_>>>()?;
    ensure!(scores.len() == rows.len(), "row '{label}' has {} scores for {} columns", scores.len(), rows.len());
    rows[index] = Some(scores);
    Ok(())
}

fn whole_score(field: &str) -> Result<i32> {
    let number = field.replace('\u{2212}', "-").replace(',', ".").parse::<f64>();
    let number =
        number.ok().filter(|number| number.is_finite()).with_context(|| format!("{field:.20} is not a score"))?;
    ensure!(number.fract() == 0.0, "{field:.20} is not a whole number; scale the matrix and round it");
    ensure!(number.abs() <= f64::from(MAX_SCORE), "{field:.20} is beyond ±{MAX_SCORE}; scale the matrix down");
    Ok(number as i32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_matrix_reads_the_same_however_it_was_saved() {
        for text in [
            "# mine\n  A C\nA 3 -1\nC -2 4\n",
            "My matrix\n\n,a,c\nc,-2,4\n,,\na,3,-1",
            "base;A;C\n\"A\";3,0;-1,0\n\"C\";\u{2212}2;+4",
            "A\tC\n3\t-1\n-2\t4 # no row labels",
        ] {
            let matrix = Matrix::parse("m", text).unwrap();
            assert_eq!((matrix.alphabet(), &matrix.scores), (&b"AC"[..], &vec![vec![3, -1], vec![-2, 4]]), "{text}");
        }
    }

    #[test]
    fn a_bad_matrix_is_refused_with_line_and_cause() {
        for (text, message) in [
            ("A C\nA 1 0\nC 0", "m:3: row 'C' has 1 scores for 2 columns"),
            ("A C\nA 1 0.5", "m:2: 0.5 is not a whole number"),
            ("A C\nA #N/A 0", "m:2: #N/A is not a score"),
            ("A C\nA nan 0", "m:2: nan is not a score"),
            ("A C\nA 1 200", "m:2: 200 is beyond"),
            ("A C\nA 1 0\nA 1 0", "m:3: a second row"),
            ("A C\nG 1 0", "m:2: row 'G' has no column"),
            ("A a\n", "m:1: 'A' heads two columns"),
            ("A C\nA 1 0", "m: the row for 'C' is missing"),
            ("A C\nA 0 0\nC 0 0", "m: no score is positive"),
            (">x\nACGT", "m: found no line of column letters"),
        ] {
            let error = format!("{:#}", Matrix::parse("m", text).unwrap_err());
            assert!(error.starts_with(message), "{error}");
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic() {
        let pieces =
            ["A", "c", "*", " ", " ", ",", ";", "\n", "#", "1", "-2", "1e9", "nan", "é", "\"", "A C\n", "A 1 0\n"];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let text: String = (0..random.usize(..16)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            if let Err(error) = Matrix::parse("m", &text) {
                assert!(error.to_string().starts_with('m'), "{error}");
            }
        }
    }
}
