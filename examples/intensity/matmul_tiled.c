/* The same product in tiles that are kept on the chip. n need not be a multiple of the tile. */
#include <string.h>

#ifndef TILE
#define TILE 64
#endif
#define MIN(x, y) ((x) < (y) ? (x) : (y))

static void fetch(float tile[TILE][TILE], const float *corner, int rows, int columns, int n) {
    for (int row = 0; row < rows; row++)
        memcpy(tile[row], corner + row * n, columns * sizeof(float));
}

void matmul_tiled(const float *a, const float *b, float *c, int n) {
#pragma HLS INTERFACE m_axi port = a bundle = gmem0
    float a_tile[TILE][TILE], b_tile[TILE][TILE], c_tile[TILE][TILE];
    for (int top = 0; top < n; top += TILE)
        for (int left = 0; left < n; left += TILE) {
            int rows = MIN(TILE, n - top), columns = MIN(TILE, n - left);
            memset(c_tile, 0, sizeof c_tile);
            for (int first = 0; first < n; first += TILE) {
                int depth = MIN(TILE, n - first);
                fetch(a_tile, a + top * n + first, rows, depth, n);
                fetch(b_tile, b + first * n + left, depth, columns, n);
                for (int k = 0; k < depth; k++)
                    for (int i = 0; i < rows; i++)
                        for (int j = 0; j < columns; j++)
                            c_tile[i][j] += a_tile[i][k] * b_tile[k][j];
            }
            for (int i = 0; i < rows; i++)
                memcpy(c + (top + i) * n + left, c_tile[i], columns * sizeof(float));
        }
}
