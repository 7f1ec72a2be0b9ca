// A GPU's resize with any number of taps: down the columns into floats, and then along the rows.
//
// Defines:
//   ROWS    rows that a work-item of the second pass writes

#include "taps.cl"

kernel void resize_down(global const uint4* restrict src, global float* restrict lines,
                        global const int2* restrict spans, global const float* restrict weights,
                        int stride, int src_width, int src_height, int height) {
    int s = get_global_id(0) * LANES, y = get_global_id(1), pitch = pitch_of(src_width);
    if (s >= src_width * CHANNELS || y >= height) return;

    int2 span = spans[y];
    int taps = min(span.y, stride);
    floats sum = 0.0f;
    for (int block = 0; block < taps; block += BLOCK) {
        floats part = 0.0f;
        for (int tap = block; tap < min(block + BLOCK, taps); tap++) {
            samples v = load_lanes(src, input_of(span, tap, src_height) * pitch + s);
            part += weights[y * stride + tap] * to_floats(v);
        }
        sum += part;
    }
    ((global floats*)lines)[(y * pitch + s) / LANES] = sum;
}

// The pixel of `lines` that starts at float `i`, as `store_pixel` takes it.
float4 line_pixel(global const float* lines, int i) {
#if CHANNELS == 4
    return ((global const float4*)lines)[(uint)i / 4];
#else
    return (float4)(lines[i], lines[i + COLOURS / 2], lines[i + COLOURS - 1], lines[i + CHANNELS - 1]);
#endif
}

// Neighbouring work-items' weights lie far apart, so each weight that is loaded serves ROWS rows.
kernel void resize_across(global const float* restrict lines, global uint4* restrict dst,
                          global const int2* restrict spans, global const float* restrict weights,
                          int stride, int src_width, int width, int height) {
    int x = get_global_id(0), top = get_global_id(1) * ROWS, pitch = pitch_of(src_width);
    if (x >= width || top >= height) return;

    int2 span = spans[x];
    int taps = min(span.y, stride);
    float4 sums[ROWS] = {0};
    for (int block = 0; block < taps; block += BLOCK) {
        float4 parts[ROWS] = {0};
        for (int tap = block; tap < min(block + BLOCK, taps); tap++) {
            int column = input_of(span, tap, src_width) * CHANNELS;
            #pragma unroll
            for (int j = 0; j < ROWS; j++) {
                parts[j] += weights[x * stride + tap] * line_pixel(lines, min(top + j, height - 1) * pitch + column);
            }
        }
        #pragma unroll
        for (int j = 0; j < ROWS; j++) sums[j] += parts[j];
    }
    #pragma unroll
    for (int j = 0; j < ROWS; j++) {
        if (top + j < height) store_pixel(dst, width, x, top + j, sums[j]);
    }
}
