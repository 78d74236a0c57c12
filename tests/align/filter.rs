//! `--core filter`: its hits are those of the full computation.

use bio::alignment::pairwise::Aligner;
use fastrand::Rng;
use serde_json::Value;

use crate::common::{self, words};
use crate::{Input, assert_says, lines, random_bases, reverse_complement, scores};

pub const CHAIN: &str = "--core filter --pes 48 --axi-width 64";
const AMINO_ACIDS: &[u8] = b"ARNDCQEGHILKMFPSTWYV";

/// Unrelated proteins, and relatives of the queries at every distance. Some are empty, and one query outgrows the chain.
pub fn proteins(targets: usize) -> (Vec<String>, Vec<String>) {
    let random = &mut Rng::with_seed(1);
    let made =
        |length, random: &mut Rng| (0..length).map(|_| AMINO_ACIDS[random.usize(..20)] as char).collect::<String>();
    let queries: Vec<_> = [30, 0, 48, 16, 70, 17, 5, 33, 12].map(|length| made(length, random)).into();
    let target = |index: usize| {
        let (query, odds) = (&queries[index % queries.len()], random.usize(1..12));
        let changed =
            query.chars().map(|it| if random.usize(..odds) == 0 { made(random.usize(..3), random) } else { it.into() });
        let changed: String = changed.collect();
        if index.is_multiple_of(5) { changed } else { made(random.usize(..150), random) }
    };
    let targets = (0..targets).map(target).collect();
    (queries, targets)
}

fn report(input: &Input, flags: &str) -> Value {
    common::json(&input.arguments(flags))
}

#[test]
fn the_hits_are_rust_bios_at_thresholds_on_either_side_of_what_a_pe_holds() {
    let (queries, targets) = proteins(150);
    let (input, mut bio) = (Input::of(&queries, &targets), Aligner::new(-12, -1, bio::scores::blosum62));
    let pairs =
        queries.iter().flat_map(|query| targets.iter().map(move |target| [query, target].map(String::as_bytes)));
    let all: Vec<_> = pairs.map(|[query, target]| bio.local(query, target).score).collect();
    for least in [0, 1, 25, 63, 64, 65, 130] {
        let reaching: Vec<_> = all.iter().copied().filter(|&score| score >= least).collect();
        assert!(reaching.len() > 2);
        assert_eq!(scores(&input.hardware(&format!("{CHAIN} --min-score {least}"))), reaching);
    }
}

#[test]
fn one_bitstream_serves_every_matrix_and_gap_cost() {
    let ((queries, targets), verilog) = (proteins(100), common::stdout(&words(&format!("sw {CHAIN}"))));
    let input = Input::of(&queries, &targets);
    let rtl = input.folder.file("filter.v", verilog);
    for scores in [
        "--matrix PAM30 --gap-open 10 --gap-extend 1 --max-evalue 0.01",
        "--matrix BLOSUM50 --gap-open 15 --gap-extend 2 --max-evalue 1 --top 2",
        "--matrix BLOSUM80 --gap-open 127 --gap-extend 70 --min-score 50",
        "--matrix PAM250 --gap-open 9 --gap-extend 0 --min-score 45 --score-only",
    ] {
        let filtered = common::stdout(&[input.arguments(&format!("{CHAIN} {scores} --rtl")), vec![&rtl]].concat());
        assert!(lines(&filtered).len() > 5, "{scores}");
        assert_eq!(filtered, input.model(&format!("--core scan {scores}")), "{scores}");
    }
}

#[test]
fn scores_too_high_for_a_pe_are_scaled_and_both_strands_are_marked() {
    let genome = random_bases(1, 4000);
    let targets: Vec<_> = (0..40).map(|piece| &genome[100 * piece..][..100]).collect();
    let input = Input::of(&[genome[210..240].to_owned(), reverse_complement(&genome[1950..1970])], &targets);
    let found =
        input.hardware(&format!("{CHAIN} --match 100 --mismatch 127 --gap 127 --both-strands --min-score 2000"));
    assert_eq!(lines(&found), ["q0 t2 3000 1 30 11 40 30= +", "q1 t19 2000 1 20 51 70 20= -"]);
}

#[test]
fn the_host_aligns_only_the_marked_pairs_and_the_query_that_is_too_long() {
    let (genome, long) = (random_bases(2, 3000), random_bases(3, 49));
    let targets: Vec<_> = (0..30).map(|piece| &genome[100 * piece..][..100]).collect();
    let flags = format!("{CHAIN} --preset dna --min-score 50");
    let fitting = report(&Input::of(&[&genome[..48], &genome[520..550]], &targets), &flags);
    assert_eq!([&fitting["host_pairs"], &fitting["passes"]], [2, 2]);
    let input = Input::of(&[&genome[..48], &long], &targets);
    assert_eq!(report(&input, &flags)["host_pairs"], 1 + 30);
    assert_says(&common::fails(&input.arguments(&flags), 0), "longer than the chain of 48 PEs");
    assert_says(&common::fails(&input.arguments(CHAIN), 0), "the host aligns every pair");
}

#[test]
fn reads_are_mapped_as_on_the_scan_core() {
    let genome = random_bases(4, 9000);
    let reference = [genome.clone(), random_bases(5, 300) + &genome[500..530]];
    let read = |at: usize| {
        if at.is_multiple_of(3) { reverse_complement(&genome[at..at + 40]) } else { genome[at..at + 40].into() }
    };
    let reads: Vec<_> = (0..8900).step_by(490).map(read).chain([random_bases(6, 40)]).collect();
    let input = Input::of(&reads, &reference);
    for flags in ["--format sam --secondary", "--format sam --min-score 12", "--format sam --max-evalue 1e-8"] {
        assert_eq!(input.hardware(&format!("{CHAIN} {flags}")), input.model(flags), "{flags}");
    }
}

#[test]
fn align_chooses_the_filter_where_few_pairs_reach_the_threshold() {
    let (queries, targets) = proteins(300);
    let input = Input::of(&queries, &targets);
    let is_filter = |flags: &str| report(&input, &format!("{flags} --engine model"))["flags"][1] == "filter";
    assert!(is_filter("--max-evalue 0.001") && is_filter("--min-score 70 --score-only"));
    for flags in ["--top 3", "--min-score 10", "--min-score 70 --pes 64", "--min-score 70 --mode semi-global"] {
        assert!(!is_filter(flags), "{flags}");
    }
}

#[test]
fn a_stored_filter_takes_any_scores_and_a_stored_array_none() {
    let (queries, targets) = proteins(50);
    let (input, scores) = (Input::of(&queries, &targets), "--matrix PAM70 --gap-open 11 --gap-extend 1 --min-score 60");
    let [filter, scan] = [("filter", CHAIN), ("scan", "--pes 128 --preset protein")].map(|(name, flags)| {
        common::stdout(&[words(&format!("export sw {flags} --board ku3 -o")), vec![&input.folder.path(name)]].concat());
        input.folder.path(&format!("{name}/design.toml"))
    });
    let on = |design| [input.arguments(scores), vec!["--design", design]].concat();
    assert_eq!(common::stdout(&on(&filter)), input.model(scores));
    assert_says(&common::fails(&on(&scan), 2), "--design fixes the whole design");
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn estimate_counts_the_passes_bytes_and_cycles_of_align_on_either_core() {
    let (queries, targets) = proteins(400);
    let input = Input::of(&queries, &targets);
    for design in [CHAIN, "--pes 8 --max-query 256 --arrays 2 --score-only"] {
        let flags = format!("{design} --preset protein --min-score 50");
        let estimate = ["estimate", "sw", &input.queries, &input.targets];
        let (simulated, predicted) = (report(&input, &flags), common::json(&[&estimate[..], &words(&flags)].concat()));
        for key in ["passes", "host_pairs", "cycles", "bytes_read", "bytes_written", "pcie_bytes_to_card"] {
            let [predicted, simulated] = [&predicted, &simulated].map(|report| report[key].as_f64().unwrap());
            assert!((predicted - simulated).abs() <= 0.03 * simulated, "{design}: {key} {predicted} for {simulated}");
        }
    }
}

#[test]
fn the_scan_cores_arrays_take_queries_of_like_length_together() {
    let [short, long] = [5, 60].map(|length| random_bases(length as u64, length));
    let cycles = |queries: [&String; 4]| {
        report(&Input::of(&queries, &[random_bases(1, 5000)]), &format!("{} --score-only", crate::AFFINE))["cycles"]
            .as_u64()
    };
    // 12 stripes and 1, of 5,001 rows each.
    assert!((13 * 5001..15 * 5001).contains(&cycles([&short, &long, &short, &long]).unwrap()));
}
