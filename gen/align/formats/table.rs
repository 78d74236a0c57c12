//! A record for each alignment, with the same fields as TSV and as JSON.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Map, Value};

use super::AlignmentSink;
use super::line::Line;
use crate::align::alignment::Alignment;
use crate::align::sequence::{Sequence, Strand};

const COLUMNS: [&str; 9] =
    ["query", "target", "score", "query_start", "query_end", "target_start", "target_end", "cigar", "strand"];

/// One query against one target. Positions count from 1, are inclusive, and are on the forward strands.
/// What is unknown or empty is `None`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct AlignmentRecord {
    /// The query's name.
    pub query: Option<String>,
    /// The target's name.
    pub target: Option<String>,
    /// What the alignment earns.
    pub score: i32,
    /// The query's first aligned letter.
    pub query_start: Option<usize>,
    /// The query's last aligned letter.
    pub query_end: Option<usize>,
    /// The target's first aligned letter.
    pub target_start: Option<usize>,
    /// The target's last aligned letter.
    pub target_end: Option<usize>,
    /// Runs of `=`, `X`, `I` and `D`, along the target.
    pub cigar: Option<String>,
    /// `+`, or `-` where the query's reverse complement was aligned.
    pub strand: Option<char>,
}

fn record(query: &Sequence, target: &Sequence, alignment: &Alignment) -> AlignmentRecord {
    let text = |text: String| Some(text).filter(|text| !text.is_empty());
    AlignmentRecord {
        query: text(query.name.clone()),
        target: text(target.name.clone()),
        score: alignment.score,
        query_start: alignment.query.start,
        query_end: alignment.query.end,
        target_start: alignment.target.start,
        target_end: alignment.target.end,
        cigar: text(alignment.cigar.to_string()),
        strand: alignment.strand.map(|strand| if strand == Strand::Forward { '+' } else { '-' }),
    }
}

impl AlignmentSink for Vec<AlignmentRecord> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        self.push(record(query, target, &alignment));
        Ok(())
    }
}

pub struct Tsv<'a> {
    sink: &'a mut dyn Write,
    line: Line,
}

impl<'a> Tsv<'a> {
    pub fn write_head(sink: &mut dyn Write) -> Result<()> {
        Ok(writeln!(sink, "{}", COLUMNS.join("\t"))?)
    }

    pub fn new(sink: &'a mut dyn Write) -> Self {
        Self { sink, line: Line::default() }
    }
}

impl AlignmentSink for Tsv<'_> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        let Alignment { score, strand, query: across, target: down, cigar } = alignment;
        self.line.text(&query.name).text(&target.name).number(score);
        self.line.position(across.start).position(across.end).position(down.start).position(down.end).cigar(&cigar);
        self.line.text(strand.map_or("", |strand| if strand == Strand::Forward { "+" } else { "-" })).end(self.sink)
    }
}

/// One object, written as the alignments come: `alignments`, then the run's figures.
pub struct Json<'a> {
    sink: &'a mut dyn Write,
    separator: &'static str,
}

impl<'a> Json<'a> {
    pub fn write_head(sink: &mut dyn Write) -> Result<()> {
        Ok(write!(sink, "{{\n  \"alignments\": [")?)
    }

    pub fn new(sink: &'a mut dyn Write) -> Self {
        Self { sink, separator: "" }
    }
}

pub fn finish_json(sink: &mut dyn Write, figures: &Map<String, Value>) -> Result<()> {
    write!(sink, "\n  ]")?;
    for (key, value) in figures {
        write!(sink, ",\n  {}: {value}", Value::from(key.as_str()))?;
    }
    Ok(writeln!(sink, "\n}}")?)
}

impl AlignmentSink for Json<'_> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        let record = serde_json::to_string(&record(query, target, &alignment))?;
        Ok(write!(self.sink, "{}\n    {record}", std::mem::replace(&mut self.separator, ","))?)
    }
}
