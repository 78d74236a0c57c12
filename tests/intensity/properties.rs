//! Seeded tests. HDLGEN_INTENSITY_SEEDS=N runs more of them.

use std::fs;

use fastrand::Rng;

use super::common::{Folder, hdlgen, words};
use super::generator::{Generator, as_c};
use super::interpreter::interpret;
use super::kernels::KERNELS;
use super::{cases, report};

const KERNELS_A_SEED: usize = 40;

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("HDLGEN_INTENSITY_SEEDS").map_or(usual, |count| count.parse().expect("a number of seeds"))
}

#[test]
fn random_kernels_count_as_a_plain_interpreter_does() {
    let mut cases_differed = 0;
    for seed in seeds(12) {
        let (mut generator, parameter) = (Generator::new(seed), [7, 23, 40, 97][seed as usize % 4]);
        let bodies = std::iter::repeat_with(|| generator.kernel());
        let interpreted = bodies.filter_map(|body| Some((interpret(&body, parameter)?, body))).take(KERNELS_A_SEED);
        let names: Vec<String> = (0..KERNELS_A_SEED).map(|number| format!("kernel{number}")).collect();
        let kernels: Vec<_> =
            interpreted.zip(&names).map(|((expected, body), name)| (expected, as_c(name, &body))).collect();
        let file: String = kernels.iter().map(|kernel| kernel.1.as_str()).collect();
        let counted = report(&file, &format!("--param v0={parameter} --function {}", names.join(",")));
        for (number, (expected, source)) in kernels.iter().enumerate() {
            assert_eq!(&cases(&counted["kernels"][number]), expected, "seed {seed}, v0 = {parameter}:\n{source}");
            cases_differed += usize::from(expected[0] != expected[1]);
        }
    }
    assert!(cases_differed > KERNELS_A_SEED, "too few kernels branch on data");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_damaged_kernel_is_counted_or_refused_and_never_panics() {
    let pieces = words(
        "( ) { } [ ] * & - 0 1.5 99999999999999999999 0x7fffffffffffffff struct void \" ' é # __attribute__(( sizeof return \
         break; /0 <<70 .x ->y , unsigned n a (int2)(1,2) static_cast<int>( extern\"C\" typedef case __local \"text\"",
    );
    let mut kernels = vec![
        ("examples/intensity/matmul_tiled.c".to_owned(), "--param n=100"),
        ("examples/intensity/sw_naive.c".to_owned(), "-DM=8"),
        ("examples/intensity/sw_systolic.cpp".to_owned(), ""),
        ("examples/intensity/blur.cl".to_owned(), "--global-size 8,8 --param width=7,height=8"),
    ];
    kernels.extend(KERNELS.map(|(name, flags, _)| (format!("tests/intensity/kernels/{name}"), flags)));
    let folder = Folder::new();
    for seed in seeds(40) {
        let mut random = Rng::with_seed(seed);
        let (path, flags) = &kernels[random.usize(..kernels.len())];
        let (name, flags) = (path.rsplit('/').next().unwrap(), words(flags));
        let text = fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let mut words: Vec<&str> = text.split_inclusive([' ', '(', '[']).collect();
        for _ in 0..random.usize(1..3) {
            let (at, other) = (random.usize(..words.len()), words[random.usize(..words.len())]);
            match random.u8(..4) {
                0 => words[at] = "",
                1 => words[at] = other,
                _ => words.insert(at, pieces[random.usize(..pieces.len())]),
            }
        }
        let run = hdlgen().args(["intensity", &folder.file(name, words.concat())]).args(flags).output().unwrap();
        let message = String::from_utf8_lossy(&run.stderr);
        let is_refusal = run.status.code() == Some(1) && message.starts_with("error: ");
        assert!(run.status.success() || is_refusal, "seed {seed}: {message}\n{}", words.concat());
    }
}
