//! `--pairwise`: query i with target i, on the pairs core, on `scan`, and in tiles.

use bio::alignment::pairwise::Aligner;
use fastrand::Rng;

use crate::common::{self, words};
use crate::{AFFINE, Input, T, assert_says, lines, random_bases, records, reverse_complement, scores};

pub const PAIRS: &str = "--core pairs --pes 20 --max-target 56 --arrays 2 --preset dna --axi-width 64";

/// With a substitution, an insertion or a deletion at one letter in so many.
pub fn noisy(letters: &str, odds: usize, random: &mut Rng) -> String {
    let changed = |letter: char| match random.usize(..odds) {
        0 => random_bases(random.u64(..), random.usize(..3)),
        _ => letter.into(),
    };
    letters.chars().map(changed).collect()
}

/// Some are empty, and some outgrow `PAIRS` in either length.
pub fn related(count: u64) -> (Vec<String>, Vec<String>) {
    let random = &mut Rng::with_seed(1);
    let pair = |seed| {
        let target = random_bases(seed, random.usize(..64));
        let start = random.usize(..=target.len() / 2);
        (noisy(&target[start..target.len().min(start + random.usize(..26))], 8, random), target)
    };
    (0..count).map(pair).unzip()
}

/// What a line's CIGAR earns under --preset dna. It must spell the letters of its spans.
pub fn earned(line: &str, query: &str, target: &str) -> i32 {
    let fields = words(line);
    let [mut column, query_end, mut row, target_end] = [3, 4, 5, 6].map(|at| fields[at].parse::<usize>().unwrap());
    let run = |run: &str| {
        let (length, operation) = (run[..run.len() - 1].parse::<usize>().unwrap(), &run[run.len() - 1..]);
        let mut pairs = query[column - 1..].bytes().zip(target[row - 1..].bytes()).take(length);
        assert!("ID".contains(operation) || pairs.all(|(one, other)| (one == other) == (operation == "=")), "{line}");
        column += if operation == "D" { 0 } else { length };
        row += if operation == "I" { 0 } else { length };
        match operation {
            "=" => 2 * length as i32,
            "X" => -3 * length as i32,
            _ => -5 - 2 * length as i32,
        }
    };
    let earned = fields[7].split_inclusive(['=', 'X', 'I', 'D']).map(run).sum();
    assert_eq!([column, row], [query_end + 1, target_end + 1], "{line}");
    earned
}

#[test]
fn each_query_meets_its_own_target() {
    let input = Input::of(&["TTACGT", "", "CCCC", &reverse_complement(&T[10..28])], &["GGGGACGT", "AC", "GGGG", T]);
    let expected = ["q0 t0 8 3 6 5 8 4= +", "q1 t1 0 * * * * * *", "q2 t2 8 1 4 1 4 4= -", "q3 t3 36 1 18 11 28 18= -"];
    assert_eq!(lines(&input.hardware(&format!("--pairwise {PAIRS} --both-strands"))), expected);
    let sam = input.hardware(&format!("--pairwise {PAIRS} --format sam"));
    assert_eq!(records(&sam, &[1, 2, 3, 4, 5]), ["0 t0 5 255 2S4=", "4 * 0 0 *", "16 t2 1 255 4=", "16 t3 11 255 18="]);
}

#[test]
fn the_scores_are_rust_bios_and_the_lines_those_of_every_query_against_every_target() {
    let (queries, targets) = related(60);
    let (input, mut bio) = (Input::of(&queries, &targets), Aligner::new(-7, -2, |a, b| if a == b { 2 } else { -3 }));
    for mode in ["local", "global", "semi-global"] {
        let score = |(query, target): (&String, &String)| match mode {
            "local" => bio.local(query.as_bytes(), target.as_bytes()).score,
            "global" => bio.global(query.as_bytes(), target.as_bytes()).score,
            _ => bio.semiglobal(query.as_bytes(), target.as_bytes()).score,
        };
        let found = input.hardware(&format!("--pairwise {PAIRS} --mode {mode}"));
        assert_eq!(scores(&found), Vec::from_iter(queries.iter().zip(&targets).map(score)));
        for flags in ["--preset dna --both-strands", "--preset course --score-only", "--preset dna --matrix NUC.4.4"] {
            let all = lines(&input.model(&format!("{flags} --mode {mode}")));
            let own: Vec<_> = all.into_iter().step_by(61).collect();
            assert_eq!(lines(&input.model(&format!("--pairwise {flags} --mode {mode}"))), own, "{flags} {mode}");
        }
    }
}

#[test]
fn the_host_takes_and_counts_the_pairs_that_are_too_large() {
    let input = Input::of(&[&T[..20], &T[..21], &T[..5], ""], &[T, T, &T.repeat(2), T]);
    let report = common::json(&input.arguments(&format!("--pairwise {PAIRS}")));
    assert_eq!([&report["host_pairs"], &report["passes"], &report["updates"]], [2, 1, 20 * 50 + 21 * 50 + 5 * 100]);
}

#[test]
fn a_path_with_more_runs_than_the_usual_record_goes_again() {
    let input = Input::of(&["ACACACACACACACACACAC", "ACGT"], &[&"AGCG".repeat(10), "ACGT"]);
    let flags = "--pairwise --core pairs --pes 20 --max-target 56 --match 9 --mismatch 9 --gap 1 --axi-width 64";
    assert_eq!(lines(&input.hardware(flags))[0], format!("q0 t0 161 1 20 1 39 {}1= +", "1=1D".repeat(19)));
    assert_eq!(common::json(&input.arguments(flags))["passes"], 2);
}

#[test]
fn the_scan_core_takes_a_list_too() {
    let (queries, targets) = related(20);
    let input = Input::of(&queries, &targets);
    assert_eq!(lines(&input.hardware(&format!("--pairwise {AFFINE}"))).len(), 20);
}

#[test]
fn many_batches_keep_their_order_and_make_one_json_object() {
    let targets: Vec<_> = (0..40_000).map(|index| &T[..1 + index % 7]).collect();
    let input = Input::of(&vec![&T[..7]; 40_000], &targets);
    let report = common::json(&input.arguments("--pairwise --engine model --min-score 13"));
    let names: Vec<_> = report["alignments"].as_array().unwrap().iter().map(|hit| hit["target"].clone()).collect();
    assert_eq!(names, Vec::from_iter((6..40_000).step_by(7).map(|index| format!("t{index}"))));
    assert_eq!(report["queries"], 40_000);
}

#[test]
fn files_of_different_lengths_are_an_error_and_leave_no_output() {
    for (queries, targets, cause) in
        [(3, 2, "targets ends after 2 sequences"), (20_000, 20_001, "queries ends after 20,000")]
    {
        let input = Input::of(&vec!["ACGT"; queries], &vec!["ACGT"; targets]);
        for flags in ["--pairwise --engine model -o", "--pairwise --engine model --format sam -o"] {
            let output = input.folder.path("out");
            assert_says(&common::fails(&[input.arguments(flags), vec![&output]].concat(), 1), cause);
            assert!(!std::path::Path::new(&output).exists());
        }
    }
}

#[test]
fn a_bad_letter_in_a_later_batch_is_an_error_with_its_line() {
    let queries = [vec!["ACGT"; 30_000], vec!["ACLT"]].concat();
    assert_says(
        &Input::of(&queries, &vec!["ACGT"; 30_001]).stderr("--pairwise", 1),
        "queries:60002: 'L' is not a DNA letter",
    );
}

#[test]
fn an_e_value_is_that_of_a_search_of_the_one_target() {
    let (pair, both) = (Input::of(&[&T[..30]], &[T]), Input::of(&[&T[..30], "ACGT"], &[T, &random_bases(1, 9000)]));
    assert!(both.model("--pairwise --format blast").starts_with(&pair.model("--format blast")));
}

#[test]
fn tiles_give_a_valid_path_near_the_best_score() {
    let random = &mut Rng::with_seed(2);
    let targets: Vec<_> = (0..12).map(|seed| random_bases(seed, 3000)).collect();
    let read = |target: &String| {
        noisy(&format!("{}{}{}{}", &target[..900], &target[930..2000], &T[..30], &target[2000..]), 10, random)
    };
    let queries: Vec<_> = targets.iter().map(read).collect();
    let (input, flags) = (Input::of(&queries, &targets), "--pairwise --preset dna --mode global");
    let (exact, tiled) = (scores(&input.model(flags)), input.model(&format!("{flags} --heuristic")));
    for (index, (line, score)) in lines(&tiled).iter().zip(scores(&tiled)).enumerate() {
        assert_eq!(earned(line, &queries[index], &targets[index]), score);
        assert!((exact[index] * 995 / 1000..=exact[index]).contains(&score), "{score} for {}", exact[index]);
    }
    let report = common::json(&input.arguments(&format!("{flags} --heuristic --engine model")));
    assert!(report["updates"].as_u64().unwrap() < 12 * 3000 * 500);
}

#[test]
fn the_core_walks_the_tiles_and_the_host_takes_a_pair_that_loses_its_path() {
    let (random, target) = (&mut Rng::with_seed(3), random_bases(1, 400));
    let queries = [noisy(&target, 25, random), noisy(&target, 25, random), target[..150].to_owned() + &target[300..]];
    let (input, flags) = (Input::of(&queries, &[&target; 3]), format!("--pairwise {PAIRS} --mode global --heuristic"));
    assert_eq!(scores(&input.hardware(&flags))[2], 2 * 250 - 5 - 2 * 150);
    assert!((1..4).contains(&common::json(&input.arguments(&flags))["host_pairs"].as_u64().unwrap()));
}

#[test]
fn tiles_have_their_full_size_whatever_the_first_pairs_are() {
    let report = common::json(&Input::of(&[T], &[T]).arguments("--pairwise --mode global --heuristic --engine model"));
    assert_eq!(report["flags"][3], "256");
}

#[test]
fn flags_that_do_not_go_with_a_list_are_refused() {
    let input = Input::of(&[T], &[T]);
    for (flags, cause) in [
        ("--core pairs", "from --pairwise or --candidates"),
        ("--pairwise --core filter", "--core pairs or scan"),
        ("--heuristic", "goes with --pairwise or --candidates"),
        ("--pairwise --core scan --heuristic", "needs --core pairs"),
        ("--candidates none.paf --both-strands", "names each read's strand"),
    ] {
        assert_says(&input.stderr(flags, 2), cause);
    }
    assert_says(&input.stderr("--pairwise --heuristic", 0), "every pair is exact");
}

#[test]
fn shards_merge_to_the_same_lines() {
    let (queries, targets) = related(50);
    let input = Input::of(&queries, &targets);
    for flags in ["--pairwise --format pretty", "--pairwise --format sam"] {
        assert_eq!(input.in_shards(words(flags)), input.model(flags));
    }
}

#[test]
fn estimate_counts_the_passes_bytes_and_cycles_of_align() {
    let (queries, targets) = related(1500);
    let (input, flags) = (Input::of(&queries, &targets), format!("--pairwise {PAIRS}"));
    let predicted = common::json(&[vec!["estimate", "sw", &input.queries, &input.targets], words(&flags)].concat());
    let simulated = common::json(&input.arguments(&flags));
    for (key, most) in
        [("passes", 0.0), ("host_pairs", 0.0), ("bytes_read", 0.03), ("bytes_written", 0.03), ("cycles", 0.15)]
    {
        let [predicted, simulated] = [&predicted, &simulated].map(|report| report[key].as_f64().unwrap());
        assert!((predicted - simulated).abs() <= most * simulated, "{key}: {predicted} for {simulated}");
    }
}
