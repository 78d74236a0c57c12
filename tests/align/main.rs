//! `hdlgen align`, through the binary.

mod answers;
mod blast;
mod candidates;
#[path = "../common/mod.rs"]
pub mod common;
mod devices;
mod filter;
mod formats;
mod input;
mod mapping;
mod mates;
mod oracle;
mod pairwise;
mod random;
mod sam;
mod search;

use common::{Folder, words};

/// Builds are slow, so the tests share these small designs.
const SMALL: &str = "--pes 32 --preset course";
const COURSE: &str = "--preset course";
const AFFINE: &str = "--pes 5 --max-query 64 --match 2 --mismatch 3 --gap-open 3 --gap-extend 1 --arrays 2";
const PROTEIN: &str = "--pes 8 --max-query 256 --matrix BLOSUM62 --gap-open 11 --gap-extend 1";

/// A file of queries and one of targets.
struct Input {
    folder: Folder,
    queries: String,
    targets: String,
}

impl Input {
    fn new(queries: impl AsRef<[u8]>, targets: impl AsRef<[u8]>) -> Self {
        let folder = Folder::new();
        Self { queries: folder.file("queries", queries), targets: folder.file("targets", targets), folder }
    }

    /// Named q0, q1... and t0, t1...
    fn of(queries: &[impl AsRef<str>], targets: &[impl AsRef<str>]) -> Self {
        fn fasta(prefix: char, all: &[impl AsRef<str>]) -> String {
            all.iter().enumerate().map(|(index, letters)| format!(">{prefix}{index}\n{}\n", letters.as_ref())).collect()
        }
        Self::new(fasta('q', queries), fasta('t', targets))
    }

    fn examples(queries: &str, targets: &str) -> Self {
        Self { folder: Folder::new(), queries: format!("examples/{queries}"), targets: format!("examples/{targets}") }
    }

    fn real(queries: &str, targets: &str) -> Self {
        let path = |name| common::real_data(&format!("data/sequences/{name}")).to_str().unwrap().to_owned();
        Self { queries: path(queries), targets: path(targets), folder: Folder::new() }
    }

    fn arguments<'a>(&'a self, flags: &'a str) -> Vec<&'a str> {
        [vec!["align", &self.queries, &self.targets], words(flags)].concat()
    }

    #[track_caller]
    fn model(&self, flags: &str) -> String {
        common::stdout(&self.arguments(&format!("{flags} --engine model")))
    }

    /// The simulated hardware's output, which the model must give byte for byte.
    #[track_caller]
    fn hardware(&self, flags: &str) -> String {
        let simulated = common::stdout(&self.arguments(flags));
        assert_eq!(simulated, self.model(flags), "the engines differ with {flags}");
        simulated
    }

    /// The model's output, merged from three shards.
    #[track_caller]
    fn in_shards(&self, flags: Vec<&str>) -> String {
        let (command, shards) = ([self.arguments("--engine model"), flags].concat(), ["1/3", "2/3", "3/3"]);
        let parts = shards.map(|shard| self.folder.path(&shard[..1]));
        for (shard, part) in shards.iter().zip(&parts) {
            common::stdout(&[&command[..], &["--shard", shard, "-o", part]].concat());
        }
        common::stdout(&[&command[..], &["--merge"], &parts.each_ref().map(String::as_str)].concat())
    }

    /// The notes of a run that succeeds, or the error of one that does not.
    #[track_caller]
    fn stderr(&self, flags: &str, code: i32) -> String {
        common::fails(&self.arguments(&format!("{flags} --engine model")), code)
    }
}

/// 50 letters in which no 8 come twice.
const T: &str = "GATTACAGGCTTAACCGTATGCCATAGGTCAATCGGATCCTAGCATTGAC";

fn random_bases(seed: u64, length: usize) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length).map(|_| ['A', 'C', 'G', 'T'][random.usize(..4)]).collect()
}

fn reverse_complement(bases: &str) -> String {
    String::from_utf8(bio::alphabets::dna::revcomp(bases.as_bytes())).unwrap()
}

/// These fields, from 0, of each of a SAM's records.
fn records(sam: &str, fields: &[usize]) -> Vec<String> {
    let pick = |line: &str| fields.iter().map(|&at| words(line)[at]).collect::<Vec<_>>().join(" ");
    sam.lines().filter(|line| !line.starts_with('@')).map(pick).collect()
}

/// A TSV's lines after the header, with spaces for tabs.
fn lines(tsv: &str) -> Vec<String> {
    tsv.lines().skip(1).map(|line| line.replace('\t', " ")).collect()
}

fn scores(tsv: &str) -> Vec<i32> {
    lines(tsv).iter().map(|line| words(line)[2].parse().unwrap()).collect()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in {text:?}");
}
