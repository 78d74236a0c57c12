// ap_int and ap_fixed with real values. They truncate and wrap. A word of over 126 bits can only be copied and sliced.
// Operators are counted where they are written, and so are their operands, which are all taken by value.
#pragma once
#include <algorithm>
#include <cmath>

#include "tally.h"

namespace ap {

using Raw = __int128;
using Bits = unsigned __int128;

constexpr int bytes_for(int width) { return width <= 8 ? 1 : 2 * bytes_for((width + 1) / 2); }
constexpr Raw scale(Raw raw, int up) { return up >= 0 ? Raw(Bits(raw) << up) : raw >> -up; }

template <int W, int Fraction, bool Signed> struct Number;

template <class Word> struct Slice {
    Word &word;
    int high, low;

    operator unsigned long long() const { return tally::load(word).get(high, low); }
    unsigned to_uint() const { return *this; }
    void operator=(unsigned long long bits) { tally::update(word).put(high, low, bits); }
    void operator=(const Slice &other) { *this = static_cast<unsigned long long>(other); }
    Slice(Word &whole, int from, int to) : word(whole), high(from), low(to) {}
    Slice(const Slice &) = default;
};

// Any operand as a Number.
template <class T, class = void> struct Lift {};
template <int W, int F, bool S> struct Lift<Number<W, F, S>> { using Type = Number<W, F, S>; };
template <class Word> struct Lift<Slice<Word>> { using Type = Number<64, 0, false>; };
template <class T> struct Lift<T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>>> {
    using Type = Number<8 * sizeof(T), 0, std::is_signed_v<T>>;
};
template <class T> using Lifted = typename Lift<T>::Type;
template <class T> Lifted<T> lift(T x) {
    if constexpr (std::is_same_v<T, Lifted<T>>) return x;
    else return Lifted<T>::of(static_cast<unsigned long long>(x));
}

template <int W, int Fraction, bool Signed> struct alignas(std::min(bytes_for(W), 64)) Number {
    static constexpr int width = W, fraction = Fraction, whole = W - Fraction;
    static constexpr bool is_signed = Signed;
    using Plain = std::conditional_t<Fraction != 0, double, std::conditional_t<Signed, long long, unsigned long long>>;
    unsigned char bytes[bytes_for(W)] = {};

    Number() = default;
    Number(double x) : Number(of(Raw(std::floor(std::ldexp(x, Fraction))))) {}
    template <class T, class = Lifted<T>> Number(T x) : Number(of(lift(x).raw(Fraction))) {}

    static Number of(Raw raw) {
        Number made;
        std::memset(made.bytes, raw < 0 ? 0xff : 0, sizeof bytes);
        std::memcpy(made.bytes, &raw, std::min(sizeof raw, sizeof bytes));
        return made;
    }
    Raw raw(int fraction_bits = Fraction) const {
        static_assert(W <= 126, "too wide for the stand-in's arithmetic");
        Bits bits = 0;
        std::memcpy(&bits, bytes, sizeof bytes);
        bits <<= 128 - W;
        return scale(Signed ? Raw(bits) >> (128 - W) : Raw(bits >> (128 - W)), fraction_bits - Fraction);
    }
    unsigned long long get(int high, int low) const {
        unsigned long long bits = 0;
        for (int k = high; k >= low; k--) bits = bits << 1 | (bytes[k / 8] >> k % 8 & 1);
        return bits;
    }
    void put(int high, int low, unsigned long long bits) {
        for (int k = low; k <= high; k++, bits >>= 1) bytes[k / 8] ^= ((bytes[k / 8] >> k % 8 ^ bits) & 1) << k % 8;
    }

    operator Plain() const {
        const Raw value = tally::load(*this).raw();
        return Fraction ? Plain(std::ldexp(double(value), -Fraction)) : Plain(value);
    }
    int to_int() const { return Plain(*this); }
    unsigned to_uint() const { return Plain(*this); }
    float to_float() const { return Plain(*this); }

    auto range(int high, int low) { return tally::count(tally::INDEXING), Slice(*this, high, low); }
    auto range(int high, int low) const { return tally::count(tally::INDEXING), Slice(*this, high, low); }
    auto operator()(int high, int low) { return range(high, low); }
    auto operator()(int high, int low) const { return range(high, low); }
    Slice<Number> operator[](int at) { return {*this, at, at}; }
    Slice<const Number> operator[](int at) const { return {*this, at, at}; }
    bool test(int at) const { return range(at, at); }
    void set(int at) { range(at, at) = 1; }
    void clear(int at) { range(at, at) = 0; }

    int ones() const {
        int found = 0;
        tally::count(tally::ARITHMETIC), tally::load(*this);
        for (int k = 0; k < W; k++) found += get(k, k);
        return found;
    }
    bool and_reduce() const { return ones() == W; }
    bool or_reduce() const { return ones() != 0; }
    bool xor_reduce() const { return ones() % 2; }

    Number &operator++() { return *this = of(raw() + scale(1, Fraction)); }
    Number &operator--() { return *this = of(raw() - scale(1, Fraction)); }
    Number operator++(int) { return std::exchange(*this, ++Number(*this)); }
    Number operator--(int) { return std::exchange(*this, --Number(*this)); }
    friend Number operator~(Number x) { return of(~x.raw()); }
    friend auto operator-(Number x) { return Number<W + 1, Fraction, true>::of(-x.raw()); }
};

// The results' widths are the HLS tools': wide enough to be exact, but for a shift, which keeps its left operand's.
template <class A, class B, class X = Lifted<A>, class Y = Lifted<B>> struct Results {
    static constexpr bool S = X::is_signed || Y::is_signed;
    static constexpr int F = std::max(X::fraction, Y::fraction);
    static constexpr int W = F + std::max(X::whole + (S && !X::is_signed), Y::whole + (S && !Y::is_signed));
    using Common = Number<W, F, S>;
    using Sum = Number<W + 1, F, S>;
    using Difference = Number<W + 1, F, true>;
    using Product = Number<X::width + Y::width, X::fraction + Y::fraction, S>;
    using Quotient = Number<X::width + Y::is_signed, X::fraction - Y::fraction, S>;
    using Shifted = X;
};

#define AP_OPERANDS template <class A, class B, class R = Results<A, B>>
#define AP_ARITHMETIC(op, Result, ...)                                                                                 \
    AP_OPERANDS typename R::Result operator op(A a, B b) {                                                             \
        return R::Result::of(lift(a).raw(__VA_ARGS__) op lift(b).raw(__VA_ARGS__));                                    \
    }                                                                                                                  \
    template <int W, int F, bool S, class B> Number<W, F, S> &operator op##=(Number<W, F, S> &a, B b) {                \
        return a = a op b;                                                                                             \
    }
#define AP_COMPARISON(op)                                                                                              \
    AP_OPERANDS bool operator op(A a, B b) { return lift(a).raw(R::F) op lift(b).raw(R::F); }
AP_ARITHMETIC(+, Sum, R::F) AP_ARITHMETIC(-, Difference, R::F) AP_ARITHMETIC(*, Product) AP_ARITHMETIC(/, Quotient)
AP_ARITHMETIC(%, Common) AP_ARITHMETIC(&, Common, R::F) AP_ARITHMETIC(|, Common, R::F) AP_ARITHMETIC(^, Common, R::F)
AP_ARITHMETIC(<<, Shifted) AP_ARITHMETIC(>>, Shifted)
AP_COMPARISON(<) AP_COMPARISON(<=) AP_COMPARISON(>) AP_COMPARISON(>=) AP_COMPARISON(==) AP_COMPARISON(!=)

template <int H, int L> auto operator,(Number<H, 0, false> high, Number<L, 0, false> low) {
    return Number<H + L, 0, false>::of(high.raw(L) | low.raw());
}

} // namespace ap

template <int W> using ap_int = ap::Number<W, 0, true>;
template <int W> using ap_uint = ap::Number<W, 0, false>;
template <int W, int Whole> using ap_fixed = ap::Number<W, W - Whole, true>;
template <int W, int Whole> using ap_ufixed = ap::Number<W, W - Whole, false>;
