//! A named sequence, and its two strands.

use std::borrow::Cow;
use std::sync::LazyLock;

use crate::kernels::sw::scoring::{DNA_OTHER, Scoring};

/// A buffer of up to so many bytes is kept for the next sequence.
const KEPT_BYTES: usize = 1024;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sequence {
    /// How many come before it in its file.
    pub index: usize,
    /// The first word of the header; may be empty.
    pub name: String,
    /// Of the whole sequence, of which `letters` may be a part.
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
    pub fn on(&self, strand: Strand) -> Cow<'_, [u8]> {
        match strand {
            Strand::Forward => Cow::Borrowed(&self.letters),
            Strand::Reverse => {
                let complements = &*COMPLEMENTS;
                self.letters.iter().rev().map(|&letter| complements[usize::from(letter)]).collect()
            }
        }
    }

    /// For another to be read into it.
    pub fn clear(&mut self) {
        self.name.clear();
        for buffer in [&mut self.letters, &mut self.qualities] {
            buffer.clear();
            if buffer.capacity() > KEPT_BYTES {
                *buffer = Vec::new();
            }
        }
    }
}

static COMPLEMENTS: LazyLock<[u8; 256]> = LazyLock::new(|| {
    let other =
        |letter| b"ACGTURYKMBVDH".iter().position(|&known| known == letter).map_or(letter, |at| b"TGCAAYRMKVBHD"[at]);
    std::array::from_fn(|letter| other(letter as u8))
});

/// A scoring's letters, tabulated.
pub struct Alphabet {
    codes: [u8; 256],
    has_matrix: bool,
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
            has_matrix: scoring.matrix().is_some(),
            identities: std::array::from_fn(|letter| identity(letter as u8)),
        }
    }

    /// The codes of letters that the reader let through.
    pub fn encode(&self, letters: &[u8]) -> Vec<u8> {
        let mut codes = letters.to_vec();
        self.encode_in_place(&mut codes);
        codes
    }

    pub fn encode_in_place(&self, letters: &mut [u8]) {
        match self.has_matrix {
            true => letters.iter_mut().for_each(|letter| *letter = self.codes[usize::from(*letter)]),
            false => encode_bases(letters),
        }
    }

    pub fn same(&self, query: u8, target: u8) -> bool {
        let identity = self.identities[usize::from(query)];
        identity.is_some() && identity == self.identities[usize::from(target)]
    }
}

/// Comparisons compile to vector instructions, and a table does not.
#[multiversion::multiversion(targets = "simd")]
fn encode_bases(letters: &mut [u8]) {
    for letter in letters {
        let below_other = [(b'A', 4), (b'C', 3), (b'G', 2), (b'T', 1), (b'U', 1)]
            .map(|(base, by)| if *letter == base { by } else { 0 });
        *letter = DNA_OTHER - below_other.into_iter().fold(0, |all, by| all | by);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reverse_strand_is_rust_bios_for_every_iupac_code() {
        let sequence = Sequence { letters: b"ACGTRYSWKMBDHVN".to_vec(), ..Sequence::default() };
        assert_eq!(*sequence.on(Strand::Reverse), bio::alphabets::dna::revcomp(&sequence.letters));
    }
}
