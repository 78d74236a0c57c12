//! Whole kernels. Each expected count is from a run of the kernel, compiled by GCC with a counter at every operator.

use super::{Counts, cases, report_on};

/// A file in `tests/intensity/kernels`, its flags and its counts.
pub const KERNELS: [(&str, &str, Counts); 4] = [
    ("convolution.c", "--param height=11,width=14,depth=3,stride=2", [43_920, 14_718, 5034, 7488, 168]),
    ("fft.c", "--param n=256", [19_432, 1797, 8672, 34_688, 18_304]),
    ("machine.c", "--param n=1000", [2500, 1000, 2333, 1995, 7497]),
    ("reduction.cl", "--global-size 256 --local-size 32 --param n=1000", [4032, 3816, 2768, 4000, 32]),
];

#[test]
fn kernels_count_as_they_run() {
    for (name, flags, expected) in KERNELS {
        assert_eq!(cases(&report_on(&format!("tests/intensity/kernels/{name}"), flags)), [expected; 2], "{name}");
    }
}
