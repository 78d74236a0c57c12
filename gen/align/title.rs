//! Tells a title above a file's first header from a record that has lost its own.

use crate::kernels::sw::matrix::NUCLEOTIDES;

const LONGEST_WORD: usize = 20;
/// A shorter run of letters may be an abbreviation.
const SHORTEST_PEPTIDE: usize = 5;
/// A shorter run of bases may be a site that a title names, such as GAATTC.
const SHORTEST_OLIGO: usize = 8;

/// `below_text`: another line of the title stands above this one, and could be its name.
pub fn reads_as_sequence(line: &str, below_text: bool) -> bool {
    let fields = line.split(|letter: char| letter.is_whitespace() || ",;|\"".contains(letter));
    let runs: Vec<Run> = fields.filter_map(Run::of).collect();
    let is_alone = runs.len() == 1 && !line.contains(char::is_whitespace);
    let is_numbered_or_alone = || line.chars().all(|it| it.is_ascii_alphabetic() || " \t0123456789-.*".contains(it));
    let mut words = line.split_whitespace().filter(|word| word.contains(char::is_alphabetic));
    let only_runs = is_numbered_or_alone() && words.all(|word| Run::of(word).is_some());
    match &runs[..] {
        [] => false,
        _ if runs.iter().any(Run::is_surely_sequence) => true,
        _ if only_runs && runs.iter().all(Run::is_iupac) && !line.contains(char::is_numeric) => true,
        [run] if is_alone => line.bytes().all(|it| it.is_ascii_uppercase()) || run.is_peptide(below_text),
        [first, rest @ ..] => first.is_peptide(false) && rest.iter().all(|run| run.is_peptide(false) || run.is_short()),
    }
}

/// A field of nothing but letters, gaps and stops.
struct Run {
    letters: Vec<u8>,
    has_stop: bool,
    has_gap: bool,
}

impl Run {
    fn of(field: &str) -> Option<Run> {
        let letters: Vec<u8> = field.bytes().filter(u8::is_ascii_alphabetic).collect();
        let is_run = !letters.is_empty() && field.bytes().all(|it| it.is_ascii_alphabetic() || b"*-.".contains(&it));
        is_run.then(|| Run {
            letters,
            has_stop: field.ends_with('*') && !field.starts_with('*'),
            has_gap: field.contains(['-', '.']),
        })
    }

    fn is_among(&self, alphabet: &[u8]) -> bool {
        self.letters.iter().all(|letter| alphabet.contains(&letter.to_ascii_uppercase()))
    }

    fn is_iupac(&self) -> bool {
        self.is_among(NUCLEOTIDES)
    }

    fn is_short(&self) -> bool {
        self.letters.len() < SHORTEST_PEPTIDE
    }

    fn is_surely_sequence(&self) -> bool {
        // Hyphens join words too.
        let is_long = self.letters.len() > LONGEST_WORD && (!self.has_gap || self.is_peptide(true));
        let is_oligo = self.letters.len() >= SHORTEST_OLIGO && self.is_among(b"ACGTUN");
        is_long || is_oligo || (self.has_stop && self.is_peptide(true))
    }

    /// Amino acids in one letter case. Many words are that too, so unless it is `expected` it must be unpronounceable.
    fn is_peptide(&self, expected: bool) -> bool {
        let one_case =
            self.letters.iter().all(u8::is_ascii_uppercase) || self.letters.iter().all(u8::is_ascii_lowercase);
        let is_residues = !self.is_short() && one_case && self.is_among(b"ACDEFGHIKLMNPQRSTVWYX");
        is_residues && (expected || !is_pronounceable(&self.letters.to_ascii_lowercase()))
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
                      NIST standard|name,sequence|Échantillon β";
        titles.split('|').for_each(|title| assert!(!reads_as_sequence(title, false), "{title}"));
    }

    #[test]
    fn letters_are_a_sequence_however_they_are_laid_out() {
        let sequences = "ACGT|acgt acgt|MKVLAAGIVGLLLAQPEF*|MALEK*|mkvlaagivg|MKVLAAGIVG LLLAQPEF|ACGT-ACGT|AC--GT|\
                         1 gattacaggc ttaacc|seq1\tACGTACGTAC|p1 MKVLAAGIVG|p1,MKVLAAGIVG|ACGTacgtACGT|MKV|\
                         MKVLA--GIVGLLLAQPEFAAKKLLE";
        sequences.split('|').for_each(|sequence| assert!(reads_as_sequence(sequence, false), "{sequence}"));
        assert!(reads_as_sequence("malekaip", true) && !reads_as_sequence("globins", true));
    }
}
