//! The forms that alignments are written in.

mod blast;
mod line;
mod pretty;
mod read_group;
mod sam;
mod table;

use std::io::Write;

use anyhow::Result;

use self::blast::Blast;
use self::pretty::Pretty;
pub use self::read_group::ReadGroup;
use self::sam::Sam;
pub use self::sam::SamOptions;
pub use self::table::{AlignmentRecord, finish_json};
use self::table::{Json, Tsv};
use super::alignment::Alignment;
use super::mapping::ReadPlace;
use super::sequence::Sequence;
use super::statistics::Statistics;
use crate::kernels::sw::scoring::Scoring;

/// Takes each query's alignments, in the targets' order. Of a target it gets the letters that the CIGAR covers.
pub trait AlignmentSink {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()>;

    /// Whether it looks at the target's letters. If not, they need not be cut to those that the CIGAR covers.
    fn shows_letters(&self) -> bool {
        false
    }
}

/// Takes each read with its places: the best first, and none if it is unmapped.
pub trait PlaceSink {
    fn read(&mut self, read: &Sequence, places: Vec<ReadPlace>) -> Result<()>;
}

pub enum Sink<'a> {
    Alignments(&'a mut dyn AlignmentSink),
    Places(&'a mut dyn PlaceSink),
}

pub enum Format<'a> {
    Tsv,
    /// `finish_json` ends it.
    Json,
    Pretty(&'a Scoring),
    Blast(Statistics),
    Sam(SamOptions<'a>),
}

impl Format<'_> {
    pub fn write_head(&self, out: &mut dyn Write) -> Result<()> {
        match self {
            Self::Tsv => Tsv::write_head(out),
            Self::Json => Json::write_head(out),
            Self::Pretty(_) | Self::Blast(_) => Ok(()),
            Self::Sam(options) => options.write_head(out),
        }
    }

    /// Writes what `produce` gives the sink: all the queries' results, or those of some.
    pub fn write_body<T>(&self, sink: &mut dyn Write, produce: impl FnOnce(Sink) -> Result<T>) -> Result<T> {
        match self {
            Self::Tsv => produce(Sink::Alignments(&mut Tsv::new(sink))),
            Self::Json => produce(Sink::Alignments(&mut Json::new(sink))),
            Self::Pretty(scoring) => produce(Sink::Alignments(&mut Pretty { sink, scoring })),
            Self::Blast(statistics) => {
                let mut blast = Blast::new(sink, *statistics);
                produce(Sink::Alignments(&mut blast)).and_then(|made| blast.flush().map(|()| made))
            }
            Self::Sam(options) => produce(Sink::Places(&mut Sam::new(sink, options))),
        }
    }

    /// What stands between two bodies that are not empty.
    pub fn separator(&self) -> &'static str {
        if let Self::Json = self { "," } else { "" }
    }
}

/// What is unknown or empty is written `*`.
fn or_star(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).filter(|text| !text.is_empty()).unwrap_or_else(|| "*".into())
}
