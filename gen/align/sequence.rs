//! A named sequence, and its two strands.

use crate::kernels::sw::scoring::Scoring;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sequence {
    /// How many come before it in its file. The store counts them.
    pub index: usize,
    /// The first word of the header; may be empty.
    pub name: String,
    /// Of the whole sequence, of which `letters` may be a part. The store counts it.
    pub length: usize,
    /// Upper case.
    pub letters: Vec<u8>,
    /// One for each letter from FASTQ, none from FASTA.
    pub qualities: Vec<u8>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Strand {
    Forward,
    Reverse,
}

impl Sequence {
    /// The letters as they read on that strand.
    pub fn on(&self, strand: Strand) -> Vec<u8> {
        match strand {
            Strand::Forward => self.letters.clone(),
            Strand::Reverse => self.letters.iter().rev().map(|&letter| complement(letter)).collect(),
        }
    }
}

fn complement(letter: u8) -> u8 {
    b"ACGTURYKMBVDH".iter().position(|&known| known == letter).map_or(letter, |index| b"TGCAAYRMKVBHD"[index])
}

/// A scoring's letters, tabulated.
pub struct Alphabet {
    codes: [u8; 256],
    /// Equal for two letters that a CIGAR calls `=`; none for a letter that matches nothing.
    identities: [Option<u8>; 256],
}

impl Alphabet {
    pub fn new(scoring: &Scoring) -> Self {
        let identity = |letter: u8| match letter {
            b'U' if scoring.is_nucleotide() => Some(b'T'),
            _ => (scoring.matrix().is_some() || b"ACGT".contains(&letter)).then_some(letter),
        };
        Self {
            codes: std::array::from_fn(|letter| scoring.encode(letter as u8).unwrap_or_default()),
            identities: std::array::from_fn(|letter| identity(letter as u8)),
        }
    }

    /// The codes of letters that the reader let through.
    pub fn encode(&self, letters: &[u8]) -> Vec<u8> {
        letters.iter().map(|&letter| self.codes[usize::from(letter)]).collect()
    }

    pub fn same(&self, query: u8, target: u8) -> bool {
        let identity = self.identities[usize::from(query)];
        identity.is_some() && identity == self.identities[usize::from(target)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reverse_strand_is_rust_bios_for_every_iupac_code() {
        let sequence = Sequence { letters: b"ACGTRYSWKMBDHVN".to_vec(), ..Sequence::default() };
        assert_eq!(sequence.on(Strand::Reverse), bio::alphabets::dna::revcomp(&sequence.letters));
    }
}
