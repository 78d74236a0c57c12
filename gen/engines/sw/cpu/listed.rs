//! Small pairs of DNA with their paths, a pair in each 16-bit lane.

use std::cell::RefCell;

use rayon::prelude::*;

use super::AlignCpu;
#[cfg(target_arch = "x86_64")]
use super::lanes;
use super::lanes::Lanes;
use super::vectors::Vectors;
use crate::kernels::sw::golden::{DIAGONAL, Hit, LEFT, LEFT_GAP_CONTINUES, UP, UP_GAP_CONTINUES};
use crate::kernels::sw::path::{Pair, Path, Runs, append};
use crate::kernels::sw::scoring::{DNA_OTHER, Mode, Substitution};
use crate::kernels::sw::traceback;

/// A thread keeps 20 bytes of directions for each cell of the largest such matrix.
const MOST_COLUMNS: usize = 1024;
const MOST_ROWS: usize = 2048;
/// Pairs whose queries differ by less than this share a vector if their targets are alike.
const LIKE_COLUMNS: usize = 16;

thread_local! {
    /// For each cell, the comparisons that make its direction, each with a bit for each lane.
    static DIRECTIONS: RefCell<Vec<[u32; 5]>> = const { RefCell::new(Vec::new()) };
}

impl AlignCpu<'_> {
    /// The paths of those pairs that suit the lanes.
    pub fn small_paths(&self, pairs: &[Pair]) -> Vec<Option<Path>> {
        match Vectors::widest() {
            Vectors::Portable => self.small_paths_in::<wide::i16x16>(pairs),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx2 => self.small_paths_in::<lanes::Avx2Words>(pairs),
            #[cfg(target_arch = "x86_64")]
            Vectors::Avx512 => self.small_paths_in::<lanes::Avx512Words>(pairs),
        }
    }

    fn small_paths_in<V: Lanes>(&self, pairs: &[Pair]) -> Vec<Option<Path>> {
        let mut paths = vec![None; pairs.len()];
        let Substitution::Dna { matched, mismatch } = self.scoring.substitution else { return paths };
        // Short of the lanes' range, whichever of these pairs share a vector.
        let steepest = matched.max(mismatch).max(self.scoring.gap_extend).max(1);
        let longest = (V::LIMIT as i32 - 3 * self.scoring.gap_open) / steepest / 2;
        let [columns, rows] = [MOST_COLUMNS, MOST_ROWS].map(|most| 1..=most.min(longest as usize));
        let mut order: Vec<_> = (0..pairs.len()).collect();
        order.retain(|&at| columns.contains(&pairs[at].query.len()) && rows.contains(&pairs[at].target.len()));
        order.sort_by_key(|&at| (pairs[at].query.len() / LIKE_COLUMNS, pairs[at].target.len()));
        let of_group = |group: &[usize]| {
            let (pairs, scores) = (&Vec::from_iter(group.iter().map(|&at| pairs[at])), [matched, -mismatch]);
            DIRECTIONS.with_borrow_mut(|directions| {
                let (hits, columns) = match self.mode {
                    Mode::Local => V::enabled(
                        #[inline(always)]
                        || self.fill::<V, true>(pairs, scores, directions),
                    ),
                    _ => V::enabled(
                        #[inline(always)]
                        || self.fill::<V, false>(pairs, scores, directions),
                    ),
                };
                let path = |(lane, (pair, hit)): (usize, (&Pair, Hit))| {
                    let (end, bit) = (if pair.is_tile { pair.corner() } else { hit }, lane * V::MASK_BITS);
                    let direction = |row: usize, column: usize| {
                        let [goes_on, gap_wins, left_wins, up_continues, left_continues] =
                            directions[row * columns + column].map(|mask| (mask >> bit & 1) as u8);
                        let source = if gap_wins == 0 { DIAGONAL } else { UP + left_wins * (LEFT - UP) };
                        goes_on * source + up_continues * UP_GAP_CONTINUES + left_continues * LEFT_GAP_CONTINUES
                    };
                    let (rows, columns, mut runs) = (end.target_end as usize, end.query_end as usize, Runs::new());
                    traceback::walk_back(rows, columns, direction, |step| append(&mut runs, (1, step)));
                    Path::walked(pair.mode(self.mode), end, runs)
                };
                Vec::from_iter(pairs.iter().zip(hits).enumerate().map(path))
            })
        };
        let found: Vec<_> = rayon::scope(|_| order.par_chunks(V::COUNT).flat_map_iter(of_group).collect());
        order.into_iter().zip(found).for_each(|(at, path)| paths[at] = path);
        paths
    }

    /// The best cells, and the columns of a row of directions. Past a sequence's end nothing matches, so no cell there is a best one.
    #[inline(always)]
    fn fill<V: Lanes, const LOCAL: bool>(
        &self,
        pairs: &[Pair],
        scores: [i32; 2],
        directions: &mut Vec<[u32; 5]>,
    ) -> (Vec<Hit>, usize) {
        let (columns, rows) =
            pairs.iter().fold((0, 0), |(columns, rows), it| (it.query.len().max(columns), it.target.len().max(rows)));
        directions.resize(directions.len().max(columns * rows), [0; 5]);
        let (open, extend) = (V::splat(self.scoring.gap_open), V::splat(self.scoring.gap_extend));
        let (zero, one, matched, mismatched) = (V::splat(0), V::splat(1), V::splat(scores[0]), V::splat(scores[1]));
        // For each column its letters, the cells above, and their gaps.
        let (mut lines, mut top) = (Vec::with_capacity(columns), if LOCAL { zero } else { zero - open });
        for column in 0..columns {
            let code = |lane: usize| pairs.get(lane)?.query.get(column).filter(|&&code| code != DNA_OTHER);
            lines.push([V::from_fn(|lane| code(lane).map_or(-1, |&code| code.into())), top, top - open]);
            top = if LOCAL { top } else { top - extend };
        }
        let is_bound = V::from_fn(|lane| pairs.get(lane).is_some_and(|it| it.mode(self.mode) == Mode::Global).into());
        let (mut border, mut best, mut best_column, mut best_row) = (zero, zero, zero, zero);
        let mut hits = vec![Hit { score: i32::MIN, ..Hit::default() }; pairs.len()];
        for (row, directions) in directions.chunks_mut(columns).take(rows).enumerate() {
            let letters =
                V::from_fn(|lane| pairs.get(lane).and_then(|it| it.target.get(row)).map_or(-2, |&code| code.into()));
            let (mut corner, mut column, earlier_best) = (border, zero, best);
            border = border - is_bound.if_above(zero, if row == 0 { open } else { extend }, zero);
            let mut left = border - open;
            for ([query, above, up], direction) in lines.iter_mut().zip(directions) {
                let diagonal = corner + query.if_equal(letters, matched, mismatched);
                // Only the gap from the left depends on the cell before, so it is taken in last.
                let without_left = if LOCAL { diagonal.max(*up).max(zero) } else { diagonal.max(*up) };
                let score = without_left.max(left);
                let (gap_wins, left_wins) = (score.above(diagonal), left.above(*up));
                let goes_on = if LOCAL { score.above(zero) } else { u32::MAX };
                if LOCAL {
                    column = column + one;
                    (best_column, best) = (score.if_above(best, column, best_column), best.max(score));
                }
                let (opened, further_up, further_left) = (score - open, *up - extend, left - extend);
                *direction = [goes_on, gap_wins, left_wins, further_up.above(opened), further_left.above(opened)];
                (corner, *above, *up, left) =
                    (*above, score, further_up.max(opened), further_left.max(without_left - open));
            }
            best_row = best.if_above(earlier_best, V::splat(row as i32 + 1), best_row);
            for (lane, (pair, hit)) in pairs.iter().zip(&mut hits).enumerate().filter(|_| !LOCAL) {
                let score = lines[pair.query.len() - 1][1].lane(lane);
                if row < pair.target.len() && (score > hit.score || self.mode == Mode::Global) {
                    *hit = Hit { score, query_end: pair.query.len() as u32, target_end: row as u32 + 1 };
                }
            }
        }
        for (lane, hit) in hits.iter_mut().enumerate().filter(|_| LOCAL) {
            *hit = Hit {
                score: best.lane(lane),
                query_end: best_column.lane(lane) as u32,
                target_end: best_row.lane(lane) as u32,
            };
        }
        (hits, columns)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::sw::golden;
    use crate::kernels::sw::random::{mutated, sequence};
    use crate::kernels::sw::scoring::tests::{assorted, scoring};

    #[test]
    fn every_path_is_the_golden_one_in_vectors_of_every_width() {
        let random = &mut fastrand::Rng::with_seed(5);
        let steep = scoring("--match 127 --mismatch 127 --gap-open 127 --gap-extend 126");
        for scoring in assorted().iter().filter(|it| it.matrix().is_none()).chain([&steep]) {
            let related = |_| {
                let query = sequence(random.usize(1..110), random.u8(1..=5), random);
                ([sequence(random.usize(1..9), 5, random), mutated(&query, 5, random)].concat(), query)
            };
            let owned: Vec<_> = (0..70).map(related).collect();
            let pairs: Vec<_> =
                owned.iter().map(|(target, query)| Pair { query, target, is_tile: target[0] == 0 }).collect();
            for mode in [Mode::Local, Mode::Global, Mode::SemiGlobal] {
                let golden = |pair @ &Pair { query, target, is_tile }: &Pair| {
                    let end = if is_tile { pair.corner() } else { golden::hit(scoring, mode, query, target) };
                    let (mode, rows, columns) = (pair.mode(mode), end.target_end as usize, end.query_end as usize);
                    let directions = golden::directions(scoring, mode, query, target);
                    Path::of_steps(
                        end,
                        &traceback::walk(mode, rows, columns, |row, at| directions[row * query.len() + at]),
                    )
                };
                let host = AlignCpu { scoring, mode, traceback_bytes: 0, observer: &() };
                for vectors in Vectors::available() {
                    let found = match vectors {
                        Vectors::Portable => host.small_paths_in::<wide::i16x16>(&pairs),
                        #[cfg(target_arch = "x86_64")]
                        Vectors::Avx2 => host.small_paths_in::<lanes::Avx2Words>(&pairs),
                        #[cfg(target_arch = "x86_64")]
                        Vectors::Avx512 => host.small_paths_in::<lanes::Avx512Words>(&pairs),
                    };
                    assert!(found.iter().flatten().count() > 60);
                    for (pair, path) in pairs.iter().zip(found).filter_map(|(pair, path)| Some((pair, path?))) {
                        assert_eq!(path, golden(pair), "{scoring:?} {mode} {pair:?}");
                    }
                }
            }
        }
    }
}
