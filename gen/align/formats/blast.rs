//! BLAST's twelve tabular columns, with each query's best hit first.

use std::cmp::Reverse;
use std::io::Write;

use anyhow::Result;

use super::{AlignmentSink, or_star};
use crate::align::alignment::Alignment;
use crate::align::sequence::{Sequence, Strand};
use crate::align::statistics::Statistics;

pub struct Blast<'a> {
    sink: &'a mut dyn Write,
    statistics: Statistics,
    /// The query whose lines are held, and each one's score and E-value.
    query: usize,
    lines: Vec<(Reverse<i32>, f64, String)>,
}

impl<'a> Blast<'a> {
    pub fn new(sink: &'a mut dyn Write, statistics: Statistics) -> Self {
        Self { sink, statistics, query: 0, lines: Vec::new() }
    }

    /// Writes the lines of the latest query.
    pub fn flush(&mut self) -> Result<()> {
        self.lines.sort_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        self.lines.drain(..).try_for_each(|(.., line)| Ok(writeln!(self.sink, "{line}")?))
    }
}

impl AlignmentSink for Blast<'_> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        if std::mem::replace(&mut self.query, query.index) != query.index {
            self.flush()?;
        }
        let Alignment { score, strand, query: across, target: down, cigar } = alignment;
        let Some(strand) = strand else { return Ok(()) };
        let (columns, gaps) = (cigar.count("=XID"), cigar.0.iter().filter(|(_, operation)| "ID".contains(*operation)));
        let identity = 100.0 * cigar.count("=") as f64 / columns as f64;
        let [from, to] = if strand == Strand::Forward { [down.start, down.end] } else { [down.end, down.start] };
        let (names, ends) = ([query, target].map(|it| or_star(Some(&it.name))), [across.start, across.end, from, to]);
        let evalue = self.statistics.evalue(score, query.length, target.length);
        let line = format!(
            "{}\t{identity:.3}\t{columns}\t{}\t{}\t{}\t{}\t{}",
            names.join("\t"),
            cigar.count("X"),
            gaps.count(),
            ends.map(or_star).join("\t"),
            evalue_text(evalue),
            bits_text(self.statistics.bit_score(score))
        );
        self.lines.push((Reverse(score), evalue, line));
        Ok(())
    }
}

fn evalue_text(evalue: f64) -> String {
    match evalue {
        ..1e-180 => "0.0".to_owned(),
        ..0.0009 => exponential(evalue, 2),
        ..0.1 => format!("{evalue:.3}"),
        ..1.0 => format!("{evalue:.2}"),
        ..10.0 => format!("{evalue:.1}"),
        _ => format!("{evalue:.0}"),
    }
}

/// BLAST cuts the fraction off a large one.
fn bits_text(bits: f64) -> String {
    match bits {
        ..=99.9 => format!("{bits:.1}"),
        ..=99_999.0 => bits.trunc().to_string(),
        _ => exponential(bits, 3),
    }
}

/// As C prints it, with a sign and at least two digits in the exponent.
fn exponential(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$e}");
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_rounded_as_blast_rounds_them() {
        let evalues = [1e-200, 1.234e-120, 8.96e-4, 9.6e-4, 0.456, 7.84, 123.6].map(evalue_text);
        assert_eq!(evalues, ["0.0", "1.23e-120", "8.96e-04", "0.001", "0.46", "7.8", "124"]);
        assert_eq!([9.96, 99.84, 289.66, 123_456.0].map(bits_text), ["10.0", "99.8", "289", "1.235e+05"]);
    }
}
