//! Ways of writing a kernel that are easily miscounted. The bytes are worked out by hand.

use crate::common::Folder;
use crate::{cases, exact, refused, report_on};

/// Read and written, where both cases must agree.
#[track_caller]
fn bytes(source: &str, flags: &str) -> [u64; 2] {
    let [.., read, written] = exact(source, flags);
    [read, written]
}

#[test]
fn a_local_scalar_belongs_to_the_whole_group() {
    let source = "__kernel void k(__global int *out) {
        __local int rows;
        rows = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (get_local_id(0) == 0) rows = 8;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int i = 0; i < rows; i++) out[i] = 0;
    }";
    refused(source, "--global-size 128 --local-size 64", &["k.c:7", "--trips"]);
    assert_eq!(bytes(source, "--global-size 128 --local-size 64 --trips 7=8"), [0, 128 * 8 * 4]);
}

#[test]
fn trips_do_not_stand_in_for_a_parameter() {
    let source = "void k(int n, int *y) { for (int i = 0; i < n; i++) for (int j = 0; j < y[i]; j++) y[j] = 1; }";
    refused(source, "--trips 1=7", &["--param n="]);
    assert_eq!(bytes(source, "--trips 1=7 --param n=1000")[1], 1000 * 7 * 4);
}

#[test]
fn a_static_function_that_main_calls_is_not_passed_over() {
    let pair = "static void fill(int *a) { a[0] = 0; } void clear(char *a) { a[0] = 0; }";
    let with_main = |calls: &str| format!("{pair} int main() {{ {calls} }}");
    refused(&with_main("fill(0);"), "", &["fill, clear", "--function"]);
    assert_eq!(bytes(&with_main("fill(0); clear(0);"), ""), [0, 1]);
    assert_eq!(bytes(pair, ""), [0, 1]);
}

#[test]
fn a_parameter_may_be_named_half() {
    let source = "void k(float *a, int half) { for (int i = 0; i < 16; i++) if (i <= (half) - 1) a[i] = 0; }";
    assert_eq!(bytes(source, "--param half=8"), [0, 32]);
}

#[test]
fn counters_stay_known_beside_a_large_buffer_and_after_being_copied() {
    let fifo = "typedef struct { int at; float words[256]; } Fifo;
        void k(float *out) {
            Fifo f; f.at = 0;
            for (int i = 0; i < 1024; i++) if (++f.at == 256) { memcpy(out, f.words, 1024); f.at = 0; }
        }";
    assert_eq!(bytes(fifo, ""), [0, 4096]);
    let copied = "void k(int *o) { int n = 0; for (int i = 0; i < 99; i++) if (n < 10) o[n++] = 1; memcpy(o, &n, 4); }";
    assert_eq!(bytes(copied, ""), [0, 44]);
}

#[test]
fn bit_counts_of_known_numbers_are_known() {
    let parity = "void k(int *a) { for (int i = 0; i < 256; i++) if (__builtin_popcount(i) & 1) a[i] = 0; }";
    assert_eq!(bytes(parity, ""), [0, 128 * 4]);
    let stages = "void k(char *a, unsigned n) { for (int s = 0; s < 31 - __builtin_clz(n); s++) a[s] = 0; }";
    assert_eq!(bytes(stages, "--param n=1024"), [0, 10]);
}

#[test]
fn a_cpp_file_defines_cplusplus_and_casts_with_a_typedef() {
    let source = "#ifdef __cplusplus\ntypedef double real;\n#else\ntypedef float real;\n#endif
        void k(real *o, short *a) { for (int i = 0; i < 10; i++) o[i] = real(a[i]); }";
    assert_eq!(cases(&report_on(&Folder::new().file("k.cpp", source), "")), [[10, 10, 20, 20, 80]; 2]);
}

#[test]
fn a_vector_test_evaluates_both_arms_and_a_half_is_two_bytes() {
    let select = "__kernel void k(__global int4 *a, __global int4 *b) { b[0] = b[0] > 0 ? a[0] : a[1]; }";
    assert_eq!(bytes(select, ""), [48, 16]);
    let halves = "__kernel void k(__global half *a) { vstore_half(vload_half(0, a) + vload_half(1, a), 2, a); }";
    assert_eq!(bytes(halves, ""), [4, 2]);
}

#[test]
fn an_attribute_may_change_a_types_size() {
    for ty in ["typedef enum __attribute__((packed)) { A, C } T;", "typedef int T __attribute__((mode(QI)));"] {
        assert_eq!(bytes(&format!("{ty} void k(T *a) {{ a[0] = 0; }}"), ""), [0, 1]);
    }
}

#[test]
fn a_length_that_is_const_gives_an_array_its_size() {
    assert_eq!(bytes("void k(int *a) { const int n = 6; int t[n][2][n]; memcpy(a, t, sizeof t); }", ""), [0, 288]);
}

#[test]
fn a_file_without_headers_keeps_the_names_that_they_would_take() {
    assert_eq!(bytes("float y1[4]; int index; void k(uint8_t *a) { *a = y1[0] * M_PI; }", ""), [4, 1]);
}

#[test]
fn a_complex_number_is_two_and_a_printed_pointer_still_moves() {
    assert_eq!(bytes("void k(float _Complex *z) { z[0] = z[1]; }", ""), [8, 8]);
    assert_eq!(bytes("void k(char *a) { char *p = a; printf(\"%s\", p++); while (p != a) *--p = 0; }", ""), [0, 1]);
}

#[test]
fn a_variable_that_is_declared_global_is_in_dram() {
    let at_file_scope = "__global int total; __global float4 sum;
        __kernel void k(__global int *a) { __global int *p = a; for (int i = 0; i < 10; i++) total += p[i]; sum = 0; }";
    assert_eq!(bytes(at_file_scope, ""), [80, 56]);
    let inside = "__kernel void k(__global int *a) {
        static __global short calls, seen[2];
        __global int *rows[2] = {a, a + 8};
        calls++; seen[1] = 1; rows[1][0] = 0;
    }";
    assert_eq!(bytes(inside, ""), [2, 2 + 2 + 4]);
}

#[test]
fn a_table_stays_known_in_a_helper_until_its_pointer_moves() {
    let kernel = |body: &str| {
        format!(
            "void fill(char *o, const int *n) {{ {body} }}
            void relay(char *o, const int *n) {{ fill(o, n); }}
            void k(char *o) {{
                const int sizes[2][3] = {{{{1, 2, 4}}, {{8, 16, 32}}}};
                for (int row = 0; row < 2; row++) relay(o, sizes[row]);
            }}"
        )
    };
    let subscripts = "for (int i = 1; i < 3; i++) for (int j = 0; j < n[i] + *n; j++) o[j] = 0;";
    assert_eq!(bytes(&kernel(subscripts), ""), [0, 3 + 5 + 24 + 40]);
    for moves in ["n++", "n = n + 1", "const int **p = &n; ++*p"] {
        let body = format!("for (int i = 0; i < 3; i++) {{ for (int j = 0; j < *n; j++) o[j] = 0; {moves}; }}");
        refused(&kernel(&body), "", &["k.c:1", "--trips"]);
    }
}
