//! Some reads with their regions: into codes for the engine, and from its paths to a sink.

use std::cmp::Reverse;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::Context;
use crate::align::alignment::Alignment;
use crate::align::formats::{AlignmentSink, Sink};
use crate::align::sequence::{Sequence, Strand};
use crate::engines::sw::listed::Listed;
use crate::engines::sw::listed::tiles::Seed;
use crate::kernels::sw::path::{Pair, Path};
use crate::kernels::sw::scan::MAX_QUERY;
use crate::kernels::sw::scoring::Mode;
use crate::support::errors::require;

/// So many letters fill whole vectors, and are still in the nearest cache.
const ENCODED_AT_ONCE: usize = 1 << 13;

/// A list whose items keep their buffers from batch to batch, which saves allocating millions a second.
pub struct Reused<T> {
    items: Vec<T>,
    count: usize,
}

impl<T> Default for Reused<T> {
    fn default() -> Self {
        Self { items: Vec::new(), count: 0 }
    }
}

impl<T: Default> Reused<T> {
    /// Has `fill` overwrite a spare item, which joins the list if it gives true.
    pub fn push_with(&mut self, fill: impl FnOnce(&mut T) -> Result<bool>) -> Result<bool> {
        self.items.resize_with(self.items.len().max(self.count + 1), T::default);
        let is_filled = fill(&mut self.items[self.count])?;
        self.count += usize::from(is_filled);
        Ok(is_filled)
    }

    pub fn clear(&mut self) {
        // What a larger batch left would only hold memory.
        self.items.truncate(std::mem::take(&mut self.count));
    }
}

impl<T> std::ops::Deref for Reused<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.items[..self.count]
    }
}

impl<T> std::ops::DerefMut for Reused<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.count]
    }
}

#[derive(Default)]
pub struct Batch {
    pub reads: Reused<Sequence>,
    /// In the reads' order. A read may have any number.
    pub regions: Reused<Region>,
}

/// Some letters of a target, for one read.
#[derive(Default)]
pub struct Region {
    /// Among the batch's.
    pub read: usize,
    pub target: Sequence,
    /// The target's letters before these.
    pub offset: usize,
    pub proposal: Option<Proposal>,
}

impl Region {
    /// These letters alone, which count from the target's start.
    fn keep(&mut self, letters: Range<usize>) {
        self.target.letters.truncate(letters.end.saturating_sub(self.offset));
        self.target.letters.drain(..letters.start.saturating_sub(self.offset));
    }
}

/// What a mapper says of a region.
pub struct Proposal {
    pub strand: Strand,
    /// On that strand, and within the region.
    pub seed: Seed,
    pub quality: u8,
}

impl Batch {
    /// Of each pair.
    pub fn lengths(&self) -> impl Iterator<Item = [usize; 2]> {
        self.regions.iter().map(|region| [self.reads[region.read].letters.len(), region.target.letters.len()])
    }
}

/// One strand of a read, and one of its regions, among the codes.
struct Trial {
    region: usize,
    strand: Strand,
    query: Range<usize>,
    target: Range<usize>,
}

/// A region's best strand.
pub struct Found<'a> {
    pub region: usize,
    pub alignment: Alignment,
    pub pair: Pair<'a>,
    pub path: Path,
}

/// A batch as the engine takes it: its letters' codes, and the pairs among them.
#[derive(Default)]
pub struct Encoded {
    codes: Vec<u8>,
    trials: Vec<Trial>,
}

impl Encoded {
    pub fn prepare(&mut self, batch: &Batch, Context { run, alphabet, .. }: &Context) -> Result<()> {
        let (Self { codes, trials }, strands) = (self, &[Strand::Forward, Strand::Reverse][..run.strands()]);
        let is_global = run.design.mode() == Mode::Global;
        let longest_target = (1 << 30) / if is_global { run.design.scoring().gap_extend.max(1) as usize } else { 1 };
        let mut encoded = 0;
        let mut add = |letters: &[u8]| {
            if codes.len() - encoded > ENCODED_AT_ONCE {
                alphabet.encode_in_place(&mut codes[encoded..]);
                encoded = codes.len();
            }
            codes.extend_from_slice(letters);
            codes.len() - letters.len()..codes.len()
        };
        for (index, region) in batch.regions.iter().enumerate() {
            let read = &batch.reads[region.read];
            ensure!(
                read.length <= MAX_QUERY as usize,
                "'{}' has {} letters, and a query may have {MAX_QUERY}",
                read.name,
                read.length
            );
            ensure!(
                region.target.letters.len() <= longest_target,
                "'{}' is too long for a global score to fit 32 bits; try --mode semi-global",
                region.target.name
            );
            let target = add(&region.target.letters);
            for &strand in region.proposal.as_ref().map_or(strands, |it| std::slice::from_ref(&it.strand)) {
                trials.push(Trial { region: index, strand, query: add(&read.on(strand)), target: target.clone() });
            }
        }
        alphabet.encode_in_place(&mut codes[encoded..]);
        Ok(())
    }

    pub fn listed(&self, batch: &Batch) -> Vec<Listed<'_>> {
        let seed = |trial: &Trial| batch.regions[trial.region].proposal.as_ref().map(|it| it.seed.clone());
        self.trials.iter().map(|trial| Listed { pair: self.pair(trial), seed: seed(trial) }).collect()
    }

    fn pair(&self, trial: &Trial) -> Pair<'_> {
        Pair { query: &self.codes[trial.query.clone()], target: &self.codes[trial.target.clone()], is_tile: false }
    }

    /// Takes the paths of `listed`. The batch is spent after it.
    pub fn report(&mut self, batch: &mut Batch, paths: &mut [Path], context: &Context, mut sink: Sink) -> Result<()> {
        let (mut next, mut found) = (0, Vec::new());
        let shows_letters = if let Sink::Alignments(sink) = &sink { sink.shows_letters() } else { true };
        for (index, read) in batch.reads.iter().enumerate() {
            while let Some(trial) = self.trials.get(next).filter(|trial| batch.regions[trial.region].read == index) {
                let own =
                    next..next + self.trials[next..].iter().take_while(|other| other.region == trial.region).count();
                // The forward strand wins a tie.
                let best = own.clone().min_by_key(|&at| Reverse(paths[at].hit.score)).unwrap_or(next);
                let (region, path) = (&mut batch.regions[trial.region], std::mem::take(&mut paths[best]));
                let own_best = self.found(&self.trials[best], read, region, path, context)?;
                if shows_letters {
                    region.keep(own_best.alignment.traced_target());
                }
                found.push(own_best);
                next = own.end;
            }
            match &mut sink {
                Sink::Alignments(sink) => context.list(read, &batch.regions, &mut found, *sink)?,
                Sink::Places(sink) => sink.read(read, context.places(read, &batch.regions, &mut found)?)?,
            }
        }
        self.codes.clear();
        self.trials.clear();
        Ok(())
    }

    fn found(
        &self,
        trial: &Trial,
        read: &Sequence,
        region: &Region,
        path: Path,
        context: &Context,
    ) -> Result<Found<'_>> {
        let (Context { run, alphabet, .. }, pair, target) = (context, self.pair(trial), &region.target);
        let mut alignment = if run.options.score_only || run.design.is_score_only() {
            Alignment::scanned(run.design.mode(), path.hit, trial.strand, read.length)
        } else {
            let alignment = match run.design.scoring().matrix() {
                None => Alignment::of_bases(&path, trial.strand, pair.query, pair.target),
                Some(_) => Alignment::traced(alphabet, &path, trial.strand, &read.on(trial.strand), &target.letters),
            };
            let (score, earned) = (path.hit.score, alignment.cigar.score(run.design.scoring(), &pair, path.start()));
            require!(
                earned == i64::from(score),
                "'{}' against '{}' scored {score}, but its path earns {earned}",
                read.name,
                target.name
            );
            alignment
        };
        alignment.target.shift(region.offset);
        Ok(Found { region: trial.region, alignment, pair, path })
    }
}

impl Context<'_> {
    /// Those of a read's alignments that the threshold and `--top` leave, in their order.
    fn list(
        &self,
        read: &Sequence,
        regions: &[Region],
        found: &mut Vec<Found>,
        sink: &mut dyn AlignmentSink,
    ) -> Result<()> {
        found.retain(|it| self.threshold.accepts(it.alignment.score, read.length, regions[it.region].target.length));
        if let Some(top) = self.run.options.top.filter(|&top| top < found.len()) {
            found.sort_by_key(|it| Reverse(it.alignment.score));
            found.truncate(top);
            found.sort_by_key(|it| it.region);
        }
        found.drain(..).try_for_each(|it| sink.alignment(read, &regions[it.region].target, it.alignment))
    }
}
