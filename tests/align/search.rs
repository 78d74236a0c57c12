//! Filters, strands, windows and designs.

use crate::common::{self, words};
use crate::{Input, SMALL, assert_says, lines, random_bases};

#[test]
fn filters_keep_the_best_targets_in_input_order() {
    let input = Input::of(&["AAAA", "C"], &["AA", "AAA", "A", "AAAA", "AAA", "C"]);
    let kept = |flags| {
        lines(&input.hardware(&format!("{SMALL} {flags}"))).iter().map(|it| it[..7].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(kept("--min-score 6"), ["q0 t1 6", "q0 t3 8", "q0 t4 6"]);
    assert_eq!(kept("--top 2"), ["q0 t1 6", "q0 t3 8", "q1 t0 0", "q1 t5 2"]);
    assert_eq!(kept("--top 2 --min-score 7"), ["q0 t3 8"]);
    assert_eq!(kept("--min-score 9"), [""; 0]);
}

#[test]
fn order_and_filters_hold_across_batches() {
    let mut targets = vec!["CAC"; 9000];
    (targets[4096], targets[8999]) = ("AAA", "AA");
    let input = Input::of(&["AAA", "CAC"], &targets);
    let found = lines(&input.hardware(SMALL));
    let names = (0..2).flat_map(|query| (0..9000).map(move |target| format!("q{query} t{target} ")));
    assert_eq!(found.iter().zip(names).filter(|(line, names)| line.starts_with(names)).count(), 18_000);
    let best = ["q0 t4096 6 1 3 1 3 3= +", "q0 t8999 4 1 2 1 2 2= +", "q1 t0 6 1 3 1 3 3= +", "q1 t1 6 1 3 1 3 3= +"];
    assert_eq!(lines(&input.model("--top 2")), best);
}

#[test]
fn a_reverse_hit_has_forward_positions() {
    // The query's bases 3 to 9 are the reverse complement of the target's 4 to 10.
    let input = Input::of(&["TTGGCTGTT"], &["CCCAACAGCCCC"]);
    assert_eq!(lines(&input.hardware(&format!("{SMALL} --both-strands"))), ["q0 t0 14 3 9 4 10 7= -"]);
    assert_eq!(lines(&input.model("--both-strands --score-only")), ["q0 t0 14 3 * * 10 * -"]);
    assert_eq!(lines(&Input::of(&["ACGT"], &["ACGT"]).model("--both-strands")), ["q0 t0 8 1 4 1 4 4= +"]);
}

#[test]
fn a_score_only_design_gives_scores_and_ends() {
    let input = Input::of(&["TTACGT"], &["GGGGACGT"]);
    assert_eq!(lines(&input.hardware("--score-only --pes 6 --preset course")), ["q0 t0 8 * 6 * 8 * +"]);
    assert_eq!(lines(&input.model("--score-only --mode global --preset course")), ["q0 t0 4 1 6 1 8 * +"]);
}

#[test]
fn a_read_against_a_genome_costs_one_scan_and_a_small_window() {
    let genome = random_bases(1, 100_000);
    let report = common::json(&Input::of(&[&genome[90_000..90_032]], &[&genome]).arguments(SMALL));
    assert_eq!(report["alignments"][0]["target_start"], 90_001);
    assert_eq!([&report["passes"], &report["updates"]], [2, 32 * 100_000 + 32 * 32]);
    assert_eq!(report["source"], "simulated");
    assert!((100_000..105_000).contains(&report["cycles"].as_u64().unwrap()), "{report}");
}

#[test]
fn only_the_hits_that_are_kept_are_traced_back() {
    let targets: Vec<_> = (0..200).map(|seed| random_bases(seed, 100)).collect();
    let report =
        common::json(&Input::of(&[&targets[77][50..80]], &targets).arguments("--top 1 --preset course --pes 32"));
    assert_eq!(report["alignments"][0]["target"], "t77");
    assert_eq!([&report["passes"], &report["updates"]], [2, 30 * 200 * 100 + 30 * 30]);
}

#[test]
fn a_traceback_past_the_memory_limit_gives_the_same_alignment() {
    let sequence = random_bases(2, 2500);
    let edited = [&sequence[..700], &random_bases(3, 40), &sequence[700..1900], &sequence[1960..]].concat();
    let input = Input::of(&[&sequence], &[edited]);
    for mode in ["local", "global", "semi-global"] {
        let whole = input.model(&format!("--mode {mode}"));
        for mib in [0, 1] {
            assert_eq!(input.model(&format!("--mode {mode} --max-traceback-mib {mib}")), whole);
        }
    }
    let small = Input::of(&["TTACGT"], &["GGGGACGT"]);
    let report = common::json(&small.arguments(&format!("{SMALL} --max-traceback-mib 0")));
    assert_eq!((&report["alignments"][0]["cigar"], &report["host_pairs"]), (&"4=".into(), &1.into()));
}

#[test]
#[ignore = "slow: `make verify` runs it"]
fn two_sequences_of_60000_align_globally_in_little_memory() {
    let (left, right) = (random_bases(1, 30_000), random_bases(2, 29_990));
    let input = Input::of(&[format!("{left}A{right}")], &[format!("{left}ANNNNNNNNN{right}")]);
    // The whole matrix's directions would take 1.8 GB.
    let line = "ulimit -d 300000; RAYON_NUM_THREADS=1 \"$0\" align queries targets --mode global --engine model";
    assert_says(&input.folder.tool("sh", &["-c", line, env!("CARGO_BIN_EXE_hdlgen")]), "\t30001=9D29990=\t");
}

/// Verilator is out of reach, so the run ends where the simulation would begin.
#[test]
fn a_long_simulation_says_so_before_it_starts() {
    for (reads, is_long) in [(1, false), (3000, true)] {
        let input = Input::of(&vec![random_bases(1, 150); reads], &[random_bases(2, 100_000)]);
        let mut command = common::hdlgen();
        command.args(input.arguments("")).env("PATH", input.folder.root()).env("HDLGEN_CACHE", input.folder.root());
        let notes = String::from_utf8(command.assert().code(1).get_output().stderr.clone()).unwrap();
        assert_eq!(notes.contains("this simulation will take about") && notes.contains("--engine model"), is_long);
    }
}

#[test]
fn the_design_is_sized_from_the_longest_query() {
    for (length, flags, chosen) in [
        (5, "", "--pes 32"),
        (65, "", "--pes 128"),
        (257, "", "--pes 256 --max-query 1024"),
        (1025, "--pes 10", "--pes 10 --max-query 4096"),
        (5, "--max-query 8", "--pes 8"),
    ] {
        let notes = Input::of(&["A", &"A".repeat(length)], &["A"]).stderr(flags, 0);
        let pasted = notes.lines().find_map(|line| line.strip_prefix("design: hdlgen ")).unwrap();
        assert!(
            common::stdout(&words(pasted)) == common::stdout(&words(&format!("sw {chosen} --preset dna"))),
            "{pasted}"
        );
    }
}

#[test]
fn a_query_too_long_for_the_design_is_refused() {
    let error = Input::of(&["A", "ACGTACGTA"], &["A"]).stderr("--pes 4 --max-query 8", 1);
    assert_says(&error, "queries:3: 'q1' has 9 letters, and the design takes queries of up to 8");
}

#[test]
fn a_design_file_fixes_the_hardware() {
    const DESIGN: &str = r#"
        format = 1
        kernel = "sw"
        [design]
        name = "hdlgen_sw"
        axi_width = 512
        pes = 5
        max_query = 64
        arrays = 2
        ports = 1
        score_only = false
        mode = "local"
        scoring = { match = 2, mismatch = 3, gap_open = 3, gap_extend = 1 }
    "#;
    let with_design = |query: &str, flags: &str, check: &dyn Fn(&[&str])| {
        let input = Input::of(&[query], &["AAAAAGGCCCCC"]);
        check(&[input.arguments(flags), vec!["--design", &input.folder.file("design.toml", DESIGN)]].concat());
    };
    for (flags, answer) in [("", "q0 t0 16 1 10 1 12 5=2D5= +"), ("--score-only", "q0 t0 16 * 10 * 12 * +")] {
        with_design("AAAAACCCCC", flags, &|arguments| assert_eq!(lines(&common::stdout(arguments)), [answer]));
    }
    with_design(&"A".repeat(65), "", &|arguments| assert_says(&common::fails(arguments, 1), "queries of up to 64"));
    with_design("A", "--gap 2", &|arguments| assert_says(&common::fails(arguments, 2), "fixes the whole design"));
}

#[test]
fn targets_cross_pcie_once_however_many_queries_there_are() {
    // More queries than one pass over the targets takes.
    let input = Input::of(&[&crate::T[..8]; 70], &[crate::random_bases(1, 2047)]);
    let report = crate::common::json(&input.arguments(&format!("{} --score-only", crate::SMALL)));
    // A query is padded to 64 bytes, the target has an end mark, and a result has 16 bytes.
    assert_eq!([&report["pcie_bytes_to_card"], &report["pcie_bytes_from_card"]], [70 * 64 + 2048, 70 * 16]);
}

#[test]
fn the_library_keeps_an_engine_open_across_calls_and_designs() {
    use hdlgen::{Engine, Target, sw};

    let mut engine = Engine::simulator(&Target::new("ku3", 250.0).unwrap());
    let (mut options, read) = (sw::Options::default(), sw::Sequences::new([("q", "GATTACA")]).unwrap());
    // Targets of one length, which only their keys tell apart.
    let targets = ["CCGATTACAC", "GATTCCCCCC"].map(|letters| sw::Sequences::new([("t", letters)]).unwrap());
    for matched in [2, 3] {
        (options.pes, options.scoring.matched, options.scoring.mismatch) = (Some(8), Some(matched), Some(9));
        options.scoring.gap_open = Some(9);
        let design = sw::Design::new(&options).unwrap();
        let score =
            |at: usize| sw::align(&mut engine, &design, &read, &targets[at], Default::default()).unwrap()[0].score;
        assert_eq!([0, 1, 0].map(score), [7 * matched, 4 * matched, 7 * matched]);
    }
    assert!(sw::Sequences::new([("q", "AC\n>smuggled\nGT")]).is_err());
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let targets: Vec<_> = (0..300).map(|seed| crate::random_bases(seed, 20 + seed as usize % 50)).collect();
    let input = Input::of(&[&crate::T[..8]; 3], &targets);
    let table = |threads| crate::common::stdout(&input.arguments(&format!("--engine model --threads {threads}")));
    assert_eq!(table(1).lines().count(), 1 + 3 * 300);
    assert_eq!(table(1), table(999));
}
