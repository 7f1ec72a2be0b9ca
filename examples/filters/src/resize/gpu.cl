// Resizing, shaped for a GPU: down the columns into floats, and then along the rows.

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

// Whatever CHANNELS is, four floats are loaded at once: `lines` has three to spare at its end.
kernel void resize_across(global const float* restrict lines, global uint4* restrict dst,
                          global const int2* restrict spans, global const float* restrict weights,
                          int stride, int src_width, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;

    int2 span = spans[x];
    int taps = min(span.y, stride), row = y * pitch_of(src_width);
    float4 sum = 0.0f;
    for (int block = 0; block < taps; block += BLOCK) {
        float4 part = 0.0f;
        for (int tap = block; tap < min(block + BLOCK, taps); tap++) {
            global const float* p = lines + (row + input_of(span, tap, src_width) * CHANNELS);
            part += weights[x * stride + tap] * (float4)(p[0], p[1], p[2], p[3]);
        }
        sum += part;
    }
    store_pixel(dst, width, x, y, CHANNELS == 2 ? sum.xxxy : sum);
}
