// Layer normalisation, eight floats at a time, and a digest of integer tags.
#include <hls_math.h>
#include <hls_vector.h>

constexpr int LANES = 8, WORDS = 5;
using Floats = hls::vector<float, LANES>;
using Tags = hls::vector<unsigned short, 4>;

template <class Term> float mean_of(const Floats (&row)[WORDS], Term term) {
    Floats sum = 0.0f;
    for (const Floats &word : row)
        sum += term(word);
    return sum.reduce_add() / (LANES * WORDS);
}

void vector_norms(const Floats *in, const Floats *gains, Floats *out, Tags *tags, float *peaks, int rows) {
#pragma HLS INTERFACE m_axi port=in bundle=gmem0
#pragma HLS INTERFACE m_axi port=out bundle=gmem1
#pragma HLS INTERFACE bram port=gains
    for (int r = 0; r < rows; r++) {
        Floats row[WORDS];
        for (int w = 0; w < WORDS; w++)
            row[w] = in[r * WORDS + w];
        const float mean = mean_of(row, [](const Floats &x) { return x; });
        const auto centred = [&](const Floats &x) { return x - Floats(mean); };
        const float variance = mean_of(row, [&](const Floats &x) { return centred(x) * centred(x); });
        const Floats scale = 1.0f / hls::sqrt(variance + 1e-5f);
        for (int w = 0; w < WORDS; w++) {
            out[r * WORDS + w] = centred(row[w]) * scale;
            out[r * WORDS + w] *= gains[w];
        }
        for (int lane = 0; lane < LANES; lane += 2)
            peaks[r] = hls::fmax(peaks[r], hls::exp(hls::fabs(in[r * WORDS][lane])));
        tags[r] = tags[r] ^ tags[r + 1];
        tags[r][0] = tags[r + 2].reduce_add();
        tags[r][3] += 1;
    }
}
