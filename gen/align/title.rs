//! Tells a title above a file's first header from a record that has lost its own.

use super::letters::BASES;
use crate::kernels::sw::matrix::NUCLEOTIDES;

const LONGEST_WORD: usize = 20;
/// A shorter run of letters may be an abbreviation.
const SHORTEST_PEPTIDE: usize = 5;
/// From this length, what cannot be pronounced is no gene's name, and bases are no site such as GAATTC.
const SHORTEST_SURE: usize = 7;

/// `below_text`: another line of the title stands above this one, and could be its name.
pub fn reads_as_sequence(line: &str, below_text: bool) -> bool {
    let is_in_run = |letter: char| letter.is_alphabetic() || "*-.".contains(letter);
    let runs: Vec<LetterRun> = line.split(|letter| !is_in_run(letter)).filter_map(LetterRun::of).collect();
    let only_runs = line.chars().all(|letter| letter.is_ascii() && is_in_run(letter) || letter.is_whitespace());
    let is_upper = !line.contains(char::is_lowercase);
    let are_blocks = |run: &LetterRun| run.is_residues() && run.letters.len() == runs[0].letters.len();
    match &runs[..] {
        [] => false,
        _ if runs.iter().any(LetterRun::is_surely_sequence) => true,
        _ if !only_runs => false,
        _ if runs.iter().all(|run| run.is_among(NUCLEOTIDES)) => true,
        [run] => is_upper && !run.has_gap && !run.has_stop || below_text && run.is_residues() && !run.is_capitalised(),
        _ => below_text && is_upper && runs.iter().all(are_blocks),
    }
}

/// Letters with nothing between them but gaps and stops.
struct LetterRun {
    letters: Vec<u8>,
    has_stop: bool,
    has_gap: bool,
}

impl LetterRun {
    fn of(field: &str) -> Option<LetterRun> {
        let letters: Vec<u8> = field.bytes().filter(u8::is_ascii_alphabetic).collect();
        (!letters.is_empty() && field.is_ascii()).then(|| LetterRun {
            letters,
            has_stop: field.ends_with('*') && !field.starts_with('*'),
            has_gap: field.trim_matches(['-', '.']).contains(['-', '.']),
        })
    }

    fn count(&self, alphabet: &[u8]) -> usize {
        self.letters.iter().filter(|letter| alphabet.contains(&letter.to_ascii_uppercase())).count()
    }

    fn is_among(&self, alphabet: &[u8]) -> bool {
        self.count(alphabet) == self.letters.len()
    }

    /// Amino acids, as many words are too.
    fn is_residues(&self) -> bool {
        self.letters.len() >= SHORTEST_PEPTIDE && self.is_among(b"ACDEFGHIKLMNPQRSTVWYX")
    }

    fn is_capitalised(&self) -> bool {
        self.letters[0].is_ascii_uppercase() && self.letters[1..].iter().all(u8::is_ascii_lowercase)
    }

    fn is_surely_sequence(&self) -> bool {
        let (length, is_upper) = (self.letters.len(), self.letters.iter().all(u8::is_ascii_uppercase));
        let one_case = is_upper || self.letters.iter().all(u8::is_ascii_lowercase);
        let is_sayable = is_pronounceable(&self.letters.to_ascii_lowercase());
        // Hyphens join words too, and chemists have long ones.
        let is_long = length > LONGEST_WORD && (self.is_residues() || !self.has_gap && (is_upper || !is_sayable));
        let is_oligo = self.is_among(NUCLEOTIDES) && 10 * self.count(BASES) >= if is_upper { 7 } else { 10 } * length;
        let is_peptide = self.is_residues() && one_case && !self.has_gap && !is_sayable;
        is_long || length >= SHORTEST_SURE && (is_oligo || is_peptide) || self.has_stop && self.is_residues()
    }
}

fn is_pronounceable(word: &[u8]) -> bool {
    let consonants: Vec<&[u8]> = word.split(|letter| b"aeiouy".contains(letter)).collect();
    let starts_well =
        matches!(consonants[0], [] | [_] | [_, b'h' | b'l' | b'r' | b'w'] | [b's', _] | [_, _, b'l' | b'r']);
    starts_well && consonants.iter().all(|run| run.len() <= 4) && !word[..word.len() - 1].contains(&b'q')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_a_title() {
        let titles = "Human globins|HUMAN GLOBINS|Globins|globins|reads|my reads|test data|GRCh38 transcripts|NCBI 2024|\
                      Run 7, 20 C|EcoRI site GAATTC|*** sequences ***|paired-end-reads-from-lane-two|lambda.fa|p1|=====|\
                      NIST standard|name,sequence|Échantillon β|Phosphatidylethanolamine binding proteins|\
                      PDGFRA exon 12|MTHFR DNA|HTSEQ run 2|lncrna set|pfams|STANDARD SET";
        titles.split('|').for_each(|title| assert!(!reads_as_sequence(title, false), "{title}"));
    }

    #[test]
    fn letters_are_a_sequence_however_they_are_laid_out() {
        let sequences = "ACGT|acgt acgt|MKVLAAGIVGLLLAQPEF*|MALEK*|mkvlaagivg|MKVLAAGIVG LLLAQPEF|ACGT-ACGT|AC--GT|\
                         1 gattacaggc ttaacc|seq1\tACGTACGTAC|p1 MKVLAAGIVG|p1,MKVLAAGIVG|ACGTacgtACGT|MKV|\
                         MKVLA--GIVGLLLAQPEFAAKKLLE|GATTACAGGCTT?ACCGTATG|GATTACAGGC50|5'-GATTACAGGC-3'|\
                         seq1:GATTACAGGC|insulin GIVEQCCTSICSLYQLENYC|oxytocin,CYIQNCPLG|primer GAYTAYAGRCT|1 GATTACA";
        sequences.split('|').for_each(|sequence| assert!(reads_as_sequence(sequence, false), "{sequence}"));
        assert!(["malekaip", "MKVLaagivgLLL", "MALEK AIPLE"].iter().all(|letters| reads_as_sequence(letters, true)));
        assert!(!reads_as_sequence("globins", true));
    }
}
