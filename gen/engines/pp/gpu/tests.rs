//! Every kind of kernel against the golden model. They run on opencl:0, which is PoCL's CPU device where there is no GPU.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::job::Arithmetic;
use super::kernel::Variant;
use super::*;
use crate::kernels::pp::order::{LEAF, arrange};
use crate::kernels::pp::{Limits, Particle, Pass, golden};
use crate::support::shard::Shard;

fn gpu() -> Gpu {
    Gpu::open(Some(0)).expect("the tests need an OpenCL device, such as that of pocl-opencl-icd")
}

/// In a cube of this edge. Some sit on its corners and along one edge, where distances are longest or whole.
fn cloud(count: usize, edge: u32, weights: RangeInclusive<i32>) -> Vec<Particle> {
    let mut random = fastrand::Rng::with_seed(count as u64);
    let particle = |index: usize| {
        let [x, y, z] = match index % 8 {
            0 => [(); 3].map(|()| edge * random.u32(0..=1)),
            1 => [random.u32(0..=edge), 0, random.u32(0..=1)],
            _ => [(); 3].map(|()| random.u32(0..=edge)),
        };
        Particle { x, y, z, weight: random.i32(weights.clone()) }
    };
    (0..count).map(particle).collect()
}

fn terms(mut sets: Vec<Vec<Particle>>, edge: u32, bin_shift: u32, moments: bool) -> Terms {
    sets.iter_mut().for_each(|set| arrange(set));
    Terms { sets, bin_shift, bins: ((3 * u64::from(edge).pow(2)).isqrt() >> bin_shift) as u32 + 1, moments }
}

/// Gives the arithmetic, and whether the tiles were counted and clipped.
fn check(gpu: &mut Gpu, terms: &Terms, shards: u32) -> (Arithmetic, Vec<(bool, bool)>) {
    let limits = Limits { bins: terms.bins, coord_bits: 20, weight_bits: 16, moments: terms.moments };
    let (job, mut variants) = (Job::new(terms), BTreeSet::new());
    let tiler = Tiler::new(terms, &job, &Shape::new(&gpu.info));
    let mut engine = HistogramGpu::new(gpu, terms);
    for piece in (1..=shards).flat_map(|number| terms.pieces(Shard { number, count: shards })) {
        let mut expected = Histogram::zeros(terms.bins, terms.moments);
        for sets in terms.particles(&piece) {
            expected.add(0, &golden::histogram(&limits, &Pass { sets, bin_shift: terms.bin_shift, first_bin: 0 }));
        }
        assert!(engine.histogram(&piece, &()).unwrap() == expected, "{piece:?}");
        assert_eq!(tiler.tiles(&piece).map(|tile| tile.pairs).sum::<u64>(), terms.pairs_of(&piece));
        variants.extend(tiler.tiles(&piece).map(|tile| tile.variant));
    }
    (job.arithmetic, variants.into_iter().map(|Variant { is_counted, is_clipped }| (is_counted, is_clipped)).collect())
}

const WEIGHTED: (bool, bool) = (false, false);
const COUNTED: (bool, bool) = (true, false);
const WEIGHTED_WINDOWS: (bool, bool) = (false, true);
const COUNTED_WINDOWS: (bool, bool) = (true, true);

#[test]
fn floats_are_exact_up_to_their_reach() {
    let set = [cloud(LEAF + 9, 461, 3..=3), cloud(300, 461, -2..=2)].concat();
    let terms = terms(vec![set, Vec::new(), cloud(1, 461, 5..=5), cloud(70, 461, -7..=-7)], 461, 0, false);
    assert_eq!(check(&mut gpu(), &terms, 1), (Arithmetic::Float, vec![WEIGHTED, COUNTED]));
}

#[test]
fn shards_may_cut_a_leaf() {
    let terms = terms(vec![cloud(LEAF + 500, 100, -128..=127), cloud(200, 100, 0..=9)], 100, 2, false);
    assert_eq!(check(&mut gpu(), &terms, 5), (Arithmetic::Float, vec![WEIGHTED]));
}

#[test]
fn integers_are_exact_up_to_their_reach() {
    let terms = terms(vec![cloud(LEAF, 37_836, -32768..=-32768), cloud(90, 37_836, -9..=9)], 37_836, 2, true);
    assert_eq!(check(&mut gpu(), &terms, 1), (Arithmetic::Integer, vec![WEIGHTED_WINDOWS, COUNTED_WINDOWS]));
}

#[test]
fn the_longest_distances_fall_in_the_narrowest_and_the_widest_bins() {
    let (mut gpu, edge) = (gpu(), (1 << 20) - 1);
    let narrow = terms(vec![cloud(200, edge, -5..=5)], edge, 0, false);
    assert_eq!(check(&mut gpu, &narrow, 1), (Arithmetic::Wide, vec![WEIGHTED_WINDOWS]));
    for bin_shift in [10, 13, 31] {
        let terms = terms(vec![cloud(LEAF, edge, 2..=2), cloud(60, edge, -32768..=32767)], edge, bin_shift, true);
        assert_eq!(check(&mut gpu, &terms, 1), (Arithmetic::Wide, vec![WEIGHTED, COUNTED]));
    }
}

#[test]
fn sums_overflow_into_the_totals_when_all_pairs_share_a_bin() {
    let mut gpu = gpu();
    for weights in [3000..=4096, -32768..=-32000] {
        let sets = vec![cloud(1500, 500, weights), cloud(900, 500, 4000..=4096)];
        assert_eq!(check(&mut gpu, &terms(sets, 500, 10, true), 1), (Arithmetic::Integer, vec![WEIGHTED]));
    }
}

#[test]
fn a_small_device_gets_smaller_work_groups_and_more_windows() {
    let mut gpu = gpu();
    (gpu.info.group_threads, gpu.info.local_bytes) = (100, 1024);
    let terms = terms(vec![cloud(400, 300, 1..=8)], 300, 0, false);
    assert_eq!(check(&mut gpu, &terms, 1), (Arithmetic::Float, vec![WEIGHTED_WINDOWS]));
}

#[test]
fn too_little_memory_is_named() {
    let (mut gpu, terms) = (gpu(), terms(vec![cloud(10, 9, 1..=1)], 9, 0, false));
    gpu.info.memory_bytes = 1_000_000;
    let error =
        HistogramGpu::new(&mut gpu, &terms).histogram(&terms.pieces(Shard::WHOLE)[0], &()).unwrap_err().to_string();
    assert!(error.contains("has too little memory: it allows 1 MB in all"), "{error}");
}
