// A matrix times a vector, through trees that templates unroll. With no interface pragma, a global array is DRAM's,
// but a table is a ROM.
#include <ap_int.h>

namespace shape {
constexpr int log2(int n) { return n < 2 ? 0 : 1 + log2(n / 2); }
constexpr int round_up(int n, int to) { return (n + to - 1) / to * to; }
constexpr int COLUMNS = 11;
} // namespace shape

int biases[4];
const int order[4] = {3, 1, 0, 2};

namespace tree {
template <class T, int N> struct Sum {
    static T of(const T *terms) { return Sum<T, N / 2>::of(terms) + Sum<T, N - N / 2>::of(terms + N / 2); }
};
template <class T> struct Sum<T, 1> {
    static T of(const T *terms) { return *terms; }
};

template <int N> int power(int x) { return N % 2 ? x * power<N - 1>(x) : power<N / 2>(x * x); }
template <> int power<0>(int) { return 1; }

template <class T> T total(T last) { return last; }
template <class T, class... More> T total(T first, More... more) { return first + total(more...); }
} // namespace tree

template <class Wide, class Narrow, int N> Wide dot(const Narrow *row, const Narrow (&x)[N]) {
    Wide products[N];
    for (int k = 0; k < N; k++)
        products[k] = row[k] * x[k];
    return tree::Sum<Wide, N>::of(products) >> shape::log2(N);
}

void adder_tree(const ap_int<12> *matrix, const ap_int<12> *vector, const int *offsets, int *y, int rows) {
    using namespace shape;
    ap_int<12> x[COLUMNS];
    int k = 0;
    for (auto &element : x)
        element = vector[k++];
    for (int row = 0; row < round_up(rows, 4); row++) {
        const ap_int<28> sum = dot<ap_int<28>>(&matrix[row * round_up(COLUMNS, 8)], x);
        const int offset = tree::Sum<int, 5>::of(offsets + row);
        y[row] = tree::total(sum.to_int(), tree::power<5>(offset), biases[order[row % 4]], 1 << log2(COLUMNS));
    }
}
