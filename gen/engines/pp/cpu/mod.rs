//! `--engine model`: the golden model's bits, on all cores and with vector instructions.
//!
//! The particles are cut into tiles that fit the first-level cache. Two tiles take a `quick` path if they can,
//! and otherwise the `general` one, which is always right.

mod general;
#[cfg(target_arch = "x86_64")]
mod quick;
mod tile;

use anyhow::Result;
use multiversion::multiversion;
use multiversion::target::match_target;
use rayon::prelude::*;

use self::general::TaskSums;
use self::tile::Tile;
use super::PpEngine;
use super::gather::{Gatherer, TakeHistogram};
use super::terms::{Piece, Terms};
use crate::engines::Observer;
use crate::kernels::pp::{BINS, COORD_BITS, Histogram, Limits, MAX_PARTICLES, Pass, Sets, WEIGHT_BITS};
use crate::support::Progress;

/// A task is one tile against this many: 2^28 pairs at most, so that sums of 31-bit products fit 64 bits.
const TILES_PER_TASK: usize = 256;
/// No quick path takes a tile against itself, so it is halved down to this size.
const SHORTEST_DIAGONAL: usize = 128;

pub struct HistogramCpu<'a>(pub &'a Terms);

impl PpEngine for HistogramCpu<'_> {
    fn histograms(&mut self, pieces: &[Piece], observer: &dyn Observer, take: TakeHistogram) -> Result<()> {
        let terms = self.0;
        // There is no block RAM to save, so the windows are wide. The quick paths want room for the distances between
        // the corners of boxes, which reach further than any pair.
        let bins = (2 * terms.bins).next_power_of_two().clamp(*BINS.start(), *BINS.end());
        let limits =
            Limits { bins, coord_bits: *COORD_BITS.end(), weight_bits: *WEIGHT_BITS.end(), moments: terms.moments };
        observer.expect(terms.pairs_through(pieces, bins));
        let mut gatherer = Gatherer::new(terms, pieces, take);
        for (piece, pass) in terms.passes(pieces, MAX_PARTICLES as usize, bins) {
            pass.check(&limits)?;
            gatherer.add(piece, &pass, &histogram(add_pairs, &limits, &pass, &|pairs| observer.advance(pairs)))?;
        }
        gatherer.finish()
    }
}

/// Adds the pairs of two tiles. On the diagonal they are one tile.
type AddPairs = fn(&mut TaskSums, &Tile, &Tile, bool);

/// Compiled with AVX2 and without. The first call picks the one that this processor can run.
#[multiversion(targets("x86_64+avx2"))]
fn add_pairs(tally: &mut TaskSums, rows: &Tile, columns: &Tile, diagonal: bool) {
    let was_quick = match_target! {
        "x86_64+avx2" => !diagonal && quick::try_add_pairs(tally, rows, columns),
        _ => false,
    };
    if !was_quick {
        tally.add_pairs(rows, columns, diagonal);
    }
}

/// `pass` must have passed its check.
fn histogram(add: AddPairs, limits: &Limits, pass: &Pass, progress: Progress) -> Histogram {
    let [first, second] = pass.sets.both().map(Tile::cut);
    let one_set = matches!(pass.sets, Sets::One(_));
    let partners = |index: usize| if one_set { &first[..=index] } else { &second[..] };
    let tasks = first
        .par_iter()
        .enumerate()
        .flat_map(|(index, rows)| partners(index).par_chunks(TILES_PER_TASK).map(move |columns| (rows, columns)));
    let run = |(rows, partners): (&Tile, &[Tile])| {
        let mut tally = TaskSums::new(limits, pass);
        let pairs = partners.iter().map(|columns| add_tiles(add, rows, columns, &mut tally)).sum();
        progress(pairs);
        tally.into_histogram()
    };
    let merge = |mut total: Histogram, part: Histogram| {
        total.add(0, &part);
        total.outside += part.outside;
        total
    };
    tasks.map(run).reduce_with(merge).unwrap_or_else(|| Histogram::zeros(limits.bins, limits.moments))
}

/// Gives the number of pairs. A tile against itself has each pair once.
fn add_tiles(add: AddPairs, rows: &Tile, columns: &Tile, tally: &mut TaskSums) -> u64 {
    let diagonal = std::ptr::eq(rows, columns);
    if diagonal && rows.len() > SHORTEST_DIAGONAL {
        let [a, b] = &rows.halves();
        return [(a, a), (a, b), (b, b)].into_iter().map(|(rows, columns)| add_tiles(add, rows, columns, tally)).sum();
    }
    let pairs = (if diagonal { rows.len() * (rows.len() - 1) / 2 } else { rows.len() * columns.len() }) as u64;
    if !tally.try_skip(&rows.bounds.bins(&columns.bounds, tally.bin_shift), pairs) {
        add(tally, rows, columns, diagonal);
    }
    pairs
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering};

    use super::*;
    use crate::kernels::pp::{Particle, golden};

    fn design(flags: &str) -> Limits {
        crate::kernels::pp::rows::params::tests::design(flags).limits()
    }

    fn assert_golden(limits: &Limits, pass: &Pass) {
        let expected = golden::histogram(limits, pass);
        for (version, add) in [("portable", TaskSums::add_pairs as AddPairs), ("chosen", add_pairs)] {
            let told = AtomicU64::new(0);
            let found = histogram(add, limits, pass, &|pairs| _ = told.fetch_add(pairs, Ordering::Relaxed));
            assert!(found == expected, "{version}, {limits:?}, shift {}, from {}", pass.bin_shift, pass.first_bin);
            assert_eq!(told.into_inner(), pass.sets.pairs());
        }
    }

    #[test]
    fn random_passes_give_the_golden_bits() {
        let mut random = fastrand::Rng::with_seed(1);
        for round in 0..80 {
            let moments = if round % 4 == 0 { "--moments" } else { "" };
            let limits =
                design(&format!("--bins {} --coord-bits 20 --weight-bits 16 {moments}", 16 << random.u32(..10)));
            let bits = random.u32(1..=20);
            let origin = random.u32(..=(1 << 20) - (1 << bits));
            let kinds = [1, 2, 3, 500][random.usize(..4)];
            let weights: Vec<i32> =
                (0..kinds).map(|_| [-32768, 0, random.i32(-32768..32768)][random.usize(..3)]).collect();
            let [first, second] = [700, 400].map(|most| {
                let particle = |_| {
                    let [x, y, z] = [(); 3].map(|()| origin + random.u32(..1 << bits));
                    Particle { x, y, z, weight: weights[random.usize(..kinds)] }
                };
                (0..(round * 97 + bits as usize * round) % most).map(particle).collect::<Vec<_>>()
            });
            let sets = if random.bool() { Sets::One(&first) } else { Sets::Two(&first, &second) };
            let bin_shift = if round == 7 { 31 } else { bits.saturating_sub(random.u32(3..14)) };
            assert_golden(&limits, &Pass { sets, bin_shift, first_bin: limits.bins * (random.u32(..5) / 3) });
        }
    }

    /// (2k^2)^2 + (2k)^2 is one less than a square: a rounded root would put it a bin too high.
    #[test]
    fn a_distance_just_under_a_whole_number_stays_in_the_lower_bin() {
        let limits = design("--bins 32768 --coord-bits 20");
        let origin = [Particle { x: 0, y: 0, z: 0, weight: 1 }; 512];
        for k in [1, 32, 45, 46, 64, 100, 127, 128, 724] {
            for y in [0, 2 * k] {
                let far = [Particle { x: 2 * k * k, y, z: 0, weight: 1 }; 128];
                let first_bin = 2 * k * k / 32768 * 32768;
                assert_golden(&limits, &Pass { sets: Sets::Two(&origin, &far), bin_shift: 0, first_bin });
            }
        }
    }

    /// Dense particles of few weights, which are counted as twins; a line puts those at the ends of their reach.
    #[test]
    fn neighbours_that_share_a_count_end_in_their_own_bins() {
        let mut random = fastrand::Rng::with_seed(5);
        for (edges, bin_shift, first_bin) in
            [([40; 3], 0, 0), ([40; 3], 0, 32), ([900; 3], 4, 32), ([4000, 1, 1], 5, 0)]
        {
            let particle = |index: usize| {
                let [x, y, z] = edges.map(|edge| 65520 + random.u32(..edge));
                Particle { x, y, z, weight: [7, -32768][index % 2] }
            };
            let set: Vec<_> = (0..1003).map(particle).collect();
            for moments in ["", "--moments"] {
                let limits = design(&format!("--bins 32 --coord-bits 17 --weight-bits 16 {moments}"));
                assert_golden(&limits, &Pass { sets: Sets::One(&set), bin_shift, first_bin });
            }
        }
    }

    #[test]
    fn a_set_of_several_tiles_has_each_pair_once() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut corner = || if random.bool() { 32767 } else { random.u32(..32768) };
        let set: Vec<_> = (0..2500).map(|_| Particle { x: corner(), y: corner(), z: corner(), weight: -3 }).collect();
        assert_golden(&design(""), &Pass { sets: Sets::One(&set), bin_shift: 4, first_bin: 0 });
    }
}
