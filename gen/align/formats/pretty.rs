//! Alignments laid out for reading, the query above the target.

use std::io::Write;

use anyhow::Result;

use super::{AlignmentSink, or_star};
use crate::align::alignment::{Alignment, Cigar, Span};
use crate::align::sequence::{Sequence, Strand};
use crate::kernels::sw::scoring::Scoring;

const BLOCK_COLUMNS: usize = 60;

pub struct Pretty<'a> {
    pub sink: &'a mut dyn Write,
    pub scoring: &'a Scoring,
}

impl AlignmentSink for Pretty<'_> {
    fn shows_letters(&self) -> bool {
        true
    }

    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        let Alignment { score, cigar, .. } = &alignment;
        write!(self.sink, "{} against {}: score {score}", or_star(Some(&query.name)), or_star(Some(&target.name)))?;
        let Some(strand) = alignment.strand else { return Ok(writeln!(self.sink, ", no alignment\n")?) };
        let span = |span: Span| format!("{}-{}", or_star(span.start), or_star(span.end));
        let reverse = if strand == Strand::Reverse { " (reverse strand)" } else { "" };
        writeln!(self.sink, ", query {}{reverse}, target {}", span(alignment.query), span(alignment.target))?;
        let (columns, same, gaps) = (cigar.count("=XID"), cigar.count("="), cigar.count("ID"));
        if columns == 0 {
            return Ok(writeln!(self.sink)?);
        }
        let share = |count: usize| format!("{count}/{columns} ({:.1}%)", 100.0 * count as f64 / columns as f64);
        writeln!(self.sink, "identical {}, gaps {}\n", share(same), share(gaps))?;

        let aligned = &query.letters[alignment.query.letters()];
        let mut upper = PrettyLine::new("query ", aligned, alignment.query, strand, cigar, 'D');
        let mut lower = PrettyLine::new("target", &target.letters, alignment.target, Strand::Forward, cigar, 'I');
        let marks: Vec<char> =
            cigar.operations().enumerate().map(|(at, it)| self.mark(it, upper.text[at], lower.text[at])).collect();
        let digits = alignment.query.end.max(alignment.target.end).unwrap_or_default().to_string().len();
        for (block, marks) in marks.chunks(BLOCK_COLUMNS).enumerate() {
            let marks = format!("{:indent$}{}", "", String::from_iter(marks), indent = upper.label.len() + digits + 2);
            writeln!(
                self.sink,
                "{}\n{}\n{}\n",
                upper.block(block, digits),
                marks.trim_end(),
                lower.block(block, digits)
            )?;
        }
        Ok(())
    }
}

impl Pretty<'_> {
    fn mark(&self, operation: char, query: u8, target: u8) -> char {
        let codes = || self.scoring.encode(query).zip(self.scoring.encode(target));
        match operation {
            '=' => '|',
            'X' if codes().is_some_and(|(query, target)| self.scoring.score(query, target) > 0) => ':',
            'X' => '.',
            _ => ' ',
        }
    }
}

/// One sequence's side of an alignment.
struct PrettyLine {
    label: &'static str,
    text: Vec<u8>,
    /// The position of the next letter, and the way that positions run.
    next: isize,
    step: isize,
}

impl PrettyLine {
    fn new(label: &'static str, aligned: &[u8], span: Span, strand: Strand, cigar: &Cigar, gap: char) -> Self {
        let (start, end) = (span.start.unwrap_or(1), span.end.unwrap_or(0));
        let aligned = Sequence { letters: aligned.to_vec(), ..Sequence::default() };
        let mut letters = aligned.on(strand).into_owned().into_iter();
        let text = cigar.operations().map(|it| if it == gap { None } else { letters.next() }.unwrap_or(b'-')).collect();
        let (next, step) = if strand == Strand::Forward { (start, 1) } else { (end, -1) };
        Self { label, text, next: next as isize, step }
    }

    /// Blocks are asked for in order.
    fn block(&mut self, index: usize, digits: usize) -> String {
        let text = self.text.chunks(BLOCK_COLUMNS).nth(index).unwrap_or_default();
        let (first, letters) = (self.next, text.iter().filter(|&&letter| letter != b'-').count() as isize);
        self.next += letters * self.step;
        let [first, last] = [first, self.next - self.step].map(|position| or_star((letters > 0).then_some(position)));
        format!("{} {first:>digits$} {} {last}", self.label, text.escape_ascii())
    }
}
