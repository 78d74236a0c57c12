// Streams, vectors and math with real values.
#pragma once
#include <deque>
#include <stdexcept>

#include "ap_int.h"

template <int W, int User, int Id, int Destination> struct ap_axiu {
    ap_uint<W> data;
    ap_uint<W / 8> keep, strb;
    ap_uint<1> last;
};

namespace hls {

template <class T> constexpr std::size_t payload = sizeof(T);
template <int W, int U, int I, int D> constexpr std::size_t payload<ap_axiu<W, U, I, D>> = sizeof(ap_uint<W>);

template <class T> struct stream {
    std::deque<T> items;

    stream(const char * = "") {}
    T read() {
        if (items.empty()) throw std::logic_error("an empty stream was read");
        tally::move(tally::counts.read, this, payload<T>);
        const T item = items.front();
        items.pop_front();
        return item;
    }
    void write(T item) { tally::move(tally::counts.written, this, payload<T>), items.push_back(item); }
    void read(T &item) { tally::store(item) = read(); }
    void operator>>(T &item) { read(item); }
    void operator<<(T item) { write(item); }
};

// An operator has been counted once where it is written. The other lanes are counted here.
#define HLS_LANEWISE(op)                                                                                               \
    vector &operator op##=(vector other) {                                                                             \
        tally::count(tally::ARITHMETIC, N - 1);                                                                        \
        for (std::size_t k = 0; k < N; k++) lanes[k] op##= other.lanes[k];                                             \
        return *this;                                                                                                  \
    }                                                                                                                  \
    friend vector operator op(vector a, vector b) { return a op##= b; }

template <class T, std::size_t N> struct vector {
    T lanes[N] = {};

    vector() = default;
    vector(T each) { std::fill_n(lanes, N, each); }
    T &operator[](std::size_t k) { return lanes[k]; }
    const T &operator[](std::size_t k) const { return lanes[k]; }
    HLS_LANEWISE(+) HLS_LANEWISE(-) HLS_LANEWISE(*) HLS_LANEWISE(^)
    T reduce_add() const {
        tally::count(tally::ARITHMETIC, N - 1);
        T sum = tally::load(*this).lanes[0];
        for (std::size_t k = 1; k < N; k++) sum += lanes[k];
        return sum;
    }
};

#define HLS_MATH(name)                                                                                                 \
    template <class T, class... More> T name(T x, More... more) { return T(std::name(double(x), double(more)...)); }
HLS_MATH(sqrt) HLS_MATH(exp) HLS_MATH(sin) HLS_MATH(cos) HLS_MATH(fabs) HLS_MATH(fmax)

} // namespace hls
