// Transposes tiles of 32-bit cells, which come and go as bursts of 512-bit words.
#include <ap_int.h>
#include <cstring>

using Word = ap_uint<512>;
constexpr int CELL = 32, SIDE = 512 / CELL;

template <class T, int Rows> struct Tile {
    T rows[Rows];

    void load(const T *from) { std::memcpy(rows, from, sizeof rows); }
    void save(T *to, int count) const { std::memcpy(to, rows, count * sizeof(T)); }
    T &operator[](int row) { return rows[row]; }
};

template <int N, class Body> void for_each_cell(Body body) {
    for (int row = 0; row < N; row++)
        for (int column = 0; column <= row; column++)
            body(row, column);
}

void tile_transpose(const Word *in, Word *out, Word *backup, Tile<Word, SIDE> *last, int tiles) {
#pragma HLS INTERFACE m_axi port=in bundle=gmem0 max_read_burst_length=16
#pragma HLS INTERFACE m_axi port=out bundle=gmem1
#pragma HLS INTERFACE m_axi port=backup bundle=gmem1
    Tile<Word, SIDE> tile;
    const auto low = [](int cell) { return cell * CELL; };
    for (int t = 0; t < tiles; t++) {
        tile.load(in + t * SIDE);
        for_each_cell<SIDE>([&](int row, int column) {
            if (row == column)
                return;
            const ap_uint<CELL> kept = tile[row].range(low(column + 1) - 1, low(column));
            tile[row].range(low(column + 1) - 1, low(column)) = tile[column].range(low(row + 1) - 1, low(row));
            tile[column].range(low(row + 1) - 1, low(row)) = kept;
        });
        tile.save(&out[t * SIDE], SIDE - t);
        memcpy(backup + t, in + t * SIDE, sizeof(Word));
    }
    std::memset(static_cast<void *>(backup + tiles), 0, 2 * sizeof(Word));
    *last = tile;
    last[1].load(in);
    (*last)[0] = last[1][SIDE - 1];
}
