//! Seeded random sequences over the options: every score is rust-bio's, and every CIGAR earns it.

use bio::alphabets::dna;
use fastrand::Rng;

use crate::common::words;
use crate::oracle::{BLOSUM62, DEFAULT, Rules, bases};
use crate::{AFFINE, Input, PROTEIN, lines, scores};

const BASES: &[u8] = b"AAACCCGGGTTTN";
const AMINO_ACIDS: &[u8] = b"ACDEFGHIKLMNPQRSTVWY";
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

fn check(run: fn(&Input, &str) -> String, design: &str, mode: &str, rules: &Rules, alphabet: &[u8], seed: u64) {
    let random = &mut Rng::with_seed(seed);
    let ancestor: Vec<u8> = (0..90).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
    let (queries, targets) =
        (relatives(random, alphabet, &ancestor, 7, 64), relatives(random, alphabet, &ancestor, 9, 150));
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
    assert_eq!(scores(&input.model(&format!("{flags} --score-only"))), scores(&found));
}

fn check_hardware(design: &str, mode: &str, rules: &Rules, alphabet: &[u8]) {
    (0..4).for_each(|seed| check(Input::hardware, design, mode, rules, alphabet, seed));
}

#[test]
fn the_model_agrees_with_rust_bio_for_every_scoring_and_mode() {
    let scorings = [
        ("", DEFAULT, BASES),
        (AFFINE, AFFINE_RULES, BASES),
        (
            "--match 1 --mismatch -9 --gap-open -2 --gap-extend -1",
            Rules { pair: bases::<1, 9>, open: 2, extend: 1 },
            BASES,
        ),
        (PROTEIN, BLOSUM62, AMINO_ACIDS),
        ("--matrix PAM250 --gap 6", Rules { pair: bio::scores::pam250, open: 6, extend: 6 }, AMINO_ACIDS),
    ];
    for (design, rules, alphabet) in &scorings {
        for mode in ["local", "global", "semi-global"] {
            (4..8).for_each(|seed| check(Input::model, design, mode, rules, alphabet, seed));
        }
    }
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

#[test]
fn semi_global_hardware_with_three_arrays_and_two_ports_agrees_with_rust_bio() {
    let design = "--pes 7 --max-query 64 --arrays 3 --ports 2 --axi-width 64 --match 3 --mismatch 2 --gap 4";
    check_hardware(design, "semi-global", &Rules { pair: bases::<3, 2>, open: 4, extend: 4 }, BASES);
}
