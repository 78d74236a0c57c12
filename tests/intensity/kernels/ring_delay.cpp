// An echo from a ring buffer. Its narrow counters wrap, and decide which work is done.
#include <ap_int.h>

template <int Bits> struct Divider {
    ap_uint<Bits> count = 0;

    bool tick() { return ++count == 0; }
};

static void flush(const short (&ring)[16], ap_uint<4> from, short *to) {
    ap_uint<4> at = from;
    do {
        *to++ = ring[at];
        at += 3;
    } while (at != from);
}

void ring_delay(const short *in, short *out, int *levels, short *tail, int samples, int lag) {
    short ring[16] = {};
    ap_uint<4> head = 0;
    ap_int<3> swing = 0;
    Divider<3> divider;
    int level = 0;
    for (ap_uint<10> n = 0; n < samples; n++) {
        const ap_uint<4> behind = head - lag;
        ring[head++] = in[n];
        if (behind < head)
            out[n] = in[n] + ring[behind] / 2;
        if (swing < 0)
            level -= ring[behind];
        swing--;
        if (n[0] && n.range(3, 2) == 2)
            level ^= in[n - 1];
        if (divider.tick())
            levels[n >> 3] = level;
    }
    for (ap_uint<5> at = 29; at != 4; at++)
        levels[32 + at] += 1;
    for (ap_uint<6> bit = 1; bit != 0; bit <<= 1)
        levels[64] |= bit.to_int();
    flush(ring, head, tail);
}
