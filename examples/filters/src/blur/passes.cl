// A GPU's blur of any radius: two kernels, with a transposed float image between them.
//
// `columns[s * strips + strip]` holds sample `s` of the four rows of one strip, so both passes
// read memory in order. `weights` holds all 2 * radius + 1 taps between two runs of PADDING
// zeros, which lets one loaded value go to all of a work-item's sums with no test.
// The range is strips by chunks.
//
// Defines:
//   COMPENSATED    1 when there are too many taps for a plain float sum

#include "chunks.cl"

#define PADDING 16

#if COMPENSATED
// Kahan's summation: `lost` carries what rounding dropped into the next term.
#define ACCUMULATE(type, sum, lost, term) \
    { type addend = (term) + lost, next = sum + addend; lost = addend - (next - sum); sum = next; }
#else
#define ACCUMULATE(type, sum, lost, term) sum += (term)
#endif

kernel void blur_down(global const uint4* restrict src, global float4* restrict columns,
                      global const float* restrict weights, int radius, int height, int pitch) {
    int strip = get_global_id(0), x = get_global_id(1), strips = (height + 3) / 4;
    if (strip >= strips || x >= pitch) return;

    float16 sums[4] = {0}, lost[4] = {0};
    #pragma unroll 4
    for (int i = 0; i < 2 * radius + 4; i++) {
        float16 v = load_chunk(src, clamp(strip * 4 - radius + i, 0, height - 1) * pitch + x);
        #pragma unroll
        for (int row = 0; row < 4; row++) {
            ACCUMULATE(float16, sums[row], lost[row], weights[PADDING + i - row] * v);
        }
    }

    float rows[4][16];
    #pragma unroll
    for (int row = 0; row < 4; row++) vstore16(sums[row], 0, rows[row]);
    #pragma unroll
    for (int s = 0; s < 16; s++) {
        columns[(x * 16 + s) * strips + strip] = (float4)(rows[0][s], rows[1][s], rows[2][s], rows[3][s]);
    }
}

kernel void blur_across(global const float4* restrict columns, global uint4* restrict dst,
                        global const float* restrict weights, int radius, int width, int height,
                        int pitch) {
    int strip = get_global_id(0), x = get_global_id(1), strips = (height + 3) / 4;
    if (strip >= strips || x >= pitch) return;

    float4 sums[16] = {0}, lost[16] = {0};
    #pragma unroll 4
    for (int i = 0; i < 2 * radius + (16 + CHANNELS - 1) / CHANNELS; i++) {
        // Samples `first`, `first + CHANNELS`, ... of the chunk are one channel of successive pixels.
        #pragma unroll
        for (int first = 0; first < CHANNELS; first++) {
            int pixel = (x * 16 + first) / CHANNELS, channel = (x * 16 + first) % CHANNELS;
            int column = clamp(pixel - radius + i, 0, width - 1) * CHANNELS + channel;
            float4 v = columns[column * strips + strip];
            #pragma unroll
            for (int s = first; s < 16; s += CHANNELS) {
                ACCUMULATE(float4, sums[s], lost[s], weights[PADDING + i - s / CHANNELS] * v);
            }
        }
    }

    float rows[4][16];
    #pragma unroll
    for (int s = 0; s < 16; s++) {
        rows[0][s] = sums[s].x;
        rows[1][s] = sums[s].y;
        rows[2][s] = sums[s].z;
        rows[3][s] = sums[s].w;
    }
    #pragma unroll
    for (int row = 0; row < 4; row++) {
        int y = strip * 4 + row;
        if (y < height) store_chunk(dst, y * pitch + x, vload16(0, rows[row]));
    }
}
