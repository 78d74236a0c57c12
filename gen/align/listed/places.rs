//! A read's places among its regions, for SAM.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::iter::repeat_n;

use anyhow::Result;

use super::Context;
use super::batch::{Found, Region};
use super::paf::UNKNOWN_QUALITY;
use crate::align::mapping::{ReadPlace, are_apart, best_stretch};
use crate::align::run::Task;
use crate::align::sequence::Sequence;
use crate::kernels::sw::scoring::Mode;
use crate::kernels::sw::traceback::{Step, earnings};

impl Context<'_> {
    /// The best first. Takes all that was found.
    pub(super) fn places(&self, read: &Sequence, regions: &[Region], found: &mut Vec<Found>) -> Result<Vec<ReadPlace>> {
        let (Task::Map(wanted), target) = (self.run.task, |it: &Found| &regions[it.region].target) else {
            return Ok(Vec::new());
        };
        found.retain(|it| it.path.runs.iter().any(|run| run.1 == Step::Pair));
        // Two alignments that share either end are one place.
        let ends = |it: &Found| {
            [(0, it.alignment.target.end), (1, it.alignment.target.start)]
                .map(|end| (target(it).index, it.alignment.is_reverse(), end))
        };
        found.sort_by_key(|it| (Reverse(it.alignment.score), ends(it)));
        // Regions may overlap, and then show one place twice. The mapper may also know of places that it did not list.
        let is_best_place = |it: &&Found| ends(it).into_iter().any(|end| ends(&found[0]).contains(&end));
        let proposals = found.iter().filter(is_best_place).filter_map(|it| regions[it.region].proposal.as_ref());
        let mapper_quality = proposals.map(|it| it.quality).max().unwrap_or(UNKNOWN_QUALITY);
        if found.len() > 1 {
            let mut seen = HashSet::new();
            found.retain(|it| ends(it).map(|end| seen.insert(end)) == [true; 2]);
        }
        let Some(best) = found.first() else { return Ok(Vec::new()) };
        let level = self.chance.as_ref().map(|chance| chance.level([best.pair.query])).transpose()?;
        let quality = level.map_or(UNKNOWN_QUALITY, |level| {
            let rival = found[1..].iter().find(|it| !are_apart(&best.alignment, &it.alignment));
            let rival = rival.map(|it| it.alignment.score);
            mapper_quality.min(level.quality(best.alignment.score, rival, self.best_stretch(best)))
        });
        let (best_score, mut places) = (best.alignment.score, Vec::new());
        for it in found.drain(..) {
            let must_beat_chance = !(places.is_empty() && self.threshold.is_given());
            let is_chance =
                must_beat_chance && level.is_some_and(|level| !level.is_significant(self.best_stretch(&it)));
            let is_accepted = self.threshold.accepts(it.alignment.score, read.length, target(&it).length);
            if is_accepted && !is_chance && wanted.keeps(places.len(), it.alignment.score == best_score) {
                let quality = if places.is_empty() && it.alignment.score == best_score { quality } else { 0 };
                places.push(ReadPlace { target: target(&it).clone(), alignment: it.alignment, quality });
            }
        }
        Ok(places)
    }

    fn best_stretch(&self, Found { pair, path, .. }: &Found) -> i32 {
        if self.run.design.mode() == Mode::Local {
            return path.hit.score;
        }
        let steps = Vec::from_iter(path.runs.iter().flat_map(|&(length, step)| repeat_n(step, length as usize)));
        let (query, target) =
            (&pair.query[..path.hit.query_end as usize], &pair.target[..path.hit.target_end as usize]);
        best_stretch(earnings(self.run.design.scoring(), query, target, &steps))
    }
}
