//! The roofline, as numbers and as SVG.

use std::fs;

use crate::common::{Folder, fails, hdlgen, stdout, words};
use crate::{assert_has, number, report};

/// The chart of a command line, whose `extra` arguments may hold spaces.
fn chart(line: &str, extra: &[&str]) -> String {
    let folder = Folder::new();
    stdout(&[&words(line)[..], extra, &["--plot", &folder.path("chart.svg")]].concat());
    folder.read("chart.svg")
}

#[test]
fn naive_smith_waterman_is_memory_bound_on_the_7v3_and_the_array_is_far_to_its_right() {
    let board = &report("roofline --board 7v3 --point worst=1.251 --point best=1.585")["boards"][0];
    for (point, gops) in board["points"].as_array().unwrap().iter().zip([13.35, 16.91]) {
        assert_eq!(point["bound"], "memory");
        assert!((number(point, "attainable_gops") - gops).abs() < 0.01);
    }
    // (433,200 / 32 + 3,600) operations in each of 250 million cycles.
    assert_eq!(board["roof_gops"], 4284.375);
    assert!(number(&report("estimate sw --target-length 1000000 --board 7v3"), "intensity") > 40.0 * 1.585);
}

#[test]
fn each_command_draws_the_slope_the_roof_and_its_points() {
    let roof = ["<svg", "1 channel x 12.8 GB/s peak", "(331,680 LUTs / 32 + 2,760 DSPs) x 250 MHz", "GOPS"];
    let ceiling = "64 lanes x 250 MHz x 20 operations = 320 GOPS";
    for (line, own) in [
        (
            "roofline --board 7v3 ku3 --point a=1 --point b=50,400",
            &["7v3: 1 channel x 10.67", "10.67 to 12.8 GOPS", "b: 50"][..],
        ),
        ("estimate pp --lanes 64 --particles 9000", &[ceiling, "64 lanes: "]),
        ("explore pp --lanes 64 --particles 9000", &[ceiling, "#1, 64 lanes: "]),
    ] {
        assert_has(&chart(line, &[]), &[&roof[..], own].concat());
    }
}

#[test]
fn the_chart_in_the_docs_is_what_its_command_draws() {
    let read = |name: &str| fs::read_to_string(format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let page = read("estimating.md").replace("\\\n", "");
    let command = page.lines().find_map(|line| line.strip_suffix("--plot docs/figures/roofline.svg")).unwrap();
    let arguments = shlex::split(command).unwrap();
    assert!(
        chart("", &arguments.iter().skip(1).map(String::as_str).collect::<Vec<_>>()) == read("figures/roofline.svg")
    );
}

#[test]
fn a_label_stays_text() {
    let svg = chart("roofline --board ku3 --point", &["<b> & co=2"]);
    assert!(svg.contains("&lt;b&gt; &amp; co") && !svg.contains("<b>"));
}

#[test]
fn a_bad_point_is_refused() {
    for point in ["naive", "naive=0", "naive=nan", "naive=1,", "naive=1,2,3"] {
        assert_has(&fails(&["roofline", "--board", "ku3", "--point", point], 2), &[point]);
    }
}

#[test]
fn a_point_above_the_slope_gets_a_warning() {
    let warning = |point| hdlgen().args(["roofline", "--board", "7v3", "--point", point]).output().unwrap().stderr;
    assert_has(&String::from_utf8_lossy(&warning("naive=1,585")), &["585 GB/s", "10.67", "comma"]);
    assert!(warning("naive=1.585,16").is_empty());
}
