//! The counting rules, one at a time. Every expected count is by hand.

use super::{cases, exact, report};

fn body(statements: &str) -> [u64; 5] {
    exact(&format!("#include <string.h>\n#include <math.h>\nvoid k(int *a, short *b, int x) {{ {statements} }}"), "")
}

#[test]
fn each_operator_counts_once_and_assignments_and_casts_not_at_all() {
    assert_eq!(body("x = -x + ~x - x * x / x % x; x <<= 1; x++; --x; x = (x & 1) | (x ^ 2) >> 1;"), [14, 0, 0, 0, 0]);
    assert_eq!(body("x = x < 1; x = x <= 1; x = x > 1; x = x >= 1; x = x == 1; x = x != 1;"), [0, 6, 0, 0, 0]);
    assert_eq!(body("x = (char)+x; x = !x; x = x ? x : 0; x = x && x; x = sizeof a[x + 1];"), [0; 5]);
}

#[test]
fn constants_alone_count_nothing() {
    assert_eq!(body("enum { E = 3 }; const int c = E * 2; x = c * (1 + 2) < sizeof(int) ? -1 : sqrt(4.0);"), [0; 5]);
    assert_eq!(body("const int c = x; int v = 2; x = c * 2 + v * 2;"), [3, 0, 0, 0, 0]);
}

#[test]
fn subscripts_and_dereferences_index_and_only_dram_has_bytes() {
    assert_eq!(body("a[x] += x;"), [1, 0, 1, 4, 4]);
    assert_eq!(body("*(b + 1) = *a; b[0]++;"), [2, 0, 3, 6, 4]);
    assert_eq!(body("int t[2][3] = {{x + 1}}; int *p = &t[1][0]; *p = t[0][1];"), [1, 0, 5, 0, 0]);
    assert_eq!(body("char *p = (char *)&a[2]; p[0] = 0;"), [0, 0, 2, 0, 1]);
    assert_eq!(
        exact("double g[4][4]; int s; void k(float m[4][8]) { g[1][2] = m[0][1]; s = 1; }", ""),
        [0, 0, 4, 4, 8]
    );
}

#[test]
fn copies_count_their_length_on_each_side_that_is_dram() {
    assert_eq!(
        body("int t[9]; memcpy(t, a, sizeof t); memcpy(b, t, 6); memcpy(b, a, 100); memset(a, 0, 1);"),
        [0, 0, 0, 136, 107]
    );
    assert_eq!(exact("void k(int *a, int *b) {\n memcpy(a, b, b[0]); }", "--trips 2=40"), [0, 0, 1, 44, 40]);
}

#[test]
fn floats_divisions_and_roots_are_also_reported_apart() {
    let best = &report("void k(float *f, int x) { f[x / 2 % 3] = sqrtf(f[0]) / 2 + x; }", "")["best"];
    assert_eq!([&best["arithmetic"], &best["float"], &best["division"], &best["sqrt"]], [5, 3, 3, 1]);
}

#[test]
fn bytes_follow_the_object_into_helpers() {
    let source = "static int *second(int *p) { return p + 1; }
        static void bump(int *p) { *second(p) += 1; }
        void k(int *a) { int t[2]; bump(t); bump(a); }";
    assert_eq!(exact(source, ""), [4, 0, 2, 4, 4]);
    assert_eq!(exact("void k(int *a, int *b) { int *rows[2] = {a, b}; rows[1][0] = 0; }", ""), [0, 0, 2, 0, 4]);
    assert_eq!(exact("void k(float **rows) { rows[1][2] = 0; }", ""), [0, 0, 2, 8, 4]);
}

#[test]
fn structs_have_the_sizes_that_a_compiler_gives_them() {
    let sizes = [
        ("typedef struct { char c; double d; short s; } t;", 24),
        ("typedef struct __attribute__((packed)) { char c; double d; } t;", 9),
        ("typedef struct { char c; int i; } __attribute__((packed)) t;", 5),
        ("typedef struct { char c; } __attribute__((aligned(64))) t;", 64),
        ("#pragma pack(push, 2)\ntypedef struct { char c; int i; } t;\n#pragma pack(pop)", 6),
        ("typedef union { char c[5]; int i; } t;", 8),
        ("typedef struct { unsigned a : 20, b : 20, c : 4; } t;", 8),
        ("typedef int t __attribute__((vector_size(64)));", 64),
    ];
    for (definition, bytes) in sizes {
        assert_eq!(
            exact(&format!("{definition}\nvoid k(t *p) {{ p[0] = p[1]; }}"), ""),
            [0, 0, 2, bytes, bytes],
            "{definition}"
        );
    }
    assert_eq!(
        exact("struct s { char c; long v[4]; }; void k(struct s *p) { p->c = p[1].v[2]; }", ""),
        [0, 0, 3, 8, 1]
    );
}

#[test]
fn struct_members_and_addresses_of_scalars_carry_loop_bounds() {
    let source = "typedef struct { int n; char *out; } job;
        static void halve(job *j) { j->n /= 2; }
        void k(job given) { job own = given; halve(&own); for (int i = 0; i < own.n; i++) own.out[i] = 0; }";
    assert_eq!(exact(source, "--param given.n=20"), [11, 10, 11, 0, 10]);
    let table = "void k(char *a) { const int n[2][2] = {{1, 2}, {30}}; for (int i = 0; i < n[1][0]; i++) *a = 0; }";
    assert_eq!(exact(table, ""), [30, 30, 90, 0, 30]);
}

#[test]
fn a_branch_on_data_takes_operations_and_bytes_from_the_same_arm() {
    let count = |statements| cases(&report(&format!("void k(long *a, int x) {{ {statements} }}"), ""));
    assert_eq!(count("if (*a) *a = 0; else x = x * x + x;"), [[0, 0, 2, 8, 8], [2, 0, 1, 8, 0]]);
    assert_eq!(count("if (*a) *a = 0; else x++;"), [[1, 0, 1, 8, 0], [0, 0, 2, 8, 8]]);
    assert_eq!(count("x = a[0] > 0 && a[1] > 0;"), [[0, 1, 1, 8, 0], [0, 2, 2, 16, 0]]);
    assert_eq!(
        count("switch (*a) { case 0: x++; case 1: x++; break; default: *a = 0; }"),
        [[1, 0, 1, 8, 0], [2, 0, 1, 8, 0]]
    );
}

#[test]
fn pointers_on_the_chip_can_be_compared() {
    assert_eq!(body("int t[8]; for (int *p = t; p != &t[8]; p++) *p = *a;"), [8, 8, 24, 32, 0]);
    assert_eq!(body("int t[8], *p = t; if (p != a) *a = 0; if (!p) *b = 0;"), [0, 1, 1, 0, 4]);
}

#[test]
fn a_string_is_an_array_on_the_chip() {
    assert_eq!(body(r#"for (int i = 0; i < sizeof("AC" "GT") - 1; i++) a[i] = "ACGT"[i];"#), [4, 4, 8, 0, 16]);
}
