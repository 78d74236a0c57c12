// A float root finds the bin edge nearest to the distance, and integers decide on which side of it the pair lies.
// They may wrap: the two squares that they compare differ by less than 2^31. With coordinates of 20 bits, the root is
// off by less than 0.49 of a step, even if sqrt errs as much as OpenCL allows.

// -2x, -2y, -2z and x*x + y*y + z*z.
typedef uint4 Point;
typedef struct {
    uint4 terms;
    float3 place;
} Row;

Row as_row(Point point) {
    const Row row = {(uint4)(-point.xyz >> 1, point.w + 1), convert_float3(as_int3(point.xyz))};
    return row;
}

// Adding 2^23 leaves the nearest whole number in the low bits of the float. That edge starts the pair's bin or the next.
#define EDGE_BIAS 0x4b000000u
#define BIAS (EDGE_BIAS + 1)

Pair measure(Row row, Point point) {
    const uint square_and_one =
        row.terms.x * point.x + (row.terms.y * point.y + (row.terms.z * point.z + (row.terms.w + point.w)));
<%- if job.arithmetic == Arithmetic::Wide %>
    const float3 gap = row.place - convert_float3(as_int3(point.xyz));
    const float root = root_of(fma(gap.x, gap.x, fma(gap.y, gap.y, gap.z * gap.z))), to_bins = 0.5f / (1 << SHIFT);
<%- else %>
    const float root = root_of((float)square_and_one), to_bins = 1.0f / (1 << SHIFT);
<%- endif %>
    const uint biased_edge = as_uint(fma(root, to_bins, 8388608.0f));
    const uint edge = (biased_edge - EDGE_BIAS) << SHIFT;
    const uint biased_bin = biased_edge + ((edge * edge - square_and_one) >> 31);
    const uint lower_edge = (biased_bin - BIAS) << SHIFT;
    const Pair pair = {biased_bin, ~(lower_edge * lower_edge - square_and_one)};
    return pair;
}
