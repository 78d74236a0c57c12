//! What HLS and OpenCL add to C. Every expected count is by hand.

use super::{Counts, cases, cpp_report, exact};

fn cpp(source: &str) -> [Counts; 2] {
    cases(&cpp_report(source, ""))
}

#[test]
fn hls_sources_are_read_as_they_are_written() {
    let source = r#"#include <stdint.h>
        #include <cstring>
        #include "hls_math.h"
        typedef unsigned int uint;
        struct pixel { uint8_t r, g; };
        constexpr int size = 10;
        extern "C" {
        void top(const pixel *__restrict in, uint16_t out[size], bool kernel) {
        #pragma HLS INTERFACE m_axi port=in depth=10
            int local[size] __attribute__((xcl_array_partition(complete, 1)));
            rows: for (uint i = 0; i < size; i++) {
                _Pragma("HLS PIPELINE II=1")
                out[i] = std::max(in[i].r, in[i].g);
                if (0) printf("%d\n", local[i]);
            }
        }
        }
        int main() { top(0, 0, true); puts("done"); }"#;
    assert_eq!(cpp(source), [[20, 10, 30, 20, 20]; 2]);
}

#[test]
fn opencl_groups_copy_once_and_vectors_count_their_lanes() {
    let source = "kernel __attribute__((reqd_work_group_size(64, 1, 1)))
        void k(global const float4 *in, __global float *out, local float4 *tile) {
            size_t own = get_local_id(0);
            event_t copied = async_work_group_copy(tile, in, 64, 0);
            wait_group_events(1, &copied);
            tile[own] *= (float4)(1.0f, 2.0f, 3.0f, 4.0f);
            barrier(CLK_LOCAL_MEM_FENCE);
            if (own == 0) out[get_group_id(0)] = in[0].x;
        }";
    assert_eq!(exact(source, "--global-size 640"), [2560, 640, 640 + 20, 640 * 16 + 40, 40]);
    assert_eq!(exact(source, "--global-size 640 --local-size 640"), [2560, 640, 642, 64 * 16 + 4, 4]);
    let atomic = "__kernel void k(__global int *h, __constant uchar *v) { atomic_inc(&h[v[get_global_id(0)]]); }";
    assert_eq!(exact(atomic, "--global-size 1e6"), [1_000_000, 0, 2_000_000, 5_000_000, 4_000_000]);
}

#[test]
fn opencls_built_in_functions_take_pointers_into_dram() {
    let source = "kernel void k(global int *a, global double *d) { vstore4(vload4(0, a) + 1, 1, a); *d = sqrt(*d); }";
    assert_eq!(exact(source, ""), [5, 0, 4, 24, 24]);
}

#[test]
fn a_reference_moves_bytes_where_it_is_used() {
    let add = "static void add(int &sum, const int &x) { sum += x * x; }";
    assert_eq!(
        cpp(&format!("{add} void k(int *a) {{ int s = 0; add(s, a[0]); add(a[1], 3); }}")),
        [[4, 0, 2, 12, 4]; 2]
    );
    // A short is fetched once, into a temporary.
    assert_eq!(cpp(&format!("{add} void k(short *a) {{ int s = 0; add(s, a[0]); }}")), [[2, 0, 1, 2, 0]; 2]);
    let bound =
        "static void twice(int &n) { n *= 2; } void k(char (&a)[9]) { int n = 3; twice(n); while (n--) a[n] = 0; }";
    assert_eq!(cpp(bound), [[7, 0, 6, 0, 6]; 2]);
    assert_eq!(cpp("void k(int *a) { int t[1], &first = *a; a = t; first = 1; *a = 1; }"), [[0, 0, 2, 0, 4]; 2]);
    assert_eq!(cpp("struct s { long v; }; void k(s &far, int &near) { near = far.v; }"), [[0, 0, 0, 8, 0]; 2]);
    assert_eq!(cpp("enum { A = 6, B = 3 }; const int c = (A & B); void k(char *a) { memset(a, 0, c); }")[0][4], 2);
}

#[test]
fn cpp_casts_are_casts() {
    let source = "void k(int *a) { for (int i = 0; i < int(2.9) + static_cast<std::uint8_t>(257); i++)
        reinterpret_cast<char *>(a + 1)[i] = float(i); }";
    assert_eq!(cpp(source), [[6, 3, 3, 0, 3]; 2]);
}

#[test]
fn a_case_may_start_with_a_declaration_or_be_empty() {
    let source = "void k(int *a) { for (int i = 0; i < 4; i++) switch (i) { case 0: int x = 1; *a = x; default: } }";
    assert_eq!(exact(source, ""), [4, 4, 1, 0, 4]);
}

#[test]
fn coordinates_are_followed_through_a_vector() {
    let source = "kernel void k(global char *a, int2 size) {
        int2 at = (int2)(get_global_id(0), get_global_id(1)), turned = {at.y, at.s0};
        turned.x++;
        if (at.x < size.x && turned.x < size.y) *a = 0; }";
    assert_eq!(exact(source, "--global-size 8,8 --param size.x=5,size.y=4"), [64, 64 + 40, 15, 0, 15]);
    let swizzled = "kernel void k(global char *a) { int2 v = (int2)(0, 1); v.yx = v; if (v.x) *a = 0; }";
    assert_eq!(cases(&super::report(swizzled, ""))[1][4], 1);
}

#[test]
fn a_typedef_keeps_its_address_space() {
    let source =
        "typedef __local float *tile; kernel void k(global float *a, tile t, global float *b) { *b = *t = *a; }";
    assert_eq!(exact(source, ""), [0, 0, 3, 4, 4]);
}
