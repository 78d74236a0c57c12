// Distances are so short that floats hold their squares exactly. With a half added to the square, the root is further
// from any whole number than the 3 units in the last place by which OpenCL's sqrt may be off.

// -2x, -2y, -2z and x*x + y*y + z*z.
typedef float4 Point;
typedef float4 Row;

Row as_row(Point point) { return (Row)(-0.5f * point.xyz, point.w + 0.5f); }

// Adding 2^23 - 0.5 leaves a number's whole part in the low bits of the float.
#define BIAS (0x4b000000u >> SHIFT)

Pair measure(Row row, Point point) {
    const float square = fma(row.x, point.x, fma(row.y, point.y, fma(row.z, point.z, row.w + point.w)));
    const Pair pair = {as_uint(root_of(square) + 8388607.5f) >> SHIFT, 0};
    return pair;
}
