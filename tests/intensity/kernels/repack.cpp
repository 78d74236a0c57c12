// Unpacks 10-bit pixels from wide words, and keeps headers and flags up to date in DRAM, a few bits at a time.
#include <ap_int.h>

using Word = ap_uint<256>;
using Header = ap_uint<48>;
constexpr int PIXEL = 10, PIXELS = 256 / PIXEL;

template <int W> ap_uint<W> mirrored(const ap_uint<W> &bits) {
    ap_uint<W> result = 0;
    for (int k = 0; k < W; k++)
        result[k] = bits[W - 1 - k];
    return result;
}

static void stamp(Header &header, int index, bool parity) {
    header(15, 0) = index;
    header[47] = parity;
    header.clear(46);
}

extern "C" void repack(const Word *in, ap_uint<24> *out, Header *headers, ap_uint<7> *flags, ap_uint<96> *seen,
                       int words) {
#pragma HLS INTERFACE m_axi port=in offset=slave bundle=pixels
#pragma HLS INTERFACE s_axilite port=in
#pragma HLS INTERFACE mode=m_axi port=out bundle=pixels
#pragma HLS INTERFACE m_axi port=headers bundle=notes
#pragma HLS INTERFACE ap_memory port=seen
#pragma HLS INTERFACE s_axilite port=return
    for (int w = 0; w < words; w++) {
        const Word word = in[w];
        ap_uint<PIXEL> checksum = 0;
        for (int p = 0; p + 1 < PIXELS; p += 2) {
            const ap_uint<PIXEL> even = word.range(PIXEL * p + PIXEL - 1, PIXEL * p);
            const ap_uint<PIXEL> odd = in[w].range(PIXEL * (p + 2) - 1, PIXEL * (p + 1));
            out[w * (PIXELS / 2) + p / 2] = (mirrored(odd), even);
            checksum ^= even & ~odd;
        }
        stamp(headers[w], w, checksum.xor_reduce());
        headers[w].range(25, 16) = headers[w + 1].range(35, 26);
        flags[w] = mirrored(flags[w]);
        flags[w].set(0);
        flags[w][1] = headers[w].or_reduce();
        flags[w][2] = flags[w + 1].test(6);
        flags[w + 2]++;
        seen->range(w + 7, w) = checksum.to_uint();
        seen[1] <<= 1;
    }
}
