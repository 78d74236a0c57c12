//! C++: templates, classes, references and lambdas. Every expected count is by hand.

use super::common::{Folder, fails};
use super::{Counts, cases, cpp_report};

/// The declarations, and then the statements in `void k(int *a)`.
#[track_caller]
fn count(declarations: &str, statements: &str) -> Counts {
    let [best, worst] =
        cases(&cpp_report(&format!("{declarations}\nvoid k(int *a) {{ {statements} }}"), "--function k"));
    assert_eq!(best, worst, "{statements}");
    best
}

#[track_caller]
fn refusal(declarations: &str, statements: &str) -> String {
    let source = format!("{declarations}\nvoid k(int *a) {{ {statements} }}");
    fails(&["intensity", &Folder::new().file("k.cpp", source), "--function=k"], 1)
}

#[test]
fn each_instance_of_a_template_has_its_own_constants_and_types() {
    let fill =
        "namespace n { template <int N, class T> void fill(T *p) { for (int i = 0; i < 2 * N; i++) p[i] = 0; } }";
    assert_eq!(count(fill, "n::fill<3>(a); n::fill<5>((char *)a);"), [16, 16, 16, 0, 24 + 10]);
    let tree = "template <int N> struct Tree { static int sum(int *p) { return Tree<N / 2>::sum(p) + Tree<N - N / 2>::sum(p + N / 2); } };
        template <> struct Tree<1> { static int sum(int *p) { return *p; } };";
    assert_eq!(count(tree, "Tree<8>::sum(a);"), [14, 0, 8, 32, 0]);
    let packs =
        "void put(int *) {} template <class T, class... R> void put(int *p, T x, R... r) { *p = x; put(p, r...); }";
    assert_eq!(count(packs, "put(a, 1, 2.0, 'c');"), [0, 0, 3, 0, 12]);
}

#[test]
fn constexpr_is_worked_out_and_counts_nothing() {
    let bits = "constexpr int bits(int n) { return n < 2 ? 0 : 1 + bits(n / 2); } struct C { static const int n = bits(1024); };";
    assert_eq!(count(bits, "for (int i = 0; i < C::n + bits(4); i++) a[i] = 0;"), [12, 12, 12, 0, 48]);
    assert_eq!(count("constexpr int twice(int n) { return 2 * n; }", "*a = twice(*a);"), [1, 0, 2, 4, 4]);
}

#[test]
fn a_default_argument_may_be_in_another_declaration() {
    let fill = "void fill(int *p, int n = 2 + 3); void fill(int *p, int n) { while (n--) *p = 0; }";
    assert_eq!(count(fill, "fill(a);"), [5, 0, 5, 0, 20]);
}

#[test]
fn an_objects_members_are_followed_through_its_constructor_and_methods() {
    let cursor = "class Cursor { int *at; int left, step = 2; public:
        explicit Cursor(int *p, int n = 10) : at(p), left(n + 0) {}
        Cursor() : Cursor(nullptr, 0) {}
        bool more() const { return this->left > 0; }
        Cursor &operator++() { left -= step; return *this; }
        int &operator*() { return *at; } };";
    assert_eq!(count(cursor, "for (Cursor c(a); c.more(); ++c) *c = 1;"), [6, 5, 5, 0, 20]);
    assert_eq!(
        count(cursor, "Cursor none, c = Cursor(a, 3), d = c; ++d; while (d.more() || none.more()) *++d = 1;"),
        [4, 1, 1, 0, 4]
    );
    let held = "struct Out { int &word; Out(int &w) : word(w) {} void put() { word = 1; } };";
    assert_eq!(count(held, "int t; Out far(*a), near{*a}; far.put(); near.put();"), [0, 0, 2, 0, 8]);
}

#[test]
fn members_bases_and_elements_are_constructed() {
    let row = "struct Row { int v[4]; Row() { for (int i = 0; i < 4; i++) v[i] = 0; } };";
    assert_eq!(count(row, "Row rows[3][2]; static Row once;"), [24, 24, 24, 0, 0]);
    assert_eq!(count(&format!("{row} struct Two {{ Row r[2]; Two() {{}} }};"), "Two two;"), [8, 8, 8, 0, 0]);
    assert_eq!(
        count(&format!("{row} struct Wide : Row {{ Wide() : Row() {{ v[0] = 1; }} }};"), "Wide wide;"),
        [4, 4, 5, 0, 0]
    );
    assert_eq!(count("struct Job { int first, n = 3; };", "Job job = {1}; while (job.n--) *a = 0;"), [3, 0, 3, 0, 12]);
    let base = "struct Base { short x; }; struct Derived : Base { int y; };";
    assert_eq!(
        count(base, "Derived *d = (Derived *)a; d[0].x = d[1].y; Base b = d[2]; d[3] = Derived();"),
        [0, 0, 4, 4 + 2, 2 + 8]
    );
}

#[test]
fn work_that_no_written_call_shows_is_refused() {
    let row = "template <int N> struct Row { int v[N]; Row() { for (int i = 0; i < N; i++) v[i] = 0; } };";
    let copies = "struct In { int v[2]; void operator=(const In &o) { v[0] = o.v[0]; } }; struct Out { In in; };";
    for (declarations, statements, part) in [
        (&*format!("{row} struct Holder {{ Row<4> row; }};"), "Holder h;", "'Row<N>'"),
        (&*format!("{row} struct Derived : Row<4> {{}};"), "Derived d;", "'Row<N>'"),
        ("struct Flush { int *p; ~Flush() { *p = 0; } };", "Flush f{a};", "'~Flush'"),
        ("struct Sum { int &out; int s; ~Sum() { out = s; } };", "Sum sum{*a, 1};", "'~Sum'"),
        ("struct Away { ~Away(); };", "Away away;", "'~Away'"),
        ("int g; struct B { B() { g = 1; } }; template <class T> struct D : T {};", "D<B> d;", "'B'"),
        ("struct B { B(int *p) { *p = 1; } }; struct D : B { using B::B; };", "D d(a);", "inherited"),
        ("constexpr int tile() { int n = 4; n *= UNROLL; return n; } const int t = tile();", "a[t] = 0;", "-D UNROLL"),
        ("template <class T> void f(T *p) { p->x = 0; }", "f(a);", "not a structure"),
        (
            "struct V { int _d[8]; int *begin() { return _d; } int *end() { return _d + 2; } };",
            "V v; for (int x : v);",
            "not counted",
        ),
        ("auto to(int *p) { return [&] { *p = 0; }; }", "to(a)();", "not counted"),
        (copies, "Out x, y; x = y;", "'operator='"),
        ("struct V { virtual void f() {} }; void g(V &v) { v.f(); }", "V v; g(v);", "virtual"),
        ("", "int n = 1; auto f = [=] { return n; }; n = 2; *a = f();", "[&]"),
        ("", "if (int n = *a + 1; n) *a = 0;", "is not counted"),
        ("", "int *p = new int;", "heap"),
    ] {
        let message = refusal(declarations, statements);
        assert!(message.contains(part), "{statements}: {message}");
    }
}

#[test]
fn a_call_that_is_worked_out_still_has_its_arguments_and_its_object() {
    assert_eq!(count("", "if (__builtin_expect(*a > 0 && 0, 0)) *a = 0;"), [0, 1, 1, 4, 0]);
    let sized = "struct S { static constexpr int size() { return 2; } static void idle() {} };";
    assert_eq!(count(sized, "S s[2]; int j = 0; s[j++].size(); s[j++].idle(); while (j--) *a = 0;"), [4, 0, 4, 0, 8]);
}

#[test]
fn a_members_initializer_speaks_of_its_own_object() {
    let classes = "struct A { int n = 2, m = n * 2; }; struct K { int n = 100; void run(int *p) { A x; while (x.m--) *p = 0; } };";
    assert_eq!(count(classes, "K().run(a);"), [5, 0, 4, 0, 16]);
}

#[test]
fn a_returned_or_chosen_reference_names_its_object() {
    let least = "const int &least(const int &x, const int &y) { if (y < x) return y; return x; }";
    assert_eq!(
        count(least, "for (int i = 0; i < 4; i++) for (int j = 0; j < least(i, 2); j++) *a = 0;"),
        [9, 14, 5, 0, 20]
    );
    let sized = "struct C { int n; const int &size() { return n; } }; using Word = int &;";
    assert_eq!(
        count(
            sized,
            "C c{1}; const int &n = c.size(); c.n = 8; for (int i = 0; i < n; i++) static_cast<Word>(*a) = 0;"
        ),
        [8, 8, 8, 0, 32]
    );
    assert_eq!(count("int &at(int *p, int i) { return p[i]; }", "at(a, 1) += 2; at(a, 2);"), [1, 0, 2, 4, 4]);
    assert_eq!(count("", "int t; for (int i = 0; i < 3; i++) (i ? *a : t) = 0;"), [3, 3, 2, 0, 8]);
}

#[test]
fn lambdas_ranges_and_the_standard_library_count_as_their_bodies() {
    assert_eq!(
        count("", "int n = 2; auto grow = [&](int by) { n += by; }; grow(3); while (n--) *a = 0;"),
        [6, 0, 5, 0, 20]
    );
    assert_eq!(count("", "const int sizes[] = {1, 2, 4}; for (int n : sizes) while (n--) *a = 0;"), [10, 3, 10, 0, 28]);
    let library = "#include <array>\n#include <algorithm>\n#include <iostream>";
    assert_eq!(count(library, "std::array<int, 3> t; for (auto &x : t) x = *a; t[1] = t.size();"), [3, 3, 7, 12, 0]);
    assert_eq!(
        count(library, "int t[1], *p = t; std::swap(p, a); *p = std::min(*a, 3); std::swap(p[0], p[1]);"),
        [1, 0, 4, 8, 12]
    );
    assert_eq!(count(library, "std::cout << \"sum \" << a[0] + 1 << std::endl;"), [1, 0, 1, 4, 0]);
    assert_eq!(count(library, "*a = std::max({a[0], a[1], 0});"), [2, 0, 3, 8, 4]);
    let product = "auto *z = (std::complex<float> *)a; std::complex<float> x = z[0]; z[1] = x * x;";
    assert_eq!(count("#include <complex>", product), [6, 0, 2, 8, 8]);
}

#[test]
fn a_global_that_is_first_met_in_a_loop_is_carried_through_it() {
    let source = "int left; void k(char *a) { for (int i = 0; i < 1000000; i++) if (left > 0) left--, *a = 0; }";
    assert_eq!(cases(&cpp_report(source, "--param left=7"))[1][4], 7);
}
