//! SAM's fields, judged by samtools and bcftools.

use std::process::Command;

use crate::{Input, T, assert_says, random_bases, records};

/// Runs samtools, which must have nothing to complain of.
fn samtools(arguments: &[&str]) -> String {
    let output = Command::new("samtools").args(arguments).output().expect("samtools; `make test` installs it");
    assert!(output.status.success() && output.stderr.is_empty(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Position, bases and genotype of each variant that bcftools calls from this SAM.
pub fn genotypes(input: &Input, sam: &str) -> String {
    input.folder.file("called.sam", sam);
    let calls = "samtools sort called.sam | bcftools mpileup -f targets - 2>/dev/null | bcftools call -mv 2>/dev/null \
                 | bcftools query -f '%POS %REF %ALT [%GT];'";
    input.folder.tool("bash", &["-o", "pipefail", "-c", calls])
}

#[test]
fn sam_survives_a_trip_through_samtools() {
    let reads = "@clipped\nTTACGU\n+\nABCDEF\n@reverse\nNGGCTGTTNN\n+\n0123456789\n@none\nNN\n+\n!!\n@empty\n\n+\n\n";
    let input = Input::new(reads, ">a\nGGGGACGT\n>empty\n>b\nCCCAACAGCCCC\n");
    let sam = input.folder.file("out.sam", input.model("--format sam --min-score 8 --gap 3"));
    let bam = input.folder.path("out.bam");
    samtools(&["view", "-b", "-o", &bam, &sam]);
    let back = samtools(&["view", &bam]);
    let expected = [
        "clipped 0 a 5 2S4= * 0 0 TTACGT ABCDEF",
        "reverse 16 b 4 2S7=1S * 0 0 NNAACAGCCN 9876543210",
        "none 4 * 0 * * 0 0 NN !!",
        "empty 4 * 0 * * 0 0 * *",
    ];
    assert_eq!(records(&back, &[0, 1, 2, 3, 5, 6, 7, 8, 9, 10]), expected);
    assert!(back.contains("ABCDEF\tAS:i:8\tNM:i:0\n") && back.contains("9876543210\tAS:i:14\tNM:i:0\n"), "{back}");
}

#[test]
fn samtools_finds_the_same_edit_distances_in_the_reference() {
    let examples = Input::new(include_str!("../../examples/reads.fastq"), include_str!("../../examples/reference.fa"));
    let ambiguous = [&T[..20], "NNNNNN", &T[26..40], "RY", &T[42..]].concat();
    let ambiguous = Input::of(&[&ambiguous], &[&ambiguous]);
    for (input, reads) in [(&examples, 4), (&ambiguous, 1)] {
        for flags in ["", "--mode global", "--mode semi-global", "--matrix NUC.4.4 --preset dna"] {
            let sam = input.folder.file("out.sam", input.model(&format!("--format sam --min-score -9999 {flags}")));
            // calmd complains of every NM that it would have written otherwise.
            assert_eq!(samtools(&["calmd", &sam, &input.targets]).matches("MD:Z:").count(), reads, "{flags}");
        }
    }
    assert_eq!(records(&ambiguous.model("--format sam --matrix NUC.4.4 --gap 8"), &[12]), ["NM:i:6"]);
}

#[test]
fn a_gap_at_either_end_is_a_clip_or_a_position() {
    let overhanging = Input::of(&[format!("CCCCC{}", &T[..30]), format!("{}GGGGG", &T[20..])], &[T]);
    let found = records(&overhanging.model("--format sam --mode semi-global"), &[3, 5, 12]);
    assert_eq!(found, ["1 5S30= NM:i:0", "21 30=5S NM:i:0"]);
    let inside = Input::of(&[&T[5..43]], &[T]).model("--format sam --mode global");
    assert_eq!(records(&inside, &[3, 5, 12]), ["6 38= NM:i:0"]);
}

#[test]
fn bcftools_calls_a_heterozygous_site_as_one() {
    let changed = [&T[..22], "G", &T[23..]].concat();
    let read = |at: usize| format!("@r{at}\n{}\n+\n{}\n", if at < 10 { &changed } else { T }, "I".repeat(50));
    let input = Input::new((0..12).map(read).collect::<String>(), format!(">t\n{T}\n"));
    assert_eq!(genotypes(&input, &input.model("--format sam")), "23 C G 0/1;");
}

#[test]
fn what_sam_cannot_hold_is_refused() {
    let long = random_bases(1, 255);
    for (query, targets, message) in [
        ("q", "t one\nA\n>t two", "two targets are named 't'"),
        ("@q", "t", "SAM forbids '@' in a query's name"),
        ("a@b", "t", "SAM forbids '@' in a query's name"),
        ("é", "t", "SAM forbids 'é' in a query's name"),
        (&long, "t", "at most 254 bytes"),
        ("q", "chr,1", "SAM forbids ',' in a target's name"),
        ("q", "gene(+)", "SAM forbids '(' in a target's name"),
        ("q", "=t", "no target's name starts with * or ="),
    ] {
        assert_says(&Input::new(format!(">{query}\nA"), format!(">{targets}\nA")).stderr("--format sam", 1), message);
    }
    let input = Input::new(">a:1/2\nA", ">sp|P1|x:1-2\nA");
    input.model("--format sam");
    assert_says(&input.stderr("--format sam --score-only", 2), "needs the traceback");
    assert_says(&input.stderr("--secondary", 2), "only with --format sam");
}
