//! `--format blast` and `--max-evalue`. The expected lines are those of BLAST+ 2.12, with `-outfmt 6` and no filters.

use crate::{Input, assert_says, common, lines};

fn table(text: &str) -> Vec<String> {
    text.lines().map(|line| line.replace('\t', " ")).collect()
}

#[test]
fn proteins_get_blastps_lines() {
    let input = Input::examples("protein.fa", "proteins.fa");
    for (scores, close, distant) in [
        ("", "2.16e-46 129", "52.632 57 23 1 8 60 20 76 2.36e-13 46.2"),
        ("--matrix PAM30 --gap-open 10 --gap-extend 1", "8.45e-65 188", "53.448 58 7 7 8 53 20 69 8.87e-15 57.1"),
        ("--matrix BLOSUM50 --gap-open 15 --gap-extend 2", "3.23e-44 123", "52.632 57 23 1 8 60 20 76 7.73e-13 44.4"),
    ] {
        let expected = [format!("protein close 93.333 60 4 0 1 60 1 60 {close}"), format!("protein distant {distant}")];
        assert_eq!(table(&input.model(&format!("{scores} --format blast --max-evalue 0.01"))), expected);
    }
}

#[test]
fn ambiguous_amino_acids_get_blastps_bit_score() {
    let input = Input::of(&["MKVLAAGIWXXXXHHCCDEFWWBZKRPLY"], &["MKVLAAGIWASTCHHCCDEFWWDEKRPLY"]);
    let bits = |flags| table(&input.model(flags))[0].rsplit(' ').next().unwrap().to_owned();
    assert_eq!(bits("--format blast"), "63.2");
    assert_ne!(bits("--format blast --preset protein --matrix BLOSUM62"), "63.2");
}

#[test]
fn reads_get_blastns_lines() {
    let found = Input::examples("reads.fastq", "reference.fa").model("--both-strands --format blast");
    let expected = [
        "exact reference 100.000 60 0 0 1 60 101 160 1.07e-28 109",
        "substitution reference 98.333 60 1 0 1 60 501 560 4.55e-27 104",
        "deletion reference 95.238 63 0 1 1 60 901 963 1.94e-25 99.6",
        "reverse reference 100.000 60 0 0 1 60 1560 1501 1.07e-28 109",
    ];
    assert_eq!(table(&found), expected);
}

#[test]
fn each_querys_best_hit_comes_first_and_a_pair_without_an_alignment_has_no_line() {
    let input = Input::of(&["WWWWHHHH", "HHHH"], &["WW", "P", "WWWWHHHH", "HHH"]);
    let names: Vec<_> =
        table(&input.model("--preset protein --format blast")).iter().map(|line| line[..5].to_owned()).collect();
    assert_eq!(names, ["q0 t2", "q0 t3", "q0 t0", "q1 t2", "q1 t3"]);
}

#[test]
fn max_evalue_filters_in_every_format() {
    let input = Input::examples("protein.fa", "proteins.fa");
    let counts = ["2.3e-13", "2.4e-13", "1000"].map(|most| lines(&input.model(&format!("--max-evalue {most}"))).len());
    assert_eq!(counts, [1, 2, 3]);
    assert!(!input.model("--max-evalue 1e-20 --format pretty").contains("distant"));
    let sam = Input::examples("reads.fastq", "reference.fa").model("--format sam --max-evalue 1e-27");
    assert_eq!(crate::records(&sam, &[1]), ["0", "4", "4", "16"]);
}

#[test]
fn scores_without_published_statistics_are_refused_with_the_way_out() {
    let input = Input::examples("protein.fa", "proteins.fa");
    for (flags, code, cause) in [
        ("--matrix BLOSUM80 --gap-open 11 --gap-extend 1 --format blast", 1, "third bits"),
        ("--preset protein --gap-open 30 --max-evalue 1", 1, "take one of 13/2,"),
        ("--mode global --max-evalue 1", 1, "for local alignments"),
        ("--format blast --score-only", 2, "needs the traceback"),
        ("--max-evalue 0", 2, "above 0"),
    ] {
        assert_says(&input.stderr(flags, code), cause);
    }
    assert_says(&Input::of(&["ACGT"], &["ACGT"]).stderr("--preset course --format blast", 1), "--min-score");
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_matrix_file_has_the_statistics_of_its_built_in_twin() {
    let (input, file) = (Input::real("HBB_HUMAN.fa", "globins45.fa"), common::real_data("data/sequences/BLOSUM62"));
    let found = input.model(&format!("--preset protein --matrix {} --format blast", file.display()));
    assert_eq!(found, input.model("--format blast"));
    // A score of 740, which is (0.267 x 740 - ln 0.041) / ln 2 bits.
    assert!(table(&found)[0].starts_with("HBB_HUMAN HBB_CALAR") && table(&found)[0].ends_with(" 289"));
}
