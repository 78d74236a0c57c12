//! What is never guessed, and what is refused.

use super::common::{fails, words};
use super::{exact, refused};

#[test]
fn what_is_not_known_is_an_error_with_its_line_and_its_flag() {
    refused("int k(char *s) {\n int n = 0;\n while (s[n]) n++;\n return n; }", "", &["k.c:3:", "--trips 3=N"]);
    refused("void k(char *s) {\n for (int i = 0;; i++) if (s[i]) break; }", "", &["k.c:2:", "--trips 2=N"]);
    refused("void k(char *s) { int n = 1; if (*s) n = 2;\n while (n--); }", "", &["k.c:2:", "--trips 2=N"]);
    refused("void k(char *s) { int n = 1, *p = &n; *p = 2;\n while (n--); }", "", &["k.c:2:", "--trips 2=N"]);
    refused("void k(int n) {\n for (int i = 0; i < n; i++); }", "", &["k.c:2:", "--param n=VALUE"]);
    refused("int mode = 1; void k(int *a) {\n if (mode) *a = 0; }", "", &["k.c:2:", "--param mode=VALUE"]);
    refused("float f(float);\nvoid k(float *a) { *a = f(*a); }", "", &["k.c:2:", "'f'", "-I", "-D"]);
    refused("void k(int *a) {\n a[N] = 0; }", "", &["k.c:2:", "-D N="]);
    refused("\n#include \"sizes.h\"\nvoid k() {}", "", &["k.c:2:", "sizes.h", "-I"]);
    refused("__kernel void k() {\n get_global_id(1); }", "--global-size 8", &["k.c:2:", "--global-size X,Y"]);
    refused(
        "__kernel void k(int *a) {\n if (get_local_id(0)) *a = 0; }",
        "--global-size 8",
        &["k.c:2:", "--local-size"],
    );
    refused("void k(int *a) { int t, *p = *a ? a : &t;\n *p = 0; }", "", &["k.c:2:", "DRAM"]);
    refused("void one() {} void two() {}", "", &["one, two", "--function"]);
}

#[test]
fn a_users_function_is_not_taken_for_a_library_one_of_the_same_name() {
    for (prototype, call) in [
        ("float dot(float *, float *, int)", "dot(a, a, 9)"),
        ("int step(int)", "step(*a)"),
        ("int max(int, int)", "max(*a, 1)"),
        ("void log(float *, int)", "log(a, 1)"),
        ("void barrier(int)", "barrier(1)"),
    ] {
        refused(&format!("{prototype};\nvoid k(float *a) {{ {call}; }}"), "", &["k.c:2:", "cannot see the body"]);
    }
    assert_eq!(exact("int half(int x) { return x / 2; } void k(int *a) { *a = half(*a); }", ""), [1, 0, 2, 4, 4]);
}

#[test]
fn what_cannot_be_parsed_is_named_where_it_can_be() {
    refused("\nnamespace n {}", "", &["k.c:2:", "'namespace' is C++"]);
    refused("kernel void k(\nread_only image2d_t in) {}", "", &["k.c:2:", "'image2d_t'", "buffer"]);
    refused("\nvoid k(int n) {}", "-D n=3", &["k.c:2:", "-D n=3", "--param"]);
}

#[test]
fn a_parameter_that_decides_nothing_needs_no_value() {
    assert_eq!(
        exact("void k(int *a, int limit, float scale) { a[limit] = a[0] > limit ? scale : 0; }", ""),
        [0, 1, 2, 4, 4]
    );
}

#[test]
fn a_define_that_overrides_a_flag_is_named() {
    let source = "\n#define N 4\nvoid k(char *a) { for (int i = 0; i < N; i++) *a = 0; }";
    refused(source, "-D N=8", &["k.c:2:", "-D N=8", "#ifndef N"]);
    assert_eq!(exact(source, "-D N=4")[4], 4);
}

#[test]
fn flags_that_would_do_nothing_are_errors() {
    let source = "void k(char n) { for (int i = 0; i < 9; i++); }";
    refused(source, "--param m=1", &["--param m", "there are: n"]);
    refused(source, "--param n=300", &["k.c:1:", "-128 to 127"]);
    refused(source, "--trips 1=3", &["--trips 1=3", "no loop that depends on data"]);
    refused(source, "--function f", &["no function 'f'", ": k"]);
    assert!(fails(&words("intensity k.c --trips 3"), 2).contains("--trips 3=100"));
}

#[test]
fn goto_recursion_and_templates_are_refused_by_name() {
    refused("void k() {\n again: goto again; }", "", &["k.c:2:", "goto"]);
    refused(
        "void g(); void f() { g(); }\nvoid g() { f(); } void k() { f(); }",
        "",
        &["k.c:2:", "recursion", "f calls g calls f"],
    );
    refused("int k(int n) { return n ? k(n - 1) : 0; }", "--param n=3", &["k.c:1:", "recursion"]);
    refused("\ntemplate <int N> void k() {}", "", &["k.c:2:", "template"]);
    refused("#include <hls_stream.h>\nvoid k(hls::stream<int> &in) {}", "", &["k.c:2:", "template", "hls::stream"]);
    refused("#include \"ap_int.h\"\ntypedef ap_uint<512> wide;", "", &["k.c:2:", "template", "ap_uint"]);
    refused("void k() {\n\n int x = ; }", "", &["k.c:3:", "cannot parse"]);
    refused("\n#error give N", "", &["k.c:2:", "give N"]);
}

#[test]
fn loops_that_c_gives_no_count_are_refused() {
    refused("void k() {\n for (unsigned char i = 0; i < 256; i++); }", "", &["k.c:2:", "never ends"]);
    refused("void k(int n) {\n for (int i = 0; i < n * n; i++); }", "--param n=65536", &["k.c:2:", "overflows"]);
    refused("void k(int n) {\n for (int i = 0; i < 8 / n; i++); }", "--param n=0", &["k.c:2:", "division by zero"]);
    let nest =
        "void k(long n) { for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) for (long l = 0; l < n; l++); }";
    refused(nest, "--param n=1e15", &["k.c:", "10^30"]);
}

#[test]
fn a_loop_with_no_pattern_is_given_up() {
    let source = "void k(char *a) { unsigned x = 1;\n for (long i = 0; i < 1000000000000; i++) if ((x = x * x + 12345 + i) >> 31) *a = 0; }";
    refused(source, "", &["k.c:2:", "--effort 10"]);
}

#[test]
fn files_past_the_limits_are_refused() {
    refused(&" ".repeat(3 << 20), "", &["k.c", "2 MiB"]);
    refused(&format!("int k() {{ return {}1{}; }}", "(".repeat(200), ")".repeat(200)), "", &["k.c:1:", "128"]);
    refused(&format!("int k(int x) {{ return {}x; }}", "- ".repeat(30_000)), "", &["k.c:1:", "20000 tokens"]);
    refused(&format!("int k(int x) {{ return x{}; }}", "+x".repeat(9_000)), "", &["k.c:1:", "nesting"]);
    let macros: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    refused(&format!("#define M0 {}\n{macros}M39", "x".repeat(999)), "", &["k.c", "4 MiB"]);
    let helpers: String = (1..40).map(|n| format!("void f{n}() {{ f{0}(); f{0}(); }}\n", n - 1)).collect();
    refused(&format!("void f0() {{}}\n{helpers}"), "", &["k.c:", "inlined"]);
    let structs: String = (1..20).map(|n| format!("typedef struct {{ s{} a, b; }} s{n};\n", n - 1)).collect();
    refused(
        &format!("typedef int *s0;\n{structs}void k(s19 *p) {{ p[0] = p[1]; }}"),
        "",
        &["k.c:14:", "10000 members"],
    );
}

#[test]
fn files_just_inside_the_limits_are_counted() {
    assert_eq!(exact(&format!("int k(int x) {{ return {}x{}; }}", "(1+".repeat(120), ")".repeat(120)), "")[0], 120);
    assert_eq!(exact(&format!("int k(int x) {{ return x{}; }}", "+x".repeat(2_000)), "")[0], 2_000);
    let nest: String = (0..40).map(|n| format!("for (int i{n} = 0; i{n} < 2; i{n}++) ")).collect();
    assert_eq!(exact(&format!("void k(char *a) {{ {nest} *a = 0; }}"), "")[4], 1 << 40);
}
