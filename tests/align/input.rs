//! Files as people save them, and bad ones.

use std::io::Write;

use flate2::write::GzEncoder;
use flate2::{Compression, GzBuilder};

use crate::common::{self, words};
use crate::{Input, T, assert_says, lines, scores};

const TARGETS: &str = ">t0\nGGGGACGT\n>t1\nAC\n";
const ANSWERS: [&str; 2] = ["q t0 8 3 6 5 8 4= +", "q t1 4 3 4 1 2 2= +"];

fn gzip(text: &str) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let utf16 = "\u{feff}>q\r\nTTACGT\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let two_members = [gzip(">q\nTTA"), gzip("CGT\n")].concat();
    let texts = ["\u{feff}>q x\r\ntta\r\n\r\ncgu", "My reads\n\n@q\nTTA\nCGT\n+\n@II\n@II\n\n"];
    for saved in [utf16, two_members].into_iter().chain(texts.map(Vec::from)) {
        assert_eq!(lines(&Input::new(saved, TARGETS).model("")), ANSWERS);
    }
}

#[test]
fn gzipped_targets_on_standard_input_serve_every_query() {
    let input = Input::new(">q\nTTACGT\n".repeat(100), "");
    let mut command = common::hdlgen();
    let run = command.args(["align", &input.queries, "-", "--engine", "model"]).write_stdin(gzip(TARGETS)).assert();
    assert_eq!(lines(str::from_utf8(&run.success().get_output().stdout).unwrap()), ANSWERS.repeat(100));
    assert_says(&common::fails(&words("align - -"), 2), "only one of");
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_fastq_files_align_whole_to_themselves() {
    for (name, reads) in [("example_crlf.fastq", 3), ("roche454_mixedcase_wrapped.fastq", 10)] {
        let input = Input::real(name, name);
        let best = lines(&input.model("--top 1 --mode semi-global"));
        assert_eq!(best.iter().filter(|line| words(line)[0] == words(line)[1]).count(), reads);
    }
}

#[test]
fn bad_input_is_named_by_file_and_line_before_anything_is_written() {
    let input = Input::new(">q\nACGT\n", ">t0\nACGT\n>t1\nMKVLE\n");
    let run = common::hdlgen().args(input.arguments("--gap 1")).assert().code(1).stdout("");
    let error = String::from_utf8_lossy(&run.get_output().stderr);
    assert_says(&error, "targets:4: 'L' is not a DNA letter; for proteins pass --matrix BLOSUM62");
}

#[test]
fn files_that_are_missing_empty_or_cut_short_are_errors() {
    let packed = gzip(TARGETS);
    assert_says(&Input::new(">q\nA", &packed[..packed.len() - 6]).stderr("", 1), "cannot read");
    assert_says(&Input::new(TARGETS, "").stderr("", 1), "targets: holds no sequences");
    assert_says(&Input::examples("absent.fa", "reference.fa").stderr("", 1), "cannot read examples/absent.fa");
}

#[test]
fn a_letter_that_the_matrix_lacks_scores_as_its_wildcard_with_a_note() {
    // In BLOSUM62, W against W is 11, and X against C is -2.
    let (input, flags) = (Input::of(&["WUW"], &["WCW"]), "--matrix BLOSUM62 --gap 11");
    assert_eq!(lines(&input.model(flags)), ["q0 t0 20 1 3 1 3 1=1X1= +"]);
    assert_says(&input.stderr(flags, 0), "BLOSUM62 lacks U: scored as its wildcard X (1 in all)");
    assert_says(&input.stderr(&format!("{flags} --both-strands"), 2), "--both-strands is for DNA");
}

#[test]
fn a_protein_is_never_scored_as_dna() {
    let protein = Input::of(&["MKVCAAGHRWSTDY"], &["MKVCAAGHRWSTDY"]);
    for flags in ["--gap-open 11 --gap-extend 1", "--preset dna"] {
        assert_says(&protein.stderr(flags, 1), "queries: under 90% of the letters are A, C, G, T, U or N");
    }
    assert_says(&Input::of(&["MKVLE"], &[T]).stderr("--matrix NUC.4.4 --gap 4", 1), "this is protein");
    assert_says(&Input::of(&["MKVLE"], &[T]).stderr("", 1), "queries holds protein and");
    // NUC.4.4 gives 5 for each base, and 1 for each code of two that includes the base.
    let primer = Input::of(&["GAYTAYAGRCT"], &[T]);
    assert_says(&primer.stderr("", 1), "pass --preset dna --matrix NUC.4.4");
    assert_eq!(scores(&primer.model("--preset dna --matrix NUC.4.4")), [43]);
}

#[test]
fn no_reads_give_the_header_alone() {
    for empty in [Vec::new(), b"\n".to_vec(), gzip("")] {
        let input = Input::new(empty, TARGETS);
        assert_eq!(input.model("").lines().count(), 1);
        assert!(input.model("--format sam").lines().all(|line| line.starts_with('@')));
        assert_says(&input.model("--json"), "\"queries\": 0");
        assert_says(&input.stderr("", 0), "holds no sequences");
    }
}

#[test]
fn a_bgzip_file_without_its_end_marker_is_refused() {
    let block = |text: &str| {
        let mut encoder = GzBuilder::new().extra(*b"BC\x02\0\0\0").write(Vec::new(), Compression::default());
        encoder.write_all(text.as_bytes()).unwrap();
        encoder.finish().unwrap()
    };
    let (cut, end) = ([block(">q\nTTA"), block("CGT\n")].concat(), block(""));
    assert_says(&Input::new(&cut, TARGETS).stderr("", 1), "bgzip's end marker is missing");
    assert_eq!(lines(&Input::new([cut, end].concat(), TARGETS).model("")), ANSWERS);
}

#[test]
fn a_matrix_files_rows_are_the_querys_letters() {
    let input = Input::of(&["A", "C"], &["A", "C"]);
    let matrix = input.folder.file("my matrix", "  A C\nA 5 2\nC 3 7\n");
    let with_matrix = |input: &Input, code| {
        let mut command = common::hdlgen();
        command
            .args(input.arguments("--engine model --gap 1 --matrix"))
            .arg(&matrix)
            .assert()
            .code(code)
            .get_output()
            .clone()
    };
    assert_eq!(scores(&String::from_utf8_lossy(&with_matrix(&input, 0).stdout)), [5, 2, 3, 7]);
    assert_says(&String::from_utf8_lossy(&with_matrix(&Input::of(&["G"], &["A"]), 1).stderr), "has no wildcard");
}

#[test]
fn a_missing_verilator_is_named_with_how_to_install_it() {
    let input = Input::of(&["A"], &["A"]);
    let mut command = common::hdlgen();
    command.args(input.arguments("")).env("PATH", input.folder.root()).env("XDG_CACHE_HOME", input.folder.root());
    let run = command.env_remove("HDLGEN_CACHE").assert().code(1).stdout("");
    assert_says(&String::from_utf8_lossy(&run.get_output().stderr), "install verilator");
}

#[test]
fn more_ports_than_the_board_has_channels_get_a_note_before_the_build() {
    let input = Input::of(&["A"], &["A"]);
    let notes = |flags| {
        let mut command = common::hdlgen();
        command.args(input.arguments(flags)).env("PATH", input.folder.root()).env("HDLGEN_CACHE", input.folder.root());
        String::from_utf8_lossy(&command.assert().code(1).get_output().stderr).into_owned()
    };
    assert_says(&notes("--ports 3"), "3 ports are simulated with a DRAM channel each, but ku3 has only 2");
    assert!(!notes("--ports 2").contains("DRAM channel"));
}
