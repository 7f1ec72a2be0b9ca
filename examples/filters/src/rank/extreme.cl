// Dilation or erosion of a small radius. ROWS is even.
//
// Defines:
//   LARGEST    1 to dilate, 0 to erode

#include "../kernel/window.cl"

INLINE levels extreme(levels a, levels b) {
    return LARGEST ? greater(a, b) : lesser(a, b);
}

// The extreme of row `j` of each lane's square.
INLINE levels across(const Window* window, int j) {
    // In pairs, which neighbouring pixels of a GPU's work-item have in common.
    levels best = levels_at(window, j, RADIUS);
    #pragma unroll
    for (int dx = -RADIUS; dx < RADIUS; dx += 2) {
        best = extreme(best, extreme(levels_at(window, j, dx), levels_at(window, j, dx + 1)));
    }
    return best;
}

kernel VECTORISED
void extreme_small(global const uint4* restrict src, global uint4* restrict dst, int width,
                   int height) {
    int s = get_global_id(0) * LANES, top = top_row(height);
    if (s >= width * CHANNELS || top >= height) return;
    Window window;
    load_window(&window, src, width, height, s, top);

    levels rows[WINDOW_ROWS];
    #pragma unroll
    for (int j = 0; j < 2 * RADIUS; j++) rows[j] = across(&window, j);

    // Two squares, one above the other, share all their rows but one.
    #pragma unroll
    for (int j = 0; j < ROWS; j += 2) {
        rows[j + SIDE - 1] = across(&window, j + SIDE - 1);
        rows[j + SIDE] = across(&window, j + SIDE);
        levels shared = extreme(rows[j + 1], rows[j + 2]);
        #pragma unroll
        for (int k = 3; k < SIDE; k += 2) shared = extreme(shared, extreme(rows[j + k], rows[j + k + 1]));

        store_levels(dst, output_index(width, s, top + j), extreme(shared, rows[j]));
        store_levels(dst, output_index(width, s, top + j + 1), extreme(shared, rows[j + SIDE]));
    }
}
