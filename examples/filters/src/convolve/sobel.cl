// Sobel's gradients. RADIUS is 1.
//
// Defines:
//   GRADIENT    0 for x, 1 for y, or 2 for the magnitude

#include "../kernel/window.cl"

kernel VECTORISED
void sobel_3x3(global const uint4* restrict src, global uint4* restrict dst, int width,
               int height) {
    int s = get_global_id(0) * LANES, top = top_row(height);
    if (s >= width * CHANNELS || top >= height) return;
    Window window;
    load_window(&window, src, width, height, s, top);

    floats slope[WINDOW_ROWS], smooth[WINDOW_ROWS];
    #pragma unroll
    for (int j = 0; j < WINDOW_ROWS; j++) {
        floats left = floats_at(&window, j, -1), right = floats_at(&window, j, 1);
        slope[j] = right - left;
        smooth[j] = left + right + 2.0f * floats_at(&window, j, 0);
        if (j < 2) continue;

        floats x = slope[j - 2] + slope[j] + 2.0f * slope[j - 1], y = smooth[j] - smooth[j - 2];
        floats gradient = GRADIENT == 0 ? x : GRADIENT == 1 ? y : sqrt(x * x + y * y);
        store_floats(dst, output_index(width, s, top + j - 2), gradient);
    }
}
