// A GPU's bilateral filter, with the weights of `any.cl`. A work-group converts its tile to floats
// once, in local memory, and each work-item then writes a few pixels of one column.
//
// Defines:
//   RADIUS                   pixels on each side
//   TILE_WIDTH, TILE_ROWS    the size of a tile
//   GROUP                    the size of a work-group, a multiple of TILE_WIDTH

#include "../kernel/image.cl"

// A GPU's own instruction is far finer than a byte.
#if SAMPLE_BYTES == 1
#define EXP2 native_exp2
#else
#define EXP2 exp2
#endif

// A pixel's colours, and then how much it counts: its alpha, or 0 beyond the image.
#if COLOURS == 3
typedef float4 Neighbour;
#define NEIGHBOUR(pixel) (pixel)
#else
typedef float2 Neighbour;
#define NEIGHBOUR(pixel) (pixel).xw
#endif

#define INPUT_WIDTH (TILE_WIDTH + 2 * RADIUS)
#define INPUTS (INPUT_WIDTH * (TILE_ROWS + 2 * RADIUS))

// The pixel at `middle`, with its neighbours' differences added by their weights. Summing
// differences keeps the rounding errors small.
float4 smoothed(local const Neighbour* tile, int middle, float space_falloff, float colour_falloff) {
    Neighbour centre = tile[middle], sum = 0.0f;
    float total = 0.0f;
#if RADIUS <= 7
    #pragma unroll
#else
    #pragma unroll 1
#endif
    for (int dy = -RADIUS; dy <= RADIUS; dy++) {
        #pragma unroll
        for (int dx = -RADIUS; dx <= RADIUS; dx++) {
            if (dx * dx > RADIUS * RADIUS - dy * dy) continue;
            Neighbour near = tile[middle + dy * INPUT_WIDTH + dx], step = near - centre;
#if COLOURS == 3
            float apart = fabs(step.x) + fabs(step.y) + fabs(step.z), presence = near.w;
#else
            float apart = step.x, presence = near.y;
#endif
            float space = space_falloff * (float)(dx * dx) + space_falloff * (float)(dy * dy);
            float weight = presence * EXP2(space + colour_falloff * apart * apart);
            total += weight;
            sum += weight * step;
        }
    }

#if COLOURS == 3
    float4 pixel = centre, change = sum;
#else
    float4 pixel = centre.xxxy, change = sum.xxxy;
#endif
    if (pixel.w > 0.0f) pixel.xyz += change.xyz / total;
    return pixel;
}

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))
void bilateral_tiles(global const uint4* restrict src, global uint4* restrict dst,
                     float space_falloff, float colour_falloff, int width, int height) {
    local Neighbour tile[(INPUTS + GROUP - 1) / GROUP * GROUP];
    int left = get_group_id(0) * TILE_WIDTH, top = get_group_id(1) * TILE_ROWS;
    uint lane = get_local_id(0);

    // With no branch, the loads wait for memory together.
    #pragma unroll
    for (uint first = 0; first < INPUTS; first += GROUP) {
        int x = left - RADIUS + (first + lane) % INPUT_WIDTH, y = top - RADIUS + (first + lane) / INPUT_WIDTH;
        float4 pixel = load_pixel(src, width, clamp(x, 0, width - 1), clamp(y, 0, height - 1));
        tile[first + lane] = (uint)x < width && (uint)y < height ? NEIGHBOUR(pixel) : (Neighbour)0.0f;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    int column = lane % TILE_WIDTH;
    if (left + column >= width) return;
    #pragma unroll 1
    for (int row = lane / TILE_WIDTH; row < TILE_ROWS && top + row < height; row += GROUP / TILE_WIDTH) {
        int middle = (row + RADIUS) * INPUT_WIDTH + column + RADIUS;
        store_pixel(dst, width, left + column, top + row, smoothed(tile, middle, space_falloff, colour_falloff));
    }
}
