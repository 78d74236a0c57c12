// Integers and fixed-point numbers of any width. gen/intensity/lower/numbers.rs gives the operators their meaning.
#pragma once
#include <assert.h>
#include <hls_half.h>
#include <iosfwd>
#include <stddef.h>
#include <stdint.h>
#include <type_traits>

enum ap_q_mode { AP_RND, AP_RND_ZERO, AP_RND_MIN_INF, AP_RND_INF, AP_RND_CONV, AP_TRN, AP_TRN_ZERO };
enum ap_o_mode { AP_SAT, AP_SAT_ZERO, AP_SAT_SYM, AP_WRAP, AP_WRAP_SM };
typedef long long ap_slong;
typedef unsigned long long ap_ulong;

template <int _W> struct ap_int;
template <int _W> struct ap_uint;
template <int _W, int _I, ap_q_mode = AP_TRN, ap_o_mode = AP_WRAP, int = 0> struct ap_fixed;
template <int _W, int _I, ap_q_mode = AP_TRN, ap_o_mode = AP_WRAP, int = 0> struct ap_ufixed;
template <int _W> struct ap_range_ref;
template <int _W> struct ap_bit_ref;
template <int _W> struct ap_concat_ref;

namespace __hdlgen {

enum __kind { __no_number, __native, __float, __integer, __fixed };
struct __form {
    __kind __sort;
    int __whole, __fraction;
    bool __sign;
};

template <class _T> using __bare = std::remove_cv_t<_T>;
template <class _T, class = void> constexpr __form __form_of = {
    std::is_integral<_T>::value || std::is_enum<_T>::value                        ? __native
    : std::is_floating_point<_T>::value || std::is_same<__bare<_T>, half>::value ? __float
                                                                                  : __no_number,
    std::is_same<__bare<_T>, bool>::value ? 1 : 8 * (int)sizeof(std::conditional_t<std::is_scalar<_T>::value, _T, char>),
    0, !std::is_unsigned<_T>::value};
template <class _T> constexpr __form __form_of<_T, decltype((void)_T::__own_form())> = _T::__own_form();

constexpr int __most(int __a, int __b) { return __a > __b ? __a : __b; }
constexpr int __bytes(int __bits) { return __bits <= 8 ? 1 : 2 * __bytes((__bits + 1) / 2); }

// What holds every result of each operator.
constexpr __form __logic(__form __a, __form __b) {
    return {__a.__sort > __b.__sort ? __a.__sort : __b.__sort,
            __most(__a.__whole + (__b.__sign && !__a.__sign), __b.__whole + (__a.__sign && !__b.__sign)),
            __most(__a.__fraction, __b.__fraction), __a.__sign || __b.__sign};
}
constexpr __form __sum(__form __a, __form __b) {
    __form __both = __logic(__a, __b);
    return {__both.__sort, __both.__whole + 1, __both.__fraction, __both.__sign};
}
constexpr __form __difference(__form __a, __form __b) {
    __form __both = __sum(__a, __b);
    return {__both.__sort, __both.__whole, __both.__fraction, true};
}
constexpr __form __product(__form __a, __form __b) {
    return {__logic(__a, __b).__sort, __a.__whole + __b.__whole, __a.__fraction + __b.__fraction, __a.__sign || __b.__sign};
}
constexpr __form __quotient(__form __a, __form __b) {
    return {__logic(__a, __b).__sort, __a.__whole + __b.__fraction + __b.__sign, __a.__fraction, __a.__sign || __b.__sign};
}
constexpr __form __remainder(__form __a, __form __b) {
    return {__integer, -__most(-__a.__whole, -__b.__whole - (__a.__sign && !__b.__sign)), 0, __a.__sign};
}
constexpr __form __shifted(__form __a, __form) { return __a; }

template <class _A, class _B, __form (*_Rule)(__form, __form)> struct __result {
    static constexpr __form __f = _Rule(__form_of<_A>, __form_of<_B>);
    static constexpr int __w = __f.__whole + __f.__fraction;
    using __exact = std::conditional_t<
        __f.__sort == __fixed, std::conditional_t<__f.__sign, ap_fixed<__w, __f.__whole>, ap_ufixed<__w, __f.__whole>>,
        std::conditional_t<__f.__sign, ap_int<__w>, ap_uint<__w>>>;
    using __type = std::conditional_t<__form_of<_A>.__sort == __float, __bare<_A>,
                                      std::conditional_t<__form_of<_B>.__sort == __float, __bare<_B>, __exact>>;
};

template <class _T> using __if_number = std::enable_if_t<__form_of<_T>.__sort != __no_number, int>;
template <class _T> using __if_ap = std::enable_if_t<__form_of<_T>.__sort >= __integer, int>;
template <class _A, class _B> constexpr bool __are_mixed =
    __form_of<_A>.__sort && __form_of<_B>.__sort && __logic(__form_of<_A>, __form_of<_B>).__sort >= __integer;
template <class _A, class _B> using __if_mixed = std::enable_if_t<__are_mixed<_A, _B>, int>;
template <class _A, class _B> using __if_assigned =
    std::enable_if_t<__form_of<_A>.__sort >= __integer || __form_of<_B>.__sort == __fixed, __if_mixed<_A, _B>>;

// One arithmetic operation, whose result is data.
template <class _R, class _T> _R __operation(const _T &);

} // namespace __hdlgen

template <int _W, int _I, bool _S, bool _Fixed> struct alignas(__hdlgen::__bytes(_W)) __ap_number {
    char __bits[__hdlgen::__bytes(_W)];
    static constexpr __hdlgen::__form __own_form() { return {_Fixed ? __hdlgen::__fixed : __hdlgen::__integer, _I, _W - _I, _S}; }
    static const int width = _W, iwidth = _I;
    static const bool sign_flag = _S;
    static constexpr int length() { return _W; }

    ap_range_ref<_W> range(int, int) const volatile;
    ap_range_ref<_W> range() const volatile;
    ap_range_ref<_W> operator()(int, int) const volatile;
    template <class _T> ap_bit_ref<_W> operator[](const _T &) const volatile;
    ap_bit_ref<_W> bit(int) const volatile;
    bool test(int __at) const { return bit(__at); }
    bool get_bit(int __at) const { return bit(__at); }
    bool sign() const { return bit(_W - 1); }
    void set(int __at, bool __to = true) { bit(__at) = __to; }
    void set_bit(int __at, bool __to) { bit(__at) = __to; }
    void clear(int __at) { bit(__at) = 0; }
    void invert(int __at) { bit(__at) ^= 1; }
    template <class _T> ap_concat_ref<_W + _T::width> concat(const _T &) const;

    template <class _T> _T __as() const volatile;
#define __CAST(_name, _type) _type _name() const volatile { return __as<_type>(); }
    __CAST(to_bool, bool) __CAST(to_char, char) __CAST(to_schar, signed char) __CAST(to_uchar, unsigned char)
    __CAST(to_short, short) __CAST(to_ushort, unsigned short) __CAST(to_int, int) __CAST(to_uint, unsigned)
    __CAST(to_long, long) __CAST(to_ulong, unsigned long) __CAST(to_int64, ap_slong) __CAST(to_uint64, ap_ulong)
    __CAST(to_half, half) __CAST(to_float, float) __CAST(to_double, double)
#undef __CAST
#define __FOLD(_name, _type) _type _name() const { return __hdlgen::__operation<_type>(*this); }
    __FOLD(and_reduce, bool) __FOLD(or_reduce, bool) __FOLD(xor_reduce, bool) __FOLD(countLeadingZeros, int)
    __FOLD(nand_reduce, bool) __FOLD(nor_reduce, bool) __FOLD(xnor_reduce, bool)
#undef __FOLD
    bool iszero() const { return *this == 0; }
    bool is_zero() const { return *this == 0; }
    bool is_neg() const { return *this < 0; }
};

// What returns the number's own type.
#define __AP_MEMBERS(_Self) \
    _Self() = default; \
    _Self(ap_slong); \
    _Self(const char *, int = 0); \
    template <class _T, __hdlgen::__if_number<_T> = 0> _Self(const _T &); \
    template <class _T, __hdlgen::__if_number<_T> = 0> _Self &operator=(const _T &); \
    template <class _T, __hdlgen::__if_number<_T> = 0> void operator=(const _T &) volatile; \
    _Self &operator++(); \
    _Self &operator--(); \
    _Self operator++(int); \
    _Self operator--(int); \
    _Self &reverse() { return *this = __hdlgen::__operation<_Self>(*this); } \
    _Self &lrotate(int __by) { return (void)__by, reverse(); } \
    _Self &rrotate(int __by) { return (void)__by, reverse(); } \
    void b_not() { *this = ~*this; }

template <int _W, bool _S> struct ap_int_base : __ap_number<_W, _W, _S, false> {
    __AP_MEMBERS(ap_int_base)
    using __signed_builtin = std::conditional_t<
        _W <= 8, signed char, std::conditional_t<_W <= 16, short, std::conditional_t<_W <= 32, int, ap_slong>>>;
    using RetType = std::conditional_t<_S, __signed_builtin, std::make_unsigned_t<__signed_builtin>>;
    operator RetType() const volatile;
};

template <int _W, int _I, bool _S = true, ap_q_mode _Q = AP_TRN, ap_o_mode _O = AP_WRAP, int = 0>
struct ap_fixed_base : __ap_number<_W, _I, _S, true> {
    __AP_MEMBERS(ap_fixed_base)
    static const ap_q_mode qmode = _Q;
    static const ap_o_mode omode = _O;
    template <class _T, __hdlgen::__if_number<_T> = 0, class = std::enable_if_t<!std::is_class<_T>::value>>
    operator _T() const volatile;
    ap_int_base<__hdlgen::__most(_I, 1), _S> to_ap_int_base() const { return *this; }
};

template <int _W> struct ap_int : ap_int_base<_W, true> { __AP_MEMBERS(ap_int) };
template <int _W> struct ap_uint : ap_int_base<_W, false> { __AP_MEMBERS(ap_uint) };
template <int _W> struct ap_range_ref : ap_int_base<_W, false> { __AP_MEMBERS(ap_range_ref) };
template <int _W> struct ap_bit_ref : ap_int_base<1, false> { __AP_MEMBERS(ap_bit_ref) };
template <int _W> struct ap_concat_ref : ap_int_base<_W, false> { __AP_MEMBERS(ap_concat_ref) };
template <int _W, int _I, ap_q_mode _Q, ap_o_mode _O, int _N>
struct ap_fixed : ap_fixed_base<_W, _I, true, _Q, _O, _N> { __AP_MEMBERS(ap_fixed) };
template <int _W, int _I, ap_q_mode _Q, ap_o_mode _O, int _N>
struct ap_ufixed : ap_fixed_base<_W, _I, false, _Q, _O, _N> { __AP_MEMBERS(ap_ufixed) };

#define __AP_BINARY(_op, _rule) \
    template <class _A, class _B, __hdlgen::__if_mixed<_A, _B> = 0> \
    typename __hdlgen::__result<_A, _B, __hdlgen::_rule>::__type operator _op(const _A &, const _B &); \
    template <class _A, class _B, __hdlgen::__if_assigned<std::remove_reference_t<_A>, _B> = 0> \
    _A &operator _op##=(_A &&, const _B &);
__AP_BINARY(+, __sum) __AP_BINARY(-, __difference) __AP_BINARY(*, __product) __AP_BINARY(/, __quotient)
__AP_BINARY(%, __remainder) __AP_BINARY(&, __logic) __AP_BINARY(|, __logic) __AP_BINARY(^, __logic)
__AP_BINARY(<<, __shifted) __AP_BINARY(>>, __shifted)

#define __AP_COMPARE(_op) template <class _A, class _B, __hdlgen::__if_mixed<_A, _B> = 0> bool operator _op(const _A &, const _B &);
__AP_COMPARE(==) __AP_COMPARE(!=) __AP_COMPARE(<) __AP_COMPARE(<=) __AP_COMPARE(>) __AP_COMPARE(>=)

#define __AP_UNARY(_op, _rule) \
    template <class _T, __hdlgen::__if_ap<_T> = 0> \
    typename __hdlgen::__result<_T, _T, __hdlgen::_rule>::__type operator _op(const _T &);
__AP_UNARY(-, __difference) __AP_UNARY(+, __shifted) __AP_UNARY(~, __shifted)

template <class _A, class _B, __hdlgen::__if_ap<_A> = 0, __hdlgen::__if_ap<_B> = 0>
ap_concat_ref<_A::width + _B::width> operator,(const _A &, const _B &);
template <class _T, __hdlgen::__if_ap<_T> = 0> std::ostream &operator<<(std::ostream &, const _T &);
