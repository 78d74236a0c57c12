// A beat of an AXI stream. Only `data` has bytes.
#pragma once
#include <hls_stream.h>

#define AXIS_ENABLE_DATA 1
#define AXIS_ENABLE_DEST 2
#define AXIS_ENABLE_ID 4
#define AXIS_ENABLE_KEEP 8
#define AXIS_ENABLE_LAST 16
#define AXIS_ENABLE_STRB 32
#define AXIS_ENABLE_USER 64
#define AXIS_ENABLE_ALL 127
#define AXIS_DISABLE_ALL 0

namespace hls {

template <class _T, size_t _User = 0, size_t _Id = 0, size_t _Dest = 0, unsigned = 0, bool = false> struct axis {
    _T data;
    ap_uint<sizeof(_T)> keep, strb;
    ap_uint<_User ? _User : 1> user;
    ap_uint<1> last;
    ap_uint<_Id ? _Id : 1> id;
    ap_uint<_Dest ? _Dest : 1> dest;
#define __SIGNAL(_name) \
    decltype(_name) get_##_name() const { return _name; } \
    void set_##_name(decltype(_name) __to) { _name = __to; }
    __SIGNAL(data) __SIGNAL(keep) __SIGNAL(strb) __SIGNAL(user) __SIGNAL(last) __SIGNAL(id) __SIGNAL(dest)
#undef __SIGNAL
    void keep_all() {}
};
template <class _T, unsigned = 0, bool = false> using axis_data = axis<_T>;
template <size_t _User, unsigned = 0, bool = false> using axis_user = axis<char, _User>;

} // namespace hls

template <int _W, size_t _User = 0, size_t _Id = 0, size_t _Dest = 0, unsigned = 0, bool = false>
using ap_axis = hls::axis<ap_int<_W>, _User, _Id, _Dest>;
template <int _W, size_t _User = 0, size_t _Id = 0, size_t _Dest = 0, unsigned = 0, bool = false>
using ap_axiu = hls::axis<ap_uint<_W>, _User, _Id, _Dest>;
template <int _W, size_t _User, size_t _Id, size_t _Dest> using qdma_axis = ap_axiu<_W, _User, _Id, _Dest>;
