//! What a file's letters say: DNA or protein, and whether the scores can take them.

use anyhow::{Result, bail, ensure};

use crate::kernels::sw::matrix::NUCLEOTIDES;
use crate::kernels::sw::scoring::{Preset, Scoring, ScoringOptions};

pub const BASES: &[u8] = b"ACGTUN";
/// A file with a smaller share of those is protein.
const LEAST_PERCENT_BASES: u64 = 90;
/// Fewer letters may be a peptide that happens to be spelt like DNA.
const FEWEST_SURE_BASES: u64 = 12;
const FOR_PROTEINS: &str = "for proteins pass --matrix BLOSUM62 with its gap penalties, or --preset protein";
const FOR_DEGENERATE_DNA: &str = "for DNA with many ambiguous bases, pass --preset dna --matrix NUC.4.4";

/// The letters of one file.
#[derive(Debug, Clone)]
pub struct Census {
    pub file: String,
    /// By letter, in upper case.
    pub occurrences: [u64; 256],
    /// Each letter as it was typed, with the line where it first stood, in that order.
    pub first_lines: Vec<(u8, u64)>,
}

/// The scores that suit both files.
fn preset(queries: &Census, targets: &Census) -> Result<Preset> {
    for (protein, other) in [(queries, targets), (targets, queries)].into_iter().filter(|(file, _)| file.is_protein()) {
        let way_out =
            if protein.is_iupac() { FOR_DEGENERATE_DNA } else { "translate the DNA, or pass --preset protein" };
        ensure!(!other.is_surely_dna(), "{} holds protein and {} DNA; {way_out}", protein.file, other.file);
    }
    Ok(if queries.is_protein() || targets.is_protein() { Preset::Protein } else { Preset::Dna })
}

/// The flags' scores, or without any those that suit both files.
pub fn scores_for(
    given: &ScoringOptions,
    [queries, targets]: [&Census; 2],
    notes: &mut Vec<String>,
) -> Result<ScoringOptions> {
    if *given != ScoringOptions::default() {
        return Ok(given.clone());
    }
    let preset = preset(queries, targets)?;
    let (kind, name) = if preset == Preset::Dna { ("DNA", "dna") } else { ("protein", "protein") };
    notes.push(format!("the letters are {kind}, so the scores are those of --preset {name}"));
    Ok(ScoringOptions { preset: Some(preset), ..ScoringOptions::default() })
}

impl Census {
    pub fn new(file: &str) -> Self {
        Self { file: file.to_owned(), occurrences: [0; 256], first_lines: Vec::new() }
    }

    /// Those of a later part of the file.
    pub fn add(&mut self, later: &Self) {
        self.occurrences.iter_mut().zip(later.occurrences).for_each(|(count, more)| *count += more);
        for &(letter, line) in &later.first_lines {
            if self.first_lines.iter().all(|(known, _)| *known != letter) {
                self.first_lines.push((letter, line));
            }
        }
    }

    /// Whether blastp's BLOSUM62 scores some of them in another way than the published one.
    pub fn has_ambiguous_amino_acids(&self) -> bool {
        self.count(b"BJOUXZ") > 0
    }

    pub fn total(&self) -> u64 {
        self.occurrences.iter().sum()
    }

    fn count(&self, letters: &[u8]) -> u64 {
        letters.iter().map(|&letter| self.occurrences[usize::from(letter)]).sum()
    }

    fn is_protein(&self) -> bool {
        100 * self.count(BASES) < LEAST_PERCENT_BASES * self.total()
    }

    fn is_surely_dna(&self) -> bool {
        !self.is_protein() && self.total() >= FEWEST_SURE_BASES
    }

    fn is_iupac(&self) -> bool {
        self.count(NUCLEOTIDES) == self.total()
    }

    /// Refuses letters that these scores are not for, and gives what the user should know about the others.
    pub fn check(&self, scoring: &Scoring) -> Result<Vec<String>> {
        let file = &self.file;
        if let Some(&(letter, line)) = self.first_lines.iter().find(|(letter, _)| scoring.encode(*letter).is_none()) {
            let letter = char::from(letter);
            match scoring.matrix().map(|matrix| matrix.name()) {
                None => bail!("{file}:{line}: {letter:?} is not a DNA letter; {FOR_PROTEINS}"),
                Some(name) => bail!(
                    "{file}:{line}: {letter:?} is not in {name}, which has no wildcard; add a row and a column for it"
                ),
            }
        }
        let is_lacking = |letter: &u8| self.count(&[*letter]) > 0 && scoring.own_code(*letter).is_none();
        let lacking: Vec<u8> = (0..=u8::MAX).filter(is_lacking).collect();
        // A matrix that has a score for every letter was chosen for them.
        let is_chosen = scoring.matrix().is_some() && lacking.is_empty();
        ensure!(
            !self.is_protein() || !scoring.is_nucleotide() || is_chosen,
            "{file}: under {LEAST_PERCENT_BASES}% of the letters are A, C, G, T, U or N, so this is protein, and the \
             scores are for DNA; {FOR_PROTEINS}; {FOR_DEGENERATE_DNA}"
        );
        let mut notes = Vec::new();
        if let Some((matrix, wildcard)) = scoring.matrix().and_then(|matrix| Some((matrix.name(), matrix.wildcard()?)))
            && !lacking.is_empty()
        {
            let letters: Vec<_> = lacking.iter().map(|&letter| char::from(letter).to_string()).collect();
            let (letters, wildcard, total) = (letters.join(", "), char::from(wildcard), self.count(&lacking));
            notes.push(format!("{file}: {matrix} lacks {letters}: scored as its wildcard {wildcard} ({total} in all)"));
        }
        if !scoring.is_nucleotide() && self.is_surely_dna() {
            notes.push(format!("{file}: this looks like DNA, but the matrix is for proteins; NUC.4.4 is for DNA"));
        }
        Ok(notes)
    }
}
