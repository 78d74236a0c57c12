//! Batches of reads with their regions, from two files in step or from a mapper's candidates.

use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};

use super::batch::{Batch, Region};
use super::candidates::{Candidates, Regions};
use super::stream::Stream;
use crate::align::letters::Census;
use crate::align::sequence::Sequence;
use crate::align::store::Sequences;
use crate::engines::sw::listed::plan::BATCH_LETTERS;
use crate::kernels::sw::pairs::cost::work::BATCH_PAIRS;
use crate::kernels::sw::scoring::Scoring;

/// One file's sequences, one after the other.
enum Feed<'a> {
    Streamed(Box<Stream>),
    Stored(Box<dyn Iterator<Item = Result<Sequence>> + Send + 'a>, &'a Census),
}

impl<'a> Feed<'a> {
    /// These of them, where each counts so many times.
    fn stored(all: &'a Sequences, times: usize, Range { start, end }: Range<usize>) -> Self {
        let repeated = all.sequences().flat_map(move |found| match found {
            Ok((_, sequence)) => std::iter::repeat_n(sequence, times).map(Ok).collect(),
            Err(error) => vec![Err(error)],
        });
        Self::Stored(Box::new(repeated.take(end).skip(start)), &all.census)
    }

    fn next(&mut self, sequence: &mut Sequence) -> Result<bool> {
        match self {
            Self::Streamed(stream) => stream.next(sequence),
            Self::Stored(rest, _) => Ok(rest.next().transpose()?.map(|next| *sequence = next).is_some()),
        }
    }

    fn census(&self) -> &Census {
        match self {
            Self::Streamed(stream) => &stream.census,
            Self::Stored(_, census) => census,
        }
    }
}

enum Partners<'a> {
    /// One for each read.
    Targets(Feed<'a>),
    Candidates(Regions<'a>),
}

pub struct Source<'a> {
    reads: Feed<'a>,
    partners: Partners<'a>,
    /// It is read at once, for the design is sized from it.
    first: Batch,
    is_first_taken: bool,
    /// About how many there are. For a stream that is a guess from its file's size.
    pub(super) batches: f64,
    /// So far.
    pub reads_taken: usize,
    pub pairs_taken: usize,
}

impl<'a> Source<'a> {
    /// Query i with target i, as the files are read.
    pub fn streamed(queries: &Path, targets: &Path) -> Result<Self> {
        let open = |path| Feed::Streamed(Stream::open(path).into());
        let mut source = Self::new(open(queries), Partners::Targets(open(targets)), 0)?;
        let bytes: usize = source.first.reads.iter().map(|it| it.name.len() + 2 * it.letters.len()).sum();
        source.batches = (queries.metadata().map_or(0, |file| file.len()) as f64 / bytes.max(1) as f64).max(1.0);
        Ok(source)
    }

    /// The same for these of the reads. Two mates share a target.
    pub fn pairwise(reads: &'a Sequences, targets: &'a Sequences, indices: Range<usize>) -> Result<Self> {
        let times = reads.reads_a_fragment();
        if reads.count != times * targets.count {
            bail!(uneven([&reads.census, &targets.census], [reads.count / times, targets.count]));
        }
        let partners = Partners::Targets(Feed::stored(targets, times, indices.clone()));
        Self::new(Feed::stored(reads, 1, indices.clone()), partners, indices.len())
    }

    /// These of the reads, each with its candidates.
    pub fn candidates(reads: &'a Sequences, candidates: &'a Candidates, indices: Range<usize>) -> Result<Self> {
        Self::new(Feed::stored(reads, 1, indices.clone()), Partners::Candidates(candidates.regions()?), indices.len())
    }

    fn new(reads: Feed<'a>, partners: Partners<'a>, count: usize) -> Result<Self> {
        let (first, mut batch) = (Batch::default(), Batch::default());
        let mut source =
            Self { reads, partners, first, is_first_taken: true, batches: 1.0, reads_taken: 0, pairs_taken: 0 };
        source.fill(&mut batch)?;
        Ok(Self {
            batches: count as f64 / batch.reads.len().max(1) as f64,
            first: batch,
            is_first_taken: false,
            ..source
        })
    }

    pub(super) fn first(&self) -> &Batch {
        &self.first
    }

    /// Of the reads, and of the targets.
    pub fn censuses(&self) -> [&Census; 2] {
        match &self.partners {
            Partners::Targets(targets) => [self.reads.census(), targets.census()],
            Partners::Candidates(regions) => [self.reads.census(), &regions.reference().census],
        }
    }

    pub fn is_streamed(&self) -> bool {
        matches!(self.reads, Feed::Streamed(_))
    }

    /// Refuses the letters so far if these scores are not for them, and gives what the user should know about them.
    pub(super) fn check_letters(&self, scoring: &Scoring) -> Result<Vec<String>> {
        Ok(self.censuses().map(|census| census.check(scoring)).into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// False once all have been given.
    pub(super) fn fill(&mut self, batch: &mut Batch) -> Result<bool> {
        if !std::mem::replace(&mut self.is_first_taken, true) {
            *batch = std::mem::take(&mut self.first);
            return Ok(!batch.reads.is_empty());
        }
        let (Batch { reads, regions }, mut letters) = (batch, 0);
        reads.clear();
        regions.clear();
        // An even count keeps mates together.
        while reads.len() % 2 == 1 || (reads.len().max(regions.len()) < BATCH_PAIRS && letters < BATCH_LETTERS) {
            let (place, before) = (reads.len(), regions.len());
            let has_read = reads.push_with(|read| self.reads.next(read))?;
            match &mut self.partners {
                Partners::Targets(targets) => {
                    let own = |region: &mut Region| {
                        region.read = place;
                        targets.next(&mut region.target)
                    };
                    if regions.push_with(own)? != has_read {
                        let counts = [self.reads_taken + reads.len(), self.pairs_taken + regions.len()];
                        bail!(uneven([self.reads.census(), targets.census()], counts));
                    }
                }
                Partners::Candidates(candidates) if has_read => {
                    while regions.push_with(|region| candidates.next_of(&reads[place], place, region))? {}
                }
                Partners::Candidates(_) => {}
            }
            let Some(read) = reads.get(place) else { break };
            let pairs = regions[before..].iter().map(|region| read.length + region.target.letters.len());
            letters += pairs.sum::<usize>().max(read.length);
        }
        (self.reads_taken, self.pairs_taken) = (self.reads_taken + reads.len(), self.pairs_taken + regions.len());
        Ok(!reads.is_empty())
    }
}

/// The larger count may be of a part of its file.
fn uneven(files: [&Census; 2], counts: [usize; 2]) -> String {
    let shorter = usize::from(counts[1] < counts[0]);
    format!(
        "--pairwise needs as many targets as queries, but {} ends after {} and {} has more",
        files[shorter].file,
        crate::support::units::counted(counts[shorter] as u64, "sequence"),
        files[1 - shorter].file
    )
}
