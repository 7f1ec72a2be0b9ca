// Resizing, shaped for a CPU: a few long work-items, each with a line that stays in the cache.
//
// Four rows of the output are made at once. Their sums down the columns are interleaved in the line,
// sample by sample, so that one vector holds a pixel of all four and takes one weight along the row.

#include "taps.cl"

// Vectors summed side by side, so that no addition waits for the one before it.
#define STEP 4

// With three channels, a load takes in the next pixel's first: a line has room for that.
#define LOADED (CHANNELS == 3 ? 4 : CHANNELS)

typedef struct {
    float at[4 * LOADED];
} Stack;

// A pixel of the four rows, channel by channel. The lanes past its channels mean nothing.
INLINE floats stack_at(global const float* lines, long i) {
    Stack stack = *(global const Stack*)(lines + i);
    #define FLOAT_OF_STACK(lane) stack.at[lane % (4 * LOADED)]
    return (floats)(EACH_LANE(FLOAT_OF_STACK));
}

// Four lanes of each of four vectors, interleaved.
#define INTERLEAVE(a, b, c, d, lanes) \
    ((floats)(a.lanes, b.lanes, c.lanes, d.lanes)).s048c159d26ae37bf

// A line has four floats for each sample of a row, and LANES to spare.
kernel void resize_bands(global const uint4* restrict src, global uint4* restrict dst,
                         global float* restrict lines, global const int2* restrict spans_x,
                         global const float* restrict weights_x, int stride_x,
                         global const int2* restrict spans_y, global const float* restrict weights_y,
                         int stride_y, int src_width, int src_height, int width, int height) {
    long band = get_global_id(0), bands = get_global_size(0), quads = (height + 3) / 4;
    long vectors = pitch_of(src_width) / LANES, line = band * (4 * vectors + 1);

    for (long quad = band * quads / bands; quad < (band + 1) * quads / bands; quad++) {
        for (long v = 0; v < vectors; v += STEP) {
            floats sums[4][STEP] = {0};
            #pragma unroll
            for (int row = 0; row < 4; row++) {
                // Below the image, its last row is made again.
                long y = min(4 * quad + row, height - 1L);
                int2 span = spans_y[y];
                int taps = min(span.y, stride_y);
                for (int block = 0; block < taps; block += BLOCK) {
                    floats parts[STEP] = {0};
                    for (int tap = block; tap < min(block + BLOCK, taps); tap++) {
                        long first = input_of(span, tap, src_height) * vectors + v;
                        float weight = weights_y[y * stride_y + tap];
                        #pragma unroll
                        for (int i = 0; i < STEP; i++) {
                            parts[i] += weight * to_floats(((global const samples*)src)[first + i]);
                        }
                    }
                    #pragma unroll
                    for (int i = 0; i < STEP; i++) sums[row][i] += parts[i];
                }
            }
            #pragma unroll
            for (int i = 0; i < STEP; i++) {
                floats a = sums[0][i], b = sums[1][i], c = sums[2][i], d = sums[3][i];
                long to = line + 4 * (v + i);
                ((global floats*)lines)[to] = INTERLEAVE(a, b, c, d, s0123);
                ((global floats*)lines)[to + 1] = INTERLEAVE(a, b, c, d, s4567);
                ((global floats*)lines)[to + 2] = INTERLEAVE(a, b, c, d, s89ab);
                ((global floats*)lines)[to + 3] = INTERLEAVE(a, b, c, d, scdef);
            }
        }

        for (long x = 0; x < width; x++) {
            int2 span = spans_x[x];
            int taps = min(span.y, stride_x);
            floats sum = 0.0f;
            for (int block = 0; block < taps; block += BLOCK) {
                floats part = 0.0f;
                for (int tap = block; tap < min(block + BLOCK, taps); tap++) {
                    long at = line * LANES + input_of(span, tap, src_width) * 4L * CHANNELS;
                    part += weights_x[x * stride_x + tap] * stack_at(lines, at);
                }
                sum += part;
            }
            samples out = to_samples(sum);
            SAMPLE each[4][4] = {{out.s0, out.s4, out.s8, out.sc}, {out.s1, out.s5, out.s9, out.sd},
                                 {out.s2, out.s6, out.sa, out.se}, {out.s3, out.s7, out.sb, out.sf}};
            #pragma unroll
            for (int row = 0; row < 4; row++) {
                long to = min(4 * quad + row, height - 1L) * pitch_of(width) + x * CHANNELS;
                #pragma unroll
                for (int channel = 0; channel < CHANNELS; channel++) {
                    SAMPLES_OUT(dst)[to + channel] = each[row][channel];
                }
            }
        }
    }
}
