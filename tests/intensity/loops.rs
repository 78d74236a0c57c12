//! Loops far too long to step through, and loops that data ends. Every expected count is by formula.

use super::{cases, exact, report};

/// How often `*a = 0` runs.
#[track_caller]
fn stores(statements: &str, n: u64) -> u64 {
    exact(&format!("void k(char *a, long n) {{ {statements} }}"), &format!("--param n={n}"))[4]
}

#[test]
fn triangular_nests_are_summed() {
    let n = 1_000_000;
    let nest = "long i, j, k; for (i = 0; i < n; i++) for (j = 0; j < i; j++) for (k = j; k-- > 0;) *a = 0;";
    assert_eq!(stores(nest, n), n * (n - 1) * (n - 2) / 6);
    let band = "for (int i = 0; i < n; i++) for (int j = 0; j < n; j++) if (abs(i - j) <= 50) *a = 0;";
    assert_eq!(stores(band, n), 101 * n - 50 * 51);
}

#[test]
fn strides_tiles_and_remainders_are_summed() {
    let n = 1_000_000_007;
    assert_eq!(stores("for (long t = 0; t < n; t += 48) for (long i = t; i < min(t + 48, n); i++) *a = 0;", n), n);
    assert_eq!(
        stores("for (long i = 0; i < n; i++) if (i % 3 == 0 || (i & 7) == 0) *a = 0;", n),
        n / 3 + n / 8 - n / 24 + 1
    );
    assert_eq!(stores("for (long i = 0; i < n; i++) for (long j = 0; j < i; j += 2) *a = 0;", n), n * n / 4);
    let cube = "for (long p = 0; p < n * n * n; p++) if (p % n > 0 && p / n % n > 0 && p / n / n > 0) *a = 0;";
    assert_eq!(stores(cube, 100_000), 99_999u64.pow(3));
}

#[test]
fn triangular_tiles_are_summed() {
    let nest = "for (long x = 0; x < n; x += 8) for (long y = 0; y <= x; y += 8) for (long z = 0; z <= y; z += 8)
        for (long i = x; i < min(x + 8, n); i++) for (long j = y; j < min(y + 8, i); j++)
        for (long l = z; l < min(z + 8, j); l++) *a = 0;";
    let n = 100_003;
    assert_eq!(stores(nest, n), n * (n - 1) * (n - 2) / 6);
}

#[test]
fn the_butterflies_of_an_fft_are_summed() {
    let stages =
        "for (long m = 2; m <= n; m <<= 1) for (long i = 0; i < n; i += m) for (long j = 0; j < m / 2; j++) *a = 0;";
    assert_eq!(stores(stages, 1 << 40), 40 << 39);
    assert_eq!(
        stores("for (int s = 0; s < (int)log2(n); s++) for (long i = 0; i < 1l << s; i++) *a = 0;", 1 << 40),
        (1 << 40) - 1
    );
}

#[test]
fn counters_that_wrap_and_pointers_that_walk_or_swap_are_summed() {
    let n = 1_000_000;
    let window =
        "int x = 0, y = 0; for (long p = 0; p < n * n; p++) { if (x > 1 && y > 1) *a = 0; if (++x == n) x = 0, y++; }";
    assert_eq!(stores(window, n), (n - 2) * (n - 2));
    assert_eq!(stores("char *end = a + n * n; while (a != end) *a++ = 0;", n), n * n);
    let swap = "char t[1], *b = t; for (long i = 0; i <= n * n; i++) { *a = 0; char *c = a; a = b; b = c; }";
    assert_eq!(stores(swap, n), n * n / 2 + 1);
    assert_eq!(stores("for (unsigned i = n; i < n + 1; i--) *a = 0;", n), n + 1);
}

#[test]
fn a_long_kernel_stays_within_the_usual_effort() {
    let loops = "for (int i = 0; i < 1000; i++) if (i % 4 && a[i]) a[i] = 0;\n".repeat(1500);
    let [best, worst] = cases(&report(&format!("void k(char *a) {{ {loops} }}"), ""));
    assert_eq!([best[3], best[4], worst[4]], [1500 * 750, 0, 1500 * 750]);
}

#[test]
fn a_test_counts_once_an_iteration() {
    assert_eq!(exact("void k(void) { int i = 0; while (i + 1 < 11) i++; }", ""), [20, 10, 0, 0, 0]);
    assert_eq!(exact("void k(void) { int i = 0; do i++; while (i < 10); }", ""), [10, 10, 0, 0, 0]);
    assert_eq!(exact("void k(void) { for (int i = 0; i < 99; i++) if (i == 9) break; }", ""), [9, 20, 0, 0, 0]);
}

#[test]
fn data_may_leave_a_loop_in_its_first_iteration_or_its_last() {
    let search =
        "int k(int *a) { for (long i = 0; i < 1000000000000; i++) if (a[i] == 7) return a[1] * a[2]; return 0; }";
    let n = 1_000_000_000_000;
    assert_eq!(cases(&report(search, "")), [[1, 2, 3, 12, 0], [n, 2 * n, n + 2, 4 * n + 8, 0]]);
}

#[test]
fn the_cheaper_arm_may_change_along_a_loop() {
    let source = "void k(char *a) { for (int i = 0; i < 1000000; i++)
        if (*a) for (int j = 0; j < i; j++); else for (int j = i; j < 1000000; j++); }";
    let (n, shorter, longer) = (1_000_000, 250_000_000_000, 750_000_000_000);
    assert_eq!(cases(&report(source, "")), [shorter, longer].map(|inner| [inner + n, inner + n, n, n, 0]));
}

#[test]
fn trips_leave_a_known_loop_alone() {
    let one_line = "void k(char *a) { for (int i = 0; i < 100; i++) for (int j = 0; j < a[i]; j++) *a = 0; }";
    assert_eq!(exact(one_line, "--trips 1=7")[4], 700);
    let two_calls = "void fill(char *a, int n) { while (n--) *a = 0; }\nvoid k(char *a) { fill(a, 100); fill(a, *a); }";
    assert_eq!(exact(two_calls, "--trips 1=7")[4], 107);
}

#[test]
fn trips_settle_a_test_on_data_or_a_break() {
    assert_eq!(
        exact("int k(char *s) {\n int n = 0;\n while (s[n] != 0) n++;\n return n; }", "--trips 3=12"),
        [12, 12, 12, 12, 0]
    );
    assert_eq!(exact("void k(char *s) { for (;;) { if (!*s) break; s++; } }", "--trips 1=5"), [4, 0, 5, 5, 0]);
    assert_eq!(exact("void k(char *s) { do {\n s++;\n } while (*s); }", "--trips 3=5"), [5, 0, 5, 5, 0]);
    // No more trips are counted than the part of the test that is known allows: 0, 1, 2, 3, 3, 3.
    let insertion = "void k(char *s) { for (int i = 0; i < 6; i++)\n for (int j = i; j > 0 && s[j]; j--) s[j] = 0; }";
    assert_eq!(exact(insertion, "--trips 2=3")[4], 12);
    let escape =
        "void k(char *a) { for (int x = 0; x < 9; x++)\n for (float z = x; z * z < 4; z = z * z + 1) *a = 0; }";
    assert_eq!([exact(escape, "")[4], exact(escape, "--trips 2=10")[4]], [3, 90]);
}
