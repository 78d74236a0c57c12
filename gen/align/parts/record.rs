//! One alignment in a part.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::align::alignment::{Alignment, Cigar, Span};
use crate::align::formats::{AlignmentSink, PlaceSink, Sink};
use crate::align::mapping::ReadPlace;
use crate::align::run::Task;
use crate::align::search::Ranked;
use crate::align::sequence::{Sequence, Strand};

#[derive(Serialize, Deserialize)]
pub struct HitRecord {
    /// Indices into their files.
    pub query: usize,
    pub target: usize,
    score: i32,
    reverse: Option<bool>,
    /// The start and the end in the query, then in the target.
    spans: [[Option<usize>; 2]; 2],
    cigar: Vec<(u32, char)>,
    /// Of a read's place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<u8>,
}

impl HitRecord {
    fn new(query: &Sequence, target: &Sequence, alignment: &Alignment, quality: Option<u8>) -> Self {
        Self {
            query: query.index,
            target: target.index,
            score: alignment.score,
            reverse: alignment.strand.map(|strand| strand == Strand::Reverse),
            spans: [alignment.query, alignment.target].map(|span| [span.start, span.end]),
            cigar: alignment.cigar.0.iter().map(|&(length, operation)| (length as u32, operation)).collect(),
            quality,
        }
    }

    /// None unless sequences of these lengths can have it.
    pub fn alignment(&self, [query_length, target_length]: [usize; 2]) -> Option<Alignment> {
        let [query, target] = self.spans.map(|[start, end]| Span { start, end });
        let cigar = Cigar(self.cigar.iter().map(|&(length, operation)| (length as usize, operation)).collect());
        let fits = |span: Span, length, operations| {
            let is_inside = [span.start, span.end].iter().flatten().all(|position| (1..=length).contains(position));
            is_inside && (cigar.0.is_empty() || span.letters().len() == cigar.count(operations))
        };
        let is_sound = cigar.0.iter().all(|(_, operation)| "=XID".contains(*operation))
            && fits(query, query_length, "=XI")
            && fits(target, target_length, "=XD");
        let strand = self.reverse.map(|reverse| if reverse { Strand::Reverse } else { Strand::Forward });
        is_sound.then_some(Alignment { score: self.score, strand, query, target, cigar })
    }
}

impl Ranked for HitRecord {
    fn score(&self) -> i32 {
        self.score
    }

    fn target(&self) -> impl Ord + use<> {
        self.target
    }
}

/// Gives each record to a function.
pub struct RecordSink<F>(pub F);

impl<F: FnMut(HitRecord) -> Result<()>> RecordSink<F> {
    pub fn sink(&mut self, task: Task) -> Sink<'_> {
        if task == Task::Search { Sink::Alignments(self) } else { Sink::Places(self) }
    }
}

impl<F: FnMut(HitRecord) -> Result<()>> AlignmentSink for RecordSink<F> {
    fn alignment(&mut self, query: &Sequence, target: &Sequence, alignment: Alignment) -> Result<()> {
        self.0(HitRecord::new(query, target, &alignment, None))
    }
}

impl<F: FnMut(HitRecord) -> Result<()>> PlaceSink for RecordSink<F> {
    fn read(&mut self, read: &Sequence, places: Vec<ReadPlace>) -> Result<()> {
        places.iter().try_for_each(|it| self.0(HitRecord::new(read, &it.target, &it.alignment, Some(it.quality))))
    }
}
