// A GPU's resize with few taps. Both passes are in one kernel, through local memory.
//
// Defines:
//   X_TAPS, Y_TAPS    the strides of the tables that `taps.cl` describes
//   GROUP             the size of a work-group
//   QUADS             the width of a tile's input in quads of four samples, a multiple of GROUP
//   ROWS              the height of a tile

#include "../kernel/quads.cl"

// Where a quad lies in a line. When an image is halved, neighbours read every second pixel, and
// this spreads those over all the banks.
#define PLACE(quad) (CHANNELS == 4 ? (quad) ^ (quad) / 8 % 2 : (quad))

// The pixel of a line that starts at float `i`, as `store_pixel` takes it.
float4 line_pixel(local const float4* line, uint i) {
#if CHANNELS == 4
    return line[PLACE(i / 4)];
#else
    local const float* p = (local const float*)line + i;
    return (float4)(p[0], p[COLOURS / 2], p[COLOURS - 1], p[CHANNELS - 1]);
#endif
}

// Taps beyond a span have no weight, but zero times an infinity would spoil a float.
#define COUNTS(span, tap) (SAMPLE_BYTES < 4 || (tap) < (span).y)

// The inputs of `tile_width` outputs fit in QUADS.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void resize_tiles(global const uint4* restrict src, global uint4* restrict dst,
                  global const int2* restrict x_spans, global const float* restrict x_weights,
                  global const int2* restrict y_spans, global const float* restrict y_weights,
                  int tile_width, int2 src_size, int width, int height) {
    local float4 lines[ROWS][QUADS];
    int lane = get_local_id(0), pitch = pitch_of(src_size.x) / 4;
    int left = get_group_id(0) * tile_width, top = get_group_id(1) * ROWS;
    int first = clamp(x_spans[min(left, width - 1)].x, 0, src_size.x - 1) * CHANNELS / 4;

    // Down the columns, and then along the rows.
    #pragma unroll
    for (int j = 0; j < ROWS; j++) {
        int y = min(top + j, height - 1);
        int2 span = y_spans[y];
        float4 sums[QUADS / GROUP] = {0};
        #pragma unroll
        for (int tap = 0; tap < Y_TAPS; tap++) {
            int row = min(clamp(span.x, 0, src_size.y - 1) + tap, src_size.y - 1) * pitch;
            float weight = y_weights[y * Y_TAPS + tap];
            #pragma unroll
            for (int i = 0; i < QUADS / GROUP; i++) {
                float4 sum = sums[i] + weight * load_quad(src, row + min(first + i * GROUP + lane, pitch - 1));
                sums[i] = COUNTS(span, tap) ? sum : sums[i];
            }
        }
        #pragma unroll
        for (int i = 0; i < QUADS / GROUP; i++) lines[j][PLACE((uint)i * GROUP + lane)] = sums[i];
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int x = left + lane; x < min(left + tile_width, width); x += GROUP) {
        int2 span = x_spans[x];
        uint start = min((uint)span.x * CHANNELS - first * 4, (uint)(QUADS * 4 - X_TAPS * CHANNELS));
        float4 sums[ROWS] = {0};
        #pragma unroll
        for (int tap = 0; tap < X_TAPS; tap++) {
            float weight = x_weights[x * X_TAPS + tap];
            #pragma unroll
            for (int j = 0; j < ROWS; j++) {
                float4 sum = sums[j] + weight * line_pixel(lines[j], start + tap * CHANNELS);
                sums[j] = COUNTS(span, tap) ? sum : sums[j];
            }
        }
        #pragma unroll
        for (int j = 0; j < ROWS; j++) {
            if (top + j < height) store_pixel(dst, width, x, top + j, sums[j]);
        }
    }
}
