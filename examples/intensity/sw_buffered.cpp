// sw_naive.c with the query and the last row of scores on the chip. Only the directions still go to DRAM.
#include <algorithm>
#include <cstring>

constexpr int N = 256, M = 2048;
constexpr short MATCH = 2, MISMATCH = -1, GAP = -1;
enum Direction : short { STOP, UP, DIAGONAL, LEFT };

extern "C" void sw_buffered(const char *query, const char *target, Direction *directions, int *peak_at) {
#pragma HLS INTERFACE m_axi port=query bundle=gmem
#pragma HLS INTERFACE m_axi port=target bundle=gmem
#pragma HLS INTERFACE m_axi port=directions bundle=gmem
#pragma HLS INTERFACE s_axilite port=peak_at
    char letters[N];
    short above[N] = {}, peak = 0;
    std::memcpy(letters, query, N);
    *peak_at = 0;
    for (int row = 0; row < M; row++) {
        const char letter = target[row];
        short left = 0, corner = 0;
        for (int column = 0; column < N; column++) {
#pragma HLS PIPELINE II=1
            const short diagonal = corner + (letters[column] == letter ? MATCH : MISMATCH);
            corner = above[column];
            const short up = corner + GAP, across = left + GAP;
            left = std::max(std::max<short>(diagonal, 0), std::max(up, across));
            above[column] = left;
            directions[row * N + column] = left == 0 ? STOP : left == diagonal ? DIAGONAL : left == up ? UP : LEFT;
            if (left > peak) {
                peak = left;
                *peak_at = row * N + column;
            }
        }
    }
}
