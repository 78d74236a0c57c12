// The two buffers of Vivado HLS's video library. A pixel is two subscripts, and shifting is wiring.
#pragma once
#include <ap_axi_sdata.h>
#include <hls_math.h>

namespace hls {

template <int _Rows, int _Columns, class _T, int = 0> struct LineBuffer {
    _T val[_Rows][_Columns];
    _T &getval(int __row, int __column) { return val[__row][__column]; }
    _T &operator()(int __row, int __column) { return val[__row][__column]; }
#define __INSERT(_name) void _name(_T __pixel, int __column) { val[0][__column] = __pixel; }
    __INSERT(insert_top_row) __INSERT(insert_bottom_row) __INSERT(insert_top) __INSERT(insert_bottom)
#undef __INSERT
#define __SHIFT(_way) void shift_pixels_##_way(int = 0) {} void shift_##_way(int = 0) {}
    __SHIFT(up) __SHIFT(down) __SHIFT(left) __SHIFT(right)
#undef __SHIFT
};

template <int _Rows, int _Columns, class _T> struct Window : LineBuffer<_Rows, _Columns, _T> {
    void insert_pixel(_T __pixel, int __row, int __column) { this->val[__row][__column] = __pixel; }
    void insert(_T __pixel, int __row, int __column) { this->val[__row][__column] = __pixel; }
};

} // namespace hls
