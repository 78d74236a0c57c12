// Reading a tap is a subscript. Shifting is wiring.
#pragma once

template <class _T, unsigned _Depth = 32> class ap_shift_reg {
    _T __taps[_Depth];

public:
    ap_shift_reg(const char * = 0);
    _T read(unsigned __tap = _Depth - 1) const { return __taps[__tap]; }
    _T shift(_T, unsigned __tap = _Depth - 1, bool = true) { return __taps[__tap]; }
};
