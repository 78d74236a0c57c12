//! Seeded random sequences over the options: every score is rust-bio's, and every CIGAR earns it.

use bio::alphabets::dna;
use fastrand::Rng;
use rayon::prelude::*;

use crate::common::{stdout, words};
use crate::oracle::{BLOSUM62, DEFAULT, Rules, bases};
use crate::{AFFINE, Input, PROTEIN, lines, scores};

const BASES: &[u8] = b"AAACCCGGGTTTN";
const AMINO_ACIDS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";
const LONGEST_QUERY: usize = 24;
const MODES: [&str; 3] = ["local", "global", "semi-global"];
const AFFINE_RULES: Rules = Rules { pair: bases::<2, 3>, open: 3, extend: 1 };

/// Pieces of one ancestor with changes and gaps, so that alignments are more than chance. Some are empty.
fn relatives(random: &mut Rng, alphabet: &[u8], ancestor: &[u8], count: usize, longest: usize) -> Vec<String> {
    let relative = |_| {
        let (mut letters, mut at) = (Vec::new(), random.usize(..ancestor.len()));
        let length = if random.u8(..6) == 0 { random.usize(..2) } else { random.usize(..=longest) };
        while letters.len() < length {
            match random.u8(..16) {
                0 => at += random.usize(1..5),
                1 => letters.extend((0..random.usize(1..5)).map(|_| alphabet[random.usize(..alphabet.len())])),
                choice => {
                    let changed = alphabet[random.usize(..alphabet.len())];
                    letters.push(if choice == 2 { changed } else { ancestor[at % ancestor.len()] });
                    at += 1;
                }
            }
        }
        letters.truncate(length);
        String::from_utf8(if alphabet == BASES && random.bool() { dna::revcomp(letters) } else { letters }).unwrap()
    };
    (0..count).map(relative).collect()
}

type Engine = fn(&Input, &str) -> String;

fn check(run: Engine, design: &str, mode: &str, rules: &Rules, alphabet: &[u8], seed: u64) {
    let random = &mut Rng::with_seed(seed);
    let ancestor: Vec<u8> = (0..90).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
    let (queries, targets) =
        (relatives(random, alphabet, &ancestor, 7, LONGEST_QUERY), relatives(random, alphabet, &ancestor, 9, 150));
    let input = Input::of(&queries, &targets);
    let both_strands = alphabet == BASES && seed % 2 == 1;
    let flags = format!("{design} --mode {mode} {}", if both_strands { "--both-strands" } else { "" });
    let found = run(&input, &flags);
    assert_eq!(lines(&found).len(), queries.len() * targets.len());
    for (index, (line, score)) in lines(&found).iter().zip(scores(&found)).enumerate() {
        let (q, t) = (index / targets.len(), index % targets.len());
        let (query, target) = (queries[q].as_bytes(), targets[t].as_bytes());
        let reverse = both_strands.then(|| rules.best(mode, &dna::revcomp(query), target));
        assert_eq!(words(line)[..2], [format!("q{q}"), format!("t{t}")]);
        assert_eq!(Some(score), reverse.max(Some(rules.best(mode, query, target))), "seed {seed}, {flags}: {line}");
        rules.check_cigar(mode, line, query, target);
    }
    // Ports carry only directions.
    let score_only = format!("{flags} --score-only").replace("--ports 2", "");
    assert_eq!(scores(&input.model(&score_only)), scores(&found));
}

fn check_hardware(design: &str, mode: &str, rules: &Rules, alphabet: &[u8]) {
    (0..4).for_each(|seed| check(Input::hardware, design, mode, rules, alphabet, seed));
}

/// One for each kind of PE: tabled, then linear and affine gaps on bases and on a matrix.
const SCORINGS: [(&str, Rules, &[u8]); 5] = [
    ("--preset course", DEFAULT, BASES),
    ("--match 3 --mismatch 2 --gap 4", Rules { pair: bases::<3, 2>, open: 4, extend: 4 }, BASES),
    ("--match 1 --mismatch -9 --gap-open -2 --gap-extend -1", Rules { pair: bases::<1, 9>, open: 2, extend: 1 }, BASES),
    ("--matrix PAM250 --gap 6", Rules { pair: bio::scores::pam250, open: 6, extend: 6 }, AMINO_ACIDS),
    ("--matrix BLOSUM62 --gap-open 11 --gap-extend 1", BLOSUM62, AMINO_ACIDS),
];

fn scorings_and_modes() -> impl Iterator<Item = (&'static (&'static str, Rules, &'static [u8]), &'static str)> {
    SCORINGS.iter().flat_map(|scoring| MODES.map(|mode| (scoring, mode)))
}

/// The eight ways to have several arrays, several ports and stripes, or not.
fn shape(number: usize) -> String {
    let [arrays, ports, striped] = [0, 1, 2].map(|bit| number >> bit & 1);
    let pes = if striped == 1 { 7 } else { LONGEST_QUERY };
    format!("--pes {pes} --max-query {LONGEST_QUERY} --arrays {} --ports {} --axi-width 64", 1 + arrays, 1 + ports)
}

/// Every scoring in every mode, in the shapes that `shapes` gives for that pair's number.
fn check_combinations(shapes: fn(usize) -> Vec<usize>) {
    scorings_and_modes().enumerate().par_bridge().for_each(|(number, ((scoring, rules, alphabet), mode))| {
        for design in shapes(number).into_iter().map(|number| format!("{} {scoring}", shape(number))) {
            check_hardware(&design, mode, rules, alphabet);
            stdout(&words(&format!("sim sw {design} --mode {mode}")));
        }
    });
}

#[test]
fn the_model_agrees_with_rust_bio_for_every_scoring_and_mode() {
    for ((scoring, rules, alphabet), mode) in scorings_and_modes() {
        (4..10).for_each(|seed| check(Input::model, scoring, mode, rules, alphabet, seed));
    }
}

#[test]
#[ignore = "15 builds: `make verify` runs it"]
fn every_pair_of_options_agrees_with_rust_bio_in_the_hardware() {
    // Steps of 3 show each scoring and each mode both sides of every choice in a shape.
    check_combinations(|number| vec![3 * number % 8]);
}

#[test]
#[ignore = "120 builds: `make combinations` runs it"]
fn every_combination_of_options_agrees_with_rust_bio_in_the_hardware() {
    check_combinations(|_| (0..8).collect());
}

#[test]
fn local_affine_hardware_with_two_arrays_agrees_with_rust_bio() {
    check_hardware(AFFINE, "local", &AFFINE_RULES, BASES);
}

#[test]
fn protein_hardware_agrees_with_rust_bio() {
    check_hardware(PROTEIN, "local", &BLOSUM62, AMINO_ACIDS);
    check_hardware(PROTEIN, "global", &BLOSUM62, AMINO_ACIDS);
}
