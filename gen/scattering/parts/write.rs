//! Computes a shard's pairs into a part.

use std::io::Write;

use anyhow::{Context, Result};

use super::{Binning, Model, Share, TermRecord, hash, hashes_of_several, job_hashes};
use crate::engines::pp::Term;
use crate::engines::{Engine, Observer};
use crate::scattering::plan::Plan;
use crate::support::parts::PartWriter;
use crate::support::shard::Shard;

/// Writes a shard's part, as the plans of its models come.
pub struct PairWriter<'a> {
    /// The header waits for the first plan.
    sink: Option<&'a mut dyn Write>,
    part: Option<PartWriter<'a>>,
    command: &'a str,
    shard: Shard,
    /// How many the whole command has.
    models: usize,
    pairs: u64,
}

impl<'a> PairWriter<'a> {
    pub fn new(sink: &'a mut dyn Write, command: &'a str, shard: Shard, models: usize) -> Self {
        Self { sink: Some(sink), part: None, command, shard, models, pairs: 0 }
    }

    /// Computes the shard's pairs of one model. Without any, no device is opened.
    pub fn add(&mut self, index: usize, plan: &Plan, engine: &mut Engine, observer: &dyn Observer) -> Result<()> {
        let (terms, bins) = (&plan.terms, Binning::of(plan));
        let model = Model { index, job: job_hashes(terms, bins)?, share: Share { bins, order: hash(&terms.sets) } };
        if let Some(sink) = self.sink.take() {
            let (job, share) = match self.models {
                1 => (model.job.clone(), model.share.clone()),
                models => (hashes_of_several(models), Share { bins, order: String::new() }),
            };
            self.part = Some(PartWriter::new(sink, self.command, self.shard, job, share)?);
        }
        let part = self.part.as_mut().context("the part has no header")?;
        if self.models > 1 {
            part.record(&TermRecord { model: Some(model), ..TermRecord::default() })?;
        }
        let share = self.shard.of_job(index, self.models, terms.pairs());
        let counts: Vec<u64> = terms.pieces_of(share.clone()).iter().map(|piece| terms.pairs_of(piece)).collect();
        let (total, mut counts, mut written) = (counts.iter().sum::<u64>(), counts.into_iter(), Ok(()));
        if total > 0 {
            plan.run(engine, share, observer, &mut |Term { first, second }, found| {
                if let (Some(pairs @ 1..), Ok(())) = (counts.next(), &written) {
                    let [sums, moments] = [found.sums, found.moments].map(without_last_zeros);
                    written = part.record(&TermRecord { model: None, sets: [first, second], pairs, sums, moments });
                }
            })?;
        }
        self.pairs += total;
        written
    }

    /// Says how many pairs there were.
    pub fn finish(self) -> Result<u64> {
        self.part.context("no model falls to this shard")?.finish(self.pairs).map(|()| self.pairs)
    }
}

fn without_last_zeros(mut values: Vec<i128>) -> Vec<i128> {
    values.truncate(values.iter().rposition(|value| *value != 0).map_or(0, |last| last + 1));
    values
}
