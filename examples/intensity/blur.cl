/* A 3 x 3 mean, one work-item a pixel. The pixels of the frame are copied. */
__kernel void blur(__global const uchar *image, __global uchar *blurred, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height)
        return;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1) {
        blurred[y * width + x] = image[y * width + x];
        return;
    }
    int sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += image[(y + dy) * width + x + dx];
    blurred[y * width + x] = sum / 9;
}
