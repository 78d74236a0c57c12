//! The parts' alignments in the order, and the selection, of an unsharded run.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::record::HitRecord;
use super::{COMMAND, Job, Share};
use crate::align::alignment::Alignment;
use crate::align::formats::{AlignmentSink, PlaceSink, Sink};
use crate::align::mapping::ReadPlace;
use crate::align::run::Effort;
use crate::align::search::KeptHits;
use crate::align::sequence::Sequence;
use crate::align::store::Offset;
use crate::support::parts::Parts;

type Records<'a> = Box<dyn Iterator<Item = Result<HitRecord>> + 'a>;

/// All the parts of one `align`.
pub struct AlignParts<'a> {
    job: &'a Job<'a>,
    parts: Parts<Share>,
    /// Where each target lies in its store, and its length.
    targets: Vec<(Offset, usize)>,
}

impl<'a> AlignParts<'a> {
    pub fn read(paths: &[PathBuf], job: &'a Job<'a>) -> Result<Self> {
        let parts = Parts::<Share>::read(paths, COMMAND)?;
        parts.check_job(&job.hashes()?)?;
        let (side, all) = (parts.first().share.of, parts.all());
        let starts = all.iter().skip(1).map(|part| part.share.indices.start).chain([side.among(job).count]);
        for (part, next) in all.iter().zip(starts) {
            ensure!(
                part.share.of == side && part.share.indices.end == next && all[0].share.indices.start == 0,
                "{}: its sequences do not meet the next part's; make all parts with one release of hdlgen",
                part.name
            );
        }
        let targets = job.targets.sequences().map(|found| found.map(|(at, target)| (at, target.letters.len())));
        Ok(Self { job, parts, targets: targets.collect::<Result<_>>()? })
    }

    /// As `AlignRun::run`.
    pub fn run(&self, sink: Sink) -> Result<Effort> {
        match sink {
            Sink::Alignments(sink) => self.search(sink),
            Sink::Places(sink) => self.map(sink),
        }
    }

    fn search(&self, sink: &mut dyn AlignmentSink) -> Result<Effort> {
        self.each_query(|query, records| {
            let mut write = |record: HitRecord| {
                let (target, alignment) = self.restore(query, &record)?;
                sink.alignment(query, &target, alignment)
            };
            let mut kept = KeptHits::new(self.job.options);
            for record in records {
                if self.job.options.top.is_some() && !self.job.keeps_queries_whole() {
                    kept.offer(record?)
                } else {
                    write(record?)?
                }
            }
            kept.take().into_iter().try_for_each(write)
        })
    }

    fn map(&self, sink: &mut dyn PlaceSink) -> Result<Effort> {
        self.each_query(|read, records| {
            let place = |record: HitRecord| {
                let (target, alignment) = self.restore(read, &record)?;
                Ok(ReadPlace { target, alignment, quality: record.quality.with_context(|| self.unsound())? })
            };
            sink.read(read, records.map(|record| place(record?)).collect::<Result<Vec<_>>>()?)
        })
    }

    /// Gives `take` every query with its records, in the order of their shards.
    fn each_query(
        &self,
        mut take: impl FnMut(&Sequence, &mut dyn Iterator<Item = Result<HitRecord>>) -> Result<()>,
    ) -> Result<Effort> {
        let mut heads = Heads::default();
        for (number, part) in self.parts.all().iter().enumerate() {
            heads.advance(number, Box::new(self.parts.records(part)))?;
        }
        for query in self.job.queries.sequences() {
            let (_, query) = query?;
            take(&query, &mut std::iter::from_fn(|| heads.next_of(query.index)))?;
        }
        ensure!(heads.0.is_empty(), self.unsound());
        Ok(Effort { updates: self.parts.updates(), host_pairs: None })
    }

    fn restore(&self, query: &Sequence, record: &HitRecord) -> Result<(Sequence, Alignment)> {
        let &(at, length) = self.targets.get(record.target).with_context(|| self.unsound())?;
        let alignment = record.alignment([query.letters.len(), length]).with_context(|| self.unsound())?;
        Ok((self.job.targets.part(at, alignment.traced_target())?, alignment))
    }

    fn unsound(&self) -> String {
        format!("{} or another part holds an alignment that these sequences cannot have", self.parts.first().name)
    }
}

/// The next record of each part that has one, and the rest of them, by that record's query and the part's number.
#[derive(Default)]
struct Heads<'a>(BTreeMap<(usize, usize), (HitRecord, Records<'a>)>);

impl<'a> Heads<'a> {
    fn advance(&mut self, number: usize, mut records: Records<'a>) -> Result<()> {
        if let Some(record) = records.next().transpose()? {
            self.0.insert((record.query, number), (record, records));
        }
        Ok(())
    }

    fn next_of(&mut self, query: usize) -> Option<Result<HitRecord>> {
        let ((_, number), (record, rest)) = self.0.first_entry().filter(|it| it.key().0 == query)?.remove_entry();
        Some(self.advance(number, rest).map(|()| record))
    }
}
