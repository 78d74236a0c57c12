// Sobel edges from a stream of pixels, with a line buffer and a window. Clipping and the threshold depend on data.
#include <ap_int.h>
#include <hls_stream.h>

using Pixel = ap_uint<8>;
constexpr int WIDTH = 20;
const int ACROSS[3][3] = {{-1, 0, 1}, {-2, 0, 2}, {-1, 0, 1}};

template <class T, int Size, int Width> class Window {
    T lines[Size - 1][Width], cells[Size][Size];

  public:
    void shift(int column, T pixel) {
        for (auto &row : cells)
            for (int k = 1; k < Size; k++)
                row[k - 1] = row[k];
        for (int k = 0; k < Size - 1; k++) {
            cells[k][Size - 1] = lines[k][column];
            lines[k][column] = k + 2 < Size ? lines[k + 1][column] : pixel;
        }
        cells[Size - 1][Size - 1] = pixel;
    }
    const T &operator()(int row, int column) const { return cells[row][column]; }
};

template <bool Transposed, class W> ap_int<12> gradient(const W &window) {
    ap_int<12> sum = 0;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            if (ACROSS[row][column] != 0)
                sum += ACROSS[row][column] * (Transposed ? window(column, row) : window(row, column));
    return sum < 0 ? ap_int<12>(-sum) : sum;
}

void edges(hls::stream<Pixel> &in, Pixel *out, unsigned histogram[16], int height) {
#pragma HLS INTERFACE axis port=in
#pragma HLS INTERFACE m_axi port=out
#pragma HLS INTERFACE s_axilite port=histogram
    static Window<Pixel, 3, WIDTH> window;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < WIDTH; column++) {
            window.shift(column, in.read());
            if (row < 2 || column < 2)
                continue;
            const ap_uint<13> strength = gradient<false>(window) + gradient<true>(window);
            const Pixel clipped = strength > 255 ? Pixel(255) : Pixel(strength);
            if (clipped >= 32)
                histogram[clipped >> 4]++;
            out[(row - 2) * WIDTH + column - 2] = clipped;
        }
}
