//! One query against one target, as it is reported.

use std::fmt;
use std::ops::Range;

use super::sequence::{Alphabet, Strand};
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::path::{Pair, Path};
use crate::kernels::sw::scoring::{DNA_OTHER, Mode, Scoring, Substitution};
use crate::kernels::sw::traceback::Step;

#[derive(Debug)]
pub struct Alignment {
    pub score: i32,
    /// None when nothing is aligned.
    pub strand: Option<Strand>,
    pub query: Span,
    pub target: Span,
    /// Along the target's forward strand. Empty when nothing is aligned or traced back.
    pub cigar: Cigar,
}

/// Inclusive, from 1, on the forward strand. None where it is unknown or the span is empty.
#[derive(Debug, Clone, Copy, Default)]
pub struct Span {
    pub start: Option<usize>,
    pub end: Option<usize>,
}

/// Runs of `=`, `X`, `I` or `D`.
#[derive(Debug, Default)]
pub struct Cigar(pub Vec<(usize, char)>);

impl Alignment {
    /// What a scan alone tells: the ends, and the starts that the mode fixes.
    pub fn scanned(mode: Mode, hit: Hit, strand: Strand, query_length: usize) -> Self {
        let (query_end, target_end) = (hit.query_end as usize, hit.target_end as usize);
        let query = Span::new(query_end, (mode != Mode::Local).then_some(query_end));
        let target = Span::new(target_end, (mode == Mode::Global).then_some(target_end));
        Self::new(hit.score, strand, query.forward(strand, query_length), target, Cigar::default())
    }

    /// `query` holds the letters of the strand that was aligned.
    pub fn traced(alphabet: &Alphabet, path: &Path, strand: Strand, query: &[u8], target: &[u8]) -> Self {
        let alike = |query: &[u8], target: &[u8]| {
            query.iter().zip(target).take_while(|(one, other)| alphabet.same(**one, **other)).count()
        };
        Self::of_path(path, strand, query, target, alike)
    }

    /// The same from the codes of scores without a matrix, eight at a time.
    pub fn of_bases(path: &Path, strand: Strand, query: &[u8], target: &[u8]) -> Self {
        let alike = |query: &[u8], target: &[u8]| {
            let is_same = |(one, other): &(&[u8; 8], &[u8; 8])| {
                one == other && u64::from_ne_bytes(**one) & u64::from_ne_bytes([DNA_OTHER; 8]) == 0
            };
            let whole = 8 * query.as_chunks().0.iter().zip(target.as_chunks().0).take_while(is_same).count();
            whole
                + query[whole..]
                    .iter()
                    .zip(&target[whole..])
                    .take_while(|(one, other)| one == other && **one != DNA_OTHER)
                    .count()
        };
        Self::of_path(path, strand, query, target, alike)
    }

    /// `alike` counts the pairs that are `=` at the start of two stretches.
    fn of_path(
        path: &Path,
        strand: Strand,
        query: &[u8],
        target: &[u8],
        alike: impl Fn(&[u8], &[u8]) -> usize,
    ) -> Self {
        let (start @ [mut column, mut row], mut cigar) = (path.start(), Cigar(Vec::with_capacity(path.runs.len() + 6)));
        for (length, step) in path.runs.iter().map(|&(length, step)| (length as usize, step)) {
            let end = column + if step == Step::Delete { 0 } else { length };
            match step {
                Step::Insert => cigar.push(length, 'I'),
                Step::Delete => {
                    cigar.push(length, 'D');
                    row += length;
                }
                Step::Pair => {
                    while column < end {
                        let same = alike(&query[column..end], &target[row..]);
                        let unlike = usize::from(column + same < end);
                        cigar.push(same, '=');
                        cigar.push(unlike, 'X');
                        (column, row) = (column + same + unlike, row + same + unlike);
                    }
                }
            }
            column = end;
        }
        let across = Span::new(column, Some(column - start[0])).forward(strand, query.len());
        Self::new(path.hit.score, strand, across, Span::new(row, Some(row - start[1])), cigar)
    }

    pub fn is_reverse(&self) -> bool {
        self.strand == Some(Strand::Reverse)
    }

    /// The runs before the first pair, from there to the last pair, and after it.
    fn split_runs(&self) -> [&[(usize, char)]; 3] {
        let (runs, is_pairs) = (&self.cigar.0, |(_, operation): &(usize, char)| matches!(operation, '=' | 'X'));
        let (first, end) =
            (runs.iter().position(is_pairs).unwrap_or(0), runs.iter().rposition(is_pairs).map_or(0, |last| last + 1));
        [&runs[..first], &runs[first..end], &runs[end..]]
    }

    /// The target's letters from the first pair to the last, from 0. A gap at either end only says where the read lies.
    pub fn paired_target(&self) -> Range<usize> {
        let ([before, _, after], all) = (self.split_runs(), self.traced_target());
        all.start + count(before, "D")..all.end - count(after, "D")
    }

    /// The CIGAR of those letters, with the rest of a read of this length as `S`.
    pub fn clipped(&self, length: usize) -> Cigar {
        let ([before, runs, _], letters) = (self.split_runs(), self.query.letters());
        let unaligned = if self.is_reverse() { length - letters.end } else { letters.start };
        let (before, mut cigar) = (unaligned + count(before, "I"), Cigar(Vec::with_capacity(runs.len() + 2)));
        cigar.push(before, 'S');
        cigar.0.extend(runs);
        cigar.push(length - before - count(runs, "=XI"), 'S');
        cigar
    }

    /// The target's letters that the CIGAR covers, from 0.
    pub fn traced_target(&self) -> Range<usize> {
        if self.cigar.0.is_empty() { 0..0 } else { self.target.letters() }
    }

    fn new(score: i32, strand: Strand, query: Span, target: Span, cigar: Cigar) -> Self {
        let aligned = query.start.or(query.end).or(target.end).is_some();
        Self { score, strand: aligned.then_some(strand), query, target, cigar }
    }
}

impl Span {
    fn new(end: usize, length: Option<usize>) -> Self {
        match end == 0 || length == Some(0) {
            true => Self::default(),
            false => Self { start: length.map(|length| end + 1 - length), end: Some(end) },
        }
    }

    /// From 0, and empty unless both ends are known.
    pub fn letters(self) -> Range<usize> {
        self.start.zip(self.end).map_or(0..0, |(start, end)| start.min(end + 1) - 1..end)
    }

    /// For a part of a sequence that has so many letters before it.
    pub fn shift(&mut self, letters: usize) {
        [&mut self.start, &mut self.end].into_iter().flatten().for_each(|position| *position += letters);
    }

    fn forward(self, strand: Strand, length: usize) -> Self {
        let mirror = |position: Option<usize>| position.map(|position| length + 1 - position);
        match strand {
            Strand::Forward => self,
            Strand::Reverse => Self { start: mirror(self.end), end: mirror(self.start) },
        }
    }
}

impl Cigar {
    /// One for each column of the alignment.
    pub fn operations(&self) -> impl Iterator<Item = char> {
        self.0.iter().flat_map(|&(length, operation)| std::iter::repeat_n(operation, length))
    }

    /// How many columns of the alignment have one of these operations.
    pub fn count(&self, operations: &str) -> usize {
        count(&self.0, operations)
    }

    /// What it earns on these codes, from this letter of each on.
    pub fn score(&self, scoring: &Scoring, pair: &Pair, [mut column, mut row]: [usize; 2]) -> i64 {
        let of_run = |&(length, operation): &(usize, char)| {
            let pairs = pair.query[column..].iter().zip(&pair.target[row..]).take(length);
            column += if operation == 'D' { 0 } else { length };
            row += if operation == 'I' { 0 } else { length };
            match (operation, &scoring.substitution) {
                ('I' | 'D', _) => -i64::from(scoring.gap_open) - (length as i64 - 1) * i64::from(scoring.gap_extend),
                (_, &Substitution::Dna { matched, mismatch }) => {
                    length as i64 * i64::from(if operation == '=' { matched } else { -mismatch })
                }
                (_, Substitution::Matrix(matrix)) => {
                    pairs.map(|(&query, &target)| i64::from(matrix.score(query, target))).sum()
                }
            }
        };
        self.0.iter().map(of_run).sum()
    }

    fn push(&mut self, length: usize, operation: char) {
        match self.0.last_mut() {
            _ if length == 0 => {}
            Some(last) if last.1 == operation => last.0 += length,
            _ => self.0.push((length, operation)),
        }
    }
}

fn count(runs: &[(usize, char)], operations: &str) -> usize {
    runs.iter().filter(|(_, operation)| operations.contains(*operation)).map(|(length, _)| length).sum()
}

impl fmt::Display for Cigar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(length, operation)| write!(f, "{length}{operation}"))
    }
}
