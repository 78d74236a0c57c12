//! Judges the output with rust-bio, and by adding up each CIGAR.

use bio::alignment::pairwise::Aligner;
use bio::alphabets::dna;

use crate::common::words;

pub struct Rules {
    pub pair: fn(u8, u8) -> i32,
    pub open: i32,
    pub extend: i32,
}

pub const DEFAULT: Rules = Rules { pair: bases::<2, 1>, open: 1, extend: 1 };
pub const BLOSUM62: Rules = Rules { pair: bio::scores::blosum62, open: 11, extend: 1 };

pub fn bases<const MATCH: i32, const MISMATCH: i32>(query: u8, target: u8) -> i32 {
    if query == target && query != b'N' { MATCH } else { -MISMATCH }
}

pub fn fasta(path: &str) -> Vec<Vec<u8>> {
    let records = bio::io::fasta::Reader::from_file(path).unwrap().records();
    records.map(|record| record.unwrap().seq().to_ascii_uppercase()).collect()
}

impl Rules {
    pub fn best(&self, mode: &str, query: &[u8], target: &[u8]) -> i32 {
        let mut aligner = Aligner::new(-self.open, -self.extend, self.pair);
        match mode {
            "local" => aligner.local(query, target).score,
            "global" => aligner.global(query, target).score,
            _ => aligner.semiglobal(query, target).score,
        }
    }

    /// The line's CIGAR covers just its spans, has `=` where the letters are equal, and earns its score.
    #[track_caller]
    pub fn check_cigar(&self, mode: &str, line: &str, query: &[u8], target: &[u8]) {
        let fields = words(line);
        let span = |letters: &[u8], at: usize| match (fields[at].parse::<usize>(), fields[at + 1].parse()) {
            (Ok(start), Ok(end)) => letters[start - 1..end].to_vec(),
            _ => Vec::new(),
        };
        let (mut upper, mut lower) = (span(query, 3), span(target, 5));
        assert!(mode == "local" || upper == query, "not the whole query: {line}");
        assert!(mode != "global" || lower == target, "not the whole target: {line}");
        if fields[8] == "-" {
            upper = dna::revcomp(upper);
        }
        let mut earned = 0;
        for run in fields[7].trim_matches('*').split_inclusive(['=', 'X', 'I', 'D']).rev() {
            let (length, operation) = run.split_at(run.len() - 1);
            let length: usize = length.parse().unwrap();
            if let "I" | "D" = operation {
                let side = if operation == "I" { &mut upper } else { &mut lower };
                side.truncate(side.len() - length);
                earned -= self.open + (length as i32 - 1) * self.extend;
                continue;
            }
            for _ in 0..length {
                let (a, b) = (upper.pop().unwrap(), lower.pop().unwrap());
                assert_eq!(operation == "=", a == b && (self.pair)(a, b) > 0, "{line}");
                earned += (self.pair)(a, b);
            }
        }
        assert_eq!((earned.to_string().as_str(), upper.len(), lower.len()), (fields[2], 0, 0), "{line}");
    }
}
