// A PE for each letter of the query. The target moves through them, and each step writes one word of 2-bit directions.
#include <algorithm>
#include <ap_int.h>
#include <hls_stream.h>

constexpr int N = 256, M = 2048, STEPS = M + N - 1;
constexpr int MATCH = 2, MISMATCH = -1, GAP = -1;
enum Direction { STOP, UP, DIAGONAL, LEFT };
using Word = ap_uint<2 * N>;
using Letter = ap_uint<2>;

template <class Score> struct Pe {
    Letter own, passing;
    Score score = 0, corner = 0;

    Direction step(Letter letter, Score left) {
        const Score diagonal = corner + (letter == own ? MATCH : MISMATCH), up = score + GAP, across = left + GAP;
        score = std::max(std::max<Score>(diagonal, 0), std::max(up, across));
        corner = left;
        passing = letter;
        return score == 0 ? STOP : score == diagonal ? DIAGONAL : score == up ? UP : LEFT;
    }
};

static void unpack(const Word *target, hls::stream<Letter> &letters) {
    for (int at = 0; at < M / N; at++) {
        const Word word = target[at];
        for (int k = 0; k < N; k++)
            letters.write(word.range(2 * k + 1, 2 * k));
    }
}

static void align(const Word query, hls::stream<Letter> &letters, Word *directions) {
    Pe<ap_int<11>> pes[N];
#pragma HLS ARRAY_PARTITION variable=pes complete
    for (int k = 0; k < N; k++)
        pes[k].own = query.range(2 * k + 1, 2 * k);
    for (int step = 0; step < STEPS; step++) {
#pragma HLS PIPELINE II=1
        Word word = 0;
        for (int k = N - 1; k > 0; k--)
            if (k <= step && step - k < M)
                word.range(2 * k + 1, 2 * k) = pes[k].step(pes[k - 1].passing, pes[k - 1].score);
        if (step < M)
            word.range(1, 0) = pes[0].step(letters.read(), 0);
        directions[step] = word;
    }
}

extern "C" void sw_systolic(const Word *query, const Word *target, Word *directions) {
#pragma HLS INTERFACE m_axi port=query bundle=sequences
#pragma HLS INTERFACE m_axi port=target bundle=sequences
#pragma HLS INTERFACE m_axi port=directions bundle=results
#pragma HLS DATAFLOW
    hls::stream<Letter> letters;
    unpack(target, letters);
    align(*query, letters, directions);
}
