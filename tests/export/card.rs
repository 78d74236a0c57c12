//! `--engine card` and the C host program, against the files of stand_in.rs. No test opens a real device.

use std::os::unix::fs::MetadataExt;

use assert_cmd::Command;
use serde_json::Value;

use crate::common::{Folder, fails, hdlgen, json, stdout, words};
use crate::stand_in::{Behaviour, CONTROL, StandIn};
use crate::{Export, FILTER, PAIRS, PP, SW, TILED, printed};

fn array() -> (Export, StandIn) {
    let export = Export::new(SW, "ku3");
    let card = StandIn::new(&export, "hdlgen_sw", 64);
    (export, card)
}

fn histogram() -> (Export, StandIn) {
    let export = Export::new(PP, "ku3");
    let card = StandIn::new(&export, "hdlgen_pp", 128);
    (export, card)
}

fn on_card(export: &Export, card: &StandIn, arguments: &[&str]) -> Command {
    let mut command = hdlgen();
    command.args(arguments).args([
        "--design",
        &export.path("design.toml"),
        "--engine",
        "card",
        "--device",
        &card.device,
    ]);
    command
}

fn on_model(export: &Export, arguments: &[&str]) -> String {
    stdout(&[arguments, &["--design", &export.path("design.toml"), "--engine", "model"]].concat())
}

fn c_host(export: &Export, card: &StandIn) -> Command {
    printed(export.make("host").arg("CFLAGS=-O2 -Wall -Wextra -Werror -pedantic"), true);
    let mut command = Command::new(export.path("build/host"));
    command.arg(&card.device);
    command
}

const ONE_JOB: [&str; 4] = ["sim", "sw", "--target-length", "40"];

#[test]
fn the_c_program_gets_the_golden_answer_from_the_simulated_kernel() {
    for (export, mut card) in [array(), histogram()] {
        assert!(card.serve(&mut c_host(&export, &card), Behaviour::Works, 0).starts_with("PASS"));
        // The right answer is still in the memory.
        assert!(card.serve(&mut c_host(&export, &card), Behaviour::Pretends(0), 3).contains("and should be"));
    }
}

#[test]
fn the_c_program_reports_each_fault() {
    let (export, mut card) = histogram();
    let host = |card: &StandIn| c_host(&export, card);
    assert!(card.serve(&mut host(&card), Behaviour::Pretends(2), 3).contains("status 0x2"));
    assert!(card.serve(host(&card).env("WRITE_ERRNO", "5"), Behaviour::Works, 3).contains("cannot write to the card"));
    assert!(printed(export.make("run").env("DEVICE", export.path("none")), false).contains(&export.path("none_user")));
    card.set(0x10c, 1);
    assert!(card.serve(&mut host(&card), Behaviour::Works, 3).contains("another design: its fingerprint"));
}

#[test]
fn align_gives_the_alignments_that_were_worked_out_by_hand() {
    let (export, mut card) = array();
    let query = export.scratch.file("query.fa", ">q\nACGTTGCAAG\n");
    let targets = export.scratch.file("targets.fa", ">exact\nTTACGTTGCAAGTT\n>gap\nACGTTCGCAAG\n");
    let stats = export.scratch.path("stats.json");
    let mut align = on_card(&export, &card, &["align", &query, &targets, "--stats", &stats]);
    let table = card.serve(&mut align, Behaviour::Works, 0);
    let rows: Vec<_> = table.lines().skip(1).map(words).collect();
    assert_eq!(rows, [words("q exact 20 1 10 3 12 10= +"), words("q gap 19 1 10 1 11 5=1D5= +")]);
    let stats: Value = serde_json::from_str(&export.scratch.read("stats.json")).unwrap();
    assert!(stats["source"] == "card" && stats["cycles"].as_u64() > Some(3 * 25), "{stats}");
}

#[test]
fn a_filter_card_finds_the_hits_under_two_scorings_and_is_not_taken_for_scan() {
    let export = Export::new(FILTER, "ku3");
    let mut card = StandIn::new(&export, "hdlgen_sw", 64);
    let query = export.scratch.file("query.fa", ">q\nACGTTGCAAG\n");
    let targets = export.scratch.file("targets.fa", ">exact\nTTACGTTGCAAGTT\n>none\nCCCC\n>gap\nACGTTCGCAAG\n");
    let (exact, gap) = ("q exact 20 1 10 3 12 10= +", "q gap 19 1 10 1 11 5=1D5= +");
    for (preset, hits) in [("course", vec![exact, gap]), ("dna", vec![exact])] {
        let mut align = on_card(&export, &card, &["align", &query, &targets, "--min-score", "19", "--preset", preset]);
        let table = card.serve(&mut align, Behaviour::Works, 0);
        assert_eq!(table.lines().skip(1).map(|line| words(line).join(" ")).collect::<Vec<_>>(), hits);
    }
    let device = card.device.clone();
    let refusal = card.serve(hdlgen().args(["align", &query, &targets, "--device", &device]), Behaviour::Works, 3);
    assert!(refusal.contains("the hardware is another design"), "{refusal}");
}

#[test]
fn a_pairs_card_aligns_a_list_and_a_simulator_takes_over_if_it_breaks_down() {
    let export = Export::new(PAIRS, "ku3");
    let mut card = StandIn::new(&export, "hdlgen_sw", 64);
    assert!(card.serve(&mut c_host(&export, &card), Behaviour::Works, 0).starts_with("PASS"));
    let queries = export.scratch.file("queries.fa", ">q\nACGTTGCAAG\n".repeat(2));
    let targets = export.scratch.file("targets.fa", ">exact\nTTACGTTGCAAGTT\n>gap\nACGTTCGCAAG\n");
    let (command, result) = (["align", &queries, &targets, "--pairwise"], export.scratch.path("result.txt"));
    let table = card.serve(&mut on_card(&export, &card, &command), Behaviour::Works, 0);
    let rows: Vec<_> = table.lines().skip(1).map(words).collect();
    assert_eq!(rows, [words("q exact 20 1 10 3 12 10= +"), words("q gap 19 1 10 1 11 5=1D5= +")]);
    assert!(card.serve(&mut on_card(&export, &card, &command), Behaviour::Pretends(0b10), 3).contains("read_error"));

    // Verilator must not build with the stand-in's driver preloaded.
    let design = export.path("design.toml");
    stdout(&[&command[..], &["--design", &design]].concat());
    let mut both = hdlgen();
    both.args(command).args(["--design", &design, "-o", &result, "--device", &card.device, "--device", "sim"]);
    card.serve(&mut both, Behaviour::Pretends(0b10), 0);
    assert_eq!(export.scratch.read("result.txt"), on_model(&export, &command));
}

#[test]
fn histogram_and_spectrum_give_what_the_model_gives() {
    let (export, mut card) = histogram();
    let atoms = export.scratch.file("atoms.xyz", "5\n\nC 0 0 0\nO 1.2 0 0\nN 0 1.5 0\nC 1 1 1\nO 0 0 2\n");
    for command in [vec!["histogram", &atoms, "--bin-width", "0.125"], vec!["spectrum", &atoms, "--bin-width", "0.25"]]
    {
        let result = export.scratch.path("result.txt");
        card.serve(on_card(&export, &card, &command).args(["-o", &result]), Behaviour::Works, 0);
        assert_eq!(export.scratch.read("result.txt"), on_model(&export, &command));
    }
}

#[test]
fn a_tiled_card_gives_the_models_histogram_and_is_not_taken_for_rows() {
    let export = Export::new(TILED, "ku3");
    let mut card = StandIn::new(&export, "hdlgen_pp", 128);
    let ball = export.scratch.file("ball.txt", stdout(&words("sphere --particles 30 --max-weight 2")));
    let (command, result) = (["histogram", &ball, "--bin-width", "0.25"], export.scratch.path("result.txt"));
    card.serve(on_card(&export, &card, &command).args(["-o", &result]), Behaviour::Works, 0);
    assert_eq!(export.scratch.read("result.txt"), on_model(&export, &command));
    let device = card.device.clone();
    let refusal = card.serve(hdlgen().args(command).args(["--device", &device]), Behaviour::Works, 3);
    assert!(refusal.contains("the hardware is another design"), "{refusal}");
}

#[test]
fn the_suite_is_an_acceptance_test_on_a_card() {
    // Icarus has time for a few of its cases, each in all three placements.
    let (array, histogram) = (array(), histogram());
    for ((export, mut card), kernel, cases) in [(array, "sw", "a query of 9"), (histogram, "pp", "corners against")] {
        let suite = |card: &StandIn| on_card(&export, card, &["sim", kernel, "--only", cases]);
        let report = card.serve(&mut suite(&card), Behaviour::Works, 0);
        assert!(report.starts_with("PASS") && report.contains(" 3 checks") && report.contains("(card,"), "{report}");
        let report = card.serve(&mut suite(&card), Behaviour::Pretends(0), 3);
        assert!(report.contains("to run it alone") && !report.contains("--waves"), "{report}");
    }
}

#[test]
fn another_bitstream_is_refused_before_anything_is_written() {
    let (export, mut card) = array();
    let reads = export.scratch.file("reads.fa", ">a\nACGT\n");
    let device = card.device.clone();
    let other = |arguments: &[&str]| {
        let mut command = hdlgen();
        command.args(arguments).args(["--engine", "card", "--device", &device]);
        command
    };
    let message = card.serve(&mut other(&["align", &reads, &reads]), Behaviour::Works, 3);
    assert!(message.contains("its pes is 4, not 32") && message.contains("--design"), "{message}");
    let scores = [&["sim"], &words(SW)[..], &["--match", "3"]].concat();
    assert!(card.serve(&mut other(&scores), Behaviour::Works, 3).contains("fingerprint"));
    assert!(card.serve(&mut other(&["sim", "pp", "--particles", "9"]), Behaviour::Works, 3).contains("kernel \"sw\""));
    for (magic, complaint) in [(0, "no hdlgen kernel"), (u32::MAX, "does not answer")] {
        card.set(0x100, magic);
        assert!(card.serve(&mut on_card(&export, &card, &ONE_JOB), Behaviour::Works, 3).contains(complaint));
    }
    assert_eq!((card.memory.metadata().unwrap().blocks(), card.get(0x10), card.get(0x18)), (0, 0, 0));
}

#[test]
fn a_card_that_misbehaves_ends_in_a_clear_error() {
    let (export, mut card) = array();
    let job = |card: &StandIn| on_card(&export, card, &ONE_JOB);
    card.serve(&mut job(&card), Behaviour::Works, 0);
    for (behaviour, complaint) in [
        // The right answer is still in the memory.
        (Behaviour::Pretends(0), "failed: query 1 against target 1"),
        (Behaviour::Pretends(0b100), "write_error"),
        (Behaviour::Pretends(1 << 31), "unknown bits"),
        (Behaviour::Vanishes, "does not answer"),
    ] {
        let message = card.serve(&mut job(&card), behaviour, 3);
        assert!(message.contains(complaint), "{message}");
    }
    assert!(card.serve(job(&card).args(["--timeout", "0.05"]), Behaviour::Hangs, 3).contains("not done after 50 ms"));
    assert_eq!(card.get(CONTROL), 1);
    let written = card.memory.metadata().unwrap().modified().unwrap();
    assert!(printed(&mut job(&card), false).contains("not idle"));
    assert_eq!(card.memory.metadata().unwrap().modified().unwrap(), written);

    let reads = export.scratch.file("reads.fa", ">a\nACGT\n");
    let mut align = on_card(&export, &card, &["align", &reads, &reads, "-o", &export.path("out.tsv")]);
    assert!(card.serve(&mut align, Behaviour::Pretends(0b10), 3).contains("ended with read_error"));
    assert!(!export.has("out.tsv"));
}

#[test]
fn a_transfer_that_fails_names_its_file_and_its_cause() {
    let (export, mut card) = array();
    let job = |card: &StandIn| on_card(&export, card, &ONE_JOB);
    let message = card.serve(job(&card).env("WRITE_ERRNO", "512"), Behaviour::Works, 3);
    assert!(message.contains("card_h2c_0: the DMA timed out"), "{message}");
    let message = card.serve(job(&card).env("READ_ERRNO", "5"), Behaviour::Works, 3);
    assert!(message.contains("card_c2h_0: Input/output error"), "{message}");

    std::fs::remove_file(export.scratch.path("card_c2h_0")).unwrap();
    assert!(card.serve(&mut job(&card), Behaviour::Works, 1).contains("card_c2h_0: No such file"));
    export.scratch.file("card_c2h_0", "");
    assert!(card.serve(&mut job(&card), Behaviour::Works, 3).contains("the transfer stopped short"));

    card.registers.lock().unwrap();
    assert!(card.serve(&mut job(&card), Behaviour::Works, 1).contains("another program is using"));
}

#[test]
fn both_hosts_say_which_memory_has_not_calibrated_when_the_dma_times_out() {
    let (export, mut card) = array();
    for (register, cause) in [
        (0x4844_4c02, "channel 0 has not calibrated"),
        (0x4844_4c01, "channel 1 has not calibrated"),
        (0x4844_4c03, "the memory has calibrated"),
        // A block design of the user's own.
        (0xffff_ffff, "may not have calibrated"),
    ] {
        card.set(0x8000, register);
        for mut host in [on_card(&export, &card, &ONE_JOB), c_host(&export, &card)] {
            let message = card.serve(host.env("WRITE_ERRNO", "512"), Behaviour::Works, 3);
            assert!(message.contains("the DMA timed out") && message.contains(cause), "{message}");
        }
    }
}

#[test]
fn a_simulator_redoes_the_work_of_a_card_that_breaks_down_but_a_wrong_answer_ends_the_run() {
    let (export, mut card) = histogram();
    let atoms = export.scratch.file("atoms.xyz", "5\n\nC 0 0 0\nC 1.2 0 0\nC 0 1.5 0\nC 1 1 1\nC 0 0 2\n");
    let (command, result) = (["histogram", &atoms, "--bin-width", "0.125"], export.scratch.path("result.txt"));
    let mut both = hdlgen();
    both.args(command).args(["--design", &export.path("design.toml"), "-o", &result]);
    both.args(["--device", &card.device, "--device", "sim"]);
    // Verilator must not build with the stand-in's driver preloaded.
    stdout(&[&command[..], &["--design", &export.path("design.toml")]].concat());
    let mut expect = |card: &mut StandIn, behaviour, has_failed: bool| {
        let notes = card.serve(&mut both, behaviour, 0);
        assert_eq!(notes.contains("card failed, and the other devices do its work"), has_failed, "{notes}");
        assert_eq!(export.scratch.read("result.txt"), on_model(&export, &command));
        std::fs::remove_file(&result).unwrap();
    };
    expect(&mut card, Behaviour::Works, false);
    expect(&mut card, Behaviour::Vanishes, true);
    expect(&mut card, Behaviour::Pretends(0b10), true);
    let magic = card.get(0x100);
    card.set(0x100, u32::MAX);
    expect(&mut card, Behaviour::Works, true);
    card.set(0x100, magic);
    assert!(card.serve(&mut both, Behaviour::Pretends(0), 3).contains("card gave a wrong answer"));
    assert!(card.serve(both.args(["--timeout", "0.05"]), Behaviour::Hangs, 0).contains("not done after 50 ms"));
}

#[test]
fn the_cards_flags_go_with_the_card() {
    let folder = Folder::new();
    let device = folder.path("card");
    assert!(fails(&["sim", "sw", "--pes", "2", "--device", &device], 1).contains("card_user: No such file"));
    let on_card =
        |flags| [&["sim", "sw", "--pes", "4", "--engine", "card", "--device", &device], &words(flags)[..]].concat();
    assert!(fails(&on_card("--waves w.fst"), 2).contains("only with --engine sim"));
    assert!(fails(&on_card("--timeout 0"), 2).contains("above 0"));
    assert!(fails(&on_card("--ports 4"), 1).contains("4 memory ports"));
    assert!(fails(&on_card(""), 1).contains("load the XDMA driver"));
}

/// Icarus is too slow to fill even the smallest memory, so this runs the same host code on Verilator.
#[test]
#[ignore = "slow: `make verify` runs it"]
fn targets_larger_than_the_memory_are_aligned_in_pieces() {
    let folder = Folder::new();
    let board = stdout(&["boards", "ku3", "--toml"]).replace("channel_mib = 8192", "channel_mib = 1");
    let (board, mut random) = (folder.file("small.toml", board), fastrand::Rng::with_seed(5));
    let mut letters = |count| (0..count).map(|_| char::from(b"ACGT"[random.usize(..4)])).collect::<String>();
    // The query lies across the middle of a target that is longer than the memory.
    let (query, flanks) = (letters(32), [letters(550_000), letters(550_000)]);
    let targets = format!(">short\n{}\n>long\n{}{query}{}\n", &query[..20], flanks[0], flanks[1]);
    let (query, targets) = (folder.file("query.fa", format!(">q\n{query}\n")), folder.file("targets.fa", targets));
    let report = json(&["align", &query, &targets, "--pes", "32", "--board", &board]);
    let ends = |hit: &Value| ["score", "target_start", "target_end"].map(|key| hit[key].as_u64().unwrap());
    let hits: Vec<_> = report["alignments"].as_array().unwrap().iter().map(ends).collect();
    assert_eq!(hits, [[40, 1, 20], [64, 550_001, 550_032]]);
    assert!(report["passes"].as_u64() >= Some(4));
}
