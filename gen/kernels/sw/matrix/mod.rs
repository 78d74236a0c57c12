//! Substitution matrices: NCBI's by name, or a file in NCBI's format.

mod parse;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::support::text;

/// A letter's code has five bits in the hardware, which keeps the highest codes for itself.
pub const MAX_LETTERS: usize = 28;
/// No score or penalty is further from zero.
pub const MAX_SCORE: i32 = 127;
/// The IUPAC nucleotide codes.
pub const NUCLEOTIDES: &[u8] = b"ACGTURYSWKMBDHVN";
const AMINO_ACIDS: &[u8] = b"ARNDCQEGHILKMFPSTWYV";
const MAX_FILE_MIB: u64 = 1;

/// A square table of scores: the row is the query's letter, the column the target's.
#[derive(Debug, Clone, Eq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedMatrix")]
pub struct Matrix {
    /// What messages call it.
    name: String,
    letters: String,
    scores: Vec<Vec<i32>>,
}

impl PartialEq for Matrix {
    fn eq(&self, other: &Self) -> bool {
        (&self.letters, &self.scores) == (&other.letters, &other.scores)
    }
}

/// What `--matrix` takes: a name such as `"BLOSUM62".into()`, the scores themselves, or a file. A file is read once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MatrixSource {
    text: String,
    read: Arc<OnceLock<Matrix>>,
}

impl From<&str> for MatrixSource {
    fn from(text: &str) -> Self {
        Self { text: text.to_owned(), read: Arc::default() }
    }
}

impl MatrixSource {
    pub(crate) fn of(matrix: Matrix) -> Self {
        Self { text: matrix.flag(), read: Arc::new(matrix.into()) }
    }

    pub(crate) fn file(&self) -> Option<&Path> {
        let path = Path::new(&self.text);
        ((self.text == "-" || path.exists()) && built_in_named(&self.text).is_none()).then_some(path)
    }

    pub(crate) fn matrix(&self) -> Result<Matrix> {
        if let Some(matrix) = self.read.get() {
            return Ok(matrix.clone());
        }
        let matrix = match self.file() {
            Some(path) => Matrix::parse(&self.text, &text::read(path, MAX_FILE_MIB)?)?,
            None => Matrix::find(&self.text)?,
        };
        Ok(self.read.get_or_init(|| matrix).clone())
    }
}

/// A matrix that has not been checked yet.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct UncheckedMatrix {
    name: String,
    letters: String,
    scores: Vec<Vec<i32>>,
}

impl TryFrom<UncheckedMatrix> for Matrix {
    type Error = anyhow::Error;

    fn try_from(UncheckedMatrix { name, letters, scores }: UncheckedMatrix) -> Result<Self> {
        let size = letters.len();
        ensure!(!name.chars().any(char::is_control), "a matrix's name cannot hold control characters");
        check_letters(&letters)?;
        let square = scores.len() == size && scores.iter().all(|row| row.len() == size);
        ensure!(square, "a matrix of {size} letters needs {size} rows of {size} scores");
        let in_range = scores.iter().flatten().all(|score| (-MAX_SCORE..=MAX_SCORE).contains(score));
        ensure!(in_range, "a matrix's scores must lie between -{MAX_SCORE} and {MAX_SCORE}");
        ensure!(scores.iter().flatten().any(|&score| score > 0), "no score is positive, so nothing could align");
        Ok(Self { name, letters, scores })
    }
}

impl Matrix {
    /// A built-in matrix by name, in any letter case, or one that is spelt out: `AC:3,-1:-2,4`.
    fn find(text: &str) -> Result<Self> {
        if let Some(matrix) = built_in_named(text) {
            return Ok(matrix);
        }
        let Some((letters, rows)) = text.split_once(':').filter(|(_, rows)| rows.contains(',')) else {
            let names: Vec<_> = built_in().map(|matrix| matrix.name).collect();
            bail!("--matrix {text}: no such file, and not one of {}", names.join(", "));
        };
        let letters: Vec<_> = letters.chars().map(String::from).collect();
        Self::parse("--matrix", &format!("{}\n{}", letters.join(","), rows.replace(':', "\n")))
    }

    /// What `--matrix` takes to give these scores, wherever they were read from.
    pub fn flag(&self) -> String {
        let row = |row: &Vec<i32>| row.iter().map(i32::to_string).collect::<Vec<_>>().join(",");
        let spelt = || format!("{}:{}", self.letters, self.scores.iter().map(row).collect::<Vec<_>>().join(":"));
        built_in().find(|known| known == self).map_or_else(spelt, |known| known.name)
    }

    /// The built-in matrix that scores the twenty amino acids alike. Copies differ in B, Z, J and X.
    pub fn amino_acid_twin(&self) -> Option<String> {
        let scores = |matrix: &Self| {
            let codes: Vec<_> = AMINO_ACIDS.iter().map(|&letter| matrix.code(letter)).collect::<Option<_>>()?;
            Some(
                codes
                    .iter()
                    .flat_map(|&row| codes.iter().map(move |&column| matrix.score(row, column)))
                    .collect::<Vec<_>>(),
            )
        };
        let own = scores(self)?;
        built_in().find(|known| scores(known).as_ref() == Some(&own)).map(|known| known.name)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// The letters in code order, upper case.
    pub fn alphabet(&self) -> &[u8] {
        self.letters.as_bytes()
    }

    pub fn score(&self, query: u8, target: u8) -> i32 {
        self.scores[usize::from(query)][usize::from(target)]
    }

    pub fn code(&self, letter: u8) -> Option<u8> {
        self.letters.bytes().position(|known| known == letter).map(|code| code as u8)
    }

    pub fn is_nucleotide(&self) -> bool {
        self.letters.bytes().all(|letter| NUCLEOTIDES.contains(&letter) || b"X*".contains(&letter))
    }

    /// The letter that stands in for those the matrix lacks.
    pub fn wildcard(&self) -> Option<u8> {
        let candidates: &[u8] = if self.is_nucleotide() { b"NX*" } else { b"X*" };
        candidates.iter().copied().find(|&letter| self.code(letter).is_some())
    }
}

/// After its opening note, the file has a block for each: the name, and the scores up to the diagonal.
fn built_in() -> impl Iterator<Item = Matrix> {
    include_str!("matrices.txt").split("\n\n").skip(1).map(|block| {
        let mut lines = block.lines();
        let name = lines.next().unwrap_or_default().to_owned();
        let (letters, triangle): (String, Vec<Vec<i32>>) =
            lines.map(|line| (&line[..1], line[2..].split(' ').flat_map(str::parse).collect::<Vec<i32>>())).unzip();
        let mirrored =
            |row: usize| (0..letters.len()).map(|column| triangle[row.max(column)][row.min(column)]).collect();
        Matrix { name, scores: (0..letters.len()).map(mirrored).collect(), letters }
    })
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_uppercase() || byte == b'*'
}

fn check_letters(letters: &str) -> Result<()> {
    ensure!((2..=MAX_LETTERS).contains(&letters.len()), "a matrix has 2 to {MAX_LETTERS} letters");
    ensure!(letters.bytes().all(is_letter), "a matrix's letters are A to Z and *");
    match letters.char_indices().find(|&(index, letter)| letters[..index].contains(letter)) {
        Some((_, letter)) => bail!("'{letter}' heads two columns; letter case is ignored"),
        None => Ok(()),
    }
}

fn built_in_named(name: &str) -> Option<Matrix> {
    built_in().find(|matrix| matrix.name.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn built_in_protein_matrices_agree_with_rust_bio() {
        use bio::scores::{blosum45, blosum62, pam250};
        for (name, outside) in [("blosum45", blosum45 as fn(u8, u8) -> i32), ("Blosum62", blosum62), ("PAM250", pam250)]
        {
            let matrix = Matrix::find(name).unwrap();
            for (query, &a) in (0..).zip(&matrix.alphabet()[..20]) {
                for (target, &b) in (0..).zip(&matrix.alphabet()[..20]) {
                    assert_eq!(matrix.score(query, target), outside(a, b), "{name} {} {}", a as char, b as char);
                }
            }
        }
    }

    #[test]
    fn every_built_in_matrix_is_valid() {
        assert_eq!(built_in().count(), 10);
        for Matrix { name, letters, scores } in built_in() {
            Matrix::try_from(UncheckedMatrix { name, letters, scores }).unwrap();
        }
    }
}
