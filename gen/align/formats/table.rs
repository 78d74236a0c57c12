//! A record for each alignment, with the same fields as TSV and as JSON.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, Value};

use super::Report;
use crate::align::alignment::Alignment;
use crate::align::sequence::{Sequence, Strand};

const COLUMNS: [&str; 9] =
    ["query", "target", "score", "query_start", "query_end", "target_start", "target_end", "cigar", "strand"];

/// Null where a value is unknown or empty.
fn fields(query: &Sequence, target: &Sequence, alignment: &Alignment) -> [Value; COLUMNS.len()] {
    let text = |text: String| if text.is_empty() { Value::Null } else { text.into() };
    [
        text(query.name.clone()),
        text(target.name.clone()),
        alignment.score.into(),
        alignment.query.start.into(),
        alignment.query.end.into(),
        alignment.target.start.into(),
        alignment.target.end.into(),
        text(alignment.cigar.to_string()),
        alignment.strand.map(|strand| if strand == Strand::Forward { "+" } else { "-" }).into(),
    ]
}

pub struct Tsv<'a>(&'a mut dyn Write);

impl<'a> Tsv<'a> {
    pub fn new(sink: &'a mut dyn Write) -> Result<Self> {
        writeln!(sink, "{}", COLUMNS.join("\t"))?;
        Ok(Self(sink))
    }
}

impl Report for Tsv<'_> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        let plain = |field| match field {
            Value::Null => "*".to_owned(),
            Value::String(text) => text,
            number => number.to_string(),
        };
        Ok(writeln!(self.0, "{}", fields(query, target, &alignment).map(plain).join("\t"))?)
    }
}

/// One object, written as the alignments come: `alignments`, then the run's figures.
pub struct Json<'a> {
    sink: &'a mut dyn Write,
    separator: &'static str,
}

impl<'a> Json<'a> {
    pub fn new(sink: &'a mut dyn Write) -> Result<Self> {
        write!(sink, "{{\n  \"alignments\": [")?;
        Ok(Self { sink, separator: "" })
    }

    pub fn finish(self, figures: &Map<String, Value>) -> Result<()> {
        write!(self.sink, "\n  ]")?;
        for (key, value) in figures {
            write!(self.sink, ",\n  {}: {value}", Value::from(key.as_str()))?;
        }
        Ok(writeln!(self.sink, "\n}}")?)
    }
}

impl Report for Json<'_> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        let record: Value = COLUMNS.into_iter().zip(fields(query, target, &alignment)).collect();
        Ok(write!(self.sink, "{}\n    {record}", std::mem::replace(&mut self.separator, ","))?)
    }
}
