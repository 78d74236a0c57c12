//! Known answers: worked by hand, or given by parasail.

use crate::common::words;
use crate::oracle::{self, BLOSUM62, DEFAULT, Rules};
use crate::{AFFINE, COURSE, Input, PROTEIN, SMALL, T, assert_says, lines, scores};

#[test]
fn small_pairs_give_their_known_answers() {
    let pairs = [
        ("TTACGT", "GGGGACGT", "8 3 6 5 8 4= +"),
        ("CGGA", "AC", "2 4 4 1 1 1= +"),
        ("CCCC", "GGGG", "0 * * * * * *"),
        ("NNNN", "AAAA", "0 * * * * * *"),
        ("NNNN", "NNNN", "0 * * * * * *"),
        ("", "ACGT", "0 * * * * * *"),
        ("ACGT", "", "0 * * * * * *"),
        ("acgu", "ACGT", "8 1 4 1 4 4= +"),
        ("ACNGT", "ACNGT", "7 1 5 1 5 2=1X2= +"),
    ];
    for (query, target, answer) in pairs {
        assert_eq!(lines(&Input::of(&[query], &[target]).hardware(SMALL)), [format!("q0 t0 {answer}")]);
    }
    assert_eq!(scores(&Input::of(&["TGAGTGCTA"], &["GATTATG"]).hardware(SMALL)), [7]);
}

#[test]
fn without_a_score_flag_the_letters_choose_the_scores() {
    let deletion = Input::of(&[[&T[..20], &T[30..]].concat()], &[T]);
    assert_eq!(lines(&deletion.model("")), ["q0 t0 55 1 40 1 50 20=10D20= +"]);
    assert_says(&deletion.stderr("", 0), "the letters are DNA, so the scores are those of --preset dna");
    // Any score flag leaves the others as `hdlgen sw` has them.
    assert_eq!(deletion.model("--match 2"), deletion.model(COURSE));

    let proteins = Input::examples("protein.fa", "proteins.fa");
    assert_eq!(proteins.model(""), proteins.model("--matrix BLOSUM62 --gap-open 12 --gap-extend 1"));
    // Its letters are all IUPAC codes. BLOSUM62's diagonal gives 5 + 5 + 4 + 9 + 4 + 4 + 6 + 8 + 5 + 11 + 4 + 5 + 6 + 7.
    assert_eq!(scores(&Input::of(&["MKVCAAGHRWSTDY"], &["MKVCAAGHRWSTDY"]).model("")), [83]);
    // A few letters may be a peptide: 6 + 4 + 5.
    assert_eq!(scores(&Input::of(&["GAT"], &["MKVLEGATW"]).model("")), [15]);
}

#[test]
fn an_affine_gap_costs_open_and_then_extend() {
    let found = Input::of(&["AAAAACCCCC"], &["AAAAAGGCCCCC"]).hardware(AFFINE);
    assert_eq!(lines(&found), ["q0 t0 16 1 10 1 12 5=2D5= +"]);
}

#[test]
fn an_empty_sequence_is_one_gap_where_the_mode_wants_it_aligned() {
    let input = Input::of(&["", "ACG"], &["", "ACG"]);
    let found = |mode| lines(&input.model(&format!("--gap-open 3 --gap-extend 1 --mode {mode}")));
    let (nothing, query_alone) = ("q0 t0 0 * * * * * *", "q1 t0 -5 1 3 * * 3I +");
    assert_eq!(found("global"), [nothing, "q0 t1 -5 * * 1 3 3D +", query_alone, "q1 t1 6 1 3 1 3 3= +"]);
    assert_eq!(found("semi-global"), [nothing, "q0 t1 0 * * * * * *", query_alone, "q1 t1 6 1 3 1 3 3= +"]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_the_human_and_orangutan_mitochondria_score_25490_in_the_hardware() {
    let input = Input::real("MT-human.fa", "MT-orang.fa");
    let line = &lines(&input.hardware(COURSE))[0];
    let fields = words(line);
    assert_eq!((fields[2], fields[4], fields[6]), ("25490", "16569", "16025"));
    DEFAULT.check_cigar("local", line, &oracle::fasta(&input.queries)[0], &oracle::fasta(&input.targets)[0]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_genome_against_itself_scores_past_15_bits() {
    let input = Input::real("MT-human.fa", "MT-human.fa");
    assert_eq!(lines(&input.hardware(COURSE)), ["MT_human MT_human 33138 1 16569 1 16569 16569= +"]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_haemoglobin_against_the_globins_scores_as_parasail_does() {
    let input = Input::real("HBB_HUMAN.fa", "globins45.fa");
    let (query, targets) = (&oracle::fasta(&input.queries)[0], oracle::fasta(&input.targets));
    for (mode, sum) in [("local", 17268), ("global", 16903)] {
        let found = input.hardware(&format!("{PROTEIN} --mode {mode}"));
        assert_eq!(scores(&found).iter().sum::<i32>(), sum);
        lines(&found).iter().zip(&targets).for_each(|(line, target)| BLOSUM62.check_cigar(mode, line, query, target));
    }
    assert_eq!(words(&lines(&input.hardware(&format!("{PROTEIN} --top 1")))[0])[1..3], ["HBB_CALAR", "740"]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_long_reads_on_both_strands_score_as_parasail_does() {
    // parasail's sw_scan_16, on each read and on its reverse complement.
    const PARASAIL: &str = "2337- 12852- 5838- 9402+ 7978- 54+ 3176+ 14070- 9374- 6513+ 11305- 1629-";
    let input = Input::real("lambda_long_reads.fastq", "lambda.fa.gz");
    let scoring = "--both-strands --match 2 --mismatch 3 --gap-open 5 --gap-extend 2";
    let found = lines(&input.model(scoring));
    assert_eq!(found.iter().map(|line| [words(line)[2], words(line)[8]].concat()).collect::<Vec<_>>(), words(PARASAIL));

    let genome = &oracle::fasta(input.targets.trim_end_matches(".gz"))[0];
    let reads = bio::io::fastq::Reader::from_file(&input.queries).unwrap().records();
    let reads: Vec<_> = reads.map(|read| read.unwrap().seq().to_vec()).collect();
    let rules = Rules { pair: oracle::bases::<2, 3>, open: 5, extend: 2 };
    found.iter().zip(&reads).for_each(|(line, read)| rules.check_cigar("local", line, read, genome));

    // All twelve take the simulator minutes, so it gets the shortest.
    let shortest = Input::of(&[str::from_utf8(&reads[11]).unwrap()], &[str::from_utf8(genome).unwrap()]);
    assert_eq!(scores(&shortest.hardware(&format!("{scoring} --pes 32"))), [1629]);
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_built_in_matrices_are_ncbis() {
    let input = Input::of(&["A"], &["A"]);
    for name in ["BLOSUM62", "PAM250", "NUC.4.4"] {
        let file = crate::common::real_data(&format!("data/sequences/{name}"));
        // A file takes a built-in name only if every letter and score is the same.
        let arguments = [input.arguments("--engine model --gap 4 --matrix"), vec![file.to_str().unwrap()]].concat();
        assert_says(&crate::common::fails(&arguments, 0), &format!("--matrix {name} "));
    }
}

#[test]
fn every_protein_matrix_scores_as_parasail_does() {
    let input = Input::examples("protein.fa", "proteins.fa");
    for (name, parasail) in [
        ("blosum45", [392, 30, 142]),
        ("Blosum62", [323, 20, 109]),
        ("BLOSUM80", [519, 32, 176]),
        ("pam250", [325, 28, 111]),
    ] {
        assert_eq!(scores(&input.model(&format!("--matrix {name} --gap-open 11 --gap-extend 1"))), parasail, "{name}");
    }
}
