/* Each work-item sums its stride of the input; each group then sums its items' sums as a tree. */
__kernel void reduction(__global const float *in, __global float *out, unsigned n) {
    __local float sums[256];
    int own = get_local_id(0);
    sums[own] = 0;
    for (size_t i = get_global_id(0); i < n; i += get_global_size(0))
        sums[own] += in[i];
    for (int apart = get_local_size(0) / 2; apart > 0; apart >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (own < apart)
            sums[own] += sums[own + apart];
    }
    if (own == 0)
        out[get_group_id(0)] = sums[0];
}
