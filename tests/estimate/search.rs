//! `estimate sw` and `explore sw` on two files of sequences.

use serde_json::Value;

use crate::common::{Folder, fails, json, real_data, stdout, words};
use crate::{assert_has, number, report};

struct Files {
    paths: [String; 2],
    _folder: Folder,
}

impl Files {
    fn line<'a>(&'a self, command: &'a str, flags: &'a str) -> Vec<&'a str> {
        [vec![command, "sw", &self.paths[0], &self.paths[1]], words(flags)].concat()
    }
}

/// 40 unrelated queries of 200 against 300 targets of 500, of which the first holds the first query.
fn files() -> Files {
    let folder = Folder::new();
    let mut random = fastrand::Rng::with_seed(1);
    let mut made =
        |length| (0..length).map(|_| b"ARNDCQEGHILKMFPSTWYV"[random.usize(..20)] as char).collect::<String>();
    let queries: Vec<_> = (0..40).map(|_| made(200)).collect();
    let targets: Vec<_> =
        (0..300).map(|index| if index == 0 { queries[0].clone() + &made(300) } else { made(500) }).collect();
    let fasta =
        |all: Vec<String>| all.iter().enumerate().map(|(index, it)| format!(">s{index}\n{it}\n")).collect::<String>();
    Files { paths: [folder.file("queries", fasta(queries)), folder.file("targets", fasta(targets))], _folder: folder }
}

fn is_filter(design: &Value) -> bool {
    design["flags"][1] == "filter"
}

#[test]
fn the_hosts_share_is_stated_and_counts_in_the_total() {
    let (files, strict) = (files(), "--core filter --score-bits 7 --min-score 128");
    let found = json(&files.line("estimate", &format!("{strict} --pes 416 --score-only")));
    // Two queries of 13 segments to a chain, and one pair to score.
    let figures = ["passes", "updates", "host_pairs", "host_cells", "host_threads"].map(|key| number(&found, key));
    assert_eq!(figures, [20.0, 8000.0 * 150_000.0, 1.0, 200.0 * 500.0, 16.0]);
    let text = stdout(&files.line("estimate", &format!("{strict} --threads 2")));
    assert_has(&text, &["on 2 threads for 1 pair", "scoring marked pairs", "tracing back"]);

    let all_marked = |threads| format!("--core filter --pes 8192 --min-score 5 --threads {threads}");
    let [one, many] = [1, 64].map(|threads| json(&files.line("estimate", &all_marked(threads))));
    assert!(number(&one, "total_seconds") > number(&one, "host_seconds") && number(&one, "host_pairs") == 12_000.0);
    assert!(number(&one, "total_seconds") > 20.0 * number(&many, "total_seconds"));
}

#[test]
fn explore_takes_the_filter_only_with_a_threshold() {
    let files = files();
    let takes_filter = |flags| is_filter(&json(&files.line("explore", flags))["designs"][0]);
    assert_eq!(["--max-evalue 0.001", "--score-only", "--top-hits 3"].map(takes_filter), [true, false, false]);
    let sized = |flags| report(&format!("explore sw --query-length 200 --queries 400 --target-length 100000 {flags}"));
    assert_eq!(["", "--core filter"].map(|flags| is_filter(&sized(flags)["designs"][0])), [false, true]);
}

#[test]
fn cards_share_a_search() {
    let files = files();
    for flags in ["--core filter --pes 208 --min-score 80 --devices 4", "--pes 64 --top 1 --devices 4"] {
        let found = json(&files.line("estimate", flags));
        assert!((2.5..4.1).contains(&(number(&found, "total_seconds") / number(&found, "shared_seconds"))), "{found}");
    }
}

#[test]
fn what_cannot_be_counted_is_refused() {
    let files = files();
    for (line, code, cause) in [
        (files.line("estimate", "--core filter"), 1, "needs --max-evalue or a --min-score"),
        (files.line("explore", "--format sam"), 2, "where the reads belong"),
        (files.line("estimate", "--targets 5"), 2, "cannot be used with"),
        (words("estimate sw --target-length 5 --min-score 3"), 2, "need the two files"),
    ] {
        assert_has(&fails(&line, code), &[cause]);
    }
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_a_ku3_searches_uniprot_at_900_gcups() {
    let [queries, targets] =
        ["queries_500", "20000"].map(|name| real_data(&format!("data/sequences/uniprot_{name}.fa.gz")));
    let best =
        &report(&format!("explore sw {} {} --max-evalue 0.001", queries.display(), targets.display()))["designs"][0];
    assert_eq!(best["updates"], 245_830u64 * 9_055_569);
    assert!(number(best, "updates") / number(best, "total_seconds") > 900e9, "{best}");
}
