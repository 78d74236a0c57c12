//! What is never guessed, and what is refused.

use super::common::{fails, hdlgen, words};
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
fn all_that_is_missing_is_named_at_once() {
    let source = "void k(int *a, int rows, int columns, int mode, int idle) {
        for (int i = 0; i < rows * columns; i++) if (mode) a[i] = idle;
        while (*a) a++;
        memcpy(a, a, *a);
    }";
    let all = "needs: --param rows=VALUE --param columns=VALUE --param mode=VALUE --trips 3=N --trips 4=N\n";
    refused(source, "", &["k.c:2:", all]);
    refused("void k(int *a) { a[ROWS] = 0;\n a[COLUMNS] = 0; }", "", &["k.c:1:", "-D COLUMNS=VALUE -D ROWS=VALUE"]);
}

#[test]
fn only_what_the_kernel_reaches_can_refuse_it() {
    let unreached = [
        "static int unused(void) { again: goto again; return UNDEFINED + 1; }",
        "int main() { FILE_LIKE f = open_it(; }",
        "typedef missing_t spare; static spare table[4]; static void unused(spare *s) { *s = table[0]; }",
        "static const int size = UNDEFINED;",
        "missing_t a[3];",
    ];
    for other in unreached {
        assert_eq!(exact(&format!("{other}\nvoid k(int *a) {{ *a = 0; }}"), ""), [0, 0, 1, 0, 4], "{other}");
    }
}

/// Clang goes on with a guess in each of these, and finds no fault in the kernel itself.
#[test]
fn a_faulty_declaration_refuses_the_code_that_leads_to_it() {
    for (declarations, statement) in [
        ("typedef missing_t word;", "word *w = (word *)a; *w = 0;"),
        ("typedef missing_t word; typedef word *words;", "*(words)a = 0;"),
        ("enum { ROWS = UNDEFINED };", "for (int i = 0; i < ROWS; i++) a[i] = 0;"),
        ("struct s { missing_t x; int y; }; typedef struct s pair;", "memset(a, 0, sizeof(pair));"),
        ("static const int size = UNDEFINED;", "memset(a, 0, size);"),
        ("static void fill(int *a) { a[UNDEFINED] = 0; }", "fill(a);"),
    ] {
        refused(&format!("{declarations}\nvoid k(int *a) {{ {statement} }}"), "--function k", &["k.c:1:"]);
    }
}

#[test]
fn without_clang_it_says_what_to_install_and_other_commands_work() {
    for (variable, value) in [("PATH", ""), ("LIBCLANG_PATH", "/no/such/folder")] {
        let run =
            hdlgen().env(variable, value).args(words("intensity examples/intensity/vector_add.c")).assert().code(1);
        assert!(String::from_utf8_lossy(&run.get_output().stderr).contains("apt-get install clang"));
        hdlgen().env(variable, value).args(words("sw --pes 4")).assert().success();
    }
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
    refused("#include <hls_fft.h>", "", &["k.c:1:", "hls_fft.h is not among"]);
    refused("kernel void k(\nread_only image2d_t in) {}", "", &["k.c:2:", "'image2d_t'", "buffer"]);
    refused("#line 0\nvoid k() { int x }", "-D N", &["expected"]);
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
fn goto_and_recursion_are_refused_by_name() {
    refused("void k() {\n again: goto again; }", "", &["k.c:2:", "goto"]);
    refused(
        "void g(); void f() { g(); }\nvoid g() { f(); } void k() { f(); }",
        "",
        &["k.c:2:", "recursion", "f calls g calls f"],
    );
    refused("int k(int n) { return n ? k(n - 1) : 0; }", "--param n=3", &["k.c:1:", "recursion"]);
    refused("\ntemplate <int N> void k() {}", "", &["k.c", "a template needs a function that calls it"]);
    refused("void k() {\n\n int x = ; }", "", &["k.c:3:", "expected expression"]);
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

/// From 2^24 on, adding 1 changes no float, so the first loop never ends. The second is ended by data.
#[test]
fn every_missing_flag_is_named_where_floats_are_too_slow_to_follow() {
    let source = "void k(int *a) {\n for (float x = 0; x < 1e9f; x += 1) a[0]++;\n while (a[1]) a[2]++; }";
    refused(source, "", &["k.c:2:", "it needs: --trips 2=N --trips 3=N", "its floats count as data"]);
}

#[test]
fn files_past_the_limits_are_refused() {
    refused(&" ".repeat(3 << 20), "", &["k.c", "2 MiB"]);
    refused(&format!("int k() {{ return {}1{}; }}", "(".repeat(300), ")".repeat(300)), "", &["k.c:1:", "256"]);
    refused(&format!("int k(int x) {{ return {}x; }}", "- ".repeat(30_000)), "", &["k.c", "nests too deeply"]);
    refused(&format!("int k(int x) {{ return x{}; }}", "+x".repeat(9_000)), "", &["k.c:1:", "nesting"]);
    let macros: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    refused(&format!("#define M0 {}\n{macros}M39", "x".repeat(999)), "", &["k.c", "16 MiB"]);
    let helpers: String = (1..40).map(|n| format!("void f{n}() {{ f{0}(); f{0}(); }}\n", n - 1)).collect();
    refused(&format!("void f0() {{}}\n{helpers}"), "", &["k.c:", "inlined"]);
    let structs: String = (1..20).map(|n| format!("typedef struct {{ s{} a, b; }} s{n};\n", n - 1)).collect();
    refused(
        &format!("typedef int *s0;\n{structs}void k(s19 *p) {{ p[0] = p[1]; }}"),
        "",
        &["k.c:21:", "10000 members"],
    );
}

#[test]
fn files_just_inside_the_limits_are_counted() {
    assert_eq!(exact(&format!("int k(int x) {{ return {}x{}; }}", "(1+".repeat(120), ")".repeat(120)), "")[0], 120);
    assert_eq!(exact(&format!("int k(int x) {{ return x{}; }}", "+x".repeat(2_000)), "")[0], 2_000);
    let nest: String = (0..40).map(|n| format!("for (int i{n} = 0; i{n} < 2; i{n}++) ")).collect();
    assert_eq!(exact(&format!("void k(char *a) {{ {nest} *a = 0; }}"), "")[4], 1 << 40);
}
