// A GPU's box blur of a small radius, on bytes. Each word holds two 16-bit sums.

#include "../kernel/window.cl"

#define AREA (SIDE * SIDE)

// Divides each sum by AREA in fixed point, which is fine enough to round exactly.
INLINE levels mean(levels sums) {
    uint scale = ((1 << 24) + AREA / 2) / AREA, rounding = 1 << 23;
    levels lower = (sums & 0xffffu) * scale + rounding, upper = (sums >> 16) * scale + rounding;
    return lower >> 24 | upper >> 24 << 16;
}

kernel void box_small(global const uint4* restrict src, global uint4* restrict dst, int width,
                      int height) {
    int s = get_global_id(0) * LANES, top = top_row(height);
    if (s >= width * CHANNELS || top >= height) return;
    Window window;
    load_window(&window, src, width, height, s, top);

    // A square's sum is that of the one above it, plus one row and less another.
    levels rows[WINDOW_ROWS], sums = 0;
    #pragma unroll
    for (int j = 0; j < WINDOW_ROWS; j++) {
        rows[j] = 0;
        #pragma unroll
        for (int dx = -RADIUS; dx <= RADIUS; dx++) rows[j] += levels_at(&window, j, dx);
        sums += rows[j];

        int done = j - 2 * RADIUS;
        if (done < 0) continue;
        store_levels(dst, output_index(width, s, top + done), mean(sums));
        sums -= rows[done];
    }
}
