//! The published answers, and counts at full size worked out by formula.

use super::common::real_data;
use super::{Counts, cases, report_on};

fn example(name: &str, flags: &str) -> [Counts; 2] {
    cases(&report_on(&format!("examples/intensity/{name}"), flags))
}

/// With L iterations, E of them off the first column.
fn smith_waterman(n: u64, m: u64) -> [Counts; 2] {
    let (l, e) = (n * m - n, (n - 1) * (m - 1));
    [0, 1].map(|improves| [3 * l + 4 * e, 2 * l + 5 * e, 1 + (5 + improves) * e, 6 * e, 4 + (6 + 4 * improves) * e])
}

#[test]
fn vector_addition_has_intensity_one_half() {
    let report = report_on("examples/intensity/vector_add.c", "");
    assert_eq!(cases(&report), [[200, 100, 300, 800, 400]; 2]);
    assert_eq!([&report["best"]["intensity"], &report["worst"]["intensity"]], [0.5, 0.5]);
}

#[test]
fn naive_smith_waterman_has_intensities_1_585_and_1_251() {
    let report = report_on("examples/intensity/sw_naive.c", "");
    assert_eq!(cases(&report), smith_waterman(256, 2048));
    assert_eq!(cases(&report)[0][..3], [3_660_036, 3_657_989, 2_609_926]);
    let rounded = ["best", "worst"].map(|case| format!("{:.3}", report[case]["intensity"].as_f64().unwrap()));
    assert_eq!(rounded, ["1.585", "1.251"]);
    assert_eq!(example("sw_naive.c", "-DN=1001 -D M=2000003"), smith_waterman(1001, 2_000_003));
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_the_courses_own_kernels_give_the_same_answers() {
    let folder = real_data("kernels");
    let count = |name: &str| cases(&report_on(folder.join(name).to_str().unwrap(), ""));
    assert_eq!(count("vector_add.c"), [[200, 100, 300, 800, 400]; 2]);
    assert_eq!(count("sw_naive.c"), smith_waterman(256, 2048));
}

#[test]
#[ignore = "needs the real data in $HDLGEN_SHARED"]
fn real_data_unrolled_pair_distances_of_two_million_particles_are_exact() {
    let path = real_data("kernels/pp_unrolled.cl");
    let (n, lanes, bins) = (2_000_000, 16, 4096);
    let (rounds, left_over) = (1..=n).fold((0, 0), |(rounds, rest), row| (rounds + row / lanes, rest + row % lanes));
    let (pairs, cells) = (rounds * lanes + left_over, bins * lanes);
    let arithmetic = 2 * bins + 3 * cells + 5 * n + rounds + 13 * rounds * lanes + 12 * left_over;
    let comparison = 2 * bins + 2 * cells + n + rounds + pairs;
    let expected = [arithmetic, comparison, 4 * cells + bins + 4 * n + 6 * pairs, 16 * (n + pairs), 4 * bins];
    assert_eq!(cases(&report_on(path.to_str().unwrap(), "")), [expected; 2]);
}

#[test]
fn a_matrix_product_of_4096_is_exact() {
    let [n, n2, n3] = [1, 2, 3].map(|power| 4096u64.pow(power));
    assert_eq!(
        example("matmul.c", "--param n=4096"),
        [[7 * n3 + 3 * n2 + n, n3 + n2 + n, 2 * n3 + n2, 8 * n3, 4 * n2]; 2]
    );
}

#[test]
fn tiles_that_do_not_divide_the_matrix_move_the_right_bytes() {
    let [.., read, written] = example("matmul_tiled.c", "--param n=4100")[0];
    assert_eq!([read, written], [2 * 65 * 4100 * 4100 * 4, 4100 * 4100 * 4]);
}

#[test]
fn work_items_outside_the_image_and_on_its_frame_are_counted_apart() {
    let [.., indexing, read, written] = example("blur.cl", "--global-size 1920,1088 --param width=1920,height=1080")[0];
    let (inner, frame) = (1918 * 1078, 1920 * 1080 - 1918 * 1078);
    assert_eq!([indexing, read, written], [10 * inner + 2 * frame, 9 * inner + frame, inner + frame]);
}

#[test]
fn trips_settle_the_rows_of_a_sparse_matrix() {
    // An entry: the test's + and <, k++, * and +=, and four subscripts. A row: row++, <, starts[row] and y[row].
    let expected = [700 * 4 + 100, 700 + 100, 700 * 4 + 200, 700 * 16 + 400, 400];
    assert_eq!(example("spmv.c", "--param rows=100 --trips 5=7"), [expected; 2]);
}
