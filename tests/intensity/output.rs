//! What is printed and drawn, and files as people save them.

use std::fs;

use serde_json::json;

use super::common::{Folder, fails, hdlgen, json, stdout, words};
use super::{cases, report, report_on};

#[test]
fn arrays_and_lines_have_their_shares() {
    let best = &report_on("examples/intensity/vector_add.c", "--explain")["best"];
    let array = |name, read, written| json!({ "name": name, "bytes_read": read, "bytes_written": written });
    assert_eq!(best["arrays"], json!([array("x", 400, 0), array("y", 400, 0), array("sum", 0, 400)]));
    let shares: Vec<_> =
        best["lines"].as_array().unwrap().iter().map(|line| (line["line"].clone(), super::counts(line))).collect();
    assert_eq!(shares, [(json!(7), [100, 100, 0, 0, 0]), (json!(8), [100, 0, 300, 800, 400])]);
}

#[test]
fn a_kernel_with_no_operation_is_memory_bound() {
    for source in ["void k(int *a) { }", "int k(int x) { return x; }"] {
        let found = report(source, "--board ku3");
        assert_eq!((&found["intensity"], &found["bound"]), (&json!(0.0), &json!("memory")), "{source}");
    }
}

#[test]
fn a_board_bounds_by_memory_or_by_compute() {
    let slow = report_on("examples/intensity/vector_add.c", "--board ku3");
    assert_eq!((&slow["attainable_gops"], &slow["bound"]), (&json!(0.5 * 12.8), &json!("memory")));
    assert_eq!(report_on("examples/intensity/vector_add.c", "--board ku3 --channels 2")["attainable_gops"], 12.8);
    let on_chip = report("int k(int x) { return x + 1; }", "--board ku3 --clock 200");
    assert_eq!((&on_chip["intensity"], &on_chip["bound"]), (&json!(null), &json!("compute")));
    assert_eq!(on_chip["attainable_gops"], (331_680.0 / 32.0 + 2760.0) / 5.0);
}

#[test]
fn several_files_give_several_points() {
    let folder = Folder::new();
    let command = "intensity examples/intensity/matmul.c examples/intensity/matmul_tiled.c --param n=4096 --plot";
    let report = json(&[&words(command)[..], &[&folder.path("roofline.svg")]].concat());
    assert_eq!([0, 1].map(|kernel| report["kernels"][kernel]["function"].clone()), ["matmul", "matmul_tiled"]);
    let chart = folder.read("roofline.svg");
    for label in ["matmul", "matmul_tiled"] {
        assert!(chart.lines().any(|line| line == label), "no point is labelled {label}");
    }
    assert_eq!(chart.matches("<polygon").count(), 1, "one arrow's head");
}

#[test]
fn versions_of_one_name_are_told_apart_by_their_folders() {
    let folder = Folder::new();
    let paths = [("first", "int"), ("second", "char")].map(|(version, ty)| {
        fs::create_dir_all(folder.path(&format!("{version}/final"))).unwrap();
        folder.file(&format!("{version}/final/k.c"), format!("void k({ty} *a) {{ *a = 0; }}"))
    });
    let table = stdout(&["intensity", &paths[0], &paths[1]]);
    let rows: Vec<Vec<&str>> = table.lines().skip(2).map(words).collect();
    assert_eq!(rows, [words("first both 1 4 1 0.25"), words("second both 1 1 1 1")]);
}

#[test]
fn an_estimate_must_be_one_and_for_a_board_of_the_chart() {
    let folder = Folder::new();
    let estimate = folder.file("e.json", stdout(&words("estimate pp --particles 99 --board 7v3 --json")));
    let refusal = |file| fails(&["intensity", "examples/intensity/vector_add.c", "--board=ku3", "--estimate", file], 1);
    assert!(refusal(&estimate).contains("add --board 7v3"));
    assert!(refusal(&folder.file("other.json", "{}")).contains("not what `hdlgen estimate --json` prints"));
}

#[test]
fn a_helper_may_be_in_a_linked_file() {
    let folder = Folder::new();
    let helper = folder.file("fill ü.c", "void fill(short *a) {\n while (*a) *a = 0; }");
    let kernel = folder.file("k.c", "void fill(short *); void k(short *a) { fill(a); }");
    let report = json(&["intensity", &kernel, "--link", &helper, "--trips", "fill ü.c:2=3"]);
    assert_eq!(cases(&report), [[0, 0, 6, 6, 6]; 2]);
}

#[test]
fn headers_are_found_beside_the_file_and_through_the_flag() {
    let (folder, library) = (Folder::new(), Folder::new());
    folder.file("size.h", "\u{feff}#define N 7\r\n");
    library.file("length.h", "static int length(char *s) {\r\n int n = 0;\r\n while (s[n]) n++;\r\n return n; }");
    let path = folder.file(
        "k.c",
        "#include \"size.h\"\n#include <length.h>\nvoid k(char *s) { for (int i = 0; i < N; i++) length(s); }",
    );
    let report = json(&["intensity", &path, "-I", &library.path(""), "--trips", "length.h:3=10"]);
    assert_eq!(cases(&report), [[77, 7, 70, 70, 0]; 2]);
}

#[test]
fn headers_count_the_same_however_they_were_saved() {
    let (folder, library) = (Folder::new(), Folder::new());
    folder.file("sizes.h", "\u{feff}#include \"rows.h\"\r\n#include <fill.h>\r\n");
    folder.file("rows.h", b"// L\xe4nge, in Latin-1\r\n#define ROWS 7\r\n");
    library.file("fill.h", "static void fill(char *s) {\r\n while (*s) *s = 0; }");
    let source = b"#include \"sizes.h\"\nvoid k(char *s) {\n for (int i = 0; i < ROWS; i++)\n fill(s); }";
    let report = json(&["intensity", &folder.file("k.c", source), "-I", &library.path(""), "--trips", "fill.h:2=10"]);
    assert_eq!(cases(&report), [[7, 7, 140, 70, 70]; 2]);
    // A compiler cannot read this one either.
    folder.file("sizes.h", "\u{feff}#define ROWS 7\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>());
    assert!(fails(&["intensity", &folder.path("k.c")], 1).contains("sizes.h"));
}

#[test]
fn a_macro_that_no_file_mentions_gets_a_note() {
    let run = hdlgen().args(words("intensity examples/intensity/vector_add.c -DN=8 -DSIZE=8")).assert().success();
    run.stderr("note: -D SIZE changed nothing: no file mentions SIZE\n");
}

#[test]
fn a_file_counts_the_same_however_it_was_saved() {
    let text = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/intensity/spmv.c")).unwrap();
    let saved: [Vec<u8>; 6] = [
        format!("\u{feff}{text}").into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        text.replace("    ", "\t").trim_end().into(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"/* Gr\xf6\xdfe */", text.as_bytes()].concat(),
    ];
    for bytes in saved {
        let report = report_on(&Folder::new().file("My \"Kernel\".C", bytes), "--param rows=100 --trips 5=7");
        assert_eq!(cases(&report), [[2900, 800, 3000, 11_600, 400]; 2]);
    }
}
