//! `--mates` and `--read-group`: paired-end SAM, as samtools would leave it.

use crate::common;
use crate::{Input, assert_says, random_bases, records, reverse_complement};

struct Fragments {
    input: Input,
    mates: String,
}

/// The 40 letters at 100 in t0 stand at 2,500 too. Fragment 0 has them as its first read, beside the later copy.
fn fragments() -> Fragments {
    let (genome, other) = (random_bases(1, 4000), random_bases(2, 500));
    let genome = [&genome[..2500], &genome[100..140], &genome[2540..]].concat();
    let (forward, reverse) =
        (|at: usize| genome[at..at + 40].to_owned(), |at: usize| reverse_complement(&genome[at..at + 40]));
    let pairs = [
        [forward(100), reverse(2760)],
        [reverse(1200), forward(1000)],
        [forward(500), reverse(3500)],
        [forward(700), forward(900)],
        [random_bases(3, 40), reverse(1500)],
        [forward(1700), other[50..90].to_owned()],
        [random_bases(4, 40), random_bases(5, 40)],
    ];
    let fasta = |mate: usize| {
        String::from_iter(pairs.iter().enumerate().map(|(at, it)| format!(">f{at}/{}\n{}\n", mate + 1, it[mate])))
    };
    let input = Input::new(fasta(0), format!(">t0\n{genome}\n>t1\n{other}\n"));
    Fragments { mates: input.folder.file("mates", fasta(1)), input }
}

impl Fragments {
    fn flags<'a>(&'a self, more: &[&'a str]) -> Vec<&'a str> {
        [&["--format", "sam", "--mates", &self.mates], more].concat()
    }

    fn sam(&self, more: &[&str]) -> String {
        common::stdout(&[self.input.arguments("--engine model"), self.flags(more)].concat())
    }
}

const EXPECTED: [&str; 14] = [
    "f0 99 t0 2501 = 2761 300",
    "f0 147 t0 2761 = 2501 -300",
    "f1 83 t0 1201 = 1001 -240",
    "f1 163 t0 1001 = 1201 240",
    "f2 97 t0 501 = 3501 3040",
    "f2 145 t0 3501 = 501 -3040",
    "f3 65 t0 701 = 901 200",
    "f3 129 t0 901 = 701 -200",
    "f4 101 t0 1501 = 1501 0",
    "f4 153 t0 1501 = 1501 0",
    "f5 65 t0 1701 t1 51 0",
    "f5 129 t1 51 t0 1701 0",
    "f6 77 * 0 * 0 0",
    "f6 141 * 0 * 0 0",
];

#[test]
fn mates_get_their_flags_and_a_tie_goes_to_the_proper_pair() {
    let fragments = fragments();
    let sam = fragments.sam(&[]);
    assert_eq!(records(&sam, &[0, 1, 2, 3, 6, 7, 8]), EXPECTED);
    assert_eq!(records(&sam, &[4])[..2], ["30", "60"]);
    assert_eq!(records(&fragments.sam(&["--max-insert", "3040"]), &[1])[4..6], ["99", "147"]);
    assert_eq!(records(&fragments.sam(&["--secondary"]), &[1, 3, 4])[..2], ["99 2501 30", "353 101 0"]);
    assert_eq!(fragments.input.in_shards(fragments.flags(&[])), sam);
}

#[test]
fn candidates_may_name_a_mate_or_only_the_fragment() {
    let fragments = fragments();
    let places = [("f0", '+', 100), ("f0/1", '+', 2500), ("f0/2", '-', 2760), ("f1", '-', 1200), ("f1", '+', 1000)];
    let line = |(name, strand, at)| format!("{name}\t40\t0\t40\t{strand}\tt0\t4000\t{at}\t{}\t40\t40\t60\n", at + 40);
    let paf = fragments.input.folder.file("hits.paf", places.map(line).concat());
    assert_eq!(records(&fragments.sam(&["--candidates", &paf]), &[0, 1, 2, 3, 6, 7, 8])[..4], EXPECTED[..4]);
}

#[track_caller]
fn assert_fixmate_changes_nothing(input: &Input, sam: &str) {
    input.folder.file("mates.sam", sam);
    let fixed = input.folder.tool("samtools", &["fixmate", "--no-PG", "-O", "sam", "mates.sam", "-"]);
    assert_eq!(Vec::from_iter(fixed.lines()), Vec::from_iter(sam.lines()));
}

#[test]
fn samtools_fixmate_leaves_every_line_as_it_is() {
    let fragments = fragments();
    assert_fixmate_changes_nothing(&fragments.input, &fragments.sam(&["--read-group", "lane"]));
}

#[test]
fn a_read_group_is_a_name_or_its_fields() {
    let fragments = fragments();
    for (given, line) in
        [("a b", "@RG\tID:a b\tSM:a b\n"), ("@RG\\tID:a b\\tPL:ILLUMINA", "@RG\tID:a b\tPL:ILLUMINA\n")]
    {
        let sam = fragments.sam(&["--read-group", given]);
        assert!(sam.contains(line) && sam.matches("\tRG:Z:a b").count() == 14, "{sam}");
    }
    for (given, cause) in
        [("@RG\\tSM:a", "needs an ID"), ("a\nb", "printable"), ("ID:a\\tID:b", "of its own"), ("", "printable")]
    {
        assert_says(
            &common::fails(&[fragments.input.arguments("--format sam --read-group"), vec![given]].concat(), 2),
            cause,
        );
    }
}

#[test]
fn mates_that_do_not_match_are_refused() {
    let input = Input::of(&["ACGT", "ACGT"], &["ACGT"]);
    for (mates, flags, code, cause) in [
        (">q0\nA\n", "--format sam", 1, "has 2 reads"),
        (">q1\nA\n>q0\nA\n", "--format sam", 1, "read 1 is 'q0'"),
        (">q0\nA\n>q1\nA\n", "", 2, "only with --format sam"),
    ] {
        let mates = input.folder.file("mates", mates);
        assert_says(&common::fails(&[input.arguments(flags), vec!["--mates", &mates]].concat(), code), cause);
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_most_of_minimap2s_pairs_are_proper_and_fixmate_agrees() {
    let (input, mates) =
        (Input::real("lambda_reads_1.fq.gz", "lambda.fa"), common::real_data("data/sequences/lambda_reads_2.fq.gz"));
    let (mates, paf) = (mates.to_str().unwrap(), input.folder.path("hits.paf"));
    input.folder.tool("minimap2", &["-x", "sr", "-o", &paf, &input.targets, &input.queries, mates]);
    let flags = input.arguments("--format sam --preset short-reads --engine model");
    let sam = common::stdout(&[flags, vec!["--mates", mates, "--candidates", &paf]].concat());
    assert_fixmate_changes_nothing(&input, &sam);
    let proper = records(&sam, &[1]).iter().filter(|flag| flag.parse::<u16>().unwrap() & 2 != 0).count();
    assert!(proper > 15_000, "{proper} of 20,000");
}
