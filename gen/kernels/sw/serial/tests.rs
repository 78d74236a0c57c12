//! A core's folder, its template and its flags are enough for every command that takes a design.

use std::fs;

use crate::cli::run_line;
use crate::support::errors::Usage;

#[test]
fn the_example_core_is_generated_checked_estimated_explored_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let run = |line: &str| run_line(&line.replace('@', &format!("{}/", folder.path().display())));
    let read = |name: &str| fs::read_to_string(folder.path().join(name)).unwrap();
    for line in [
        "sw --core serial --length-bits 5 -o @serial.v",
        "export sw --core serial --length-bits 5 -o @project",
        "sim sw --design @project/design.toml",
        "sim sw --design @project/design.toml --target-length 3000 --stats @stats.json",
        "estimate sw --design @project/design.toml --target-length 3000 --plot @estimate.svg",
        "explore sw --query-length 20 --target-length 3000 --core serial --plot @explore.svg",
    ] {
        run(line).unwrap_or_else(|error| panic!("{line}: {error:#}"));
    }
    assert_eq!(read("serial.v"), read("project/rtl/hdlgen_sw.v"));
    // 3,000 rows of 31 cells, and a cycle before each.
    let cycles = serde_json::from_str::<serde_json::Value>(&read("stats.json")).unwrap()["cycles"].as_u64();
    assert!((96_000..96_400).contains(&cycles.unwrap()));
    assert!(read("estimate.svg").contains("1 PE x 250 MHz") && read("explore.svg").contains("1 PE x 250 MHz"));
    for line in ["sw --core serial --pes 4", "align examples/reads.fastq examples/reference.fa --core serial"] {
        assert!(run(line).unwrap_err().is::<Usage>(), "{line}");
    }
}
