/* A strided layer of a neural network, padded with zeros. */
#include <stdint.h>

enum { SIDE = 5 };

void convolution(const int16_t *in, const uint8_t *weights, int32_t *out, int height, int width, int depth, int stride) {
    const int pad = SIDE / 2;
    for (int y = 0; y < (height + stride - 1) / stride; y++)
        for (int x = 0; x < (width + stride - 1) / stride; x++) {
            int sum = 0;
            for (int plane = depth; plane-- > 0;)
                for (int tap = 0; tap < SIDE * SIDE; tap++) {
                    int row = y * stride + tap / SIDE - pad, column = x * stride + tap % SIDE - pad;
                    if (row < 0 || row >= height)
                        continue;
                    sum += column >= 0 && column < width ? in[(plane * height + row) * width + column] * weights[tap] : 0;
                }
            *out++ = sum;
        }
}
