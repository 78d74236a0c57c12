//! Where SAM puts a read, and how sure it is.

use std::collections::HashMap;
use std::fs;

use crate::common::words;
use crate::sam::genotypes;
use crate::{AFFINE, Input, SMALL, T, random_bases, records, reverse_complement};

/// Flag, target, position, quality and CIGAR.
fn places(sam: &str) -> Vec<String> {
    records(sam, &[1, 2, 3, 4, 5])
}

fn qualities(sam: &str) -> Vec<u8> {
    records(sam, &[4]).iter().map(|quality| quality.parse().unwrap()).collect()
}

#[test]
fn a_read_from_the_other_strand_is_placed_there() {
    let input = Input::of(&[reverse_complement(&T[5..45])], &[T]);
    for scores in ["", "--preset course", "--preset short-reads"] {
        assert_eq!(places(&input.model(&format!("--format sam {scores}"))), ["16 t0 6 60 40="], "{scores}");
    }
}

fn at_rich(seed: u64, length: usize) -> String {
    let pairs = random_bases(seed, length).into_bytes().into_iter().zip(random_bases(!seed, length).into_bytes());
    pairs.map(|(base, odds)| if odds == b'A' { base } else { b"AT"[usize::from(base > b'C')] } as char).collect()
}

#[test]
fn a_read_is_judged_by_the_part_of_the_reference_that_is_like_it() {
    let plain = random_bases(0, 30_000);
    let mut reads: Vec<_> = (1..=40).map(|seed| at_rich(seed, 150)).collect();
    reads.push(plain[7000..7040].to_owned());
    let mut contigs = [plain, at_rich(0, 30_000), "A".repeat(30_000)];
    for _ in 0..contigs.len() {
        contigs.rotate_left(1);
        let found = records(&Input::of(&reads, &contigs).model("--format sam"), &[1, 3]);
        assert_eq!(found, [vec!["4 0"; 40], vec!["0 7001"]].concat());
    }
}

#[test]
fn the_other_half_of_a_split_read_is_no_rival_but_a_copy_of_this_half_is() {
    let reference = random_bases(1, 5000);
    let read = [&reference[1000..1076], &reference[3000..3070]].concat();
    let quality = |targets: &[&str]| qualities(&Input::of(&[&read], targets).model("--format sam"))[0];
    assert_eq!([quality(&[&reference]), quality(&[&reference, &reference[900..1200]])], [60, 0]);
}

#[test]
fn unrelated_reads_are_unmapped_whatever_the_scores_the_length_and_the_letters() {
    let makers: [&dyn Fn(u64, usize) -> String; 2] = [&random_bases, &at_rich];
    for make in makers {
        let reference = make(0, 12_000);
        let mut reads: Vec<_> = (1..=60).map(|seed| make(seed, [40, 150][seed as usize % 2])).collect();
        reads.push(reference[7000..7150].to_owned());
        let input = Input::of(&reads, &[reference]);
        for flags in ["", "--preset course", "--mode semi-global"] {
            let found = records(&input.model(&format!("--format sam {flags}")), &[1, 3]);
            assert_eq!(found, [vec!["4 0"; 60], vec!["0 7001"]].concat(), "{flags}");
        }
    }
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn a_long_read_is_judged_by_its_own_length() {
    let reference = random_bases(0, 6000);
    let partly = [random_bases(1, 2000), reference[100..160].to_owned()].concat();
    let input = Input::of(&[random_bases(2, 2048), reference[3000..5048].to_owned(), partly], &[&reference]);
    let flags = |scores| records(&input.model(&format!("--format sam {scores}")), &[1]);
    assert_eq!(flags(""), ["4", "0", "0"]);
    // With these scores 60 true letters drown among what the other 2,000 earn.
    assert_eq!(flags("--preset course"), ["4", "0", "4"]);
}

#[test]
fn quality_is_the_lead_over_the_next_best_place_wherever_that_is() {
    let (far, near_copy) = (random_bases(1, 9000), [&T[..22], "G", &T[23..]].concat());
    let quality = |targets: &[String]| qualities(&Input::of(&[T], targets).model("--format sam"))[0];
    assert_eq!(quality(&[format!("{T}{far}")]), 60);
    for targets in [
        vec![format!("{T}CCCCCCCCCC{T}")],
        vec![format!("{T}{T}")],
        vec![format!("{T}{far}{T}")],
        vec![format!("{T}{far}{}", reverse_complement(T))],
        vec![format!("{T}{far}"), T.to_owned()],
    ] {
        assert_eq!(quality(&targets), 0);
    }
    // One mismatch is 5 points, which BLASTN's lambda of 0.625 makes 13.6 dB.
    assert!((10..20).contains(&quality(&[format!("{near_copy}{far}{T}")])));
}

#[test]
fn a_read_inside_a_tandem_repeat_has_no_sure_place() {
    let reference = format!("{}{}{T}", random_bases(1, 500), "CAGGT".repeat(13));
    let input = Input::of(&["CAGGT".repeat(12), format!("{}{}", "CAGGT".repeat(6), &T[..30])], &[reference]);
    for mode in ["local", "semi-global"] {
        assert_eq!(qualities(&input.model(&format!("--format sam --mode {mode}"))), [0, 60]);
    }
}

#[test]
fn a_read_has_one_line_unless_its_other_significant_places_are_asked_for() {
    let twice = format!("{}{}{}", &T[..40], random_bases(1, 5000), reverse_complement(T));
    let input = Input::of(&[T], &[random_bases(2, 300), twice, T[10..].to_owned()]);
    let all = ["16 t1 5041 50=", "256 t1 1 40=10S", "256 t2 1 10S40="];
    let found = |flags| records(&input.model(&format!("--format sam --preset short-reads {flags}")), &[1, 2, 3, 5]);
    assert_eq!([found(""), found("--secondary --top 2"), found("--secondary")], [&all[..1], &all[..2], &all]);
}

#[test]
fn a_read_is_found_whole_wherever_the_tiles_are_cut() {
    let reference = random_bases(1, 6000);
    let starts = || (0..5960).step_by(7);
    let reads: Vec<_> = starts().map(|start| &reference[start..start + 40]).collect();
    let found = records(&Input::of(&reads, &[&reference]).model("--format sam"), &[3, 4, 5]);
    assert_eq!(found, starts().map(|start| format!("{} 60 40=", start + 1)).collect::<Vec<_>>());
}

#[test]
fn the_hardware_places_reads_as_the_model_does() {
    let unique = random_bases(2, 32);
    let reference = [&T[..32], &random_bases(1, 4000), &T[..32], &reverse_complement(&unique)].concat();
    let input = Input::of(&[&T[..32], &unique, &random_bases(3, 32)], &[reference]);
    for design in [SMALL, AFFINE] {
        let found = records(&input.hardware(&format!("{design} --format sam --secondary")), &[0, 1, 3]);
        assert_eq!(found, ["q0 0 1", "q0 256 4033", "q1 16 4065", "q2 4 0"]);
    }
}

fn bwa(input: &Input) -> String {
    input.folder.tool("sh", &["-c", "bwa index targets 2>/dev/null && bwa mem targets queries 2>/dev/null"])
}

#[test]
fn bcftools_calls_the_planted_genotypes_from_our_alignments_and_from_bwas() {
    let reference = random_bases(1, 1500);
    let other = |at: usize| if &reference[at..=at] == "A" { "C" } else { "A" };
    let both = [&reference[..300], other(300), &reference[301..]].concat();
    let one = [&both[..700], other(700), &both[701..1100], &both[1103..]].concat();
    let read = |at: usize| {
        let letters = &[&both, &one][at % 2][3 * at..][..100];
        let letters = if at.is_multiple_of(3) { reverse_complement(letters) } else { letters.to_owned() };
        format!("@r{at}\n{letters}\n+\n{}\n", "I".repeat(100))
    };
    let input = Input::new((0..460).map(read).collect::<String>(), format!(">t\n{reference}\n"));
    let ours = genotypes(&input, &input.model("--format sam"));
    assert_eq!(ours.split_terminator(';').map(|call| words(call)[3]).collect::<Vec<_>>(), ["1/1", "0/1", "0/1"]);
    assert_eq!(ours, genotypes(&input, &bwa(&input)));
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_reads_go_where_bwa_puts_them() {
    let shared = Input::real("lambda_reads_1.fq.gz", "lambda.fa");
    let reads = shared.folder.tool("sh", &["-c", "zcat \"$0\" | sed -n 1,4400p", &shared.queries]);
    let input = Input::new(reads, fs::read(&shared.targets).unwrap());
    let parsed = |sam: &str| {
        let parse =
            |line: &String| (words(line)[0].to_owned(), [1, 2, 3].map(|at| words(line)[at].parse::<i32>().unwrap()));
        records(sam, &[0, 1, 3, 4]).iter().map(parse).collect::<Vec<_>>()
    };
    let ours: HashMap<_, _> = parsed(&input.model("--format sam")).into_iter().collect();
    let sure = parsed(&bwa(&input)).into_iter().filter(|(_, [flag, _, quality])| *flag <= 16 && *quality >= 30);
    let agrees = |(name, [flag, position, _]): &(String, [i32; 3])| {
        ours[name][0] == *flag && (ours[name][1] - position).abs() <= 30 && ours[name][2] >= 30
    };
    assert!(sure.take(1000).filter(agrees).count() >= 970);
}
