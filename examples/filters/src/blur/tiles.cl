// A GPU's blur of a small radius. Both passes are in one kernel, so the image crosses the memory
// bus only twice.
//
// Defines:
//   RADIUS         taps on each side of the centre
//   TILE_CHUNKS    the width of a tile, which is also the size of a work-group
//   TILE_ROWS      the height of a tile

#include "chunks.cl"

// Chunks at each end of a tile that only feed their neighbours. Tiles overlap by this much.
#define HALO ((RADIUS * CHANNELS + 15) / 16)

// Sample `s` of a tile's row. The four quarters of a chunk lie apart, so that neighbouring
// work-items touch neighbouring local memory.
#define TILE_SAMPLE(row, s) tile[row][(s) / 4 % 4][(s) / 16][(s) % 4]

// `weights` runs from the centre outwards. The range is whole tiles across by tiles down, and
// every tile must have some of the image between its halos.
kernel __attribute__((reqd_work_group_size(TILE_CHUNKS, 1, 1)))
void blur_tiles(global const uint4* restrict src, global uint4* restrict dst,
                constant float* weights, int width, int height, int pitch) {
    local float tile[TILE_ROWS][4][TILE_CHUNKS][4] __attribute__((aligned(16)));
    int lane = get_local_id(0);
    int first_chunk = (int)get_group_id(0) * (TILE_CHUNKS - 2 * HALO) - HALO;
    int x = first_chunk + lane;
    int top = get_group_id(1) * TILE_ROWS;

    // Down the columns: each row is loaded once, and added to every sum that it is near.
    float16 sums[TILE_ROWS];
    #pragma unroll
    for (int y = -RADIUS; y < TILE_ROWS + RADIUS; y++) {
        float16 v = load_chunk(src, clamp(top + y, 0, height - 1) * pitch + clamp(x, 0, pitch - 1));
        #pragma unroll
        for (int row = 0; row < TILE_ROWS; row++) {
            int tap = y < row ? row - y : y - row;
            if (y == row - RADIUS) {
                sums[row] = weights[RADIUS] * v;
            } else if (tap <= RADIUS) {
                sums[row] += weights[tap] * v;
            }
        }
    }
    #pragma unroll
    for (int row = 0; row < TILE_ROWS; row++) {
        vstore4(sums[row].s0123, 0, tile[row][0][lane]);
        vstore4(sums[row].s4567, 0, tile[row][1][lane]);
        vstore4(sums[row].s89ab, 0, tile[row][2][lane]);
        vstore4(sums[row].scdef, 0, tile[row][3][lane]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Where the image starts or ends inside this tile, repeat its outermost pixel.
    int start = -first_chunk * 16;
    int end = start + width * CHANNELS;
    if (start > 0 || end < TILE_CHUNKS * 16) {
        for (int i = lane; i < TILE_ROWS * RADIUS * CHANNELS; i += TILE_CHUNKS) {
            int row = i % TILE_ROWS, beyond = i / TILE_ROWS, channel = beyond % CHANNELS;
            if (start - 1 - beyond >= 0) {
                TILE_SAMPLE(row, start - 1 - beyond) = TILE_SAMPLE(row, start + CHANNELS - 1 - channel);
            }
            if (end + beyond < TILE_CHUNKS * 16) {
                TILE_SAMPLE(row, end + beyond) = TILE_SAMPLE(row, end - CHANNELS + channel);
            }
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    // Along the rows, from a window of the tile held in registers.
    if (lane < HALO || lane >= TILE_CHUNKS - HALO || x >= pitch) return;
    #pragma unroll 1
    for (int row = 0; row < TILE_ROWS; row++) {
        float window[(2 * HALO + 1) * 16];
        #pragma unroll
        for (int quarter = 0; quarter < (2 * HALO + 1) * 4; quarter++) {
            vstore4(vload4(0, tile[row][quarter % 4][lane - HALO + quarter / 4]), quarter, window);
        }
        float16 sum = weights[0] * vload16(HALO, window);
        #pragma unroll
        for (int tap = 1; tap <= RADIUS; tap++) {
            sum += weights[tap] * vload16(0, &window[HALO * 16 - tap * CHANNELS]);
            sum += weights[tap] * vload16(0, &window[HALO * 16 + tap * CHANNELS]);
        }
        if (top + row < height) store_chunk(dst, (top + row) * pitch + x, sum);
    }
}
