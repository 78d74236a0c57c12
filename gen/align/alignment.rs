//! One query against one target, as it is reported.

use std::fmt;
use std::ops::Range;

use super::sequence::{Alphabet, Strand};
use crate::kernels::sw::golden::Hit;
use crate::kernels::sw::scoring::{Mode, Scoring};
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

    /// The alignment whose steps end at the hit. `query` holds the letters of the strand that was aligned.
    pub fn traced(alphabet: &Alphabet, hit: Hit, strand: Strand, query: &[u8], target: &[u8], steps: &[Step]) -> Self {
        let (query_end, target_end) = (hit.query_end as usize, hit.target_end as usize);
        let mut runs: Vec<(usize, char)> = Vec::new();
        let (mut column, mut row) = (query_end, target_end);
        for &step in steps.iter().rev() {
            column -= usize::from(step != Step::Delete);
            row -= usize::from(step != Step::Insert);
            let operation = match step {
                Step::Pair if alphabet.same(query[column], target[row]) => '=',
                Step::Pair => 'X',
                Step::Insert => 'I',
                Step::Delete => 'D',
            };
            match runs.last_mut() {
                Some((length, last)) if *last == operation => *length += 1,
                _ => runs.push((1, operation)),
            }
        }
        runs.reverse();
        let query_span = Span::new(query_end, Some(query_end - column)).forward(strand, query.len());
        Self::new(hit.score, strand, query_span, Span::new(target_end, Some(target_end - row)), Cigar(runs))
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

/// What each step earns, last first, if the steps end where the two sequences of codes do.
pub fn earnings(scoring: &Scoring, query: &[u8], target: &[u8], steps: &[Step]) -> impl Iterator<Item = i32> {
    let (mut column, mut row, mut later) = (query.len(), target.len(), Step::Pair);
    steps.iter().rev().map(move |&step| {
        column -= usize::from(step != Step::Delete);
        row -= usize::from(step != Step::Insert);
        match (step, std::mem::replace(&mut later, step)) {
            (Step::Pair, _) => scoring.score(query[column], target[row]),
            (step, later) if step == later => -scoring.gap_extend,
            _ => -scoring.gap_open,
        }
    })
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
        self.0.iter().filter(|(_, operation)| operations.contains(*operation)).map(|(length, _)| length).sum()
    }
}

impl fmt::Display for Cigar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(length, operation)| write!(f, "{length}{operation}"))
    }
}
