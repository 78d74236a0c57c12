//! `--candidates`: the regions and strands that a mapper's PAF lists.

use fastrand::Rng;

use crate::common::{self, words};
use crate::pairwise::{PAIRS, earned, noisy};
use crate::{Input, assert_says, lines, random_bases, records, reverse_complement, scores};

/// q0 lies in t0 at 300 and at 900, q1 reversed in t1 at 100, and q2 nowhere.
fn mapped() -> Input {
    let (first, second) = (random_bases(1, 2000), random_bases(2, 500));
    let reads = [first[300..340].to_owned(), reverse_complement(&second[100..118]), random_bases(3, 40)];
    Input::of(&reads, &[[&first[..900], &first[300..338], &first[938..]].concat(), second])
}

const HITS: [&str; 3] = [
    "q0 40 5 30 + t0 2000 905 930 25 25 0",
    "q0 40 5 30 + t0 2000 305 330 25 25 60",
    "q1 18 2 12 - t1 500 106 116 10 10 17",
];

impl Input {
    /// The arguments with a PAF of these lines.
    fn with_candidates(&self, paf: &[impl AsRef<str>], flags: &str) -> Vec<String> {
        let text: String = paf.iter().map(|line| line.as_ref().replace(' ', "\t") + "\n").collect();
        let path = self.folder.file("hits.paf", text);
        self.arguments(flags).into_iter().chain(["--candidates", &path]).map(str::to_owned).collect()
    }

    fn candidates(&self, paf: &[impl AsRef<str>], flags: &str) -> String {
        common::stdout(&borrowed(&self.with_candidates(paf, flags)))
    }
}

fn borrowed(arguments: &[String]) -> Vec<&str> {
    arguments.iter().map(String::as_str).collect()
}

#[test]
fn each_candidate_is_aligned_whole_and_reported_in_the_references_coordinates() {
    let (input, flags) = (mapped(), format!("{PAIRS} --margin 5"));
    let found = input.candidates(&HITS, &flags);
    assert_eq!(
        lines(&found),
        ["q0 t0 76 1 38 901 938 38= +", "q0 t0 80 1 40 301 340 40= +", "q1 t1 36 1 18 101 118 18= -"]
    );
    assert_eq!(input.candidates(&[HITS[2], "q2 40 0 0 * * 0 0 0 0 0 0", HITS[0], HITS[1]], "--engine model"), found);
    assert_eq!(scores(&input.candidates(&HITS, "--engine model --top 1")), [80, 36]);
    assert_eq!(scores(&input.candidates(&HITS, "--engine model --min-score 50 --score-only")), [76, 80]);
    assert_eq!(lines(&input.candidates(&HITS[1..], "--engine model --mode global")), lines(&found)[1..]);
    assert_says(
        &input.candidates(&HITS[2..], "--engine model --format pretty"),
        &format!("101 {} 118", &random_bases(2, 500)[100..118]),
    );
}

#[test]
fn only_the_proposed_strand_is_aligned() {
    assert!(scores(&mapped().candidates(&[HITS[2].replace('-', "+")], "--engine model"))[0] < 20);
}

#[test]
fn sam_has_each_reads_best_place_once_with_at_most_the_mappers_quality() {
    let (input, twice) = (mapped(), [&HITS[..], &["q0 40 20 40 + t0 2000 320 340 20 20 60"]].concat());
    let sam = |flags: &str| input.candidates(&twice, &format!("--engine model --format sam {flags}"));
    assert_eq!(records(&sam(""), &[0, 1, 2, 3, 5]), ["q0 0 t0 301 40=", "q1 16 t1 101 18=", "q2 4 * 0 *"]);
    let qualities: Vec<u8> = records(&sam(""), &[4]).iter().map(|it| it.parse().unwrap()).collect();
    assert!((5..20).contains(&qualities[0]) && qualities[1] == 17, "{qualities:?}");
    assert_eq!(records(&sam("--secondary"), &[1, 3])[..3], ["0 301", "256 901", "16 101"]);
}

#[test]
fn a_name_or_a_range_that_the_files_lack_is_an_error_with_its_line() {
    let input = mapped();
    for (line, cause) in [
        ("q9 40 5 30 + t0 2000 305 330 25 25 60", "no read named 'q9'"),
        ("q0 40 5 30 + t9 2000 305 330 25 25 60", "no sequence named 't9'"),
        ("q0 41 5 30 + t0 2000 305 330 25 25 60", "'q0' has 41 letters here, and 40 in"),
        ("q0 40 5 30 + t0 2500 305 330 25 25 60", "'t0' has 2500 letters here, and 2000 in"),
        ("q0 40 5 41 + t0 2000 305 330 25 25 60", "no range from 5 to 41"),
        ("q0 40 5 30 + t0 2000 1990 2015 25 25 60", "no range from 1990 to 2015"),
        ("q0 40 5 30 + t0 2000 330 305 25 25 60", "no range from 330 to 305"),
        ("q0 40 5 x + t0 2000 305 330 25 25 60", "column 4 is \"x\""),
        ("q0 40 5 30 ? t0 2000 305 330 25 25 60", "should be + or -"),
        ("q0 40 5 30", "this has 4"),
        ("q0 0 t0 301 60 40M * 0 0 ACGT *", "looks like SAM"),
    ] {
        let error =
            common::fails(&borrowed(&input.with_candidates(&[HITS[0], "", line, HITS[1]], "--engine model")), 1);
        assert!(error.contains("hits.paf:3: ") && error.contains(cause), "{error}");
    }
}

#[test]
fn shards_merge_to_the_same_lines() {
    let input = mapped();
    for flags in ["", "--top 1", "--format sam --secondary"] {
        let whole = input.with_candidates(&HITS, flags);
        assert_eq!(input.in_shards(borrowed(&whole[3..])), input.candidates(&HITS, &format!("{flags} --engine model")));
    }
}

#[test]
fn tiles_grow_both_ways_from_a_seed_on_either_strand() {
    let (genome, random) = (random_bases(4, 5000), &mut Rng::with_seed(1));
    let [before, after] = [&genome[1000..1900], &genome[1950..2400]].map(|part| noisy(part, 25, random));
    let read = [random_bases(5, 40), before.clone(), genome[1900..1950].to_owned(), after].concat();
    let (input, length, seed) =
        (Input::of(&[&read, &reverse_complement(&read)], &[&genome]), read.len(), 40 + before.len());
    let paf = [("q0", seed, '+'), ("q1", length - seed - 50, '-')].map(|(name, start, strand)| {
        format!("{name} {length} {start} {} {strand} t0 5000 1900 1950 50 50 60", start + 50)
    });
    for mode in ["local", "semi-global"] {
        let flags = format!("--preset dna --mode {mode} --engine model");
        let (exact, tiled) = (input.candidates(&paf, &flags), input.candidates(&paf, &format!("{flags} --heuristic")));
        assert_eq!(scores(&tiled), scores(&exact), "{mode}");
        assert_eq!(earned(&lines(&tiled)[0], &read, &genome), scores(&exact)[0]);
    }
    let flags = format!("{PAIRS} --heuristic");
    assert_eq!(input.candidates(&paf, &flags), input.candidates(&paf, &format!("{flags} --engine model")));
    // Each read has one end that aligns nowhere, which gets one larger tile before the path is taken to have ended.
    assert_eq!(common::json(&borrowed(&input.with_candidates(&paf, &flags)))["host_pairs"], 2);
}

#[test]
fn a_larger_tile_carries_a_local_path_through_a_stretch_of_noise() {
    let genome = random_bases(6, 6000);
    let read = [&genome[500..2500], &random_bases(7, 230), &genome[2730..5500]].concat();
    let (input, paf) = (Input::of(&[read], &[&genome]), ["q0 5000 0 5000 + t0 6000 500 5500 0 0 60"]);
    let report = |flags| common::json(&borrowed(&input.with_candidates(&paf, flags)));
    let (exact, tiled) = (report("--engine model"), report("--engine model --heuristic"));
    assert_eq!(tiled["alignments"][0]["score"], exact["alignments"][0]["score"]);
    assert!(4 * tiled["updates"].as_u64().unwrap() < exact["updates"].as_u64().unwrap());
}

#[test]
fn the_order_of_lines_for_one_place_does_not_change_its_quality() {
    let (input, doubtful) = (mapped(), "q1 18 4 14 - t1 500 104 114 10 10 3");
    for paf in [[HITS[2], doubtful], [doubtful, HITS[2]]] {
        assert_eq!(records(&input.candidates(&paf, "--engine model --format sam"), &[4])[1], "17");
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_minimap2s_candidates_score_at_least_as_its_own_alignments_do() {
    let input = Input::real("lambda_long_reads.fastq", "lambda.fa");
    let costs = words("-x map-ont -c -A2 -B3 -O5,5 -E2,2 -o aligned.paf");
    input.folder.tool("minimap2", &[costs, vec![&input.targets, &input.queries]].concat());
    let paf = input.folder.read("aligned.paf");
    let theirs = paf.split_whitespace().filter_map(|field| field.strip_prefix("AS:i:")?.parse::<i32>().ok());
    let ours = scores(&input.candidates(&Vec::from_iter(paf.lines()), "--engine model --heuristic"));
    assert!(ours.len() > 10 && ours.len() == theirs.clone().count());
    assert!(ours.iter().zip(theirs).all(|(&ours, theirs)| 1000 * ours >= 995 * theirs));
}
