// A GPU's blur of a small radius. Both passes are in one kernel, so the image crosses the memory
// bus only twice.
//
// Defines:
//   RADIUS       taps on each side of the centre
//   GROUP        the size of a work-group, and the width of a tile in quads of four samples
//   TILE_ROWS    the height of a tile
//   RUN          the quads that a work-item writes side by side: 1, 2, 4 or 8, and whole blocks

#include "../kernel/quads.cl"

// Quads at each end of a tile that only feed their neighbours. Tiles overlap by this much.
#define HALO ((RADIUS * CHANNELS + 3) / 4)
#define RUNS ((GROUP - 2 * HALO) / RUN)

// The quads of a run lie apart, so that in both passes neighbours use different banks.
#define TILE_QUAD(row, q) tile[row][(q) % RUN][(q) / RUN]
#define TILE_SAMPLE(row, s) TILE_QUAD(row, (s) / 4)[(s) % 4]

// Passed by value, weights take none of a GPU's registers.
typedef struct {
    float outwards[25];
} Weights;

// The range is whole tiles across by tiles down.
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void blur_tiles(global const uint4* restrict src, global uint4* restrict dst,
                Weights weights, int width, int height) {
    local float tile[TILE_ROWS][RUN][(GROUP + 8) / RUN][4] __attribute__((aligned(16)));
    uint lane = get_local_id(0);
    int left = get_group_id(0) * RUNS * RUN, top = get_group_id(1) * TILE_ROWS;
    int pitch = pitch_of(width) / 4, column = clamp(left - HALO + (int)lane, 0, pitch - 1);

    // Down the columns: each row is loaded once, and added to every sum that it is near.
    float4 sums[TILE_ROWS];
    #pragma unroll
    for (int y = -RADIUS; y < TILE_ROWS + RADIUS; y++) {
        float4 v = load_quad(src, clamp(top + y, 0, height - 1) * pitch + column);
        #pragma unroll
        for (int row = 0; row < TILE_ROWS; row++) {
            int tap = y < row ? row - y : y - row;
            if (y == row - RADIUS) {
                sums[row] = weights.outwards[RADIUS] * v;
            } else if (tap <= RADIUS) {
                sums[row] += weights.outwards[tap] * v;
            }
        }
    }
    #pragma unroll
    for (int row = 0; row < TILE_ROWS; row++) vstore4(sums[row], 0, TILE_QUAD(row, lane));
    barrier(CLK_LOCAL_MEM_FENCE);

    // Where the image starts or ends inside this tile, repeat its outermost pixel.
    int start = (HALO - left) * 4, end = start + width * CHANNELS;
    if (start > 0 || end < GROUP * 4) {
        for (uint i = lane; i < TILE_ROWS * RADIUS * CHANNELS; i += GROUP) {
            uint row = i % TILE_ROWS, beyond = i / TILE_ROWS, channel = beyond % CHANNELS;
            uint before = start - 1 - beyond, first = start + CHANNELS - 1 - channel;
            uint after = end + beyond, last = end - CHANNELS + channel;
            if (before < GROUP * 4 && first < GROUP * 4) TILE_SAMPLE(row, before) = TILE_SAMPLE(row, first);
            if (after < GROUP * 4 && last < GROUP * 4) TILE_SAMPLE(row, after) = TILE_SAMPLE(row, last);
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Along the rows, from a window of the tile held in registers.
    #pragma unroll 1
    for (uint i = lane; i < TILE_ROWS * RUNS; i += GROUP) {
        int row = i / RUNS, run = i % RUNS, x = left + run * RUN;
        if (x >= pitch || top + row >= height) continue;
        float window[(RUN + 2 * HALO) * 4], out[RUN * 4];
        #pragma unroll
        for (int q = 0; q < RUN + 2 * HALO; q++) vstore4(vload4(0, tile[row][q % RUN][run + q / RUN]), q, window);
        #pragma unroll
        for (int s = 0; s < RUN * 4; s++) out[s] = weights.outwards[RADIUS] * window[HALO * 4 + s - RADIUS * CHANNELS];
        #pragma unroll
        for (int dx = 1 - RADIUS; dx <= RADIUS; dx++) {
            #pragma unroll
            for (int s = 0; s < RUN * 4; s++) out[s] += weights.outwards[abs(dx)] * window[HALO * 4 + s + dx * CHANNELS];
        }
        #pragma unroll
        for (int block = 0; block < RUN * SAMPLE_BYTES / 4; block++) {
            dst[((top + row) * pitch + x) / (4 / SAMPLE_BYTES) + block] = to_block(out + block * 16 / SAMPLE_BYTES);
        }
    }
}
