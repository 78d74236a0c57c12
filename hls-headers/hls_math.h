// Math on every kind of number. gen/intensity/lower/math.rs knows these by their names.
#pragma once
#include <ap_int.h>
#include <cmath>
#include <math.h>

namespace hls {

#define __REAL(_name) \
    template <class _T, class... _Rest> _T _name(_T, _Rest...); \
    template <class... _Rest> float _name##f(float, _Rest...); \
    template <class... _Rest> half half_##_name(half, _Rest...);
__REAL(abs) __REAL(acos) __REAL(acosh) __REAL(acospi) __REAL(asin) __REAL(asinh) __REAL(asinpi) __REAL(atan)
__REAL(atan2) __REAL(atanh) __REAL(atanpi) __REAL(cbrt) __REAL(ceil) __REAL(copysign) __REAL(cos) __REAL(cosh)
__REAL(cospi) __REAL(divide) __REAL(erf) __REAL(erfc) __REAL(exp) __REAL(exp10) __REAL(exp2) __REAL(expm1)
__REAL(fabs) __REAL(fdim) __REAL(floor) __REAL(fma) __REAL(fmax) __REAL(fmin) __REAL(fmod) __REAL(frexp)
__REAL(hypot) __REAL(ldexp) __REAL(lgamma) __REAL(log) __REAL(log10) __REAL(log1p) __REAL(log2) __REAL(logb)
__REAL(mad) __REAL(max) __REAL(min) __REAL(modf) __REAL(nearbyint) __REAL(nextafter) __REAL(pow) __REAL(pown)
__REAL(powr) __REAL(recip) __REAL(remainder) __REAL(rint) __REAL(rootn) __REAL(round) __REAL(rsqrt) __REAL(scalbn)
__REAL(sin) __REAL(sincos) __REAL(sinh) __REAL(sinpi) __REAL(sqrt) __REAL(tan) __REAL(tanh) __REAL(tanpi)
__REAL(tgamma) __REAL(trunc)
#undef __REAL

#define __WHOLE(_name, _type) template <class _T> _type _name(_T);
__WHOLE(ilogb, int) __WHOLE(isfinite, int) __WHOLE(isinf, int) __WHOLE(isnan, int) __WHOLE(signbit, int)
__WHOLE(lrint, long) __WHOLE(lround, long) __WHOLE(llrint, long long) __WHOLE(llround, long long)
#undef __WHOLE

} // namespace hls
