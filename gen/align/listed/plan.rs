//! What a list would be, without running it: its batches, and the lengths and paths of an even sample of its pairs.

use anyhow::Result;

use super::ListRun;
use super::batch::{Batch, Encoded};
use super::source::Source;
use crate::engines::Engine;
use crate::engines::sw::listed::plan::{ListPlan, noisy};
use crate::engines::sw::listed::{ListOptions, Listed};
use crate::kernels::sw::pairs::cost::work::PairGroup;
use crate::kernels::sw::path::Pair;

/// The sample has from half as many pairs up to so many.
const MOST_SAMPLED: usize = 1 << 12;
/// A larger pair is taken to be a noisy read's, without aligning it.
const MOST_CELLS: u64 = 1 << 20;

struct Sampled {
    /// Among all the pairs. Both strands have the same.
    number: usize,
    lengths: [usize; 2],
    /// The query's and the target's, if the pair is small enough to align.
    codes: Option<(Vec<u8>, Vec<u8>)>,
}

impl ListRun<'_> {
    /// For a host with so many threads.
    pub fn plan(&self, source: &mut Source, threads: usize) -> Result<ListPlan> {
        let (context, batch) = (&self.context()?, &mut Batch::default());
        // The sample has every `stride`th pair.
        let (mut sample, mut stride, mut trials, mut batches) = (Vec::<Sampled>::new(), 1, 0, 0);
        // Both strands of a pair are kept or left out together.
        let strands = self.strands();
        while source.fill(batch)? {
            source.check_letters(self.design.scoring())?;
            let mut encoded = Encoded::default();
            encoded.prepare(batch, context)?;
            for Listed { pair, .. } in encoded.listed(batch) {
                if sample.len() == MOST_SAMPLED {
                    stride *= 2;
                    sample.retain(|it| it.number % stride == 0);
                }
                if (trials / strands).is_multiple_of(stride) {
                    let codes = (pair.cells() <= MOST_CELLS).then(|| (pair.query.to_vec(), pair.target.to_vec()));
                    let lengths = [pair.query.len(), pair.target.len()];
                    sample.push(Sampled { number: trials / strands, lengths, codes });
                }
                trials += 1;
            }
            batches += 1;
        }
        let small = sample.iter().filter_map(|it| it.codes.as_ref());
        let small = small.map(|(query, target)| Listed { pair: Pair { query, target, is_tile: false }, seed: None });
        let options = ListOptions { tiling: None, score_only: false, ..self.list_options()? };
        let paths =
            Engine::model().with_lists(self.design, options, &(), |model| model.align(&Vec::from_iter(small)))?;
        let (count, mut paths) = (trials as f64 / sample.len() as f64, paths.into_iter());
        let group = |it: &Sampled| {
            let Some(path) = it.codes.as_ref().and_then(|_| paths.next()) else { return noisy(count, it.lengths) };
            let ([columns, rows], steps) = (it.lengths, path.runs.iter().map(|run| f64::from(run.0)).sum());
            PairGroup { count, columns, rows, steps, runs: path.runs.len() as f64 }
        };
        Ok(ListPlan {
            groups: sample.iter().map(group).collect(),
            has_seeds: self.reference.is_some(),
            is_stored: !source.is_streamed(),
            pairs: source.pairs_taken as u64,
            batches,
            heuristic: self.heuristic,
            threads,
        })
    }
}
