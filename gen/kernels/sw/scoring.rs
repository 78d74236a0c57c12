//! What an alignment earns and pays, and how letters become codes.

use std::fmt;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::matrix::{MAX_SCORE, Matrix, MatrixSource, NUCLEOTIDES};

const DEFAULT_MATCH: i32 = 2;
const DEFAULT_MISMATCH: i32 = 1;
const DEFAULT_GAP: i32 = 1;
const DNA_ALPHABET: &[u8] = b"ACGTN";
/// The code of N and the other ambiguous bases, which match nothing.
pub const DNA_OTHER: u8 = 4;

/// Which parts of query and target are aligned.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// The best-scoring parts of query and target (Smith-Waterman)
    #[default]
    Local,
    /// The whole query against the whole target (Needleman-Wunsch)
    Global,
    /// The whole query, anywhere in the target
    SemiGlobal,
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Local => "local",
            Self::Global => "global",
            Self::SemiGlobal => "semi-global",
        })
    }
}

/// Penalties are positive. A gap of length k costs `gap_open + (k - 1) * gap_extend`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "StoredScoring", into = "StoredScoring")]
pub struct Scoring {
    pub substitution: Substitution,
    pub gap_open: i32,
    pub gap_extend: i32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Substitution {
    Dna { matched: i32, mismatch: i32 },
    Matrix(Matrix),
}

/// Scores for a kind of work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// Match 2, mismatch 1, gaps of 1: the smallest hardware, but unrelated sequences score well
    Course,
    /// Match 2, mismatch 3, open 7, extend 2, as in BLASTN
    Dna,
    /// Match 1, mismatch 4, open 7, extend 1, as in BWA-MEM
    ShortReads,
    /// BLOSUM62, open 12, extend 1, as in BLASTP
    Protein,
}

impl Preset {
    fn stored(self) -> Result<StoredScoring> {
        let bases = |matched, mismatch, gap_open, gap_extend| StoredScoring {
            matched: Some(matched),
            mismatch: Some(mismatch),
            gap_open,
            gap_extend,
            matrix: None,
        };
        Ok(match self {
            Self::Course => bases(DEFAULT_MATCH, DEFAULT_MISMATCH, DEFAULT_GAP, DEFAULT_GAP),
            Self::Dna => bases(2, 3, 7, 2),
            Self::ShortReads => bases(1, 4, 7, 1),
            Self::Protein => {
                let matrix = Some(MatrixSource::from("BLOSUM62").matrix()?);
                StoredScoring { matched: None, mismatch: None, gap_open: 12, gap_extend: 1, matrix }
            }
        })
    }
}

/// Scores: a preset, of which the other fields change single ones. Penalties may have either sign.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ScoringOptions {
    /// The default is [`Preset::Course`].
    pub preset: Option<Preset>,
    /// What a pair of equal bases earns.
    pub matched: Option<i32>,
    /// What a pair of unequal bases costs.
    pub mismatch: Option<i32>,
    /// What a gap's first letter costs.
    pub gap_open: Option<i32>,
    /// What each further letter of a gap costs.
    pub gap_extend: Option<i32>,
    /// Scores every pair of letters, in place of `matched` and `mismatch`.
    pub matrix: Option<MatrixSource>,
}

impl Default for Scoring {
    fn default() -> Self {
        let substitution = Substitution::Dna { matched: DEFAULT_MATCH, mismatch: DEFAULT_MISMATCH };
        Self { substitution, gap_open: DEFAULT_GAP, gap_extend: DEFAULT_GAP }
    }
}

impl Scoring {
    pub fn new(options: &ScoringOptions) -> Result<Self> {
        let (open, extend) = (options.gap_open, options.gap_extend);
        let matrix = options.matrix.as_ref().map(MatrixSource::matrix).transpose()?;
        ensure!(
            matrix.is_none() || options.preset.is_some() || (open.is_some() && extend.is_some()),
            "--matrix needs the gap penalties stated: add --gap-open and --gap-extend \
             (BLAST's 11/1 for BLOSUM62 is --gap-open 12 --gap-extend 1), or --gap"
        );
        let preset = options.preset.unwrap_or(Preset::Course).stored()?;
        Self::try_from(StoredScoring {
            matched: options.matched.or(preset.matched.filter(|_| matrix.is_none())),
            mismatch: options.mismatch.or(preset.mismatch.filter(|_| matrix.is_none())),
            gap_open: open.unwrap_or(preset.gap_open),
            gap_extend: extend.unwrap_or(preset.gap_extend),
            matrix: matrix.or(preset.matrix),
        })
    }

    /// The options that give this scoring again.
    pub fn options(&self) -> ScoringOptions {
        let StoredScoring { matched, mismatch, gap_open, gap_extend, matrix } = self.clone().into();
        let (gap_open, gap_extend, matrix) = (Some(gap_open), Some(gap_extend), matrix.map(MatrixSource::of));
        ScoringOptions { preset: None, matched, mismatch, gap_open, gap_extend, matrix }
    }

    /// The arguments that give this scoring again, defaults left out.
    pub fn flags(&self) -> Vec<String> {
        let mut flags = Vec::new();
        let mut add = |flag: &str, value: &dyn fmt::Display| flags.extend([flag.to_owned(), value.to_string()]);
        match &self.substitution {
            Substitution::Matrix(matrix) => add("--matrix", &matrix.flag()),
            Substitution::Dna { matched: DEFAULT_MATCH, mismatch: DEFAULT_MISMATCH } => {}
            Substitution::Dna { matched, mismatch } => {
                add("--match", matched);
                add("--mismatch", mismatch);
            }
        }
        if self.is_affine() {
            add("--gap-open", &self.gap_open);
            add("--gap-extend", &self.gap_extend);
        } else if self.gap_open != DEFAULT_GAP || self.matrix().is_some() {
            add("--gap", &self.gap_open);
        }
        flags
    }

    /// Bitstreams carry a hash of this text, so it must never change. It holds a matrix's scores, and not its file's name.
    pub fn fingerprint(&self) -> String {
        let scores: Vec<_> = self.scores().map(|score| score.to_string()).collect();
        let alphabet = String::from_utf8_lossy(self.alphabet());
        format!("{} {} {alphabet} {}", self.gap_open, self.gap_extend, scores.join(","))
    }

    pub fn is_affine(&self) -> bool {
        self.gap_open != self.gap_extend
    }

    pub fn matrix(&self) -> Option<&Matrix> {
        match &self.substitution {
            Substitution::Dna { .. } => None,
            Substitution::Matrix(matrix) => Some(matrix),
        }
    }

    pub fn is_nucleotide(&self) -> bool {
        self.matrix().is_none_or(Matrix::is_nucleotide)
    }

    /// The letters in code order.
    pub fn alphabet(&self) -> &[u8] {
        self.matrix().map_or(DNA_ALPHABET, Matrix::alphabet)
    }

    /// How many codes there are.
    pub fn letters(&self) -> usize {
        self.alphabet().len()
    }

    /// The score of a pair of codes.
    pub fn score(&self, query: u8, target: u8) -> i32 {
        match &self.substitution {
            Substitution::Dna { matched, .. } if query == target && query != DNA_OTHER => *matched,
            Substitution::Dna { mismatch, .. } => -mismatch,
            Substitution::Matrix(matrix) => matrix.score(query, target),
        }
    }

    /// The highest score of any pair.
    pub fn best_score(&self) -> i32 {
        self.scores().fold(i32::MIN, i32::max)
    }

    /// The lowest score of any pair.
    pub fn worst_score(&self) -> i32 {
        self.scores().fold(i32::MAX, i32::min)
    }

    fn scores(&self) -> impl Iterator<Item = i32> {
        let codes = 0..self.letters() as u8;
        codes.clone().flat_map(move |query| codes.clone().map(move |target| self.score(query, target)))
    }

    /// A letter's code, whatever its case. One that a matrix lacks gets the wildcard's.
    pub fn encode(&self, byte: u8) -> Option<u8> {
        let stand_in = || {
            let matrix = self.matrix().filter(|_| byte.is_ascii_alphabetic() || byte == b'*')?;
            matrix.code(matrix.wildcard()?)
        };
        self.own_code(byte).or_else(stand_in)
    }

    /// A letter's code if it needs no wildcard. Among nucleotides U and T are one letter.
    pub fn own_code(&self, byte: u8) -> Option<u8> {
        let letter = byte.to_ascii_uppercase();
        let code = |letter| self.alphabet().iter().position(|&known| known == letter).map(|code| code as u8);
        code(letter).or_else(|| match letter {
            b'U' if self.is_nucleotide() => code(b'T'),
            b'T' if self.is_nucleotide() => code(b'U'),
            _ => (self.matrix().is_none() && NUCLEOTIDES.contains(&letter)).then_some(DNA_OTHER),
        })
    }
}

/// The form in `design.toml`, and the one way in to a checked `Scoring`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredScoring {
    #[serde(rename = "match", skip_serializing_if = "Option::is_none")]
    matched: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mismatch: Option<i32>,
    gap_open: i32,
    gap_extend: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    matrix: Option<Matrix>,
}

impl From<Scoring> for StoredScoring {
    fn from(Scoring { substitution, gap_open, gap_extend }: Scoring) -> Self {
        let (matched, mismatch, matrix) = match substitution {
            Substitution::Dna { matched, mismatch } => (Some(matched), Some(mismatch), None),
            Substitution::Matrix(matrix) => (None, None, Some(matrix)),
        };
        Self { matched, mismatch, gap_open, gap_extend, matrix }
    }
}

impl TryFrom<StoredScoring> for Scoring {
    type Error = anyhow::Error;

    fn try_from(stored: StoredScoring) -> Result<Self> {
        let substitution = match (stored.matrix, stored.matched, stored.mismatch) {
            (Some(matrix), None, None) => Substitution::Matrix(matrix),
            (Some(_), ..) => bail!("a matrix scores every pair: leave out --match and --mismatch"),
            (None, matched, mismatch) => {
                let matched = matched.unwrap_or(DEFAULT_MATCH);
                ensure!((1..=MAX_SCORE).contains(&matched), "--match must be 1 to {MAX_SCORE}, not {matched}");
                Substitution::Dna { matched, mismatch: penalty("--mismatch", mismatch.unwrap_or(DEFAULT_MISMATCH))? }
            }
        };
        let gap_open = penalty("a gap penalty", stored.gap_open)?;
        let gap_extend = penalty("a gap penalty", stored.gap_extend)?;
        ensure!(
            gap_open >= gap_extend,
            "--gap-open {gap_open} is below --gap-extend {gap_extend}: a gap of k costs open + (k - 1) x extend, \
             so open includes the first letter; if you count open + k x extend, pass --gap-open {}",
            gap_open + gap_extend
        );
        Ok(Self { substitution, gap_open, gap_extend })
    }
}

fn penalty(name: &str, value: i32) -> Result<i32> {
    ensure!((-MAX_SCORE..=MAX_SCORE).contains(&value), "{name} must be within {MAX_SCORE}, not {value}");
    Ok(value.abs())
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::cli::cores::{self, sw::SwShared};

    fn parse(flags: &str) -> Result<Scoring> {
        Scoring::new(&cores::parse::<SwShared>(flags)?.scoring())
    }

    /// The scoring that these flags give.
    pub fn scoring(flags: &str) -> Scoring {
        parse(flags).unwrap()
    }

    /// Linear and affine, DNA and matrices, and the extremes.
    pub fn assorted() -> Vec<Scoring> {
        let flags = [
            "",
            "--match 1 --mismatch 3 --gap 2",
            "--match 2 --mismatch 3 --gap-open 5 --gap-extend 2",
            "--match 1 --mismatch 9 --gap-open 2 --gap-extend 1",
            "--match 3 --mismatch 0 --gap-open 4 --gap-extend 0",
            "--match 1 --gap 0",
            "--match 127 --mismatch 127 --gap-open 127 --gap-extend 100",
            "--matrix BLOSUM62 --gap-open 11 --gap-extend 1",
            "--matrix NUC.4.4 --gap 4",
        ];
        flags.map(scoring).into()
    }

    #[test]
    fn flags_and_the_stored_form_give_the_scoring_back() {
        for original in assorted() {
            assert_eq!(scoring(&original.flags().join(" ")), original);
            assert_eq!(toml::from_str::<Scoring>(&toml::to_string(&original).unwrap()).unwrap(), original);
        }
    }

    #[test]
    fn a_preset_gives_its_scores_and_other_flags_change_single_ones() {
        for (preset, spelt) in [
            ("course", "--match 2 --mismatch 1 --gap 1"),
            ("dna", "--match 2 --mismatch 3 --gap-open 7 --gap-extend 2"),
            ("short-reads", "--match 1 --mismatch 4 --gap-open 7 --gap-extend 1"),
            ("protein", "--matrix BLOSUM62 --gap-open 12 --gap-extend 1"),
            ("dna --gap-open 5", "--match 2 --mismatch 3 --gap-open 5 --gap-extend 2"),
            ("dna --matrix NUC.4.4", "--matrix NUC.4.4 --gap-open 7 --gap-extend 2"),
        ] {
            assert_eq!(scoring(&format!("--preset {preset}")), scoring(spelt));
        }
    }

    #[test]
    fn a_penalty_may_have_either_sign() {
        assert_eq!(scoring("--mismatch -3 --gap -2"), scoring("--mismatch 3 --gap 2"));
    }

    #[test]
    fn impossible_scores_are_refused() {
        for (flags, cause) in [
            ("--match 0", "--match must be"),
            ("--gap -2147483648", "within 127"),
            ("--gap-open 1 --gap-extend 2", "below --gap-extend"),
            ("--matrix blosum62 --gap-open 11", "needs the gap penalties"),
            ("--preset protein --match 2", "a matrix scores every pair"),
            ("--matrix AC:3,-1:2 --gap 1", "--matrix:3"),
            ("--matrix BLOSUM63 --gap 1", "BLOSUM62"),
        ] {
            assert!(parse(flags).unwrap_err().to_string().contains(cause), "{flags}");
        }
    }

    #[test]
    fn letters_become_codes() {
        let codes = |flags, letters: &[u8; 4]| letters.map(|letter| scoring(flags).encode(letter));
        assert_eq!(codes("", b"cuRE"), [Some(1), Some(3), Some(4), None]);
        assert_eq!(codes("--matrix nuc.4.4 --gap 1", b"uTE-"), [Some(1), Some(1), Some(14), None]);
        assert_eq!(codes("--matrix pam250 --gap 1", b"nU*1"), [Some(2), Some(22), Some(23), None]);
    }
}
