// Vectors, which are counted as OpenCL's are. gen/intensity/lower/numbers.rs gives the operators their meaning.
#pragma once
#include <ap_int.h>

namespace hls {

template <class _T, size_t _N> struct alignas(__hdlgen::__bytes(8 * _N * sizeof(_T))) vector {
    _T __lanes[_N];
    using value_type = _T;
    vector() = default;
    vector(const _T &);
    template <class _S, __hdlgen::__if_number<_S> = 0> vector(const _S &);
    template <class... _Rest> vector(const _T &, const _T &, const _Rest &...);
    static constexpr size_t size() { return _N; }
    _T &operator[](size_t);
    const _T &operator[](size_t) const;
    _T *begin() const;
    _T *end() const;
    vector &operator++();
    vector &operator--();
    vector operator++(int);
    vector operator--(int);
    vector operator-() const;

#define __LANES(_op) \
    vector &operator _op##=(const vector &); \
    friend vector operator _op(const vector &, const vector &);
    __LANES(+) __LANES(-) __LANES(*) __LANES(/) __LANES(%) __LANES(&) __LANES(|) __LANES(^) __LANES(<<) __LANES(>>)
#undef __LANES
#define __COMPARE(_op) friend bool operator _op(const vector &, const vector &);
    __COMPARE(==) __COMPARE(!=) __COMPARE(<) __COMPARE(<=) __COMPARE(>) __COMPARE(>=)
#undef __COMPARE
    _T reduce_add() const;
    _T reduce_mult() const;
    _T reduce_and() const;
    _T reduce_or() const;
    _T reduce_xor() const;
};

} // namespace hls
