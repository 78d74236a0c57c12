// Streams, and what is built on them. One word stands for all that passes through.
#pragma once
#include <ap_int.h>
#include <ap_utils.h>

// The bytes that such a function moves are counted, and its operations are not.
#define __WIRING __attribute__((annotate("wiring")))
#define hls_thread_local

namespace __hdlgen {
// A value that is not known, and costs nothing.
template <class _T> _T __data();
} // namespace __hdlgen

namespace hls {

template <class _T, int _Depth = 0> class stream;

template <class _T> class stream<_T, 0> {
    _T __word;

public:
    using value_type = _T;
    stream();
    stream(const char *);
    bool empty() const { return __hdlgen::__data<bool>(); }
    bool full() const { return __hdlgen::__data<bool>(); }
    unsigned size() const { return __hdlgen::__data<unsigned>(); }
    unsigned capacity() const { return __hdlgen::__data<unsigned>(); }
    void set_name(const char *) {}
    __WIRING _T read() { return __word; }
    __WIRING void read(_T &__to) { __to = __word; }
    __WIRING void write(const _T &__from) { __word = __from; }
    bool read_nb(_T &__to) { return !empty() && (read(__to), true); }
    bool write_nb(const _T &__from) { return !full() && (write(__from), true); }
    void operator>>(_T &__to) { read(__to); }
    void operator<<(const _T &__from) { write(__from); }
};

template <class _T, int _Depth> class stream : public stream<_T, 0> {
public:
    stream();
    stream(const char *);
};

template <class _Block, int _Depth = 2> struct stream_of_blocks;
template <class _Block> struct stream_of_blocks<_Block, 2> {
    _Block __block;
    stream_of_blocks(const char * = 0);
    bool empty() const { return __hdlgen::__data<bool>(); }
    bool full() const { return __hdlgen::__data<bool>(); }
};
template <class _Block, int _Depth> struct stream_of_blocks : stream_of_blocks<_Block, 2> {};

template <class _Block> struct read_lock {
    _Block &__block;
    read_lock(stream_of_blocks<_Block> &__blocks) : __block(__blocks.__block) {}
    operator _Block &() { return __block; }
};
template <class _Block> using write_lock = read_lock<_Block>;

// A task runs for as long as there is data, so --trips says how often.
struct task {
    task() {}
    template <class _F, class... _A> task(_F &__body, _A &&...__arguments) { (*this)(__body, __arguments...); }
    template <class _F, class... _A> void operator()(_F &__body, _A &&...__arguments) {
        while (__hdlgen::__data<bool>()) __body(__arguments...);
    }
};

namespace split {
template <class _T, unsigned _Ways, unsigned...> struct round_robin {
    stream<_T> in, out[_Ways];
    round_robin(const char * = 0);
};
template <class _T, unsigned _Ways, unsigned...> using load_balance = round_robin<_T, _Ways>;
} // namespace split

namespace merge {
template <class _T, unsigned _Ways, unsigned...> struct round_robin {
    stream<_T> in[_Ways], out;
    round_robin(const char * = 0);
};
template <class _T, unsigned _Ways, unsigned...> using load_balance = round_robin<_T, _Ways>;
} // namespace merge

// A wire with a handshake, which is no stream and no memory.
template <class _T> struct directio {
    _T read() const { return __hdlgen::__data<_T>(); }
    void read(_T &__to) const { __to = read(); }
    void write(_T) {}
    bool valid() const { return __hdlgen::__data<bool>(); }
    bool ready() const { return __hdlgen::__data<bool>(); }
};
template <class _T> using ap_none = directio<_T>;
template <class _T> using ap_vld = directio<_T>;
template <class _T> using ap_ack = directio<_T>;
template <class _T> using ap_hs = directio<_T>;

// Words move when they are read or written, not when they are requested.
template <class _T> struct burst_maxi {
    _T *__words;
    burst_maxi(_T *__first) : __words(__first) {}
    void read_request(size_t, unsigned) {}
    void write_request(size_t, unsigned) {}
    void write_response() {}
    __WIRING _T read() { return *__words; }
    __WIRING void write(const _T &__from, ap_int<sizeof(_T)> = -1) { *__words = __from; }
};

template <class... _A> void print(const char *, _A...) {}
template <class... _A> void fence(_A &&...) {}

} // namespace hls
